//! Whether two texts are one JSON or YAML document in two layouts. In any doubt they are not.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value as Json;

use super::values::settled;
use crate::value::{Entry, Markers, Term, Value, is_marker};

const DEEPEST_YAML: usize = 128;

/// Only an object or an array counts: the bytes of a bare number or word may well matter.
pub fn parse_json(text: &str) -> Option<Json> {
    text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text).ok()).flatten()
}

/// The JSON object or array that a string holds, with the unknowns of a partly known one in their places.
pub fn json_document(string: &Value) -> Option<Value> {
    fn restored(json: &Json, markers: &Markers) -> Option<Value> {
        Some(match json {
            Json::String(text) => markers.restored(text),
            Json::Array(items) => {
                Value::tuple(items.iter().map(|item| restored(item, markers)).collect::<Option<_>>()?)
            }
            Json::Object(entries) if entries.keys().any(|key| key.contains(is_marker)) => return None,
            Json::Object(entries) => {
                let entries = entries.iter().map(|(key, item)| Some(Entry::new(key, restored(item, markers)?)));
                Value::object(entries.collect::<Option<_>>()?)
            }
            _ => Value::from_json(json),
        })
    }
    let Some(unknown) = string.as_unknown() else { return Some(Value::from_json(&parse_json(string.as_str()?)?)) };
    let mut markers = Markers::default();
    let json = parse_json(&with_quoted_markers(&markers.text_of(string)?))?;
    let document = restored(&json, &markers)?;
    Some(if unknown.is_after_apply() { document } else { settled(&document, Term::of(())) })
}

/// Makes a string of each marker that stands for a whole value, so that the text is valid JSON.
pub fn with_quoted_markers(json: &str) -> String {
    with_bare_markers_as(json, |marker| marker)
}

/// As [`with_quoted_markers`], but `stand_in` gives the character that each of those strings holds.
pub fn with_bare_markers_as(json: &str, stand_in: impl Fn(char) -> char) -> String {
    let mut quoted = String::with_capacity(json.len());
    let mut is_in_a_string = false;
    let mut is_escaped = false;
    for character in json.chars() {
        if is_marker(character) && !is_in_a_string {
            quoted.extend(['"', stand_in(character), '"']);
        } else {
            quoted.push(character);
        }
        is_in_a_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
    }
    quoted
}

pub fn same_json(a: &str, b: &str) -> bool {
    // A repeated key vanishes in parsing, but still shows in the number of strings.
    let quotes = |text: &str| text.replace("\\\\", "").replace("\\\"", "").matches('"').count();
    parse_json(a).zip(parse_json(b)).is_some_and(|(a, b)| a == b) && quotes(a) == quotes(b)
}

/// IAM reads a list of one as that one, and gives no meaning to the order of a list.
pub fn same_policy(a: &str, b: &str) -> bool {
    fn normal(json: Json) -> Json {
        match json {
            Json::Array(items) => {
                let mut items: Vec<Json> = items.into_iter().map(normal).collect();
                items.sort_by_cached_key(Json::to_string);
                if items.len() == 1 { items.remove(0) } else { Json::Array(items) }
            }
            Json::Object(mut entries) => {
                entries.retain(|key, value| key != "Sid" || value != "");
                entries.sort_keys();
                entries.into_iter().map(|(key, value)| (key, normal(value))).collect()
            }
            other => other,
        }
    }
    let policy = |text| parse_json(text).filter(|json| json.get("Statement").is_some()).map(normal);
    policy(a).zip(policy(b)).is_some_and(|(a, b)| a == b)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Yaml {
    Text(String),
    /// A number, a bool, a date or null, as written: readers differ in what they make of these.
    Word(String),
    Sequence(Vec<Yaml>),
    Mapping(BTreeMap<Yaml, Yaml>),
}

pub fn same_yaml(a: &str, b: &str) -> bool {
    // To some readers a comment is an instruction, as `#cloud-config` is.
    let comments = |text: &str| -> Vec<String> {
        let mut found: Vec<_> = text
            .lines()
            .filter_map(|line| Some(line[line.find('#')?..].trim_end_matches(['"', '\'', ' ']).to_owned()))
            .collect();
        found.sort();
        found
    };
    let header = |text: &str| text.lines().next().filter(|line| line.starts_with('#')).map(str::to_owned);
    parse_yaml(a).zip(parse_yaml(b)).is_some_and(|(a, b)| a == b)
        && comments(a) == comments(b)
        && header(a) == header(b)
}

/// Nearly any text is valid YAML, so this takes only what was plainly meant as such.
fn parse_yaml(text: &str) -> Option<Vec<Yaml>> {
    if text.trim().lines().count() < 2 || text.starts_with("#!") || parse_json(text).is_some() {
        return None;
    }
    let mut open: Vec<Vec<Yaml>> = vec![Vec::new()];
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        let finished = match event {
            Event::Scalar(text, ScalarStyle::Plain, 0, None) => {
                if span.start.line() != span.end.line() && text.contains(' ') {
                    return None;
                }
                if is_plainly_text(&text) { Yaml::Text(text.into()) } else { Yaml::Word(text.into()) }
            }
            Event::Scalar(text, _, 0, None) => Yaml::Text(text.into()),
            Event::SequenceStart(0, None) | Event::MappingStart(0, None) if open.len() < DEEPEST_YAML => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Yaml::Sequence(open.pop()?),
            Event::MappingEnd => mapping(open.pop()?)?,
            Event::Scalar(..) | Event::SequenceStart(..) | Event::MappingStart(..) | Event::Alias(_) => return None,
            _ => continue,
        };
        open.last_mut()?.push(finished);
    }
    let is_structured = |document: &Yaml| match document {
        Yaml::Sequence(items) => items.iter().all(|item| matches!(item, Yaml::Mapping(_))),
        other => matches!(other, Yaml::Mapping(_)),
    };
    open.pop().filter(|documents| !documents.is_empty() && documents.iter().all(is_structured))
}

