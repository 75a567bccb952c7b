//! What users stored with the release 84109c7 still opens. `findings.txt` and `trust.json` were written by that release,
//! so a change that needs them edited breaks users' files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::json;

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/stored")
}

#[test]
fn settings_knowledge_and_ignore_comments_give_the_same_findings() {
    let report = json(&stored(), &["check"]);
    let line = |found: &serde_json::Value| {
        let [file, severity, code] = ["file", "severity", "code"].map(|field| found[field].as_str().unwrap());
        format!("{file}:{} {severity} {code}\n", found["range"]["start"]["line"])
    };
    let found: String = report["diagnostics"].as_array().unwrap().iter().map(line).collect();
    assert_eq!(found, fs::read_to_string(stored().join("findings.txt")).unwrap());
}

#[test]
fn the_state_that_the_settings_name_is_the_baseline() {
    let plan = json(&stored(), &["preview", "app"]);
    let changes = plan["resource_changes"].as_array().unwrap();
    let old = changes.iter().find(|change| change["address"] == "terraform_data.old").unwrap();
    assert_eq!(old["change"]["actions"][0], "delete");
}

#[cfg(target_os = "linux")]
#[test]
fn the_trust_list_keeps_its_folders() {
    use crate::program::{folder_with, run_with};
    let home = folder_with(&[("tfsight/trust.json", &fs::read_to_string(stored().join("trust.json")).unwrap())]);
    let trust = |arguments: &[&str]| run_with(home.path(), arguments, "", &[("XDG_CONFIG_HOME", home.path())]).stdout;
    assert_eq!(trust(&["trust", "--list"]), "/home/you/infra\n");
    trust(&["trust"]);
    let listed = trust(&["trust", "--list"]);
    assert!(listed.contains("/home/you/infra\n") && listed.lines().count() == 2, "{listed}");
}
