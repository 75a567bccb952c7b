//! Writes the required arguments, blocks or inputs that a block lacks.

use super::{Action, ActionKind};
use crate::diagnostic::add_item_in;
use crate::ide::Cursor;
use crate::ide::edit::formatted;
use crate::ide::shape::BodySpec;
use crate::ide::snippets::{BLANK, filled_value, required_by_module, required_by_schema};
use crate::rules::WrittenBody;

pub(super) fn fill_required(cursor: &Cursor) -> Option<Action> {
    let blocks = cursor.blocks();
    let block = blocks.last().filter(|block| !block.body.damaged && cursor.exprs().is_empty())?;
    let shape = BodySpec::of(cursor, &blocks);
    let written = WrittenBody::of(block, shape.spec);
    let (noun, missing) = match (&shape.inputs_of, shape.schema()) {
        (Some(module), _) => ("inputs", required_by_module(module, &written)),
        (_, Some(schema)) => ("arguments", required_by_schema(&schema, Some(&written), filled_value)),
        _ => return None,
    };
    if missing.is_empty() {
        return None;
    }
    let gap = if block.body.attributes.is_empty() && block.body.blocks.is_empty() { "" } else { "\n" };
    let lines = formatted(&(missing.join("\n").replace(BLANK, "") + "\n"));
    let edit = add_item_in(cursor.text(), block.body.span, false, &format!("{gap}{lines}"))?;
    Some(Action::new(ActionKind::Rewrite, format!("Fill in the required {noun}"), Ok(vec![edit])))
}
