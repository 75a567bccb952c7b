//! Authoring mistakes, each with a `bad` and a `good` folder. Faults and places are model-labelled.

mod findings;

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::program::{diagnostics, folder_with};

fn cases() -> impl Iterator<Item = (PathBuf, Json)> {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    folders
        .map(|folder| (serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap(), folder))
        .map(|(case, folder)| (folder, case))
}

/// The errors and warnings.
fn findings(folder: &Path, case: &Json, more: &[&str]) -> Vec<Json> {
    let given = case["args"].as_array().into_iter().flatten().filter_map(Json::as_str);
    let mut found = diagnostics(folder, &Vec::from_iter(given.chain(more.iter().copied())));
    found.retain(|found| found["severity"] == "error" || found["severity"] == "warning");
    found
}

fn files_under(folder: &Path) -> Vec<(String, String)> {
    let files = ignore::WalkBuilder::new(folder)
        .sort_by_file_path(Path::cmp)
        .build()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file());
    files
        .map(|path| {
            (path.strip_prefix(folder).unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(&path).unwrap())
        })
        .collect()
}

fn copy_of(folder: &Path, rewrite: impl Fn(&str, &str) -> String) -> tempfile::TempDir {
    let files: Vec<_> = files_under(folder).into_iter().map(|(name, text)| (rewrite(&name, &text), name)).collect();
    folder_with(&files.iter().map(|(text, name)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
}

#[test]
fn each_fault_is_reported_by_its_rule_where_it_is_and_good_code_is_clean() {
    for (folder, case) in cases() {
        let found = findings(&folder.join("bad"), &case, &[]);
        for fault in case["faults"].as_array().unwrap() {
            let is_at = |found: &Json, place: &Json| {
                let line = |end: &str| found["range"][end]["line"].as_u64();
                found["code"] == fault["rule"]
                    && found["file"] == place["file"]
                    && line("start") <= place["lines"][1].as_u64()
                    && place["lines"][0].as_u64() <= line("end")
            };
            assert!(
                fault["at"].as_array().unwrap().iter().any(|place| found.iter().any(|found| is_at(found, place))),
                "{folder:?} misses {fault}"
            );
        }
        assert_eq!(findings(&folder.join("good"), &case, &[]), [] as [Json; 0], "{folder:?}");
    }
}

#[test]
fn files_saved_on_windows_give_the_same_findings() {
    let places = |found: Vec<Json>| {
        found.iter().map(|found| format!("{} {} {}", found["code"], found["file"], found["range"])).collect::<Vec<_>>()
    };
    for (folder, case) in cases() {
        let is_hcl = |name: &str| name.ends_with(".tf") || name.ends_with(".tfvars");
        let saved = copy_of(&folder, |name, text| {
            if is_hcl(name) { format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")) } else { text.into() }
        });
        assert_eq!(
            places(findings(&saved.path().join("bad"), &case, &[])),
            places(findings(&folder.join("bad"), &case, &[])),
            "{folder:?}"
        );
    }
}

#[test]
fn fixing_breaks_no_syntax_and_fixing_again_changes_nothing() {
    for (folder, case) in cases() {
        let copy = copy_of(&folder, |_, text| text.into());
        let left = findings(&copy.path().join("bad"), &case, &["--unsafe-fixes"]);
        assert!(left.iter().all(|found| found["code"] != "syntax-error"), "{folder:?}");
        let once = files_under(copy.path());
        findings(&copy.path().join("bad"), &case, &["--unsafe-fixes"]);
        assert_eq!(files_under(copy.path()), once, "{folder:?}");
    }
}
