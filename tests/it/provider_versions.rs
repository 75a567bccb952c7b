//! What `check` and `preview` make of the version of a provider that is locked or allowed.

use serde_json::{Value, json};

use crate::preview::{changes, outline, preview, since};
use crate::program::{diagnostics, folder_with, run};

const NOTHING: [&str; 0] = [];
const TYPO: &str = "resource \"aws_s3_bucket\" \"a\" { buckt = \"x\" }";
const UNHEARD_OF: &str = "resource \"aws_s3_bucket\" \"a\" { unheard_of = 1 }";
const WRONG_TYPE: &str = "resource \"aws_s3_bucket\" \"a\" { bucket = [\"x\"] }";
const ADDED_IN_6: &str = "resource \"aws_vpc\" \"a\" { region = \"eu-west-1\" }";
const REMOVED_IN_6: &str = "resource \"aws_eip\" \"a\" { vpc = true }";

fn lock(version: &str) -> (&'static str, String) {
    (".terraform.lock.hcl", format!("provider \"registry.terraform.io/hashicorp/aws\" {{ version = \"{version}\" }}"))
}

fn allowing(constraint: &str) -> (&'static str, String) {
    ("versions.tf", format!("terraform {{\nrequired_providers {{ aws = \"{constraint}\" }}\n}}"))
}

/// The severity and the first line of each finding.
fn findings((name, text): (&str, String), code: &str) -> Vec<String> {
    let folder = folder_with(&[(name, &text), ("main.tf", code)]);
    let brief = |found: &Value| {
        let message = found["message"].as_str().unwrap().lines().next().unwrap();
        format!("{}: {message}", found["severity"].as_str().unwrap())
    };
    diagnostics(folder.path(), &[]).iter().map(brief).collect()
}

