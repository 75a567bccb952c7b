//! Edits that keep a file's layout.

use std::fmt::Display;

use super::Edit;
use crate::config::SourceFile;
use crate::syntax::{FileId, Span, TokenKind};
use crate::value::Type;

pub(super) fn line_start(text: &str, offset: u32) -> u32 {
    text[..offset as usize].rfind('\n').map_or(0, |at| at as u32 + 1)
}

/// The blanks that start the line with `offset`.
pub fn indentation(text: &str, offset: u32) -> &str {
    let line = &text[line_start(text, offset) as usize..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Puts text around an expression.
pub fn wrapping(span: Span, before: &str, after: &str) -> [Edit; 2] {
    [Edit::replace(span.before(), before), Edit::replace(span.after(), after)]
}

/// An empty value of a type, for the user to replace.
pub fn placeholder(ty: &Type) -> &'static str {
    match ty {
        Type::Number => "0",
        Type::Bool => "false",
        Type::String => "\"\"",
        _ if ty.is_sequence() => "[]",
        _ if ty.is_mapping() => "{}",
        _ => "null",
    }
}

/// The text with one space for each run of blanks and line ends.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Adds top-level blocks after a blank line at the end of a file, which has the text `old`.
pub fn append_blocks(file: FileId, old: &str, blocks: &str) -> Edit {
    let gap = match old {
        _ if old.trim().is_empty() => "",
        _ if old.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    Edit::replace(Span::new(file, old.len() as u32, old.len() as u32), format!("{gap}{}\n", blocks.trim_end()))
}

/// A formatted `moved` block, with no line end after it.
pub fn moved_block(from: impl Display, to: impl Display) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

/// Removes an item with its comma, and its line if nothing else is on it.
pub fn remove_item_in(text: &str, item: Span) -> Edit {
    let before = &text[..item.start as usize];
    let after = &text[item.end as usize..];
    let comma = after.trim_start_matches([' ', '\t']).strip_prefix(',');
    let mut head = before;
    let mut tail = comma.unwrap_or(after).trim_start_matches([' ', '\t']);
    let line_start = before.trim_end_matches([' ', '\t']);
    let next_line = |text: &'_ str| {
        text.strip_prefix("\r\n").or(text.strip_prefix('\n')).or(text.is_empty().then_some("")).map(str::len)
    };
    if let Some(rest) = next_line(tail)
        && (line_start.trim_start_matches('\u{feff}').is_empty() || line_start.ends_with('\n'))
    {
        (head, tail) = (line_start, &tail[tail.len() - rest..]);
        // One of the blank lines around it goes too.
        let blank_before = head.strip_suffix("\r\n").or(head.strip_suffix('\n')).filter(|above| above.ends_with('\n'));
        match (blank_before, next_line(tail)) {
            (Some(above), _) if tail.is_empty() || tail.trim_start_matches([' ', '\t']).starts_with('}') => {
                head = above
            }
            (_, Some(rest))
                if blank_before.is_some() || head.trim_end().is_empty() || head.trim_end().ends_with('{') =>
            {
                tail = &tail[tail.len() - rest..]
            }
            _ => {}
        }
    } else if comma.is_none() && line_start.ends_with(',') {
        (head, tail) = (&line_start[..line_start.len() - 1], after);
    }
    Edit::replace(Span::new(item.file, head.len() as u32, (text.len() - tail.len()) as u32), "")
}

/// Adds `lines` as the last item between the braces of a block or an object.
pub fn add_item_in(text: &str, braces: Span, is_object: bool, lines: &str) -> Option<Edit> {
    let inner = text[braces.range()].strip_prefix('{')?.strip_suffix('}')?;
    let outer = indentation(text, braces.start);
    let content = inner.trim();
    let span =
        |from: usize, to: usize| Span::new(braces.file, braces.start + 1 + from as u32, braces.start + 1 + to as u32);
    let indent = match inner.contains('\n') && !content.is_empty() {
        true => indentation(text, span(inner.len() - inner.trim_start().len(), 0).start).to_owned(),
        false => format!("{outer}  "),
    };
    let added: String =
        lines.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("\n{indent}{line}") }).collect();
    let end = inner.trim_end().len();
    Some(match (inner[end..].contains('\n'), content) {
        (true, _) => Edit::replace(span(end, end), added),
        (_, "") => Edit::replace(span(0, inner.len()), format!("{added}\n{outer}")),
        _ if is_object && !lines.contains('\n') => {
            Edit::replace(span(end, end), format!("{} {lines}", if content.ends_with(',') { "" } else { "," }))
        }
        _ => Edit::replace(span(0, inner.len()), format!("\n{indent}{content}{added}\n{outer}")),
    })
}

/// Whole blocks, with the comments directly above them and the one that ends their last line.
pub fn with_comments(file: &SourceFile, blocks: Span) -> Span {
    let text = &file.syntax.text;
    let mut span = blocks;
    for (_, comment) in file.syntax.tokens_before(blocks.start).filter(|(kind, _)| kind.is_comment()) {
        let above = text[..comment.start as usize].trim_start_matches('\u{feff}');
        let starts_a_line = above.is_empty() || above.ends_with('\n');
        if !starts_a_line || !matches!(&text[comment.end as usize..span.start as usize], "\n" | "\r\n") {
            break;
        }
        span.start = comment.start;
    }
    match file.syntax.tokens_from(blocks.end).find(|(kind, _)| *kind != TokenKind::Space) {
        Some((kind, comment)) if kind.is_comment() => span.to(comment),
        _ => span,
    }
}

/// Removes items with their lines. Neighbours go in one edit, as each would also take the blank line between them.
pub fn removals(file: &SourceFile, mut items: Vec<Span>) -> Vec<Edit> {
    let text = &file.syntax.text;
    items.sort();
    let neighbours = items.chunk_by(|a, b| text[a.end as usize..b.start as usize].trim().is_empty());
    neighbours.map(|items| remove_item_in(text, items[0].to(items[items.len() - 1]))).collect()
}
