//! After any changes, made without waiting for it, a server shows what a fresh one does.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::editor::Editor;
use crate::random_changes::{Change, PATHS, TEXTS, change, seeded};

/// The text of each open document, both by their positions in the lists.
type Open = BTreeMap<usize, usize>;

fn apply(change: &Change, editor: &mut Editor, open: &mut Open) {
    match *change {
        Change::Type(path, text) if open.insert(path, text).is_some() => {
            editor.edit(PATHS[path], [0, 0, 99, 0], TEXTS[text])
        }
        Change::Type(path, text) => editor.open(PATHS[path], TEXTS[text]),
        Change::Close(path) if open.remove(&path).is_some() => {
            editor.notify("textDocument/didClose", editor.document(PATHS[path]))
        }
        // The server has to notice these by itself.
        _ => _ = change.on_disk(editor.folder.path()),
    }
}

fn shown_by_a_fresh_server(beside: &Editor, open: &Open) -> BTreeMap<String, Vec<Value>> {
    let capabilities =
        json!({"workspace": {"inlayHint": {"refreshSupport": true}}, "window": {"workDoneProgress": true}});
    let mut fresh = Editor::initialize(beside.folder.clone(), json!({"capabilities": capabilities}));
    open.iter().for_each(|(&path, &text)| fresh.open(PATHS[path], TEXTS[text]));
    fresh.notify("initialized", json!({}));
    fresh.await_message("workspace/inlayHint/refresh");
    fresh.kill_server();
    fresh.shown()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn incremental_equals_from_scratch(bursts in prop::collection::vec(prop::collection::vec(change(), 1..8), 6)) {
        let (mut editor, mut open) = (Editor::start(&[]), Open::new());
        for burst in &bursts {
            burst.iter().for_each(|change| apply(change, &mut editor, &mut open));
            editor.await_shown(&shown_by_a_fresh_server(&editor, &open));
        }
    }
}
