//! Every recorded release of a bundled provider, kept as differences from the newest.
//!
//! `record.rs` writes a history, `window.rs` picks the releases that a configuration may use, and [`View`] gives the
//! schemas of one of them. Releases are named by their positions, the oldest first.

mod change;
mod record;
mod versions;
mod view;
mod window;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use semver::Version;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use self::change::Change;
pub use self::change::Declaration;
pub use self::record::{Recording, record};
pub use self::versions::{Absence, Versions};
pub use self::view::View;
pub use self::window::{Choice, Window};
use super::{FunctionSchema, IdentityAttribute, ResourceSchema, stored};
use crate::address::Mode;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Release {
    #[serde(with = "stored::version")]
    pub version: Version,
    /// Its facts were observed on itself, and not on the releases around it.
    pub is_probed: bool,
    /// Releases that are not recorded may lie between it and the one before.
    pub follows_a_gap: bool,
    /// No release followed it within its major version.
    pub is_last_of_major: bool,
}

/// As the release in which something changed.
impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.version, if self.follows_a_gap { " or earlier" } else { "" })
    }
}

/// The packed form is this index followed by one zstd frame for each type that has changed.
#[derive(Serialize, Deserialize)]
pub struct History {
    pub releases: Vec<Release>,
    provider_block: Vec<Change>,
    functions: Vec<(Range<usize>, SmolStr, Arc<FunctionSchema>)>,
    /// These are sorted by mode and name.
    types: Vec<TypeEntry>,
    #[serde(skip)]
    frames: &'static [u8],
}

#[derive(Serialize, Deserialize)]
struct TypeEntry {
    mode: Mode,
    name: SmolStr,
    /// The stretches of releases that have the type, the newest first.
    releases: Vec<Range<usize>>,
    /// Where its [`TypeHistory`] is among the frames. It is empty if nothing has changed.
    frame: Range<usize>,
}

/// Both lists have the newest first.
#[derive(Default, Serialize, Deserialize)]
struct TypeHistory {
    /// Its last schema, if the newest release lacks the type.
    removed: Option<ResourceSchema>,
    /// What the head was before a release.
    heads: Vec<(usize, TypeHead)>,
    changes: Vec<Change>,
}

/// All of a type's schema but its members.
#[derive(Serialize, Deserialize)]
struct TypeHead {
    identity: Option<Vec<IdentityAttribute>>,
    legacy: Option<bool>,
    deprecated: bool,
}

impl History {
    pub fn unpack(packed: &'static [u8]) -> anyhow::Result<History> {
        let (history, frames) = postcard::take_from_bytes::<History>(packed)?;
        Ok(History { frames, ..history })
    }

    fn entry(&self, mode: Mode, type_name: &str) -> Option<&TypeEntry> {
        let found = self.types.binary_search_by(|entry| (entry.mode, entry.name.as_str()).cmp(&(mode, type_name)));
        Some(&self.types[found.ok()?])
    }

    fn of_type(&self, entry: &TypeEntry) -> Option<TypeHistory> {
        if entry.frame.is_empty() {
            return Some(TypeHistory::default());
        }
        stored::from_frame(&self.frames[entry.frame.clone()])
    }
}

impl TypeHead {
    fn of(schema: &ResourceSchema) -> TypeHead {
        TypeHead { identity: schema.identity.clone(), legacy: schema.legacy, deprecated: schema.block.deprecated }
    }
}

#[cfg(test)]
mod tests;
