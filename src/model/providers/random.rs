//! hashicorp/random, whose import IDs hold the whole object.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use super::{Attributes, ProviderModel};
use crate::value::Value;

pub struct Random;

impl ProviderModel for Random {
    fn import(&self, type_name: &str, id: &str) -> Option<Attributes> {
        let text = Value::string(id);
        match type_name {
            "random_uuid" => Some(vec![("id", text.clone()), ("result", text)]),
            "random_string" => {
                Some(vec![("id", text.clone()), ("result", text), ("length", Value::int(id.len() as i64))])
            }
            "random_integer" => import_integer(id),
            "random_id" => import_id(id),
            _ => None,
        }
    }
}

/// The ID is `RESULT,MIN,MAX`, and may end in `,SEED`.
fn import_integer(id: &str) -> Option<Attributes> {
    let parts: Vec<&str> = id.split(',').collect();
    let number = |position: usize| Some(Value::int(parts.get(position)?.parse().ok()?));
    let mut attributes =
        vec![("id", Value::string(parts[0])), ("result", number(0)?), ("min", number(1)?), ("max", number(2)?)];
    attributes.extend(parts.get(3).map(|seed| ("seed", Value::string(*seed))));
    Some(attributes)
}

/// The ID is the bytes in Base64, and may start with `PREFIX,`.
fn import_id(id: &str) -> Option<Attributes> {
    let (prefix, encoded) = id.rsplit_once(',').unwrap_or(("", id));
    let bytes = URL_SAFE_NO_PAD.decode(encoded).ok()?;
    let prefixed = |text: &str| Value::string(format!("{prefix}{text}"));
    let mut attributes = vec![
        ("id", Value::string(encoded)),
        ("byte_length", Value::int(bytes.len() as i64)),
        ("b64_url", prefixed(encoded)),
        ("b64_std", prefixed(&STANDARD.encode(&bytes))),
        ("hex", prefixed(&hex::encode(&bytes))),
        ("dec", prefixed(&dashu_int::UBig::from_be_bytes(&bytes).to_string())),
    ];
    if !prefix.is_empty() {
        attributes.push(("prefix", Value::string(prefix)));
    }
    Some(attributes)
}
