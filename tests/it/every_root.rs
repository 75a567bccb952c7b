//! `roots --since` and `preview --all`: the roots that a change reaches.

use std::path::Path;

use serde_json::Value;

use crate::program::{commit, estate, git, json, run, write};

const ESTATE: &str = r#"
#- modules/bucket/main.tf
variable "name" {}
resource "aws_s3_bucket" "this" { bucket = var.name }
#- modules/unused/main.tf
variable "name" {}
#- stacks/app/main.tf
variable "name" {}
module "bucket" {
  source = "../../modules/bucket"
  name   = var.name
}
#- variables/dev/app.tfvars
name = "dev"
#- variables/prod/app.tfvars
name = "prod"
#- variables/prod/common.tfvars
other = 1
#- stacks/net/main.tf
terraform {
  backend "s3" {
    bucket = "states"
    key    = "net"
  }
}
resource "terraform_data" "script" { input = templatefile("../../files/run.tftpl", {}) }
resource "terraform_data" "each" { for_each = fileset("../../files", "*.json") }
resource "random_pet" "a" {}
output "cidr" { value = "10.0.0.0/16" }
output "unread" { value = "a" }
#- stacks/net/.terraform.lock.hcl
provider "registry.terraform.io/hashicorp/random" { version = "3.6.0" }
#- files/run.tftpl
echo 1
#- stacks/reader/main.tf
data "terraform_remote_state" "net" {
  backend = "s3"
  config  = { bucket = "states", key = "net" }
}
resource "terraform_data" "a" { input = data.terraform_remote_state.net.outputs.cidr }
#- live/root.hcl
inputs = { name = "unit" }
#- live/unit/terragrunt.hcl
include { path = find_in_parent_folders("root.hcl") }
terraform { source = "../../modules/bucket" }
"#;

fn replace(folder: &Path, file: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(folder.join(file)).unwrap_or_default();
    assert!(text.contains(old), "{file}");
    write(folder, file, &text.replace(old, new));
}

fn names(listed: &Value) -> Vec<String> {
    let name = |root: &Value| {
        ["dir", "environment", "status"].iter().filter_map(|key| root[key].as_str()).collect::<Vec<_>>().join(" ")
    };
    listed["roots"].as_array().unwrap().iter().map(name).collect()
}

fn reached(folder: &Path) -> Vec<String> {
    names(&json(folder, &["roots", "--since", "HEAD"]))
}

#[test]
fn a_root_is_reached_through_whatever_it_reads_and_through_nothing_else() {
    let cases: [(&str, &str, &str, &[&str]); 10] = [
        ("modules/bucket/main.tf", "this", "that", &["live/unit", "stacks/app dev", "stacks/app prod"]),
        ("variables/prod/app.tfvars", "prod", "live", &["stacks/app prod"]),
        ("variables/prod/common.tfvars", "1", "2", &[]),
        ("files/run.tftpl", "1", "2", &["stacks/net"]),
        ("files/new.json", "", "{}", &["stacks/net"]),
        ("stacks/net/.terraform.lock.hcl", "3.6.0", "3.7.0", &["stacks/net"]),
        ("stacks/net/main.tf", "/16", "/8", &["stacks/net", "stacks/reader"]),
        ("stacks/net/main.tf", "value = \"a\"", "value = \"b\"", &["stacks/net"]),
        ("live/root.hcl", "unit", "other", &["live/unit"]),
        ("stacks/app/README.md", "", "Hello", &[]),
    ];
    for (file, old, new, expected) in cases {
        let folder = estate(ESTATE);
        replace(folder.path(), file, old, new);
        assert_eq!(reached(folder.path()), expected, "{file}: {new}");
    }
}

#[test]
fn new_and_deleted_roots_and_environments_count() {
    let folder = estate(ESTATE);
    let top = folder.path();
    std::fs::remove_dir_all(top.join("stacks/reader")).unwrap();
    std::fs::remove_file(top.join("variables/dev/app.tfvars")).unwrap();
    write(top, "variables/staging/app.tfvars", "name = \"staging\"");
    write(top, "stacks/new/main.tf", "resource \"terraform_data\" \"a\" {}");
    let report = json(top, &["preview", "--all", "--since", "HEAD"]);
    let expected = ["stacks/app dev deleted", "stacks/app staging new", "stacks/new new", "stacks/reader deleted"];
    assert_eq!([names(&report), reached(top)], [expected; 2]);
    let actions = report["roots"]
        .as_array()
        .unwrap()
        .iter()
        .map(|root| &root["plan"]["resource_changes"][0]["change"]["actions"][0]);
    assert_eq!(Vec::from_iter(actions), ["delete", "create", "create", "delete"]);
    let alone = json(top, &["preview", "stacks/app", "--env", "staging", "--since", "HEAD"]);
    assert_eq!(alone, report["roots"][1]["plan"]);
    assert!(run(top, &["preview", "--all", "--since", "HEAD"], "").stdout.contains("destroys nothing by itself"));
}

#[test]
fn a_root_that_keeps_its_backend_in_another_folder_destroys_nothing() {
    let folder = estate(ESTATE);
    std::fs::rename(folder.path().join("stacks/net"), folder.path().join("stacks/network")).unwrap();
    let text = run(folder.path(), &["preview", "--all", "--since", "HEAD"], "").stdout;
    assert!(text.contains("stacks/network  moved root: no changes") && !text.contains("destroy"), "{text}");
}

