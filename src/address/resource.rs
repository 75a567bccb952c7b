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

impl Mode {
    /// The type as a reference starts with it: `aws_vpc` or `data.aws_vpc`.
    pub fn qualify(self, ty: &str) -> SmolStr {
        let prefix = match self {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
            Mode::Action => "action.",
        };
        smol_str::format_smolstr!("{prefix}{ty}")
    }
}

impl ResourceName {
    pub fn qualified_type(&self) -> SmolStr {
        if self.mode == Mode::Managed { self.ty.clone() } else { self.mode.qualify(&self.ty) }
    }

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
        write!(f, "{}.{}", self.qualified_type(), self.name)
    }
}
