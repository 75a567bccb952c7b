//! The requests that only read.

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::convert::View;
use crate::ide::lenses::LensAction;
use crate::ide::outline::{Item, ItemKind};
use crate::ide::{self, links};

/// Editors' plugins run this one, with a URI, a position and the locations.
const SHOW_REFERENCES: &str = "tfsight.showReferences";

pub fn hover(view: &View, at: &TextDocumentPositionParams) -> Option<Hover> {
    let hover = ide::hover::hover(&view.cursor(at)?)?;
    let contents = HoverContents::Markup(view.markup(&hover.parts, "textDocument/hover/contentFormat"));
    Some(Hover { contents, range: Some(view.range(hover.span)) })
}

pub fn signature_help(view: &View, at: &TextDocumentPositionParams) -> Option<SignatureHelp> {
    let (signature, active) = ide::signature::signature_help(&view.cursor(at)?)?;
    let parameter = |range: &std::ops::Range<usize>| ParameterInformation {
        label: ParameterLabel::Simple(signature.label[range.clone()].to_owned()),
        documentation: None,
    };
    let information = SignatureInformation {
        parameters: Some(signature.parameters.iter().map(parameter).collect()),
        label: signature.label,
        documentation: Some(Documentation::String(signature.summary)),
        active_parameter: None,
    };
    Some(SignatureHelp {
        signatures: vec![information],
        active_signature: Some(0),
        active_parameter: Some(active as u32),
    })
}

pub fn definition(view: &View, at: &TextDocumentPositionParams) -> Option<GotoDefinitionResponse> {
    Some(view.locations(ide::definition::definition(&view.cursor(at)?)).into())
}

pub fn references(view: &View, params: &ReferenceParams) -> Option<Vec<Location>> {
    let cursor = view.cursor(&params.text_document_position)?;
    Some(view.locations(ide::references::references(&cursor, params.context.include_declaration)))
}

pub fn highlights(view: &View, at: &TextDocumentPositionParams) -> Option<Vec<DocumentHighlight>> {
    let highlight = |(span, writes)| DocumentHighlight {
        range: view.range(span),
        kind: Some(if writes { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ }),
    };
    Some(ide::references::highlights(&view.cursor(at)?).into_iter().map(highlight).collect())
}

fn symbol_kind(kind: ItemKind) -> SymbolKind {
    match kind {
        ItemKind::Variable => SymbolKind::VARIABLE,
        ItemKind::Local => SymbolKind::CONSTANT,
        ItemKind::Output => SymbolKind::FIELD,
        ItemKind::Module => SymbolKind::MODULE,
        ItemKind::Resource => SymbolKind::CLASS,
        ItemKind::Block => SymbolKind::STRUCT,
        ItemKind::Argument => SymbolKind::PROPERTY,
    }
}

#[expect(deprecated, reason = "the struct cannot be built without the field")]
fn flat_symbol(view: &View, item: &Item) -> Option<SymbolInformation> {
    let path = crate::workspace::path_of(item.span.file);
    let folder = view.snapshot.folders.iter().find_map(|folder| path.parent()?.strip_prefix(folder).ok());
    let container_name = folder.map(crate::paths::slashed).filter(|name| !name.is_empty());
    Some(SymbolInformation {
        name: item.name.clone(),
        kind: symbol_kind(item.kind),
        location: view.location(item.span)?,
        container_name,
        tags: None,
        deprecated: None,
    })
}

#[expect(deprecated, reason = "the struct cannot be built without the field")]
fn nested_symbol(view: &View, item: &Item) -> DocumentSymbol {
    DocumentSymbol {
        name: item.name.clone(),
        kind: symbol_kind(item.kind),
        range: view.range(item.span),
        selection_range: view.range(item.name_span),
        children: Some(item.children.iter().map(|child| nested_symbol(view, child)).collect()),
        detail: None,
        tags: None,
        deprecated: None,
    }
}

pub fn document_symbols(view: &View, document: &TextDocumentIdentifier) -> Option<DocumentSymbolResponse> {
    let items = ide::outline::outline(&view.cursor_in(document)?.file);
    Some(if view.editor.has("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
        DocumentSymbolResponse::Nested(items.iter().map(|item| nested_symbol(view, item)).collect())
    } else {
        let with_locals = items.iter().flat_map(|item| {
            [item].into_iter().chain(item.children.iter().filter(|child| child.kind == ItemKind::Local))
        });
        DocumentSymbolResponse::Flat(with_locals.filter_map(|item| flat_symbol(view, item)).collect())
    })
}

pub fn workspace_symbols(view: &View, params: &WorkspaceSymbolParams) -> Option<Vec<SymbolInformation>> {
    Some(
        ide::outline::search(&view.snapshot, &params.query).iter().filter_map(|item| flat_symbol(view, item)).collect(),
    )
}

