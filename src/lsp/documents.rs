//! The documents that the editor has open, and the paths that they go by.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, TextDocumentItem, Url};

use crate::paths::in_real_case;
use crate::syntax::Encoding;
use crate::workspace::normalize;

/// A buffer that is no file is a module of its own under this folder, which does not exist.
const UNSAVED_FOLDER: &str = if cfg!(windows) { r"C:\tfsight-unsaved" } else { "/tfsight-unsaved" };

#[derive(Clone)]
pub struct Document {
    /// The URI as the editor spells it.
    pub uri: Url,
    pub version: i32,
    text: Rope,
}

/// Cheap to clone, so that a request can keep the versions that it was made for.
#[derive(Clone, Default)]
pub struct Documents {
    open: Arc<FxHashMap<PathBuf, Document>>,
    unsaved_count: u32,
    /// Goes up with each change.
    pub generation: u64,
}

pub fn file_path(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    Some(in_real_case(normalize(&uri.to_file_path().ok()?)))
}

impl Documents {
    pub fn path(&self, uri: &Url) -> Option<PathBuf> {
        let open = self.open.iter().find(|(_, document)| document.uri == *uri);
        open.map(|(path, _)| path.clone()).or_else(|| file_path(uri))
    }

    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.get(path).map(|document| document.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.open.get(path)
    }

    fn changing(&mut self) -> &mut FxHashMap<PathBuf, Document> {
        self.generation += 1;
        Arc::make_mut(&mut self.open)
    }

    pub fn open(&mut self, item: &TextDocumentItem) -> PathBuf {
        let path = self.path(&item.uri).unwrap_or_else(|| {
            self.unsaved_count += 1;
            let name = match item.language_id.as_str() {
                language if language.ends_with("vars") => "terraform.tfvars",
                language if language.ends_with("template") => "main.tftpl",
                language if language.ends_with("test") => "main.tftest.hcl",
                _ => "main.tf",
            };
            Path::new(UNSAVED_FOLDER).join(self.unsaved_count.to_string()).join(name)
        });
        let document = Document { uri: item.uri.clone(), version: item.version, text: Rope::from_str(&item.text) };
        self.changing().insert(path.clone(), document);
        path
    }

    /// The new text; absent if the document is not open.
    pub fn change(
        &mut self,
        path: &Path,
        version: i32,
        changes: &[TextDocumentContentChangeEvent],
        encoding: Encoding,
    ) -> Option<Arc<str>> {
        let document = self.changing().get_mut(path)?;
        document.version = version;
        for change in changes {
            let text = &mut document.text;
            let Some(range) = change.range else {
                *text = Rope::from_str(&change.text);
                continue;
            };
            let start = char_index(text, range.start, encoding);
            let end = char_index(text, range.end, encoding);
            text.remove(start.min(end)..end.max(start));
            text.insert(start.min(end), &change.text);
        }
        Some(String::from(&document.text).into())
    }

    pub fn close(&mut self, path: &Path) {
        self.changing().remove(path);
    }
}

/// A position past the end of its line or of the text stands for that end.
fn char_index(text: &Rope, position: Position, encoding: Encoding) -> usize {
    let Some(line) = text.get_line(position.line as usize) else { return text.len_chars() };
    let mark = usize::from(position.line == 0 && line.get_char(0) == Some('\u{feff}'));
    let mut column = 0;
    let before = line.chars().skip(mark).take_while(|&c| {
        column += encoding.width(c);
        column <= position.character as usize && !matches!(c, '\n' | '\r')
    });
    text.line_to_char(position.line as usize) + mark + before.count()
}
