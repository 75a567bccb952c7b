//! How far the edits since a revision can reach, along references.
//!
//! What is undecided beyond that would be as undecided with no edit at all, so reports leave it out.

use rustc_hash::FxHashSet;

use super::footprint::Edited;
use super::references::{Declaration, Node, ReferenceGraph, Revisions};
use super::tree::ModuleTree;
use crate::address::{Address, Mode, Name};
use crate::analysis::Run;
use crate::plan::{Change, Plan, Subject, Undecided};

pub struct Reach {
    pub graph: ReferenceGraph,
    /// For each node, whether an edit reaches it.
    pub is_reached: Vec<bool>,
    /// Likewise, but not through an update that may turn out to be a replacement.
    is_reached_directly: Vec<bool>,
    /// For each node, whether it is known to stay as it is, so that no edit gets past it.
    pub stays: Vec<bool>,
}

/// What the two runs show to differ, and the text of no block does.
pub struct RunEdits<'a> {
    /// The instances whose providers read files that may have changed.
    pub reading_other_files: &'a [Address],
    pub providers_may_differ: bool,
}

impl Reach {
    pub fn of(plan: &Plan, run: &Run, revisions: &Revisions, edits: RunEdits) -> Reach {
        let mut graph = ReferenceGraph::between(revisions, run);
        for node in edits.reading_other_files.iter().filter_map(Node::at) {
            let node = graph.add(node);
            graph.mark(node, Edited::Yes);
        }
        if edits.providers_may_differ {
            link_providers(&mut graph, run, revisions.trees[1]);
        }
        // A change is its own proof, as is that of an instance that calls `timestamp()`.
        let changing = plan.notable_changes().filter_map(|change| Node::at(&change.address));
        let changing: FxHashSet<usize> = changing.map(|node| graph.add(node)).collect();
        let open: FxHashSet<Address> =
            plan.undecided.iter().filter_map(Undecided::address).map(Address::without_keys).collect();
        let stays = |(index, node): (usize, &Node)| match &node.declaration {
            Declaration::Named(name @ Name::Resource(resource)) if resource.mode == Mode::Managed => {
                let address = Address::of_calls(&node.calls).child(name);
                !changing.contains(&index) && !address.enclosing().any(|around| open.contains(&around))
            }
            _ => false,
        };
        let stays: Vec<bool> = graph.nodes.iter().enumerate().map(stays).collect();

        let mut needed_by = vec![Vec::new(); graph.nodes.len()];
        for (node, facts) in graph.facts.iter().enumerate() {
            facts.needs.iter().for_each(|&needed| needed_by[needed].push(node));
        }
        let edited = (0..graph.nodes.len()).filter(|&node| graph.facts[node].edited != Edited::No);
        let next = |node: usize| if stays[node] { &[][..] } else { &needed_by[node][..] };
        let starts: Vec<usize> = edited.chain(changing).collect();
        let is_reached = spread(graph.nodes.len(), starts.clone(), next);
        let may_be_replaced = perhaps_replaced(plan);
        let next = |node: usize| if may_be_replaced.contains(&graph.nodes[node]) { &[][..] } else { next(node) };
        let is_reached_directly = spread(graph.nodes.len(), starts, next);
        Reach { graph, is_reached, is_reached_directly, stays }
    }

    /// Notes on each open question whether the edits have anything to do with it.
    pub fn judge(&self, plan: &mut Plan, run: &Run) {
        let mut open_nodes = Vec::new();
        for item in &mut plan.undecided {
            let node = match &item.subject {
                Subject::Address(address) => Node::at(address),
                Subject::Output(name) => Some(Node::named(&[], Name::Output(name.clone()))),
                _ => None,
            };
            // A block that the graph lacks has been deleted.
            let Some(index) = node.and_then(|node| self.graph.nodes.get_index_of(&node)) else { continue };
            item.is_reached = self.is_reached[index] || self.reaches_into(&self.graph.nodes[index]);
            let is_resource = item.address().is_some_and(|address| address.resource.is_some());
            item.follows_a_replacement = is_resource && item.is_reached && !self.is_reached_directly[index];
            open_nodes.extend((item.is_reached && !item.follows_a_replacement).then_some(index));
        }
        let is_behind = spread(self.graph.nodes.len(), open_nodes, |node| &self.graph.facts[node].needs);
        let open = plan.undecided.iter().filter(|item| item.is_reached).filter_map(Undecided::address);
        let concerned: FxHashSet<&Address> = plan.notable_changes().map(|change| &change.address).chain(open).collect();
        let resources = run.resources.iter().filter(|resource| concerned.contains(&resource.address));
        let providers: FxHashSet<_> = resources.map(|resource| &resource.provider_source).collect();
        for item in &mut plan.undecided {
            match &item.subject {
                Subject::Variable(name) => {
                    let node = self.graph.nodes.get_index_of(&Node::named(&[], Name::Variable(name.clone())));
                    item.is_reached = node.is_none_or(|node| is_behind[node] || self.is_reached[node]);
                }
                Subject::Schema(provider) => item.is_reached = providers.contains(provider),
                _ => {}
            }
        }
    }

    /// True for a call in whose module an edit reaches a resource or another call.
    fn reaches_into(&self, call: &Node) -> bool {
        let Declaration::Named(Name::Module(name)) = &call.declaration else { return false };
        let inside = [&call.calls[..], std::slice::from_ref(name)].concat();
        self.graph.nodes.iter().zip(&self.is_reached).any(|(node, is_reached)| {
            let is_planned = matches!(node.declaration, Declaration::Named(Name::Resource(_) | Name::Module(_)));
            *is_reached && is_planned && node.calls.starts_with(&inside)
        })
    }
}

/// The blocks whose only changes are updates that may turn out to be replacements.
fn perhaps_replaced(plan: &Plan) -> FxHashSet<Node> {
    let (decided, open): (Vec<&Change>, Vec<&Change>) =
        plan.notable_changes().partition(|change| change.may_replace.is_empty());
    let blocks = |changes: Vec<&Change>| -> FxHashSet<Node> {
        changes.iter().filter_map(|change| Node::at(&change.address)).collect()
    };
    &blocks(open) - &blocks(decided)
}

/// A module that is not at hand may use any `provider` block above it.
fn link_providers(graph: &mut ReferenceGraph, run: &Run, tree: &ModuleTree) {
    let mut links = FxHashSet::default();
    for resource in &run.resources {
        if let Some(((owner, position), node)) = resource.configured_by.zip(Node::at(&resource.address)) {
            links.insert((graph.add(node), run[owner].address.call_names(), position));
        }
    }
    for node in run.opaque_calls.iter().filter_map(|call| Node::at(&call.address)) {
        let index = graph.add(node.clone());
        for above in (0..=node.calls.len()).map(|depth| &node.calls[..depth]) {
            let count = tree.module(above).map_or(0, |module| module.providers.len());
            links.extend((0..count).map(|position| (index, above.to_vec(), position)));
        }
    }
    for (node, calls, position) in links {
        graph.link(node, Node { calls, declaration: Declaration::Provider(position) });
    }
}

/// For each of `count` nodes, whether `next` leads to it from the `starts`.
fn spread<'n>(count: usize, starts: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> &'n [usize]) -> Vec<bool> {
    let mut is_found = vec![false; count];
    let mut pending = Vec::from_iter(starts);
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_found[node], true) {
            pending.extend(next(node));
        }
    }
    is_found
}
