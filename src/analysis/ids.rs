//! The numbers by which the parts of a run refer to each other.

use std::ops::Index;

use super::{ModuleInstance, ResourceInstance, Run};

/// A position in [`Run::modules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleInstanceId(pub(super) usize);

impl ModuleInstanceId {
    /// The module that was run.
    pub const OUTERMOST: ModuleInstanceId = ModuleInstanceId(0);

    pub fn is_outermost(self) -> bool {
        self == ModuleInstanceId::OUTERMOST
    }
}

/// A position in [`Run::resources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceInstanceId(pub(super) usize);

impl ResourceInstanceId {
    /// The position, for a list that is kept beside [`Run::resources`].
    pub fn index(self) -> usize {
        self.0
    }
}

impl Index<ModuleInstanceId> for Run {
    type Output = ModuleInstance;

    fn index(&self, id: ModuleInstanceId) -> &ModuleInstance {
        &self.modules[id.0]
    }
}

impl Index<ResourceInstanceId> for Run {
    type Output = ResourceInstance;

    fn index(&self, id: ResourceInstanceId) -> &ResourceInstance {
        &self.resources[id.0]
    }
}
