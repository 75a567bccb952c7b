//! After a dot or a bracket: what the evaluated value has.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::paths::in_quotes;
use super::{Completions, Item, ItemKind, Rank, names};
use crate::config::FileKind;
use crate::ide::Cursor;
use crate::ide::cursor::{StepAt, steps_of};
use crate::ide::hover::facts;
use crate::ide::markup::Part;
use crate::ide::occurrences::Symbol;
use crate::syntax::{ExprKind, Span, StepKind, is_identifier, quote};
use crate::value::{Data, Type, Value};

const MAX_MEMBERS: usize = 1000;

fn members_before(cursor: &Cursor, at: &StepAt) -> IndexMap<smol_str::SmolStr, Value> {
    let bases = cursor.values_of(at.base());
    let mut found = IndexMap::new();
    for (name, value, _) in bases.iter().flat_map(|base| cursor.public_members(base)) {
        if found.len() < MAX_MEMBERS {
            found.entry(name).or_insert(value);
        }
    }
    found
}

fn member_item(name: &str, value: &Value, expected: &Type) -> Item {
    let preview = (value.is_wholly_known() && !matches!(value.data, Data::Null(_))).then(|| Part::Code(value.brief()));
    Item::new(name, ItemKind::Member).typed(&value.public_type(), expected).documented(Vec::from_iter(preview))
}

pub(super) fn after_dot(cursor: &Cursor) -> Option<Completions> {
    let at = cursor.step().filter(|at| matches!(at.step.kind, StepKind::Attribute(_)))?;
    let wanted = cursor.expected_here();
    let expected = wanted.ty.clone();
    if cursor.file.kind != FileKind::OtherHcl
        && let Some(declared) = names::after_keyword(cursor, &at, &expected)
    {
        return cursor.offer(declared);
    }
    let described = cursor.schema_path(at.expr, at.base_end);
    let schema = described.as_ref().and_then(|(provided, path)| Some((provided.at(path)?, provided)));
    let members = members_before(cursor, &at);
    if members.is_empty() {
        return cursor.offer(read_elsewhere(cursor, &at).into_iter().map(|name| Item::new(name, ItemKind::Member)));
    }
    let instance =
        described.as_ref().filter(|(_, path)| path.is_empty()).and_then(|(provided, _)| provided.name.as_ref());
    let destinations = LazyCell::new(|| cursor.destinations(&wanted));
    let items = members.into_iter().map(|(name, value)| {
        let mut item = member_item(&name, &value, &expected);
        let identifier = match instance {
            Some(instance) => cursor.identifier(&instance.qualified_type(), &name),
            None => cursor.identifier_of(&value),
        };
        if let Some(identifier) = identifier {
            item = item.identifying(identifier, &destinations);
        }
        if let Some((attribute, provided)) =
            schema.as_ref().and_then(|(schema, provided)| Some((schema.attribute(&name)?, provided)))
        {
            item.documentation.extend(facts::of_attribute(attribute, provided));
            item.is_deprecated = attribute.deprecated;
        }
        if is_identifier(&name) {
            return item;
        }
        Item {
            replaces: Some(Span { end: cursor.offset(), ..at.step.span }),
            ..item.inserting(format!("[{}]", quote(&name)))
        }
    });
    cursor.offer(items)
}

/// Where nothing is known of a value, such as a module that is not installed, what else is read of it.
fn read_elsewhere(cursor: &Cursor, at: &StepAt) -> BTreeSet<String> {
    let base = cursor.slice(at.base());
    let mut names = BTreeSet::new();
    let is_declared = cursor
        .moved_to(at.base().before())
        .occurrence()
        .is_some_and(|start| matches!(start.symbol, Symbol::Declared(..)));
    let block = cursor.blocks().first().map(|block| block.span);
    cursor.module.visit_sites(&mut |site| {
        let file = cursor.module.file(site.attribute.span.file);
        let Some(file) = file else {
            return;
        };
        if !is_declared && !block.is_some_and(|block| block.contains(site.attribute.span)) {
            return;
        }
        site.attribute.value.walk(&mut |expr| {
            let alike = steps_of(expr)
                .into_iter()
                .filter(|other| other.step.span != at.step.span && file.syntax.slice(other.base()) == base);
            names.extend(alike.filter_map(|other| Some(other.name()?.0.to_owned())).filter(|name| is_identifier(name)));
        });
    });
    names
}

pub(super) fn key_in_brackets(cursor: &Cursor) -> Option<Completions> {
    let at = cursor.step()?;
    let StepKind::Index(key) = &at.step.kind else { return None };
    let keys = || {
        members_before(cursor, &at)
            .into_iter()
            .map(|(name, value)| member_item(&name, &value, &Type::Dynamic).ranked(Rank::Required))
    };
    match key.kind {
        ExprKind::String(_) => cursor.offer_for(cursor.typed_in_quotes(key.span)?, keys().map(in_quotes)),
        ExprKind::Invalid if cursor.is_on(key.span) => {
            let quoted = keys().map(|item| Item { label: quote(&item.label), text: quote(&item.label), ..item });
            cursor.offer(quoted.chain(names::in_scope(cursor, &Type::Dynamic)))
        }
        _ => None,
    }
}
