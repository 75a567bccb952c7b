//! `tfsight explain`, on plans recorded from Terraform.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::program::run;

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn explain(folder: &Path, arguments: &[&str], stdin: &str) -> Value {
    let ran = run(folder, &[&["explain", "--format", "json"], arguments].concat(), stdin);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["resources"].take()
}

#[test]
fn each_recorded_plan_gets_its_verdicts_as_json_as_text_and_as_a_log() {
    for folder in fs::read_dir(data("drift")).unwrap().map(|entry| entry.unwrap().path()) {
        let case: Value = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        let text = fs::read_to_string(folder.join("plan.txt")).unwrap();
        let log: String = text.lines().map(|line| format!("2026-01-02T03:04:05.678Z \x1b[0m{line}\r\n")).collect();
        for (file, stdin) in [("plan.json", ""), ("plan.txt", ""), ("-", log.as_str())] {
            let resources = explain(&folder, &[file], stdin);
            for (address, verdict) in case["verdict"].as_object().unwrap() {
                let expected = case["text_verdict"].get(address).filter(|_| file != "plan.json").unwrap_or(verdict);
                let found = resources.as_array().unwrap().iter().find(|resource| resource["address"] == *address);
                assert_eq!(&found.unwrap()["verdict"], expected, "{address} in {file} of {}", folder.display());
            }
        }
    }
}

#[test]
fn the_configuration_gives_the_line_to_blame() {
    let resources = explain(&data("drift/gcs-lifecycle-perpetual"), &["plan.txt", "--dir", "config"], "");
    let advice = resources[0]["advice"][0].as_str().unwrap();
    assert!(advice.contains("main.tf:") && advice.contains("lookup-on-iterator"), "{advice}");
}

#[test]
fn an_invalid_plan_shows_the_difference_and_advises_the_split() {
    let resources = explain(&data(""), &["invalid-plan.txt"], "");
    assert_eq!(resources[0]["changes"][0]["path"], "settings.Owner");
    assert!(resources[0]["advice"][0].as_str().unwrap().contains("`final_settings`"));
}

#[test]
fn a_sensitive_value_is_in_no_format() {
    let folder = data("drift/aws-sensitive-json");
    assert!(fs::read_to_string(folder.join("plan.json")).unwrap().contains("5432"));
    for format in ["text", "json", "markdown"] {
        let shown = run(&folder, &["explain", "plan.json", "--noise", "--format", format], "").stdout;
        assert!(shown.contains("(sensitive value)") && !shown.contains("543") && !shown.contains("port"), "{shown}");
    }
}

#[test]
fn noise_is_counted_until_it_is_unfolded_but_a_replacement_stays_loud() {
    let text = |case: &str, flags: &[&str]| {
        run(&data("drift").join(case), &[&["explain", "plan.json"], flags].concat(), "").stdout
    };
    let folded = text("gcs-lifecycle-perpetual", &[]);
    assert!(folded.contains("8 changes folded as noise") && !folded.contains("= 0 -> null"), "{folded}");
    assert!(text("gcs-lifecycle-perpetual", &["--noise"]).contains("= 0 -> null # noise: null against zero"));
    assert!(text("json-trailing-newline-replace", &[]).contains("# forces replacement; noise"));
}
