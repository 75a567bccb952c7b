//! Whether an edit can reach all that it has to, and nothing else. Each check gives its reason to refuse.

use std::sync::Arc;

use super::references::{files_naming, modules_seeing};
use crate::address::Name;
use crate::config::{FileKind, Module};
use crate::diagnostic::Edit;
use crate::syntax::{Encoding, LineIndex, Span};
use crate::workspace::{Snapshot, path_of};

/// An edit that is right for one module may break another that has the same file.
pub(super) fn check_unshared(snapshot: &Snapshot, edits: &[Edit]) -> Result<(), String> {
    let graph = snapshot.graph();
    match edits.iter().find(|edit| snapshot.is_shared_by_link(&graph, &path_of(edit.span.file))) {
        Some(edit) => Err(format!(
            "{} is in a file that modules share by a link, so the edit could break another of them.",
            snapshot.label(edit.span)
        )),
        None => Ok(()),
    }
}

/// A use may hide behind a syntax error, or in a file that only the other dialect loads.
pub(super) fn check_all_read(snapshot: &Snapshot, module: &Arc<Module>, name: &Name) -> Result<(), String> {
    let word = name.last_word().as_str();
    for file in files_naming(snapshot, module, name) {
        let Some(error) = file.file.syntax.errors.first() else { continue };
        let read = file.occurrences();
        if whole_words(file.text(), word).any(|start| read.iter().all(|other| other.word.start != start)) {
            return Err(format!("The syntax error at {} may hide a use of `{name}`.", snapshot.label(error.span)));
        }
    }
    for module in modules_seeing(snapshot, module, name) {
        for entry in snapshot.listing(&module.dir).iter() {
            let is_loaded = module.files.iter().any(|file| file.path == entry.path);
            if is_loaded || FileKind::of(&entry.path) != FileKind::Configuration {
                continue;
            }
            let file = snapshot.source(&entry.path);
            if let Some(start) = whole_words(&file.syntax.text, word).next() {
                let place = snapshot.label(Span::new(file.syntax.id, start, start));
                return Err(format!("{place} may use `{name}`, in a file that only the other dialect loads."));
            }
        }
    }
    Ok(())
}

/// The offsets at which `word` starts in `text`, other than as a part of a longer name.
fn whole_words(text: &str, word: &str) -> impl Iterator<Item = u32> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    let is_whole = move |start: &usize| {
        !text[..*start].ends_with(is_in_name) && !text[start + word.len()..].starts_with(is_in_name)
    };
    text.match_indices(word).map(|(start, _)| start).filter(is_whole).map(|start| start as u32)
}

impl Snapshot {
    /// As `modules/bucket/main.tf:19`.
    pub(super) fn label(&self, span: Span) -> String {
        let lines = LineIndex::new(self.text_of(span.file).unwrap_or_default());
        let line = lines.position(span.start, Encoding::Utf8).line + 1;
        format!("{}:{line}", self.name_of_root(&path_of(span.file)))
    }
}
