//! The symbols of a file and of the workspace.

use crate::address::Name;
use crate::config::{FileKind, SourceFile, header};
use crate::syntax::{Attribute, Block, Body, Span};
use crate::workspace::Snapshot;

const MAX_WORKSPACE_SYMBOLS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Variable,
    Local,
    Output,
    Module,
    Resource,
    Block,
    Argument,
}

pub struct Item {
    pub name: String,
    pub kind: ItemKind,
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Item>,
}

pub fn outline(file: &SourceFile) -> Vec<Item> {
    if file.kind == FileKind::Other { Vec::new() } else { items(&file.syntax.body, ItemKind::Argument, true) }
}

fn items(body: &Body, attribute_kind: ItemKind, is_file: bool) -> Vec<Item> {
    let attribute = |attribute: &Attribute| Item {
        name: attribute.name.text.to_string(),
        kind: attribute_kind,
        span: attribute.span,
        name_span: attribute.name.span,
        children: Vec::new(),
    };
    let attributes = body.attributes.iter().map(|each| attribute(each));
    let mut items: Vec<Item> = attributes.chain(body.blocks.iter().map(|block| block_item(block, is_file))).collect();
    items.retain(|item| !item.name.trim().is_empty());
    items.sort_by_key(|item| item.span.start);
    items
}

fn block_item(block: &Block, is_top_level: bool) -> Item {
    let word = block.kind.text.as_str();
    let labels = block.labels.iter().map(|label| format!(" {}", crate::syntax::quote(&label.text)));
    let kind = match word {
        _ if !is_top_level => ItemKind::Block,
        "variable" => ItemKind::Variable,
        "output" => ItemKind::Output,
        "module" => ItemKind::Module,
        "resource" | "data" | "ephemeral" | "action" => ItemKind::Resource,
        _ => ItemKind::Block,
    };
    let name_span = Some(header(block)).filter(|&header| block.span.contains(header)).unwrap_or(block.span.before());
    let children = items(&block.body, if word == "locals" { ItemKind::Local } else { ItemKind::Argument }, false);
    Item { name: word.to_owned() + &labels.collect::<String>(), kind, span: block.span, name_span, children }
}

/// The declarations whose addresses have the query's characters in order, closest first.
pub fn search(snapshot: &Snapshot, query: &str) -> Vec<Item> {
    let query = query.to_lowercase();
    let mut found = Vec::new();
    for module in snapshot.all_modules() {
        for name in module.names().chain(module.outputs.keys().cloned().map(Name::Output)) {
            let address = name.to_string();
            let Some(span) = module.declaration(&name) else {
                continue;
            };
            if !has_in_order(&address.to_lowercase(), &query) {
                continue;
            }
            let kind = match name {
                Name::Variable(_) => ItemKind::Variable,
                Name::Local(_) => ItemKind::Local,
                Name::Output(_) => ItemKind::Output,
                Name::Module(_) => ItemKind::Module,
                Name::Resource(_) => ItemKind::Resource,
            };
            found.push(Item { name: address, kind, span, name_span: span, children: Vec::new() });
        }
    }
    found.sort_by_cached_key(|item| (!item.name.to_lowercase().contains(&query), item.name.len()));
    found.truncate(MAX_WORKSPACE_SYMBOLS);
    found
}

pub(super) fn has_in_order(text: &str, characters: &str) -> bool {
    let mut rest = text.chars();
    characters.chars().all(|wanted| rest.any(|c| c == wanted))
}
