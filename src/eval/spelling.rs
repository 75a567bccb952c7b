//! The expressions that stand for unknowns where a partly known string is shown.

use super::Evaluator;
use crate::value::{Value, step};

/// A call with a longer known argument is not spelled out.
const MAX_ARGUMENT_CHARACTERS: usize = 30;

impl Evaluator<'_> {
    /// The expression for the part of the unknown `on` that `key` picks.
    pub(super) fn spell_access(&self, on: &Value, key: &Value) -> Option<String> {
        if !self.is_shown || on.is_secret() {
            return None;
        }
        let base = on.as_unknown()?.expression()?;
        let step = match key.as_str() {
            Some(name) if !key.is_secret() => step(name),
            _ => format!("[{}]", spelled(key)?),
        };
        Some(base + &step)
    }

    /// Spells the unknown result of a function as its call, unless it has a better spelling.
    pub(super) fn spell_call(&self, name: &str, arguments: &[Value], result: Value) -> Value {
        let unknown = match result.as_unknown() {
            Some(unknown) if self.is_shown && !result.is_secret() && !result.is_partly_known() => unknown,
            _ => return result,
        };
        if unknown.expression().is_some() {
            return result;
        }
        let Some(arguments) = arguments.iter().map(spelled).collect::<Option<Vec<_>>>() else { return result };
        let spelled = unknown.clone().written_as(Some(format!("{name}({})", arguments.join(", "))));
        result.with_unknown(spelled)
    }
}

fn spelled(value: &Value) -> Option<String> {
    match value.as_unknown() {
        _ if value.holds_secret() => None,
        Some(unknown) if !value.is_partly_known() => unknown.expression(),
        _ if value.is_wholly_known() => {
            Some(value.one_line(MAX_ARGUMENT_CHARACTERS)).filter(|text| !text.ends_with('…'))
        }
        _ => None,
    }
}
