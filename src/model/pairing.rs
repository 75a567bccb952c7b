//! Matches the elements of two collections, so that a small edit gives a small diff.

use super::values::is_zero;
use crate::value::Value;

/// Beyond this many candidate pairs, elements are shown as removed and added.
const MAX_CANDIDATES: usize = 40_000;

/// Positions before and after; one is absent for an element that comes or goes.
pub type Pair = (Option<usize>, Option<usize>);

/// Equal elements first, then the most alike.
pub fn unordered(before: &[Value], after: &[Value]) -> Vec<Pair> {
    let mut partner: Vec<Option<usize>> = vec![None; after.len()];
    let mut left: std::collections::HashMap<_, Vec<usize>> = std::collections::HashMap::new();
    for (old, value) in before.iter().enumerate().rev() {
        left.entry(value.term()).or_default().push(old);
    }
    for (new, value) in after.iter().enumerate() {
        partner[new] = value.term().and_then(|term| left.get_mut(&Some(term))?.pop());
    }
    let mut gone: Vec<usize> = left.into_values().flatten().collect();
    gone.sort_unstable();
    let come: Vec<usize> = (0..after.len()).filter(|&new| partner[new].is_none()).collect();
    if gone.len() * come.len() <= MAX_CANDIDATES {
        let is_only_pair = gone.len() == 1 && come.len() == 1;
        let candidates = gone.iter().flat_map(|&old| come.iter().map(move |&new| (old, new)));
        let mut scored: Vec<_> = candidates
            .filter(|&(old, new)| before[old].entries().is_some() && after[new].entries().is_some())
            .map(|(old, new)| (likeness(&before[old], &after[new]), old, new))
            .filter(|&((same, different), ..)| same >= different || is_only_pair)
            .collect();
        scored.sort_by_key(|&((same, different), ..)| (different, std::cmp::Reverse(same)));
        for (_, old, new) in scored {
            if partner[new].is_none() && gone.contains(&old) {
                partner[new] = Some(old);
                gone.retain(|&other| other != old);
            }
        }
    }
    let removed = gone.into_iter().map(|old| (Some(old), None));
    removed.chain(partner.into_iter().enumerate().map(|(new, old)| (old, Some(new)))).collect()
}

/// How many scalars that say something are the same, and how many differ.
fn likeness(a: &Value, b: &Value) -> (usize, usize) {
    let sum = |all: (usize, usize), one: (usize, usize)| (all.0 + one.0, all.1 + one.1);
    match (a.entries(), b.entries(), a.items(), b.items()) {
        _ if is_zero(a) && is_zero(b) || !b.is_known() => (0, 0),
        (Some(entries), Some(_), ..) => {
            let alike = entries.iter().map(|entry| match b.get(&entry.key) {
                Some(other) => likeness(&entry.value, other),
                None => (0, usize::from(!is_zero(&entry.value))),
            });
            alike.fold((0, 0), sum)
        }
        (.., Some(a), Some(b)) if a.len() == b.len() => a.iter().zip(b).map(|(a, b)| likeness(a, b)).fold((0, 0), sum),
        _ if a == b => (1, 0),
        _ => (0, 1),
    }
}

/// Keeps the longest common run, and pairs what stands at the same place between its parts.
pub fn ordered(before: &[Value], after: &[Value]) -> Vec<Pair> {
    let terms = |values: &[Value], side: u8| -> Vec<u64> {
        let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default();
        let identity = |(index, value): (usize, &Value)| {
            std::hash::BuildHasher::hash_one(&hasher, value.term().ok_or((side, index)))
        };
        values.iter().enumerate().map(identity).collect()
    };
    let mut pairs = Vec::new();
    for operation in similar::capture_diff_slices(similar::Algorithm::Myers, &terms(before, 0), &terms(after, 1)) {
        let mut old = operation.old_range();
        let mut new = operation.new_range();
        while !old.is_empty() || !new.is_empty() {
            pairs.push((old.next(), new.next()));
        }
    }
    pairs
}
