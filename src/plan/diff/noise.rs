//! Finds the cause of one difference. Where zero has a meaning, or in any doubt, it is real.

use super::Significance;
use super::place::Slot;
use crate::model::documents;
use crate::model::values::{is_empty, is_zero};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Edited,
    Added,
    Removed,
    Hidden,
    Sensitivity,
    Pending,
    NotKnownHere,
    ZeroMayMatter,
    NullOrEmpty,
    NullOrZero,
    JsonLayout,
    YamlLayout,
    SetOrder,
    Recomputed,
}

impl Cause {
    pub fn significance(self) -> Significance {
        match self {
            Cause::NullOrEmpty | Cause::NullOrZero | Cause::JsonLayout | Cause::YamlLayout | Cause::SetOrder => {
                Significance::Noise
            }
            Cause::Recomputed => Significance::Consequence,
            _ => Significance::Real,
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Cause::Edited => "the value changes",
            Cause::Added => "it is added",
            Cause::Removed => "it is removed",
            Cause::Hidden => "a sensitive value changes",
            Cause::Sensitivity => "only whether it is sensitive changes",
            Cause::Pending => "the new value is known only after apply",
            Cause::NotKnownHere => "one of the two values is not known here",
            Cause::ZeroMayMatter => "null and zero may mean different things here",
            Cause::NullOrEmpty => "null against empty",
            Cause::NullOrZero => "null against zero",
            Cause::JsonLayout => "the same JSON in another layout",
            Cause::YamlLayout => "the same YAML in another layout",
            Cause::SetOrder => "the same set in another order",
            Cause::Recomputed => "the provider computes it anew",
        }
    }
}

/// What is known around a difference.
#[derive(Clone, Copy, Default)]
pub struct ValueContext<'s> {
    pub slot: Slot<'s>,
    /// The provider cannot tell zero from null, and no flag beside the value makes it.
    pub zero_is_null: bool,
    /// An unknown here is not one that the configuration gave.
    pub is_unconfigured: bool,
    pub is_in_a_set: bool,
}

pub fn cause_of_difference(before: Option<&Value>, after: Option<&Value>, context: ValueContext) -> Cause {
    let (before, after) = match (before.filter(|v| !v.is_null()), after.filter(|v| !v.is_null())) {
        (_, Some(after)) if after.as_unknown().is_some_and(|unknown| unknown.is_after_apply()) => {
            return if is_recomputed(before, context) { Cause::Recomputed } else { Cause::Pending };
        }
        (Some(before), Some(after)) => (before, after),
        (Some(only), None) | (None, Some(only)) if context.slot.is_defined_by_provider && is_zero(only) => {
            let is_computed = context.slot.attribute.is_some_and(|attribute| attribute.computed);
            return match is_empty(only) {
                true => Cause::NullOrEmpty,
                false if context.zero_is_null && !is_computed => Cause::NullOrZero,
                false => Cause::ZeroMayMatter,
            };
        }
        _ if before.is_some() && after.is_some() && !context.slot.is_defined_by_provider => return Cause::Edited,
        (None, _) if before.is_none() || context.slot.is_defined_by_provider => return Cause::Added,
        _ => return Cause::Removed,
    };
    match before.as_str().zip(after.as_str()) {
        Some((a, b)) if documents::same_json(a, b) => Cause::JsonLayout,
        Some((a, b)) if documents::same_yaml(a, b) => Cause::YamlLayout,
        _ if after.is_known() && before.is_known() => Cause::Edited,
        _ if before.as_unknown().zip(after.as_unknown()).is_some_and(|(a, b)| a.surely_differs_from(b)) => {
            Cause::Edited
        }
        _ if is_recomputed(Some(before), ValueContext { is_in_a_set: false, ..context }) && !after.is_known() => {
            Cause::Recomputed
        }
        _ => Cause::NotKnownHere,
    }
}

fn is_recomputed(before: Option<&Value>, context: ValueContext) -> bool {
    let may_be_computed = match context.slot.attribute {
        Some(attribute) if !attribute.is_configurable() => return true,
        Some(attribute) => attribute.computed,
        None => context.slot.is_computed_block,
    };
    // In a set, an argument that was taken out of the configuration looks just the same.
    let is_neutral = |value: &Value| {
        let words = ["ANY", "DEFAULT", "NONE"];
        is_zero(value) || !value.is_known() || value.as_str().is_some_and(|text| words.contains(&text))
    };
    may_be_computed && if context.is_in_a_set { before.is_none_or(is_neutral) } else { context.is_unconfigured }
}
