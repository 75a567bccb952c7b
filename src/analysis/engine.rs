//! Nodes, their evaluation on demand, and the order in which a run visits them.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::calls::{CallNode, UntakenInput};
use super::conversions::Conversion;
use super::frame::Frame;
use super::imports::ImportsByTarget;
use super::repetition::RepetitionData;
use super::resources::ResourceNode;
use super::scope::ModuleScope;
use super::*;
use crate::address::Name;
use crate::config::{Dialect, ModuleCall};
use crate::eval::functions::FileContent;
use crate::eval::{Basis, EvalErrorKind, Evaluator, Features, MAX_STEPS};
use crate::model::{BodyValue, Existence};

/// One mistake can close a cycle through every node of a long chain.
const MAX_CYCLES: usize = 20;
/// Each library on the way to many module instances would otherwise go through them all again.
pub(super) const MAX_ENTERED_BY_A_LIBRARY: usize = 2000;
/// Nodes that wait for each other take stack, even if that grows on the heap.
const MAX_WAITING_NODES: usize = 10_000;
/// One mistake can fail in each of a resource's instances.
const MAX_ERRORS_OF_A_PLACE: usize = 100;

pub(super) type Evaluated = (Value, Basis);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum NodeKind {
    Variable,
    Local,
    Output,
    Resource,
    Call,
    Provider,
    Import,
    /// All the `import` blocks for one resource. It has the index of the first.
    ImportGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub instance: ModuleInstanceId,
    pub kind: NodeKind,
    /// Its position among the module's declarations of that kind.
    pub index: usize,
}

#[derive(Clone, Default)]
enum State<T> {
    #[default]
    Fresh,
    Running,
    Done(T),
}

/// The results of one kind of node in one module instance.
pub(super) struct Slots<T>(NodeKind, RefCell<Vec<State<T>>>);

impl<T: Clone> Slots<T> {
    fn new(kind: NodeKind, count: usize) -> Slots<T> {
        Slots(kind, RefCell::new(vec![State::Fresh; count]))
    }

    pub fn is_fresh(&self, index: usize) -> bool {
        matches!(self.1.borrow()[index], State::Fresh)
    }

    pub fn finished(&self, index: usize) -> Option<T> {
        if let State::Done(result) = &self.1.borrow()[index] { Some(result.clone()) } else { None }
    }
}

pub(super) struct InstanceState {
    pub id: ModuleInstanceId,
    pub about: ModuleInstance,
    /// This is `None` for the module that is run.
    pub called_by: Option<CalledBy>,
    pub features: Features,
    pub variables: Slots<Evaluated>,
    pub locals: Slots<Evaluated>,
    pub outputs: Slots<Evaluated>,
    pub resources: Slots<Rc<ResourceNode>>,
    pub calls: Slots<Rc<CallNode>>,
    pub providers: Slots<Arc<BodyValue>>,
    pub imports: Slots<Rc<[Import]>>,
    pub import_groups: Slots<Rc<ImportsByTarget>>,
}

/// The instance of a call that has made a module instance.
pub(super) struct CalledBy {
    pub parent: Rc<InstanceState>,
    /// The position of the call among the parent's.
    pub index: usize,
    pub repeat: RepetitionData,
}

impl CalledBy {
    pub fn call(&self) -> &ModuleCall {
        &self.parent.module().calls[self.index]
    }
}

impl InstanceState {
    pub fn module(&self) -> &Arc<Module> {
        &self.about.module
    }

    /// `name` as seen from the root.
    pub fn qualify(&self, name: impl std::fmt::Display) -> SmolStr {
        let label = &self.about.label;
        smol_str::format_smolstr!("{label}{}{name}", if label.is_empty() { "" } else { "." })
    }
}

