//! Incremental equals from scratch: after any changes, the diagnostics are a fresh workspace's.

#[path = "../../tests/it/random_changes.rs"]
mod random_changes;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;

pub use self::random_changes::seeded;
use self::random_changes::{Change, PATHS, TEXTS, change};
use super::{Options, Snapshot, Workspace, merge};
use crate::diagnostic::Diagnostic;

fn apply(change: &Change, root: &Path, workspace: &Workspace) {
    match change {
        Change::Type(index, text) => workspace.set_text(&root.join(PATHS[*index]), Some(TEXTS[*text].into())),
        Change::Close(index) => workspace.set_text(&root.join(PATHS[*index]), None),
        _ => workspace.changed_on_disk(&change.on_disk(root)),
    }
}

impl Snapshot {
    /// The diagnostics of every module and file, as `check` would report them.
    pub fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let graph = self.graph();
        let jobs = graph.modules().flat_map(|dir| self.jobs_of(dir)).chain(self.file_jobs());
        let results: Vec<Arc<[Diagnostic]>> = jobs.map(|job| self.diagnose(&job).unwrap()).collect();
        merge(results.iter().flat_map(|found| found.iter()))
    }
}

#[test]
fn a_new_file_counts_if_it_is_opened_before_word_of_it_comes() {
    let folder = tempfile::Builder::new().prefix("tf").tempdir().unwrap();
    let workspace = Workspace::new(vec![folder.path().to_owned()], Options::default());
    let new = folder.path().join("new.tf");
    std::fs::write(folder.path().join("main.tf"), "output \"a\" { value = var.a }").unwrap();
    assert_eq!(workspace.snapshot().all_diagnostics().len(), 1);
    std::fs::write(&new, "").unwrap();
    workspace.set_text(&new, Some("variable \"a\" {}".into()));
    assert_eq!(workspace.snapshot().all_diagnostics(), []);
}

#[test]
fn a_module_that_appears_unwatched_can_be_caught_up_on() {
    let folder = tempfile::Builder::new().prefix("tf").tempdir().unwrap();
    let workspace = Workspace::new(vec![folder.path().to_owned()], Options::default());
    assert_eq!(workspace.snapshot().all_diagnostics(), []);
    std::fs::write(folder.path().join("main.tf"), "locals {").unwrap();
    let modified_since = |time: SystemTime| workspace.snapshot().modified_since(folder.path(), time);
    let hour = Duration::from_secs(3600);
    assert_eq!(modified_since(SystemTime::now() + hour), [] as [&Path; 0]);
    workspace.changed_on_disk(&modified_since(SystemTime::now() - hour));
    assert_eq!(workspace.snapshot().all_diagnostics().len(), 1);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn incremental_equals_from_scratch(changes in prop::collection::vec(change(), 1..40)) {
        let folder = tempfile::Builder::new().prefix("tf").tempdir().unwrap();
        let new = || Workspace::new(vec![folder.path().to_owned()], Options::default());
        let workspace = new();
        for change in &changes {
            apply(change, folder.path(), &workspace);
            let snapshot = workspace.snapshot();
let fresh = new();
            snapshot.documents.iter().for_each(|(path, text)| fresh.set_text(path, Some(text.clone())));
            prop_assert_eq!(snapshot.all_diagnostics(), fresh.snapshot().all_diagnostics(), "after {:?}", change);
        }
    }
}
