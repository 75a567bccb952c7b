//! Values and types in Terraform's JSON notation.

use serde_json::{Value as Json, json};

use super::{Data, Entry, Field, Number, Type, Value};

impl Value {
    /// Arrays become tuples and objects stay objects, as in `jsondecode`.
    pub fn from_json(json: &Json) -> Value {
        match json {
            Json::Null => Value::null(Type::Dynamic),
            Json::Bool(value) => Value::bool(*value),
            Json::Number(number) => {
                Number::parse(number.as_str()).map_or_else(|_| Value::opaque(Type::Number), Value::number)
            }
            Json::String(text) => Value::string(text),
            Json::Array(items) => Value::tuple(items.iter().map(Value::from_json).collect()),
            Json::Object(entries) => {
                Value::object(entries.iter().map(|(key, value)| Entry::new(key, Value::from_json(value))).collect())
            }
        }
    }

    /// Whatever is unknown or secret becomes null.
    pub fn to_json(&self) -> Json {
        match &self.data {
            _ if self.is_secret() => Json::Null,
            Data::Null(_) | Data::Unknown(_) => Json::Null,
            Data::Bool(value) => Json::Bool(*value),
            Data::Number(number) => number.to_string().parse().map_or_else(|_| json!(number.to_string()), Json::Number),
            Data::String(text) => json!(text),
            Data::List(_) | Data::Set(_) | Data::Tuple(_) => self.children().map(Value::to_json).collect(),
            Data::Map(_) | Data::Object(_) => {
                let entries = self.entries().unwrap_or_default().iter();
                entries.map(|entry| (entry.key.as_str(), entry.value.to_json())).collect()
            }
        }
    }
}

impl Type {
    pub fn from_json(json: &Json) -> Option<Type> {
        let kind = json.as_str().or_else(|| json[0].as_str())?;
        let inner = || Type::from_json(json.get(1)?);
        Some(match kind {
            "dynamic" => Type::Dynamic,
            "bool" => Type::Bool,
            "number" => Type::Number,
            "string" => Type::String,
            "list" => Type::list(inner()?),
            "set" => Type::set(inner()?),
            "map" => Type::map(inner()?),
            "tuple" => Type::tuple(json[1].as_array()?.iter().map(Type::from_json).collect::<Option<Vec<_>>>()?),
            "object" => {
                let is_optional =
                    |name: &str| json[2].as_array().is_some_and(|names| names.iter().any(|other| other == name));
                let field = |(name, ty): (&String, &Json)| {
                    Some(Field { optional: is_optional(name), ..Field::new(name, Type::from_json(ty)?) })
                };
                Type::object(json[1].as_object()?.iter().map(field).collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        })
    }

    pub fn to_json(&self) -> Json {
        match self {
            Type::Dynamic => json!("dynamic"),
            Type::Bool | Type::Number | Type::String => json!(self.kind()),
            Type::List(element) | Type::Set(element) | Type::Map(element) => json!([self.kind(), element.to_json()]),
            Type::Tuple(items) => json!(["tuple", items.iter().map(Type::to_json).collect::<Json>()]),
            Type::Object(fields) => {
                json!([
                    "object",
                    fields.iter().map(|field| (field.name.as_str(), field.ty.to_json())).collect::<Json>()
                ])
            }
        }
    }
}

/// Terraform and its providers also escape what is unsafe in HTML.
pub fn escaped_as_go_does(json: String) -> String {
    const UNSAFE: [char; 5] = ['<', '>', '&', '\u{2028}', '\u{2029}'];
    if !json.contains(UNSAFE) {
        return json;
    }
    UNSAFE
        .into_iter()
        .fold(json, |json, character| json.replace(character, &format!("\\u{:04x}", u32::from(character))))
}
