//! Fixtures of one or more files, as for rules. `$0` is the cursor, and `$1` ends a selection.

mod actions;
mod completion;
mod estates;
mod hover;
mod incremental;
mod navigation;
mod other_languages;
mod policies;
mod rename;
mod restructure;
mod rewrites;
mod typing;
mod views;

use std::path::PathBuf;

use super::Cursor;
use super::actions::{Action, refactors};
use crate::diagnostic::{Edit, apply_edits};
use crate::rules::fixture::{Fixture, root};
use crate::syntax::{Encoding, LineIndex, Span, keep_formatted};
use crate::workspace::{Snapshot, path_of};

struct Scene {
    fixture: Fixture,
    snapshot: Snapshot,
    at: (PathBuf, u32, u32),
}

impl Scene {
    fn new(text: &str) -> Scene {
        let mut fixture = Fixture::new(text);
        let (path, marked) = fixture.files.iter_mut().find(|(_, text)| text.contains("$0")).expect("a cursor");
        let start = marked.find("$0").unwrap();
        *marked = marked.replace("$0", "");
        let at = (path.clone(), start as u32, marked.find("$1").unwrap_or(start) as u32);
        *marked = marked.replace("$1", "");
        let snapshot = fixture.workspace().snapshot();
        snapshot.graph();
        Scene { fixture, snapshot, at }
    }

    fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.snapshot, self.snapshot.source(&self.at.0), self.at.1, self.at.2)
    }

    /// The refactor at the cursor whose title starts with `title`.
    fn refactor(&self, title: &str) -> Option<Action> {
        let cursor = self.cursor();
        Some(refactors(&cursor).into_iter().find(|action| action.title.starts_with(title))?.tried(&cursor))
    }

    /// `file:line text`.
    fn place(&self, span: Span) -> String {
        let path = path_of(span.file);
        let text = self.snapshot.text_of(span.file).unwrap();
        let line = LineIndex::new(text.clone()).position(span.start, Encoding::Utf8).line + 1;
        format!(
            "{}:{line} {}",
            path.strip_prefix(root()).unwrap().to_str().unwrap().replace('\\', "/"),
            &text[span.range()]
        )
    }

    /// `expected` has the files that change.
    #[track_caller]
    fn check_edits(&self, edits: &[Edit], expected: &str) {
        let edited = self.fixture.files.iter().filter_map(|(path, old)| {
            let new = apply_edits(old, edits.iter().filter(|edit| *path_of(edit.span.file) == **path));
            (new != *old).then(|| (path.clone(), keep_formatted(&old.as_str().into(), new)))
        });
        let show = |(path, text): (PathBuf, String)| format!("#- {}\n{text}", path.display());
        let (got, expected): (String, String) =
            (edited.map(show).collect(), Fixture::new(expected).files.into_iter().map(show).collect());
        assert!(got == expected, "got:\n{got}\nexpected:\n{expected}");
    }
}
