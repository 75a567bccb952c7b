//! Values as the plugin protocol carries them: MessagePack, with an extension for unknowns.

use super::messages::Encoded;
use crate::value::{Data, Entry, Number, Type, Value};

pub type Wire = rmpv::Value;

pub fn unknown() -> Wire {
    Wire::Ext(0, vec![0])
}

pub fn encode(value: &Wire) -> Encoded {
    let mut msgpack = Vec::new();
    rmpv::encode::write_value(&mut msgpack, value).expect("a vector takes any bytes");
    Encoded { msgpack }
}

pub fn decode(encoded: &Encoded) -> Option<Wire> {
    rmpv::decode::read_value(&mut encoded.msgpack.as_slice()).ok()
}

pub fn is_unknown(value: &Wire) -> bool {
    value.is_ext()
}

pub fn is_known(value: &Wire) -> bool {
    match value {
        Wire::Array(items) => items.iter().all(is_known),
        Wire::Map(entries) => entries.iter().all(|(_, value)| is_known(value)),
        _ => !is_unknown(value),
    }
}

/// An empty string or collection.
pub fn is_empty(value: &Wire) -> bool {
    value.as_str() == Some("")
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_map().is_some_and(Vec::is_empty)
}

/// What the old SDK cannot tell from null.
pub fn is_zero(value: &Wire) -> bool {
    value.is_nil() || is_empty(value) || value.as_bool() == Some(false) || value.as_f64() == Some(0.0)
}

/// Equality that overlooks the order of keys and how a number is encoded.
pub fn same(a: &Wire, b: &Wire) -> bool {
    match (a, b) {
        (Wire::Ext(..), Wire::Ext(..)) => true,
        (Wire::Array(a), Wire::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Wire::Map(a), Wire::Map(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.iter().any(|(other, b)| key == other && same(a, b)))
        }
        _ => a == b || a.as_f64().is_some_and(|a| Some(a) == b.as_f64()),
    }
}

/// `declared` is the schema's type: where that is `any`, the value travels with its own.
pub fn from_value(value: &Value, declared: &Type) -> Wire {
    match &value.data {
        Data::Unknown(_) => unknown(),
        Data::Null(_) => Wire::Nil,
        _ if declared.is_dynamic() => {
            let own = value.ty();
            Wire::Array(vec![Wire::Binary(own.to_json().to_string().into_bytes()), from_value(value, &own)])
        }
        Data::Bool(value) => Wire::from(*value),
        Data::Number(number) => number.to_i64().map_or_else(|| number.to_string().into(), Wire::from),
        Data::String(text) => text.as_str().into(),
        Data::List(_) | Data::Set(_) | Data::Tuple(_) => {
            let item = |(index, item)| {
                let ty = declared.element().or_else(|| declared.children().nth(index));
                from_value(item, ty.unwrap_or(&Type::Dynamic))
            };
            Wire::Array(value.children().enumerate().map(item).collect())
        }
        Data::Map(_) | Data::Object(_) => {
            let entry = |entry: &Entry| {
                let ty = declared.element().or_else(|| Some(&declared.field(&entry.key)?.ty));
                (entry.key.as_str().into(), from_value(&entry.value, ty.unwrap_or(&Type::Dynamic)))
            };
            Wire::Map(value.entries().unwrap_or_default().iter().map(entry).collect())
        }
    }
}

/// Gives `None` unless the value is wholly known and of a type without `any`.
pub fn to_value(wire: &Wire, ty: &Type) -> Option<Value> {
    untyped(wire)?.convert(ty).ok()
}

fn untyped(wire: &Wire) -> Option<Value> {
    Some(match wire {
        Wire::Nil => Value::null(Type::Dynamic),
        Wire::Boolean(value) => Value::bool(*value),
        Wire::Integer(_) | Wire::F32(_) | Wire::F64(_) => Value::number(Number::parse(&wire.to_string()).ok()?),
        Wire::String(text) => Value::string(text.as_str()?),
        Wire::Array(items) => Value::tuple(items.iter().map(untyped).collect::<Option<_>>()?),
        Wire::Map(entries) => {
            let entry = |(key, value): &(Wire, Wire)| Some(Entry::new(key.as_str()?, untyped(value)?));
            Value::object(entries.iter().map(entry).collect::<Option<_>>()?)
        }
        Wire::Binary(_) | Wire::Ext(..) => return None,
    })
}
