//! The errors in which Terraform reports that a provider contradicted the configuration or itself.

use std::sync::LazyLock;

use regex::Regex;

use super::quoted::take_quoted;
use super::schema_of;
use crate::address::Address;
use crate::model::values::pending;
use crate::schema::Catalog;
use crate::value::{Entry, Marks, Number, Type, Value};

const DEEPEST: usize = 64;

#[derive(Clone, Debug)]
pub struct ProviderError {
    pub address: Address,
    /// Terraform's own title: "Provider produced invalid plan".
    pub title: String,
    /// The attribute, as Terraform wrote it.
    pub path: String,
    /// What was configured or planned, and what the provider made of it; absent where Terraform does not tell.
    pub values: Option<(Value, Value)>,
}

pub fn read(lines: &[String], catalog: &Catalog) -> Vec<ProviderError> {
    let unframed = lines.iter().map(|line| line.trim_start().trim_start_matches(['│', '|']).trim());
    let text = unframed.collect::<Vec<_>>().join("\n");
    let error = |report: &str| {
        let (title, detail) = report.split_once('\n')?;
        let detail = detail.trim_start().split("This is a bug in").next()?.replace('\n', " ");
        let mut error = title.starts_with("Provider produced").then(|| parse(title, &detail))??;
        let attribute = error.path.split(['.', '[']).collect::<Vec<_>>();
        let schema = schema_of(&error.address, None, catalog);
        if schema.is_some_and(|schema| is_sensitive(&schema.block, &attribute)) {
            error.values = error.values.map(|(a, b)| (a.marked(Marks::SENSITIVE), b.marked(Marks::SENSITIVE)));
        }
        Some(error)
    };
    text.split("Error: ").skip(1).filter_map(error).collect()
}

fn is_sensitive(block: &crate::schema::BlockSchema, names: &[&str]) -> bool {
    names.iter().any(|name| {
        block.attribute(name).is_some_and(|attribute| attribute.sensitive)
            || block.inner(name).is_some_and(|(_, inner)| is_sensitive(inner, names))
    })
}

fn parse(title: &str, detail: &str) -> Option<ProviderError> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        let name = r#"((?:[\w.-]|\[(?:\d+|"(?:[^"\\]|\\.)*")\])+)"#;
        let planned = format!(r"planned an invalid value for {name}: ");
        let applied = format!(r"(?:changes to|plan for) {name}[, ].*? value(?: for|:) (?:\.{name}: )?");
        Regex::new(&format!("{planned}|{applied}")).expect("a valid pattern")
    });
    let place = PLACE.captures(detail)?;
    let (address, path) = match place.get(1) {
        Some(whole) => split_address(whole.as_str())?,
        None => (Address::from_text(&place[2])?, place.get(3).map_or("", |path| path.as_str()).to_owned()),
    };
    let message = &detail[place.get(0)?.end()..];
    let after = |words: &[&str]| words.iter().find_map(|words| Some(go_value(message.split_once(words)?.1, 0)?.0));
    let values = match after(&["was "]).zip(after(&["but now "])) {
        None if message.contains("for a non-computed attribute") => {
            Some(Value::null(Type::Dynamic)).zip(after(&["planned value "]))
        }
        None => after(&["config value ", "config wants ", "prior value "]).zip(after(&["planned value "])),
        both => both,
    };
    Some(ProviderError { address, title: title.trim().to_owned(), path, values })
}

/// Parts `type.name.attribute` after the resource.
fn split_address(text: &str) -> Option<(Address, String)> {
    let ends = text.match_indices('.').map(|(end, _)| end).chain([text.len()]);
    ends.into_iter().find_map(|end| {
        let address = Address::from_text(&text[..end]).filter(|address| address.resource.is_some())?;
        Some((address, text[end..].trim_start_matches('.').to_owned()))
    })
}

/// Reads a value in the Go syntax of Terraform's type library, and gives what follows it.
fn go_value(text: &str, depth: usize) -> Option<(Value, &str)> {
    let text = text.trim_start();
    for (word, value) in [
        ("cty.True", Value::bool(true)),
        ("cty.False", Value::bool(false)),
        ("null", Value::null(Type::Dynamic)),
        ("cty.EmptyObjectVal", Value::object(Vec::new())),
        ("cty.EmptyTupleVal", Value::tuple(Vec::new())),
    ] {
        if let Some(rest) = text.strip_prefix(word) {
            return Some((value, rest));
        }
    }
    if depth >= DEEPEST {
        return None;
    }
    let (function, inner) = text.strip_prefix("cty.")?.split_once('(')?;
    let (value, rest) = match function {
        "StringVal" => take_quoted(inner).map(|(text, rest)| (Value::string(text), rest))?,
        "NumberIntVal" | "NumberFloatVal" | "MustParseNumberVal" => {
            let (digits, rest) = inner.split_at(inner.find(')')?);
            (Value::number(Number::parse(digits.trim_matches('"')).ok()?), rest)
        }
        "NullVal" => (Value::null(Type::Dynamic), inner),
        "UnknownVal" => (pending(), inner),
        "ListValEmpty" | "SetValEmpty" => (Value::tuple(Vec::new()), inner),
        "MapValEmpty" => (Value::object(Vec::new()), inner),
        _ => go_collection(inner, depth)?,
    };
    let mut open = 1;
    let end = rest.find(|c| {
        open += i32::from(c == '(') - i32::from(c == ')');
        open == 0
    })?;
    Some((value, &rest[end + 1..]))
}

fn go_collection(text: &str, depth: usize) -> Option<(Value, &str)> {
    let (kind, mut rest) = text.split_once('{')?;
    let mut items = Vec::new();
    let mut entries = Vec::new();
    loop {
        rest = rest.trim_start_matches([',', ' ']);
        if let Some(rest) = rest.strip_prefix('}') {
            return Some((if kind.starts_with("map") { Value::object(entries) } else { Value::tuple(items) }, rest));
        }
        let (key, value_text) =
            take_quoted(rest).map_or((None, rest), |(key, rest)| (Some(key), rest.trim_start_matches(':')));
        let (value, after) = go_value(value_text, depth + 1)?;
        rest = after;
        match key {
            Some(key) => entries.push(Entry::new(key, value)),
            None => items.push(value),
        }
    }
}
