//! Where what the cursor is on is declared.

use super::Cursor;
use super::occurrences::{Role, Symbol};
use super::other_languages::own_declaration;
use super::references::is_outputs_of;
use super::values::members;
use crate::address::{Name, Target};
use crate::config::language::Kind;
use crate::config::{ProviderRef, Repetition, block_type, header};
use crate::syntax::{ExprKind, Span};
use crate::value::Field;

type Finder = fn(&Cursor) -> Option<Vec<Span>>;

const FINDERS: &[Finder] = &[
    symbol,
    own_declaration,
    ignored_argument,
    key_in_type,
    member,
    repetition,
    provider,
    template_variable,
    linked_file,
];

pub fn definition(cursor: &Cursor) -> Vec<Span> {
    let found = |finder: &Finder| {
        let mut spans: Vec<Span> = finder(cursor)?.into_iter().filter(|span| span.is_in_a_file()).collect();
        spans.sort();
        spans.dedup();
        (!spans.is_empty()).then_some(spans)
    };
    FINDERS.iter().find_map(found).unwrap_or_default()
}

fn symbol(cursor: &Cursor) -> Option<Vec<Span>> {
    let at = cursor.occurrence()?;
    Some(vec![match at.symbol {
        _ if at.role == Role::Declares => at.word,
        Symbol::Bound { declaration, .. } => declaration,
        Symbol::Declared(dir, name) => cursor.snapshot.module(&dir).declaration(&name)?,
    }])
}

/// An entry of `ignore_changes` leads to the argument or block that it names.
fn ignored_argument(cursor: &Cursor) -> Option<Vec<Span>> {
    if cursor.value_kind() != Kind::AttributePaths {
        return None;
    }
    let ExprKind::Reference(path) = &cursor.exprs().pop()?.kind else {
        return None;
    };
    let resource = *cursor.blocks().first()?;
    let name = &path.root.text;
    let as_block = || resource.body.blocks.iter().find(|block| block_type(block) == name).map(|block| header(block));
    Some(vec![
        resource.body.attribute(name).map(|argument| argument.name.span).or_else(as_block).unwrap_or(header(resource)),
    ])
}

/// A field's origin is its type; its name is the key before that.
fn field_name(cursor: &Cursor, field: &Field) -> Option<Span> {
    let file = cursor.snapshot.source_of(field.origin.file)?;
    let key = file.exprs_around(field.origin).into_iter().rev().find_map(|expr| match &expr.kind {
        ExprKind::Object(items) => items.iter().find(|item| item.value.span == field.origin),
        _ => None,
    });
    Some(key.map_or(field.origin, |item| item.key.span))
}

fn key_in_type(cursor: &Cursor) -> Option<Vec<Span>> {
    let (items, expected) = cursor.object_for_key()?;
    let ExprKind::String(key) = &items.iter().find(|item| cursor.is_on(item.key.span))?.key.kind else { return None };
    Some(vec![field_name(cursor, expected.ty.field(key)?)?])
}

/// An attribute leads to its place in a type, to the key or argument that sets it, or else to
/// the declaration that the reference starts with.
fn member(cursor: &Cursor) -> Option<Vec<Span>> {
    let step = cursor.step()?;
    let (name, _) = step.name().filter(|(_, span)| cursor.is_on(*span))?;
    let places = cursor.values_of(step.base()).into_iter().filter_map(|base| {
        let in_type = base.ty().field(name).and_then(|field| field_name(cursor, field));
        let output = || {
            let mut called =
                cursor.module.calls.keys().filter_map(|call| cursor.snapshot.child_module(&cursor.module, call));
            called.find(|module| is_outputs_of(&base, module))?.declaration(&Name::Output(name.into()))
        };
        let written =
            || Some(members(&base).into_iter().find(|(key, ..)| key == name)?.2).filter(|span| span.is_in_a_file());
        in_type.or_else(written).or_else(output)
    });
    let places: Vec<Span> = places.collect();
    if !places.is_empty() {
        return Some(places);
    }
    let ExprKind::Reference(reference) = &step.expr.kind else { return None };
    let start = cursor.moved_to(reference.root.span.after());
    if let Ok((Target::Declared(resource @ Name::Resource(_)), _)) = Target::of(reference)
        && let Some(argument) = cursor.module.block_of(&resource).and_then(|block| block.body.attribute(name))
    {
        return Some(vec![argument.name.span]);
    }
    [symbol, repetition, template_variable].iter().find_map(|finder| finder(&start))
}

/// `each`, `count` and `self` lead to what brings them into scope.
fn repetition(cursor: &Cursor) -> Option<Vec<Span>> {
    let ExprKind::Reference(reference) = &cursor.exprs().pop()?.kind else { return None };
    let block = *cursor.bodies().first()?;
    Some(vec![match reference.root.text.as_str() {
        "each" | "count" => Repetition::of(&block.body).attribute()?.name.span,
        "self" => header(block),
        _ => return None,
    }])
}

fn provider(cursor: &Cursor) -> Option<Vec<Span>> {
    let named = match (cursor.value_kind(), cursor.header()) {
        (Kind::Provider | Kind::ProviderMap, _) => ProviderRef::parse(cursor.exprs().pop()?)?,
        (_, Some(block)) if block.kind.text == "provider" => {
            ProviderRef { name: block.labels.first()?.text.clone(), alias: None }
        }
        _ => return None,
    };
    let configured =
        cursor.module.providers.iter().find(|other| other.name == named && !cursor.is_on(other.block.span));
    let required = || Some(cursor.module.requirements.get(&named.name)?.entry.name.span);
    Some(vec![configured.map(|provider| header(&provider.block)).or_else(required)?])
}

fn template_variable(cursor: &Cursor) -> Option<Vec<Span>> {
    let ExprKind::Reference(reference) = &cursor.template.as_ref().and(cursor.exprs().pop())?.kind else { return None };
    let given =
        cursor.snapshot.template_variables(&cursor.file).into_iter().flat_map(|(_, variables)| members(&variables));
    Some(given.filter(|(name, ..)| *name == reference.root.text).map(|(.., span)| span).collect())
}

fn linked_file(cursor: &Cursor) -> Option<Vec<Span>> {
    super::links::links(cursor).into_iter().filter(|link| cursor.is_on(link.span)).find_map(|link| match link.target {
        super::links::Target::File(path) => Some(vec![Span::new(crate::workspace::file_id(&path), 0, 0)]),
        super::links::Target::Url(_) => None,
    })
}
