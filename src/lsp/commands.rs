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

use super::command_names::{
    APPLY_EDIT, EXPLAIN, EXPLAIN_REPORT, FETCH, LIST_INPUTS, LIST_MISSING, OPEN_PREVIEW, OPEN_STATUS, PREVIEW,
    PREVIEW_OUTLINE, PREVIEW_REPORT, SELECT_INPUTS, STATUS, TEST, WRITE_TEST,
};
use super::convert::View;
use super::previews::{explain, explain_report, preview, preview_outline, preview_report, write_preview};
use super::session::{Session, request_failed, show_message};
use super::settings::Layer;
use super::{fetching, testing};
use crate::config::FileKind;
use crate::ide::Cursor;
use crate::plan::render::Format;
use crate::workspace::Snapshot;

const MAX_ROOTS_OFFERED: usize = 5;
const MAX_ENVIRONMENTS_OFFERED: usize = 8;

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
    var_file: Option<String>,
    environment: Option<String>,
    workspace: Option<String>,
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
            Ok(pick_var_file(session, &ask(list_inputs).await?).await?.map_or(Value::Null, |file| {
                select(session, &Arguments { var_file: Some(file), ..Arguments::default() })
            }))
        }
        SELECT_INPUTS => Ok(select(session, &arguments)),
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
    let action = |title: &str, command: &str| CodeAction {
        title: title.into(),
        kind: Some(CodeActionKind::SOURCE),
        command: Some(Command::new(title.into(), command.into(), Some(vec![json!({ "uri": uri })]))),
        ..Default::default()
    };
    if !matches!(
        cursor.file.kind,
        FileKind::Configuration | FileKind::Variables | FileKind::OtherHcl | FileKind::Component | FileKind::Deployment
    ) || cursor.module.files.is_empty()
    {
        return Vec::new();
    }
    let has_choice = !cursor.snapshot.setup_at_once(&cursor.module.dir).optional_var_files.is_empty();
    let roots = cursor.snapshot.roots_planning(&cursor.module.dir);
    let since_the_commit =
        roots.iter().filter(|root| cursor.snapshot.last_commit_of(root).is_some()).filter_map(|root| {
            let way = pathdiff::diff_paths(root, &cursor.module.dir).filter(|way| !way.as_os_str().is_empty());
            let title = format!(
                "Preview the changes since the last commit{}",
                way.map(|way| format!(" in {}", crate::paths::slashed(&way))).unwrap_or_default()
            );
            let argument = json!({"uri": Url::from_file_path(root).ok()?, "since": "HEAD"});
            let command = Command::new(title.clone(), OPEN_PREVIEW.into(), Some(vec![argument]));
            Some(CodeAction { command: Some(command), ..action(&title, OPEN_PREVIEW) })
        });
    [action("Show the status of this module", OPEN_STATUS), action("Preview the plan", OPEN_PREVIEW)]
        .into_iter()
        .chain(since_the_commit.take(MAX_ROOTS_OFFERED).collect::<Vec<_>>())
        .chain(environment_actions(cursor))
        .chain(has_choice.then(|| action("Choose the tfvars file to show values for", SELECT_INPUTS)))
        .collect()
}

pub fn module_folder(view: &View, arguments: &Arguments) -> anyhow::Result<PathBuf> {
    let uri = arguments.uri.as_ref().context("the command needs the `uri` of a file or a folder")?;
    let path = view.documents.path(uri).with_context(|| format!("{uri} is neither a file nor an open document"))?;
    if path.is_dir() || !view.snapshot.module(&path).files.is_empty() {
        return Ok(path);
    }
    // A unit's file, or a tfvars file far from its root, stands for that root.
    if FileKind::of(&path) != FileKind::Configuration
        && let Some(root) =
            view.snapshot.graph().module_of(&path).filter(|_| !view.snapshot.graph().roots_served_by(&path).is_empty())
    {
        return Ok(root.to_owned());
    }
    Ok(view
        .snapshot
        .module_near(&path)
        .with_context(|| format!("{} belongs to no module", path.display()))?
        .dir
        .clone())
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
    let file = folder.join(format!("{}.{extension}", dir.file_name().unwrap_or_default().to_string_lossy()));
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

/// The environments and tfvars files that can be chosen for the roots that lead to a module, and what is chosen.
fn list_inputs(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let dir = module_folder(view, arguments)?;
    let graph = view.snapshot.graph();
    let of_root = |root: &Path| {
        let files = view.snapshot.setup(root).optional_var_files;
        files
            .iter()
            .filter_map(|file| Some(file.strip_prefix(root).ok()?.to_str()?.replace('\\', "/")))
            .collect::<Vec<_>>()
    };
    let files: std::collections::BTreeSet<String> =
        graph.with_callers(&dir).iter().flat_map(|root| of_root(root)).collect();
    Ok(json!({
        "environments": environments_for(&view.snapshot, &dir),
        "environment": view.settings.environment,
        "varFiles": files,
        "varFile": view.settings.var_file,
        "workspace": view.settings.workspace,
    }))
}

/// The empty text stands for no file.
async fn pick_var_file(session: &Session, listed: &Value) -> Result<Option<String>> {
    let files = listed["varFiles"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let choices = files.map(|file| (file.to_owned(), file.to_owned())).chain([("None".to_owned(), String::new())]);
    session.pick("Show values for which tfvars file?", choices.collect()).await
}

/// An empty string chooses nothing; what is absent stays as it is.
fn select(session: &Session, chosen: &Arguments) -> Value {
    let Arguments { var_file, environment, workspace, .. } = chosen;
    session.configure(Layer::Chosen, &json!({"varFile": var_file, "environment": environment, "workspace": workspace}));
    let settings = session.view().settings;
    json!({"varFile": settings.var_file, "environment": settings.environment, "workspace": settings.workspace})
}

/// The environments of the roots that lead to the module in `dir`.
fn environments_for(snapshot: &Snapshot, dir: &Path) -> std::collections::BTreeSet<smol_str::SmolStr> {
    snapshot.roots_planning(dir).iter().flat_map(|root| snapshot.environment_names(root)).collect()
}

/// One action for each environment but the chosen one, so that choosing takes one step in any editor.
fn environment_actions(cursor: &Cursor) -> Vec<CodeAction> {
    let chosen = cursor.snapshot.options.environment.as_ref();
    let others = environments_for(cursor.snapshot, &cursor.module.dir).into_iter().filter(|name| Some(name) != chosen);
    let choices =
        others.take(MAX_ENVIRONMENTS_OFFERED).map(|name| (format!("Show values for the environment {name}"), name));
    let action = |(title, name): (String, smol_str::SmolStr)| CodeAction {
        command: Some(Command::new(title.clone(), SELECT_INPUTS.into(), Some(vec![json!({ "environment": name })]))),
        kind: Some(CodeActionKind::SOURCE),
        title,
        ..Default::default()
    };
    choices.chain(chosen.map(|_| ("Show values for every environment".into(), "".into()))).map(action).collect()
}
