//! Merging a resource's tags or labels with those of its provider.

use super::values::has_after_apply_part;
use crate::value::{Entry, Marks, Type, Unknown, UnknownKind, Value};

/// Later maps win. The providers make the whole unknown while any part of it is.
pub fn merged_tags(maps: &[&Value]) -> Value {
    let is_after_apply = maps.iter().any(|map| has_after_apply_part(map));
    // The keys of a secret map are secret too, so its marks cover the whole result.
    let marks = maps.iter().fold(Marks::empty(), |marks, map| marks | map.marks);
    if is_after_apply || maps.iter().any(|map| !map.is_known()) {
        let mut unknown = Unknown::derived("merge", Type::map(Type::String), maps.iter().copied());
        if is_after_apply {
            unknown.kind = UnknownKind::AfterApply;
        }
        return unknown.into();
    }
    let entries = maps.iter().flat_map(|map| map.entries().unwrap_or_default());
    Value::map(Type::String, entries.filter(|entry| !entry.value.is_null()).cloned().collect()).marked(marks)
}

pub fn without_tags(map: &Value, is_dropped: impl Fn(&str) -> bool) -> Value {
    let kept = |entries: &[Entry]| {
        Value::map(Type::String, entries.iter().filter(|entry| !is_dropped(&entry.key)).cloned().collect())
    };
    map.entries().map_or_else(|| map.clone(), kept).marked(map.marks)
}
