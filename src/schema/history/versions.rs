//! What a schema of one release says about the provider's other releases.

use smol_str::SmolStr;

use super::{Declaration, Release};
use crate::schema::{AttributeSchema, BlockSchema};

/// Of a type, a block or an attribute that the release has.
#[derive(Clone, Debug, Default)]
pub struct Versions {
    /// This is `None` if the oldest recorded release has it too.
    pub since: Option<&'static Release>,
    pub removed_in: Option<&'static Release>,
    /// Its list of allowed values is not that of the previous major version, so it may well change again.
    pub has_changing_values: bool,
    /// How it is declared in the other releases that may be in use, where that differs.
    pub alternatives: Vec<Declaration>,
}

/// Of a name that the release lacks and another one has.
#[derive(Clone, Debug)]
pub struct Absence {
    pub name: SmolStr,
    /// The release that adds it, or the one that removed it.
    pub release: &'static Release,
    pub is_removed: bool,
    /// A release that has it may be the one in use.
    pub may_exist: bool,
}

impl Versions {
    /// The same for a schema whose version is certain.
    pub(in crate::schema) fn without_alternatives(&self) -> Versions {
        Versions { alternatives: Vec::new(), ..self.clone() }
    }
}

impl AttributeSchema {
    /// True if every release that may be in use requires it.
    pub fn is_always_required(&self) -> bool {
        let is_required = |other: &Declaration| other.attribute().is_some_and(|other| other.required);
        self.required && self.versions.alternatives.iter().all(is_required)
    }

    /// True if a release that may be in use gives it another type.
    pub fn may_have_another_type(&self) -> bool {
        self.versions.alternatives.iter().filter_map(Declaration::attribute).any(|other| other.ty != self.ty)
    }
}

impl BlockSchema {
    /// Why the block lacks `name`, if another release has it.
    pub fn absence(&self, name: &str) -> Option<&Absence> {
        self.absences.iter().find(|absence| absence.name == name)
    }

    /// Of the attribute or nested block `name`.
    pub fn versions_of(&self, name: &str) -> Option<&Versions> {
        match self.attribute(name) {
            Some(attribute) => Some(&attribute.versions),
            None => Some(&self.block(name)?.block.versions),
        }
    }

    pub(super) fn versions_mut(&mut self, name: &str) -> Option<&mut Versions> {
        match self.attributes.binary_search_by(|attribute| attribute.name.as_str().cmp(name)) {
            Ok(position) => Some(&mut self.attributes[position].versions),
            Err(_) => Some(&mut self.block_mut(name)?.block.versions),
        }
    }

    /// A member that was not added by itself came with the block around it.
    pub(super) fn pass_on_since(&mut self) {
        let since = self.versions.since;
        for attribute in &mut self.attributes {
            attribute.versions.since = attribute.versions.since.or(since);
        }
        for nested in &mut self.blocks {
            nested.block.versions.since = nested.block.versions.since.or(since);
            nested.block.pass_on_since();
        }
    }
}
