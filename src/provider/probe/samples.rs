//! Made-up values for a provider's arguments.

use serde_json::Value as Json;
use smol_str::SmolStr;

use super::shape::{Node, no_blocks};
use crate::provider::wire::{self, Wire};
use crate::schema::BlockSchema;
use crate::value::{Type, Value};

pub const PLAIN: [&str; 2] = ["probea", "probeb"];
pub const JSON: [&str; 2] = [
    r#"{"Statement":[{"Action":"s3:GetObject","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}"#,
    r#"{"Statement":[{"Action":"s3:PutObject","Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}"#,
];
const ARN: [&str; 2] = ["arn:aws:iam::123456789012:role/probea", "arn:aws:iam::123456789012:role/probeb"];
/// One holds the other, as growing a range may work in place where shrinking does not.
const CIDR: [&str; 2] = ["10.1.0.0/24", "10.1.0.0/16"];
const TIME: [&str; 2] = ["2090-01-01T00:00:00Z", "2091-01-01T00:00:00Z"];
const DURATION: [&str; 2] = ["600s", "1200s"];

/// Tried in turn on an argument that refuses the first guess.
pub const KINDS_OF_TEXT: [[&str; 2]; 12] = [
    PLAIN,
    ARN,
    JSON,
    CIDR,
    TIME,
    DURATION,
    ["123456789012", "210987654321"],
    ["https://example.com/a", "https://example.com/b"],
    ["10.1.0.1", "10.2.0.1"],
    ["11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"],
    ["true", "false"],
    ["0644", "0600"],
];

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Text,
    Number,
}

/// What a leaf holds, alone or in a list or a set.
pub fn scalar(node: &Node) -> Option<Scalar> {
    if !node.is_leaf() {
        return None;
    }
    let ty = &node.attribute?.ty;
    let element = if ty.is_sequence() { ty.element() } else { None };
    match element.unwrap_or(ty) {
        Type::String => Some(Scalar::Text),
        Type::Number => Some(Scalar::Number),
        _ => None,
    }
}

pub fn holding(node: &Node, scalar: Wire) -> Wire {
    match node.attribute {
        Some(attribute) if attribute.ty.is_sequence() => Wire::Array(vec![scalar]),
        _ => scalar,
    }
}

pub fn has_fields(node: &Node) -> bool {
    node.attribute.is_some_and(|attribute| attribute.ty.element().unwrap_or(&attribute.ty).fields().len() > 1)
}

/// The first two of `texts`. Where there is no second, an unknown stands for another value.
pub fn pair(node: &Node, texts: &[&SmolStr]) -> [Wire; 2] {
    [0, 1].map(|index| match (texts.get(index), scalar(node)) {
        (None, _) => wire::unknown(),
        (Some(text), Some(Scalar::Number)) => {
            holding(node, text.parse::<i64>().map_or_else(|_| text.as_str().into(), Wire::from))
        }
        (Some(text), _) => holding(node, text.as_str().into()),
    })
}

pub fn first_guess(node: &Node) -> [Wire; 2] {
    let Some(attribute) = node.attribute else {
        return [Wire::Nil, Wire::Nil];
    };
    if !node.is_leaf() {
        return [Wire::Nil, Wire::Nil];
    }
    let name = if node.path[0] == "timeouts" { "timeout" } else { node.name() };
    [0, 1].map(|variant| of_type(&attribute.ty, name, variant))
}

fn of_type(ty: &Type, name: &str, variant: usize) -> Wire {
    match ty {
        Type::Dynamic => wire::from_value(&Value::string(PLAIN[variant]), ty),
        Type::Bool => Wire::from(variant == 0),
        Type::Number => Wire::from(variant + 1),
        Type::String => texts_for(name)[variant].into(),
        Type::List(element) | Type::Set(element) => Wire::Array(vec![of_type(element, name, variant)]),
        Type::Map(element) => Wire::Map(vec![("key".into(), of_type(element, "", variant))]),
        Type::Tuple(items) => Wire::Array(items.iter().map(|item| of_type(item, "", variant)).collect()),
        Type::Object(fields) => {
            Wire::Map(fields.iter().map(|f| (f.name.as_str().into(), of_type(&f.ty, &f.name, variant))).collect())
        }
    }
}

fn texts_for(name: &str) -> [&'static str; 2] {
    match name.rsplit('_').next().unwrap_or_default() {
        "region" => ["us-east-1", "us-west-2"],
        "arn" | "arns" => ARN,
        "json" => JSON,
        "cidr" | "cidrs" => CIDR,
        "timeout" => DURATION,
        _ if name.contains("cidr_") => CIDR,
        _ => PLAIN,
    }
}

/// Values that would do, going by how the provider refused one.
pub fn suggested_by(message: &str, node: &Node) -> Option<[Wire; 2]> {
    if let Some((values, _)) = super::error_texts::allowed_values(message) {
        return Some(pair(node, &values.iter().filter(|value| !value.is_empty()).collect::<Vec<_>>()));
    }
    let kinds = [
        ("RFC3339", TIME),
        ("parsing time", TIME),
        ("ARN", ARN),
        ("JSON", JSON),
        ("CIDR", CIDR),
        ("uration", DURATION),
    ];
    let (_, texts) = kinds.into_iter().find(|(word, _)| message.contains(word))?;
    Some(texts.map(|text| holding(node, text.into())))
}

pub fn swap_case(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }).collect()
}

/// A body in which whatever `json` leaves out is unset.
pub fn from_json(json: &Json, block: &BlockSchema) -> Wire {
    let attributes = block.attributes.iter().map(|attribute| {
        let value = Value::from_json(&json[attribute.name.as_str()]).conform(&attribute.ty);
        (&attribute.name, value.map_or(Wire::Nil, |value| wire::from_value(&value, &attribute.ty)))
    });
    let blocks = block.blocks.iter().map(|nested| match json[nested.name.as_str()].as_array() {
        Some(bodies) => (&nested.name, bodies.iter().map(|body| from_json(body, &nested.block)).collect()),
        None => (&nested.name, no_blocks(Some(nested.nesting))),
    });
    Wire::Map(attributes.chain(blocks).map(|(name, value)| (name.as_str().into(), value)).collect())
}
