//! What each backend, and the `cloud` block, takes. `data/tools/backends.py` records it from the two programs.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::eval::type_constraint;
use crate::syntax::{FileId, parse_expression};
use crate::value::Type;

#[derive(Deserialize)]
pub struct Backends {
    pub terraform: RecordedBackends,
    pub opentofu: RecordedBackends,
}

/// The backends of one release.
#[derive(Deserialize)]
pub struct RecordedBackends {
    pub version: String,
    pub backends: BTreeMap<String, BackendBody>,
    /// For each backend, the minor versions of 1.x before which its source did not have an argument's name.
    pub since: BTreeMap<String, BTreeMap<String, u64>>,
}

/// Nothing in it is required, as `init` can be given the rest.
pub type BackendBody = BTreeMap<String, BackendMember>;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum BackendMember {
    /// It has a type constraint.
    Argument(String),
    Block(BackendBody),
}

pub static BACKENDS: LazyLock<Backends> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../data/backends.json")).expect("the bundled file is valid")
});

impl BackendMember {
    /// A block has none.
    pub fn ty(&self) -> Option<Type> {
        let BackendMember::Argument(constraint) = self else { return None };
        Some(type_constraint(&parse_expression(FileId::NONE, constraint).0).0)
    }
}
