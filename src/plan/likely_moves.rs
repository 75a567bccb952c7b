//! Pairs an instance that is destroyed with the one that is created in its place under another address.

use std::collections::BTreeMap;

use super::change::{Action, Change, Plan};
use crate::address::Address;
use crate::model::values::is_zero;

/// Beyond this many pairs of one type, none is looked at.
const MAX_PAIRS: usize = 250_000;

/// A `moved` block.
pub struct LikelyMove {
    /// The module instance in whose module it belongs.
    pub within: Address,
    pub from: Address,
    pub to: Address,
}

/// The moves that would keep an object, by the address of the instance that would be destroyed.
pub fn likely_moves(plan: &Plan) -> BTreeMap<Address, LikelyMove> {
    let mut by_type: BTreeMap<&str, [Vec<&Change>; 2]> = BTreeMap::new();
    for change in plan.notable_changes().filter(|change| matches!(change.action, Action::Delete | Action::Create)) {
        by_type.entry(type_of(change)).or_default()[usize::from(change.action == Action::Create)].push(change);
    }
    let mut moves = BTreeMap::new();
    for [deleted, mut created] in
        by_type.into_values().filter(|[deleted, created]| deleted.len() * created.len() <= MAX_PAIRS)
    {
        // A lone block that changes its name may be edited as well.
        let is_lone_rename = match (&deleted[..], &created[..]) {
            ([old], [new]) => old.address.without_keys() != new.address.without_keys(),
            _ => false,
        };
        for old in deleted {
            let candidates =
                created.iter().enumerate().filter(|(_, new)| is_lone_rename || has_the_same_values(old, new));
            let unlikeness = |new: &Change| {
                (
                    old.address.resource != new.address.resource,
                    old.address.last_key() != new.address.last_key(),
                    old.address.modules != new.address.modules,
                )
            };
            if let Some((position, _)) = candidates.min_by_key(|(_, new)| unlikeness(new)) {
                moves.insert(old.address.clone(), shortest(&old.address, &created.remove(position).address));
            }
        }
    }
    moves
}

/// Calls are of one type if they have the same source, whatever its `ref`.
fn type_of(change: &Change) -> &str {
    if !change.is_of_a_call() {
        return change.address.type_name();
    }
    let source = change.before.as_ref().or(change.after.as_ref()).and_then(|call| call.get("source")?.as_str());
    source.and_then(|source| source.split('?').next()).unwrap_or_default()
}

fn has_the_same_values(old: &Change, new: &Change) -> bool {
    let Some((before, after)) = old.before.as_ref().zip(new.after.as_ref()) else { return false };
    after.entries().unwrap_or_default().iter().filter(|entry| entry.value.is_wholly_known()).all(|entry| {
        before
            .get(&entry.key)
            .is_none_or(|old| *old == entry.value || !old.is_wholly_known() || is_zero(old) && is_zero(&entry.value))
    })
}

/// Leaves out what the two addresses share at either end.
fn shortest(from: &Address, to: &Address) -> LikelyMove {
    let shared = from.modules.iter().zip(&to.modules).take_while(|(a, b)| a == b).count();
    let within = Address { modules: from.modules[..shared].to_vec(), resource: None };
    let [mut from, mut to] =
        [from, to].map(|address| Address { modules: address.modules[shared..].to_vec(), ..address.clone() });
    if from.resource == to.resource && !from.modules.is_empty() && !to.modules.is_empty() {
        (from.resource, to.resource) = (None, None);
        while from.modules.len() > 1 && to.modules.len() > 1 && from.modules.last() == to.modules.last() {
            from.modules.pop();
            to.modules.pop();
        }
    }
    if from.last_key() == to.last_key() {
        (from, to) = (from.with_last_key(None), to.with_last_key(None));
    }
    LikelyMove { within, from, to }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_as_short_as_it_can_be() {
        for (from, to, expected) in [
            ("a.old[1]", "a.new[1]", "a.old a.new"),
            ("module.m.a.x[0]", "module.m.a.x[\"k\"]", "a.x[0] a.x[\"k\"]"),
            ("module.old[0].module.n.a.x", "module.new[0].module.n.a.x", "module.old module.new"),
            ("a.x", "module.m.a.x", "a.x module.m.a.x"),
        ] {
            let found = shortest(&Address::from_text(from).unwrap(), &Address::from_text(to).unwrap());
            assert_eq!(format!("{} {}", found.from, found.to), expected);
        }
    }
}
