//! Types a module a character at a time, and asks for every feature at the cursor.

use std::path::Path;
use std::sync::Arc;

use crate::config::FileKind;
use crate::ide::*;
use crate::syntax::Span;
use crate::workspace::{Disk, Options, RealDisk, Snapshot, Workspace};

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
    spans.extend(actions::refactors(cursor).into_iter().flat_map(|action| action.edits).map(|edit| edit.span));
    spans.extend(ranges::selections(cursor));
    spans.extend(ranges::folds(cursor).into_iter().map(|fold| fold.span));
    spans.extend(highlighting::classes(cursor).into_iter().map(|(span, _)| span));
    spans.extend(links::links(cursor).into_iter().map(|link| link.span));
    spans.extend(lenses::reference_counts(cursor).into_iter().map(|lens| lens.span));
    spans.extend(outline::outline(&cursor.file).into_iter().flat_map(|item| [item.span, item.name_span]));
    let hints = inlay_hints::inlay_hints(cursor, Default::default()).into_iter();
    spans.extend(hints.map(|hint| Span::new(cursor.selection.file, hint.offset, hint.offset)));
    signature::signature_help(cursor);
    spans
}

fn check(snapshot: &Snapshot, path: &Path, offset: usize) {
    let cursor = Cursor::new(snapshot, snapshot.source(path), offset as u32, offset as u32);
    for span in spans_of_every_feature(&cursor) {
        assert!(
            snapshot.text_of(span.file).unwrap().get(span.range()).is_some(),
            "{span:?} after {:?}",
            &cursor.text()[..offset]
        );
    }
}

/// `TYPED_FOLDER` names another folder to type, in place of the one that is kept for this.
#[test]
fn no_feature_panics_or_leaves_the_text() {
    let folder =
        std::env::var("TYPED_FOLDER").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/typed").into());
    let workspace = Workspace::new(vec![folder.clone().into()], Options::default());
    let mut seed: u32 = 1;
    let files = RealDisk.walk(folder.as_ref()).into_iter();
    let files: Vec<_> = files
        .filter(|path| FileKind::of(path) != FileKind::Other || path.extension().is_some_and(|kind| kind == "tftpl"))
        .collect();
    assert!(!files.is_empty());
    for path in files {
        let whole = std::fs::read_to_string(&path).unwrap();
        for (offset, _) in whole.char_indices() {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            // By turns at the end of the file, and in a line with the rest already below it.
            let below = whole[offset..].find('\n').filter(|_| seed >> 31 == 0).map_or("", |end| &whole[offset + end..]);
            workspace.set_text(&path, Some(Arc::from([&whole[..offset], below].concat())));
            check(&workspace.snapshot(), &path, offset);
        }
        workspace.set_text(&path, None);
    }
}
