//! The modules of a configuration by the names of their calls, whatever instances they have.

use std::collections::BTreeMap;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::analysis::{Environment, MAX_CALL_DEPTH, MAX_INSTANCES};
use crate::config::{Address, Module, ModuleCall, Resource};

pub struct Tree(BTreeMap<Vec<SmolStr>, Arc<Module>>);

pub fn call_names(address: &Address) -> Vec<SmolStr> {
    address.modules.iter().map(|(name, _)| name.clone()).collect()
}

impl Tree {
    pub fn of(root: &Arc<Module>, environment: &dyn Environment) -> Tree {
        let mut modules = BTreeMap::<Vec<SmolStr>, Arc<Module>>::new();
        let mut pending = vec![(Vec::new(), root.clone())];
        while let Some((path, module)) = pending.pop() {
            modules.insert(path.clone(), module.clone());
            for (name, call) in
                module.calls.iter().filter(|_| path.len() < MAX_CALL_DEPTH && modules.len() < MAX_INSTANCES)
            {
                let inner = [&path[..], std::slice::from_ref(name)].concat();
                let child =
                    call.source.as_ref().and_then(|source| environment.module(&module, source, &inner.join(".")).ok());
                let is_new = |child: &Arc<Module>| (0..=path.len()).all(|end| modules[&path[..end]].dir != child.dir);
                pending.extend(child.filter(is_new).map(|child| (inner, child)));
            }
        }
        Tree(modules)
    }

    pub fn modules(&self) -> impl Iterator<Item = (&[SmolStr], &Arc<Module>)> {
        self.0.iter().map(|(path, module)| (path.as_slice(), module))
    }

    pub fn module(&self, path: &[SmolStr]) -> Option<&Module> {
        self.0.get(path).map(Arc::as_ref)
    }

    pub fn call(&self, path: &[SmolStr]) -> Option<&ModuleCall> {
        let (name, caller) = path.split_last()?;
        self.0.get(caller)?.calls.get(name)
    }

    pub fn resource(&self, address: &Address) -> Option<&Resource> {
        self.0.get(&call_names(address))?.resources.get(&address.resource.as_ref()?.0)
    }

    /// Whether a syntax error may be hiding the block of `address`, or a call on the way to it.
    pub fn may_hide(&self, address: &Address) -> bool {
        let path = call_names(address);
        let next_word = |depth: usize| path.get(depth).map_or(address.resource_name(), SmolStr::as_str);
        let is_declared = |depth: usize| {
            if depth < path.len() { self.call(&path[..=depth]).is_some() } else { self.resource(address).is_some() }
        };
        (0..=path.len()).any(|depth| {
            !is_declared(depth) && self.0.get(&path[..depth]).is_some_and(|module| module.may_hide(next_word(depth)))
        })
    }
}
