//! Imports. For a few local providers the ID holds the whole object.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use crate::analysis::{Import, ResourceInstance};
use crate::plan::values::{rebuild, with_entry};
use crate::value::{Entry, PathStep, Value};

/// As a plan's `importing`.
pub fn described(import: &Import) -> Value {
    let named = [("id", &import.id), ("identity", &import.identity)];
    Value::object(named.into_iter().filter_map(|(name, value)| Some(Entry::new(name, value.clone()?))).collect())
}

/// The object that `id` imports. `created` gives the shape.
pub fn offline(resource: &ResourceInstance, id: &str, created: &Value) -> Option<Value> {
    let text = |text: &str| Value::string(text);
    let values = match (resource.provider_source.as_str(), resource.name.ty.as_str()) {
        (_, "terraform_data") => vec![("id", text(id))],
        ("hashicorp/random", "random_uuid") => vec![("id", text(id)), ("result", text(id))],
        ("hashicorp/random", "random_integer") => {
            let parts: Vec<&str> = id.split(',').collect();
            let number = |position: usize| Some(Value::int(parts.get(position)?.parse().ok()?));
            let numbers = [("id", text(parts[0])), ("result", number(0)?), ("min", number(1)?), ("max", number(2)?)];
            numbers.into_iter().chain(parts.get(3).map(|seed| ("seed", text(seed)))).collect()
        }
        ("hashicorp/random", "random_id") => {
            let (prefix, encoded) = id.rsplit_once(',').unwrap_or(("", id));
            let bytes = URL_SAFE_NO_PAD.decode(encoded).ok()?;
            let decimal = dashu_int::UBig::from_be_bytes(&bytes).to_string();
            let forms = [
                ("b64_url", encoded.to_owned()),
                ("b64_std", STANDARD.encode(&bytes)),
                ("hex", hex::encode(&bytes)),
                ("dec", decimal),
            ];
            let forms = forms.map(|(name, form)| (name, text(&format!("{prefix}{form}"))));
            let others = [("id", text(encoded)), ("byte_length", Value::int(bytes.len() as i64))];
            forms.into_iter().chain(others).chain((!prefix.is_empty()).then(|| ("prefix", text(prefix)))).collect()
        }
        ("hashicorp/random", "random_string") => {
            vec![("id", text(id)), ("result", text(id)), ("length", Value::int(id.len() as i64))]
        }
        _ => return None,
    };
    let schema = resource.block_schema()?;
    let blank = rebuild(created, |step, value| match step {
        PathStep::Key(name)
            if let Some(crate::schema::Unset::Default(default)) =
                schema.facts(&name).and_then(|facts| facts.when_unset.as_ref()) =>
        {
            default.clone()
        }
        _ => Value::null(value.ty()),
    });
    Some(values.into_iter().fold(blank, |object, (name, value)| with_entry(&object, name, Some(value))))
}
