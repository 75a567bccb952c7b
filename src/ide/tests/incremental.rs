//! After any edits in an estate, every answer is the one that a fresh workspace gives.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;

use crate::address::Name;
use crate::ide::{Cursor, definition, hover, inlay_hints, plan};
use crate::plan::render::{self, Format};
use crate::syntax::Span;
use crate::workspace::{CompareWith, EditEffect, Options, Snapshot, Workspace, seeded};

/// In each file, `<a|b>` stands for one of its choices. The first ones are committed.
const ESTATE: [(&str, &str); 9] = [
    (
        "net/main.tf",
        r#"terraform {
  backend "local" { path = "net.tfstate" }
}
output "zones" { value = <["a", "b"]|["a"]|[]|["b", "a", "c"]> }
"#,
    ),
    (
        "app/main.tf",
        r#"<|# A comment moves all that follows.|locals {>
variable "size" { type = <number|string> }
variable "open" { default = <false|true> }
data "terraform_remote_state" "net" {
  backend = "local"
  config  = { path = "../net/net.tfstate" }
}
data "external" "names" { program = ["a"] }
locals {
  one   = "same"
  other = "same"
}
module "m" {
  source   = "../m"
  for_each = <toset(data.terraform_remote_state.net.outputs.zones)|{ a = 1 }|data.external.names.result>
  name     = <local.one|local.other|"${each.key}-x"|sensitive("same")|terraform_data.first.id>
  settings = { size = var.size<|, extra = 1> }
}
resource "terraform_data" "first" { triggers_replace = <1|2> }
resource "terraform_data" "<last|renamed>" { input = [for m in module.m : m.all] }
"#,
    ),
    ("app/envs/dev.tfvars", "size = <1|2|1.0|\"x\">\n"),
    ("app/terraform.tfvars", "<|open = true>\nsize = <1|3>\n"),
    (
        "m/variables.tf",
        r#"<|# So does this.>
variable "name" {}
variable "settings" {
  type = object({ size = number, tier = optional(string<|, "gold">) })
}
"#,
    ),
    (
        "m/locals.tf",
        r#"locals {
  kept    = { name = var.name, settings = var.settings }
  derived = "${upper(var.name)}:${var.settings.size * <2|3>}"
  texts   = { for file in fileset(path.module, "*.tftpl") : file => templatefile("${path.module}/${file}", local.kept) }
  decoded = <jsondecode(local.texts["a.tftpl"])|local.decoded|null>
}
"#,
    ),
    ("m/a.tftpl", r#"{"a": <"${name}"|${settings.size}|${missing}>}"#),
    (
        "m/main.tf",
        r#"resource "terraform_data" "this" {
  count = <var.settings.size|1|0>
  input = [local.kept.name, local.kept.settings.tier, local.derived, local.decoded]
}
resource "terraform_data" "after" { triggers_replace = <terraform_data.this[*].id|local.derived> }
output "all" { value = merge(local.kept, { texts = local.texts }) }
"#,
    ),
    (
        "unit/terragrunt.hcl",
        r#"terraform { source = "<../m|../net>" }
dependency "net" { config_path = "../net-unit" }
inputs = { name = <"u"|"v">, settings = { size = <1|2> } }
"#,
    ),
];
const ASKED: [&str; 3] = ["m/main.tf", "app/main.tf", "m/locals.tf"];

/// The text with the choices in `picks`, which go round for each of its places.
fn text_with(template: &str, picks: &[usize]) -> String {
    let mut picks = picks.iter().cycle();
    let choose = |found: &regex::Captures| {
        let choices: Vec<&str> = found[1].split('|').collect();
        choices[picks.next().unwrap() % choices.len()].to_owned()
    };
    regex::Regex::new("<([^>]*)>").unwrap().replace_all(template, choose).into()
}

