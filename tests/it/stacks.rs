//! Stacks and query files.

use crate::program::{assert_findings, estate, evaluate, findings, json};

const STACK: &str = r#"#- network/main.tf
variable "range" {
  type = string
  validation {
    condition     = can(cidrhost(var.range, 0))
    error_message = "It is no range."
  }
}
variable "peers" {
  type    = set(string)
  default = []
}
resource "aws_vpc" "this" {
  cidr_block = var.range
}
resource "terraform_data" "peer" {
  for_each = var.peers
}
output "id" {
  value = aws_vpc.this.id
}
output "range" {
  value = var.range
}
#- main.tfcomponent.hcl
required_providers {
  aws = { source = "hashicorp/aws", version = "6.46.0" }
}
variable "range" {
  type = string
}
variable "regions" {
  type    = set(string)
  default = ["eu-west-1"]
}
provider "aws" "main" {
  for_each = var.regions
  config {
    region = each.value
  }
}
component "network" {
  for_each  = var.regions
  source    = "./network"
  inputs    = { range = var.range }
  providers = { aws = provider.aws.main[each.value] }
}
component "hub" {
  source     = "./network"
  inputs     = { range = "10.9.0.0/16", peers = [for network in component.network : network.id] }
  providers  = { aws = provider.aws.main["eu-west-1"] }
  depends_on = [component.network]
}
output "hub" {
  type  = string
  value = component.hub.id
}
#- main.tfdeploy.hcl
identity_token "aws" {
  audience = ["aws.workload.identity"]
}
locals {
  base = "10.0"
}
deployment "staging" {
  inputs = { range = "${local.base}.0.0/16" }
}
deployment "production" {
  inputs = { range = "10.1.0.0/16", regions = ["eu-west-1", "us-east-1"] }
}
"#;

#[track_caller]
fn check_edited(old: &str, new: &str, expected: &[&str]) {
    assert!(STACK.contains(old));
    assert_findings(&findings(estate(&STACK.replace(old, new)).path(), &[]), expected);
}

#[test]
fn deployments_are_the_environments_of_a_root() {
    let folder = estate(STACK);
    assert_findings(&findings(folder.path(), &[]), &[]);
    let roots = json(folder.path(), &["roots"]);
    let names: Vec<_> = roots["roots"].as_array().unwrap().iter().map(|root| &root["environment"]).collect();
    assert_eq!(names, ["production", "staging"]);
    let range = evaluate(folder.path(), &["--env", "staging", "component.network[\"eu-west-1\"].range"]);
    assert_eq!(range, "\"10.0.0.0/16\"");
}

#[test]
fn components_are_held_against_their_modules() {
    check_edited("{ range = var.range }", "{ rnage = var.range }", &["warning unknown-argument|rnage"]);
    check_edited("{ range = var.range }", "{}", &["error missing-argument|`range`"]);
    check_edited("{ range = var.range }", "{ range = var.regions }", &["argument-type|main.tfcomponent.hcl"]);
    check_edited("{ range = var.range }", "merge({ range = var.range })", &[]);
    check_edited("component.hub.id", "component.hub.idd", &["invalid-access|idd"]);
    check_edited("component.hub.id", "component.hob.id", &["undeclared-reference|`component.hob`"]);
    check_edited("main[each.value]", "mian[each.value]", &["undeclared-reference|`provider.aws.mian`"]);
    check_edited("region = each.value", "regoin = each.value", &["unknown-argument|regoin"]);
    check_edited("  type  = string\n", "", &["missing-argument|`type`"]);
}

#[test]
fn a_deployments_value_is_followed_into_the_components() {
    check_edited(
        "\"10.1.0.0/16\"",
        "\"10.1\"",
        &[
            "argument-limit main.tfdeploy.hcl:11",
            "main.tfdeploy.hcl:11|`component.network[\"eu-west-1\"].var.range` fails",
            "us-east-1",
        ],
    );
    check_edited("local.base", "local.bsae", &["undeclared-reference main.tfdeploy.hcl:8"]);
    check_edited("\"10.1.0.0/16\"", "identity_token.aws.jwt", &[]);
}

#[test]
fn a_query_file_shares_the_modules_variables() {
    let folder = estate(
        r#"#- main.tf
variable "stage" {}
#- search.tfquery.hcl
locals { most = 5 }
list "aws_vpc" "all" {
  provider = aws
  limit    = local.most
  config { region = var.stage }
}
list "aws_subnet" "all" {
  for_each = list.aws_vpc.al.data
  limt     = var.stgae
}"#,
    );
    let expected = ["missing-argument|`provider`", "undeclared-reference|`list.aws_vpc.al`", "unknown-argument|limt"];
    assert_findings(&findings(folder.path(), &[]), &expected);
    assert!(!json(folder.path(), &["check"]).to_string().contains("never used"));
}

#[test]
fn an_embedded_stack_may_have_a_components_name() {
    let embedded = "stack \"hub\" {\n source = \"./inner\"\n inputs = { size = 1 }\n}\n\
        removed {\n from = component.old[\"a\"]\n source = \"./network\"\n}\n\
        locals { sizes = [stack.hub.size, stack.hub.sise, stack.hob.size] }\noutput \"hub\" {";
    let inner = "#- inner/a.tfcomponent.hcl\nvariable \"size\" { type = number }\n\
        output \"size\" {\n type = number\n value = var.size\n}\n";
    let folder = estate(&(STACK.replace("output \"hub\" {", embedded) + inner));
    assert_findings(
        &findings(folder.path(), &[]),
        &["`stack.hub` has no output `sise`", "`stack.hob` is not declared"],
    );
}
