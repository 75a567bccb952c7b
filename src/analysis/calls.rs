//! Module calls: their instances, and the value that `module.NAME` has.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::engine::{CalledBy, Engine, Evaluated, InstanceState, MAX_ENTERED_BY_A_LIBRARY};
use super::frame::Frame;
use super::named_values::{failed, not_known_here};
use super::repetition::{ExpandedBlock, RepetitionData};
use super::{
    MAX_CALL_DEPTH, ModuleInstance, ModuleInstanceId, ModuleRequest, OpaqueCall, RunErrorKind, RunKind, Unresolved,
};
use crate::address::Name;
use crate::config::{Module, ModuleCall, header};
use crate::eval::{Basis, Event, Scope};
use crate::syntax::{Attribute, Step, StepKind};
use crate::value::{Entry, KnownParts, Term, Type, Unknown, Value};

/// What each node of a module instance counts against the run's steps, as it stays in memory.
const NODE_STEPS: usize = 8;

pub(super) struct CallNode {
    repeats: ExpandedBlock,
    /// There is one child for each instance of the call, or none if the module is not at hand.
    pub children: Vec<ModuleInstanceId>,
    /// The value with one output only, or with all of them.
    views: RefCell<FxHashMap<Option<SmolStr>, Evaluated>>,
}

/// An input of a call that no variable takes.
pub(super) struct UntakenInput {
    caller: ModuleInstanceId,
    repeat: RepetitionData,
    input: Arc<Attribute>,
    /// The position of the call among the run's opaque ones.
    opaque_call: Option<usize>,
}

/// The one output that the steps after `module.NAME` read.
fn wanted_output(steps: &[Step], has_keys: bool) -> Option<&SmolStr> {
    let mut kinds = steps.iter().map(|step| &step.kind);
    let step = match kinds.next()? {
        StepKind::Splat(each) => &each.first()?.kind,
        _ if has_keys => kinds.next()?,
        first => first,
    };
    if let StepKind::Attribute(name) = step { Some(&name.text) } else { None }
}

impl Engine<'_> {
    pub fn call(&self, instance: &InstanceState, index: usize) -> Option<Rc<CallNode>> {
        self.demand(instance, &instance.calls, index, || Rc::new(self.frame(instance, |frame| frame.call(index))))
    }

    /// The value of `module.NAME`. It evaluates only the output that `steps` read, as the others may need the reader.
    pub fn call_value(&self, instance: &InstanceState, index: usize, steps: &[Step]) -> Evaluated {
        let Some(node) = self.call(instance, index) else {
            return failed();
        };
        let call = &instance.module().calls[index];
        let is_probed = steps.first().is_some_and(|step| self.request.probes(step.span.before()));
        let wanted = if is_probed { None } else { wanted_output(steps, call.repetition.has_keys()).cloned() };
        // A planner must see each demand, even one whose answer is at hand.
        if !self.request.makes_a_plan()
            && let Some(view) = node.views.borrow().get(&wanted)
        {
            return view.clone();
        }
        let name = Name::Module(call.block.labels[0].text.clone());
        let mut basis = node.repeats.basis | Basis::PLANNED;
        let identity = self.identity(instance, &name);
        let unresolved = |repeat: &RepetitionData| {
            let suffix = repeat.suffix();
            let unknown =
                not_known_here(instance.qualify(format_args!("{name}{suffix}")), Type::Dynamic, header(&call.block));
            let overridden =
                self.overridden_outputs(&instance.about.address.child(&name).with_last_key(repeat.key.clone()));
            let outputs = overridden.as_ref().and_then(Value::entries);
            let parts = outputs.map_or(KnownParts::Nothing, |outputs| KnownParts::Attributes(outputs.into()));
            Unknown { term: Some(Term::of((&identity, suffix))), parts, ..unknown }.not_null().into()
        };
        let values = match node.children.as_slice() {
            [] => node.repeats.all.iter().map(unresolved).collect(),
            children => {
                children.iter().map(|child| self.outputs(&self.instance(*child), wanted.as_ref(), &mut basis)).collect()
            }
        };
        let origin = call.repetition.attribute().map_or(header(&call.block), |attribute| attribute.value.span);
        let view = (node.repeats.assemble(&call.repetition, &identity, values).or_at(origin), basis);
        node.views.borrow_mut().insert(wanted, view.clone());
        view
    }

    fn outputs(&self, child: &InstanceState, wanted: Option<&SmolStr>, basis: &mut Basis) -> Value {
        let module = child.module();
        let outputs = &child.module().outputs;
        let mut entry = |index: usize| {
            let (value, own) = self.output(child, index);
            *basis |= own;
            Entry::new(outputs[index].block.labels[0].text.clone(), value)
        };
        match wanted.map(|name| (name, outputs.get_index_of(name))) {
            Some((_, Some(index))) => Value::object(vec![entry(index)]),
            None if module.is_intact() => Value::object((0..outputs.len()).map(entry).collect()),
            Some((name, None)) if !module.may_hide(name) => Value::object(
                outputs.keys().map(|name| Entry::new(name.clone(), Value::opaque(Type::Dynamic))).collect(),
            ),
            _ => Value::opaque(Type::Dynamic),
        }
    }
}

