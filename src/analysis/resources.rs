//! Resources, data sources, ephemeral resources and actions.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use super::body::BodySchema;
use super::engine::{Engine, Evaluated, InstanceState, Node, NodeKind};
use super::frame::Frame;
use super::named_values::failed;
use super::repetition::{ExpandedBlock, RepetitionData};
use super::{ResourceInstance, ResourceInstanceId, Trigger, schema_basis};
use crate::address::{InstanceKey, Mode, Name, Target, list_items, path_step};
use crate::config::{Resource, Site, header, language};
use crate::eval::Basis;
use crate::model::{Dependence, Existence, ResourceConfig, data_source_model};
use crate::schema::BlockSchema;
use crate::syntax::{Body, Expr, ExprKind, Reference, Span, StepKind};
use crate::value::{PathStep, Type, Value};

/// What the whole value of an instance counts against the run's steps, as it stays in memory.
fn value_steps(schema: Option<&BlockSchema>) -> usize {
    const STEPS_PER_MEMBER: usize = 16;
    schema.map_or(0, |schema| schema.attributes.len() + schema.blocks.len()) * STEPS_PER_MEMBER
}

pub(super) struct ResourceNode {
    repeats: ExpandedBlock,
    /// There is one for each instance of the block.
    instances: Vec<(ResourceInstanceId, Arc<ResourceInstance>)>,
    basis: Basis,
    /// Built when something first refers to it.
    whole: OnceCell<Value>,
}

impl ResourceNode {
    /// Of the instances whose values have not been made yet.
    fn steps_for_values(&self) -> usize {
        let unmade = self.instances.iter().filter(|(_, instance)| instance.value.get().is_none());
        unmade.map(|(_, instance)| value_steps(instance.block_schema())).sum()
    }

    fn ids(&self) -> impl Iterator<Item = ResourceInstanceId> {
        self.instances.iter().filter(|(_, instance)| instance.existence != Existence::Absent).map(|(id, _)| *id)
    }
}

impl Engine<'_> {
    pub fn resource(&self, instance: &InstanceState, index: usize) -> Option<Rc<ResourceNode>> {
        let compute = || Rc::new(self.frame(instance, |frame| frame.resource(index)));
        self.demand(instance, &instance.resources, index, compute)
    }

    pub fn resource_value(&self, instance: &InstanceState, index: usize) -> Evaluated {
        let Some(node) = self.resource(instance, index) else {
            return failed();
        };
        let declaration = &instance.module().resources[index];
        let whole = node.whole.get_or_init(|| {
            if !self.frame(instance, |frame| frame.spend(node.steps_for_values(), header(&declaration.block))) {
                return failed().0;
            }
            let values = node.instances.iter().map(|(_, instance)| instance.value().clone()).collect();
            let whole = node.repeats.assemble(
                &declaration.repetition,
                &self.identity(instance, &Name::Resource(declaration.name.clone())),
                values,
            );
            // What is read from an unknown has its origin, which is then better the reference itself.
            if !whole.is_known() {
                return whole;
            }
            whole.or_at(
                declaration.repetition.attribute().map_or(header(&declaration.block), |attribute| attribute.value.span),
            )
        });
        (whole.clone(), node.basis)
    }

    /// Evaluates a resource, and then its conditions and provisioners, which may refer to the instance itself.
    pub fn check_resource(&self, instance: &InstanceState, index: usize) {
        let block = &instance.module().resources[index].block;
        self.frame(instance, |frame| frame.prevent_destroy(&block.body));
        let conditions = || block.body.blocks_named("lifecycle").flat_map(|lifecycle| &lifecycle.body.blocks);
        let kinds = || block.body.blocks.iter().chain(conditions()).map(|nested| nested.kind.text.as_str());
        let reads_itself = self.request.probes(header(block))
            || kinds().any(|kind| matches!(kind, "postcondition" | "provisioner" | "connection"));
        let Some(node) = self.resource(instance, index) else {
            return;
        };
        if !reads_itself && conditions().next().is_none() {
            return;
        }
        self.frame(instance, |frame| {
            let has_values = reads_itself && frame.spend(node.steps_for_values(), header(block));
            for (repeat, (_, resource)) in node.repeats.all.iter().zip(&node.instances) {
                let own = if has_values { resource.value().clone() } else { failed().0 };
                frame.repeating(repeat, |frame| {
                    frame.scope.evaluating_for(&resource.label);
                    frame.show(header(block), &own);
                    frame.evaluator.bind("self".into(), own, node.basis);
                    for lifecycle in block.body.blocks_named("lifecycle") {
                        frame.conditions(&lifecycle.body, "precondition", &resource.label, None);
                        frame.conditions(&lifecycle.body, "postcondition", &resource.label, None);
                    }
                    if resource.name.mode == Mode::Managed {
                        frame.provisioning(&block.body);
                    }
                });
            }
        });
    }

    /// Every managed instance in and under a module instance.
    fn managed_within(&self, instance: &InstanceState, found: &mut Vec<ResourceInstanceId>) {
        let module = instance.module();
        if !self.enters(instance) {
            return;
        }
        for index in (0..module.resources.len()).filter(|&index| module.resources[index].name.mode == Mode::Managed) {
            found.extend(self.resource(instance, index).iter().flat_map(|node| node.ids()));
        }
        for call in (0..module.calls.len()).filter_map(|index| self.call(instance, index)) {
            call.children.iter().for_each(|child| self.managed_within(&self.instance(*child), found));
        }
    }

    /// The resource instances that a node reaches without passing through another resource.
    fn nearest_resources(&self, from: Node) -> Vec<ResourceInstanceId> {
        let nodes = self.nearest_resource_nodes(from);
        let finished = nodes.iter().filter_map(|node| self.instance(node.instance).resources.finished(node.index));
        let mut ids: Vec<ResourceInstanceId> = finished.flat_map(|node| node.ids().collect::<Vec<_>>()).collect();
        ids.sort_unstable();
        ids
    }

    /// The managed instances that a reference names as a whole.
    fn managed_behind(
        &self,
        instance: &InstanceState,
        reference: &Reference,
        through_modules: bool,
    ) -> Vec<ResourceInstanceId> {
        let module = instance.module();
        let mut found = Vec::new();
        match Target::of(reference) {
            Ok((Target::Declared(Name::Resource(name)), _)) => {
                let node = module.resources.get_index_of(&name).and_then(|index| self.resource(instance, index));
                if name.mode == Mode::Managed {
                    found.extend(node.iter().flat_map(|node| node.ids()));
                }
            }
            Ok((Target::Declared(Name::Module(name)), _))
                if through_modules
                    && reference.steps.iter().skip(1).all(|step| matches!(step.kind, StepKind::Index(_))) =>
            {
                let call = module.calls.get_index_of(&name).and_then(|index| self.call(instance, index));
                call.iter()
                    .flat_map(|call| &call.children)
                    .for_each(|child| self.managed_within(&self.instance(*child), &mut found));
            }
            _ => {}
        }
        found
    }
}

