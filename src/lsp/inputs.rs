//! Choosing the environment, the tfvars file and the workspace that values are shown for.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use smol_str::SmolStr;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{CodeAction, CodeActionKind};

use super::actions::command_action;
use super::command_names::SELECT_INPUTS;
use super::commands::{Arguments, module_folder};
use super::convert::View;
use super::session::Session;
use super::settings::Layer;
use crate::ide::Cursor;
use crate::paths::slashed;
use crate::workspace::Snapshot;

const MAX_ENVIRONMENTS_OFFERED: usize = 8;

/// The environments and tfvars files that can be chosen for the roots that lead to a module, and what is chosen.
pub fn list_inputs(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let dir = module_folder(view, arguments)?;
    let graph = view.snapshot.graph();
    let of_root = |root: &Path| {
        let files = view.snapshot.setup(root).optional_var_files;
        files.iter().filter_map(|file| Some(slashed(file.strip_prefix(root).ok()?))).collect::<Vec<_>>()
    };
    let files: BTreeSet<String> = graph.with_callers(&dir).iter().flat_map(|root| of_root(root)).collect();
    Ok(json!({
        "environments": environments_for(&view.snapshot, &dir),
        "environment": view.settings.environment,
        "varFiles": files,
        "varFile": view.settings.var_file,
        "workspace": view.settings.workspace,
    }))
}

/// The empty text stands for no file.
pub async fn pick_var_file(session: &Session, listed: &Value) -> Result<Option<String>> {
    let files = listed["varFiles"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let choices = files.map(|file| (file.to_owned(), file.to_owned())).chain([("None".to_owned(), String::new())]);
    session.pick("Show values for which tfvars file?", choices.collect()).await
}

/// An empty string chooses nothing; what is absent stays as it is.
pub fn select(session: &Session, chosen: &Arguments) -> Value {
    let Arguments { var_file, environment, workspace, .. } = chosen;
    session.configure(Layer::Chosen, &json!({"varFile": var_file, "environment": environment, "workspace": workspace}));
    let settings = session.view().settings;
    json!({"varFile": settings.var_file, "environment": settings.environment, "workspace": settings.workspace})
}

/// The environments of the roots that lead to the module in `dir`.
fn environments_for(snapshot: &Snapshot, dir: &Path) -> BTreeSet<SmolStr> {
    snapshot.roots_planning(dir).iter().flat_map(|root| snapshot.environment_names(root)).collect()
}

/// One action for each environment but the chosen one, so that choosing takes one step in any editor.
pub fn environment_actions(cursor: &Cursor) -> Vec<CodeAction> {
    let chosen = cursor.snapshot.options.environment.as_ref();
    let action = |title: &str, name: &str| {
        command_action(title, CodeActionKind::SOURCE, SELECT_INPUTS, json!({ "environment": name }))
    };
    let others = environments_for(cursor.snapshot, &cursor.module.dir).into_iter().filter(|name| Some(name) != chosen);
    let mut actions: Vec<CodeAction> = others
        .take(MAX_ENVIRONMENTS_OFFERED)
        .map(|name| action(&format!("Show values for the environment {name}"), &name))
        .collect();
    if chosen.is_some() {
        actions.push(action("Show values for every environment", ""));
    }
    actions
}