impl Frame<'_> {
    fn call(&mut self, index: usize) -> CallNode {
        let engine = self.engine;
        let caller = self.instance;
        let call = &caller.module().calls[index];
        let name = &call.block.labels[0].text;
        let repeats = self.expand(&call.repetition, Name::Module(name.clone()), call.inputs().count());
        let resolved = self.resolve_call(name, call, repeats.all.len());
        let mut children = Vec::new();
        for repeat in &repeats.all {
            let label = caller.qualify(format_args!("module.{name}{}", repeat.suffix()));
            // No variable will ask for these, so they wait until the end of the run.
            let untaken = call.inputs().filter(|input| {
                resolved.as_ref().is_none_or(|module| !module.variables.contains_key(&input.name.text))
            });
            let mut address = caller.about.address.clone();
            address.modules.push((name.clone(), repeat.key.clone()));
            let existence = self.existence.max(repeat.existence);
            let mut opaque_call = None;
            if resolved.is_none() && engine.request.makes_a_plan() {
                let written = [("source", &call.source), ("version", &call.version)];
                let arguments =
                    written.iter().filter_map(|(name, text)| Some(Entry::new(*name, Value::string((*text).clone()?))));
                let calls = &mut engine.run.borrow_mut().opaque_calls;
                opaque_call = Some(calls.len());
                calls.push(OpaqueCall { address: address.clone(), existence, arguments: arguments.collect() });
            }
            let waiting = |input: &Arc<Attribute>| UntakenInput {
                caller: caller.id,
                repeat: repeat.clone(),
                input: input.clone(),
                opaque_call,
            };
            engine.untaken_inputs.borrow_mut().extend(untaken.map(waiting));
            if let Some(module) = &resolved {
                let about =
                    ModuleInstance { module: module.clone(), address, label, parent: Some(caller.id), existence };
                let called_by = CalledBy { parent: engine.instance(caller.id), index, repeat: repeat.clone() };
                children.push(engine.add_instance(about, Some(called_by)));
            }
        }
        if engine.request.kind == RunKind::Library && children.last().is_some_and(|id| id.0 > MAX_ENTERED_BY_A_LIBRARY)
        {
            let limit = format!("a library's calls are followed into {MAX_ENTERED_BY_A_LIBRARY} instances at most");
            self.report(header(&call.block), Basis::empty(), RunErrorKind::PastLimit(limit));
        }
        CallNode { repeats, children, views: RefCell::default() }
    }

    /// Loads the module that a call leads to, and charges the run for `count` instances of it.
    fn resolve_call(&mut self, name: &SmolStr, call: &ModuleCall, count: usize) -> Option<Arc<Module>> {
        let engine = self.engine;
        let about = &self.instance.about;
        let expr = &call.block.body.attribute("source")?.value;
        let source = call.source.clone().or_else(|| self.evaluate(expr).0.as_text().cloned())?;
        let version =
            call.block.body.attribute("version").and_then(|version| self.evaluate(&version.value).0.as_text().cloned());
        if about.address.modules.len() >= MAX_CALL_DEPTH {
            self.report(
                expr.span,
                Basis::empty(),
                RunErrorKind::PastLimit(format!("module calls may nest {MAX_CALL_DEPTH} deep at most")),
            );
            return None;
        } else if !call.repetition.has_keys() && !self.take_instances(1, expr.span) {
            return None;
        }
        let mut calls = about.address.call_names();
        calls.push(name.clone());
        let mut callers = std::iter::successors(Some(self.instance), |inner| Some(&inner.called_by.as_ref()?.parent));
        let resolved = match ModuleRequest::new(&source, version, calls) {
            Some(request) => engine.loader.resolve(&about.module, &request),
            None => Err(Unresolved::NoAddress),
        };
        let why = match resolved {
            Ok(module) if callers.any(|caller| caller.module().dir == module.dir) => Unresolved::CallsItself,
            Ok(module) => {
                let nodes = module.blocks.len() + module.locals.len() + about.address.modules.len();
                let is_affordable = self.spend(count * nodes * NODE_STEPS, expr.span);
                return is_affordable.then_some(module);
            }
            Err(why) => why,
        };
        self.report(expr.span, Basis::empty(), RunErrorKind::Unresolved { source, why });
        None
    }
}

impl Engine<'_> {
    pub fn check_untaken_inputs(&self) {
        while let Some(UntakenInput { caller, repeat, input, opaque_call }) = { self.untaken_inputs.borrow_mut().pop() }
        {
            if self.wants(input.span) {
                self.frame(&self.instance(caller), |frame| {
                    frame.repeating(&repeat, |frame| {
                        let (value, _) = frame.evaluate(&input.value);
                        frame.scope.observe(Event::Consumed(&value));
                        if let Some(call) = opaque_call {
                            self.run.borrow_mut().opaque_calls[call]
                                .arguments
                                .push(Entry::new(input.name.text.clone(), value));
                        }
                    })
                });
            }
        }
    }
}
