//! Writes the required arguments, blocks or inputs that a block lacks.

use super::{Action, ActionKind};
use crate::ide::Cursor;
use crate::ide::edit::formatted;
use crate::ide::shape::Shape;
use crate::ide::snippets::{BLANK, placeholder, required_by_module, required_by_schema};
use crate::rules::{Edit, indentation};

pub(super) fn fill_required(cursor: &Cursor) -> Option<Action> {
    let blocks = cursor.blocks();
    let block = blocks.last().filter(|block| !block.body.damaged && cursor.exprs().is_empty())?;
    let (shape, body) = (Shape::of(cursor, &blocks), Some(&block.body));
    let (noun, missing) = match (&shape.inputs_of, shape.schema()) {
        (Some(module), _) => ("inputs", required_by_module(module, body, placeholder)),
        (_, Some(schema)) => ("arguments", required_by_schema(&schema, body, placeholder)),
        _ => return None,
    };
    if missing.is_empty() {
        return None;
    }
    let (span, outer) = (block.body.span, indentation(cursor.text(), block.span.start));
    let inside = cursor.slice(span).strip_prefix('{')?.strip_suffix('}')?;
    let indented = |text: &str| {
        text.lines().map(|line| format!("\n{}", format!("{outer}  {line}").trim_end())).collect::<String>()
    };
    let added = formatted(&(missing.join("\n").replace(BLANK, "") + "\n"));
    let edit = if inside.contains('\n') {
        let end = span.start as usize + 1 + inside.trim_end().len();
        let gap = if inside.trim().is_empty() { "" } else { "\n" };
        Edit::replace(cursor.span(end, end), format!("{gap}{}", indented(&added)))
    } else {
        Edit::replace(span, format!("{{{}{}\n{outer}}}", indented(inside.trim()), indented(&added)))
    };
    Some(Action { title: format!("Fill in the required {noun}"), kind: ActionKind::Rewrite, edits: vec![edit] })
}
