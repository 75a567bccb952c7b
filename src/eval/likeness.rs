//! While an editor probes, unknown results carry what they probably look like.

use super::Evaluator;
use crate::value::Value;

impl Evaluator<'_> {
    pub(super) fn resembling(&self, value: Value, others: impl FnOnce() -> Vec<Value>) -> Value {
        if self.probe.is_some() && !value.is_known() { value.resembling(&others()) } else { value }
    }
}

/// The values that the result of a function is like.
pub(super) fn of_call(name: &str, arguments: &[Value]) -> Vec<Value> {
    match (name, arguments) {
        ("merge" | "concat" | "coalesce" | "coalescelist" | "setunion" | "toset" | "tolist" | "tomap", _) => {
            arguments.to_vec()
        }
        ("distinct" | "reverse" | "slice" | "setsubtract" | "setintersection" | "matchkeys", [first, ..]) => {
            vec![first.clone()]
        }
        ("element" | "one", [list, ..]) => list.likely_parts(None),
        ("lookup", [map, key, default @ ..]) => [&map.likely_parts(key.as_str()), default].concat(),
        ("values", [map]) => vec![Value::tuple(map.likely_parts(None))],
        ("zipmap", [_, values]) => values.likely_parts(None).into_iter().map(Value::under_any_key).collect(),
        ("flatten", [list]) => vec![Value::tuple(flattened(list))],
        _ => Vec::new(),
    }
}

fn flattened(list: &Value) -> Vec<Value> {
    let is_list = |part: &Value| {
        part.likeness().items().is_some()
            || part.as_unknown().is_some_and(|unknown| unknown.element.is_some() && unknown.likeness.is_none())
    };
    list.likely_parts(None)
        .into_iter()
        .flat_map(|part| if is_list(&part) { flattened(&part) } else { vec![part] })
        .collect()
}
