//! The refactors that the preview checks. They are listed as commands, so that the work is done only for the one
//! that is chosen, and a refusal can be shown in any editor.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::actions::{action_kind, command_action};
use super::command_names::REFACTOR;
use super::convert::View;
use super::session::{Session, show_message};
use crate::ide::Cursor;
use crate::ide::restructure::{self, Refactor};

/// Editors show a question's choices as buttons or as a short list.
const MAX_CHOICES: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
struct Arguments {
    uri: Url,
    range: Range,
    #[serde(flatten)]
    refactor: Refactor,
}

pub fn code_actions(cursor: &Cursor, params: &CodeActionParams) -> Vec<CodeAction> {
    let action = |offer: restructure::Offer| {
        let arguments =
            Arguments { uri: params.text_document.uri.clone(), range: params.range, refactor: offer.refactor };
        command_action(offer.title, action_kind(offer.kind), REFACTOR, json!(arguments))
    };
    restructure::offers(cursor).into_iter().map(action).collect()
}

/// Gives `{"applied": BOOL, "message": TEXT}`, and shows that message.
pub async fn execute(session: &Arc<Session>, argument: Value) -> Result<Value> {
    let arguments: Arguments = serde_json::from_value(argument).map_err(|it| Error::invalid_params(it.to_string()))?;
    let Some(arguments) = with_destination(session, arguments).await? else {
        return Ok(json!({"applied": false, "message": "No destination was chosen."}));
    };
    let outcome = match session.answer(move |view| Ok(perform(view, &arguments))).await? {
        Ok((edit, notice)) => match session.client.apply_edit(edit).await? {
            ApplyWorkspaceEditResponse { applied: true, .. } => Ok(notice),
            refused => {
                Err(format!("The editor did not apply the edit. {}", refused.failure_reason.unwrap_or_default()))
            }
        },
        Err(reason) => Err(format!("Nothing was changed. {reason}")),
    };
    let applied = outcome.is_ok();
    let message = outcome.unwrap_or_else(|reason| reason);
    show_message(&session.client, if applied { MessageType::INFO } else { MessageType::WARNING }, &message).await;
    Ok(json!({"applied": applied, "message": message}))
}

/// Asks the user where to, if the refactor leaves that open.
async fn with_destination(session: &Arc<Session>, arguments: Arguments) -> Result<Option<Arguments>> {
    let asked = arguments.clone();
    let list = move |view: &View| {
        let cursor = view.cursor_over(&asked.uri, asked.range);
        Ok(cursor.map(|cursor| restructure::destinations(&cursor, &asked.refactor, MAX_CHOICES)).unwrap_or_default())
    };
    let choices: Vec<(String, Refactor)> = session.answer(list).await?;
    if choices.is_empty() {
        return Ok(Some(arguments));
    }
    Ok(session.pick("Where to?", choices).await?.map(|refactor| Arguments { refactor, ..arguments }))
}

fn perform(view: &View, arguments: &Arguments) -> std::result::Result<(WorkspaceEdit, String), String> {
    let cursor = view.cursor_over(&arguments.uri, arguments.range).ok_or("That is not a file.")?;
    let rewrite = restructure::perform(&cursor, &arguments.refactor)?;
    let creates_files = rewrite.edits.iter().any(|edit| view.snapshot.text_of(edit.span.file).is_none());
    if creates_files && !view.editor.creates_files() {
        return Err("This editor does not let a language server create files.".into());
    }
    Ok((view.workspace_edit(&rewrite.edits), rewrite.notice))
}
