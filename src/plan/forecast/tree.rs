//! The modules of a configuration by the names of their calls, whatever instances they have.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::address::{Address, Name};
use crate::analysis::{Loader, MAX_CALL_DEPTH, MAX_INSTANCES};
use crate::config::{Module, ModuleCall, Resource};
use crate::syntax::Block;

pub struct ModuleTree {
    modules: BTreeMap<Vec<SmolStr>, Arc<Module>>,
    /// For each module's folder, the former name of each block that a `moved` block renames.
    renames: FxHashMap<PathBuf, FxHashMap<Name, Name>>,
}

impl ModuleTree {
    pub fn of(root: &Arc<Module>, loader: &dyn Loader) -> ModuleTree {
        let mut modules = BTreeMap::<Vec<SmolStr>, Arc<Module>>::new();
        let mut pending = vec![(Vec::new(), root.clone())];
        while let Some((path, module)) = pending.pop() {
            modules.insert(path.clone(), module.clone());
            if path.len() >= MAX_CALL_DEPTH || modules.len() >= MAX_INSTANCES {
                continue;
            }
            for name in module.calls.keys() {
                let inner = [&path[..], std::slice::from_ref(name)].concat();
                let child = loader.child_module(&module, &inner);
                let is_new = |child: &Arc<Module>| (0..=path.len()).all(|end| modules[&path[..end]].dir != child.dir);
                pending.extend(child.filter(is_new).map(|child| (inner, child)));
            }
        }
        let mut renames = FxHashMap::default();
        for module in modules.values() {
            renames
                .entry(module.dir.clone())
                .or_insert_with(|| module.blocks_named("moved").filter_map(|block| rename(block)).collect());
        }
        ModuleTree { modules, renames }
    }

    /// The name of a block of the module at `path`, and then those that it had before, latest first.
    pub fn former_names<'t>(&'t self, path: &[SmolStr], name: &'t Name) -> impl Iterator<Item = &'t Name> + use<'t> {
        let renames = self.module(path).and_then(|module| self.renames.get(&module.dir));
        // The statements may form a cycle.
        std::iter::successors(Some(name), move |name| renames?.get(name)).take(renames.map_or(0, FxHashMap::len) + 1)
    }

    pub fn modules(&self) -> impl Iterator<Item = (&[SmolStr], &Arc<Module>)> {
        self.modules.iter().map(|(path, module)| (path.as_slice(), module))
    }

    pub fn module(&self, path: &[SmolStr]) -> Option<&Module> {
        self.modules.get(path).map(Arc::as_ref)
    }

    pub fn call(&self, path: &[SmolStr]) -> Option<&ModuleCall> {
        let (name, caller) = path.split_last()?;
        self.modules.get(caller)?.calls.get(name)
    }

    pub fn resource(&self, address: &Address) -> Option<&Resource> {
        self.modules.get(&address.call_names())?.resources.get(&address.resource.as_ref()?.0)
    }

    /// True if a `moved` or `removed` block names something inside the module at `address`.
    pub fn has_statement_inside(&self, address: &Address) -> bool {
        let call = address.without_keys();
        self.modules().any(|(within, module)| {
            let statements = module.blocks_named("moved").chain(module.blocks_named("removed"));
            let sources = statements.filter_map(|block| Address::given_in(block, "from"));
            let mut sources = sources.map(|from| Address::of_calls(within).followed_by(&from).without_keys());
            sources.any(|from| from != call && call.encloses(&from))
        })
    }

    /// True if a syntax error may be hiding the block of `address`, or a call on the way to it.
    pub fn may_hide(&self, address: &Address) -> bool {
        let path = address.call_names();
        let next_word = |depth: usize| path.get(depth).map_or(address.resource_name(), SmolStr::as_str);
        let is_declared = |depth: usize| {
            if depth < path.len() { self.call(&path[..=depth]).is_some() } else { self.resource(address).is_some() }
        };
        (0..path.len() + usize::from(address.resource.is_some())).any(|depth| {
            !is_declared(depth)
                && self.modules.get(&path[..depth]).is_some_and(|module| module.may_hide(next_word(depth)))
        })
    }
}

/// The new and the old name, if the statement moves a whole block within its module.
fn rename(moved: &Block) -> Option<(Name, Name)> {
    let whole_block = |side: &str| {
        let address = Address::given_in(moved, side)?;
        match (&address.modules[..], address.resource) {
            ([], Some((resource, None))) => Some(Name::Resource(resource)),
            ([(call, None)], None) => Some(Name::Module(call.clone())),
            _ => None,
        }
    };
    whole_block("to").zip(whole_block("from"))
}