pub(super) struct Engine<'a> {
    pub request: &'a Request<'a>,
    pub loader: &'a dyn Loader,
    pub run: RefCell<Run>,
    instances: RefCell<Vec<Rc<InstanceState>>>,
    /// The nodes being evaluated, innermost last.
    pub running: RefCell<Vec<Node>>,
    /// The locals whose references have been followed ahead of their evaluation.
    pub ordered_locals: RefCell<FxHashSet<Node>>,
    /// How many errors each place of each module instance has had.
    error_counts: RefCell<FxHashMap<(ModuleInstanceId, Span), usize>>,
    /// What each node demanded. Only a planner needs to know.
    pub demands: RefCell<FxHashMap<Node, FxHashSet<Node>>>,
    pub conversions: RefCell<FxHashMap<Span, Conversion>>,
    /// What each call of a function such as `jsondecode` has made of each text.
    pub decoded: RefCell<FxHashMap<(Span, SmolStr), Value>>,
    pub files_read: RefCell<Vec<FileContent>>,
    /// For each module's folder, whether that or a module under it has the text that the run is confined to.
    pub leads_to_focus: RefCell<FxHashMap<PathBuf, bool>>,
    /// Expressions that have been observed once already.
    pub observed: RefCell<FxHashSet<Span>>,
    /// The doubts of any value that an object's entry has had, by where its key is written.
    pub doubtful_entries: RefCell<FxHashMap<Span, Basis>>,
    /// The calls of `jsonencode`.
    pub encoders: RefCell<FxHashSet<Span>>,
    pub untaken_inputs: RefCell<Vec<UntakenInput>>,
    pub instances_left: Cell<usize>,
    pub steps_left: Cell<u64>,
    pub cycles_left: Cell<usize>,
}

