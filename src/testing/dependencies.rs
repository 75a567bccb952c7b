//! What Terraform leaves out once a condition has failed: all that refers to its owner, however indirectly.

use rustc_hash::FxHashSet;

use crate::address::{Mention, Name, ResourceName};
use crate::analysis::{ModuleInstanceId, Run};
use crate::config::{Module, Site, language};
use crate::eval::free_references;
use crate::syntax::{Expr, Reference, Span};

/// A declaration in a module instance. A module call stands for its `count`, `for_each` and `depends_on`.
pub(super) type Node = (ModuleInstanceId, Name);

/// The declaration that has the text at `place`.
pub(super) fn declaration_at(module: &Module, place: Span) -> Option<Name> {
    if let Some((name, _)) = module.locals.iter().find(|(_, local)| local.span.contains(place)) {
        return Some(Name::Local(name.clone()));
    }
    let block = module.blocks.iter().find(|block| block.span.contains(place))?;
    let label = block.labels.first()?.text.clone();
    match block.kind.text.as_str() {
        "variable" => Some(Name::Variable(label)),
        "output" => Some(Name::Output(label)),
        "module" => Some(Name::Module(label)),
        _ => ResourceName::of(block).map(Name::Resource),
    }
}

pub(super) struct Dependencies<'a> {
    pub run: &'a Run,
    /// The declarations of the root whose conditions have failed.
    pub failed: Vec<Name>,
}

impl Dependencies<'_> {
    /// True if Terraform never gets to the text at `place`, in a module instance.
    pub fn is_left_out(&self, instance: ModuleInstanceId, place: Span) -> bool {
        if self.failed.is_empty() {
            return false;
        }
        let module = &self.run[instance].module;
        let mut needs = self.call_of(instance).into_iter().collect();
        let own = declaration_at(module, place);
        match &own {
            // Each input of a call is a node of its own.
            Some(Name::Module(name))
                if let Some(input) =
                    module.calls.get(name).and_then(|call| call.block.body.attribute_around(place)) =>
            {
                self.add_expr(instance, &input.value, &mut needs)
            }
            Some(name) => self.add_needs(&(instance, name.clone()), &mut needs),
            None => {
                for check in module.blocks.iter().filter(|block| block.span.contains(place)) {
                    let spec = language::CONFIGURATION.inner(&check.kind.text).unwrap_or(&language::UNCHECKED);
                    Site::visit_body(&check.body, spec, &mut |site| self.add_site(instance, site, &mut needs));
                }
            }
        }
        self.reaches_a_failure(needs, own.map(|name| (instance, name)))
    }

    /// True if an expression in the root's scope needs what has failed or is left out.
    pub fn is_needed_by(&self, expr: &Expr) -> bool {
        let mut needs = Vec::new();
        self.add_expr(ModuleInstanceId::OUTERMOST, expr, &mut needs);
        !self.failed.is_empty() && self.reaches_a_failure(needs, None)
    }

    /// `own` does not count, as a variable's validation refers to the variable.
    fn reaches_a_failure(&self, mut pending: Vec<Node>, own: Option<Node>) -> bool {
        let mut seen = FxHashSet::from_iter(own);
        while let Some(node) = pending.pop() {
            if !seen.insert(node.clone()) {
                continue;
            }
            if node.0.is_outermost() && self.failed.contains(&node.1) {
                return true;
            }
            pending.extend(self.call_of(node.0));
            self.add_needs(&node, &mut pending);
        }
        false
    }

    fn call_of(&self, instance: ModuleInstanceId) -> Option<Node> {
        let about = &self.run[instance];
        Some((about.parent?, Name::Module(about.address.modules.last()?.0.clone())))
    }

    fn add_needs(&self, (instance, name): &Node, needs: &mut Vec<Node>) {
        let module = &self.run[*instance].module;
        if let Name::Local(name) = name {
            module.locals.get(name).inspect(|local| self.add_expr(*instance, &local.value, needs));
        }
        if let Name::Variable(name) = name
            && let Some(input) = self.run.call_of(*instance).and_then(|call| call.input(name))
            && let Some(caller) = self.run[*instance].parent
        {
            self.add_expr(caller, &input.value, needs);
        }
        let Some(block) = module.block_of(name) else { return };
        let spec = language::CONFIGURATION.inner(&block.kind.text).unwrap_or(&language::UNCHECKED);
        Site::visit_body(&block.body, spec, &mut |site| {
            if !matches!(name, Name::Module(_)) || spec.argument(&site.attribute.name.text).is_some() {
                self.add_site(*instance, site, needs);
            }
        });
    }

    fn add_site(&self, instance: ModuleInstanceId, site: &Site, needs: &mut Vec<Node>) {
        site.references(&mut |reference| self.add_reference(instance, reference, needs));
    }

    fn add_expr(&self, instance: ModuleInstanceId, expr: &Expr, needs: &mut Vec<Node>) {
        free_references(expr).into_iter().for_each(|reference| self.add_reference(instance, reference, needs));
    }

    fn add_reference(&self, instance: ModuleInstanceId, reference: &Reference, needs: &mut Vec<Node>) {
        let Some(Mention { name, rest, .. }) = Mention::of(reference) else { return };
        if reference.root.text == "output" {
            return needs.push((instance, Name::Output(name.last_word().clone())));
        }
        let node = (instance, name);
        let is_a_call = matches!(node.1, Name::Module(_));
        if is_a_call && let Some(child) = self.run.module_ids().find(|id| self.call_of(*id).as_ref() == Some(&node)) {
            let module = &self.run[child].module;
            match rest.iter().find_map(|step| step.attribute_name()) {
                Some(output) => needs.push((child, Name::Output(output.text.clone()))),
                None => {
                    let all = module.names().chain(module.outputs.keys().cloned().map(Name::Output));
                    needs.extend(all.map(|name| (child, name)));
                }
            }
        }
        needs.push(node);
    }
}
