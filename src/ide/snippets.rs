//! Text to insert, with places for the user to fill in.

use crate::config::Module;
use crate::config::language::BlockSpec;
use crate::diagnostic::placeholder;
use crate::rules::WrittenBody;
use crate::schema::BlockSchema;
use crate::value::{Type, key};

/// Stands in the text for a place to fill in. An editor without snippets gets nothing there.
pub const BLANK: char = '\u{1}';

/// An empty value of a type, with a blank inside.
pub(super) fn empty_value(ty: &Type) -> String {
    match ty {
        Type::String => format!("\"{BLANK}\""),
        ty if ty.is_sequence() => format!("[{BLANK}]"),
        ty if ty.is_mapping() => format!("{{{BLANK}}}"),
        _ => BLANK.into(),
    }
}

/// As [`empty_value`], but with no quotes, as a string is as often a reference as a literal.
pub(super) fn argument_value(ty: &Type) -> String {
    if *ty == Type::String { BLANK.into() } else { empty_value(ty) }
}

/// A value of a type that parses as it stands, with an object's required attributes.
pub(super) fn filled_value(ty: &Type) -> String {
    let required = ty.fields().iter().filter(|field| !field.optional);
    let lines: Vec<String> = required.map(|field| assignment(&field.name, &filled_value(&field.ty))).collect();
    if lines.is_empty() { placeholder(ty).to_owned() } else { braced(&lines) }
}

pub(super) fn assignment(name: &str, value: &str) -> String {
    format!("{} = {value}", key(name))
}

/// Lines between braces, with their `=` aligned; a blank if there are none.
pub(super) fn braced(lines: &[String]) -> String {
    let name_width = |line: &String| match line.split_once(" = ") {
        Some((name, _)) if !line.contains('\n') => Some(name.chars().count()),
        _ => None,
    };
    let widest = lines.iter().filter_map(name_width).max().unwrap_or(0);
    let aligned = |line: &String| match name_width(line) {
        Some(width) => line.replacen(" = ", &format!("{} = ", " ".repeat(widest - width)), 1),
        None => line.clone(),
    };
    let inside = if lines.is_empty() { BLANK.into() } else { lines.iter().map(aligned).collect::<Vec<_>>().join("\n") };
    format!("{{\n  {}\n}}", inside.replace('\n', "\n  "))
}

/// The required arguments and blocks that are not yet `written`, with values from `value`.
pub(super) fn required_by_schema(
    schema: &BlockSchema,
    written: Option<&WrittenBody>,
    value: fn(&Type) -> String,
) -> Vec<String> {
    let is_missing = |name: &str| !written.is_some_and(|body| body.has(name));
    let attributes = schema.attributes.iter().filter(|attribute| attribute.required && is_missing(&attribute.name));
    let blocks = schema.blocks.iter().filter(|nested| nested.min_items > 0 && is_missing(&nested.name));
    let blocks =
        blocks.map(|nested| format!("{} {}", nested.name, braced(&required_by_schema(&nested.block, None, value))));
    attributes.map(|attribute| assignment(&attribute.name, &value(&attribute.ty))).chain(blocks).collect()
}

pub(super) fn required_by_module(module: &Module, call: &WrittenBody) -> Vec<String> {
    let missing = module.variables.iter().filter(|(name, variable)| variable.is_required() && !call.has(name));
    missing.map(|(name, variable)| assignment(name, &filled_value(&variable.ty))).collect()
}

/// One of the language's own blocks, with its labels and what it needs.
pub(super) fn language_block(spec: &BlockSpec) -> String {
    let labels: String = spec.labels.iter().map(|_| format!(" \"{BLANK}\"")).collect();
    let usual = spec
        .arguments
        .iter()
        .filter(|argument| argument.required || (spec.name, argument.name) == ("variable", "type"));
    let is_text = |name| matches!(name, "source" | "error_message");
    let mut lines: Vec<String> = usual
        .map(|argument| {
            assignment(argument.name, &empty_value(if is_text(argument.name) { &Type::String } else { &Type::Dynamic }))
        })
        .collect();
    if spec.name == "dynamic" {
        lines.push(format!("content {}", braced(&[])));
    }
    format!("{}{labels} {}", spec.name, braced(&lines))
}
