//! Lines of information above declarations.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cursor;
use super::occurrences::{Role, Symbol};
use super::other_roots::reads_of_outputs;
use super::references::files_of;
use crate::address::Name;
use crate::config::{FileKind, SourceFile};
use crate::plan::render::counted;
use crate::syntax::Span;

pub struct Lens {
    pub span: Span,
    pub title: String,
    pub action: LensAction,
}

pub enum LensAction {
    References(Vec<Span>),
    /// Opens the preview of this root since the last commit.
    Preview(std::path::PathBuf),
    /// Opens one such preview of all the roots that call this module.
    PreviewOfEveryRoot(std::path::PathBuf),
}

/// How often each variable of the file is read, and each output by the module's callers, tests and other roots.
pub fn reference_counts(cursor: &Cursor) -> Vec<Lens> {
    let is_counted = |symbol: &Symbol| matches!(symbol, Symbol::Declared(_, Name::Variable(_) | Name::Output(_)));
    let mut declared = cursor.occurrences();
    declared.retain(|at| {
        at.role == Role::Declares && is_counted(&at.symbol) && cursor.file.kind == FileKind::Configuration
    });
    if declared.is_empty() {
        return Vec::new();
    }
    let mut modules = vec![cursor.module.clone()];
    if declared.iter().any(|at| matches!(at.symbol, Symbol::Declared(_, Name::Output(_)))) {
        modules.extend(cursor.snapshot.calling(&cursor.module));
    }
    let mut reads: FxHashMap<Symbol, Vec<Span>> = FxHashMap::default();
    let names: Vec<&str> = declared.iter().map(|at| cursor.slice(at.word)).collect();
    let may_read = |file: &Arc<SourceFile>| names.iter().any(|name| file.syntax.text.contains(name));
    for file in files_of(cursor.snapshot, &modules).filter(may_read) {
        for at in Cursor::new(cursor.snapshot, file, 0, 0).occurrences().into_iter().filter(|at| at.role == Role::Reads)
        {
            reads.entry(at.symbol).or_default().push(at.word);
        }
    }
    let outputs = declared.iter().filter_map(|at| match &at.symbol {
        Symbol::Declared(_, Name::Output(name)) => Some((at.symbol.clone(), name.as_str())),
        _ => None,
    });
    let (symbols, names): (Vec<Symbol>, Vec<&str>) = outputs.unzip();
    if !names.is_empty() {
        for (symbol, words) in symbols.into_iter().zip(reads_of_outputs(cursor.snapshot, &cursor.module, &names)) {
            reads.entry(symbol).or_default().extend(words);
        }
    }
    let lens = |at: super::occurrences::Occurrence| {
        let places = reads.remove(&at.symbol).unwrap_or_default();
        // A root's outputs are read by people, so a zero would say nothing.
        let is_for_people =
            places.is_empty() && modules.len() == 1 && matches!(at.symbol, Symbol::Declared(_, Name::Output(_)));
        let title = counted(places.len(), "reference");
        (!is_for_people).then_some(Lens { span: at.word, title, action: LensAction::References(places) })
    };
    declared.into_iter().filter_map(lens).collect()
}
