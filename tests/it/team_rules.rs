//! A knowledge file whose checks have their own codes, as `docs/knowledge.md` shows it.

use crate::program::{diagnostics, folder_with};

use std::path::Path;

use serde_json::Value;

const MAIN: &str = r#"
variable "region" { default = "us-east-1" }
provider "aws" {
  region = var.region
  default_tags {
    tags = { Team = "shop" }
  }
}
resource "aws_s3_bucket" "bare" {}
resource "aws_s3_bucket" "owned" {
  tags = { Owner = "me" }
}
# tfsight-ignore: required-tags
resource "aws_s3_bucket" "excused" {}
"#;

/// The manual's own example is the policy.
fn folder(settings: &str) -> tempfile::TempDir {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/knowledge.md")).unwrap();
    let policy = manual.split("```").find(|block| block.contains("rule \"required-tags\"")).unwrap();
    let settings = format!("knowledge = [\"policy.hcl\"]\n{settings}");
    folder_with(&[("main.tf", MAIN), ("policy.hcl", &policy["hcl".len()..]), ("tfsight.hcl", &settings)])
}

fn run(folder: &Path, arguments: &[&str]) -> String {
    crate::program::run(folder, arguments, "").stdout
}

fn findings(folder: &Path) -> Vec<String> {
    let line = |found: &Value| format!("{} {} {}", found["range"]["start"]["line"], found["severity"], found["code"]);
    diagnostics(folder, &[]).iter().map(|found| line(found).replace('"', "")).collect()
}

#[test]
fn findings_have_the_teams_code_and_severity() {
    assert_eq!(findings(folder("").path()), ["2 warning allowed-regions", "9 error required-tags"]);
    let settings = "rules {\n  allowed-regions = \"off\"\n  required-tags = \"hint\"\n}";
    assert_eq!(findings(folder(settings).path()), ["9 hint required-tags"]);
}

#[test]
fn a_teams_error_does_not_stop_the_preview() {
    assert!(run(folder("").path(), &["preview", "--format", "json"]).contains("\"errors\": []"));
}

#[test]
fn the_page_is_in_the_list_of_rules_and_in_sarif() {
    let folder = folder("");
    assert!(run(folder.path(), &["rules"]).contains("allowed-regions"));
    assert!(run(folder.path(), &["rules", "required-tags"]).contains("Billing goes by"));
    let sarif: Value = serde_json::from_str(&run(folder.path(), &["check", "--format", "sarif"])).unwrap();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    let rule = rules.iter().find(|rule| rule["id"] == "required-tags").unwrap();
    assert_eq!(rule["defaultConfiguration"]["level"], "error");
    assert!(rule["help"]["markdown"].as_str().unwrap().contains("Billing goes by"));
}