pub fn links(view: &View, document: &TextDocumentIdentifier) -> Option<Vec<DocumentLink>> {
    let link = |link: links::Link| {
        let target = match link.target {
            links::Target::File(path) => view.documents.uri(&path)?,
            links::Target::Url(url) => url.parse().ok()?,
        };
        Some(DocumentLink { range: view.range(link.span), target: Some(target), tooltip: None, data: None })
    };
    Some(links::links(&view.cursor_in(document)?).into_iter().filter_map(link).collect())
}

pub fn folds(view: &View, document: &TextDocumentIdentifier) -> Option<Vec<FoldingRange>> {
    let fold = |fold: ide::ranges::Fold| {
        let Range { start, end } = view.range(fold.span);
        // The line with the closing bracket stays in sight.
        let end_line = end.line.checked_sub(u32::from(!fold.is_comment)).filter(|&end| end > start.line)?;
        Some(FoldingRange {
            start_line: start.line,
            end_line,
            kind: fold.is_comment.then_some(FoldingRangeKind::Comment),
            ..Default::default()
        })
    };
    let mut folds: Vec<FoldingRange> =
        ide::ranges::folds(&view.cursor_in(document)?).into_iter().filter_map(fold).collect();
    folds.sort_by_key(|fold| fold.start_line);
    folds.dedup_by_key(|fold| fold.start_line);
    Some(folds)
}

pub fn selections(view: &View, params: &SelectionRangeParams) -> Option<Vec<SelectionRange>> {
    let at = |&position: &Position| {
        let spans =
            ide::ranges::selections(&view.cursor_over(&params.text_document.uri, Range::new(position, position))?);
        spans
            .into_iter()
            .fold(None, |parent, span| Some(SelectionRange { range: view.range(span), parent: parent.map(Box::new) }))
    };
    params.positions.iter().map(at).collect()
}

pub fn semantic_tokens(view: &View, document: &TextDocumentIdentifier) -> Option<SemanticTokensResult> {
    let mut last = Position::default();
    let token = |(span, class)| {
        let Range { start, end } = view.range(span);
        let last = std::mem::replace(&mut last, start);
        SemanticToken {
            delta_line: start.line - last.line,
            delta_start: if start.line == last.line { start.character - last.character } else { start.character },
            length: end.character - start.character,
            token_type: class as u32,
            token_modifiers_bitset: 0,
        }
    };
    let data = ide::highlighting::classes(&view.cursor_in(document)?).into_iter().map(token).collect();
    Some(SemanticTokens { result_id: None, data }.into())
}

pub fn inlay_hints(view: &View, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
    let cursor = view.cursor_over(&params.text_document.uri, params.range)?;
    let hint = |hint: ide::inlay_hints::Hint| InlayHint {
        position: view.position(cursor.selection.file, hint.offset),
        label: hint.label.into(),
        padding_left: Some(true),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_right: None,
        data: None,
    };
    Some(ide::inlay_hints::inlay_hints(&cursor, view.settings.inlay_hints).into_iter().map(hint).collect())
}

pub fn lenses(view: &View, document: &TextDocumentIdentifier) -> Option<Vec<CodeLens>> {
    let cursor = view.cursor_in(document)?;
    let counts = view.settings.code_lens.references.then(|| ide::lenses::reference_counts(&cursor));
    let lens = |lens: ide::lenses::Lens| {
        let range = view.range(lens.span);
        let (command, arguments) = match lens.action {
            LensAction::Preview(root) => {
                (super::command_names::OPEN_PREVIEW, vec![json!({"uri": view.documents.uri(&root), "since": "HEAD"})])
            }
            LensAction::PreviewOfEveryRoot(dir) => {
                let question = json!({"uri": view.documents.uri(&dir), "since": "HEAD", "everyRoot": true});
                (super::command_names::OPEN_PREVIEW, vec![question])
            }
            LensAction::References(places) => {
                (SHOW_REFERENCES, vec![json!(document.uri), json!(range.start), json!(view.locations(places))])
            }
        };
        CodeLens { range, command: Some(Command::new(lens.title, command.into(), Some(arguments))), data: None }
    };
    let effects = view.settings.code_lens.plan.then(|| ide::plan::lenses(&cursor));
    let verdicts = view.settings.code_lens.tests.then(|| ide::other_languages::verdicts(&cursor));
    Some(counts.into_iter().chain(effects).chain(verdicts).flatten().map(lens).collect())
}

pub fn diagnostics(view: &View, document: &TextDocumentIdentifier) -> DocumentDiagnosticReportResult {
    let found = view
        .documents
        .path(&document.uri)
        .map(|path| super::diagnostics::in_file(&view.snapshot, &path))
        .unwrap_or_default();
    let report = FullDocumentDiagnosticReport {
        result_id: None,
        items: found.iter().map(|found| view.diagnostic(found)).collect(),
    };
    DocumentDiagnosticReport::Full(RelatedFullDocumentDiagnosticReport {
        related_documents: None,
        full_document_diagnostic_report: report,
    })
    .into()
}
