//! Values and instance counts beside the code.

use rustc_hash::FxHashMap;

use super::Cursor;
use crate::config::language::Kind;
use crate::plan::render::shortened;
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub values: bool,
    pub instance_counts: bool,
    /// The length is counted in characters.
    pub max_length: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { values: true, instance_counts: true, max_length: 40 }
    }
}

pub struct Hint {
    pub offset: u32,
    pub label: String,
}

/// The hints for the selected part of the file.
pub fn inlay_hints(cursor: &Cursor, options: Options) -> Vec<Hint> {
    let mut wanted: Vec<(Span, Option<&str>)> = Vec::new();
    cursor.visit_sites(&mut |site| {
        let name = site.attribute.name.text.as_str();
        let value = &site.attribute.value;
        let is_dynamic = site.blocks.last().is_some_and(|block| block.kind.text == "dynamic");
        let is_local = site.blocks.first().is_some_and(|block| block.kind.text == "locals");
        if site.kind != Kind::Expression || !value.span.overlaps(cursor.selection) || name == "error_message" {
            return;
        }
        if matches!(name, "count" | "for_each") && !is_local && (is_dynamic || site.blocks.len() == 1) {
            let is_plain = matches!(value.kind, ExprKind::Number(_));
            wanted.extend(
                (options.instance_counts && !is_plain)
                    .then_some((value.span, Some(if is_dynamic { "block" } else { "instance" }))),
            );
        } else if options.values {
            computed_parts(value, &mut |span| wanted.push((span, None)));
        }
    });
    if wanted.is_empty() || !cursor.file.kind.declares() || cursor.file.syntax.body.json {
        return Vec::new();
    }
    let blocks = cursor.file.syntax.body.blocks.iter().filter(|block| block.span.overlaps(cursor.selection));
    let secrets = Vec::from_iter(blocks.flat_map(|block| cursor.snapshot.secrets_of_block(&cursor.module, block)));
    wanted.retain(|(span, _)| !secrets.iter().any(|secret| secret.span.contains(*span)));
    let mut values: FxHashMap<Span, Vec<Value>> = wanted.iter().map(|&(span, _)| (span, Vec::new())).collect();
    for sample in cursor.samples(cursor.selection) {
        values.entry(sample.span).and_modify(|values| values.push(sample.value));
    }
    let hint = |(span, unit): (Span, Option<&str>)| {
        let label = match unit {
            Some(unit) => count_label(&values[&span], unit)?,
            None => value_label(&values[&span], cursor.slice(span), options.max_length)?,
        };
        Some(Hint { offset: span.end, label })
    };
    let mut hints: Vec<Hint> = wanted.into_iter().filter_map(hint).collect();
    hints.sort_by_key(|hint| hint.offset);
    hints
}

/// The parts of a value that do not already say what they are.
fn computed_parts(expr: &Expr, visit: &mut dyn FnMut(Span)) {
    match &expr.kind {
        ExprKind::Object(items) => items.iter().for_each(|item| computed_parts(&item.value, visit)),
        ExprKind::Tuple(items) => items.iter().for_each(|item| computed_parts(item, visit)),
        ExprKind::Template(template) if template.heredoc => {}
        ExprKind::Unary(_, operand) if matches!(operand.kind, ExprKind::Number(_)) => {}
        ExprKind::Invalid | ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
        _ => visit(expr.span),
    }
}

/// True if each unknown in it is a string with known pieces.
fn says_something(value: &Value) -> bool {
    value.is_wholly_known() || value.is_partly_known() || value.is_known() && value.children().all(says_something)
}

fn value_label(values: &[Value], written: &str, max_length: usize) -> Option<String> {
    let mut distinct: Vec<String> = Vec::new();
    for value in values {
        let repeats_the_code = || value.is_partly_known() && value.to_string().starts_with(written);
        if !says_something(value) || value.holds_secret() || repeats_the_code() {
            return None;
        }
        let text = value.one_line(max_length);
        if distinct.len() <= max_length && !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    let label = shortened(&distinct.join(" | "), max_length);
    (!distinct.is_empty()).then(|| format!("= {label}"))
}

/// The `=` keeps a count from running into a number at the end of the code.
fn count_label(values: &[Value], unit: &str) -> Option<String> {
    let count = |value: &Value| {
        if value.is_secret() { None } else { value.as_i64().or(value.length().map(|length| length as i64)) }
    };
    let counts: Vec<i64> = values.iter().map(count).collect::<Option<_>>()?;
    Some(match (counts.iter().min()?, counts.iter().max()?) {
        (1, 1) => format!("= 1 {unit}"),
        (least, most) if least == most => format!("= {most} {unit}s"),
        (least, most) => format!("= {least} to {most} {unit}s"),
    })
}
