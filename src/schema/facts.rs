//! What a provider was seen to do with an argument. A fact that was not observed is absent.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{BlockSchema, stored};
use crate::value::{Value, escaped_as_go_does};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    /// What a first plan holds when the configuration says nothing.
    pub when_unset: Option<Unset>,
    /// Top-level arguments and blocks that make the provider plan something other than `when_unset`.
    pub unset_depends_on: Vec<SmolStr>,
    /// True if a change replaces the resource; for a block, adding or removing one. `None` if that depends on values.
    pub forces_replacement: Option<bool>,
    /// Although other changes force replacement, one between null and an empty collection does not.
    pub null_to_empty_is_in_place: bool,
    /// The values that the provider accepts. For a collection, these are its elements.
    pub allowed: Option<Allowed>,
    pub range: Option<Range>,
    /// Arguments and blocks of the same body that cannot be set together with this one.
    pub conflicts_with: Vec<SmolStr>,
    /// The provider plans something other than the configured value.
    pub rewrite: Option<Rewrite>,
    /// The provider plans no change when only the layout of JSON text differs.
    pub ignores_json_layout: bool,
    /// The provider plans no change when only the case of letters differs.
    pub ignores_case_change: bool,
    pub after_update: AfterUpdate,
}

impl Facts {
    /// Gives up what `other` contradicts, which are the facts of the same member in another release's `body`.
    pub(super) fn keep_what_both_show(&mut self, other: &Facts, body: &BlockSchema) {
        self.allowed = self.allowed.take().zip(other.allowed.as_ref()).map(|(mut ours, theirs)| {
            let more: Vec<SmolStr> = theirs.values.iter().filter(|value| !ours.accepts(value)).cloned().collect();
            ours.values.extend(more);
            ours.ignores_case |= theirs.ignores_case;
            ours
        });
        self.range = self.range.zip(other.range).map(|(ours, theirs)| Range {
            min: ours.min.zip(theirs.min).map(|(a, b)| a.min(b)),
            max: ours.max.zip(theirs.max).map(|(a, b)| a.max(b)),
        });
        self.conflicts_with.retain(|rival| other.conflicts_with.contains(rival) || body.facts(rival).is_none());
        if other.forces_replacement.is_some() && other.forces_replacement != self.forces_replacement {
            self.forces_replacement = None;
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Unset {
    /// Null, or no blocks.
    Null,
    Default(#[serde(with = "stored::value")] Value),
    KnownAfterApply,
    /// The provider plans it from its configuration or from other arguments: `region`, `tags_all`.
    FromProvider,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowed {
    /// Numbers are in decimal. The empty string is among them when the provider accepts it.
    pub values: Vec<SmolStr>,
    pub ignores_case: bool,
}

impl Allowed {
    pub fn accepts(&self, text: &str) -> bool {
        self.values
            .iter()
            .any(|value| value == text || self.ignores_case && value.to_lowercase() == text.to_lowercase())
    }

    /// The values to offer, which leaves out the empty string.
    pub fn choices(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(SmolStr::as_str).filter(|value| !value.is_empty())
    }
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Range {
    pub fn contains(self, number: f64) -> bool {
        self.min.is_none_or(|min| min <= number) && self.max.is_none_or(|max| number <= max)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) => write!(f, "from {min} to {max}"),
            (Some(min), None) => write!(f, "at least {min}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (None, None) => f.write_str("any number"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rewrite {
    UpperCase,
    LowerCase,
    /// Lower case without spaces, as for the name of an Azure region.
    Squashed,
    /// Compact JSON with sorted keys.
    CompactJson,
    /// The provider changes it in a way that cannot be repeated here, such as a hash.
    Other,
}

impl Rewrite {
    /// The planned text, where it can be worked out.
    pub fn apply(self, text: &str) -> Option<String> {
        match self {
            Rewrite::UpperCase => Some(text.to_uppercase()),
            Rewrite::LowerCase => Some(text.to_lowercase()),
            Rewrite::Squashed => Some(text.to_lowercase().replace(' ', "")),
            Rewrite::CompactJson if text.is_empty() => Some(String::new()),
            Rewrite::CompactJson => {
                let mut json: serde_json::Value = serde_json::from_str(text).ok()?;
                json.sort_all_objects();
                Some(escaped_as_go_does(json.to_string()))
            }
            Rewrite::Other => None,
        }
    }
}

/// What an update in place does to a computed attribute that is not configured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum AfterUpdate {
    #[default]
    NotObserved,
    Kept,
    Unknown,
    /// Unknown when one of these top-level arguments changes.
    UnknownWith(Vec<SmolStr>),
}

#[cfg(test)]
mod tests {
    #[test]
    fn json_has_the_escapes_that_go_writes() {
        assert_eq!(super::escaped_as_go_does("\"<é\u{2028}\u{2029}&\"".into()), r#""\u003cé\u2028\u2029\u0026""#);
    }
}
