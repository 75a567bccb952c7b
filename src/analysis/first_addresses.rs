//! The address that a block had before any `moved` block. Other roots then see the same object after a move.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Loader;
use crate::address::{Address, InstanceKey, Name};
use crate::config::Module;

/// The `from` of each of a module's `moved` blocks, by its `to`.
type Moves = FxHashMap<Vec<Name>, Vec<Name>>;

pub(super) struct FirstAddresses<'a> {
    root: Arc<Module>,
    loader: &'a dyn Loader,
    /// These are kept by the calls that lead to each module.
    moves: RefCell<FxHashMap<Vec<SmolStr>, Rc<Moves>>>,
}

impl<'a> FirstAddresses<'a> {
    pub fn new(root: Arc<Module>, loader: &'a dyn Loader) -> FirstAddresses<'a> {
        FirstAddresses { root, loader, moves: RefCell::default() }
    }

    /// The block `name` of the module instance `within`, as text.
    pub fn of(&self, within: &Address, name: &Name) -> String {
        let calls = within.call_names();
        let mut names = vec![name.clone()];
        // A move takes the keys along in their order, so they need no places.
        let keys: Vec<&InstanceKey> = within.modules.iter().filter_map(|(_, key)| key.as_ref()).collect();
        for depth in (0..=calls.len()).rev() {
            let moves = self.moves_in(&calls[..depth]);
            // The statements may form a cycle.
            for _ in 0..moves.len() {
                let moved = (1..=names.len()).rev().find_map(|end| Some((end, moves.get(&names[..end])?)));
                let Some((end, from)) = moved else { break };
                names.splice(..end, from.iter().cloned());
            }
            names.splice(..0, calls[..depth].last().cloned().map(Name::Module));
        }
        let names = names.iter().map(|name| format!("{name}."));
        names.chain(keys.iter().map(ToString::to_string)).collect()
    }

    fn moves_in(&self, calls: &[SmolStr]) -> Rc<Moves> {
        if let Some(known) = self.moves.borrow().get(calls) {
            return known.clone();
        }
        let descend = |module: Arc<Module>, depth: usize| self.loader.child_module(&module, &calls[..depth]);
        let module = (1..=calls.len()).try_fold(self.root.clone(), descend).unwrap_or_default();
        let moves = Rc::new(module.whole_moves().map(|(from, to)| (to, from)).collect::<Moves>());
        self.moves.borrow_mut().insert(calls.to_vec(), moves.clone());
        moves
    }
}