fn mapping(keys_and_values: Vec<Yaml>) -> Option<Yaml> {
    let mut entries = BTreeMap::new();
    let mut items = keys_and_values.into_iter();
    while let Some(key) = items.next() {
        let is_prose = matches!(&key, Yaml::Text(text) if text.contains(' '));
        if is_prose || entries.insert(key, items.next()?).is_some() {
            return None;
        }
    }
    Some(Yaml::Mapping(entries))
}

fn is_plainly_text(plain: &str) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let number = r"[-+]?(?:0x[0-9a-f_]+|0[ob][0-9_]+|[0-9_:]*\.?[0-9_]*(?:e[-+]?[0-9]+)?|\.inf|\.nan)";
        Regex::new(&format!(r"(?i)^(?:{number}|[0-9]{{4}}-[0-9].*|y|n|yes|no|on|off|true|false|null|~|<<|=)$"))
            .expect("a valid pattern")
    });
    !WORD.is_match(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_may_differ_in_layout_and_key_order_only() {
        assert!(same_json(r#"{"a":1,"b":[2]}"#, "{ \"b\": [ 2 ],\n\"a\": 1 }\n"));
        for other in [r#"{"a":"1","b":[2]}"#, r#"{"a":1.0,"b":[2]}"#, r#"{"a":0,"a":1,"b":[2]}"#] {
            assert!(!same_json(r#"{"a":1,"b":[2]}"#, other), "{other}");
        }
        assert!(!same_json("1", "1\n"));
    }

    #[test]
    fn yaml_may_differ_in_layout_quotes_and_key_order() {
        assert!(same_yaml("a: v1\nb:\n    - 80\nc: 128Mi\n", "\"b\":\n- 80\n\"a\": \"v1\"\nc: '128Mi'\n"));
    }

    #[test]
    fn yaml_lookalikes_differ() {
        for (a, b) in [
            ("a: 80\nb: x\n", "a: '80'\nb: x\n"),
            ("a: no\nb: x\n", "a: \"no\"\nb: x\n"),
            ("a: 1.10\nb: x\n", "a: 1.1\nb: x\n"),
            ("#cloud-config\na: 1\nb: 2\n", "a: 1\nb: 2\n"),
            ("a: 1\na: 2\nb: 1\n", "a: 2\nb: 1\n"),
            ("run: one\n  two\nb: 1\n", "run: one two\nb: 1\n"),
            ("a: |\n  x\nb: 1\n", "a: |-\n  x\nb: 1\n"),
            ("user: secret", "user: secret\n"),
            ("one\ntwo\n", "one two\n\n"),
        ] {
            assert!(!same_yaml(a, b), "{a:?} and {b:?}");
        }
    }
}
