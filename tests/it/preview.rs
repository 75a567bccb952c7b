//! `tfsight preview`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::program::{commit, folder_with, run, write};

pub fn preview(folder: &Path, arguments: &[&str]) -> Value {
    crate::program::json(folder, &[&["preview"], arguments].concat())
}

pub fn changes(plan: &Value) -> BTreeMap<String, &Value> {
    let resources = plan["resource_changes"].as_array().unwrap().iter();
    let outputs =
        plan["output_changes"].as_object().unwrap().iter().map(|(name, change)| (format!("output.{name}"), change));
    resources.map(|r| (r["address"].as_str().unwrap().to_owned(), &r["change"])).chain(outputs).collect()
}

/// "address: actions" for each change, then each undecided address with a question mark.
pub fn outline(plan: &Value) -> Vec<String> {
    let acting = changes(plan).into_iter().filter(|(_, change)| change["actions"] != json!(["no-op"]));
    let acting = acting.map(|(address, change)| format!("{address}: {}", change["actions"]).replace('"', ""));
    acting
        .chain(
            plan["undecided"].as_array().unwrap().iter().map(|item| format!("{}?", item["address"].as_str().unwrap())),
        )
        .collect()
}

/// What is known and not sensitive. Blocks have no order.
fn scalars(value: &Value, secret: &Value, path: &str) -> Vec<String> {
    match value {
        _ if *secret == true || value.is_null() || *value == "" => Vec::new(),
        Value::Object(entries) => {
            entries.iter().flat_map(|(key, item)| scalars(item, &secret[key], &format!("{path}.{key}"))).collect()
        }
        Value::Array(items) => {
            let step = |index: usize, item: &Value| {
                if item.is_object() { format!("{path}.*") } else { format!("{path}.{index}") }
            };
            items
                .iter()
                .enumerate()
                .flat_map(|(index, item)| scalars(item, &secret[index], &step(index, item)))
                .collect()
        }
        _ => vec![format!("{path} = {value}")],
    }
}

#[test]
fn recorded_plans_have_terraforms_actions_and_values() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/plans")).unwrap() {
        let folder = entry.unwrap().path();
        let state: &[&str] =
            if folder.join("terraform.tfstate").exists() { &["--state", "terraform.tfstate"] } else { &[] };
        let (real, ours) = (
            serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap(),
            preview(&folder, state),
        );
        let (real, ours) = (changes(&real), changes(&ours));
        assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(real.keys()), "{}", folder.display());
        let (mut known, mut matched) = (0, 0);
        for (address, change) in real {
            assert_eq!(ours[&address]["actions"], change["actions"], "{address} in {}", folder.display());
            let expected = scalars(&change["after"], &change["after_sensitive"], "");
            let claimed = scalars(&ours[&address]["after"], &Value::Null, "");
            claimed
                .iter()
                .for_each(|value| assert!(expected.contains(value), "{address}{value} in {}", folder.display()));
            (known, matched) = (known + expected.len(), matched + claimed.len());
        }
        assert!(matched * 10 >= known * 9, "{matched} of {known} values in {}", folder.display());
    }
}

/// Commits `files`, writes `edits`, and previews since the commit.
pub fn since(files: &[(&str, &str)], edits: &[(&str, &str)]) -> Vec<String> {
    let folder = folder_with(files);
    commit(folder.path());
    edits.iter().for_each(|(name, text)| write(folder.path(), name, text));
    outline(&preview(folder.path(), &["--since", "HEAD"]))
}

const PET: &str = r#"
variable "length" { type = number }
resource "random_pet" "a" { length = var.length }
resource "terraform_data" "by_id" { input = "app-${random_pet.a.id}" }
resource "terraform_data" "by_separator" { input = random_pet.a.separator }
"#;

