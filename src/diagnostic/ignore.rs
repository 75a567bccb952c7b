//! `# tfsight-ignore: CODE, CODE` silences the line it ends, or the attribute or block after it.

use rustc_hash::FxHashMap;

use super::layout::line_start;
use super::{Code, Diagnostic, Edit, Fix, FixKind, indentation};
use crate::config::{FileKind, SourceFile};
use crate::syntax::{ExprKind, Span};

const MARKER: &str = "tfsight-ignore:";

fn codes(comment: &str) -> impl Iterator<Item = &str> {
    let listed = comment.trim_start_matches(['#', '/', '*', ' ', '\t']).strip_prefix(MARKER).unwrap_or_default();
    // Words after a code are the reason for it.
    listed.split(',').filter_map(|item| item.split_whitespace().next())
}

/// True if only blanks, or the byte order mark, stand before `offset` on its line.
fn starts_its_line(text: &str, offset: u32) -> bool {
    text[line_start(text, offset) as usize..offset as usize].trim_start_matches('\u{feff}').trim().is_empty()
}

/// The block, attribute or item of an object or a list that starts at `offset`.
fn item_at(file: &SourceFile, offset: u32) -> Option<Span> {
    let place = Span::new(file.syntax.id, offset, offset + 1);
    let blocks = file.blocks_around(place).into_iter().map(|block| block.span);
    let items = file.exprs_around(place).into_iter().flat_map(|expr| match &expr.kind {
        ExprKind::Object(items) => items.iter().map(|item| item.key.span.to(item.value.span)).collect(),
        _ => vec![expr.span],
    });
    blocks
        .chain(file.attribute_around(place).map(|attribute| attribute.span))
        .chain(items)
        .find(|item| item.start == offset)
}

/// The text that a comment silences.
fn reach(file: &SourceFile, comment: Span) -> Option<Span> {
    let text = &file.syntax.text;
    if !starts_its_line(text, comment.start) {
        return Some(Span { start: line_start(text, comment.start), ..comment });
    }
    let mut later = file.syntax.tokens_from(comment.end);
    let (_, next) = later.find(|(kind, token)| !kind.is_comment() && !file.syntax.slice(*token).trim().is_empty())?;
    let line_end =
        text[next.start as usize..].find('\n').map_or(text.len() as u32, |length| next.start + length as u32);
    Some(item_at(file, next.start).unwrap_or(Span { end: line_end, ..next }))
}

/// What a file's comments silence: for each code, the places.
#[derive(Default)]
pub struct Ignored(FxHashMap<String, Vec<Span>>);

impl Ignored {
    pub fn in_file(file: &SourceFile) -> Ignored {
        let mut ignored = Ignored::default();
        if !file.syntax.text.contains(MARKER) {
            return ignored;
        }
        for comment in file.syntax.comments() {
            for code in codes(file.syntax.slice(comment)) {
                ignored.0.entry(code.to_owned()).or_default().extend(reach(file, comment));
            }
        }
        ignored
    }

    pub fn covers(&self, code: Code, place: Span) -> bool {
        self.0.get(code.name).is_some_and(|reaches| reaches.iter().any(|reach| reach.touches(place.start)))
    }
}

/// Inserts the comment above the attribute or the block that has the diagnostic.
pub fn ignore_fix(diagnostic: &Diagnostic, file: &SourceFile) -> Option<Fix> {
    if file.kind == FileKind::Other || file.syntax.body.json || diagnostic.code == Code::SYNTAX_ERROR {
        return None;
    }
    let text = &file.syntax.text;
    let span = diagnostic.span.before();

    let attribute = file.attribute_around(span).map(|attribute| attribute.span);
    let item = attribute
        .into_iter()
        .chain(file.blocks_around(span).into_iter().rev().map(|block| block.span))
        .find(|item| starts_its_line(text, item.start))?;
    let edit =
        Edit::replace(item.before(), format!("# {MARKER} {}\n{}", diagnostic.code, indentation(text, item.start)));
    Some(Fix { title: format!("Ignore `{}` here", diagnostic.code), kind: FixKind::Choice, edits: vec![edit] })
}
