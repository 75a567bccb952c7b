//! The output of `--diff`, which leaves out the lines that hold a sensitive value.

use std::ops::Range;
use std::path::Path;

use similar::{DiffOp, TextDiff};

use crate::config::FileKind;
use crate::syntax::Span;
use crate::workspace::Snapshot;

const CONTEXT_LINES: usize = 3;

/// The parts of the file that no report may show.
pub fn secrets_of(snapshot: &Snapshot, path: &Path) -> Vec<Span> {
    if FileKind::of(path) == FileKind::Other { Vec::new() } else { snapshot.secret_spans(&snapshot.source(path)) }
}

/// `secrets` are in the old text. What is left out of the diff is noted on standard error.
pub fn unified([old, new]: [&str; 2], [old_name, new_name]: [&str; 2], secrets: &[Span]) -> String {
    let diff = TextDiff::from_lines(old, new);
    let line_starts: Vec<usize> =
        diff.iter_old_slices().scan(0, |at, line| Some(std::mem::replace(at, *at + line.len()))).collect();
    let bytes =
        |lines: Range<usize>| [lines.start, lines.end].map(|line| line_starts.get(line).copied().unwrap_or(old.len()));
    let shows_a_secret = |ops: &[DiffOp]| {
        ops.iter()
            .map(|op| bytes(op.old_range()))
            .any(|[start, end]| secrets.iter().any(|secret| start < secret.range().end && secret.range().start < end))
    };
    let needs_care = diff.grouped_ops(CONTEXT_LINES).iter().any(|hunk| shows_a_secret(hunk));
    let mut unified = diff.unified_diff();
    unified.context_radius(if needs_care { 0 } else { CONTEXT_LINES });
    let (hidden, shown): (Vec<_>, Vec<_>) = unified.iter_hunks().partition(|hunk| shows_a_secret(hunk.ops()));
    for first in hidden.iter().filter_map(|hunk| hunk.ops().first()) {
        let line = first.old_range().start + 1;
        eprintln!("note: a change at line {line} of {new_name} is not shown, as the line may hold a sensitive value");
    }
    if shown.is_empty() {
        return String::new();
    }
    let hunks: String = shown.iter().map(ToString::to_string).collect();
    format!("--- {old_name}\n+++ {new_name}\n{hunks}")
}