#[test]
fn an_edit_ripples_only_as_far_as_it_would() {
    let files = [("main.tf", PET), ("terraform.tfvars", "length = 2")];
    assert_eq!(since(&files, &[]), [""; 0]);
    assert_eq!(
        since(&files, &[("terraform.tfvars", "length = 3")]),
        ["random_pet.a: [delete,create]", "terraform_data.by_id: [update]"]
    );
}

#[test]
fn ignored_tfvars_count_for_both_revisions_and_new_ones_do_not() {
    let files = [("main.tf", PET), (".gitignore", "terraform.tfvars"), ("terraform.tfvars", "length = 2")];
    assert_eq!(since(&files, &[("terraform.tfvars", "length = 3")]), [""; 0]);
    assert_eq!(since(&files, &[("new.auto.tfvars", "length = 3")]).len(), 2);
}

#[test]
fn line_ends_that_git_converts_are_no_edit() {
    let text = "resource \"terraform_data\" \"a\" {\n  input = <<-EOT\n    one\n  EOT\n}\n";
    assert_eq!(since(&[("main.tf", text)], &[("main.tf", &text.replace('\n', "\r\n"))]), [""; 0]);

    let folder = folder_with(&[("old.tf", text)]);
    commit(folder.path());
    fs::remove_file(folder.path().join("old.tf")).unwrap();
    fs::write(folder.path().join("renamed.tf"), text.replace('\n', "\r\n")).unwrap();
    assert_eq!(outline(&preview(folder.path(), &["--since", "HEAD"])), [""; 0]);
}

#[test]
fn what_cannot_be_decided_is_said() {
    let counted = |input: &str| {
        format!("variable \"n\" {{}}\nresource \"terraform_data\" \"a\" {{\ncount = var.n\ninput = {input}\n}}")
    };
    assert_eq!(since(&[("main.tf", &counted("1"))], &[]), ["var.n?"]);
    assert_eq!(since(&[("main.tf", &counted("1"))], &[("main.tf", &counted("2"))]), ["var.n?", "terraform_data.a?"]);

    let call = |version: &str| format!("module \"m\" {{\nsource = \"a/b/c\"\nversion = \"{version}\"\n}}");
    let manifest = r#"{"Modules": [{"Key": "m", "Source": "a/b/c", "Dir": ".terraform/modules/m"}]}"#;
    let installed = [
        (".gitignore", ".terraform"),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/m/main.tf", "resource \"terraform_data\" \"a\" {}"),
    ];
    let old = call("1.0.0");
    let files = [&installed[..], &[("main.tf", old.as_str())]].concat();
    assert_eq!(since(&files, &[]), [""; 0]);
    assert_eq!(since(&files, &[("main.tf", &call("2.0.0"))]), ["module.m?"]);
}

