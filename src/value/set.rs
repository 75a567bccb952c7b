//! The order of a set's elements, which shows wherever a set is iterated.

use std::cmp::Ordering;
use std::fmt::Write;

use super::{Data, Marks, Number, Sequence, Type, Value};

impl Value {
    /// Sorts the items, which must already have the type `element`, and drops duplicates.
    /// Their marks move to the set.
    pub fn set(element: Type, mut items: Vec<Value>) -> Value {
        let marks = items.iter().fold(Marks::empty(), |marks, item| marks | item.deep_marks());
        if !marks.is_empty() {
            items = items.iter().map(Value::without_marks).collect();
        }
        if element.is_primitive() {
            items.sort_by(compare_primitives);
            items.dedup_by(|a, b| a.is_known() && a == b);
        } else if items.len() > 1 {
            items.sort_by_cached_key(|item| (rank(item), sort_text(item)));
            // Numbers sort by ten digits only, so equal items need not be neighbours.
            let mut seen = rustc_hash::FxHashSet::default();
            items.retain(|item| !item.is_wholly_known() || seen.insert(item.term()));
        }
        Value::from(Data::Set(Sequence::of(items, Some(Type::set(element))))).marked(marks)
    }
}

fn rank(item: &Value) -> u8 {
    match item.data {
        Data::Null(_) => 2,
        Data::Unknown(_) => 1,
        _ => 0,
    }
}

fn compare_primitives(a: &Value, b: &Value) -> Ordering {
    match (&a.data, &b.data) {
        (Data::String(a), Data::String(b)) => a.cmp(b),
        (Data::Number(a), Data::Number(b)) => a.compare(b),
        (Data::Bool(a), Data::Bool(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}

/// Terraform sorts everything but primitives by this text.
fn sort_text(value: &Value) -> String {
    let mut text = String::new();
    write_sort_text(value, &mut text);
    text
}

fn write_sort_text(value: &Value, out: &mut String) {
    let (open, close) = match &value.data {
        Data::Null(_) => return out.push('~'),
        Data::Unknown(_) => return out.push('?'),
        Data::Bool(value) => return out.push(if *value { 'T' } else { 'F' }),
        Data::Number(number) => return out.push_str(&ten_digits(number)),
        Data::String(text) => return write_quoted(text, out),
        Data::List(_) | Data::Set(_) => ('[', ']'),
        Data::Map(_) => ('{', '}'),
        Data::Tuple(_) | Data::Object(_) => ('<', '>'),
    };
    out.push(open);
    let keys = if open == '{' { value.entries().unwrap_or_default() } else { &[] };
    for (index, child) in value.children().enumerate() {
        if let Some(entry) = keys.get(index) {
            write_quoted(&entry.key, out);
            out.push(':');
        }
        write_sort_text(child, out);
        out.push(';');
    }
    out.push(close);
}

fn ten_digits(number: &Number) -> String {
    if number.is_infinite() || number.to_i64().is_some_and(|value| value.unsigned_abs() < 10_000_000_000) {
        return number.to_string();
    }
    let digits = number.exact_digits().rounded(10);
    let text = if (-3..=10).contains(&digits.point) { digits.plain(0) } else { digits.scientific(0) };
    if number.is_negative() { format!("-{text}") } else { text }
}

fn write_quoted(text: &str, out: &mut String) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ if character.is_control() => _ = write!(out, "\\x{:02x}", character as u32),
            _ => out.push(character),
        }
    }
    out.push('"');
}
