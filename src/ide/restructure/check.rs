//! The reasons to refuse that all these refactors share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Refusal;
use crate::address::Name;
use crate::analysis::{Run, RunError};
use crate::config::{FileKind, Module, Site};
use crate::diagnostic::Edit;
use crate::ide::Cursor;
use crate::plan::forecast::Difference;
use crate::workspace::{Snapshot, Trial, TriedRoot};

/// How much has to be proved of the inputs that no root gives today.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// Values pass through as they are, so even unknown ones must come out the same.
    ForAllInputs,
    /// Values are converted in another way, after which two unknowns cannot be compared.
    ForKnownInputs,
}

/// A reference may hide behind a syntax error, or in a file that only the other dialect loads.
pub fn is_readable(snapshot: &Snapshot, module: &Module) -> Result<(), Refusal> {
    if let Some(error) = module.broken_files().flat_map(|file| &file.syntax.errors).next() {
        return Err(format!("Mend the syntax error at {} first.", snapshot.label(error.span)));
    }
    let listing = snapshot.listing(&module.dir);
    let mut paths = listing.iter().filter(|entry| !entry.is_folder).map(|entry| &entry.path);
    let is_left_out = |path: &&PathBuf| {
        FileKind::of(path) == FileKind::Configuration && module.files.iter().all(|file| file.path != **path)
    };
    match paths.find(is_left_out) {
        Some(path) => Err(format!("Only the other dialect loads {}.", snapshot.name_of_root(path))),
        None => Ok(()),
    }
}

/// An edit to a block that is merged with another would reach only one of them.
pub fn has_no_override(snapshot: &Snapshot, module: &Module, is_edited: impl Fn(&str) -> bool) -> Result<(), Refusal> {
    for file in module.files.iter().filter(|file| file.is_override()) {
        let mut blocks = file.syntax.body.blocks.iter();
        if let Some(block) = blocks.find(|block| block.labels.last().is_none_or(|name| is_edited(&name.text)))
            && block.kind.text != "terraform"
        {
            return Err(format!("The override at {} would lose its base.", snapshot.label(block.span)));
        }
    }
    Ok(())
}

/// A test can name what is in the module under test, but nothing in another.
pub fn no_test_names(cursor: &Cursor, is_moved: impl Fn(&Name) -> bool) -> Result<(), Refusal> {
    let moved: Vec<String> = cursor.module.names().filter(is_moved).map(|name| name.to_string()).collect();
    let tests = cursor.snapshot.companions(&cursor.module).into_iter().filter(|file| file.kind == FileKind::Test);
    for file in tests {
        let mut found = None;
        Site::visit_body(&file.syntax.body, &crate::config::language::UNCHECKED, &mut |site| {
            for reference in crate::eval::free_references(&site.attribute.value) {
                let mention = crate::address::Mention::of(reference);
                found = found.take().or(mention.filter(|it| moved.contains(&it.name.to_string())).map(|it| it.span));
            }
        });
        if let Some(span) = found {
            let name = file.syntax.slice(span);
            return Err(format!("The test at {} names `{name}`, which would be gone.", cursor.snapshot.label(span)));
        }
    }
    Ok(())
}

/// Refuses edits to `module` and to the module in `other` if more than addresses would change.
pub fn keeps_the_plan(
    snapshot: &Snapshot,
    module: &Arc<Module>,
    other: &Path,
    edits: &[Edit],
    proof: Proof,
) -> Result<(), Refusal> {
    let trial = snapshot.trial(edits);
    no_new_finding(&trial, &[module.dir.clone(), other.to_owned()])?;
    for tried in trial.roots(&module.dir) {
        no_difference(snapshot, &tried, |_| false)?;
    }
    no_difference(snapshot, &trial.alone(&module.dir), |found| proof == Proof::ForKnownInputs && !found.is_certain)
}

pub fn no_new_finding(trial: &Trial, dirs: &[PathBuf]) -> Result<(), Refusal> {
    match trial.new_finding(dirs) {
        Some(found) => Err(format!("It would bring a new {}: {}.", found.severity.name(), found.message)),
        None => Ok(()),
    }
}

pub fn no_difference(
    snapshot: &Snapshot,
    tried: &TriedRoot,
    is_expected: impl Fn(&Difference) -> bool,
) -> Result<(), Refusal> {
    let reason = match (new_failure(tried), tried.differences.iter().find(|found| !is_expected(found))) {
        (_, Some(found)) => found.sentence(),
        (Some(error), _) => format!("the plan would fail: {}", error.kind),
        (None, None) => return Ok(()),
    };
    let place = match &tried.root {
        Some(root) => match &root.environment.name {
            Some(name) => format!("In {} ({name})", snapshot.name_of_root(&root.dir)),
            None => format!("In {}", snapshot.name_of_root(&root.dir)),
        },
        None => "With other inputs".to_owned(),
    };
    Err(format!("{place}, {reason}."))
}

/// What fails only leaves values unknown, which is no difference. No rule need report it either, as when a Terragrunt
/// unit generates a file in the place of an edited one.
fn new_failure(tried: &TriedRoot) -> Option<&RunError> {
    fn failures(run: &Run) -> Vec<&RunError> {
        run.errors.iter().filter(|error| error.stops_terraform()).collect()
    }
    let before = failures(&tried.before);
    let after = failures(&tried.after);
    if after.len() <= before.len() {
        return None;
    }
    after.into_iter().min_by_key(|new| before.iter().any(|old| old.kind.to_string() == new.kind.to_string()))
}
