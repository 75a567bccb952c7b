//! The protocol's methods. Each takes its view, or applies its edit, before it first waits, so
//! messages take effect in the order in which they came.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::convert::View;
use super::documents::file_path;
use super::session::{Session, request_failed, show_message};
use super::settings::Layer;
use super::{actions, call_hierarchy, commands, completion, diagnostics, fetching, requests};

pub struct Server {
    client: Client,
    session: OnceLock<Arc<Session>>,
}

impl Server {
    pub fn new(client: Client) -> Server {
        Server { client, session: OnceLock::new() }
    }

    pub async fn refuse(&self, params: Value) -> Result<Value> {
        Err(params["code"].as_i64().map_or(Error::invalid_request(), |code| Error::new(code.into())))
    }

    fn session(&self) -> &Arc<Session> {
        self.session.get().expect("tower-lsp passes nothing on before `initialize`")
    }

    async fn ask<P: Send + 'static, T: Send + 'static>(&self, params: P, handler: fn(&View, &P) -> T) -> Result<T> {
        self.session().answer(move |view| Ok(handler(view, &params))).await
    }

    async fn pull_configuration(&self) {
        let section = ConfigurationItem { scope_uri: None, section: Some("tfsight".into()) };
        if self.session().editor.has("workspace/configuration")
            && let Ok(sections) = self.client.configuration(vec![section]).await
            && let Some(section) = sections.first()
        {
            self.configure(section);
        }
    }

    fn configure(&self, section: &Value) {
        self.session().configure(Layer::Configuration, section);
        fetching::start_if_automatic(self.session());
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let session = self.session.get_or_init(|| Arc::new(Session::new(self.client.clone(), &params)));
        session.configure(Layer::Initialization, &params.initialization_options.unwrap_or_default());
        tracing::info!(version = env!("CARGO_PKG_VERSION"), folders = ?session.workspace.snapshot().folders, "serving");
        let server_info = ServerInfo { name: "tfsight".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: session.editor.offered(), server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        if let Err(error) = diagnostics::start(self.session().clone()) {
            show_message(&self.client, MessageType::ERROR, &format!("tfsight cannot start its analysis: {error}"))
                .await;
        }
        self.pull_configuration().await;
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.session().open(params.text_document);
        fetching::start_if_automatic(self.session());
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        fetching::start_if_automatic(self.session());
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session().change(&params);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session().close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.session().changed_on_disk(params.changes.iter().filter_map(|change| file_path(&change.uri)).collect());
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.session().change_folders(&params.event);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.as_object().is_some_and(|settings| !settings.is_empty()) {
            self.configure(&params.settings);
        } else {
            self.pull_configuration().await;
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.ask(params.text_document_position_params, requests::hover).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.ask(params.text_document_position, completion::complete).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.ask(params.text_document_position_params, requests::signature_help).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.ask(params.text_document_position_params, requests::definition).await
    }

    async fn goto_declaration(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.goto_definition(params).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.ask(params, requests::references).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        self.ask(params.text_document_position_params, call_hierarchy::prepare).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.ask(params.item, call_hierarchy::incoming).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.ask(params.item, call_hierarchy::outgoing).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.ask(params.text_document_position_params, requests::highlights).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.ask(params.text_document, requests::document_symbols).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.ask(params, requests::workspace_symbols).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.ask(params.text_document, requests::links).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.ask(params.text_document, requests::folds).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        self.ask(params, requests::selections).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.ask(params.text_document, requests::semantic_tokens).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(params, requests::inlay_hints).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.ask(params.text_document, requests::lenses).await
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        self.ask(params.text_document, requests::diagnostics).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.ask(params, actions::code_actions).await
    }

    async fn code_action_resolve(&self, listed: CodeAction) -> Result<CodeAction> {
        let was_refused = listed.disabled.is_some();
        let resolved = self.ask(listed, actions::resolve).await?;
        // An editor takes only the edit from the answer, so the user would not learn why there is none.
        if !was_refused && let Some(CodeActionDisabled { reason }) = &resolved.disabled {
            show_message(&self.client, MessageType::WARNING, &format!("Nothing was changed. {reason}")).await;
        }
        Ok(resolved)
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.ask(params, actions::prepare_rename).await?.transpose().map_err(request_failed)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.ask(params, actions::rename).await?.transpose().map_err(request_failed)
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        match self.ask(params.text_document, actions::format).await?.transpose() {
            Ok(edits) => Ok(edits),
            Err(reason) => {
                show_message(&self.client, MessageType::WARNING, &reason).await;
                Ok(None)
            }
        }
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(self.session(), params).await.map(Some)
    }
}
