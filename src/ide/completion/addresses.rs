//! Arguments that take names and not values: `depends_on`, `moved`, `ignore_changes`, `provider`.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::{Completions, Item, ItemKind};
use crate::address::{Mode, Name};
use crate::config::FileKind;
use crate::config::language::Kind;
use crate::ide::Cursor;
use crate::ide::cursor::steps_of;
use crate::syntax::{ExprKind, Span};

pub(super) fn address(cursor: &Cursor) -> Option<Completions> {
    let exprs = cursor.exprs();
    let shape = cursor.shape();
    let attribute = cursor.attribute()?;
    let innermost = *exprs.last()?;
    // An instance's key is an expression.
    if exprs.iter().rev().skip(1).any(|outer| matches!(outer.kind, ExprKind::Reference(_))) {
        return None;
    }
    let typed = if matches!(innermost.kind, ExprKind::Reference(_)) {
        innermost.span.before().to(cursor.selection)
    } else {
        cursor.word()
    };
    let is_test_target = cursor.file.kind == FileKind::Test && attribute.name.text == "target";
    let words: Vec<Item> = match shape.kind_of(&attribute.name.text) {
        Kind::Keyword(words) => words.iter().map(|&word| Item::new(word, ItemKind::Keyword)).collect(),
        Kind::Provider | Kind::ProviderMap => providers(cursor),
        Kind::AttributePaths => return ignorable(cursor),
        Kind::References if attribute.name.text == "replace_triggered_by" && steps_of(innermost).len() > 1 => {
            return None;
        }
        Kind::References => references(cursor, &attribute.name.text),
        kind if kind == Kind::Address || is_test_target => addresses(cursor, cursor.slice(typed), is_test_target),
        _ => return None,
    };
    Some(after_last_dot(cursor, typed, words))
}

/// Keeps the addresses that go on from what is typed up to its last dot, without that part.
fn after_last_dot(cursor: &Cursor, typed: Span, addresses: Vec<Item>) -> Completions {
    let text = cursor.slice(typed);
    let settled = &text[..text.rfind('.').map_or(0, |dot| dot + 1)];
    let rest = |item: Item| Some(Item::new(item.label.strip_prefix(settled)?, item.kind));
    let replaces = Span { start: typed.start + settled.len() as u32, ..typed };
    Completions { replaces, items: addresses.into_iter().filter_map(rest).collect(), is_partial: false }
}

fn item(prefix: &str, name: &Name) -> Item {
    Item::new(
        format!("{prefix}{name}"),
        if matches!(name, Name::Module(_)) { ItemKind::Module } else { ItemKind::Resource },
    )
}

fn references(cursor: &Cursor, argument: &str) -> Vec<Item> {
    let is_wanted = |name: &Name| match (argument, name) {
        ("replace_triggered_by", Name::Resource(resource)) => resource.mode == Mode::Managed,
        ("actions", Name::Resource(resource)) => resource.mode == Mode::Action,
        ("depends_on", Name::Module(_)) | ("expect_failures", Name::Variable(_) | Name::Output(_)) => true,
        (_, Name::Resource(resource)) => resource.mode != Mode::Action,
        _ => false,
    };
    let is_own = |name: &Name| cursor.module.block_of(name).is_some_and(|block| cursor.is_on(block.span));
    let names = cursor.module.names().chain(cursor.module.outputs.keys().cloned().map(Name::Output));
    let as_item = |name: Name| Item::new(super::names::as_referred_to(&cursor.module, &name), item("", &name).kind);
    names.filter(|name| is_wanted(name) && !is_own(name)).map(as_item).collect()
}

/// The addresses in this module, and in each module that the typed text leads into.
fn addresses(cursor: &Cursor, typed: &str, with_data: bool) -> Vec<Item> {
    let mut module = cursor.module.clone();
    let mut rest = typed;
    while let Some((call, after)) = rest.strip_prefix("module.").and_then(split_call)
        && let Some(called) = cursor.snapshot.descend(&module, [call])
    {
        (module, rest) = (called, after);
    }
    let is_addressable = |name: &Name| match name {
        Name::Resource(resource) => resource.mode == Mode::Managed || with_data,
        name => matches!(name, Name::Module(_)),
    };
    module.names().filter(is_addressable).map(|name| item(&typed[..typed.len() - rest.len()], &name)).collect()
}

/// `name["key"].rest` as its name and the rest.
fn split_call(text: &str) -> Option<(&str, &str)> {
    let (name, after) = text.split_at(text.find(['.', '['])?);
    Some((name, after.strip_prefix('.').or_else(|| Some(after.split_once("].")?.1))?))
}

fn providers(cursor: &Cursor) -> Vec<Item> {
    let module = &cursor.module;
    let aliases = module
        .requirements
        .values()
        .flat_map(|required| &required.aliases)
        .chain(module.providers.iter().map(|provider| &provider.name));
    let names: BTreeSet<String> =
        aliases.map(ToString::to_string).chain(module.requirements.keys().map(ToString::to_string)).collect();
    names.into_iter().map(|name| Item::new(name, ItemKind::Module)).collect()
}

fn ignorable(cursor: &Cursor) -> Option<Completions> {
    let exprs = cursor.exprs();
    let shape = cursor.shape();
    if !matches!(exprs[0].kind, ExprKind::Tuple(_)) {
        return cursor.offer([Item::new("all", ItemKind::Keyword)]);
    }
    let mut path: Vec<SmolStr> = Vec::new();
    if let Some(at) = cursor.step()
        && let ExprKind::Reference(reference) = &at.expr.kind
    {
        let earlier = steps_of(at.expr).into_iter().filter(|step| step.step.span.end <= at.base_end);
        path = [reference.root.text.clone()]
            .into_iter()
            .chain(earlier.filter_map(|step| Some(step.name()?.0.into())))
            .collect();
    }
    let Some(schema) = shape.provided.as_ref().and_then(|provided| provided.at(&path)) else { return cursor.offer([]) };
    let attributes =
        schema.attributes.iter().filter(|attribute| attribute.is_configurable()).map(|attribute| &attribute.name);
    let names = attributes.chain(schema.blocks.iter().map(|nested| &nested.name));
    let resource = &cursor.blocks()[0].body;
    let is_written = |name: &str| resource.attribute(name).is_some() || resource.blocks_named(name).next().is_some();
    cursor.offer(names.map(|name| {
        Item::new(name.as_str(), ItemKind::Argument).ranked(if is_written(name) {
            super::Rank::Fits
        } else {
            super::Rank::Usual
        })
    }))
}
