//! The modules of a configuration by the names of their calls, whatever instances they have.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::address::{Address, Name};
use crate::analysis::{Loader, MAX_CALL_DEPTH, MAX_INSTANCES};
use crate::config::{Module, ModuleCall, Resource};

pub struct ModuleTree {
    modules: BTreeMap<Vec<SmolStr>, Arc<Module>>,
    /// The `moved` blocks that have no keys, by the calls and the block that they lead to.
    moves: FxHashMap<Vec<Name>, WholeMove>,
}

/// A `moved` block about all instances of a block.
pub struct WholeMove {
    /// How many calls lead to the module in which it is written.
    pub depth: usize,
    /// The calls and the block that it leads from, as seen from there.
    pub from: Vec<Name>,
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
        let mut moves = FxHashMap::default();
        for (path, module) in &modules {
            for (from, to) in module.whole_moves() {
                let to = path.iter().cloned().map(Name::Module).chain(to).collect();
                moves.insert(to, WholeMove { depth: path.len(), from });
            }
        }
        ModuleTree { modules, moves }
    }

    pub fn move_to(&self, names: &[Name]) -> Option<&WholeMove> {
        self.moves.get(names)
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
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
