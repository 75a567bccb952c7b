//! Each file in `tests/data/refactors` has an action's title, a fixture, and after a line of `=` the files that
//! change. `UPDATE=1` writes that part. `tests/tools/compare_refactors.py` gives the same fixtures to Terraform.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Scene;
use crate::diagnostic::apply_edits;
use crate::ide::restructure::{Rewrite, offers, perform};
use crate::rules::fixture::root;
use crate::syntax::keep_formatted;
use crate::workspace::{Options, Workspace, path_of};

const DIVIDER: &str = "====\n";

fn performed(scene: &Scene, title: &str) -> Result<Rewrite, String> {
    let cursor = scene.cursor();
    let offer = offers(&cursor).into_iter().find(|offer| offer.title.starts_with(title));
    perform(&cursor, &offer.expect("no such action").refactor)
}

fn changed_files(scene: &Scene, rewrite: &Rewrite) -> BTreeMap<PathBuf, String> {
    let files: BTreeSet<_> = rewrite.edits.iter().map(|edit| edit.span.file).collect();
    let new_text = |file| {
        let old = scene.snapshot.text_of(file).unwrap_or_default();
        let new = apply_edits(&old, rewrite.edits.iter().filter(|edit| edit.span.file == file));
        (path_of(file).to_path_buf(), if old.is_empty() { new } else { keep_formatted(&old, new) })
    };
    files.into_iter().map(new_text).collect()
}

fn samples() -> impl Iterator<Item = (PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/refactors");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")))
}

