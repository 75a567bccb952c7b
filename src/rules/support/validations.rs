//! Tries values against a variable's `validation` blocks.

use crate::config::{Module, Variable};
use crate::eval::{Basis, Constants, Evaluator, free_references};
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::{Entry, Type, Unknown, Value};

pub fn conditions(variable: &Variable) -> impl Iterator<Item = &Expr> {
    let validations = variable.block.body.blocks_named("validation");
    validations.filter_map(|validation| validation.body.attribute("condition")).map(|condition| &condition.value)
}

/// The strings that are written in a variable's conditions, each with its place.
pub fn written_strings(variable: &Variable) -> Vec<(&str, Span)> {
    let mut strings = Vec::new();
    for condition in conditions(variable) {
        condition.walk(&mut |expr| {
            if let ExprKind::String(text) = &expr.kind {
                strings.push((text.as_str(), expr.span));
            }
        });
    }
    strings
}

/// The variable of the module that was run alone, of which `unknown` is the very value.
pub fn variable_behind(unknown: &Unknown) -> Option<&str> {
    if !unknown.is_source() {
        return None;
    }
    unknown.source.as_ref()?.name.strip_prefix("var.")
}

/// True if the validations let the variable have `text`, at a path such as `["disk", "type"]` whose first name is the
/// variable's. Gives `None` if that depends on anything else.
pub fn lets_through(module: &Module, path: &[&str], text: &str) -> Option<bool> {
    let (name, attributes) = path.split_first()?;
    let variable = module.variables.get(*name)?;
    conditions(variable).next()?;
    let mut variables = vec![Entry::new(*name, with_text(&variable.ty, attributes, text)?)];
    // The others are there so that `can` does not fail for want of them.
    for condition in conditions(variable) {
        for reference in free_references(condition) {
            let other = reference.steps.first()?.attribute_name()?;
            if other.text != *name {
                variables.push(Entry::new(other.text.clone(), Value::opaque(Type::Dynamic)));
            }
        }
    }
    let mut evaluator = Evaluator::new(&Constants);
    evaluator.bind("var".into(), Value::object(variables), Basis::empty());
    let mut verdict = Some(true);
    for condition in conditions(variable) {
        let holds = evaluator.value_of(condition).as_bool();
        match holds {
            _ if !evaluator.take_errors().is_empty() => verdict = None,
            Some(false) => return Some(false),
            Some(true) => {}
            None => verdict = None,
        }
    }
    verdict
}

/// A value of the type that is unknown but for the text at `path`.
fn with_text(ty: &Type, path: &[&str], text: &str) -> Option<Value> {
    let Some((name, rest)) = path.split_first() else { return Value::string(text).convert(ty).ok() };
    let mut entries: Vec<Entry> =
        ty.fields().iter().map(|field| Entry::new(field.name.clone(), Value::opaque(field.ty.clone()))).collect();
    entries.push(Entry::new(*name, with_text(&ty.field(name)?.ty, rest, text)?));
    Some(Value::object(entries))
}
