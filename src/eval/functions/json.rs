//! `jsonencode` and `jsondecode`.

use std::fmt::Write;

use super::prelude::*;
use crate::syntax::{self, Expr, ExprKind};
use crate::value::{MAX_PIECE_BYTES, Term, escaped_as_go_does};

pub(super) fn functions() -> Vec<Function> {
    vec![
        function("jsonencode", "Writes a value as compact JSON with sorted keys.")
            .takes([any("value").whatever()])
            .gives(Type::String, jsonencode),
        function("jsondecode", "Reads JSON: arrays become tuples and objects stay objects.")
            .takes([string("json").unknown()])
            .gives(Type::Dynamic, jsondecode)
            .or_null(),
    ]
}

fn jsonencode(call: &Call) -> Outcome {
    if call[0].is_wholly_known() {
        return encode(&call[0]).map(Value::string).ok_or_else(|| invalid(0, "JSON has no infinity"));
    }
    let prefix = match call[0].ty() {
        _ if call[0].as_unknown().is_some_and(|unknown| !unknown.not_null) => "",
        Type::String => "\"",
        ty if ty.is_mapping() => "{",
        ty if ty.is_sequence() => "[",
        _ => "",
    };
    let mut pieces = Vec::new();
    if call[0].bytes() > 8 * MAX_PIECE_BYTES || write_pieces(&call[0], &mut pieces).is_none() {
        pieces.clear();
    }
    Ok(Unknown { prefix: prefix.into(), ..call.pending(Type::String).made_of(&pieces) }.into())
}

fn write_pieces(value: &Value, pieces: &mut Vec<Value>) -> Option<()> {
    let unknown = value.as_unknown();
    if value.is_wholly_known() {
        pieces.push(Value::string(encode(value)?));
    } else if unknown.is_some_and(|unknown| unknown.ty == Type::String && unknown.not_null) {
        let escape = |text: &str| quoted(text)[1..].strip_suffix('"').unwrap_or_default().to_owned();
        pieces.push(Value::string("\""));
        pieces.extend(value.map_pieces(Term::of("escaped"), escape, str::to_owned));
        pieces.push(Value::string("\""));
    } else if unknown.is_some() || matches!(value.data, Data::Set(_)) {
        // An unknown may be null, and decides the order and the size of a set that holds it.
        let expression = unknown.and_then(Unknown::expression).map(|inner| format!("jsonencode({inner})"));
        pieces.push(Unknown::strict("jsonencode", Type::String, [value]).written_as(expression).into());
    } else {
        let entries = value.entries();
        pieces.push(Value::string(if entries.is_some() { "{" } else { "[" }));
        for (index, child) in value.children().enumerate() {
            let key = entries.map(|entries| quoted(&entries[index].key) + ":").unwrap_or_default();
            pieces.push(Value::string(if index > 0 { format!(",{key}") } else { key }));
            write_pieces(child, pieces)?;
        }
        pieces.push(Value::string(if entries.is_some() { "}" } else { "]" }));
    }
    Some(())
}

/// Gives `None` if the value holds an infinity or an unknown.
pub(super) fn encode(value: &Value) -> Option<String> {
    let mut json = String::new();
    write_value(value, &mut json)?;
    Some(json)
}

fn write_value(value: &Value, json: &mut String) -> Option<()> {
    match &value.data {
        Data::Unknown(_) => return None,
        Data::Number(number) if number.is_infinite() => return None,
        Data::Null(_) => json.push_str("null"),
        Data::Bool(value) => write!(json, "{value}").ok()?,
        Data::Number(number) => write!(json, "{number}").ok()?,
        Data::String(text) => json.push_str(&quoted(text)),
        _ => {
            let entries = value.entries();
            json.push(if entries.is_some() { '{' } else { '[' });
            for (index, child) in value.children().enumerate() {
                json.push_str(if index > 0 { "," } else { "" });
                if let Some(entries) = entries {
                    write!(json, "{}:", quoted(&entries[index].key)).ok()?;
                }
                write_value(child, json)?;
            }
            json.push(if entries.is_some() { '}' } else { ']' });
        }
    }
    Some(())
}

pub(super) fn quoted(text: &str) -> String {
    escaped_as_go_does(serde_json::Value::from(text).to_string())
}

fn jsondecode(call: &Call) -> Outcome {
    if let Some(unknown) = call[0].as_unknown() {
        return Ok(call.unknown(match unknown.prefix.trim_start().chars().next() {
            None | Some('{' | '[' | 'n') => Type::Dynamic,
            Some('"') => Type::String,
            Some('t' | 'f') => Type::Bool,
            Some('-' | '.' | '0'..='9') => Type::Number,
            Some(_) => return Err(invalid(0, "JSON cannot start as this does")),
        }));
    }
    // Terraform overlooks whatever follows a surplus closing bracket.
    let parsed = syntax::parse_json_value(call.text(0)).or_else(|error| {
        let (before, after) = call.text(0).split_at(error.span.start as usize);
        if after.starts_with([']', '}']) { syntax::parse_json_value(before).or(Err(error)) } else { Err(error) }
    });
    match parsed {
        Ok(document) => decode(&document),
        Err(error) if error.is_past_limit() => Err(CallError::PastLimit(error.message)),
        Err(error) => {
            let line = call.text(0)[..error.span.start as usize].split('\n').count();
            Err(invalid(0, format!("on line {line}, {}", call.unless_secret(error.message))))
        }
    }
}

fn decode(json: &Expr) -> Outcome {
    Ok(match &json.kind {
        ExprKind::Bool(value) => Value::bool(*value),
        ExprKind::Number(digits) => Value::number(Number::parse(digits)?),
        ExprKind::String(text) => Value::string(text.clone()),
        ExprKind::Tuple(items) => Value::tuple(items.iter().map(decode).collect::<Result<_, _>>()?),
        ExprKind::Object(items) => {
            let mut entries = Vec::with_capacity(items.len());
            for item in items {
                entries
                    .push(Entry::new(decode(&item.key)?.as_text().cloned().unwrap_or_default(), decode(&item.value)?));
            }
            let object = Value::object(entries.clone());
            let changes_type = |entry: &Entry| object.get(&entry.key).is_some_and(|last| last.ty() != entry.value.ty());
            if object.length() != Some(entries.len()) && entries.iter().any(changes_type) {
                return Err(invalid(0, "an object has one key twice, with values of different types"));
            }
            object
        }
        _ => Value::null(Type::Dynamic),
    })
}
