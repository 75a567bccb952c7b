//! The picture of a change: the edited declarations, and the changing blocks that each leads to.

use std::collections::{BTreeMap, BTreeSet};

use super::footprint::Edited;
use super::reach::Reach;
use super::references::{Declaration, Node};
use super::tree::ModuleTree;
use crate::address::{Address, Name};
use crate::plan::{Action, Change, Plan, RippleNode};

/// Tracing more blocks back would take long, and no picture has room for them.
const MAX_BLOCKS: usize = 200;

pub fn ripple(plan: &Plan, reach: &Reach, tree: &ModuleTree) -> Vec<RippleNode> {
    let mut blocks: BTreeMap<usize, Vec<&Change>> = BTreeMap::new();
    for change in plan.notable_changes() {
        let Some(node) = Node::at(&change.address).and_then(|node| reach.graph.nodes.get_index_of(&node)) else {
            continue;
        };
        if blocks.len() < MAX_BLOCKS || change.action.destroys() || blocks.contains_key(&node) {
            blocks.entry(node).or_default().push(change);
        }
    }
    let causes: BTreeMap<usize, Vec<usize>> =
        blocks.keys().map(|&node| (node, nearest_causes(node, reach, &blocks))).collect();
    let shown = Vec::from_iter(causes.keys().chain(causes.values().flatten()).copied().collect::<BTreeSet<_>>());
    let describe = |&index: &usize| {
        let node = &reach.graph.nodes[index];
        let facts = &reach.graph.facts[index];
        let changes = blocks.get(&index).map_or(&[][..], Vec::as_slice);
        let actions = changes.iter().map(|change| change.action);
        let causes = causes.get(&index).into_iter().flatten();
        RippleNode {
            module: Address::of_calls(&node.calls).to_string(),
            name: name_of(node, tree),
            action: actions.max_by_key(|action| (action.destroys(), *action == Action::Update, *action)),
            instances: changes.len(),
            // Only a deleted block has no place.
            is_edited: facts.edited == Edited::Yes || !facts.span.is_in_a_file(),
            span: place_of(node, tree).unwrap_or(facts.span),
            causes: causes.filter_map(|cause| shown.binary_search(cause).ok()).collect(),
        }
    };
    shown.iter().map(describe).collect()
}

/// The edits and the changing blocks that lead to `start` with no other between. What perhaps reads an edited
/// file counts only if nothing else explains the change.
fn nearest_causes(start: usize, reach: &Reach, blocks: &BTreeMap<usize, Vec<&Change>>) -> Vec<usize> {
    let facts = &reach.graph.facts;
    let mut seen = BTreeSet::from([start]);
    let mut pending = vec![start];
    let mut sure = Vec::new();
    let mut possible = Vec::new();
    let is_new = blocks[&start].iter().all(|change| change.action == Action::Create);
    while let Some(node) = pending.pop() {
        for &needed in &facts[node].needs {
            if !reach.is_reached[needed] || reach.stays[needed] || !seen.insert(needed) {
                continue;
            }
            if blocks.contains_key(&needed) || facts[needed].edited == Edited::Yes {
                sure.push(needed);
                continue;
            }
            possible.extend((facts[needed].edited == Edited::Perhaps).then_some(needed));
            pending.push(needed);
        }
    }
    // Everything in a new module is new, so its call says it all.
    let is_its_call = |node: &usize| {
        Node::at(&Address::of_calls(&reach.graph.nodes[start].calls)).as_ref() == Some(&reach.graph.nodes[*node])
    };
    if is_new && let Some(call) = sure.iter().copied().find(is_its_call) {
        return vec![call];
    }
    if sure.is_empty() && facts[start].edited == Edited::No { possible } else { sure }
}

fn name_of(node: &Node, tree: &ModuleTree) -> String {
    match &node.declaration {
        Declaration::Named(name) => name.to_string(),
        Declaration::Provider(position) => {
            let provider = tree.module(&node.calls).and_then(|module| module.providers.get(*position));
            format!("provider.{}", provider.map_or("", |provider| &provider.name.name))
        }
    }
}

/// A child module's variable is edited where its caller sets it.
fn place_of(node: &Node, tree: &ModuleTree) -> Option<crate::syntax::Span> {
    let Declaration::Named(Name::Variable(name)) = &node.declaration else { return None };
    Some(tree.call(&node.calls)?.input(name)?.name.span)
}
