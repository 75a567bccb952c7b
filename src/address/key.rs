//! The key that `count` or `for_each` gives an instance.

use std::fmt;

use smol_str::SmolStr;

use crate::syntax::quote;
use crate::value::Value;

/// Tells an instance from the others of its block.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InstanceKey {
    Index(u64),
    Name(SmolStr),
}

impl InstanceKey {
    pub fn of(value: &Value) -> Option<InstanceKey> {
        value
            .as_text()
            .cloned()
            .map(InstanceKey::Name)
            .or_else(|| value.as_i64()?.try_into().ok().map(InstanceKey::Index))
    }

    pub fn from_json(json: &serde_json::Value) -> Option<InstanceKey> {
        json.as_u64().map(InstanceKey::Index).or_else(|| Some(InstanceKey::Name(json.as_str()?.into())))
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            InstanceKey::Index(index) => (*index).into(),
            InstanceKey::Name(name) => name.as_str().into(),
        }
    }
}

impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InstanceKey::Index(index) => write!(f, "[{index}]"),
            InstanceKey::Name(name) => write!(f, "[{}]", quote(name)),
        }
    }
}
