//! `csvdecode`, which unlike most readers rejects a stray quote.

use super::prelude::*;

pub(super) fn functions() -> Vec<Function> {
    vec![
        function("csvdecode", "Reads CSV into a list of objects of strings, named by its first line.")
            .takes([string("csv")])
            .gives(Type::Dynamic, csvdecode),
    ]
}

fn csvdecode(call: &Call) -> Outcome {
    let text = call.text(0).replace("\r\n", "\n");
    let text = text.strip_suffix('\r').unwrap_or(&text);
    let mut rest = text.trim_start_matches('\n');
    if rest.is_empty() {
        return Err(invalid(0, "it needs a first line that names the columns"));
    }
    let error_at = |rest: &str, problem: &str| {
        invalid(0, format!("on line {}, {problem}", text[..text.len() - rest.len()].split('\n').count()))
    };
    let stray_quote = "a quote must enclose a whole field, and be doubled inside it";
    let columns = record(&mut rest).ok_or_else(|| error_at(rest, stray_quote))?;
    let row_type = Type::object(columns.iter().map(|name| Field::inferred(name, Type::String)));
    if let Some(pair) = row_type.fields().windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(invalid(
            0,
            format!("two columns are named {}", call.unless_secret(crate::syntax::quote(&pair[0].name))),
        ));
    }
    let mut rows = Vec::new();
    while !rest.is_empty() {
        let line = rest;
        let fields = record(&mut rest).ok_or_else(|| error_at(line, stray_quote))?;
        if fields.len() != columns.len() {
            return Err(error_at(line, &format!("there are {} fields for {} columns", fields.len(), columns.len())));
        }
        within_size_limit(rows.len() * columns.len() * size_of::<Value>())?;
        rows.push(Value::object(
            columns.iter().zip(fields).map(|(name, field)| Entry::new(name, Value::string(field))).collect(),
        ));
    }
    Ok(Value::list(row_type, rows))
}

/// Takes one record and the blank lines after it.
fn record(rest: &mut &str) -> Option<Vec<String>> {
    let mut fields = Vec::new();
    loop {
        let mut quoted_parts = Vec::new();
        while let Some(inside) = rest.strip_prefix('"') {
            let (part, after) = inside.split_once('"')?;
            quoted_parts.push(part);
            *rest = after;
        }
        let (bare, after) = rest.split_at(rest.find([',', '\n']).unwrap_or(rest.len()));
        if bare.contains('"') || (!quoted_parts.is_empty() && !bare.is_empty()) {
            return None;
        }
        fields.push(quoted_parts.join("\"") + bare);
        *rest = after.strip_prefix(',').unwrap_or(after.trim_start_matches('\n'));
        if !after.starts_with(',') {
            return Some(fields);
        }
    }
}
