//! The actions and hover notes that rest on schemas and knowledge files.

use super::Scene;
use crate::diagnostic::{Fix, FixKind, Severity};
use crate::ide::{hover, markup};

/// The result has each of `expected`, blanks aside, and nothing to warn of.
#[track_caller]
fn check(title: &str, text: &str, expected: &[&str]) {
    let scene = Scene::new(text);
    let action = scene.refactor(title).expect("no such action");
    let rewritten =
        scene.fixture.with_fix(&Fix { title: action.title, kind: FixKind::Choice, edits: action.edits.unwrap() });
    let all: String = rewritten.files.values().cloned().collect();
    let words = all.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(expected.iter().all(|part| words.contains(part)), "{all}");
    let grave: Vec<_> = rewritten
        .diagnostics()
        .into_iter()
        .filter(|found| found.severity <= Severity::Warning)
        .map(|found| found.message)
        .collect();
    assert!(grave.is_empty(), "{grave:?}\n{all}");
}

#[track_caller]
fn check_hover(text: &str, expected: &str) {
    let parts = hover::hover(&Scene::new(text).cursor()).expect("a hover").parts;
    let shown = markup::render(&parts, false, &|_| None);
    assert!(shown.contains(expected), "{shown}");
}

#[test]
fn writes_a_type_from_uses_and_schemas() {
    check(
        "Write the type",
        r#"
        variable "$0pets" {
          default = {}
        }
        resource "random_pet" "a" {
          for_each = var.pets
          length   = each.value.words
          keepers  = lookup(each.value, "keepers", null)
        }
        "#,
        &["type = map(object({ keepers = optional(map(string)) words = number }))"],
    );
}

#[test]
fn types_a_dynamic_block_with_its_nested_blocks() {
    check(
        "Write a typed",
        r#"
        resource "google_storage_bucket" "a" {
          name     = "abc"
          location = "EU"
          dynamic "$0lifecycle_rule" {
          }
        }
        "#,
        &[
            "for_each = var.lifecycle_rules",
            "for_each = lifecycle_rule.value.action[*]",
            "age = condition.value.age",
            "age = optional(number)",
        ],
    );
}

#[test]
fn a_consul_key_becomes_a_default() {
    check(
        "Keep edits",
        r#"
        resource "consul_keys" "config" {
          for_each = toset(["a"])
          ke$0y {
            path  = "shop/${each.key}"
            value = "workers = 2"
          }
        }
        "#,
        &[
            r#"path = "shop/${each.key}.seeded" value = sha256("workers = 2")"#,
            "? data.consul_keys.config[each.key].var.current",
        ],
    );
}

#[test]
fn template_file_becomes_a_local() {
    check(
        "Use `templatefile`",
        r#"
        data "template_file" "$0boot" {
          count    = 2
          template = file("boot.tpl")
          vars     = { n = count.index }
        }
        output "a" { value = [data.template_file.boot[0].rendered, data.template_file.boot[*].rendered] }
        #- boot.tpl
        ${n}
        "#,
        &[
            r#"boot = [for index in range(2) : templatefile("boot.tpl", { n = tostring(index) })]"#,
            "[local.boot[0], local.boot[*]]",
        ],
    );
}