impl<'a> Engine<'a> {
    pub fn new(request: &'a Request<'a>, loader: &'a dyn Loader) -> Engine<'a> {
        let run = Run::empty(request.kind);
        let engine = Engine {
            request,
            loader,
            run: RefCell::new(run),
            instances: RefCell::default(),
            running: RefCell::default(),
            ordered_locals: RefCell::default(),
            error_counts: RefCell::default(),
            demands: RefCell::default(),
            conversions: RefCell::default(),
            decoded: RefCell::default(),
            files_read: RefCell::default(),
            leads_to_focus: RefCell::default(),
            observed: RefCell::default(),
            doubtful_entries: RefCell::default(),
            encoders: RefCell::default(),
            untaken_inputs: RefCell::default(),
            instances_left: Cell::new(MAX_INSTANCES),
            steps_left: Cell::new(MAX_STEPS),
            cycles_left: Cell::new(MAX_CYCLES),
        };
        engine.add_instance(ModuleInstance::outermost(request.module.clone()), None);
        engine
    }

    pub fn identity(&self, instance: &InstanceState, name: &Name) -> String {
        self.request
            .planner
            .map_or_else(|| instance.qualify(name).into(), |planner| planner.identity(&instance.about.address, name))
    }

    pub fn add_instance(&self, about: ModuleInstance, called_by: Option<CalledBy>) -> ModuleInstanceId {
        let module = about.module.clone();
        let id = ModuleInstanceId(self.instances.borrow().len());
        self.run.borrow_mut().modules.push(about.clone());
        let features = self.features_of(&about);
        let import_slots = if module.imports.is_empty() { 0 } else { module.blocks.len() };
        self.instances.borrow_mut().push(Rc::new(InstanceState {
            id,
            features,
            about,
            called_by,
            variables: Slots::new(NodeKind::Variable, module.variables.len()),
            locals: Slots::new(NodeKind::Local, module.locals.len()),
            outputs: Slots::new(NodeKind::Output, module.outputs.len()),
            resources: Slots::new(NodeKind::Resource, module.resources.len()),
            calls: Slots::new(NodeKind::Call, module.calls.len()),
            providers: Slots::new(NodeKind::Provider, module.providers.len()),
            imports: Slots::new(NodeKind::Import, import_slots),
            import_groups: Slots::new(NodeKind::ImportGroup, import_slots),
        }));
        id
    }

    /// A module runs on a release that its callers' `required_version` allows too.
    fn features_of(&self, about: &ModuleInstance) -> Features {
        let dialect = self.loader.dialect();
        let mut features = match (about.parent, dialect) {
            (Some(parent), _) => self.instance(parent).features,
            (None, Some(Dialect::OpenTofu)) => Features::all(),
            (None, None) if about.module.files.is_empty() => Features::WITHOUT_A_MODULE,
            // In doubt a check stays silent, while a plan has to choose.
            (None, None) if !self.request.makes_a_plan() && self.request.overrides.is_none() => Features::all(),
            (None, _) => Features::all() - Features::ONLY_OPENTOFU,
        };
        for (feature, minor) in Features::ADDED_IN_TERRAFORM {
            // OpenTofu leaves `required_version` to Terraform.
            if dialect != Some(Dialect::OpenTofu) && about.module.predates(minor) {
                features -= feature;
            }
        }
        features
    }

    pub fn instance(&self, id: ModuleInstanceId) -> Rc<InstanceState> {
        self.instances.borrow()[id.0].clone()
    }

    pub fn frame<T>(&self, instance: &InstanceState, work: impl FnOnce(&mut Frame) -> T) -> T {
        let scope = ModuleScope::new(self, instance);
        let mut evaluator = Evaluator::new(&scope);
        evaluator.probe = self.request.probe;
        evaluator.is_shown = self.request.probe.is_some() || self.request.planner.is_some();
        work(&mut Frame {
            engine: self,
            instance,
            scope: &scope,
            evaluator,
            existence: instance.about.existence,
            in_placeholder_block: false,
        })
    }

    /// The node's result; absent if the node needs itself, or the run cannot go on.
    pub fn demand<T: Clone>(
        &self,
        instance: &InstanceState,
        slots: &Slots<T>,
        index: usize,
        compute: impl FnOnce() -> T,
    ) -> Option<T> {
        let node = Node { instance: instance.id, kind: slots.0, index };
        let result = self.result_of(node, slots, compute);
        if self.request.makes_a_plan() {
            self.record_demand(node, result.is_some());
        }
        result
    }

    fn result_of<T: Clone>(&self, node: Node, slots: &Slots<T>, compute: impl FnOnce() -> T) -> Option<T> {
        let index = node.index;
        let state = slots.1.borrow()[index].clone();
        match state {
            State::Done(result) => return Some(result),
            State::Running => {
                self.report_cycle(node);
                return None;
            }
            State::Fresh if self.loader.is_cancelled() => return None,
            State::Fresh if self.depth() >= MAX_WAITING_NODES => {
                let (module_instance, (_, span)) = self.describe(node);
                let limit = format!("a chain of references may be {MAX_WAITING_NODES} long at most");
                self.note(RunError::certain(module_instance, span, RunErrorKind::PastLimit(limit)));
                return None;
            }
            State::Fresh => slots.1.borrow_mut()[index] = State::Running,
        }
        self.running.borrow_mut().push(node);
        // A chain of references is as long as the user makes it, so the stack grows on the heap.
        let result = stacker::maybe_grow(256 << 10, 4 << 20, compute);
        self.running.borrow_mut().pop();
        slots.1.borrow_mut()[index] = State::Done(result.clone());
        Some(result)
    }

    /// How many nodes are being evaluated.
    pub fn depth(&self) -> usize {
        self.running.borrow().len()
    }

    pub fn note(&self, error: RunError) {
        let mut counts = self.error_counts.borrow_mut();
        let count = counts.entry((error.module_instance, error.span)).or_default();
        *count += 1;
        if *count <= MAX_ERRORS_OF_A_PLACE || !error.span.is_in_a_file() {
            self.run.borrow_mut().errors.push(error);
        }
    }

    pub fn run_request(&self) {
        match self.request.plans_only {
            Some(focus) => self.plan_blocks(ModuleInstanceId::OUTERMOST, Some(focus)),
            None => self.run_instance(ModuleInstanceId::OUTERMOST),
        }
        self.check_untaken_inputs();
    }

    /// Evaluates all of a module instance, and of those that it calls.
    fn run_instance(&self, id: ModuleInstanceId) {
        let instance = &*self.instance(id);
        let module = instance.module();

        let entered = self.enters(instance);
        for (index, (name, variable)) in module.variables.iter().enumerate() {
            let input = instance.called_by.as_ref().and_then(|by| by.call().input(name));
            if input.is_some_and(|input| self.wants(input.span)) || entered && self.wants_block(&variable.block) {
                self.check_variable(instance, index);
            }
        }
        if !entered || self.loader.is_cancelled() {
            return;
        }
        for index in (0..module.locals.len()).filter(|&index| self.wants(module.locals[index].span)) {
            self.local(instance, index);
        }
        for index in (0..module.providers.len()).filter(|&index| self.wants_block(&module.providers[index].block)) {
            self.provider_body(instance, index);
        }
        for index in (0..module.resources.len()).filter(|&index| self.wants_block(&module.resources[index].block)) {
            self.check_resource(instance, index);
        }
        for index in (0..module.calls.len()).filter(|&index| self.wants_call(instance, index)) {
            let children = self.call(instance, index).map(|call| call.children.clone());
            children.into_iter().flatten().for_each(|child| self.run_instance(child));
        }
        for index in (0..module.outputs.len()).filter(|&index| self.wants_block(&module.outputs[index].block)) {
            self.check_output(instance, index);
        }
        for (index, block) in module.blocks.iter().enumerate().filter(|(_, block)| self.wants(block.span)) {
            match block.kind.text.as_str() {
                "check" => self.frame(instance, |frame| frame.assertions(block)),
                "import" if !module.imports.is_empty() => _ = self.import(instance, index),
                _ => {}
            }
        }
    }

    /// True if more of an instance is evaluated than the inputs that it is given.
    pub fn enters(&self, instance: &InstanceState) -> bool {
        let most = match self.request.kind {
            RunKind::RootAlone => 0,
            RunKind::Library => MAX_ENTERED_BY_A_LIBRARY,
            RunKind::Root => usize::MAX,
        };
        instance.id.0 <= most
            && instance.about.existence != Existence::Absent
            && self.overridden_outputs(&instance.about.address).is_none()
    }

    pub fn evaluate_for_console(&self, expr: &Expr) -> Result<Value, Box<RunError>> {
        self.steps_left.set(MAX_STEPS);
        self.cycles_left.set(MAX_CYCLES);
        let (value, _) = self.frame(&self.instance(ModuleInstanceId::OUTERMOST), |frame| frame.evaluate(expr));
        let errors = &mut self.run.borrow_mut().errors;
        let is_mistake = |error: &&RunError| match &error.kind {
            RunErrorKind::Expression(eval_error) => {
                !matches!(eval_error.kind, EvalErrorKind::PastLimit(_)) || !value.is_wholly_known()
            }
            RunErrorKind::Unresolved { why, .. } => why.is_mistake(),
            _ => true,
        };
        // An error elsewhere counts if it may be what left the value unknown.
        let may_be_unknown_by_error =
            value.find_unknown(|unknown| unknown.term.is_none() && !unknown.is_impure()).is_some();
        let own = errors.iter().filter(is_mistake).find(|error| !error.span.is_in_a_file());
        let elsewhere = if may_be_unknown_by_error { errors.iter().rfind(is_mistake) } else { None };
        let eval_error = own.or(elsewhere).cloned();
        errors.retain(|error| error.span.is_in_a_file());
        eval_error.map_or(Ok(value), |eval_error| Err(Box::new(eval_error)))
    }

    pub fn finish(self) -> Run {
        if self.request.plans_only.is_some() {
            let skipped = self.instances.borrow().iter().flat_map(|instance| self.skipped_in(instance)).collect();
            self.run.borrow_mut().skipped = skipped;
        }
        self.run.into_inner()
    }
}
