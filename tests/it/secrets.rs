//! No sensitive or ephemeral value shows in any output, and neither do its keys.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::lsp::editor::Editor;
use crate::program::{estate, folder_with, run, run_with};

const VARIABLES: &str = r#"
variable "text" { sensitive = true }
variable "json" { sensitive = true }
variable "any" { sensitive = true }
variable "brief" { ephemeral = true }
variable "typed" {
  type      = object({ user = string, keys = map(string) })
  sensitive = true
}
variable "unset" { type = bool }
"#;
const TFVARS: &str = r#"text  = "SEKRET"
json  = "{\"SEKRETkey\": {\"SEKRETinner\": \"SEKRET\"}}"
any   = { SEKRETkey = [{ SEKRETinner = 1 }] }
brief = { SEKRETkey = "SEKRET" }
typed = { user = "SEKRET", keys = { SEKRETkey = "SEKRET" } }
"#;

const VALUES: [&str; 16] = [
    "var.any",
    "var.brief",
    "var.typed.keys",
    "values(var.any)",
    "values(var.brief)[0]",
    "jsondecode(var.json)",
    "values(jsondecode(var.json))[0]",
    "[jsondecode(var.json)]",
    "{ a = var.any }",
    "{ (var.text) = 1 }",
    "{ for k, v in var.typed.keys : k => v }",
    "merge({ a = 1 }, var.typed.keys)",
    "zipmap([var.text], [1])",
    "csvdecode(\"${var.text}\\n1\")",
    "var.unset ? var.any : var.any",
    "try(var.unset, jsondecode(var.json))",
];

fn module_with(main: &str) -> TempDir {
    folder_with(&[("main.tf", main), ("variables.tf", VARIABLES), ("terraform.tfvars", TFVARS)])
}

#[track_caller]
fn without_secrets(folder: &TempDir, arguments: &[&str], stdin: &str) -> String {
    let ran = run(folder.path(), arguments, stdin);
    let all = ran.stdout + &ran.stderr;
    assert!(ran.code < 2 && !all.contains("SEKRET"), "{arguments:?}\n{all}");
    all
}

#[test]
fn eval_shows_neither_values_nor_keys() {
    let folder = module_with("");
    for format in ["--format=text", "--format=json"] {
        let answers = without_secrets(&folder, &["eval", format], &VALUES.join("\n"));
        assert!(answers.lines().count() >= VALUES.len() && !answers.contains("error"), "{answers}");
    }
    let answer: Value =
        serde_json::from_str(&without_secrets(&folder, &["eval", "--format=json", "var.brief"], "")).unwrap();
    assert_eq!(answer, json!({"type": "dynamic", "value": null, "ephemeral": true}));
}

#[test]
fn nor_does_a_mistake_with_them() {
    let mistakes =
        ["V.nope", "V[9]", "lookup(V, \"nope\")", "tonumber(V)", "V + 1", "\"a${V}\"", "[for x in V : x.nope]"];
    let exprs = VALUES.iter().flat_map(|value| mistakes.map(|mistake| mistake.replace('V', &format!("({value})"))));
    let mut main: String = exprs.enumerate().map(|(index, expr)| format!("locals {{ l{index} = {expr} }}\n")).collect();
    for (index, value) in VALUES.iter().enumerate() {
        main += &format!("module \"m{index}\" {{\nsource = \"./m\"\na = {value}\nb = {value}\nc = {value}\n}}\n");
        main += &format!("resource \"aws_sns_topic\" \"t{index}\" {{\nfor_each = {value}\n}}\n");
        main += &format!("resource \"aws_sns_topic\" \"u{index}\" {{\ntags = {value}\n}}\n");
    }
    let folder = module_with(&main);
    std::fs::create_dir(folder.path().join("m")).unwrap();
    let child = "variable \"a\" { type = map(number) }\nvariable \"b\" { type = tuple([]) }\n\
                 variable \"c\" { type = object({ other = optional(string) }) }";
    std::fs::write(folder.path().join("m/main.tf"), child).unwrap();
    for arguments in [&["check"][..], &["check", "--format=json"], &["preview"], &["preview", "--format=json"]] {
        assert!(without_secrets(&folder, arguments, "").contains("nope"));
    }
}

#[test]
fn nor_do_hover_hints_and_completion() {
    let lines: String = VALUES.iter().enumerate().map(|(index, value)| format!("l{index:02} = {value}\n")).collect();
    let reads: String = (0..VALUES.len()).map(|index| format!("r{index:02} = local.l{index:02}.x\n")).collect();
    let plain = "typed = var.typed.x\nplain = { user = 1 }\nread = sensitive(local.plain).x\n";
    let main = format!("locals {{\n{plain}{lines}{reads}}}\n");
    let mut editor = Editor::start(&[("main.tf", &main), ("variables.tf", VARIABLES), ("terraform.tfvars", TFVARS)]);
    editor.open("main.tf", &main);
    assert!(editor.hover("main.tf", 4, 11).contains("(sensitive value)"));
    for (line, text) in main.lines().enumerate() {
        for column in [1, 7, 10, 13, text.len().saturating_sub(1), text.len()] {
            for method in ["textDocument/hover", "textDocument/completion", "textDocument/codeAction"] {
                let answer = editor.ask(method, editor.at("main.tf", line as u32, column as u32)).to_string();
                assert!(!answer.contains("SEKRET"), "{method} at {column} of {text}: {answer}");
            }
        }
    }
    let mut whole = editor.at("main.tf", 0, 0);
    whole["range"]["end"]["line"] = 100.into();
    assert!(!editor.ask("textDocument/inlayHint", whole).to_string().contains("SEKRET"));
    // The names that a type or plain code gives are still offered.
    for (line, column) in [(1, 18), (3, 30)] {
        let offered = editor.ask("textDocument/completion", editor.at("main.tf", line, column));
        assert!(offered.to_string().contains("\"user\""), "{offered}");
    }
}

