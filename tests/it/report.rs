//! What a preview says, and in which order.

use serde_json::json;
use tempfile::TempDir;

use crate::program::{estate, json, run, write};

fn edited(before: &str, after: &str) -> TempDir {
    let folder = estate(&format!("#- main.tf\n{before}"));
    write(folder.path(), "main.tf", after);
    folder
}

fn text_since(before: &str, after: &str) -> String {
    run(edited(before, after).path(), &["preview", "--since", "HEAD"], "").stdout
}

#[test]
fn what_is_destroyed_comes_first_with_its_cause_and_its_name_and_data_before_the_rest() {
    let config = r#"locals {
  count = 1
}
resource "aws_iam_user" "a" {
  count = local.count
  name  = "alice"
}
resource "aws_s3_bucket" "z" {
  count  = local.count
  bucket = "logs"
  tags   = { team = "x" }
}
resource "terraform_data" "a" { input = local.count }
"#;
    let text = text_since(config, &config.replace("count = 1", "count = 0"));
    let expected = r#"Destroyed or replaced:
  # aws_s3_bucket.z[0] will be destroyed
  # (it holds data)
  # (because its index is out of range for count)
  # (caused by main.tf:2)
  - resource "aws_s3_bucket" "z" {
      - bucket = "logs"
    }

  # aws_iam_user.a[0] will be destroyed
"#;
    assert!(text.starts_with(expected) && text.ends_with("Plan: 1 to change, 2 to destroy.\n"), "{text}");
}

#[test]
fn only_the_flag_makes_a_destroy_fail() {
    let folder = edited("resource \"random_pet\" \"a\" {}", "resource \"random_pet\" \"a\" { length = 3 }");
    let code = |arguments: &[&str]| run(folder.path(), &[&["preview"], arguments].concat(), "").code;
    assert_eq!(code(&["--since=HEAD"]), 0);
    assert_eq!(code(&["--since=HEAD", "--fail-on-destroy"]), 1);
    assert_eq!(code(&["--all", "--since=HEAD", "--fail-on-destroy"]), 1);
    assert_eq!(code(&["--fail-on-destroy"]), 0);
}

#[test]
fn an_equal_change_is_shown_once_and_the_json_stays_whole() {
    let config = r#"variable "prefix" {}
resource "aws_iam_user" "u" {
  count = 30
  name  = "${var.prefix}${count.index}"
  tags  = { team = "old" }
}
"#;
    let folder = estate(&format!("#- main.tf\n{config}#- dev.tfvars\nprefix = \"d\"\n#- prod.tfvars\nprefix = \"p\""));
    write(folder.path(), "main.tf", &config.replace("old", "new"));
    for format in ["text", "markdown"] {
        let text = run(folder.path(), &["preview", "--all", "--since=HEAD", "--format", format], "").stdout;
        // It is once in `tags`, and once in `tags_all`.
        assert_eq!(text.matches("\"old\" -> \"new\"").count(), 2, "{text}");
        assert!(text.contains("Plan in 2 roots: 60 to change.") && !text.contains("\"d0\""), "{text}");
    }
    let report = json(folder.path(), &["preview", "--all", "--since=HEAD"]);
    assert_eq!(report["roots"][1]["plan"]["resource_changes"].as_array().unwrap().len(), 30);
}

#[test]
fn texts_that_differ_only_inside_a_heredoc_are_not_equal() {
    let config = "resource \"terraform_data\" \"a\" {\n  count = 2\n  input = \"one\\nline ${count.index}\\n\"\n}";
    let text = text_since("locals {}", config);
    assert!(text.contains("line 0") && text.contains("line 1"), "{text}");
}

#[test]
fn only_what_the_edit_reaches_is_listed_as_undecided() {
    let config = r#"variable "far" {}
variable "near" {}
locals { extra = 1 }
module "untouched" { source = "a/b/c" }
resource "acme_thing" "untouched" { count = var.far }
resource "terraform_data" "a" { count = var.near + local.extra }
resource "terraform_data" "b" { count = var.near * local.extra }
resource "terraform_data" "c" { input = local.extra }
"#;
    let folder = edited(config, &config.replace("extra = 1", "extra = 2"));
    let text = run(folder.path(), &["preview", "--since=HEAD"], "").stdout;
    assert!(
        text.contains("  terraform_data.a, terraform_data.b: ") && text.contains("var.near: it has no value"),
        "{text}"
    );
    assert!(text.contains("Plan: 1 to change. This count is partial: 2 other resources may change."), "{text}");
    assert!(!text.contains("untouched") && !text.contains("var.far"), "{text}");
    let undecided = json(folder.path(), &["preview", "--since=HEAD"])["undecided"].clone();
    assert!(
        undecided.as_array().unwrap().iter().any(|it| it["address"] == "module.untouched" && it["reached"] == false)
    );
    assert_eq!(text_since(config, &format!("# A comment.\n{config}")), "No changes.\n");
}

