//! The commands that run a workspace's tests and write a first one.

use std::path::{Path, PathBuf};

use anyhow::Context;
use rayon::prelude::*;
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::actions::command_action;
use super::command_names::WRITE_TEST;
use super::commands::{Arguments, module_folder};
use super::convert::View;
use crate::config::FileKind;
use crate::ide::Cursor;
use crate::testing::RunReport;

const FIRST_TEST: &str = "tests/main.tftest.hcl";

/// The verdicts of the test file or of the module that `uri` names, or without one those of the whole workspace.
pub fn run_tests(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let snapshot = &view.snapshot;
    let asked = arguments.uri.as_ref().and_then(|uri| view.documents.path(uri));
    let of_module = |dir: &Path| {
        let files = snapshot.test_files_of(&snapshot.setup(dir));
        files.into_iter().map(|file| (dir.to_owned(), file)).collect::<Vec<_>>()
    };
    let files: Vec<(PathBuf, PathBuf)> = match asked {
        Some(file) if FileKind::of(&file) == FileKind::Test => {
            Vec::from_iter(snapshot.tested_by(&file).zip(Some(file)))
        }
        Some(_) => of_module(&module_folder(view, arguments)?),
        None => snapshot.modules_with_tests().iter().flat_map(|dir| of_module(dir)).collect(),
    };
    let reports: Vec<_> =
        files.par_iter().map(|(dir, file)| snapshot.run_tests(dir, file)).collect::<Result<_, _>>()?;
    let as_json = |report: &RunReport| {
        let messages = report.messages.iter();
        let messages = messages.map(|it| json!({"message": it.full_message(), "location": view.location(it.span)}));
        json!({
            "location": view.location(report.header),
            "run": report.name,
            "status": report.status.word(),
            "messages": messages.collect::<Value>(),
        })
    };
    Ok(json!({ "runs": reports.iter().flat_map(|runs| runs.iter()).map(as_json).collect::<Value>() }))
}

/// It is offered in a module that has no test file yet.
pub fn offer_a_first_test(view: &View, cursor: &Cursor, uri: &Url) -> Option<CodeAction> {
    let dir = &cursor.module.dir;
    let is_untested = cursor.file.kind == FileKind::Configuration
        && view.snapshot.origin_of(dir) == crate::config::ModuleOrigin::Local
        && view.snapshot.test_files_in(dir, dir.join(FIRST_TEST).parent()?).is_empty()
        && view.snapshot.setup_at_once(dir).test_files.is_empty();
    let title = "Write a first test from the plan";
    (is_untested && view.editor.creates_files())
        .then(|| command_action(title, CodeActionKind::SOURCE, WRITE_TEST, json!({ "uri": uri })))
}

/// The `uri` of the new file, and the `edit` that creates it.
pub fn first_test(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let dir = module_folder(view, arguments)?;
    let path = dir.join(FIRST_TEST);
    anyhow::ensure!(view.snapshot.source(&path).is_missing, "{} exists already", path.display());
    let uri = view.documents.uri(&path).context("the module is in no folder")?;
    let text = TextEdit::new(Range::default(), view.snapshot.first_test(&dir, &path));
    let text_document = OptionalVersionedTextDocumentIdentifier { uri: uri.clone(), version: None };
    let steps = vec![
        DocumentChangeOperation::Op(ResourceOp::Create(CreateFile {
            uri: uri.clone(),
            options: None,
            annotation_id: None,
        })),
        DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits: vec![OneOf::Left(text)] }),
    ];
    let edit = WorkspaceEdit { document_changes: Some(DocumentChanges::Operations(steps)), ..Default::default() };
    Ok(json!({ "uri": uri, "edit": edit }))
}