#[test]
fn each_sample_gives_its_files() {
    let mut wrong = Vec::new();
    for (path, sample) in samples() {
        let given = sample.split(DIVIDER).next().unwrap();
        let (title, fixture) = given.split_once('\n').unwrap();
        let scene = Scene::new(fixture);
        let show = |(path, text): (PathBuf, String)| {
            format!("#- {}\n{text}", path.strip_prefix(root()).unwrap().to_str().unwrap().replace('\\', "/"))
        };
        let result = match performed(&scene, title) {
            Ok(rewrite) => changed_files(&scene, &rewrite).into_iter().map(show).collect(),
            Err(reason) => reason + "\n",
        };
        let whole = format!("{given}{DIVIDER}{result}");
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(path, whole).unwrap();
        } else if whole != sample {
            wrong.push(format!("{} gives:\n{result}", path.display()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_survive() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace("\n  ", "\n\t").trim_end().replace('\n', "\r\n"));
    let words = |text: &str| text.trim_start_matches('\u{feff}').split_whitespace().collect::<Vec<_>>().join(" ");
    for (_, sample) in samples() {
        let (title, fixture) = sample.split(DIVIDER).next().unwrap().split_once('\n').unwrap();
        let mut scene = Scene::new(fixture);
        let clean = changed_files(&scene, &performed(&scene, title).unwrap());

        let text = scene.fixture.files[&scene.at.0].clone();
        let moved = |offset: u32| saved(&format!("{}.", &text[..offset as usize])).len() as u32 - 1;
        scene.at = (scene.at.0.clone(), moved(scene.at.1), moved(scene.at.2));
        let workspace = Workspace::new(vec![root()], Options::default());
        for (path, text) in &scene.fixture.files {
            let is_code = path.extension().is_some();
            workspace.set_text(path, Some(if is_code { saved(text).into() } else { text.as_str().into() }));
        }
        scene.snapshot = workspace.snapshot();
        scene.snapshot.graph();
        let changed = changed_files(&scene, &performed(&scene, title).unwrap());
        assert!(changed.values().any(|text| text.contains("\n\t")));
        for (path, text) in changed {
            assert_eq!(words(&text), words(&clean[&path]));
            assert_eq!(text.matches('\n').count(), text.matches("\r\n").count(), "{text}");
            assert_eq!(text.rfind('\u{feff}'), scene.fixture.files.contains_key(&path).then_some(0), "{text}");
        }
    }
}

#[track_caller]
fn check_refusal(title: &str, text: &str, reason: &str) {
    let refusal = performed(&Scene::new(text), title).err().expect("a refusal");
    assert!(refusal.contains(reason), "{refusal}");
}

#[test]
fn extraction_is_refused_where_a_reference_cannot_cross() {
    let text = r#"
        resource "terraform_data" "a" {}
        resource $0"terraform_data" "b" {
          lifecycle { replace_triggered_by = [terraform_data.a] }
        }"#;
    check_refusal("Extract", text, "`replace_triggered_by` at main.tf:3 cannot name");
    let text = r#"
        resource $0"aws_iam_role" "a" { name = "a" }
        data "aws_iam_role" "a" { name = aws_iam_role.a.name }"#;
    check_refusal("Extract", text, "would be read too early");
    let text = r#"
        resource $0"terraform_data" "a" { input = 1 }
        #- tests/a.tftest.hcl
        run "a" {
          assert {
            condition     = terraform_data.a.input == 1
            error_message = "No."
          }
        }"#;
    check_refusal("Extract", text, "The test at tests/a.tftest.hcl:3");
    let text =
        "resource $0\"terraform_data\" \"a\" {}\n#- override.tf\nresource \"terraform_data\" \"a\" { input = 1 }";
    check_refusal("Extract", text, "The override at");
}

#[test]
fn a_callers_import_would_lose_its_target() {
    let text = r#"
        module "m" { source = "./m" }
        import {
          to = module.m.terraform_data.a
          id = "a"
        }
        #- m/main.tf
        resource $0"terraform_data" "a" {}"#;
    check_refusal("Extract", text, "It would bring a new warning");
}

#[test]
fn a_unit_that_generates_the_edited_file_would_break() {
    let text = r#"
        #- m/main.tf
        $0resource "random_pet" "a" {}
        #- m/outputs.tf
        output "id" { value = random_pet.a.id }
        #- unit/terragrunt.hcl
        terraform { source = "../m" }
        generate "main" {
          path      = "main.tf"
          if_exists = "overwrite"
          contents  = "resource \"random_pet\" \"a\" {}"
        }
    "#;
    check_refusal("Extract", text, "In unit, the plan would fail: `module.");
}

#[test]
fn what_is_in_every_plan_is_no_reason_to_refuse() {
    let scene = Scene::new("resource $0\"terraform_data\" \"a\" { triggers_replace = timestamp() }");
    assert!(performed(&scene, "Extract").is_ok());
}

#[test]
fn a_module_that_others_call_takes_no_blocks() {
    let text = r#"
        resource $0"terraform_data" "a" {}
        module "m" { source = "./m" }
        module "n" { source = "./m" }
        #- m/main.tf
        locals {}"#;
    check_refusal("Move into `module.m`", text, "`module.n` at main.tf:3 would make these blocks too");
}

#[test]
fn the_preview_refuses_another_provider_or_another_value() {
    let text = r#"
        provider "aws" { region = "eu-west-1" }
        resource $0"aws_s3_bucket" "a" { bucket = "logs" }
        #- other/main.tf
        provider "aws" { region = "us-east-1" }"#;
    check_refusal("Move to the root", text, "`aws_s3_bucket.a` would get a provider with other settings");
    let text = r#"
        provider "aws" {}
        resource $0"aws_vpc" "a" {}
        #- other/main.tf
        provider "aws" {}"#;
    check_refusal("Move to the root", text, "The ID of `aws_vpc.a` is not known");
    // A lookup gives the null that a caller writes, where `optional` gives its default.
    let text = r#"
        module "m" {
          source   = "./m"
          settings = { size = null }
        }
        #- m/main.tf
        variable $0"settings" {}
        resource "terraform_data" "a" { input = lookup(var.settings, "size", 3) }"#;
    check_refusal("Replace the lookups", text, "`input` of `module.m.terraform_data.a` would change");
}

#[test]
fn a_call_with_instances_is_not_inlined() {
    let text = "module $0\"m\" {\n  source = \"./m\"\n  count  = 2\n}\n#- m/main.tf\nlocals {}";
    check_refusal("Inline", text, "The call has `count`");
}

#[test]
fn nothing_is_offered_inside_a_block() {
    assert!(offers(&Scene::new("resource \"terraform_data\" \"a\" {\n  input = $01\n}").cursor()).is_empty());
}

#[test]
fn a_root_that_reads_this_one_sees_the_same_objects() {
    let scene = Scene::new(
        r#"
        terraform {
          backend "gcs" { prefix = "net" }
        }
        data $0"aws_ssm_parameter" "range" { name = "range" }
        resource$1 "aws_vpc" "main" { cidr_block = data.aws_ssm_parameter.range.insecure_value }
        output "id" { value = aws_vpc.main.id }
        #- app/main.tf
        data "terraform_remote_state" "net" {
          backend = "gcs"
          config  = { prefix = "net" }
        }
        output "id" { value = data.terraform_remote_state.net.outputs.id }"#,
    );
    let trial = scene.snapshot.trial(&performed(&scene, "Extract").unwrap().edits);
    let [reader] = &trial.roots(&root().join("app"))[..] else { panic!("one root") };
    assert!(!reader.after.observations.assumed.is_empty());
    assert_eq!(reader.after.outputs[0].value, reader.before.outputs[0].value);
}