impl Frame<'_> {
    /// The managed instances that a body's `depends_on` names, with the entry that names each.
    pub fn depends_on(&mut self, body: &Body) -> Vec<(ResourceInstanceId, Span)> {
        let mut found = Vec::new();
        for item in body.attribute("depends_on").into_iter().flat_map(|list| list_items(&list.value)) {
            if let ExprKind::Reference(reference) = &item.kind {
                found.extend(
                    self.engine.managed_behind(self.instance, reference, true).into_iter().map(|id| (id, item.span)),
                );
            }
        }
        found
    }

    /// The managed instances in the `depends_on` of the calls that lead to this module instance.
    fn callers_depend_on(&self) -> Vec<(ResourceInstanceId, Span)> {
        let mut found = Vec::new();
        let mut instance = self.instance;
        while let Some(by) = &instance.called_by {
            found.extend(self.engine.frame(&by.parent, |frame| frame.depends_on(&by.call().block.body)));
            instance = &by.parent;
        }
        found
    }

    fn resource(&mut self, index: usize) -> ResourceNode {
        let engine = self.engine;
        let instance = self.instance;
        let declaration = &instance.module().resources[index];
        let provider_source = instance.module().provider_source(&declaration.provider.name);
        let provider = engine.loader.provider(&provider_source);
        let schema = provider
            .as_ref()
            .and_then(|selected| selected.schema.resource(declaration.name.mode, &declaration.name.ty));
        let shape =
            BodySchema { schema: schema.as_ref().map(|schema| &schema.block), basis: schema_basis(provider.as_ref()) };
        let (configured_by, root_provider) = engine.provider_block(instance, &declaration.provider);
        let reads_settings = data_source_model(&declaration.name)
            .is_some_and(|model| matches!(model.depends_on, Dependence::ProviderSettings | Dependence::Cloud));
        let provider_body = if engine.request.planner.is_some() || engine.request.plans_only.is_some() || reads_settings
        {
            let overridden = root_provider.as_ref().and_then(|name| engine.overridden_provider_body(name));
            overridden.or_else(|| {
                configured_by.and_then(|(owner, index)| engine.provider_body(&engine.instance(owner), index))
            })
        } else {
            None
        };
        // A planner makes each value at once; otherwise only those are made that something reads.
        let steps_each = engine.request.planner.map_or(0, |_| value_steps(shape.schema));
        let repeats = self.expand(&declaration.repetition, Name::Resource(declaration.name.clone()), steps_each);
        let (waits_for, waits_because) =
            if repeats.all.is_empty() { Default::default() } else { self.waiting(declaration) };
        let label = instance.qualify(&declaration.name);
        let mut basis = shape.basis | repeats.basis | Basis::PLANNED;
        let mut instances = Vec::new();
        for repeat in &repeats.all {
            let label = smol_str::format_smolstr!("{label}{}", repeat.suffix());
            let mut address = instance.about.address.clone();
            address.resource = Some((declaration.name.clone(), repeat.key.clone()));
            self.scope.evaluating_for(&label);
            let mut resource = self.repeating(repeat, |frame| {
                let config = if declaration.name.mode == Mode::Action {
                    declaration.block.body.blocks_named("config").next()
                } else {
                    None
                };
                let spec =
                    if config.is_none() { language::CONFIGURATION.block(&declaration.block.kind.text) } else { None };
                let body = frame.body(config.unwrap_or(&declaration.block), spec.unwrap_or(&language::NESTED), shape);
                let foreseen = frame.foresee(
                    &address,
                    ResourceConfig {
                        name: &declaration.name,
                        provider: &provider_source,
                        schema: schema.as_deref(),
                        body: &body,
                        settings: provider_body.as_deref(),
                    },
                );
                ResourceInstance {
                    module_instance: instance.id,
                    module: instance.module().clone(),
                    name: declaration.name.clone(),
                    import: engine.import_of(instance, &address),
                    address,
                    label,
                    existence: frame.existence,
                    provider_source: provider_source.clone(),
                    provider: provider.clone(),
                    schema: schema.clone(),
                    configured_by,
                    root_provider: root_provider.clone(),
                    provider_body: provider_body.clone(),
                    foreseen,
                    body,
                    waits_for: waits_for.clone(),
                    waits_because,
                    depends_on: Vec::new(),
                    triggers: declaration
                        .lifecycle
                        .replace_triggered_by
                        .iter()
                        .filter_map(|entry| frame.trigger(entry))
                        .collect(),
                    value: OnceLock::new(),
                }
            });
            if !resource.foreseen.assumed.is_empty() {
                basis |= Basis::ASSUMED;
            }
            resource.body.visit_arguments(&mut |argument| basis |= argument.basis - Basis::PLACEHOLDER);
            if let Some(planner) = engine.request.planner {
                resource.depends_on =
                    engine.nearest_resources(Node { instance: instance.id, kind: NodeKind::Resource, index });
                resource.value = OnceLock::from(planner.plan(&resource));
            }
            let resources = &mut engine.run.borrow_mut().resources;
            instances.push((ResourceInstanceId(resources.len()), Arc::new(resource)));
            resources.extend(instances.last().map(|(_, resource)| resource.clone()));
        }
        ResourceNode { repeats, instances, basis, whole: OnceCell::new() }
    }

    /// See [`ResourceInstance::waits_for`].
    fn waiting(&mut self, declaration: &Resource) -> (Vec<ResourceInstanceId>, Option<Span>) {
        let is_data = declaration.name.mode == Mode::Data;
        let mut explicit = self.depends_on(&declaration.block.body);
        if is_data || self.engine.request.makes_a_plan() {
            explicit.extend(self.callers_depend_on());
        }
        if !is_data {
            return Default::default();
        }
        let mut waits_for: Vec<ResourceInstanceId> = explicit.iter().map(|(id, _)| *id).collect();
        Site::visit_body(&declaration.block.body, &language::RESOURCE, &mut |site| {
            if site.blocks.first().is_none_or(|block| block.kind.text != "lifecycle") {
                site.references(&mut |reference| {
                    waits_for.extend(self.engine.managed_behind(self.instance, reference, false))
                });
            }
        });
        (waits_for, explicit.first().map(|(_, entry)| *entry))
    }

    /// OpenTofu takes an expression, which is evaluated once for all of a resource's instances.
    fn prevent_destroy(&mut self, body: &Body) -> Option<Value> {
        let attribute = body.blocks_named("lifecycle").find_map(|block| block.body.attribute("prevent_destroy"))?;
        Some(
            self.with_evaluator(|evaluator| evaluator.evaluate_as(&attribute.value, &Type::Bool, "`prevent_destroy`"))
                .0,
        )
    }

    fn trigger(&mut self, entry: &Expr) -> Option<Trigger> {
        let ExprKind::Reference(reference) = &entry.kind else {
            return None;
        };
        let mut instances = self.engine.managed_behind(self.instance, reference, false);
        let mut path = Vec::new();
        for (index, step) in reference.steps.iter().enumerate().skip(1) {
            match &step.kind {
                StepKind::Index(key) if index == 1 => {
                    let key = InstanceKey::of(&self.evaluate(key).0);
                    instances.retain(|id| key.is_none() || self.engine.run.borrow()[*id].key() == key.as_ref());
                }
                StepKind::Index(key) => path.push(path_step(&self.evaluate(key).0)),
                StepKind::Attribute(name) => path.push(Some(PathStep::Key(name.text.clone()))),
                StepKind::Splat(_) => break,
            }
        }
        Some(Trigger { instances, path: path.into_iter().map_while(|step| step).collect(), span: entry.span })
    }

    /// Provisioners run at apply, when nothing that a plan knows need still hold.
    fn provisioning(&mut self, body: &Body) {
        let repeat = RepetitionData { existence: Existence::Possible, ..RepetitionData::ONCE };
        for block in body.blocks.iter().filter(|block| matches!(block.kind.text.as_str(), "provisioner" | "connection"))
        {
            self.repeating(&repeat, |frame| frame.body(block, &language::PROVISIONER, BodySchema::default()));
            self.provisioning(&block.body);
        }
    }
}
