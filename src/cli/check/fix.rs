//! `--fix` and `--add-ignores`: fixes are applied in memory until none is left, and only then written.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::places::relative;
use crate::cli::diff;
use crate::diagnostic::{Diagnostic, Edit, Fix, apply_edits, compatible_edits};
use crate::syntax::{FileId, Span, keep_formatted};
use crate::workspace::write::Replacement;
use crate::workspace::{Snapshot, Workspace, path_of};

/// One fix can uncover another, but not without end.
const MAX_PASSES: usize = 10;

#[derive(Default)]
pub struct Fixed(BTreeMap<PathBuf, FixedFile>);

struct FixedFile {
    old: Arc<str>,
    new: Arc<str>,
    /// Where the old text holds a sensitive value.
    secrets: Vec<Span>,
}

/// Leaves in `diagnostics` those that remain.
pub fn settle(
    workspace: &Workspace,
    diagnostics: &mut Vec<Diagnostic>,
    fix_of: impl Fn(&Diagnostic, &Snapshot) -> Option<Fix>,
    diagnose: impl Fn(&Snapshot) -> anyhow::Result<Vec<Diagnostic>>,
) -> anyhow::Result<Fixed> {
    let mut fixed = Fixed::default();
    for _ in 0..MAX_PASSES {
        let snapshot = workspace.snapshot();
        let fixes: Vec<Fix> = diagnostics.iter().filter_map(|found| fix_of(found, &snapshot)).collect();
        let edits = compatible_edits(fixes.iter());
        let mut by_file: BTreeMap<FileId, Vec<&Edit>> = BTreeMap::new();
        edits.into_iter().for_each(|edit| by_file.entry(edit.span.file).or_default().push(edit));
        if by_file.is_empty() {
            break;
        }
        for file in by_file.keys() {
            let path = path_of(*file);
            let old = snapshot.text_of(*file).unwrap_or_default();
            let unfixed = || FixedFile { new: old.clone(), old, secrets: diff::secrets_of(&snapshot, &path) };
            fixed.0.entry(path.to_path_buf()).or_insert_with(unfixed);
        }
        for (file, edits) in by_file {
            let path = path_of(file);
            let Some(FixedFile { new: text, .. }) = fixed.0.get_mut(&*path) else { continue };
            *text = keep_formatted(text, apply_edits(text, edits)).into();
            workspace.set_text(&path, Some(text.clone()));
        }
        *diagnostics = diagnose(&workspace.snapshot())?;
    }
    Ok(fixed)
}

impl Fixed {
    pub fn diff(&self) -> String {
        let base = std::env::current_dir().unwrap_or_default();
        let diff = |(path, file): (&PathBuf, &FixedFile)| {
            let name = relative(path, &base);
            diff::unified([&file.old, &file.new], [&format!("a/{name}"), &format!("b/{name}")], &file.secrets)
        };
        self.0.iter().map(diff).collect()
    }

    /// A fix may span files, so none is replaced until all are ready.
    pub fn write(&self) -> anyhow::Result<()> {
        let base = std::env::current_dir()?;
        let mut ready = Vec::new();
        for (path, FixedFile { old, new, .. }) in &self.0 {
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
