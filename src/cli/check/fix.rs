//! `--fix`: fixes are applied in memory until none is left, and only then written.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::places::relative;
use crate::rules::{Diagnostic, Edit, apply_edits, compatible_edits};
use crate::syntax::{FileId, keep_formatted};
use crate::workspace::write::Replacement;
use crate::workspace::{Snapshot, Workspace, path_of};

/// One fix can uncover another, but not without end.
const MAX_PASSES: usize = 10;

/// The old and the new text of each file.
#[derive(Default)]
pub struct Fixed(BTreeMap<PathBuf, (Arc<str>, Arc<str>)>);

/// Leaves in `diagnostics` those that remain.
pub fn settle(
    workspace: &Workspace,
    diagnostics: &mut Vec<Diagnostic>,
    with_unsafe: bool,
    diagnose: impl Fn(&Snapshot) -> anyhow::Result<Vec<Diagnostic>>,
) -> anyhow::Result<Fixed> {
    let mut fixed = Fixed::default();
    for _ in 0..MAX_PASSES {
        let snapshot = workspace.snapshot();
        let edits = compatible_edits(diagnostics.iter().filter_map(|found| found.automatic_fix(with_unsafe)));
        let mut by_file: BTreeMap<FileId, Vec<&Edit>> = BTreeMap::new();
        edits.into_iter().for_each(|edit| by_file.entry(edit.span.file).or_default().push(edit));
        if by_file.is_empty() {
            break;
        }
        let old_texts: Vec<Arc<str>> = by_file.keys().map(|file| snapshot.text_of(*file).unwrap_or_default()).collect();
        for ((file, edits), old) in by_file.into_iter().zip(old_texts) {
            let (path, new) = (path_of(file).to_path_buf(), Arc::from(keep_formatted(&old, apply_edits(&old, edits))));
            workspace.set_text(&path, Some(Arc::clone(&new)));
            fixed.0.entry(path).or_insert((old, Arc::default())).1 = new;
        }
        *diagnostics = diagnose(&workspace.snapshot())?;
    }
    Ok(fixed)
}

impl Fixed {
    pub fn diff(&self) -> String {
        let base = std::env::current_dir().unwrap_or_default();
        let diff = |(path, (old, new)): (&PathBuf, &(Arc<str>, Arc<str>))| {
            let name = relative(path, &base);
            similar::TextDiff::from_lines(&**old, &**new)
                .unified_diff()
                .header(&format!("a/{name}"), &format!("b/{name}"))
                .to_string()
        };
        self.0.iter().map(diff).collect()
    }

    /// A fix may span files, so none is replaced until all are ready.
    pub fn write(&self) -> anyhow::Result<()> {
        let (base, mut ready) = (std::env::current_dir()?, Vec::new());
        for (path, (old, new)) in &self.0 {
            let name = relative(path, &base);
            let replacement = Replacement::prepare(path, old, new)
                .with_context(|| format!("cannot fix {name}, so nothing was fixed"))?;
            ready.push((name, replacement));
        }
        for (name, replacement) in ready {
            replacement.commit().with_context(|| format!("cannot fix {name}"))?;
            eprintln!("fixed {name}");
        }
        Ok(())
    }
}
