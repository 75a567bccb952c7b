//! The requests that give edits: code actions, renaming and formatting.

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::convert::View;
use super::{command_names, commands, diagnostics, fetching, restructure};
use crate::config::FileKind;
use crate::diagnostic::{Edit, Fix, compatible_edits, ignore_fix};
use crate::ide::actions::{Action, ActionKind};
use crate::ide::{self, Cursor};
use crate::syntax;

pub const FORMAT_ALL: CodeActionKind = CodeActionKind::new("source.formatAll.terraform");

pub fn code_actions(view: &View, params: &CodeActionParams) -> Option<CodeActionResponse> {
    let cursor = view.cursor_over(&params.text_document.uri, params.range)?;
    let only = params.context.only.as_deref();
    let is_within =
        |kind: &str, outer: &str| kind.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let wants = |kind: &str| {
        only.is_none_or(|only| {
            only.iter().any(|asked| is_within(kind, asked.as_str()) || is_within(asked.as_str(), kind))
        })
    };
    // Fixing all on save comes straight after an edit, and must miss nothing.
    let found = if wants("quickfix") {
        diagnostics::known_in_file(&view.snapshot, &cursor.file.path)
    } else if wants("source.fixAll") {
        diagnostics::in_file(&view.snapshot, &cursor.file.path)
    } else {
        Vec::new()
    };
    let mut actions = Vec::new();
    let mut silencers = Vec::new();
    if wants("quickfix") {
        let asked_about = asked_about(view, &found, params.range);
        actions.extend(fetching::quick_fix(view, &cursor.module.dir, &asked_about));
        for found in asked_about {
            actions.extend(found.fixes.iter().map(|fix| quick_fix(view, found, fix)));
            silencers.extend(ignore_fix(found, &cursor.file).map(|fix| quick_fix(view, found, &fix)));
        }
    }
    if wants("refactor") {
        let all = refactors(view, &cursor, params).into_iter().chain(restructure::code_actions(&cursor, params));
        actions.extend(all.filter(|action| action.kind.as_ref().is_some_and(|kind| wants(kind.as_str()))));
    }
    actions.extend(wants("source.fixAll").then(|| fix_all(view, &found)).flatten());
    // Editors that are set up for terraform-ls ask for this kind on saving.
    if only.is_some_and(|only| only.iter().any(|asked| asked.as_str().starts_with("source.formatAll"))) {
        actions.extend(format_all(view, &params.text_document));
    }
    actions.extend(silencers);
    if wants("source") && only.is_none_or(|only| only.contains(&CodeActionKind::SOURCE)) {
        actions.extend(super::testing::offer_a_first_test(view, &cursor, &params.text_document.uri));
        actions.extend(commands::as_actions(&cursor, &params.text_document.uri));
    }
    if view.editor.takes_code_action_literals() {
        return Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect());
    }
    Some(actions.into_iter().filter_map(|action| as_command(view, action)).map(CodeActionOrCommand::Command).collect())
}

/// An action that has the server run one of its commands.
pub fn command_action(title: impl Into<String>, kind: CodeActionKind, command: &str, argument: Value) -> CodeAction {
    let title = title.into();
    let command = Command::new(title.clone(), command.into(), Some(vec![argument]));
    CodeAction { title, kind: Some(kind), command: Some(command), ..Default::default() }
}

fn as_command(view: &View, action: CodeAction) -> Option<Command> {
    let Some(edit) = action.edit else { return action.command };
    if !view.editor.has("workspace/applyEdit") {
        return None;
    }
    Some(Command::new(action.title, command_names::APPLY_EDIT.into(), Some(vec![json!({ "edit": edit })])))
}

/// The findings at the cursor, the innermost first; or else those that start on its line.
fn asked_about<'d>(
    view: &View,
    found: &'d [crate::diagnostic::Diagnostic],
    at: Range,
) -> Vec<&'d crate::diagnostic::Diagnostic> {
    let those =
        |test: &dyn Fn(Range) -> bool| found.iter().filter(|found| test(view.range(found.span))).collect::<Vec<_>>();
    let mut under_cursor = those(&|range| range.start <= at.end && at.start <= range.end);
    under_cursor.sort_by_key(|found| found.span.range().len());
    if under_cursor.is_empty() { those(&|range| range.start.line == at.start.line) } else { under_cursor }
}

fn quick_fix(view: &View, found: &crate::diagnostic::Diagnostic, fix: &Fix) -> CodeAction {
    CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![view.diagnostic(found)]),
        edit: Some(view.workspace_edit(&fix.edits)),
        is_preferred: Some(found.preferred_fix() == Some(fix)),
        ..Default::default()
    }
}

