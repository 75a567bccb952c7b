//! Edits that several features make.

use std::fmt::Display;

use crate::config::SourceFile;
use crate::rules::Edit;
use crate::syntax::{self, FileId, Span};

/// Puts whole blocks after the one at `block`.
pub(super) fn blocks_after(file: &SourceFile, block: Span, blocks: &str) -> Edit {
    let rest = &file.syntax.text[block.end as usize..];
    let line_end = block.end + rest.find(['\r', '\n']).unwrap_or(rest.len()) as u32;
    Edit::replace(Span::new(block.file, line_end, line_end), format!("\n\n{}", formatted(blocks).trim_end()))
}

/// Removes an argument or a top-level block with its lines; the block with the blank line above.
pub(super) fn remove_lines(file: &SourceFile, item: Span) -> Edit {
    let text = &file.syntax.text;
    let before = text[..item.start as usize].trim_end_matches([' ', '\t']);
    let mut lines = text[item.end as usize..].split_inclusive('\n');
    let (mut start, mut end) = (before.len(), item.end as usize + lines.next().map_or(0, str::len));
    if start == item.start as usize {
        match lines.next().filter(|line| line.trim().is_empty()) {
            Some(blank) => end += blank.len(),
            None => {
                start -=
                    before.split_inclusive('\n').next_back().filter(|line| line.trim().is_empty()).map_or(0, str::len)
            }
        }
    }
    Edit::replace(Span::new(item.file, start as u32, end as u32), "")
}

/// Generated arguments or blocks, as the formatter would have them.
pub(super) fn formatted(text: &str) -> String {
    syntax::format(&syntax::parse(FileId::NONE, text.into())).unwrap_or_else(|_| text.to_owned())
}

pub(super) fn moved_block(from: impl Display, to: impl Display) -> String {
    format!("moved {{\nfrom = {from}\nto = {to}\n}}\n\n")
}

/// `wanted`, or that with a number if it `is_taken`.
pub(super) fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
