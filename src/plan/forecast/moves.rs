//! `moved` blocks, and the move that adding or removing `count` implies.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::tree::ModuleTree;
use crate::address::{Address, InstanceKey, Mode};
use crate::config::Repetition;
use crate::plan::state::Instance;

/// The prior instances under their new addresses.
pub type Prior<'s, T = Instance> = BTreeMap<Address, Moved<'s, T>>;

pub struct Moved<'s, T> {
    pub instance: &'s T,
    pub stored_at: &'s Address,
    /// The statements that have moved it; none may do so twice.
    moved_by: FxHashSet<usize>,
}

struct Statement<'t> {
    /// The calls that lead to the module in which it is written.
    within: &'t [SmolStr],
    from: Address,
    to: Address,
}

/// A module, by the calls that lead to it, and an address as it is written there.
type Written = (Vec<SmolStr>, Address);

/// Indexed by their addresses, as a large refactoring has thousands.
#[derive(Default)]
struct Statements<'t> {
    all: Vec<Statement<'t>>,
    by_source: FxHashMap<Written, Vec<usize>>,
    /// Both ends of each statement, without their last keys.
    mentioned: FxHashSet<Written>,
}

impl<'t> Statements<'t> {
    fn of(tree: &'t ModuleTree) -> Statements<'t> {
        let mut statements = Statements::default();
        for (within, module) in tree.modules() {
            for block in module.blocks_named("moved") {
                let Some((from, to)) = Address::given_in(block, "from").zip(Address::given_in(block, "to")) else {
                    continue;
                };
                statements.mentioned.extend([&from, &to].map(|end| (within.to_vec(), end.with_last_key(None))));
                statements.by_source.entry((within.to_vec(), from.clone())).or_default().push(statements.all.len());
                statements.all.push(Statement { within, from, to });
            }
        }
        statements
    }

    /// The first statement that applies to the instance and has not moved it yet, with its destination.
    fn next_move<T>(&self, address: &Address, moved: &Moved<T>) -> Option<(usize, Address)> {
        let ends = as_written(address).flat_map(|(within, inner)| {
            let enclosing = inner.enclosing().flat_map(|end| [end.with_last_key(None), end]);
            enclosing.map(|end| (within.clone(), end)).collect::<Vec<_>>()
        });
        let numbers = ends.filter_map(|end| self.by_source.get(&end)).flatten();
        let unused = numbers.filter(|number| !moved.moved_by.contains(number));
        unused.filter_map(|&number| Some((number, self.all[number].destination(address)?))).min()
    }

    fn mention(&self, address: &Address) -> bool {
        as_written(address).any(|(within, inner)| self.mentioned.contains(&(within, inner.with_last_key(None))))
    }
}

/// The address as each module on the way to it would write it.
fn as_written(address: &Address) -> impl Iterator<Item = Written> {
    let calls = address.call_names();
    (0..=calls.len()).filter_map(move |depth| Some((calls[..depth].to_vec(), split(address, &calls[..depth])?.1)))
}

pub fn apply<'s, T>(stored: &'s BTreeMap<Address, T>, tree: &ModuleTree) -> Prior<'s, T> {
    let unmoved = |(stored_at, instance): (&'s Address, _)| {
        (stored_at.clone(), Moved { instance, stored_at, moved_by: FxHashSet::default() })
    };
    let mut prior: Prior<T> = stored.iter().map(unmoved).collect();
    let statements = Statements::of(tree);
    let mut pending: Vec<Address> = prior.keys().rev().cloned().collect();
    // For each taken address, the instances that would move there.
    let mut waiting: FxHashMap<Address, Vec<Address>> = FxHashMap::default();
    while let Some(from) = pending.pop() {
        let Some((number, to)) = prior.get(&from).and_then(|moved| statements.next_move(&from, moved)) else {
            continue;
        };
        match relocate(&mut prior, &from, to.clone()) {
            Some(moved) => {
                moved.moved_by.insert(number);
                pending.extend(waiting.remove(&from).into_iter().flatten().chain([to]));
            }
            None => waiting.entry(to).or_default().push(from),
        }
    }
    let unmoved = prior.iter().filter(|(_, moved)| moved.moved_by.is_empty());
    let steps = unmoved.filter_map(|(from, _)| Some((from.clone(), implied(from, tree)?)));
    let steps: Vec<_> = steps.filter(|(from, _)| !statements.mention(from)).collect();
    for (from, to) in steps {
        relocate(&mut prior, &from, to);
    }
    prior
}

/// An object stays where it is when another is in its way.
fn relocate<'p, 's, T>(prior: &'p mut Prior<'s, T>, from: &Address, to: Address) -> Option<&'p mut Moved<'s, T>> {
    if prior.contains_key(&to) {
        return None;
    }
    let moved = prior.remove(from)?;
    Some(prior.entry(to).or_insert(moved))
}

fn implied(address: &Address, tree: &ModuleTree) -> Option<Address> {
    if address.mode() != Mode::Managed {
        return None;
    }
    match (&tree.resource(address)?.repetition, address.last_key()) {
        (Repetition::Count(_), None) => Some(address.with_last_key(Some(InstanceKey::Index(0)))),
        (Repetition::Single | Repetition::Enabled(_), Some(InstanceKey::Index(0))) => Some(address.with_last_key(None)),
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
}
