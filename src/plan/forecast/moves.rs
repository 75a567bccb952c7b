//! `moved` and `removed` blocks, and the move that adding or removing `count` implies.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::tree::{Tree, call_names};
use crate::config::{Address, Key, Repetition};
use crate::plan::state::{Instance, State};
use crate::schema::Mode;

/// The prior instances under their new addresses.
pub type Prior<'s> = BTreeMap<Address, Moved<'s>>;

pub struct Moved<'s> {
    pub instance: &'s Instance,
    pub stored_at: &'s Address,
    /// The statements that have moved it; none may do so twice.
    moved_by: Vec<usize>,
}

struct Statement<'t> {
    /// The calls that lead to the module in which it is written.
    within: &'t [SmolStr],
    from: Address,
    to: Address,
}

pub fn apply<'s>(state: &'s State, tree: &Tree) -> Prior<'s> {
    let unmoved = |(stored_at, instance): (&'s Address, _)| {
        (stored_at.clone(), Moved { instance, stored_at, moved_by: Vec::new() })
    };
    let mut prior: Prior = state.instances.iter().map(unmoved).collect();
    let blocks =
        tree.modules().flat_map(|(within, module)| module.blocks_named("moved").map(move |block| (within, block)));
    let statements: Vec<Statement> = blocks
        .filter_map(|(within, block)| {
            Some(Statement { within, from: Address::given_in(block, "from")?, to: Address::given_in(block, "to")? })
        })
        .collect();
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for (number, statement) in statements.iter().enumerate() {
            let movable =
                prior.iter().filter(|(at, moved)| may_name(&statement.from, at) && !moved.moved_by.contains(&number));
            let steps: Vec<_> =
                movable.filter_map(|(from, _)| Some((from.clone(), statement.destination(from)?))).collect();
            for (from, to) in steps {
                if let Some(moved) = relocate(&mut prior, &from, to) {
                    moved.moved_by.push(number);
                    has_moved = true;
                }
            }
        }
    }
    let unmoved = prior.iter().filter(|(_, moved)| moved.moved_by.is_empty());
    let steps = unmoved.filter_map(|(from, _)| Some((from.clone(), implied(from, tree)?)));
    let steps: Vec<_> =
        steps.filter(|(from, _)| !statements.iter().any(|statement| statement.mentions(from))).collect();
    for (from, to) in steps {
        relocate(&mut prior, &from, to);
    }
    prior
}

/// A quick test, as each statement is tried on each instance.
fn may_name(end: &Address, instance: &Address) -> bool {
    match (&end.resource, &instance.resource) {
        (Some((ours, key)), Some((theirs, their_key))) => (key.is_none() || key == their_key) && ours == theirs,
        _ => end.modules.last().is_some_and(|(call, _)| instance.modules.iter().any(|(name, _)| name == call)),
    }
}

/// An object stays where it is when another is in its way.
fn relocate<'p, 's>(prior: &'p mut Prior<'s>, from: &Address, to: Address) -> Option<&'p mut Moved<'s>> {
    if prior.contains_key(&to) {
        return None;
    }
    let moved = prior.remove(from)?;
    Some(prior.entry(to).or_insert(moved))
}

fn implied(address: &Address, tree: &Tree) -> Option<Address> {
    match (&tree.resource(address).filter(|_| address.mode() == Mode::Managed)?.repetition, address.last_key()) {
        (Repetition::Count(_), None) => Some(address.with_last_key(Some(Key::Index(0)))),
        (Repetition::Single | Repetition::Enabled(_), Some(Key::Index(0))) => Some(address.with_last_key(None)),
        _ => None,
    }
}

/// The instance of the module `within` that holds `address`, and the address as seen from there.
fn split(address: &Address, within: &[SmolStr]) -> Option<(Address, Address)> {
    let (outer, inner) = address.modules.split_at_checked(within.len())?;
    outer.iter().map(|(name, _)| name).eq(within).then(|| {
        (
            Address { modules: outer.to_vec(), resource: None },
            Address { modules: inner.to_vec(), resource: address.resource.clone() },
        )
    })
}

impl Statement<'_> {
    fn destination(&self, address: &Address) -> Option<Address> {
        let (outer, inner) = split(address, self.within).filter(|(_, inner)| self.from.encloses(inner))?;
        let depth = self.from.modules.len();
        let (moving, rest) = match self.from.resource {
            Some(_) => (inner, None),
            None => (
                Address { modules: inner.modules[..depth].to_vec(), resource: None },
                Some(Address { modules: inner.modules[depth..].to_vec(), ..inner }),
            ),
        };
        // With a key on either side, the statement is about one instance.
        let target = match (self.from.last_key(), self.to.last_key()) {
            _ if self.from.resource.is_some() != self.to.resource.is_some() => return None,
            (None, None) => self.to.with_last_key(moving.last_key().cloned()),
            (key, _) if key == moving.last_key() => self.to.clone(),
            _ => return None,
        };
        let target = outer.followed_by(&target);
        Some(rest.map_or_else(|| target.clone(), |rest| target.followed_by(&rest)))
    }

    fn mentions(&self, address: &Address) -> bool {
        let names = |end: &Address, inner: &Address| end.with_last_key(None) == inner.with_last_key(None);
        split(address, self.within).is_some_and(|(_, inner)| names(&self.from, &inner) || names(&self.to, &inner))
    }
}

/// What `removed` blocks say to forget rather than destroy, without keys.
pub fn forgotten(tree: &Tree) -> Vec<Address> {
    let mut found = Vec::new();
    for (within, module) in tree.modules() {
        let outer = Address::of_calls(within);
        for block in module.blocks_named("removed") {
            let destroy =
                block.body.blocks_named("lifecycle").find_map(|lifecycle| lifecycle.body.attribute("destroy"));
            // Only OpenTofu lets the setting be left out, and then forgets.
            if destroy.is_none_or(|destroy| crate::eval::constant(&destroy.value).0.as_bool() == Some(false)) {
                found.extend(Address::given_in(block, "from").map(|from| outer.followed_by(&from)));
            }
        }
    }
    found
}

/// Terraform's `action_reason` for an instance that the configuration no longer has.
pub fn reason_for_deleting(address: &Address, was_moved: bool, tree: &Tree, has_module: bool) -> &'static str {
    match (tree.resource(address).map(|resource| &resource.repetition), address.last_key()) {
        (None, _) if was_moved => "delete_because_no_move_target",
        (None, _) if has_module || tree.call(&call_names(address)).is_none() => "delete_because_no_resource_config",
        _ if !has_module => "delete_because_no_module",
        (Some(Repetition::Count(_)), Some(Key::Index(_))) => "delete_because_count_index",
        (Some(Repetition::ForEach(_)), Some(Key::Name(_))) => "delete_because_each_key",
        _ => "delete_because_wrong_repetition",
    }
}
