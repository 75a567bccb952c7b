//! Cutting text out of one file and putting it into another.

use std::path::Path;

use crate::config::{Module, SourceFile};
use crate::diagnostic::{Edit, append_blocks, indentation, removals};
use crate::ide::edit::{edited, end_of_line};
use crate::syntax::{Block, Expr, ExprKind, Span, StepKind, keep_formatted};
use crate::workspace::{Snapshot, file_id};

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
    let edit = append_blocks(file_id(path), &snapshot.text(path).unwrap_or_default(), blocks);
    Some(Edit::replace(edit.span, edit.text_for(&like.syntax.text)))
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

/// True for a reference that means the same with more steps after it.
pub fn is_plain_reference(expr: &Expr) -> bool {
    let ExprKind::Reference(reference) = &expr.kind else { return false };
    !reference.steps.iter().any(|step| matches!(step.kind, StepKind::Splat(_)))
}

/// The `${…}` of a template that holds nothing but the expression at `span`.
pub fn interpolation_around(module: &Module, span: Span) -> Option<Span> {
    let around = Span::new(span.file, span.start.checked_sub(2)?, span.end + 1);
    let text = module.file(span.file)?.syntax.slice(around);
    (text.starts_with("${") && text.ends_with('}')).then_some(around)
}
