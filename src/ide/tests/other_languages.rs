use super::{Scene, completion, hover, rename};
use crate::ide::definition::definition;
use crate::rules::fixture::{Fixture, root};
use crate::testing::Status;

const TESTED: &str = r#"variable "name" {}
resource "aws_sqs_queue" "jobs" { name = "${var.name}-jobs" }
module "child" { source = "./child" }
#- child/main.tf
variable "prefix" {}
output "id" { value = var.prefix }
#- tests/a.tftest.hcl
mock_provider "aws" {
  mock_resource "aws_sqs_queue" {
    defaults = { url = "u" }
  }
}
variables {
  prefix   = "a"
  expected = "A-jobs"
}
run "setup" {
  module { source = "./child" }
  variables { prefix = upper(var.prefix) }
}
run "main" {
  variables { name = run.setup.id }
  override_module {
    target  = module.child
    outputs = { id = "b" }
  }
  assert {
    condition     = aws_sqs_queue.jobs.name == var.expected
    error_message = "No."
  }
}"#;

const STACK: &str = r#"#- m/main.tf
variable "size" { type = number }
variable "tier" { default = "" }
output "twice" { value = var.size * 2 }
#- a.tfcomponent.hcl
variable "count_of" { type = number }
variable "key" {
  type      = string
  sensitive = true
}
provider "random" "main" {}
component "app" {
  source    = "./m"
  inputs    = { size = var.count_of }
  providers = { random = provider.random.main }
}
output "all" {
  type  = number
  value = component.app.twice
}
#- a.tfdeploy.hcl
identity_token "aws" {}
locals { few = 2 }
deployment "dev" {
  inputs = { count_of = local.few, key = "secret-${local.few}" }
}
deployment "prod" {
  inputs = { count_of = 9, key = identity_token.aws.jwt }
}"#;

/// The project with `old` changed to `new`, which has the cursor.
fn with(project: &str, old: &str, new: &str) -> String {
    assert!(project.contains(old), "{old}");
    project.replacen(old, new, 1)
}

fn at(project: &str, marked: &str) -> String {
    with(project, &marked.replace("$0", ""), marked)
}

#[test]
fn names_complete() {
    completion::check(&with(TESTED, "url = \"u\"", "$0"), "arn url !delay_seconds");
    completion::check(&with(TESTED, "id = \"b\"", "$0"), "id .");
    completion::check(&with(TESTED, "resource \"aws_sqs_queue\" {", "resource \"aws_sqs$0\" {"), "aws_sqs_queue");
    completion::check(&with(TESTED, "var.expected", "var.$0"), "name expected");
    completion::check(&with(TESTED, "jobs.name ==", "jobs.$0 =="), "arn name");
    completion::check("#- a.tfmock.hcl\n$0", "mock_resource mock_data override_resource override_data .");
    completion::check("#- a.tfquery.hcl\nlist \"aws_vpc\" \"a\" {\n  $0\n}", "provider limit !cidr_block");
    completion::check(&with(STACK, "size = var.count_of", "$0"), "size tier .");
    completion::check(&with(STACK, "component.app.twice", "component.$0"), "app .");
    completion::check(&with(STACK, "component.app.twice", "component.app.$0"), "twice .");
    completion::check(&with(STACK, "provider.random.main", "provider.random.$0"), "main .");
    completion::check(&with(STACK, "count_of = 9,", "co$0 = 9,"), "count_of !size");
    completion::check(&with(STACK, "= 9", "= $0"), "local.few identity_token.aws !var.key");
    completion::check(
        &with(STACK, "\"main\" {}", "\"main\" {}\nprovider \"aws\" \"a\" {\nconfig {\n$0\n}\n}"),
        "region",
    );
}