#[test]
fn imports_by_identity_or_by_an_interpolated_id() {
    check(
        "Import this",
        "resource \"aws_s3_bucket\" \"$0a\" {\n  for_each = toset([\"x\"])\n  bucket = each.key\n}",
        &["to = aws_s3_bucket.a[each.key] identity = { bucket = each.key }"],
    );
    check(
        "Import this",
        r#"locals { id = "vpc-1" }
resource "aws_ec2_tag" "$0a" {
  resource_id = local.id
  key = "team"
  value = "a"
}"#,
        &[r#"id = "${local.id},team""#],
    );
}

#[test]
fn an_import_has_every_part_that_the_resource_sets() {
    let text = r#"
        terraform {
          required_providers {
            google = { version = "~> 5.0" }
          }
        }
        resource "google_project_iam_binding" "$0a" {
          project = "p"
          role    = "roles/viewer"
          members = []
          condition {
            title      = "day"
            expression = "true"
          }
        }"#;
    check("Import this", text, &[r#"id = "p roles/viewer day""#]);
    check("Import this", &text.replace(r#""day""#, r#"sensitive("day")"#), &[r#"id = "p roles/viewer <title>""#]);
}

#[test]
fn an_import_takes_a_part_from_the_providers_settings() {
    let text = "provider \"aws\" { region = \"eu-west-1\" }\nresource \"aws_s3_bucket\" \"$0a\" { bucket = \"abc\" }";
    check("Import this", text, &[r#"bucket = "abc" region = "eu-west-1""#]);
}

#[test]
fn an_import_goes_in_the_root_with_the_full_address() {
    check(
        "Import this",
        r#"
        module "tags" { source = "./tags" }
        #- tags/main.tf
        resource "aws_ec2_tag" "$0a" {
          for_each    = toset(["a", "b"])
          resource_id = "vpc-1"
          key         = each.key
          value       = "x"
        }
        "#,
        &[r#"for_each = { a = "vpc-1,a" b = "vpc-1,b" } to = module.tags.aws_ec2_tag.a[each.key] id = each.value"#],
    );
}

#[test]
fn lifecycle_rules_read_as_sentences() {
    check_hover(
        r#"resource "google_storage_bucket" "a" {
  lifecycle$0_rule {
 action { type = "Delete" }
 condition {
 age = 90
 num_newer_versions = 3
 }
 }
}"#,
        "Deletes objects older than 90 days that have at least 3 newer versions.",
    );
    check_hover(
        r#"resource "aws_s3_bucket_lifecycle_configuration" "a" {
  ru$0le {
 status = "Enabled"
 filter { prefix = "tmp/" }
 expiration { days = 3 }
 }
}"#,
        "For objects under tmp/: expires them after 3 days.",
    );
    check_hover(
        r#"resource "azurerm_storage_management_policy" "a" {
  ru$0le {
 enabled = true
 filters { blob_types = ["blockBlob"] }
 actions {
 base_blob { delete_after_days_since_modification_greater_than = 30 }
 }
 }
}"#,
        "For blockBlob: deletes blobs 30 days after modification.",
    );
}

#[test]
fn twins_link_both_ways() {
    check_hover("resource \"aws_vpc\" \"a\" {\n  ta$0gs = {}\n}", "tags_all");
    check_hover(
        "resource \"google_storage_bucket\" \"a\" {\n  la$0bels = {}\n}",
        "`effective_labels` and `terraform_labels` have",
    );
    check_hover(
        r#"resource "google_storage_bucket" "a" {}
output "a" { value = google_storage_bucket.a.effective$0_labels }"#,
        "made of `labels`",
    );
}

#[test]
fn what_a_prefix_and_a_precondition_do() {
    check_hover("resource \"consul_key_$0prefix\" \"a\" {}", "deletes every other key");
    check_hover("resource \"acme_a\" \"a\" {\n  lifecycle {\n    precon$0dition {}\n  }\n}", "stops the whole plan");
}

#[test]
fn an_instance_that_is_already_imported_shifts_no_other() {
    let tags = r#"
resource "aws_ec2_tag" "$0a" {
  count       = 3
  resource_id = "vpc-1"
  key         = "k${count.index}"
  value       = "x"
}"#;
    for (call, within) in [("", ""), ("module \"m\" { source = \"./m\" }\n#- m/main.tf", "module.m.")] {
        let text = format!("import {{\n  to = {within}aws_ec2_tag.a[0]\n  id = \"vpc-1,k0\"\n}}\n{call}{tags}");
        check("Import this", &text, &[&format!(r#"to = {within}aws_ec2_tag.a[2] id = "vpc-1,k2""#)]);
    }
}

#[test]
fn a_variable_is_not_declared_in_a_json_file() {
    let text = r#"
resource "google_storage_bucket" "a" {
  name     = "abc"
  location = var.place
  dynamic "$0cors" {
  }
}
#- variables.tf.json
{"variable": {"place": {}}}"#;
    check("Write a typed", text, &["variable \"cors\" {"]);
}
