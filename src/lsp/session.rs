//! The state of a session, and the view of it that one request gets.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use dashmap::DashSet;
use parking_lot::Mutex;
use serde_json::Value;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::capabilities::ClientSupport;
use super::convert::View;
use super::documents::{Documents, file_path};
use super::settings::{Layer, Layers, Settings};
use super::wakeup::Wakeup;
use crate::fetch::Need;
use crate::workspace::{Options, Workspace, is_ignore_file};

/// LSP's code for a request that was understood and could not be done.
const REQUEST_FAILED: i64 = -32803;
const MAX_ATTEMPTS: usize = 5;

pub struct Session {
    pub client: Client,
    pub editor: Arc<ClientSupport>,
    pub workspace: Workspace,
    pub wakeup: Wakeup,
    pub runtime: tokio::runtime::Handle,
    pub started: SystemTime,
    /// What `autoFetch` has tried, so that a failure is not repeated at every save.
    pub fetched_by_itself: DashSet<Need>,
    /// Held while the workspace's text changes, so that the two always agree.
    documents: Mutex<Documents>,
    settings: Mutex<(Layers, Arc<Settings>)>,
}

pub fn request_failed(message: impl std::fmt::Display) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: format!("{message:#}").into(), data: None }
}

/// A message may quote what a user or a server wrote, and VS Code would make a link of `[text](command:…)` in it.
pub async fn show_message(client: &Client, kind: MessageType, message: &str) {
    client.show_message(kind, message.replace("](", "] (")).await;
}

impl Session {
    pub fn new(client: Client, params: &InitializeParams) -> Session {
        let listed = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
        let uris: Vec<&Url> = if params.workspace_folders.as_ref().is_some_and(|all| !all.is_empty()) {
            listed.collect()
        } else {
            params.root_uri.iter().collect()
        };
        Session {
            client,
            // The transport has moved the capabilities there.
            editor: Arc::new(ClientSupport::new(params.capabilities.experimental.clone().unwrap_or_default())),
            workspace: Workspace::new(uris.into_iter().filter_map(file_path).collect(), Options::of_this_process()),
            wakeup: Wakeup::default(),
            runtime: tokio::runtime::Handle::current(),
            started: SystemTime::now(),
            fetched_by_itself: DashSet::new(),
            documents: Mutex::default(),
            settings: Mutex::default(),
        }
    }

    pub fn view(&self) -> View {
        let settings = self.settings.lock().1.clone();
        let documents = self.documents.lock();
        View {
            snapshot: self.workspace.snapshot(),
            documents: documents.clone(),
            editor: self.editor.clone(),
            settings,
            lines: RefCell::default(),
        }
    }

