//! Literal values: the allowed ones, and the attributes of an object that has a type.

use indexmap::IndexSet;

use super::paths::in_quotes;
use super::{Completions, Item, ItemKind, Rank};
use crate::ide::Cursor;
use crate::ide::destinations::Destinations;
use crate::ide::expected::Expected;
use crate::ide::hover::facts;
use crate::ide::snippets::{argument_value, assignment};
use crate::syntax::{ExprKind, TemplatePart};
use crate::value::{Type, key};

pub(super) fn object_key(cursor: &Cursor) -> Option<Completions> {
    let (items, expected) = cursor.object_for_key()?;
    let is_written = |name: &str| items.iter().any(|item| !cursor.is_on(item.key.span) && item.is_named(name));
    let has_value = items.iter().any(|item| cursor.is_on(item.key.span) && item.value.span.start > item.key.span.end);
    let shape = cursor.shape();
    let is_secret = cursor.feeds_secret();
    let members = shape.members_at(&expected.schema_path);
    let fields = expected.ty.fields().iter().filter(|field| !is_written(&field.name)).filter_map(|field| {
        let in_schema =
            members.as_ref().and_then(|(members, provided)| Some((members.attribute(&field.name)?, provided)));
        let documentation = match in_schema {
            Some((attribute, _)) if !attribute.is_configurable() => return None,
            Some((attribute, provided)) => facts::of_attribute(attribute, provided),
            None => expected.input(&field.name).map_or_else(|| facts::of_field(field, is_secret), facts::of_variable),
        };
        let text = if has_value { key(&field.name) } else { assignment(&field.name, &argument_value(&field.ty)) };
        Some(Item::argument(&field.name, &field.ty, !field.optional).inserting(text).documented(documentation))
    });
    cursor.offer(fields)
}

/// Completes inside a string's own text, where only its allowed values make sense.
pub(super) fn inside_string(cursor: &Cursor) -> Option<Completions> {
    let string = cursor.exprs().pop()?;
    let holds_cursor = |part: &TemplatePart| match part {
        TemplatePart::Interpolation(_, span) => (span.start + 2..span.end).contains(&cursor.offset()),
        _ => false,
    };
    match &string.kind {
        ExprKind::String(_) if let Some(typed) = cursor.typed_in_quotes(string.span) => {
            let expected = cursor.expected_here();
            let values = allowed(cursor, &expected, &cursor.destinations(&expected));
            cursor.offer_for(typed, values.into_iter().map(|value| in_quotes(Item::new(value, ItemKind::Value))))
        }
        ExprKind::Template(template) if template.parts.iter().any(holds_cursor) => None,
        ExprKind::String(_) | ExprKind::Template(_) | ExprKind::Number(_) => cursor.offer([]),
        _ => None,
    }
}

pub(super) fn literals(cursor: &Cursor, expected: &Expected, destinations: &Destinations) -> Vec<Item> {
    let takes_a_word = expected.ty.is_primitive() || expected.ty.is_dynamic();
    let allowed = if takes_a_word { allowed(cursor, expected, destinations) } else { IndexSet::new() };
    let allowed = allowed
        .iter()
        .map(|value| Item::new(facts::literal(value, &expected.ty), ItemKind::Value).ranked(Rank::Required));
    let truth = if expected.ty == Type::Bool { Rank::Required } else { Rank::Last };
    let words = [("true", truth), ("false", truth), ("null", Rank::Last)]
        .map(|(word, rank)| Item::new(word, ItemKind::Keyword).ranked(rank));
    allowed.chain(words).collect()
}

/// Every value that a check would accept there, be it the provider's, a knowledge file's, the API's or a validation's.
fn allowed(cursor: &Cursor, expected: &Expected, destinations: &Destinations) -> IndexSet<String> {
    let knowledge = &cursor.snapshot.settings(&cursor.module.dir).knowledge;
    let mut validated = cursor.listed_by_validations(expected);
    validated.extend_from_slice(&destinations.sought_among);
    // A validation narrows what the module lets through.
    if !validated.is_empty() {
        return validated.into_iter().collect();
    }
    let of_arguments = destinations.arguments.iter().flat_map(|destination| destination.allowed_values(knowledge));
    of_arguments.map(String::from).collect()
}
