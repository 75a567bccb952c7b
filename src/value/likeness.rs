//! What an unknown probably looks like, where no type can say: the result of `flatten`, `merge` or
//! `try` on unknowns. Editors complete names from it; no finding rests on it.

use std::collections::BTreeMap;

use super::{Entry, Type, Unknown, Value};

/// In a likeness, the key that stands for those that are not known.
const ANY_KEY: &str = "\0";
const MAX_BLENDED: usize = 16;
const MAX_DEPTH: usize = 6;

impl Value {
    /// A tuple or an object with what is known of this value's parts; null if nothing is.
    pub fn likeness(&self) -> Value {
        let Some(unknown) = self.as_unknown() else { return self.clone() };
        let part = |ty: &Type| Value::opaque(ty.clone());
        match (&unknown.likeness, &unknown.ty, &unknown.element) {
            (Some(likeness), ..) => (**likeness).clone().marked(self.marks),
            (_, Type::Object(fields), _) => Value::object(
                fields
                    .iter()
                    .map(|field| Entry { key_origin: field.origin, ..Entry::new(field.name.clone(), part(&field.ty)) })
                    .collect(),
            ),
            (_, Type::Map(element), _) => Value::under_any_key(part(element)),
            (_, _, Some(element)) => Value::under_any_key(part(element)),
            (_, ty, _) if ty.is_sequence() => Value::tuple(ty.children().map(part).collect()),
            _ => Value::null(Type::Dynamic),
        }
    }

    /// The entries that a likeness has under known keys.
    pub fn named_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries().unwrap_or_default().iter().filter(|entry| entry.key != ANY_KEY)
    }

    pub fn under_any_key(value: Value) -> Value {
        Value::object(vec![Entry::new(ANY_KEY, value)])
    }

    /// Says that this value, if it is unknown and its type leaves room, is like one of `others`.
    pub fn resembling<'a>(self, others: impl IntoIterator<Item = &'a Value>) -> Value {
        match self.as_unknown().filter(|unknown| unknown.ty.has_dynamic()) {
            Some(unknown) => {
                let blended = blend(others.into_iter().take(MAX_BLENDED).collect(), MAX_DEPTH).likeness();
                let likeness = (blended.length().is_some() && !blended.exceeds_limits()).then(|| Box::new(blended));
                self.with_unknown(Unknown { likeness, ..unknown.clone() })
            }
            None => self,
        }
    }

    /// What the likeness has under `key`; with no key, all that it has.
    pub fn likely_parts(&self, key: Option<&str>) -> Vec<Value> {
        let likeness = self.likeness();
        let key = if likeness.entries().is_some() { key } else { None };
        let parts: Vec<&Value> = match key {
            Some(key) => Vec::from_iter(likeness.get(key).or(likeness.get(ANY_KEY))),
            None => likeness.children().take(MAX_BLENDED).collect(),
        };
        parts.into_iter().map(|part| part.clone().marked(likeness.marks)).collect()
    }
}

/// A value with the keys and elements of all of `values`.
fn blend(values: Vec<&Value>, depth: usize) -> Value {
    if let ([first, ..], true) = (&values[..], values.len() == 1 || depth == 0) {
        return (*first).clone();
    }
    let likenesses: Vec<Value> =
        values.iter().map(|value| value.likeness()).filter(|likeness| !likeness.is_secret()).collect();
    let mut by_key: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    likenesses
        .iter()
        .filter_map(Value::entries)
        .flatten()
        .for_each(|entry| by_key.entry(&entry.key).or_default().push(entry));
    let items: Vec<&Value> = likenesses.iter().filter_map(Value::items).flatten().take(MAX_BLENDED).collect();
    let entry =
        |alike: Vec<&Entry>| alike[0].with_value(blend(alike.iter().map(|entry| &entry.value).collect(), depth - 1));
    match (by_key.is_empty(), items.is_empty()) {
        (false, true) => Value::object(by_key.into_values().map(entry).collect()),
        (true, false) => Value::tuple(vec![blend(items, depth - 1)]),
        (true, true) => Value::opaque(Type::Dynamic),
        // A collection of which only the element is known may be a list or a map.
        (false, false) => Value::tuple(vec![blend(
            likenesses.iter().flat_map(Value::children).take(MAX_BLENDED).collect(),
            depth - 1,
        )]),
    }
}
