//! Asks for every feature at one place, for the typing test and the fuzzer.

use std::path::Path;

use super::*;
use crate::syntax::Span;
use crate::workspace::Snapshot;

fn spans_of_every_feature(cursor: &Cursor) -> Vec<Span> {
    let mut spans = definition::definition(cursor);
    spans.extend(hover::hover(cursor).map(|hover| hover.span));
    for found in completion::complete(cursor).iter() {
        let replaced = found.items.iter().filter_map(|item| item.replaces).chain([found.replaces]);
        spans.extend(replaced.inspect(|span| assert!(span.touches(cursor.offset()))));
    }
    spans.extend(references::references(cursor, true));
    spans.extend(references::highlights(cursor).into_iter().map(|(span, _)| span));
    spans.extend(rename::rename(cursor, "renamed").into_iter().flatten().map(|edit| edit.span));
    spans.extend(
        actions::refactors(cursor)
            .into_iter()
            .flat_map(|action| action.tried(cursor).edits.unwrap_or_default())
            .map(|edit| edit.span),
    );
    spans.extend(ranges::selections(cursor));
    spans.extend(ranges::folds(cursor).into_iter().map(|fold| fold.span));
    spans.extend(highlighting::classes(cursor).into_iter().map(|(span, _)| span));
    spans.extend(links::links(cursor).into_iter().map(|link| link.span));
    spans.extend(lenses::reference_counts(cursor).into_iter().map(|lens| lens.span));
    spans.extend(other_languages::verdicts(cursor).into_iter().map(|lens| lens.span));
    spans.extend(outline::outline(&cursor.file).into_iter().flat_map(|item| [item.span, item.name_span]));
    let hints = inlay_hints::inlay_hints(cursor, Default::default()).into_iter();
    spans.extend(hints.map(|hint| Span::new(cursor.selection.file, hint.offset, hint.offset)));
    signature::signature_help(cursor);
    spans
}

/// No answer may lie outside its file's text.
pub fn check(snapshot: &Snapshot, path: &Path, offset: usize) {
    let cursor = Cursor::new(snapshot, snapshot.source(path), offset as u32, offset as u32);
    for span in spans_of_every_feature(&cursor) {
        assert!(
            snapshot.text_of(span.file).unwrap().get(span.range()).is_some(),
            "{span:?} after {:?}",
            &cursor.text()[..offset]
        );
    }
}