/// An editor that resolves actions gets the edit of a refactor that needs a trial only when the user chooses it.
fn refactors(view: &View, cursor: &Cursor, params: &CodeActionParams) -> Vec<CodeAction> {
    let convert = |action: Action| {
        let listed =
            CodeAction { title: action.title.clone(), kind: Some(action_kind(action.kind)), ..Default::default() };
        if action.needs_a_trial && action.edits.is_ok() && view.editor.resolves_edits() {
            let place = Location::new(params.text_document.uri.clone(), params.range);
            return CodeAction { data: Some(json!(place)), ..listed };
        }
        with_edits(view, listed, action.tried(cursor).edits)
    };
    let shows_reasons =
        view.editor.has("textDocument/codeAction/disabledSupport") && view.editor.takes_code_action_literals();
    let actions = ide::actions::refactors(cursor).into_iter().map(convert);
    actions.filter(|action| shows_reasons || action.disabled.is_none()).collect()
}

/// Runs the trial that [`refactors`] has put off. An action with no `data` is complete already.
pub fn resolve(view: &View, listed: &CodeAction) -> CodeAction {
    let Some(place) = listed.data.as_ref().and_then(|data| Location::deserialize(data).ok()) else {
        return listed.clone();
    };
    let tried = view.cursor_over(&place.uri, place.range).and_then(|cursor| {
        let action = ide::actions::refactors(&cursor).into_iter().find(|action| action.title == listed.title)?;
        Some(action.tried(&cursor).edits)
    });
    let edits = tried.unwrap_or_else(|| Err("The text has changed since this was offered.".into()));
    with_edits(view, listed.clone(), edits)
}

fn with_edits(view: &View, action: CodeAction, edits: Result<Vec<Edit>, String>) -> CodeAction {
    match edits {
        Ok(edits) => CodeAction { edit: Some(view.workspace_edit(&edits)), ..action },
        Err(reason) => CodeAction { disabled: Some(CodeActionDisabled { reason }), ..action },
    }
}

pub fn action_kind(kind: ActionKind) -> CodeActionKind {
    match kind {
        ActionKind::Extract => CodeActionKind::REFACTOR_EXTRACT,
        ActionKind::Inline => CodeActionKind::REFACTOR_INLINE,
        ActionKind::Rewrite => CodeActionKind::REFACTOR_REWRITE,
    }
}

fn fix_all(view: &View, found: &[crate::diagnostic::Diagnostic]) -> Option<CodeAction> {
    let edits = compatible_edits(found.iter().filter_map(|found| found.automatic_fix(false)));
    (!edits.is_empty()).then(|| CodeAction {
        title: "Apply all safe fixes in this file".into(),
        kind: Some(CodeActionKind::SOURCE_FIX_ALL),
        edit: Some(view.workspace_edit(edits)),
        ..Default::default()
    })
}

fn format_all(view: &View, document: &TextDocumentIdentifier) -> Option<CodeAction> {
    let edits = format(view, document)?.ok()?;
    Some(CodeAction {
        title: "Format this file".into(),
        kind: Some(FORMAT_ALL),
        edit: Some(WorkspaceEdit::new([(document.uri.clone(), edits)].into())),
        ..Default::default()
    })
}

pub fn prepare_rename(view: &View, at: &TextDocumentPositionParams) -> Option<Result<PrepareRenameResponse, String>> {
    Some(ide::rename::prepare(&view.cursor(at)?).map(|word| PrepareRenameResponse::Range(view.range(word))))
}

pub fn rename(view: &View, params: &RenameParams) -> Option<Result<WorkspaceEdit, String>> {
    let edits = ide::rename::rename(&view.cursor(&params.text_document_position)?, &params.new_name);
    Some(edits.map(|edits| view.workspace_edit(&edits)))
}

pub fn format(view: &View, document: &TextDocumentIdentifier) -> Option<Result<Vec<TextEdit>, String>> {
    let file = view.cursor_in(document)?.file;
    if file.kind == FileKind::Other || file.syntax.body.json {
        return None;
    }
    let refusal = |error: &syntax::SyntaxError| {
        format!(
            "{} was not formatted: on line {}, {}.",
            file.name(),
            view.range(error.span).start.line + 1,
            error.message
        )
    };
    Some(
        syntax::format(&file.syntax)
            .map(|new| view.line_edits(file.syntax.id, &file.syntax.text, &new))
            .map_err(refusal),
    )
}
