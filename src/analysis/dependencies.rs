//! Which resources each node depends on, which a plan needs to order its changes.

use rustc_hash::FxHashSet;

use super::engine::{Engine, Node, NodeKind};

impl Engine<'_> {
    /// Notes that the running node needs `node`. One that leads to no resource is left out, as each instance's
    /// dependencies are found by walking all that is noted.
    pub fn record_demand(&self, node: Node, is_finished: bool) {
        let mut demands = self.demands.borrow_mut();
        let may_lead_to_a_resource = node.kind == NodeKind::Resource || !is_finished || demands.contains_key(&node);
        if may_lead_to_a_resource && let Some(needer) = self.running.borrow().last() {
            demands.entry(*needer).or_default().insert(node);
        }
    }

    /// The resources that a node reaches without passing through another resource.
    pub fn nearest_resource_nodes(&self, from: Node) -> FxHashSet<Node> {
        let demands = self.demands.borrow();
        let mut seen = FxHashSet::from_iter([from]);
        let mut pending = vec![from];
        let mut nearest = FxHashSet::default();
        while let Some(node) = pending.pop() {
            for &next in demands.get(&node).into_iter().flatten().filter(|next| seen.insert(**next)) {
                if next.kind == NodeKind::Resource {
                    nearest.insert(next);
                } else {
                    pending.push(next);
                }
            }
        }
        nearest
    }

    /// Links the running node straight to the resources behind it, so that later walks skip what lies between.
    pub fn shorten_demands(&self) {
        let Some(&node) = self.running.borrow().last() else { return };
        let nearest = self.nearest_resource_nodes(node);
        if !nearest.is_empty() {
            self.demands.borrow_mut().insert(node, nearest);
        }
    }
}