#[test]
fn a_module_that_is_not_at_hand_is_reached_through_files_providers_and_calls() {
    let text = r#"
#- main.tf
provider "aws" { region = "eu-west-1" }
module "outer" {
  source = "./outer"
  size   = 1
}
#- outer/main.tf
variable "size" {}
module "inner" {
  source = "a/b/c"
  size   = var.size
  text   = file("${path.module}/a.txt")
}
#- outer/a.txt
one"#;
    for (file, old, new) in [("main.tf", "west", "north"), ("main.tf", "= 1", "= 2"), ("outer/a.txt", "one", "two")] {
        let folder = estate(text);
        write(folder.path(), file, &std::fs::read_to_string(folder.path().join(file)).unwrap().replace(old, new));
        let text = run(folder.path(), &["preview", "--since=HEAD"], "").stdout;
        assert!(text.contains("module.outer.module.inner: the module is not installed"), "{new}\n{text}");
    }
}

#[test]
fn what_would_follow_a_replacement_is_counted_and_not_listed() {
    let config = "resource \"acme_rota\" \"a\" { days = 1 }\nresource \"acme_alarm\" \"b\" {\n  count = 9\n  rota = acme_rota.a.id\n}";
    let text = text_since(config, &config.replace("days = 1", "days = 2"));
    assert!(text.contains("a replacement could reach 9 more resources") && !text.contains("acme_alarm"), "{text}");
}

const CALL: &str =
    "module \"db\" {\n  source  = \"a/b/c\"\n  version = \"1.0.0\"\n  size    = 1\n  zone    = \"x\"\n}\n";

#[test]
fn a_module_that_is_not_at_hand_shows_the_inputs_that_changed() {
    let text = text_since(CALL, &CALL.replace("= 1", "= 2").replace("1.0.0", "2.0.0"));
    for words in ["module.db gets other arguments", "size    = 1 -> 2", "\"1.0.0\" -> \"2.0.0\"", "1 module to change"]
    {
        assert!(text.contains(words) && !text.contains("zone"), "{words}\n{text}");
    }
}

#[test]
fn such_a_module_is_destroyed_with_its_call_unless_it_is_moved_or_forgotten() {
    let renamed = CALL.replace("db", "new");
    let counted = CALL.replace("  size", "  count = 1\n  size");
    let cases = [
        ("locals {}".to_owned(), json!([["module.db", "delete"]])),
        (renamed.clone(), json!([["module.new", "create"], ["module.db", "delete"]])),
        (counted, json!([["module.db[0]", "create"], ["module.db", "delete"]])),
        (format!("{renamed}moved {{\nfrom = module.db\nto = module.new\n}}"), json!([["module.new", "no-op"]])),
        ("removed {\nfrom = module.db\nlifecycle { destroy = false }\n}".to_owned(), json!([["module.db", "forget"]])),
        (format!("variable \"n\" {{}}\n{}", CALL.replace("  size", "  count = var.n\n  size")), json!([])),
    ];
    for (after, expected) in cases {
        let plan = json(edited(CALL, &after).path(), &["preview", "--since=HEAD"]);
        let changes = plan["module_changes"].as_array().unwrap().iter();
        let changes: serde_json::Value = changes.map(|it| json!([it["address"], it["change"]["actions"][0]])).collect();
        assert_eq!(changes, expected, "{after}");
    }
    let text = text_since(CALL, &renamed);
    assert!(text.contains("module.db will be destroyed, with all that is in it"), "{text}");
    assert!(text.contains("a `moved` block from `module.db` to `module.new` keeps it"), "{text}");
}

#[test]
fn what_may_be_a_secret_of_such_a_module_is_in_no_format() {
    let call = r#"variable "v" {
  default   = "hunter1"
  sensitive = true
}
module "db" {
  source = "git::https://me:hunter1@example.com/m.git"
  a      = var.v
  users  = [{ admin_password = "hunter1" }]
}"#;
    for after in [call.replace("hunter1", "hunter2"), call.replace("\"db\"", "\"new\"")] {
        let folder = edited(call, &after);
        for format in ["text", "json", "markdown"] {
            let text = run(folder.path(), &["preview", "--since=HEAD", "--format", format], "").stdout;
            assert!(text.contains("module.db") && !text.contains("hunter"), "{text}");
        }
    }
}

#[test]
fn a_changed_backend_is_said() {
    let config = "terraform {\n  backend \"s3\" { key = \"a\" }\n}";
    assert!(text_since(config, &config.replace("\"a\"", "\"b\"")).contains("backend: it has changed"));
}

#[test]
fn an_argument_that_is_null_does_not_show_as_changing_from_one_unknown_to_another() {
    let config = "resource \"aws_vpc\" \"a\" {\n  ipv6_cidr_block = null\n  instance_tenancy = \"default\"\n}";
    let text = text_since(config, &config.replace("default", "dedicated"));
    assert!(text.contains("\"dedicated\"") && !text.contains("ipv6_cidr_block"), "{text}");
}

#[test]
fn a_replacement_that_follows_from_another_is_caused_by_the_same_edit() {
    let config =
        "resource \"random_pet\" \"a\" { length = 2 }\nresource \"random_pet\" \"b\" { prefix = random_pet.a.id }";
    assert_eq!(text_since(config, &config.replace('2', "3")).matches("(caused by main.tf:1)").count(), 2);
}

#[test]
fn a_very_long_key_is_shown() {
    let config = |value: u8| {
        format!("resource \"terraform_data\" \"a\" {{\n  input = {{ {} = {value} }}\n}}", "k".repeat(70_000))
    };
    assert!(run(edited("", &config(1)).path(), &["preview"], "").stdout.contains("kkk = 1"));
    assert!(text_since(&config(1), &config(2)).contains("kkk = 1 -> 2"));
}
