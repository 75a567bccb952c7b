//! Completion items, as snippets or as plain text.

use tower_lsp::lsp_types::*;

use super::convert::View;
use crate::diagnostic::indentation;
use crate::ide::completion::{self, BLANK, Item, ItemKind};

pub fn complete(view: &View, at: &TextDocumentPositionParams) -> Option<CompletionResponse> {
    let cursor = view.cursor(at)?;
    let completions = completion::complete(&cursor)?;
    let has_snippets = view.editor.has("textDocument/completion/completionItem/snippetSupport");
    let text = &cursor.file.syntax.text;
    // Editors indent a snippet's lines themselves.
    let line_break = format!("\n{}", indentation(text, cursor.offset()));
    let convert = |(position, item): (usize, Item)| {
        let is_snippet = has_snippets && item.text.contains([BLANK, '\n']);
        let new_text =
            if is_snippet { snippet(&item.text) } else { item.text.replace(BLANK, "").replace('\n', &line_break) };
        let replaces = item.replaces.unwrap_or(completions.replaces);
        // An editor matches an item against all that it would replace up to the cursor.
        let extra = text.get(replaces.start as usize..completions.replaces.start as usize).unwrap_or_default();
        let documentation =
            view.markup(&item.documentation, "textDocument/completion/completionItem/documentationFormat");
        CompletionItem {
            filter_text: (!extra.is_empty()).then(|| format!("{extra}{}", item.label)),
            label: item.label,
            kind: Some(kind(item.kind)),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            documentation: (!documentation.value.is_empty()).then_some(Documentation::MarkupContent(documentation)),
            tags: item.is_deprecated.then(|| vec![CompletionItemTag::DEPRECATED]),
            sort_text: Some(format!("{position:05}")),
            insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(view.range(replaces), new_text).into()),
            additional_text_edits: (item.further_edit)
                .map(|edit| vec![TextEdit::new(view.range(edit.span), edit.text_for(text))]),
            ..Default::default()
        }
    };
    let items = completions.items.into_iter().enumerate().map(convert).collect();
    Some(CompletionList { is_incomplete: completions.is_partial, items }.into())
}

fn snippet(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('$', "\\$");
    let mut pieces = escaped.split(BLANK);
    let first = pieces.next().unwrap_or_default().to_owned();
    (1..).zip(pieces).fold(first, |snippet, (stop, piece)| format!("{snippet}${{{stop}}}{piece}"))
}

fn kind(kind: ItemKind) -> CompletionItemKind {
    match kind {
        ItemKind::Block => CompletionItemKind::STRUCT,
        ItemKind::Argument => CompletionItemKind::PROPERTY,
        ItemKind::Member => CompletionItemKind::FIELD,
        ItemKind::Variable => CompletionItemKind::VARIABLE,
        ItemKind::Module => CompletionItemKind::MODULE,
        ItemKind::Resource => CompletionItemKind::CLASS,
        ItemKind::Function => CompletionItemKind::FUNCTION,
        ItemKind::Value => CompletionItemKind::ENUM_MEMBER,
        ItemKind::Keyword => CompletionItemKind::KEYWORD,
        ItemKind::Type => CompletionItemKind::TYPE_PARAMETER,
        ItemKind::File => CompletionItemKind::FILE,
        ItemKind::Folder => CompletionItemKind::FOLDER,
    }
}
