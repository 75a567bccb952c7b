//! The name of a resource within its module.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::syntax::Block;

/// The kind of block that declares a resource. Packed schemas store it by position, so the order is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
    Action,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceName {
    pub mode: Mode,
    pub ty: SmolStr,
    pub name: SmolStr,
}

impl ResourceName {
    pub fn of(block: &Block) -> Option<ResourceName> {
        let [ty, name] = block.labels.as_slice() else {
            return None;
        };
        Some(ResourceName { mode: mode_named(&block.kind.text)?, ty: ty.text.clone(), name: name.text.clone() })
    }
}

pub(super) fn mode_named(word: &str) -> Option<Mode> {
    match word {
        "resource" => Some(Mode::Managed),
        "data" => Some(Mode::Data),
        "ephemeral" => Some(Mode::Ephemeral),
        "action" => Some(Mode::Action),
        _ => None,
    }
}

impl fmt::Display for ResourceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.mode {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
            Mode::Action => "action.",
        };
        write!(f, "{prefix}{}.{}", self.ty, self.name)
    }
}
