//! What the editor can do, and what the server therefore offers.

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::command_names;
use crate::syntax::Encoding;

/// These are in the order of `ide::highlighting::Class`.
const TOKEN_TYPES: [SemanticTokenType; 7] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::TYPE,
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::FUNCTION,
];

pub struct ClientSupport {
    declared: Value,
    pub encoding: Encoding,
}

impl ClientSupport {
    /// `declared` is the client's capabilities, as it sent them.
    pub fn new(declared: Value) -> ClientSupport {
        let mut editor = ClientSupport { declared, encoding: Encoding::Utf16 };
        if editor.lists("general/positionEncodings", "utf-8") {
            editor.encoding = Encoding::Utf8;
        }
        editor
    }

    fn declared(&self, path: &str) -> &Value {
        path.split('/').fold(&self.declared, |value, key| &value[key])
    }

    /// `path` leads through the client's capabilities, as in `window/workDoneProgress`.
    pub fn has(&self, path: &str) -> bool {
        !matches!(self.declared(path), Value::Null | Value::Bool(false))
    }

    pub fn lists(&self, path: &str, item: &str) -> bool {
        self.declared(path).as_array().is_some_and(|items| items.iter().any(|listed| listed == item))
    }

    /// Findings in callers arrive later than a file's own, which only pushing can show.
    pub fn pulls_diagnostics(&self) -> bool {
        self.has("textDocument/diagnostic") && !self.has("textDocument/publishDiagnostics")
    }

    pub fn refreshes_diagnostics(&self) -> bool {
        // Clients that are built on the `lsp-types` crate leave out the protocol's `s`.
        self.has("workspace/diagnostics/refreshSupport") || self.has("workspace/diagnostic/refreshSupport")
    }

    /// Other editors take only commands as code actions.
    pub fn takes_code_action_literals(&self) -> bool {
        self.has("textDocument/codeAction/codeActionLiteralSupport")
    }

    /// Such an editor asks for the edit of a code action once the user has chosen it.
    pub fn resolves_edits(&self) -> bool {
        self.takes_code_action_literals()
            && self.has("textDocument/codeAction/dataSupport")
            && self.lists("textDocument/codeAction/resolveSupport/properties", "edit")
    }

    /// Neovim takes operations on files without declaring `documentChanges`, which they are a part of.
    pub fn creates_files(&self) -> bool {
        self.lists("workspace/workspaceEdit/resourceOperations", "create")
    }

    pub fn offered(&self) -> ServerCapabilities {
        let characters = |text: &str| Some(text.chars().map(String::from).collect());
        let action_kinds = [
            CodeActionKind::QUICKFIX,
            CodeActionKind::REFACTOR_EXTRACT,
            CodeActionKind::REFACTOR_INLINE,
            CodeActionKind::REFACTOR_REWRITE,
            CodeActionKind::SOURCE,
            CodeActionKind::SOURCE_FIX_ALL,
            super::actions::FORMAT_ALL,
        ];
        let legend = SemanticTokensLegend { token_types: TOKEN_TYPES.into(), token_modifiers: Vec::new() };
        let folders =
            WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
        let pulled = DiagnosticOptions { inter_file_dependencies: true, ..Default::default() };
        let renaming = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
        ServerCapabilities {
            position_encoding: Some(if self.encoding == Encoding::Utf8 {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(
                TextDocumentSyncOptions {
                    open_close: Some(true),
                    change: Some(TextDocumentSyncKind::INCREMENTAL),
                    save: Some(true.into()),
                    ..Default::default()
                }
                .into(),
            ),
            hover_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: characters(".[\"/"),
                ..Default::default()
            }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: characters("(,"),
                ..Default::default()
            }),
            definition_provider: Some(OneOf::Left(true)),
            declaration_provider: Some(DeclarationCapability::Simple(true)),
            references_provider: Some(OneOf::Left(true)),
            call_hierarchy_provider: Some(CallHierarchyServerCapability::Simple(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(match self.takes_code_action_literals() {
                true => CodeActionOptions {
                    code_action_kinds: Some(action_kinds.into()),
                    resolve_provider: self.resolves_edits().then_some(true),
                    ..Default::default()
                }
                .into(),
                false => true.into(),
            }),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
            document_formatting_provider: Some(OneOf::Left(true)),
            rename_provider: Some(if self.has("textDocument/rename/prepareSupport") {
                OneOf::Right(renaming)
            } else {
                OneOf::Left(true)
            }),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            folding_range_provider: Some(true.into()),
            selection_range_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            semantic_tokens_provider: Some(
                SemanticTokensOptions {
                    legend,
                    full: Some(SemanticTokensFullOptions::Bool(true)),
                    ..Default::default()
                }
                .into(),
            ),
            diagnostic_provider: self.pulls_diagnostics().then_some(DiagnosticServerCapabilities::Options(pulled)),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: command_names::ALL.map(String::from).into(),
                ..Default::default()
            }),
            workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
            ..Default::default()
        }
    }
}
