//! Spans as files, lines and columns.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::cli::diff::secrets_of;
use crate::paths::{slashed, way_to};
use crate::syntax::{Encoding, FileId, LineIndex, Span};
use crate::workspace::{Snapshot, path_of};

pub struct Places<'s> {
    snapshot: &'s Snapshot,
    working_directory: PathBuf,
    files: RefCell<FxHashMap<FileId, Rc<FileView>>>,
}

pub struct FileView {
    /// The path from the working directory, with `/` as its separator.
    pub name: String,
    pub text: Arc<str>,
    pub lines: LineIndex,
    secrets: OnceCell<Vec<Span>>,
}

pub fn relative(path: &Path, base: &Path) -> String {
    slashed(&way_to(path, base))
}

impl<'s> Places<'s> {
    pub fn new(snapshot: &'s Snapshot) -> std::io::Result<Places<'s>> {
        Ok(Places { snapshot, working_directory: std::env::current_dir()?, files: RefCell::default() })
    }

    pub fn file(&self, id: FileId) -> Rc<FileView> {
        let view = || {
            let text = self.snapshot.text_of(id).unwrap_or_default();
            Rc::new(FileView {
                name: relative(&path_of(id), &self.working_directory),
                lines: LineIndex::new(text.clone()),
                text,
                secrets: OnceCell::new(),
            })
        };
        self.files.borrow_mut().entry(id).or_insert_with(view).clone()
    }

    /// True if the text at `span` may spell out a sensitive value.
    pub fn holds_secret(&self, span: Span) -> bool {
        let file = self.file(span.file);
        let secrets = file.secrets.get_or_init(|| secrets_of(self.snapshot, &path_of(span.file)));
        secrets.iter().any(|secret| secret.overlaps(span))
    }

    /// The line and column of each end, from 1 and in characters.
    pub fn ends(&self, span: Span) -> [(u32, u32); 2] {
        let file = self.file(span.file);
        [span.start, span.end]
            .map(|offset| file.lines.position(offset, Encoding::Characters))
            .map(|at| (at.line + 1, at.column + 1))
    }

    pub fn label(&self, span: Span) -> String {
        let [(line, column), _] = self.ends(span);
        format!("{}:{line}:{column}", self.file(span.file).name)
    }
}
