//! The words of a type constraint.

use super::{BLANK, Completions, Item, ItemKind};
use crate::config::language::Kind;
use crate::ide::Cursor;
use crate::syntax::ExprKind;

const TYPES: [(&str, &str, &str); 9] = [
    ("string", "", "Text."),
    ("number", "", "A whole number or a fraction."),
    ("bool", "", "True or false."),
    ("list", "(_)", "Elements of one type, in order."),
    ("set", "(_)", "Distinct elements of one type, in no order."),
    ("map", "(_)", "Values of one type, under any keys."),
    ("object", "({\n  _\n})", "Named attributes, each with its own type."),
    ("tuple", "([_])", "A fixed number of elements, each with its own type."),
    ("any", "", "Whatever type the value has."),
];
const OPTIONAL: (&str, &str, &str) =
    ("optional", "(_)", "An attribute that may be left out, and is then null or the default given second.");

pub(super) fn type_constraint(cursor: &Cursor) -> Option<Completions> {
    let exprs = cursor.exprs();
    if exprs.is_empty() || cursor.value_kind() != Kind::Type {
        return None;
    }
    let is_in_default = exprs.iter().any(|expr| match &expr.kind {
        ExprKind::Call(call) => call.name.text == "optional" && cursor.argument_index(call) > 0,
        _ => false,
    });
    if is_in_default || cursor.object_for_key().is_some() {
        return cursor.offer([]);
    }
    let is_attribute = exprs.len() > 1 && matches!(exprs[exprs.len() - 2].kind, ExprKind::Object(_));
    let item = |(word, rest, summary): (&str, &str, &str)| {
        Item::new(word, ItemKind::Type)
            .inserting(format!("{word}{}", rest.replace('_', &BLANK.to_string())))
            .summarized(summary)
    };
    cursor.offer(TYPES.into_iter().chain(is_attribute.then_some(OPTIONAL)).map(item))
}
