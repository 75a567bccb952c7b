//! The commands of `workspace/executeCommand`. Each takes one object.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::actions::command_action;
use super::command_names::{
    APPLY_EDIT, EXPLAIN, EXPLAIN_REPORT, FETCH, LIST_INPUTS, LIST_MISSING, OPEN_PREVIEW, OPEN_STATUS, PREVIEW,
    PREVIEW_OUTLINE, PREVIEW_REPORT, SELECT_INPUTS, STATUS, TEST, WRITE_TEST,
};
use super::convert::View;
use super::inputs::list_inputs;
use super::previews::{explain, explain_report, preview, preview_outline, preview_report, write_preview};
use super::session::{Session, request_failed, show_message};
use super::{fetching, inputs, testing};
use crate::config::FileKind;
use crate::ide::Cursor;
use crate::paths::{file_name, slashed};
use crate::plan::render::Format;

const MAX_ROOTS_OFFERED: usize = 5;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Arguments {
    /// A file or a folder, which stands for its module.
    pub uri: Option<Url>,
    /// The root to keep to, if it is one of those that call that module.
    pub root: Option<PathBuf>,
    /// All of those roots are wanted, in one report.
    pub every_root: bool,
    pub format: Format,
    pub since: Option<String>,
    pub state: Option<PathBuf>,
    pub noise: bool,
    /// A report is wanted as the lines of a buffer, and not in parts.
    pub lines: bool,
    /// A plan to explain, or else the file that holds it.
    pub text: String,
    pub file: Option<PathBuf>,
    pub var_file: Option<String>,
    pub environment: Option<String>,
    pub workspace: Option<String>,
    edit: WorkspaceEdit,
    refresh: bool,
}

pub async fn execute(session: &Arc<Session>, params: ExecuteCommandParams) -> Result<Value> {
    if params.command == super::command_names::REFACTOR {
        return super::restructure::execute(session, params.arguments.into_iter().next().unwrap_or_default()).await;
    }
    let given = params.arguments.into_iter().next().map(serde_json::from_value::<Arguments>).transpose();
    let arguments = given.map_err(|error| Error::invalid_params(error.to_string()))?.unwrap_or_default();
    let ask = |work: fn(&View, &Arguments) -> anyhow::Result<Value>| {
        let arguments = arguments.clone();
        session.answer(move |view| work(view, &arguments).map_err(request_failed))
    };
    match params.command.as_str() {
        PREVIEW => ask(preview).await,
        PREVIEW_OUTLINE => ask(preview_outline).await,
        PREVIEW_REPORT => ask(preview_report).await,
        EXPLAIN => ask(explain).await,
        EXPLAIN_REPORT => ask(explain_report).await,
        LIST_INPUTS => ask(list_inputs).await,
        OPEN_PREVIEW => show(session, &ask(write_preview).await?).await,
        STATUS => ask(status).await,
        OPEN_STATUS => show(session, &ask(write_status).await?).await,
        SELECT_INPUTS
            if arguments.var_file.is_none() && arguments.workspace.is_none() && arguments.environment.is_none() =>
        {
            let Some(file) = inputs::pick_var_file(session, &ask(list_inputs).await?).await? else {
                return Ok(Value::Null);
            };
            Ok(inputs::select(session, &Arguments { var_file: Some(file), ..Arguments::default() }))
        }
        SELECT_INPUTS => Ok(inputs::select(session, &arguments)),
        FETCH => {
            fetching::start(session, folders(&session.view(), &arguments).map_err(request_failed)?, arguments.refresh);
            Ok(Value::Null)
        }
        LIST_MISSING => ask(list_missing).await,
        TEST => ask(testing::run_tests).await,
        WRITE_TEST => {
            let written = ask(testing::first_test).await?;
            let edit = WorkspaceEdit::deserialize(&written["edit"]).map_err(request_failed)?;
            if session.client.apply_edit(edit).await?.applied {
                show(session, &written["uri"]).await
            } else {
                Ok(Value::Null)
            }
        }
        APPLY_EDIT => Ok(json!(session.client.apply_edit(arguments.edit).await?.applied)),
        other => Err(Error::invalid_params(format!("there is no command `{other}`"))),
    }
}