#[test]
fn a_hover_has_the_values_of_the_run_or_of_each_deployment() {
    hover::check(&at(TESTED, "jobs.na$0me =="), &["\"A-jobs\""]);
    hover::check(&at(TESTED, "run.setup.i$0d"), &["\"A\""]);
    hover::check(&at(STACK, "app.tw$0ice"), &["4", "dev", "18", "prod"]);
    hover::check(&at(STACK, "var.si$0ze * 2"), &["2", "dev", "9", "prod"]);
    hover::check(&at(STACK, "local.f$0ew,"), &["= 2"]);
    hover::check(&at(STACK, "k$0ey = \"secret"), &["(sensitive value)"]);
}

#[test]
fn definitions() {
    for (project, marked, expected) in [
        (TESTED, "run.se$0tup", "tests/a.tftest.hcl:10 run \"setup\""),
        (TESTED, "var.exp$0ected", "tests/a.tftest.hcl:8 expected"),
        (TESTED, "{ i$0d = \"b\"", "child/main.tf:2 output \"id\""),
        (STACK, "{ si$0ze", "m/main.tf:1 variable \"size\""),
        (STACK, "component.a$0pp", "a.tfcomponent.hcl:7 component \"app\""),
        (STACK, "app.tw$0ice", "m/main.tf:3 output \"twice\""),
        (STACK, "provider.random.ma$0in", "a.tfcomponent.hcl:6 provider \"random\" \"main\""),
        (STACK, "{ count$0_of = 9", "a.tfcomponent.hcl:1 variable \"count_of\""),
        (STACK, "identity_token.a$0ws", "a.tfdeploy.hcl:1 identity_token \"aws\""),
    ] {
        let scene = Scene::new(&at(project, marked));
        let places: Vec<String> = definition(&scene.cursor()).into_iter().map(|span| scene.place(span)).collect();
        assert_eq!(places, [expected], "{marked}");
    }
}

#[test]
fn a_rename_reaches_tests_components_and_deployments() {
    for (project, marked, count) in [
        (TESTED, "variable \"pre$0fix\"", 5),
        (TESTED, "output \"i$0d\"", 3),
        (STACK, "variable \"si$0ze\"", 3),
        (STACK, "output \"tw$0ice\"", 2),
        (STACK, "variable \"count$0_of\"", 4),
    ] {
        let edits = crate::ide::rename::rename(&Scene::new(&at(project, marked)).cursor(), "other");
        assert_eq!(edits.map(|edits| edits.len()), Ok(count), "{marked}");
    }
    rename::check_refusal("other", &at(STACK, "component \"a$0pp\""), "no `moved` blocks");
}

#[test]
fn a_first_test_asserts_the_plan_and_passes() {
    let mut fixture = Fixture::new(
        r#"
        variable "name" {}
        variable "token" { sensitive = true }
        variable "zones" { type = set(string) }
        data "aws_iam_policy_document" "none" {}
        data "aws_ami" "any" {}
        resource "aws_iam_policy" "each" {
          for_each    = var.zones
          name        = "${var.name}-${each.key}"
          description = var.token
          policy      = data.aws_iam_policy_document.none.json
        }
        output "zones" { value = var.zones }
        output "image" { value = data.aws_ami.any.id }
        output "arn" { value = aws_iam_policy.each["a"].arn }
        #- terraform.tfvars
        zones = ["a"]
        token = "a-secret"
        "#,
    );
    let path = root().join("tests/main.tftest.hcl");
    let text = fixture.workspace().snapshot().first_test(&root(), &path);
    let conditions: Vec<&str> = text.lines().filter_map(|line| line.trim().strip_prefix("condition     = ")).collect();
    let expected = [
        r#"jsonencode(output.zones) == jsonencode(["a"])"#,
        r#"length(aws_iam_policy.each) == 1"#,
        r#"aws_iam_policy.each["a"].name == "example-a""#,
        r#"aws_iam_policy.each["a"].policy == "{}""#,
    ];
    assert!(conditions == expected && !text.contains("a-secret"), "{text}");
    fixture.files.insert(path.clone(), text);
    let reports = fixture.workspace().snapshot().run_tests(&root(), &path).unwrap();
    assert_eq!(reports[0].status, Status::Pass, "{reports:?}");
}