    /// Works out an answer off the protocol's thread, for the text as it is at this call. A panic
    /// fails only this request, and an answer that an edit has overtaken is not given.
    pub fn answer<T: Send + 'static, Work>(
        self: &Arc<Self>,
        work: Work,
    ) -> impl Future<Output = Result<T>> + use<T, Work>
    where
        Work: Fn(&View) -> Result<T> + Send + 'static,
    {
        let session = self.clone();
        let mut view = self.view();
        let (sender, receiver) = tokio::sync::oneshot::channel();
        let urgent = view.snapshot.urgent();
        self.runtime.spawn_blocking(move || {
            let generation = view.documents.generation;
            for _ in 0..MAX_ATTEMPTS {
                // A cancelled request no longer listens.
                if sender.is_closed() {
                    return;
                }
                if !view.snapshot.is_stale() {
                    let answer = work(&view);
                    // The workspace may have changed while the work ran.
                    if !view.snapshot.is_stale() {
                        _ = sender.send(answer);
                        return;
                    }
                }
                let later = session.view();
                if later.documents.generation != generation {
                    break;
                }
                view = later;
            }
            _ = sender.send(Err(Error::content_modified()));
        });
        async {
            let _urgent = urgent;
            receiver.await.unwrap_or_else(|_| {
                Err(Error {
                    message: "tfsight failed on this request; its log says where".into(),
                    ..Error::internal_error()
                })
            })
        }
    }

    pub fn open(&self, item: TextDocumentItem) {
        let mut documents = self.documents.lock();
        let path = documents.open(&item);
        self.workspace.set_text(&path, Some(item.text.into()));
        self.wakeup.edited(path);
    }

    pub fn change(&self, params: &DidChangeTextDocumentParams) {
        let mut documents = self.documents.lock();
        let document = &params.text_document;
        if let Some(path) = documents.path(&document.uri)
            && let Some(text) = documents.change(&path, document.version, &params.content_changes, self.editor.encoding)
        {
            self.workspace.set_text(&path, Some(text));
            self.wakeup.edited(path);
        }
    }

    pub fn close(&self, uri: &Url) {
        let mut documents = self.documents.lock();
        if let Some(path) = documents.path(uri).filter(|path| documents.get(path).is_some()) {
            documents.close(&path);
            self.workspace.set_text(&path, None);
            self.wakeup.changed();
        }
    }

    /// An open document stays as the editor has it.
    pub fn changed_on_disk(&self, mut paths: Vec<PathBuf>) {
        let documents = self.documents.lock().clone();
        paths.retain(|path| documents.get(path).is_none() || is_ignore_file(path));
        if !paths.is_empty() {
            tracing::debug!(?paths, "files have changed on disk");
            self.workspace.changed_on_disk(&paths);
            self.wakeup.changed();
        }
    }

    pub fn change_folders(&self, change: &WorkspaceFoldersChangeEvent) {
        let paths = |folders: &[WorkspaceFolder]| {
            folders.iter().filter_map(|folder| file_path(&folder.uri)).collect::<Vec<_>>()
        };
        let added = paths(&change.added);
        let removed = paths(&change.removed);
        let mut folders = self.workspace.snapshot().folders.to_vec();
        folders.retain(|folder| !removed.contains(folder) && !added.contains(folder));
        self.workspace.set_folders([folders, added].concat());
        self.wakeup.changed();
    }

    pub fn configure(&self, layer: Layer, given: &Value) {
        let (layers, current) = &mut *self.settings.lock();
        layers.set(layer, given);
        let (settings, mut problems) = layers.settings();
        crate::logging::set_level(settings.log_level);
        if !settings.analyses_like(current) {
            let base = self.workspace.snapshot().folders.first().cloned().unwrap_or_default();
            self.workspace.set_options(settings.options(&base, &mut problems));
        }
        if settings != **current {
            *current = Arc::new(settings);
            self.wakeup.changed();
        }
        for problem in problems {
            let client = self.client.clone();
            self.runtime.spawn(async move { show_message(&client, MessageType::WARNING, &problem).await });
        }
    }

    /// Has the user pick one of the titles, and gives what goes with it.
    pub async fn pick<T>(&self, question: &str, choices: Vec<(String, T)>) -> Result<Option<T>> {
        let items =
            choices.iter().map(|(title, _)| MessageActionItem { title: title.clone(), properties: Default::default() });
        let picked = self.client.show_message_request(MessageType::INFO, question, Some(items.collect())).await?;
        Ok(picked
            .and_then(|picked| choices.into_iter().find(|(title, _)| *title == picked.title))
            .map(|(_, choice)| choice))
    }

    /// Tells the editor to ask again for what other files' edits may have changed.
    pub fn refresh(&self) {
        let client = self.client.clone();
        let editor = self.editor.clone();
        self.runtime.spawn(async move {
            if editor.pulls_diagnostics() && editor.refreshes_diagnostics() {
                _ = client.workspace_diagnostic_refresh().await;
            }
            if editor.has("workspace/inlayHint/refreshSupport") {
                _ = client.inlay_hint_refresh().await;
            }
            if editor.has("workspace/codeLens/refreshSupport") {
                _ = client.code_lens_refresh().await;
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsp::server::Server;

    fn session() -> Arc<Session> {
        let mut session = None;
        tower_lsp::LspService::new(|client| {
            session = Some(Session::new(client.clone(), &InitializeParams::default()));
            Server::new(client)
        });
        Arc::new(session.unwrap())
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_request_alone() {
        let session = session();
        let failed = session.answer(|_| -> Result<()> { panic!("on purpose") }).await;
        assert_eq!(failed.unwrap_err().code, ErrorCode::InternalError);
        assert_eq!(session.answer(|_| Ok(1)).await, Ok(1));
    }

    #[tokio::test]
    async fn an_answer_that_an_edit_overtakes_is_not_given() {
        let session = session();
        let editing = session.clone();
        let overtaken = session.answer(move |_| {
            editing.open(TextDocumentItem::new("untitled:a".parse().unwrap(), "terraform".into(), 0, String::new()));
            Ok(())
        });
        assert_eq!(overtaken.await, Err(Error::content_modified()));
    }
}
