//! Cycles between nodes, put into words.

use smol_str::SmolStr;

use super::engine::{Engine, Node, NodeKind};
use super::*;
use crate::address::Name;
use crate::config::header;

impl Engine<'_> {
    pub fn report_cycle(&self, node: Node) {
        let Some(left) = self.cycles_left.get().checked_sub(1) else {
            return;
        };
        self.cycles_left.set(left);
        let running = self.running.borrow();
        let start = running.iter().rposition(|other| *other == node).unwrap_or(0);
        let mut steps: Vec<(ModuleInstanceId, (String, Span))> = running[start..]
            .iter()
            .filter(|node| node.kind != NodeKind::ImportGroup)
            .map(|node| self.describe(*node))
            .collect();
        // The same cycle must read the same from whichever node it is entered.
        let outermost = (0..steps.len()).min_by_key(|&index| (steps[index].0, steps[index].1.1)).unwrap_or(0);
        steps.rotate_left(outermost);
        let module_instance = steps[0].0;
        let span = steps[0].1.1;
        let kind = RunErrorKind::Cycle(steps.into_iter().map(|(_, step)| step).collect());
        self.note(RunError::certain(module_instance, span, kind));
    }

    /// The instance in which a node is written, its name, and its place.
    pub fn describe(&self, node: Node) -> (ModuleInstanceId, (String, Span)) {
        let instance = self.instance(node.instance);
        let module = instance.module();
        let key = |name: Option<&SmolStr>| name.cloned().unwrap_or_default();
        let name = match node.kind {
            NodeKind::Variable => Name::Variable(key(module.variables.keys().nth(node.index))),
            NodeKind::Local => Name::Local(module.locals[node.index].name.text.clone()),
            NodeKind::Output => Name::Output(key(module.outputs.keys().nth(node.index))),
            NodeKind::Call => Name::Module(key(module.calls.keys().nth(node.index))),
            NodeKind::Resource => Name::Resource(module.resources[node.index].name.clone()),
            NodeKind::Provider => {
                let provider = &module.providers[node.index];
                return (node.instance, (format!("provider.{}", provider.name), header(&provider.block)));
            }
            NodeKind::Import | NodeKind::ImportGroup => {
                return (node.instance, ("import".into(), header(&module.blocks[node.index])));
            }
        };
        let label = instance.qualify(&name).to_string();
        if let Name::Variable(name) = &name
            && let Some(by) = &instance.called_by
            && let Some(input) = by.call().input(name)
        {
            return (by.parent.id, (label, input.span));
        }
        (node.instance, (label, module.declaration(&name).unwrap_or_default()))
    }
}
