//! Byte offsets to and from lines and columns.

use std::ops::Range;
use std::sync::Arc;

use super::BOM;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Characters,
}

impl Encoding {
    pub fn width(self, c: char) -> usize {
        match self {
            Encoding::Utf8 => c.len_utf8(),
            Encoding::Utf16 => c.len_utf16(),
            Encoding::Characters => 1,
        }
    }
}

/// Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// Lines end as in LSP, at LF, CRLF or CR. A byte order mark takes no column.
#[derive(Clone, Debug)]
pub struct LineIndex {
    text: Arc<str>,
    starts: Vec<u32>,
    /// There is one after each character of several bytes, so that a long line need not be counted through.
    marks: Vec<Mark>,
}

/// An offset, and the length of all the text before it in the other encodings.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    offset: u32,
    utf16: u32,
    characters: u32,
}

impl LineIndex {
    pub fn new(text: Arc<str>) -> LineIndex {
        let bytes = text.as_bytes();
        let mut starts = vec![if text.starts_with(BOM) { 3 } else { 0 }];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if !bytes[at..].starts_with(b"\r\n") {
                starts.push(at as u32 + 1);
            }
        }
        let mut marks = Vec::new();
        let mut last = Mark::default();
        let wide = (!text.is_ascii()).then(|| text.char_indices().filter(|(_, c)| !c.is_ascii()));
        for (at, c) in wide.into_iter().flatten() {
            let plain = at as u32 - last.offset;
            let utf16 = last.utf16 + plain + c.len_utf16() as u32;
            let characters = last.characters + plain + 1;
            last = Mark { offset: (at + c.len_utf8()) as u32, utf16, characters };
            marks.push(last);
        }
        LineIndex { text, starts, marks }
    }

    fn length_before(&self, offset: usize, encoding: Encoding) -> u32 {
        let passed = &self.marks[..self.marks.partition_point(|mark| mark.offset as usize <= offset)];
        let mark = passed.last().copied().unwrap_or_default();
        let at_mark = match encoding {
            Encoding::Utf8 => mark.offset,
            Encoding::Utf16 => mark.utf16,
            Encoding::Characters => mark.characters,
        };
        at_mark + (offset as u32 - mark.offset)
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        let following = self.starts.partition_point(|&start| start <= offset);
        following.saturating_sub(1) as u32
    }

    /// The bytes of a line without its line break; past the last line, the end of the text.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let start_of = |line: usize| self.starts.get(line).map_or(self.text.len(), |&at| at as usize);
        let start = start_of(line as usize);
        let text = &self.text[start..start_of(line as usize + 1)];
        start..start + text.trim_end_matches(['\r', '\n']).len()
    }

    pub fn position(&self, offset: u32, encoding: Encoding) -> LineColumn {
        let line = self.line_of(offset);
        let range = self.line_range(line);
        let end = self.text.floor_char_boundary(offset as usize).clamp(range.start, range.end);
        LineColumn { line, column: self.length_before(end, encoding) - self.length_before(range.start, encoding) }
    }

    /// A position past the end of its line or of the text stands for that end.
    pub fn offset(&self, position: LineColumn, encoding: Encoding) -> u32 {
        let range = self.line_range(position.line);
        let mut column = 0;
        for (at, c) in self.text[range.clone()].char_indices() {
            column += encoding.width(c);
            if column > position.column as usize {
                return (range.start + at) as u32;
            }
        }
        range.end as u32
    }
}
