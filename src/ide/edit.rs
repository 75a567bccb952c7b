//! Edits that several features make.

use std::fmt::Display;
use std::path::Path;

use crate::config::{Module, SourceFile, Variable};
use crate::diagnostic::{Edit, add_item_in, apply_edits, indentation};
use crate::paths::{slashed, way_to};
use crate::syntax::{self, FileId, Span, TokenKind};

/// Puts whole blocks after the one at `block`.
pub(super) fn blocks_after(file: &SourceFile, block: Span, blocks: &str) -> Edit {
    Edit::replace(end_of_line(file, block.end), format!("\n\n{}", formatted(blocks).trim_end()))
}

/// The place before the next line break that is in no comment.
pub(super) fn end_of_line(file: &SourceFile, offset: u32) -> Span {
    let line_break = file.syntax.tokens_from(offset).find(|(kind, _)| *kind == TokenKind::Newline);
    let end = line_break.map_or(file.syntax.text.len() as u32, |(_, span)| span.start);
    Span::new(file.syntax.id, end, end)
}

/// Generated arguments or blocks, as the formatter would have them.
pub(super) fn formatted(text: &str) -> String {
    syntax::format(&syntax::parse(FileId::NONE, text.into())).unwrap_or_else(|_| text.to_owned())
}

pub(super) fn formatted_expression(text: &str) -> String {
    const START: &str = "_ = ";
    formatted(&format!("{START}{text}\n")).trim_start_matches(START).trim_end().to_owned()
}

pub(super) fn moved_block(from: impl Display, to: impl Display) -> String {
    crate::diagnostic::moved_block(from, to) + "\n\n"
}

/// `wanted`, or that with a number if it `is_taken`.
pub(super) fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Declares a variable after the module's last one; absent if none is written in native syntax.
pub(super) fn after_variables(module: &Module, declaration: &str) -> Option<Edit> {
    let last = module.variables.values().rfind(|variable| !variable.block.body.json)?.block.span;
    Some(blocks_after(module.file(last.file)?, last, declaration))
}

/// Gives a variable another type, or its first.
pub(super) fn with_type(module: &Module, variable: &Variable, constraint: &str) -> Option<Edit> {
    let block = &variable.block;
    if block.body.json {
        return None;
    }
    let text = &module.file(block.span.file)?.syntax.text;
    match block.body.attribute("type") {
        Some(old) => {
            let line_start = format!("\n{}  ", indentation(text, block.span.start));
            Some(Edit::replace(old.value.span, constraint.replace('\n', &line_start)))
        }
        None => add_item_in(text, block.body.span, false, &format!("type = {constraint}")),
    }
}

/// `text` as it is written between quotes.
pub(super) fn escaped(text: &str) -> String {
    let quoted = syntax::quote(text);
    quoted[1..quoted.len() - 1].to_owned()
}

/// The text at `span`, after those of `edits` that lie in it.
pub(super) fn edited(file: &SourceFile, span: Span, edits: &[Edit]) -> String {
    let shifted = |edit: &Edit| {
        let inner = Span::new(span.file, edit.span.start - span.start, edit.span.end - span.start);
        Edit::replace(inner, edit.text.clone())
    };
    let inside: Vec<Edit> = edits.iter().filter(|edit| span.contains(edit.span)).map(shifted).collect();
    apply_edits(file.syntax.slice(span), &inside)
}

/// The local `source` that leads from the module in `from` to the one in `to`.
pub(super) fn local_source(from: &Path, to: &Path) -> String {
    let way = way_to(to, from);
    let start = if way.starts_with("..") { "" } else { "./" };
    let end = if way.ends_with("..") { "/" } else { "" };
    format!("{start}{}{end}", slashed(&way))
}
