//! Incremental equals from scratch: after any changes, the diagnostics are a fresh workspace's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Options, Snapshot, Workspace, merge};
use crate::rules::Diagnostic;

const PATHS: [&str; 12] = [
    "main.tf",
    "override.tf",
    "main.tofu",
    "terraform.tfvars",
    "envs/a.tfvars",
    "a.tftpl",
    "tfsight.hcl",
    ".terraform.lock.hcl",
    "m/main.tf",
    "m/extra.tf",
    "m/n/main.tf",
    "other/main.tf",
];

const TEXTS: [&str; 18] = [
    "module \"a\" {\n source = \"./m\"\n v = { size = 1, sise = 2 }\n}\noutput \"o\" { value = module.a.o }",
    "module \"a\" {\n source = \"./n\"\n v = null\n}\noutput \"p\" { value = module.a.o }",
    "module \"b\" {\n source = \"../m\"\n v = \"x\"\n}",
    "variable \"v\" { type = object({ size = number }) }\noutput \"o\" { value = var.v.size }",
    "variable \"v\" { default = null }\noutput \"o\" { value = var.v.size + 1 }",
    "variable \"v\" { default = 1 }\noutput \"t\" { value = templatefile(\"${path.module}/a.tftpl\", { x = var.v }) }",
    "output \"o\" { value = tolist(fileset(path.module, \"**/*.tfvars\"))[1] }",
    "resource \"random_pet\" \"a\" { lenght = var.v }",
    "terraform {\n required_providers {\n random = { version = \"~> 2.0\" }\n }\n}",
    "provider \"registry.terraform.io/hashicorp/random\" { version = \"1.0.0\" }",
    "v = { size = \"big\", extra = 1 }",
    "v = []",
    "${x} ${y}",
    "rules {\n invalid-access = \"off\"\n}",
    "exclude = [\"m\"]",
    "locals { a = local.a }",
    "variable \"v\" {",
    "",
];

#[derive(Clone, Debug)]
enum Change {
    Write(usize, usize),
    Delete(usize),
    Rename(usize, usize),
    RenameFolder(bool),
    Type(usize, usize),
    Close(usize),
}

fn change() -> impl Strategy<Value = Change> {
    let (path, text) = (0..PATHS.len(), 0..TEXTS.len());
    prop_oneof![
        5 => (path.clone(), text.clone()).prop_map(|(path, text)| Change::Write(path, text)),
        1 => path.clone().prop_map(Change::Delete),
        1 => (path.clone(), path.clone()).prop_map(|(from, to)| Change::Rename(from, to)),
        1 => any::<bool>().prop_map(Change::RenameFolder),
        4 => (path.clone(), text).prop_map(|(path, text)| Change::Type(path, text)),
        2 => path.prop_map(Change::Close),
    ]
}

fn apply(change: &Change, root: &Path, workspace: &Workspace) {
    let path = |index: &usize| root.join(PATHS[*index]);
    let with_parent = |path: PathBuf| std::fs::create_dir_all(path.parent().unwrap()).map(|()| path).unwrap();
    let rename = |from: PathBuf, to: PathBuf| {
        std::fs::rename(&from, &to).map(|()| workspace.changed_on_disk(&[from, to])).unwrap_or_default()
    };
    match change {
        Change::Write(index, text) => {
            std::fs::write(with_parent(path(index)), TEXTS[*text]).unwrap();
            workspace.changed_on_disk(&[path(index)]);
        }
        Change::Delete(index) => {
            std::fs::remove_file(path(index)).map(|()| workspace.changed_on_disk(&[path(index)])).unwrap_or_default()
        }
        Change::Rename(from, to) if path(from).exists() => rename(path(from), with_parent(path(to))),
        Change::Rename(..) => {}
        Change::RenameFolder(true) => rename(root.join("m"), root.join("other")),
        Change::RenameFolder(false) => rename(root.join("other"), root.join("m")),
        Change::Type(index, text) => workspace.set_text(&path(index), Some(TEXTS[*text].into())),
        Change::Close(index) => workspace.set_text(&path(index), None),
    }
}

fn diagnostics(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let graph = snapshot.graph();
    let jobs = graph.modules().flat_map(|dir| snapshot.jobs_of(dir)).chain(snapshot.file_jobs());
    let results: Vec<Arc<[Diagnostic]>> = jobs.map(|job| snapshot.diagnose(&job).unwrap()).collect();
    merge(results.iter().flat_map(|found| found.iter())).into_iter().cloned().collect()
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn incremental_equals_from_scratch(changes in prop::collection::vec(change(), 1..40)) {
        let folder = tempfile::Builder::new().prefix("tf").tempdir().unwrap();
        let new = || Workspace::new(vec![folder.path().to_owned()], Options::default());
        let workspace = new();
        for change in &changes {
            apply(change, folder.path(), &workspace);
            let (snapshot, fresh) = (workspace.snapshot(), new());
            snapshot.documents.iter().for_each(|(path, text)| fresh.set_text(path, Some(text.clone())));
            prop_assert_eq!(diagnostics(&snapshot), diagnostics(&fresh.snapshot()), "after {:?}", change);
        }
    }
}