/// The commands as code actions, for editors in which they can be reached in no other way.
pub fn as_actions(cursor: &Cursor, uri: &Url) -> Vec<CodeAction> {
    let belongs_to_a_plan = matches!(
        cursor.file.kind,
        FileKind::Configuration | FileKind::Variables | FileKind::OtherHcl | FileKind::Component | FileKind::Deployment
    );
    if !belongs_to_a_plan || cursor.module.files.is_empty() {
        return Vec::new();
    }
    let action =
        |title: &str, command: &str| command_action(title, CodeActionKind::SOURCE, command, json!({ "uri": uri }));
    let mut actions =
        vec![action("Show the status of this module", OPEN_STATUS), action("Preview the plan", OPEN_PREVIEW)];
    let roots = cursor.snapshot.roots_planning(&cursor.module.dir);
    actions.extend(roots.iter().filter_map(|root| preview_since_the_commit(cursor, root)).take(MAX_ROOTS_OFFERED));
    actions.extend(inputs::environment_actions(cursor));
    if !cursor.snapshot.setup_at_once(&cursor.module.dir).optional_var_files.is_empty() {
        actions.push(action("Choose the tfvars file to show values for", SELECT_INPUTS));
    }
    actions
}

fn preview_since_the_commit(cursor: &Cursor, root: &Path) -> Option<CodeAction> {
    cursor.snapshot.last_commit_of(root)?;
    let way = pathdiff::diff_paths(root, &cursor.module.dir).filter(|way| !way.as_os_str().is_empty());
    let place = way.map(|way| format!(" in {}", slashed(&way))).unwrap_or_default();
    let title = format!("Preview the changes since the last commit{place}");
    let argument = json!({"uri": Url::from_file_path(root).ok()?, "since": "HEAD"});
    Some(command_action(title, CodeActionKind::SOURCE, OPEN_PREVIEW, argument))
}

pub fn module_folder(view: &View, arguments: &Arguments) -> anyhow::Result<PathBuf> {
    let uri = arguments.uri.as_ref().context("the command needs the `uri` of a file or a folder")?;
    let path = view.documents.path(uri).with_context(|| format!("{uri} is neither a file nor an open document"))?;
    if path.is_dir() || !view.snapshot.module(&path).files.is_empty() {
        return Ok(path);
    }
    // A unit's file, or a tfvars file far from its root, stands for that root.
    if FileKind::of(&path) != FileKind::Configuration
        && let graph = view.snapshot.graph()
        && !graph.roots_served_by(&path).is_empty()
        && let Some(root) = graph.module_of(&path)
    {
        return Ok(root.to_owned());
    }
    let module =
        view.snapshot.module_near(&path).with_context(|| format!("{} belongs to no module", path.display()))?;
    Ok(module.dir.clone())
}

/// The folder that `uri` stands for; or, without one, the workspace's folders and those of its open documents.
fn folders(view: &View, arguments: &Arguments) -> anyhow::Result<Vec<PathBuf>> {
    if arguments.uri.is_some() {
        return Ok(vec![module_folder(view, arguments)?]);
    }
    let of_documents = view.snapshot.open_documents().filter_map(Path::parent).map(Path::to_owned);
    Ok(view.snapshot.folders.iter().cloned().chain(of_documents).collect())
}

/// The names of the modules and the providers that cannot be checked until they are fetched.
fn list_missing(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let missing = view.snapshot.missing(&view.snapshot.modules_under(&folders(view, arguments)?));
    let names = missing.into_iter().filter(|wanted| !wanted.is_bundled()).map(|wanted| wanted.need.package.name);
    Ok(json!(names.collect::<std::collections::BTreeSet<_>>()))
}

fn status(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let status = view.snapshot.status(&module_folder(view, arguments)?)?;
    Ok(if arguments.format == Format::Json { status.to_json() } else { status.to_text().into() })
}

/// Writes the status to a file, and gives the file's URI.
fn write_status(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let dir = module_folder(view, arguments)?;
    write_to_cache(view, &dir, "status.txt", &view.snapshot.status(&dir)?.to_text())
}

/// Writes a report on the module in `dir` to the user's cache folder, for editors that can show only files.
pub fn write_to_cache(view: &View, dir: &Path, extension: &str, text: &str) -> anyhow::Result<Value> {
    let previews = dirs::cache_dir().context("this user has no cache folder")?.join("tfsight/previews");
    // Modules often share a name, such as `prod`.
    let folder = previews.join(format!("{:016x}", FxBuildHasher.hash_one(dir)));
    let file = folder.join(format!("{}.{extension}", file_name(dir)));
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(&file, text))
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(json!(view.documents.uri(&file)))
}

/// Helix shows documents without declaring it, so every editor is asked.
async fn show(session: &Session, uri: &Value) -> Result<Value> {
    let uri = Url::deserialize(uri).map_err(request_failed)?;
    let request = ShowDocumentParams { uri: uri.clone(), external: None, take_focus: Some(true), selection: None };
    if session.client.show_document(request).await != Ok(true) {
        show_message(&session.client, MessageType::INFO, &format!("The report is in {}.", uri.path())).await;
    }
    Ok(json!(uri))
}
