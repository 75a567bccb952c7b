//! Runs that evaluate only what one piece of text needs.

use super::engine::{Engine, InstanceState};
use super::{MAX_CALL_DEPTH, ModuleInstanceId};
use crate::address::{Address, Name};
use crate::config::Module;
use crate::model::Existence;
use crate::syntax::{Block, FileId, Span};
use smol_str::SmolStr;

/// With no focus, every block is. An override file puts parts of a block outside the block's own span.
fn is_in_focus(block: &Block, focus: Option<Span>) -> bool {
    let Some(focus) = focus else { return true };
    focus.overlaps(block.span) || block.body.attributes.iter().any(|attribute| focus.overlaps(attribute.span))
}

impl Engine<'_> {
    /// The text whose values a probe records, unless all has to be evaluated.
    fn probed(&self) -> Option<Span> {
        if self.request.probes_template { None } else { self.request.probe }
    }

    /// True if a probe leaves `span` to be evaluated.
    pub fn wants(&self, span: Span) -> bool {
        self.probed().is_none_or(|probe| probe.overlaps(span))
    }

    pub fn wants_block(&self, block: &Block) -> bool {
        is_in_focus(block, self.probed())
    }

    pub fn wants_call(&self, instance: &InstanceState, index: usize) -> bool {
        self.is_call_in_focus(instance, index, self.probed())
    }

    fn is_call_in_focus(&self, instance: &InstanceState, index: usize, focus: Option<Span>) -> bool {
        is_in_focus(&instance.module().calls[index].block, focus)
            || focus.is_some_and(|focus| self.may_lead_to(instance, index, focus.file))
    }

    /// Evaluates the resources that overlap `focus`, and all those in the calls that do. With no focus, it is all of them.
    pub fn plan_blocks(&self, id: ModuleInstanceId, focus: Option<Span>) {
        let instance = &*self.instance(id);
        let module = instance.module();
        // The instances of an open call are compared with an earlier revision's as a whole.
        let focus = if instance.about.existence == Existence::Certain { focus } else { None };
        for (index, resource) in module.resources.values().enumerate() {
            if is_in_focus(&resource.block, focus) {
                self.resource(instance, index);
            }
        }
        for (index, call) in module.calls.values().enumerate() {
            if self.is_call_in_focus(instance, index, focus) {
                let focus = if is_in_focus(&call.block, focus) { None } else { focus };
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
        if !call.has_constant_source() || calls.len() > MAX_CALL_DEPTH {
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
