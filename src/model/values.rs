//! Small operations on a resource's values that several parts of planning share.

use super::providers::Attributes;
use crate::schema::{Nesting, ResourceSchema};
use crate::value::{Entry, PathStep, Term, Type, Unknown, UnknownKind, Value};

/// An empty string or collection.
pub fn is_empty(value: &Value) -> bool {
    value.as_str() == Some("") || value.length() == Some(0)
}

/// What the old SDK cannot tell from null.
pub fn is_zero(value: &Value) -> bool {
    value.is_null()
        || is_empty(value)
        || value.as_bool() == Some(false)
        || value.as_number().is_some_and(|n| n.is_zero())
}

/// True for null, and for an unknown that may turn out to be null.
pub fn may_be_null(value: &Value) -> bool {
    value.as_unknown().map_or(value.is_null(), |unknown| !unknown.not_null)
}

/// Every scalar in it is zero.
pub fn holds_only_zeros(value: &Value) -> bool {
    is_zero(value) || value.length().is_some() && value.children().all(holds_only_zeros)
}

/// True if the type uses the old SDK. Where no probe has told, an `id` that can be set gives that away.
pub fn is_legacy(schema: &ResourceSchema) -> bool {
    schema.legacy.unwrap_or_else(|| schema.block.attribute("id").is_some_and(|id| id.optional && id.computed))
}

/// True if the values are equal and are sensitive in the same places.
pub fn is_identical(a: &Value, b: &Value) -> bool {
    fn same_marks(a: &Value, b: &Value) -> bool {
        let has_none = a.deep_marks().is_empty() && b.deep_marks().is_empty();
        has_none || a.marks == b.marks && a.children().zip(b.children()).all(|(a, b)| same_marks(a, b))
    }
    a == b && same_marks(a, b)
}

/// True if some part of the value is known only after apply.
pub fn has_after_apply_part(value: &Value) -> bool {
    value.find_unknown(Unknown::is_after_apply).is_some()
}

pub fn pending() -> Value {
    Unknown::new(Type::Dynamic, UnknownKind::AfterApply, None).into()
}

/// The value once it is applied: what was to come is now there, though it is not known here.
pub fn settled(value: &Value, place: Term) -> Value {
    match value.as_unknown() {
        _ if value.is_wholly_known() => value.clone(),
        Some(unknown) if unknown.is_after_apply() => {
            let settled = Unknown { kind: UnknownKind::NotHere, term: unknown.term.or(Some(place)), ..unknown.clone() };
            value.with_unknown(settled)
        }
        _ => rebuild(value, |step, child| settled(child, Term::of((place, format!("{step:?}"))))),
    }
}

/// The same collection with each child replaced, possibly by a value of another type.
pub fn rebuild(value: &Value, mut change: impl FnMut(PathStep, &Value) -> Value) -> Value {
    let mut position = 0;
    let entries = value.entries();
    value.map_children(|child| {
        position += 1;
        let key = entries.map(|entries| PathStep::Key(entries[position - 1].key.clone()));
        change(key.unwrap_or(PathStep::Index(position - 1)), child)
    })
}

/// An object or a map with `key` set, or with `None` removed.
pub fn with_entry(value: &Value, key: &str, entry: Option<Value>) -> Value {
    let others = value.entries().unwrap_or_default().iter().filter(|entry| entry.key != key).cloned();
    let entries = others.chain(entry.map(|value| Entry::new(key, value))).collect();
    let rebuilt = match value.ty() {
        Type::Map(element) => Value::map((*element).clone(), entries),
        _ => Value::object(entries),
    };
    rebuilt.marked(value.marks).at(value.origin)
}

/// Applies `change` to each body of a nested block or of an attribute with members.
pub fn map_bodies(value: &Value, nesting: Nesting, mut change: impl FnMut(PathStep, &Value) -> Value) -> Value {
    match nesting {
        _ if value.is_null() || !value.is_known() => value.clone(),
        Nesting::Single | Nesting::Group => change(PathStep::Index(0), value),
        _ => rebuild(value, |step, body| if body.entries().is_some() { change(step, body) } else { body.clone() }),
    }
}

/// An object with each of `attributes` set.
pub fn with_attributes(object: &Value, attributes: Attributes) -> Value {
    attributes.into_iter().fold(object.clone(), |object, (name, value)| with_entry(&object, name, Some(value)))
}
