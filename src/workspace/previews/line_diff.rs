//! Where a file differs from an earlier text of it.

use std::sync::Arc;

use similar::{DiffOp, DiffTag, TextDiff};

use crate::syntax::{LineIndex, Span};

pub struct LineDiff {
    operations: Vec<DiffOp>,
    old_lines: LineIndex,
    new_lines: LineIndex,
    new: Arc<str>,
}

impl LineDiff {
    pub fn new(old: Arc<str>, new: Arc<str>) -> LineDiff {
        let operations = TextDiff::from_lines(&*old, &*new).ops().to_vec();
        LineDiff { operations, old_lines: LineIndex::new(old), new_lines: LineIndex::new(new.clone()), new }
    }

    /// The place where a part of the old text would be now.
    pub fn gap_left_by(&self, old: Span) -> Option<Span> {
        let line = self.old_lines.line_of(old.start) as usize;
        let operation = self.operations.iter().find(|operation| operation.old_range().contains(&line))?;
        let start = self.new_lines.line_range(operation.new_range().start as u32).start as u32;
        Some(Span::new(old.file, start, start))
    }

    /// The first line of `span` that was edited, or next to which lines of it were deleted.
    pub fn edited_part(&self, span: Span) -> Option<Span> {
        let [first, last] = [span.start, span.end].map(|offset| self.new_lines.line_of(offset) as usize);
        let line = self.operations.iter().find_map(|operation| match (operation.tag(), operation.new_range()) {
            (DiffTag::Equal, _) => None,
            (DiffTag::Delete, lines) => (first < lines.start && lines.start <= last).then_some(lines.start),
            (_, lines) => (lines.start <= last && first < lines.end).then_some(lines.start.max(first)),
        })?;
        let line = self.new_lines.line_range(line as u32);
        let start = line.start.max(span.start as usize);
        let end = line.end.min(span.end as usize);
        let text = self.new.get(start..end)?;
        let start = (end - text.trim_start().len()) as u32;
        Some(Span::new(span.file, start, start + text.trim().len() as u32))
    }
}