#[test]
fn a_diff_leaves_out_the_lines_that_hold_them() {
    let main = "variable \"plain\" { type = object({ port = optional(number) }) }\n\
                variable \"db\" {\n  type = object({ password = string, port = optional(number) })\n  sensitive = true\n\
                default = { password = \"SEKRET\" }\n}\n\
                resource \"aws_db_instance\" \"d\" {\n  instance_clas = \"a\"\n  password = \"SEKRET\"\n}\n";
    let tfvars =
        "db = { password = \"SEKRET\", prot = 2, SEKRETkey = 1 }\n\nplain  = { prot = 1 }\n\nbd  = \"SEKRET\"\n";
    let folder = folder_with(&[("main.tf", main), ("terraform.tfvars", tfvars)]);
    let fixes = without_secrets(&folder, &["check", "--diff", "--unsafe-fixes"], "");
    assert!(
        fixes.contains("+plain  = { port = 1 }") && fixes.contains("line 1 of b/terraform.tfvars is not shown"),
        "{fixes}"
    );
    assert!(without_secrets(&folder, &["fmt", "--diff"], "").contains("+plain = { prot = 1 }"));
    assert!(without_secrets(&folder, &["check"], "").contains("plain  = { prot = 1 }"));

    for broken in [
        "db = { password = \"SEKRET\" ]\n",
        "db = \"SEKRET\n",
        "db = SEKRET\n",
        "db = 1 SEKRET\n",
        "db = SEKRET(1)\n",
        "db = 1SEKRET\n",
        "db = \"a\nSEKRET\n\"\n",
    ] {
        std::fs::write(folder.path().join("terraform.tfvars"), broken).unwrap();
        for command in ["check", "preview"] {
            assert!(without_secrets(&folder, &[command], "").contains("terraform.tfvars:1"));
        }
    }
}

#[test]
fn hiding_the_keys_of_merged_tags_is_no_change() {
    let main = "provider \"aws\" { region = \"eu-west-1\" }\nresource \"aws_ecs_cluster\" \"c\" {\n name = \"c\"\n tags = var.typed.keys\n}";
    let tags = json!({"SEKRETkey": "SEKRET"});
    let instance = json!({
        "attributes": {"id": "c", "arn": "c", "name": "c", "region": "eu-west-1", "tags": tags, "tags_all": tags},
        "sensitive_attributes": [[{"type": "get_attr", "value": "tags"}]],
    });
    let state = json!({"version": 4, "resources": [{"mode": "managed", "type": "aws_ecs_cluster", "name": "c", "instances": [instance]}]});
    let folder = module_with(main);
    std::fs::write(folder.path().join("state"), state.to_string()).unwrap();
    let plan = without_secrets(&folder, &["preview", "--state=state", "--format=json"], "");
    assert!(plan.contains("no-op") && !plan.contains("update"), "{plan}");
    std::fs::write(folder.path().join("main.tf"), "").unwrap();
    assert!(without_secrets(&folder, &["preview", "--state=state"], "").contains("1 to destroy"));
}

#[test]
fn a_finding_does_not_quote_a_secret_that_stands_on_its_line() {
    let folder = estate(
        r#"
#- main.tf
provider "consul" { token = "hunter2${local.in_a_provider}" }
resource "aws_mq_broker" "broker" {
  dynamic "user" {
    for_each = [1]
    content { password = "hunter2${local.in_a_dynamic_block}" }
  }
}
output "secret" {
  sensitive = true
  value     = "hunter2${local.in_an_output}"
}
"#,
    );
    let report = run(folder.path(), &["check"], "").stdout;
    assert_eq!(report.matches("is not declared").count(), 3, "{report}");
    assert!(!report.contains("hunter2"), "{report}");
}

#[test]
fn what_extra_arguments_take_from_the_environment_is_not_posted() {
    let folder = estate(
        r#"
#- main.tf
variable "a" {}
variable "b" {}
variable "c" {}
resource "terraform_data" "all" { input = [var.a, var.b, var.c] }
#- terragrunt.hcl
terraform {
  extra_arguments "inputs" {
    commands  = ["plan"]
    arguments = ["-var", "a=${get_env("TOKEN")}", "-var=b=${get_env("TOKEN")}"]
    env_vars  = jsondecode("{\"TF_VAR_c\": \"${get_env("TOKEN")}\"}")
  }
}
"#,
    );
    let preview = |format| {
        run_with(folder.path(), &["preview", "--format", format], "", &[("TOKEN", Path::new("s3cr3t"))]).stdout
    };
    assert_eq!(preview("text").matches("s3cr3t").count(), 3);
    assert_eq!(preview("markdown").matches("(from the environment)").count(), 3);
}
