//! Fixes, and applying their edits to a text.

use std::collections::BTreeSet;

use crate::syntax::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub kind: FixKind,
    /// Their text has `\n` for line ends; [`Edit::text_for`] adapts it to a file.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FixKind {
    /// The plan stays the same, or an error becomes its only possible meaning.
    Safe,
    /// Most likely what was meant.
    Unsafe,
    /// One of several, among which only the user can choose.
    Choice,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    /// The new text with the line ends of `file_text`. For an empty file, it keeps its own.
    pub fn text_for(&self, file_text: &str) -> String {
        if file_text.is_empty() {
            return self.text.clone();
        }
        let text = self.text.replace("\r\n", "\n");
        if file_text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }
}

/// The edits of as many of the fixes as can be applied together, each fix whole or not at all.
pub fn compatible_edits<'f>(fixes: impl IntoIterator<Item = &'f Fix>) -> Vec<&'f Edit> {
    let mut accepted = Vec::new();
    let mut taken = BTreeSet::new();
    for fix in fixes {
        // What is taken does not overlap, so only the last span that starts before an edit's end can reach it.
        let is_free = |edit: &Edit| {
            let last: Option<&Span> = taken.range(..=Span::new(edit.span.file, edit.span.end, u32::MAX)).next_back();
            last.is_none_or(|other| !other.overlaps(edit.span))
        };
        if fix.edits.iter().all(is_free) {
            taken.extend(fix.edits.iter().map(|edit| edit.span));
            accepted.extend(&fix.edits);
        }
    }
    accepted
}

/// `text` with edits that do not overlap.
pub fn apply_edits<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let mut result = String::new();
    let mut copied = 0;
    for edit in edits {
        result.push_str(text.get(copied..edit.span.start as usize).unwrap_or_default());
        result.push_str(&edit.text_for(text));
        copied = copied.max(edit.span.end as usize);
    }
    result + text.get(copied..).unwrap_or_default()
}