#[test]
fn a_broken_root_hides_no_other_and_a_module_that_no_root_calls_is_named() {
    let folder = estate(ESTATE);
    replace(folder.path(), "variables/dev/app.tfvars", "\"dev\"", "\"dev");
    replace(folder.path(), "variables/prod/app.tfvars", "prod", "live");
    replace(folder.path(), "live/unit/terragrunt.hcl", "modules/bucket", "modules/absent");
    replace(folder.path(), "modules/unused/main.tf", "name", "title");
    let ran = run(folder.path(), &["preview", "--all", "--since", "HEAD"], "");
    assert_eq!(ran.code, 1);
    for words in [
        "This count is partial",
        "dev   1 error",
        "prod  1 to replace",
        "terragrunt.hcl:2: the module cannot",
        "modules/unused: no plan",
    ] {
        assert!(ran.stdout.contains(words), "{words}\n{}", ran.stdout);
    }
}

#[test]
fn a_unit_whose_source_is_not_at_hand_shows_its_inputs() {
    let unit = "terraform { source = \"git::https://example.com/m.git?ref=v1\" }\ninputs = { size = 1 }";
    let folder = estate(&format!("#- unit/terragrunt.hcl\n{unit}"));
    replace(folder.path(), "unit/terragrunt.hcl", "size = 1", "size = 2");
    let ran = run(folder.path(), &["preview", "--all", "--since", "HEAD"], "");
    assert!(ran.code == 0 && ran.stdout.contains("size = 1 -> 2") && ran.stdout.contains("partial"), "{}", ran.stdout);
}

#[test]
fn without_a_revision_every_root_is_created() {
    let folder = estate(ESTATE);
    let report = json(folder.path(), &["preview", "--all"]);
    assert_eq!(names(&report), names(&json(folder.path(), &["roots"])));
    assert_eq!(report["roots"][2]["plan"]["resource_changes"][0]["change"]["after"]["bucket"], "prod");
}

#[test]
fn three_dots_leave_out_what_the_other_branch_has_done_since() {
    let folder = estate(ESTATE);
    let top = folder.path();
    git(top, &["branch", "--move", "trunk"]);
    replace(top, "files/run.tftpl", "1", "2");
    commit(top);
    git(top, &["checkout", "-b", "topic", "HEAD~1"]);
    replace(top, "live/root.hcl", "unit", "other");
    commit(top);
    assert_eq!(names(&json(top, &["roots", "--since", "trunk"])), ["live/unit", "stacks/net"]);
    assert_eq!(names(&json(top, &["roots", "--since", "trunk..."])), ["live/unit"]);

    git(top, &["clone", "--depth=1", "--no-single-branch", "--no-local", ".", "shallow"]);
    for revision in ["origin/trunk...", "HEAD~1"] {
        let ran = run(&top.join("shallow"), &["preview", "--all", "--since", revision], "");
        assert!(ran.code == 2 && ran.stderr.contains("shallow; run `git fetch --unshallow`"), "{}", ran.stderr);
    }
}

#[test]
fn a_file_that_terraform_may_read_reaches_its_root_and_is_said_to() {
    let folder = estate(
        r#"
#- accounts/a.json
{}
#- by-workspace/main.tf
variable "account" {}
provider "random" {}
resource "terraform_data" "a" { input = file("${path.module}/../accounts/${var.account}.json") }
#- known/main.tf
locals { account = "b" }
resource "terraform_data" "a" { input = file("../accounts/${local.account}.json") }
#- accounts/b.json
{}
#- remote/main.tf
module "m" {
  source = "a/b/c"
  folder = "../accounts"
}
#- lone.tfvars
a = 1
"#,
    );
    write(folder.path(), "accounts/a.json", "[]");
    write(folder.path(), "lone.tfvars", "a = 2");
    assert_eq!(reached(folder.path()), ["by-workspace", "remote"]);
    let text = run(folder.path(), &["preview", "--all", "--since", "HEAD"], "").stdout;
    assert!(text.contains("./../accounts/*.json, ../accounts: a file there has changed"), "{text}");
    assert!(text.contains("lone.tfvars: no plan shows"), "{text}");
}

#[test]
fn what_another_root_computes_in_a_nested_block_is_the_same_in_both_revisions() {
    let folder = estate(
        r#"
#- eks/main.tf
resource "aws_eks_cluster" "c" {
  name     = "c"
  role_arn = "arn:aws:iam::123456789012:role/r"
  vpc_config { subnet_ids = ["a"] }
}
output "group" { value = aws_eks_cluster.c.vpc_config[0].cluster_security_group_id }
#- app/main.tf
data "terraform_remote_state" "eks" {
  backend = "local"
  config  = { path = "../eks/terraform.tfstate" }
}
resource "terraform_data" "a" { input = data.terraform_remote_state.eks.outputs.group }
"#,
    );
    assert_eq!(reached(folder.path()), [""; 0]);
    replace(folder.path(), "eks/main.tf", "name     = \"c\"", "name = \"d\"");
    assert_eq!(reached(folder.path()), ["app", "eks"]);
}

#[test]
fn a_tfvars_file_that_a_unit_may_read_by_an_unknown_name_is_named() {
    let folder = estate(
        r#"
#- env/terragrunt.hcl
inputs = jsondecode(read_tfvars_file("../${get_env("STAGE_OF_THIS_TEST")}.tfvars"))
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = ""
}
#- env/prod.tfvars
size = 1
#- env/db/terragrunt.hcl
include { path = find_in_parent_folders() }
#- env/db/main.tf
variable "size" {}
#- main.tf
variable "name" {}
"#,
    );
    write(folder.path(), "env/prod.tfvars", "size = 2");
    let text = run(folder.path(), &["preview", "--all", "env", "--since", "HEAD"], "").stdout;
    assert!(
        text.contains("env/prod.tfvars: no plan") && text.ends_with("No root is known to be affected.\n"),
        "{text}"
    );
}
