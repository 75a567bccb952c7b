//! Between offsets and the protocol's positions, for one snapshot.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::*;

use super::capabilities::ClientSupport;
use super::documents::Documents;
use super::settings::Settings;
use crate::config::FileKind;
use crate::diagnostic::{Edit, Severity, Tag, apply_edits};
use crate::ide::Cursor;
use crate::ide::markup::{self, Part};
use crate::syntax::{FileId, LineColumn, LineIndex, Span, keep_formatted};
use crate::workspace::{Snapshot, file_id, path_of};

#[derive(Clone)]
pub struct View {
    pub snapshot: Snapshot,
    pub documents: Documents,
    pub editor: Arc<ClientSupport>,
    pub settings: Arc<Settings>,
    pub(super) lines: RefCell<FxHashMap<FileId, Arc<LineIndex>>>,
}

impl View {
    pub fn lines(&self, file: FileId) -> Arc<LineIndex> {
        let index = || Arc::new(LineIndex::new(self.snapshot.text_of(file).unwrap_or_default()));
        self.lines.borrow_mut().entry(file).or_insert_with(index).clone()
    }

    pub fn cursor_over(&self, uri: &Url, range: Range) -> Option<Cursor<'_>> {
        let path = self.documents.path(uri)?;
        let lines = self.lines(file_id(&path));
        let offset =
            |at: Position| lines.offset(LineColumn { line: at.line, column: at.character }, self.editor.encoding);
        let start = offset(range.start);
        let end = offset(range.end);
        Some(Cursor::new(&self.snapshot, self.snapshot.source(&path), start.min(end), end.max(start)))
    }

    pub fn cursor(&self, at: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        self.cursor_over(&at.text_document.uri, Range::new(at.position, at.position))
    }

    /// At the start of a document, for what is asked of all of it.
    pub fn cursor_in(&self, document: &TextDocumentIdentifier) -> Option<Cursor<'_>> {
        self.cursor_over(&document.uri, Range::default())
    }

    pub fn position(&self, file: FileId, offset: u32) -> Position {
        let LineColumn { line, column } = self.lines(file).position(offset, self.editor.encoding);
        Position::new(line, column)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.file, span.start), self.position(span.file, span.end))
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        Some(Location::new(self.documents.uri(&path_of(span.file))?, self.range(span)))
    }

    pub fn locations(&self, spans: impl IntoIterator<Item = Span>) -> Vec<Location> {
        spans.into_iter().filter_map(|span| self.location(span)).collect()
    }

    /// `formats` is the capability that lists the formats which the editor shows there.
    pub fn markup(&self, parts: &[Part], formats: &str) -> MarkupContent {
        let locate = |span: Span| {
            let Location { uri, range } = self.location(span)?;
            let line = range.start.line + 1;
            Some((format!("{}:{line}", self.snapshot.name_of_root(&path_of(span.file))), format!("{uri}#L{line}")))
        };
        let markdown = self.editor.lists(formats, "markdown");
        MarkupContent {
            kind: if markdown { MarkupKind::Markdown } else { MarkupKind::PlainText },
            value: markup::render(parts, markdown, &locate),
        }
    }

    pub fn diagnostic(&self, found: &crate::diagnostic::Diagnostic) -> Diagnostic {
        let related = found.related.iter().filter_map(|related| {
            Some(DiagnosticRelatedInformation {
                location: self.location(related.span)?,
                message: related.message.clone(),
            })
        });
        let tag = |tag| if tag == Tag::Unused { DiagnosticTag::UNNECESSARY } else { DiagnosticTag::DEPRECATED };
        Diagnostic {
            range: self.range(found.span),
            severity: Some(match found.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(found.code.to_string())),
            source: Some("tfsight".into()),
            message: found.full_message(),
            related_information: (!found.related.is_empty()).then(|| related.collect()),
            tags: found.tag.map(|found| vec![tag(found)]),
            ..Default::default()
        }
    }

    /// Names each document's version where the editor can check it. A file that does not exist is created.
    pub fn workspace_edit<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> WorkspaceEdit {
        let mut by_file: BTreeMap<FileId, Vec<&Edit>> = BTreeMap::new();
        edits.into_iter().for_each(|edit| by_file.entry(edit.span.file).or_default().push(edit));
        let is_new = |file: &&FileId| self.editor.creates_files() && self.snapshot.text_of(**file).is_none();
        let created: Vec<Url> =
            by_file.keys().filter(is_new).filter_map(|it| self.documents.uri(&path_of(*it))).collect();
        let documents = by_file.into_iter().filter_map(|(file, edits)| {
            let path = path_of(file);
            let version = self.documents.get(&path).map(|document| document.version);
            Some((
                OptionalVersionedTextDocumentIdentifier { uri: self.documents.uri(&path)?, version },
                self.text_edits(file, edits),
            ))
        });
        if created.is_empty() && !self.editor.has("workspace/workspaceEdit/documentChanges") {
            return WorkspaceEdit::new(documents.map(|(document, edits)| (document.uri, edits)).collect());
        }
        let versioned = |(text_document, edits): (_, Vec<TextEdit>)| TextDocumentEdit {
            text_document,
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        let create = |uri| ResourceOp::Create(CreateFile { uri, options: None, annotation_id: None });
        let creations = created.into_iter().map(create).map(DocumentChangeOperation::Op);
        let operations = creations.chain(documents.map(versioned).map(DocumentChangeOperation::Edit));
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(operations.collect())),
            ..Default::default()
        }
    }

    /// A file that was formatted stays so.
    fn text_edits(&self, file: FileId, mut edits: Vec<&Edit>) -> Vec<TextEdit> {
        let old = self.snapshot.text_of(file).unwrap_or_default();
        if FileKind::of(&path_of(file)) != FileKind::Other && !old.is_empty() {
            let edited = apply_edits(&old, edits.iter().copied());
            let formatted = keep_formatted(&old, edited.clone());
            if formatted != edited {
                return self.line_edits(file, &old, &formatted);
            }
        }
        edits.sort_by_key(|edit| edit.span);
        edits.into_iter().map(|edit| TextEdit::new(self.range(edit.span), edit.text_for(&old))).collect()
    }

    /// The edits of whole lines that turn `old`, the file's text, into `new`.
    pub fn line_edits(&self, file: FileId, old: &str, new: &str) -> Vec<TextEdit> {
        let [before, after] =
            [old, new].map(|text| text.trim_start_matches('\u{feff}').split_inclusive('\n').collect::<Vec<_>>());
        let mut starts = vec![(old.len() - old.trim_start_matches('\u{feff}').len()) as u32];
        before.iter().for_each(|line| starts.push(starts[starts.len() - 1] + line.len() as u32));
        let changes = similar::capture_diff_slices(similar::Algorithm::Myers, &before, &after)
            .into_iter()
            .filter(|change| change.tag() != similar::DiffTag::Equal);
        let edit = |change: similar::DiffOp| {
            let span = Span::new(file, starts[change.old_range().start], starts[change.old_range().end]);
            TextEdit::new(self.range(span), after[change.new_range()].concat())
        };
        changes.map(edit).collect()
    }
}