fn severities(version: (&str, String), code: &str) -> Vec<String> {
    findings(version, code).iter().map(|found| found.split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn a_locked_release_has_its_own_schema() {
    assert_eq!(findings(lock("6.0.0"), ADDED_IN_6), NOTHING);
    assert_eq!(
        findings(lock("5.100.0"), ADDED_IN_6),
        ["error: `aws_vpc` has no argument `region`; it exists only since aws 6.0.0"]
    );
    assert_eq!(
        findings(lock("6.0.0"), REMOVED_IN_6),
        ["error: `aws_eip` has no argument `vpc`; it was removed in aws 6.0.0"]
    );
    assert_eq!(findings(lock("5.100.0"), REMOVED_IN_6), ["hint: `vpc` is deprecated, and removed in aws 6.0.0"]);
    assert_eq!(
        findings(lock("6.0.0"), "resource \"aws_simpledb_domain\" \"a\" {}"),
        ["error: the provider `aws` has no resource type `aws_simpledb_domain`; it was removed in aws 6.0.0"]
    );
    assert_eq!(severities(lock("4.67.0"), UNHEARD_OF), ["error"]);
}

#[test]
fn a_constraint_gets_a_warning_only_if_no_version_accepts_the_code() {
    assert_eq!(severities(allowing("~> 5.0"), ADDED_IN_6), ["warning"]);
    assert_eq!(severities(allowing(">= 5.0"), ADDED_IN_6), NOTHING);
    assert_eq!(severities(allowing("~> 6.0"), REMOVED_IN_6), ["warning"]);
    assert_eq!(severities(allowing(">= 5.0"), REMOVED_IN_6), ["hint"]);
    assert_eq!(severities(allowing("~> 5.0"), UNHEARD_OF), ["warning"]);
    assert_eq!(severities(allowing("~> 6.0"), UNHEARD_OF), ["hint"]);
    let required_from_6 = "resource \"aws_cur_report_definition\" \"a\" {}";
    let needs_prefix = |constraint: &str| findings(allowing(constraint), required_from_6)[0].contains("`s3_prefix`");
    assert!(needs_prefix("~> 6.0") && !needs_prefix(">= 5.0"));
}

#[test]
fn a_version_that_is_not_recorded_gets_warnings_for_typos_and_wrong_types() {
    for version in ["2.70.0", "5.5.0", "5.47.0", "6.47.0", "7.0.0"] {
        assert_eq!(severities(lock(version), TYPO), ["warning"], "{version}");
        assert_eq!(severities(lock(version), WRONG_TYPE), ["warning"], "{version}");
        assert_eq!(severities(lock(version), "resource \"aws_s3_buckt\" \"a\" {}"), ["warning"], "{version}");
        assert_eq!(severities(lock(version), UNHEARD_OF), ["hint"], "{version}");
    }
}

#[test]
fn an_attribute_is_graded_alike_however_it_is_read() {
    for read in ["aws_vpc.a[0].NAME", "aws_vpc.a[*].NAME", "[for vpc in aws_vpc.a : vpc.NAME]"] {
        let code = |name: &str| {
            format!(
                "resource \"aws_vpc\" \"a\" {{ count = 1 }}\noutput \"a\" {{ value = {} }}",
                read.replace("NAME", name)
            )
        };
        assert_eq!(severities(lock("6.47.0"), &code("cidr_blok")), ["warning"], "{read}");
        assert!(severities(lock("6.47.0"), &code("unheard_of")).iter().all(|severity| severity == "hint"), "{read}");
        assert!(findings(lock("5.100.0"), &code("region"))[0].ends_with("only since aws 6.0.0"), "{read}");
    }
}

#[test]
fn a_declared_type_is_not_taken_for_the_block_whose_names_it_has() {
    let code = r#"
        variable "options" { type = object({ enabled = bool, mfa_delete = bool }) }
        resource "aws_s3_bucket" "a" {}
        output "a" { value = var.options.unheard_of }"#;
    assert_eq!(severities(lock("6.47.0"), code), ["error"]);
}

#[test]
fn facts_are_those_of_the_release() {
    let group = "resource \"aws_cloudwatch_log_group\" \"a\" { log_group_class = \"STANDART\" }";
    for (version, severity) in [("5.100.0", "error"), ("5.64.0", "warning"), ("6.47.0", "warning")] {
        assert_eq!(severities(lock(version), group), [severity], "{version}");
    }
    let (name, text) = lock("5.64.0");
    let plan = preview(folder_with(&[(name, &text), ("main.tf", "resource \"aws_vpc\" \"a\" {}")]).path(), &[]);
    assert_eq!(outline(&plan), ["aws_vpc.a: [create]"]);
    let change = changes(&plan)["aws_vpc.a"];
    assert_eq!(change["after"]["instance_tenancy"], "default");
    assert!(change["after"].get("region").is_none() && change["after_unknown"].get("region").is_none());
}

#[test]
fn a_module_must_suit_the_oldest_version_that_a_root_locks() {
    let call = "module \"m\" { source = \"../m\" }";
    let (old, new) = (lock("5.100.0").1, lock("6.0.0").1);
    let files = [("a/.terraform.lock.hcl", &*old), ("b/.terraform.lock.hcl", &*new), ("m/main.tf", ADDED_IN_6)];
    let folder = folder_with(&[&files[..], &[("a/main.tf", call), ("b/main.tf", call)]].concat());
    assert!(run(folder.path(), &["check"], "").stdout.contains("only since aws 6.0.0"));
}

#[test]
fn what_an_upgrade_adds_is_no_change_of_its_own() {
    let code = |tag: &str| {
        format!(
            r#"provider "aws" {{ region = "eu-west-1" }}
               resource "aws_vpc" "a" {{ tags = {{ a = "{tag}" }} }}
               resource "aws_instance" "a" {{
                 metadata_options {{ http_tokens = "required" }}
                 tags = {{ a = "{tag}" }}
                 lifecycle {{ ignore_changes = [tags] }}
               }}"#
        )
    };
    let ((name, old), (_, new)) = (lock("4.67.0"), lock("6.27.0"));
    assert_eq!(
        since(&[(name, &old), ("main.tf", &code("old"))], &[(name, &new), ("main.tf", &code("new"))]),
        ["aws_vpc.a: [update]", r#"provider["hashicorp/aws"]?"#]
    );
}

#[test]
fn a_state_from_before_an_upgrade_is_not_replaced_for_what_it_lacks() {
    let attributes = json!({"id": "a", "name": "a", "retention_in_days": 0, "skip_destroy": false, "tags_all": {}});
    let resource = json!({"mode": "managed", "type": "aws_cloudwatch_log_group", "name": "a", "instances": [{"attributes": attributes}]});
    let state = json!({"version": 4, "resources": [resource]}).to_string();
    let code =
        "provider \"aws\" { region = \"eu-west-1\" }\nresource \"aws_cloudwatch_log_group\" \"a\" { name = \"a\" }";
    let (name, text) = lock("6.27.0");
    let folder = folder_with(&[(name, &text), ("main.tf", code), ("state.json", &state)]);
    assert_eq!(outline(&preview(folder.path(), &["--state", "state.json"])), NOTHING);
}
