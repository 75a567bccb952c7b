//! `tfsight test`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::program::{estate, json, run};

/// Each run as `name status first message`.
fn verdicts(folder: &Path, arguments: &[&str]) -> Vec<String> {
    let describe = |run: &Value| {
        let [name, status, reason] = [&run["run"], &run["status"], &run["messages"][0]].map(Value::as_str);
        format!("{} {} {}", name.unwrap(), status.unwrap(), reason.unwrap_or_default())
    };
    json(folder, &[&["test"], arguments].concat())["runs"].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
fn assert_verdicts(files: &str, expected: &[&str]) {
    crate::program::assert_findings(&verdicts(estate(files).path(), &[]), expected);
}

fn asserting(name: &str, command: &str, condition: &str) -> String {
    format!(
        "run \"{name}\" {{\n command = {command}\n assert {{\n condition = {condition}\n error_message = \"No <&>.\"\n }}\n}}\n"
    )
}

#[test]
fn every_verdict_is_the_one_that_terraform_recorded() {
    for module in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tested").read_dir().unwrap() {
        let module = module.unwrap().path();
        let recorded =
            std::fs::read_to_string(module.join("verdicts.json")).unwrap().replace("\"skip\"", "\"undecided\"");
        let recorded: BTreeMap<String, String> = serde_json::from_str(&recorded).unwrap();
        let text = |run: &Value, key: &str| run[key].as_str().unwrap().to_owned();
        let report = json(&module, &["test"]);
        let runs = report["runs"].as_array().unwrap().iter();
        let ours = runs.map(|run| (format!("{} {}", text(run, "file"), text(run, "run")), text(run, "status")));
        assert_eq!(ours.collect::<BTreeMap<_, _>>(), recorded, "{}", module.display());
    }
}

#[test]
fn what_needs_the_real_provider_or_a_missing_module_is_undecided() {
    let files = format!(
        "#- main.tf\nresource \"aws_sqs_queue\" \"a\" {{ name = \"a\" }}\n#- a.tftest.hcl\n{}{}{}{}\
         #- b.tftest.hcl\nrun \"remote\" {{\n module {{ source = \"acme/thing/aws\" }}\n}}\n\
         run \"targets\" {{\n plan_options {{ target = [aws_sqs_queue.a] }}\n}}\n",
        asserting("plans", "plan", "aws_sqs_queue.a.name == \"a\""),
        asserting("differs", "plan", "aws_sqs_queue.a.name == \"b\""),
        asserting("applies", "apply", "aws_sqs_queue.a.name == \"a\""),
        asserting("later", "plan", "aws_sqs_queue.a.name == \"a\""),
    );
    let expected = [
        "plans pass",
        "differs fail|the left side is \"a\"|the right side is \"b\"",
        "applies undecided|is applied by the real provider",
        "later undecided|the state after `applies`",
        "remote undecided|not installed",
        "targets undecided|with targets",
    ];
    assert_verdicts(&files, &expected);
}

#[test]
fn a_test_files_provider_block_takes_the_place_of_the_modules() {
    let files = format!(
        "#- main.tf\nprovider \"aws\" {{ region = \"us-east-1\" }}\nresource \"aws_sqs_queue\" \"a\" {{}}\n\
         #- a.tftest.hcl\nvariables {{ place = \"eu-west-1\" }}\nprovider \"aws\" {{ region = var.place }}\n{}",
        asserting("region", "plan", "aws_sqs_queue.a.region == \"eu-west-1\""),
    );
    assert_verdicts(&files, &["region pass"]);
}

#[test]
fn a_verdict_that_rests_on_a_random_string_is_undecided() {
    let files = format!(
        "#- main.tf\nresource \"aws_sqs_queue\" \"a\" {{}}\n#- a.tftest.hcl\nmock_provider \"aws\" {{}}\n{}{}{}",
        asserting("letter", "apply", "can(regex(\"^[a-z]\", aws_sqs_queue.a.id))"),
        asserting("arn", "apply", "startswith(aws_sqs_queue.a.arn, \"arn:\")"),
        asserting("order", "apply", "sort([aws_sqs_queue.a.id, aws_sqs_queue.a.arn])[0] == aws_sqs_queue.a.id"),
    );
    assert_verdicts(
        &files,
        &["letter undecided|random strings", "arn fail|a mock made that string up", "order undecided|random strings"],
    );
}

#[test]
fn terraform_may_know_enough_of_a_set_with_unknown_parts() {
    let set = "toset([{ name = \"a\", id = terraform_data.a.id }, { name = \"b\", id = terraform_data.a.id }])";
    let files = format!(
        "#- main.tf\nresource \"terraform_data\" \"a\" {{}}\nlocals {{ set = {set} }}\n#- a.tftest.hcl\n{}{}",
        asserting("splat", "plan", "contains(local.set[*].name, \"a\")"),
        asserting("bound", "plan", "length(local.set) > 0"),
    );
    assert_verdicts(&files, &["splat pass", "bound undecided|Terraform may know enough"]);
}

