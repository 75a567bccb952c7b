//! Random edits, creations, renames and deletions in a small workspace.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub const PATHS: [&str; 16] = [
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
    "tests/a.tftest.hcl",
    "tests/a.tfmock.hcl",
    "other/a.tfcomponent.hcl",
    "other/a.tfdeploy.hcl",
];

pub const TEXTS: [&str; 23] = [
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
    "run \"a\" {\n variables { v = 2 }\n assert {\n condition = output.o == 2\n error_message = \"No.\"\n}\n}",
    "mock_provider \"random\" { source = \"./tests\" }\nrun \"b\" {\n module { source = \"./m\" }\n variables { v = [] }\n}",
    "mock_resource \"random_pet\" { defaults = { id = [], idd = 1 } }",
    "variable \"v\" { type = any }\ncomponent \"a\" {\n source = \"../m\"\n inputs = { v = var.v }\n}",
    "deployment \"a\" { inputs = { v = 1, w = 2 } }",
    "locals { a = local.a }",
    "variable \"v\" {",
    "",
];

#[derive(Clone, Debug)]
pub enum Change {
    Write(usize, usize),
    Delete(usize),
    Rename(usize, usize),
    RenameFolder(bool),
    Type(usize, usize),
    Close(usize),
}

pub fn change() -> impl Strategy<Value = Change> {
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

impl Change {
    /// Makes the change if it is one of files, and gives the paths that it touched.
    pub fn on_disk(&self, root: &Path) -> Vec<PathBuf> {
        let path = |index: &usize| root.join(PATHS[*index]);
        let with_parent = |path: PathBuf| fs::create_dir_all(path.parent().unwrap()).map(|()| path).unwrap();
        let rename = |from: PathBuf, to: PathBuf| fs::rename(&from, &to).map(|()| vec![from, to]).unwrap_or_default();
        match self {
            Change::Write(index, text) => {
                fs::write(with_parent(path(index)), TEXTS[*text]).map(|()| vec![path(index)]).unwrap()
            }
            Change::Delete(index) => fs::remove_file(path(index)).map(|()| vec![path(index)]).unwrap_or_default(),
            Change::Rename(from, to) if path(from).exists() => rename(path(from), with_parent(path(to))),
            Change::RenameFolder(true) => rename(root.join("m"), root.join("other")),
            Change::RenameFolder(false) => rename(root.join("other"), root.join("m")),
            Change::Rename(..) | Change::Type(..) | Change::Close(_) => Vec::new(),
        }
    }
}

/// `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 60_000,
        ..Config::default()
    }
}
