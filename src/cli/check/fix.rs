//! `--fix`: fixes are applied in memory until none is left, and only then written.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::places::relative;
use crate::rules::{Diagnostic, apply_edits, compatible_edits};
use crate::syntax::{FileId, keep_formatted};
use crate::workspace::{Snapshot, Workspace, path_of, write};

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
        let mut files: Vec<FileId> = edits.iter().map(|edit| edit.span.file).collect();
        files.sort();
        files.dedup();
        if files.is_empty() {
            break;
        }
        let old_texts: Vec<Arc<str>> = files.iter().map(|file| snapshot.text_of(*file).unwrap_or_default()).collect();
        for (file, old) in files.into_iter().zip(old_texts) {
            let (path, edited) = (
                path_of(file).to_path_buf(),
                apply_edits(&old, edits.iter().copied().filter(|edit| edit.span.file == file)),
            );
            let new: Arc<str> = keep_formatted(&old, edited).into();
            workspace.set_text(&path, Some(new.clone()));
            fixed.0.entry(path).or_insert((old, Arc::default())).1 = new.clone();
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

    pub fn write(&self) -> anyhow::Result<()> {
        let base = std::env::current_dir()?;
        for (path, (old, new)) in &self.0 {
            let name = relative(path, &base);
            write::replace_text(path, old, new).with_context(|| format!("cannot fix {name}"))?;
            eprintln!("fixed {name}");
        }
        Ok(())
    }
}