fn answers(snapshot: &Snapshot, top: &Path) -> String {
    let mut all = format!("{:#?}\n", snapshot.all_diagnostics());
    for name in ASKED {
        let file = snapshot.source(&top.join(name));
        let text = file.syntax.text.clone();
        for (dot, _) in text.match_indices('.') {
            let cursor = Cursor::new(snapshot, file.clone(), dot as u32 + 2, dot as u32 + 2);
            let parts = hover::hover(&cursor).map(|hover| hover.parts);
            writeln!(all, "{parts:?} {:?}", definition::definition(&cursor)).unwrap();
        }
        let whole = Cursor::new(snapshot, file, 0, text.len() as u32);
        for sample in whole.samples(whole.selection) {
            writeln!(all, "{} {} {:?}", sample.owner, sample.value, sample.value.origin).unwrap();
        }
        all.extend(inlay_hints::inlay_hints(&whole, Default::default()).into_iter().map(|hint| hint.label + "\n"));
        all.extend(plan::lenses(&whole).into_iter().map(|lens| lens.title + "\n"));
    }
    let plan = snapshot.preview(&top.join("app"), &CompareWith::Revision("HEAD".into())).unwrap();
    all + &render::preview(&plan, Format::Text, Default::default())
}

/// A plan of one block must say of it what the whole plan says.
fn check_plans_of_single_blocks(snapshot: &Snapshot, dir: &Path) {
    let module = snapshot.module(dir);
    let resources = module.managed_resources().map(|resource| (Name::Resource(resource.name.clone()), &resource.block));
    let calls = module.calls.iter().map(|(name, call)| (Name::Module(name.clone()), &call.block));
    for (name, block) in resources.chain(calls) {
        let verdict = |effect: &EditEffect| {
            let addresses = effect.addresses_of(dir, &name);
            let changes = effect.changes_within(&addresses).into_iter().map(render::text::change);
            (Vec::from_iter(changes), effect.is_undecided(&addresses))
        };
        for root in snapshot.roots_planning(dir) {
            let plan = |only: Option<Span>| verdict(&snapshot.effect_on(&root, only).unwrap());
            assert_eq!(plan(Some(crate::config::header(block))), plan(None), "{name} in {root:?}");
        }
    }
}

fn committed_estate() -> tempfile::TempDir {
    let folder = tempfile::Builder::new().prefix("tf").tempdir().unwrap();
    let other_unit = ("net-unit/terragrunt.hcl", "terraform { source = \"../net\" }\n");
    for (name, template) in ESTATE.into_iter().chain([other_unit]) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text_with(template, &[0])).unwrap();
    }
    for words in ["init", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -m ."] {
        assert!(Command::new("git").args(words.split(' ')).current_dir(&folder).output().unwrap().status.success());
    }
    folder
}

fn edit() -> impl Strategy<Value = (usize, Vec<usize>)> {
    (0..ESTATE.len(), prop::collection::vec(prop_oneof![Just(0), 0..60usize], 8))
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn incremental_equals_from_scratch(edits in prop::collection::vec(edit(), 10)) {
        let folder = committed_estate();
        let top = folder.path();
        let new = || Workspace::new(vec![top.to_owned()], Options::default());
        let workspace = new();
        for (file, picks) in &edits {
            let (name, template) = ESTATE[*file];
            workspace.set_text(&top.join(name), Some(text_with(template, picks).into()));
            let snapshot = workspace.snapshot();
            let fresh = new();
            snapshot.open_documents().for_each(|path| fresh.set_text(path, snapshot.document(path)));
            prop_assert_eq!(answers(&snapshot, top), answers(&fresh.snapshot(), top), "after {}", name);
            ["app", "m"].iter().for_each(|dir| check_plans_of_single_blocks(&snapshot, &top.join(dir)));
        }
    }
}

#[test]
fn the_kept_commit_follows_a_file_that_git_ignores() {
    let folder = committed_estate();
    let app = folder.path().join("app");
    std::fs::write(folder.path().join(".gitignore"), "*.auto.tfvars").unwrap();
    let workspace = Workspace::new(vec![folder.path().to_owned()], Options::default());
    for (hours, size) in [(1, 2), (2, 3)] {
        let ignored = app.join("own.auto.tfvars");
        std::fs::write(&ignored, format!("size = {size}")).unwrap();
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(3600 * hours);
        std::fs::File::options().write(true).open(&ignored).unwrap().set_modified(time).unwrap();
        workspace.changed_on_disk(&[ignored]);
        let plan = workspace.snapshot().preview(&app, &CompareWith::Revision("HEAD".into())).unwrap();
        assert_eq!((plan.changes.is_empty(), plan.notable_changes().count()), (false, 0));
    }
}
