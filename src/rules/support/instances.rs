//! Follows a value to the instance whose attribute it is.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::analysis::{ResourceInstance, Run};
use crate::value::{Unknown, Value};

/// A run's instances by label. The table is made when it is first needed.
pub struct Instances<'a> {
    run: &'a Run,
    by_label: OnceCell<FxHashMap<&'a str, &'a ResourceInstance>>,
}

impl<'a> Instances<'a> {
    pub fn of(run: &'a Run) -> Instances<'a> {
        Instances { run, by_label: OnceCell::new() }
    }

    /// The instance of which `unknown` is an attribute, unchanged.
    pub fn owner_of(&self, unknown: &Unknown) -> Option<&'a ResourceInstance> {
        if unknown.attribute.is_empty() || !unknown.is_source() {
            return None;
        }
        let all = || self.run.resources.iter().map(|resource| (resource.label.as_str(), &**resource)).collect();
        self.by_label.get_or_init(all).get(unknown.source.as_ref()?.name.as_str()).copied()
    }

    pub fn behind(&self, value: &Value) -> Option<&'a ResourceInstance> {
        self.owner_of(value.as_unknown()?)
    }
}
