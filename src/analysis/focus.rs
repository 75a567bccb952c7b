//! Runs that evaluate only what one piece of text needs.

use super::engine::{Engine, InstanceState};
use super::{MAX_CALL_DEPTH, ModuleInstanceId};
use crate::address::{Address, Name};
use crate::config::Module;
use crate::model::Existence;
use crate::syntax::{Block, FileId, Span};
use smol_str::SmolStr;

/// An override file puts parts of a block outside the block's own span.
fn overlaps(block: &Block, span: Span) -> bool {
    span.overlaps(block.span) || block.body.attributes.iter().any(|attribute| span.overlaps(attribute.span))
}

impl Engine<'_> {
    /// The text whose values a probe records, unless all has to be evaluated.
    fn probed(&self) -> Option<Span> {
        self.request.probe.filter(|_| !self.request.probes_template)
    }

    /// True if a probe leaves `span` to be evaluated.
    pub fn wants(&self, span: Span) -> bool {
        self.probed().is_none_or(|probe| probe.overlaps(span))
    }

    pub fn wants_block(&self, block: &Block) -> bool {
        self.probed().is_none_or(|probe| overlaps(block, probe))
    }

    pub fn wants_call(&self, instance: &InstanceState, index: usize) -> bool {
        let block = &instance.module().calls[index].block;
        self.probed().is_none_or(|probe| overlaps(block, probe) || self.may_lead_to(instance, index, probe.file))
    }

    /// Evaluates the resources that overlap `focus`, and all those in the calls that do. With no focus, it is all of them.
    pub fn plan_blocks(&self, id: ModuleInstanceId, focus: Option<Span>) {
        let instance = &*self.instance(id);
        let module = instance.module();
        // The instances of an open call are compared with an earlier revision's as a whole.
        let focus = focus.filter(|_| instance.about.existence == Existence::Certain);
        for (index, resource) in module.resources.values().enumerate() {
            if focus.is_none_or(|focus| overlaps(&resource.block, focus)) {
                self.resource(instance, index);
            }
        }
        for (index, call) in module.calls.values().enumerate() {
            let focus = focus.filter(|focus| !overlaps(&call.block, *focus));
            if focus.is_none_or(|focus| self.may_lead_to(instance, index, focus.file)) {
                let children = self.call(instance, index).map(|call| call.children.clone());
                children.into_iter().flatten().for_each(|child| self.plan_blocks(child, focus));
            }
        }
    }

    /// The resources and calls of a module instance that have not been evaluated.
    pub fn skipped_in(&self, instance: &InstanceState) -> Vec<Address> {
        let module = instance.module();
        let resources = module.resources.keys().enumerate().filter(|(index, _)| instance.resources.is_fresh(*index));
        let calls = module.calls.keys().enumerate().filter(|(index, _)| instance.calls.is_fresh(*index));
        let resources = resources.map(|(_, name)| Name::Resource(name.clone()));
        let calls = calls.map(|(_, name)| Name::Module(name.clone()));
        resources.chain(calls).map(|name| instance.about.address.child(&name)).collect()
    }

    /// Gives false if no module under the call has the file. That is told without evaluating the call.
    fn may_lead_to(&self, instance: &InstanceState, index: usize, file: FileId) -> bool {
        let mut calls = instance.about.address.call_names();
        calls.push(instance.module().calls[index].block.labels[0].text.clone());
        self.last_call_may_lead_to(instance.module(), &calls, file)
    }

    fn last_call_may_lead_to(&self, caller: &Module, calls: &[SmolStr], file: FileId) -> bool {
        let Some(call) = calls.last().and_then(|name| caller.calls.get(name)) else { return false };
        let has_computed_version = call.version.is_none() && call.block.body.attribute("version").is_some();
        if call.source.is_none() || has_computed_version || calls.len() > MAX_CALL_DEPTH {
            return true;
        }
        let Some(module) = self.loader.child_module(caller, calls) else { return false };
        if let Some(known) = self.leads_to_focus.borrow().get(&module.dir) {
            return *known;
        }
        // If the module calls itself, the inner question gets this answer.
        self.leads_to_focus.borrow_mut().insert(module.dir.clone(), true);
        let through =
            |name: &SmolStr| self.last_call_may_lead_to(&module, &[calls, std::slice::from_ref(name)].concat(), file);
        let answer = module.file(file).is_some() || module.calls.keys().any(through);
        self.leads_to_focus.borrow_mut().insert(module.dir.clone(), answer);
        answer
    }
}
