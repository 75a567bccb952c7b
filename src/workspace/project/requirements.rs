//! What `init` would install for a module: the remote modules that it leads to, and the providers of them all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::address::ProviderAddress;
use crate::analysis::{ModuleRequest, Unresolved};
use crate::config::Module;
use crate::fetch::Selector;
use crate::workspace::estate::remote_request;
use crate::workspace::queries::Reader;

/// A call with where it leads.
pub type ResolvedCall = (ModuleRequest, Result<Arc<Module>, Unresolved>);

/// A module and all that it calls. Each folder is entered once, by whichever call comes first.
#[derive(Default)]
pub struct CallTree {
    pub modules: Vec<Arc<Module>>,
    pub calls: Vec<ResolvedCall>,
    /// Some call has an expression for its source or its version, which only a run can follow.
    pub is_partial: bool,
}

impl Reader<'_> {
    /// The tree starts at the first of `with_callers`.
    pub fn call_tree(&self, with_callers: &[PathBuf]) -> CallTree {
        let mut tree = CallTree::default();
        let mut entered = FxHashSet::from_iter([with_callers[0].clone()]);
        let mut pending = vec![(Vec::new(), self.root_module(&with_callers[0]))];
        if let Some(unit) = self.unit(&with_callers[0]) {
            tree.calls.extend(remote_request(&unit).zip(self.source_of_unit(&unit)));
        }
        while let Some((path, module)) = pending.pop() {
            for (name, call) in &module.calls {
                let calls = [&path[..], std::slice::from_ref(name)].concat();
                if !call.has_constant_source() {
                    tree.is_partial = true;
                } else if let Some(request) = ModuleRequest::as_written(&module, &calls) {
                    let outcome = self.resolve(&module.dir, &request, with_callers);
                    let new = outcome.iter().filter(|child| entered.insert(child.dir.clone()));
                    pending.extend(new.map(|child| (calls.clone(), child.clone())));
                    tree.calls.push((request, outcome));
                }
            }
            tree.modules.push(module);
        }
        tree
    }

    /// The providers of a root, each with its locked version or else with all the constraints on it.
    pub fn required_providers(&self, dir: &Path) -> BTreeMap<ProviderAddress, Selector> {
        let tree = self.call_tree(&[dir.to_owned()]);
        let mut constraints: BTreeMap<ProviderAddress, BTreeSet<&str>> = BTreeMap::new();
        for module in &tree.modules {
            for address in module.provider_sources().filter(|address| *address != ProviderAddress::BUILTIN) {
                constraints.entry(address).or_default();
            }
            for (address, text) in module.provider_constraints() {
                let clauses = text.split(',').map(str::trim).filter(|clause| !clause.is_empty());
                constraints.entry(address).and_modify(|known| known.extend(clauses));
            }
        }
        let lock = self.lock_file(dir);
        let with_selector = |(address, clauses): (ProviderAddress, BTreeSet<&str>)| {
            let locked = lock.as_ref().and_then(|lock| lock.version(&address)).map(ToString::to_string);
            (address, Selector::Constraint(locked.unwrap_or_else(|| Vec::from_iter(clauses).join(", "))))
        };
        constraints.into_iter().map(with_selector).collect()
    }
}