const STATE: &str = r#"{"version": 4, "outputs": {"o": {"value": "hunter1", "type": "string", "sensitive": true}},
  "resources": [
  {"mode": "managed", "type": "random_password", "name": "gone", "instances": [{"attributes": {"result": "hunter2"}}]},
  {"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{
    "attributes": {"id": "1", "input": {"value": {"hunter3": "x"}, "type": ["map", "string"]},
                   "output": {"value": {"hunter3": "x"}, "type": ["map", "string"]}},
    "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]]}]}]}"#;

#[test]
fn what_a_state_a_schema_or_a_variable_marks_is_in_no_format() {
    let config = "variable \"v\" { sensitive = true }\nresource \"terraform_data\" \"a\" { input = var.v }";
    let folder = folder_with(&[("main.tf", config), ("s.json", STATE)]);
    for format in ["text", "json", "markdown"] {
        let ran = run(
            folder.path(),
            &["preview", "--state", "s.json", "--var", "v=hunter4", "--noise", "--format", format],
            "",
        );
        assert!(
            ran.stdout.contains("terraform_data") && !format!("{}{}", ran.stdout, ran.stderr).contains("hunter"),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn an_unset_variable_leaves_its_instance_undecided_against_a_state() {
    let folder = folder_with(&[
        ("main.tf", "variable \"v\" {}\nresource \"terraform_data\" \"a\" { input = var.v }"),
        ("s.json", STATE),
    ]);
    let plan = preview(folder.path(), &["--state", "s.json"]);
    assert_eq!(outline(&plan), ["output.o: [delete]", "random_password.gone: [delete]", "var.v?", "terraform_data.a?"]);
}

#[test]
fn errors_give_status_1_and_as_much_of_the_plan_as_there_is() {
    let config = r#"
resource "terraform_data" "a" {
  triggers_replace = 1
  lifecycle { prevent_destroy = true }
}
resource "terraform_data" "b" { input = local.missing }
"#;
    let folder = folder_with(&[("main.tf", config), ("s.json", STATE)]);
    let ran = run(folder.path(), &["preview", "--state", "s.json"], "");
    assert_eq!(ran.code, 1);
    for words in ["terraform_data.b will be created", "main.tf:6:", "terraform_data.a has `prevent_destroy`"] {
        assert!(ran.stdout.contains(words), "{}", ran.stdout);
    }
}

#[test]
fn a_bad_baseline_gives_status_2_with_its_cause_and_a_command() {
    let folder = folder_with(&[("main.tf", "locals {}"), ("cut.json", &STATE[..200])]);
    commit(folder.path());
    for (arguments, words) in [
        (["--state", "cut.json"], ["truncated", "state pull"]),
        (["--since", "nowhere"], ["`nowhere` is unknown", "git log"]),
    ] {
        let ran = run(folder.path(), &[&["preview"], &arguments[..]].concat(), "");
        assert!(ran.code == 2 && words.iter().all(|words| ran.stderr.contains(words)), "{}", ran.stderr);
    }
}

#[test]
fn renaming_a_module_that_is_not_installed_changes_nothing_that_reads_it() {
    let calling = |name: &str| {
        format!(
            r#"module "{name}" {{
  source = "a/b/c"
}}
resource "terraform_data" "d" {{
  input = module.{name}.id
}}
"#
        )
    };
    let renamed = calling("new") + "moved {\n  from = module.old\n  to = module.new\n}\n";
    let is_changed = |after: &str| {
        since(&[("main.tf", &calling("old"))], &[("main.tf", after)])
            .iter()
            .any(|line| line.starts_with("terraform_data.d:"))
    };
    assert!(!is_changed(&renamed));
    assert!(is_changed(&calling("new")));
}

#[test]
fn nested_blocks_without_a_schema_are_each_read_once() {
    let level = |inner: String| format!("dynamic \"a\" {{\nfor_each = range(3)\ncontent {{\n{inner}\n}}\n}}");
    let blocks = (0..8).fold("b = 1".to_owned(), |inner, _| level(inner));
    let folder = folder_with(&[("main.tf", &format!("resource \"acme_thing\" \"t\" {{\n{blocks}\n}}"))]);
    let plan = preview(folder.path(), &[]);
    assert_eq!(scalars(&plan["resource_changes"][0]["change"]["after"], &Value::Null, "").len(), 3usize.pow(8));
}

#[test]
fn sensitive_labels_that_others_set_stay_hidden() {
    let config = "resource \"google_pubsub_topic\" \"t\" {\n  name = \"t\"\n  labels = { a = \"b\" }\n}";
    let state = r#"{"version": 4, "resources": [{"mode": "managed", "type": "google_pubsub_topic", "name": "t",
      "instances": [{"attributes": {"id": "t", "name": "t", "effective_labels": {"key": "hunter2"}},
      "sensitive_attributes": [[{"type": "get_attr", "value": "effective_labels"}]]}]}]}"#;
    let folder = folder_with(&[("main.tf", config), ("s.json", state)]);
    let plan = preview(folder.path(), &["--state", "s.json"]).to_string();
    assert!(plan.contains("effective_labels") && !plan.contains("hunter"), "{plan}");
}