#[test]
fn a_mocked_provider_still_refuses_what_a_default_leaves_unset() {
    let files = "#- main.tf\nvariable \"subnets\" { default = null }\nresource \"aws_lb\" \"a\" { subnets = var.subnets }\n\
        #- a.tftest.hcl\nmock_provider \"aws\" {}\nrun \"a\" { command = plan }";
    assert_verdicts(files, &["a fail|the provider refuses this|subnet_mapping"]);
}

#[test]
fn what_a_real_provider_ignores_in_an_update_is_not_known() {
    let files = format!(
        "#- main.tf\nvariable \"a\" {{ default = 1 }}\n\
         resource \"terraform_data\" \"a\" {{\n input = var.a\n lifecycle {{ ignore_changes = [input] }}\n}}\n\
         #- a.tftest.hcl\nrun \"first\" {{\n variables {{ a = 2 }}\n}}\n{}",
        asserting("second", "apply", "terraform_data.a.output == 1"),
    );
    assert_verdicts(&files, &["first pass", "second undecided"]);
}

#[test]
fn a_mistake_in_a_block_without_instances_fails_the_run() {
    let files = "#- main.tf\nresource \"terraform_data\" \"a\" {\n count = 0\n input = var.absent\n}\n#- a.tftest.hcl\nrun \"a\" {}";
    assert_verdicts(files, &["a fail|`var.absent` is not declared"]);
}

#[test]
fn an_apply_without_a_value_for_an_ephemeral_variable_is_undecided() {
    let files = "#- main.tf\nvariable \"a\" {\n ephemeral = true\n default = 1\n}\n#- a.tftest.hcl\nrun \"a\" {}";
    assert_verdicts(files, &["a undecided|ephemeral `var.a`"]);
}

#[test]
fn no_report_shows_a_sensitive_value() {
    let folder = estate(
        r#"#- main.tf
variable "token" {
  type      = string
  sensitive = true
}
#- a.tftest.hcl
run "compared" {
  variables { token = "first-secret" }
  assert {
    condition     = var.token == "second-secret"
    error_message = "It is ${var.token}."
  }
}
run "mistyped" {
  variables { token = ["third-secret"] }
}"#,
    );
    for command in ["test --junit-xml out.xml", "test --format json", "check"] {
        let ran = run(folder.path(), &Vec::from_iter(command.split(' ')), "");
        let xml = std::fs::read_to_string(folder.path().join("out.xml")).unwrap();
        assert!(ran.code == 1 && ![ran.stdout, ran.stderr, xml].concat().contains("-secret"), "{command}");
    }
}

#[test]
fn flags_choose_files_give_values_and_write_junit() {
    let is_one = asserting("one", "plan", "var.size == 1");
    let folder = estate(&format!(
        "#- m/main.tf\nvariable \"size\" {{ type = number }}\n#- one.tfvars\nsize = 1\n\
         #- m/a.tftest.hcl\n{is_one}#- m/tests/b.tftest.hcl\n{is_one}#- m/unit/c.tftest.hcl\n{is_one}"
    ));
    let test = |flags: &str| run(folder.path(), &Vec::from_iter(format!("test m {flags}").split(' ')), "");
    let passed = test("--var-file one.tfvars --test-directory unit");
    assert_eq!(
        (passed.code, &*passed.stdout),
        (0, "m/a.tftest.hcl\n  pass       one\nm/unit/c.tftest.hcl\n  pass       one\n")
    );
    assert_eq!(test("--var size=2 --filter tests/b.tftest.hcl --junit-xml out.xml").code, 1);
    let xml = std::fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(xml.contains(r#"<testsuite name="m/tests/b.tftest.hcl" tests="1" skipped="0" failures="1""#), "{xml}");
    assert!(xml.contains("No &lt;&amp;&gt;.") && !xml.contains("a.tftest.hcl"), "{xml}");
    let wrong = test("--filter absent.tftest.hcl");
    assert!(wrong.code == 2 && wrong.stderr.contains("absent.tftest.hcl is no test file"));
}

#[test]
fn runs_past_the_limit_are_undecided() {
    let runs: String = (0..501).map(|index| format!("run \"r{index}\" {{}}\n")).collect();
    let all = verdicts(estate(&format!("#- main.tf\n#- a.tftest.hcl\n{runs}")).path(), &[]);
    assert!(all[499].starts_with("r499 pass") && all[500].contains("first 500 runs"), "{:?}", &all[499..]);
}

#[test]
fn a_mistake_in_a_test_file_does_not_stop_a_preview() {
    let folder = estate("#- main.tf\noutput \"a\" { value = 1 }\n#- a.tftest.hcl\nrun \"a\" { comand = plan }");
    assert_eq!(["preview", "test"].map(|command| run(folder.path(), &[command], "").code), [0, 1]);
}
