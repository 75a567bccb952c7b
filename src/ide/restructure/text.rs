//! Cutting text out of one file and putting it into another.

use std::path::Path;

use crate::config::{Module, SourceFile};
use crate::diagnostic::{Edit, apply_edits, indentation, removals};
use crate::ide::edit::end_of_line;
use crate::syntax::{Block, Expr, ExprKind, Span, StepKind, keep_formatted};
use crate::workspace::{Snapshot, file_id};

/// The text at `span`, after those of `edits` that lie in it.
pub fn edited(file: &SourceFile, span: Span, edits: &[Edit]) -> String {
    let shifted = |edit: &Edit| {
        let inner = Span::new(span.file, edit.span.start - span.start, edit.span.end - span.start);
        Edit::replace(inner, edit.text.clone())
    };
    let inside: Vec<Edit> = edits.iter().filter(|edit| span.contains(edit.span)).map(shifted).collect();
    apply_edits(file.syntax.slice(span), &inside)
}

/// As [`edited`], for a span in any file of a module.
pub fn edited_in(module: &Module, span: Span, edits: &[Edit]) -> String {
    module.file(span.file).map(|file| edited(file, span, edits)).unwrap_or_default()
}

/// As [`removals`], for items in any files of a module.
pub fn removals_in(module: &Module, items: &[Span]) -> Vec<Edit> {
    let of_file = |file: &SourceFile| items.iter().filter(|item| item.file == file.syntax.id).copied().collect();
    module.files.iter().flat_map(|file| removals(file, of_file(file))).collect()
}

/// Adds blocks at the end of the file at `path`. A file that does not exist yet gets the line ends of `like`.
pub fn append(snapshot: &Snapshot, path: &Path, blocks: &str, like: &SourceFile) -> Option<Edit> {
    if blocks.trim().is_empty() {
        return None;
    }
    let old = snapshot.text(path).unwrap_or_default();
    let end = Span::new(file_id(path), old.len() as u32, old.len() as u32);
    let gap = match &*old {
        "" => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let edit = Edit::replace(end, format!("{gap}{}\n", blocks.trim_end()));
    Some(Edit::replace(end, edit.text_for(&like.syntax.text)))
}

/// Adds lines after the last argument of a block that none of `others` removes. It only inserts, so that the
/// arguments can be edited too.
pub fn add_arguments(module: &Module, block: &Block, lines: &str, others: &[Edit]) -> Vec<Edit> {
    if lines.is_empty() {
        return Vec::new();
    }
    let Some(file) = module.file(block.span.file) else { return Vec::new() };
    let text = &file.syntax.text;
    let at = |offset: u32| Span::new(block.span.file, offset, offset);
    let indented = |indent: &str| lines.lines().map(|line| format!("\n{indent}{line}")).collect::<String>();
    let braces = block.body.span;
    if !file.syntax.slice(braces).contains('\n') {
        let opening = if block.body.attributes.is_empty() { "" } else { "\n " };
        return vec![
            Edit::replace(at(braces.start + 1), opening),
            Edit::replace(at(braces.end - 1), indented("  ") + "\n"),
        ];
    }
    let stays = |span: &Span| others.iter().all(|edit| !edit.span.contains(*span));
    let last = block.body.attributes.iter().map(|attribute| attribute.span).rfind(stays);
    let after = last.map_or(braces.start, |last| last.end);
    vec![Edit::replace(end_of_line(file, after), indented(last.map_or("  ", |last| indentation(text, last.start))))]
}

/// Moved blocks are formatted if the file that they come from was.
pub fn laid_out_like(file: &SourceFile, blocks: String) -> String {
    keep_formatted(&file.syntax.text, blocks + "\n").trim_end().to_owned()
}

/// The local `source` that leads from the module in `from` to the one in `to`.
pub fn local_source(from: &Path, to: &Path) -> String {
    let path = pathdiff::diff_paths(to, from).unwrap_or_default().to_string_lossy().replace('\\', "/");
    match path.as_str() {
        ".." => "../".to_owned(),
        _ if path.starts_with("../") => path,
        _ => format!("./{path}"),
    }
}

/// True for a reference that means the same with more steps after it.
pub fn is_plain_reference(expr: &Expr) -> bool {
    let ExprKind::Reference(reference) = &expr.kind else { return false };
    !reference.steps.iter().any(|step| matches!(step.kind, StepKind::Splat(_)))
}
