//! Where a preview's variables and workspace come from.

use std::path::Path;

use serde_json::{Value, json};

use crate::preview::{changes, outline, preview, since};
use crate::program::{Ran, commit, folder_with, run, run_with};

const COUNTED: &str = r#"
variable "size" { default = 1 }
resource "terraform_data" "a" {
  count = var.size
  input = terraform.workspace
}
"#;

fn with_env(folder: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Ran {
    let variables: Vec<_> = variables.iter().map(|(name, value)| (*name, Path::new(value))).collect();
    run_with(folder, arguments, "", &variables)
}

/// The `input` of each instance.
fn inputs(files: &[(&str, &str)], arguments: &[&str], variables: &[(&str, &str)]) -> Vec<Value> {
    let folder = folder_with(&[&[("main.tf", COUNTED)], files].concat());
    let ran = with_env(folder.path(), &[&["preview", "--format=json"], arguments].concat(), variables);
    let plan = serde_json::from_str(&ran.stdout).unwrap();
    changes(&plan).values().map(|change| change["after"]["input"].clone()).collect()
}

#[test]
fn a_tfvars_file_that_cannot_be_read_stops_the_preview() {
    let utf16: Vec<u8> = "\u{feff}size = 3\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let huge = format!("size = 3\n#{}", " ".repeat(17 << 20));
    for (bytes, cause) in [
        (&b"size = [3\n"[..], "`]`"),
        (b"<<<<<<< HEAD\nsize = 3\n=======\nsize = 4\n>>>>>>> other\n", "tfvars:1:"),
        (&utf16, "not UTF-8"),
        (huge.as_bytes(), "16 MiB"),
        (b"size = var.other\n", "not a valid constant"),
        (b"size = 3\nsize = 4\n", "set twice"),
        (b"variable \"size\" {}\n", "no blocks"),
    ] {
        for (name, arguments) in [("terraform.tfvars", &[][..]), ("prod.tfvars", &["--var-file", "prod.tfvars"])] {
            let folder = folder_with(&[("main.tf", COUNTED)]);
            std::fs::write(folder.path().join(name), bytes).unwrap();
            let ran = run(folder.path(), &[&["preview"], arguments].concat(), "");
            assert!(ran.code == 1 && ran.stdout.contains(name) && ran.stdout.contains(cause), "{}", ran.stdout);
            assert!(!ran.stdout.contains("terraform_data") && !ran.stdout.contains("No changes"), "{}", ran.stdout);
            assert_eq!(run(folder.path(), &["check"], "").code, 1, "{cause}");
        }
    }
}

#[test]
fn so_does_one_that_the_settings_name_in_vain() {
    for settings in ["var_files = [\"gone.tfvars\"]", "var_files = [\"a.tfvars\"", "var_files = 3"] {
        let plan = preview(folder_with(&[("main.tf", COUNTED), ("tfsight.hcl", settings)]).path(), &[]);
        assert!(
            outline(&plan).is_empty() && plan["errors"][0].as_str().unwrap().starts_with("tfsight.hcl:1"),
            "{plan}"
        );
    }
}

#[test]
fn mending_a_tfvars_file_invents_no_change() {
    let outline = since(&[("main.tf", COUNTED), ("terraform.tfvars", "<<<<<<<")], &[("terraform.tfvars", "size = 2")]);
    assert!(outline.contains(&"HEAD?".to_owned()) && outline.iter().all(|line| line.ends_with('?')), "{outline:?}");
}

#[test]
fn tf_var_is_the_weakest_source() {
    let size = [("TF_VAR_size", "3"), ("TF_VAR_undeclared", "1")];
    assert_eq!(inputs(&[], &[], &size).len(), 3);
    assert_eq!(inputs(&[("terraform.tfvars", "size = 2")], &[], &size).len(), 2);
    assert_eq!(inputs(&[], &["--var", "size=4"], &size).len(), 4);
}

#[test]
fn the_workspace_comes_from_the_flag_the_environment_the_settings_or_the_selection() {
    let files = [("tfsight.hcl", "workspace = \"settings\""), (".terraform/environment", "selected\r\n")];
    let environment = [("TF_WORKSPACE", "environment")];
    assert_eq!(inputs(&files, &["--workspace", "flag"], &environment), ["flag"]);
    assert_eq!(inputs(&files, &[], &environment), ["environment"]);
    assert_eq!(inputs(&files, &[], &[]), ["settings"]);
    assert_eq!(inputs(&files[1..], &[], &[]), ["selected"]);
    assert_eq!(inputs(&[], &[], &[]), ["default"]);
}

#[test]
fn tf_data_dir_holds_the_modules_and_the_selection() {
    let manifest = json!({"Modules": [{"Key": "m", "Source": "a/b/c", "Version": "1.0.0", "Dir": "data/modules/m"}]});
    let folder = folder_with(&[("main.tf", "module \"m\" { source = \"a/b/c\" }")]);
    commit(folder.path());
    std::fs::create_dir_all(folder.path().join("data/modules/m")).unwrap();
    for (name, text) in
        [("modules/modules.json", &*manifest.to_string()), ("modules/m/main.tf", COUNTED), ("environment", "prod")]
    {
        std::fs::write(folder.path().join("data").join(name), text).unwrap();
    }
    let preview = |arguments: &[&str]| with_env(folder.path(), arguments, &[("TF_DATA_DIR", "data")]).stdout;
    assert!(preview(&["preview"]).contains("= \"prod\""));
    assert_eq!(preview(&["preview", "--since", "HEAD"]), "No changes.\n");
}

#[test]
fn what_is_posted_counts_the_environment_but_shows_none_of_it() {
    let text = r#"
variable "token" { type = string }
variable "labels" { type = map(string) }
resource "terraform_data" "plain" { input = [var.token, upper(var.token), nonsensitive(sensitive(var.token)), var.labels] }
resource "terraform_data" "copy" { input = [terraform_data.plain.output, var.size] }
resource "terraform_data" "keyed" { for_each = toset([var.token]) }
resource "aws_sns_topic" "t" {
  tags   = var.labels
  policy = data.aws_iam_policy_document.p.json
}
data "aws_iam_policy_document" "p" {
  statement { actions = [var.token] }
}
output "o" { value = "a-${var.token}" }
"#;
    let environment = [
        ("TF_VAR_token", "SEKRET"),
        ("TF_VAR_labels", "{ SEKRET_KEY = \"SEKRET\" }"),
        ("TF_VAR_size", "3"),
        ("TF_WORKSPACE", "SEKRET"),
    ];
    let folder = folder_with(&[("main.tf", text), ("counted.tf", COUNTED)]);
    let posted = |arguments: &[&str]| {
        let ran = with_env(folder.path(), arguments, &environment);
        assert!(!format!("{}{}", ran.stdout, ran.stderr).to_uppercase().contains("SEKRET"), "{}", ran.stdout);
        ran
    };
    assert!(with_env(folder.path(), &["preview"], &environment).stdout.contains("a-SEKRET"));
    let first = posted(&["preview", "--format=markdown"]);
    assert!(first.code == 0 && first.stdout.contains("6 to add"), "{}", first.stdout);
    posted(&["preview", "--format=json", "--confine"]);

    commit(folder.path());
    std::fs::write(folder.path().join("main.tf"), text.replace(".output, var.size", ".output")).unwrap();
    assert!(posted(&["preview", "--format=markdown", "--since=HEAD"]).stdout.contains("Plan: 1 to change."));

    std::fs::write(folder.path().join("wrong.tf"), "provider \"aws\" {}\noutput \"n\" { value = tonumber(var.token) }")
        .unwrap();
    assert_eq!(posted(&["check"]).code, 1);
    assert_eq!(posted(&["preview", "--format=markdown"]).code, 1);
}

#[test]
fn hiding_a_value_changes_no_action() {
    let state = json!({"version": 4, "outputs": {"o": {"value": "a", "type": "string"}}, "resources": [{"mode": "managed",
        "type": "terraform_data", "name": "a", "instances": [{"attributes": {"id": "1", "input": "a", "output": "a"}}]}]});
    let text = "variable \"v\" {}\nresource \"terraform_data\" \"a\" { input = var.v }\noutput \"o\" { value = var.v }";
    let folder = folder_with(&[("main.tf", text), ("s.json", &state.to_string())]);
    let ran = with_env(folder.path(), &["preview", "--state=s.json", "--format=markdown"], &[("TF_VAR_v", "a")]);
    assert_eq!(ran.stdout, "**No changes.**\n\n");
}
