//! Variables, locals and outputs.

use std::sync::Arc;

use smol_str::SmolStr;

use super::engine::{Engine, Evaluated, InstanceState, Node, NodeKind};
use super::frame::Frame;
use super::{DroppedInput, NamedValue, RunErrorKind, RunKind, given_value};
use crate::address::{Mention, Name};
use crate::config::{Variable, header};
use crate::eval::{Basis, EvalError, EvalErrorKind, Event, Scope, free_references};
use crate::syntax::Span;
use crate::value::{Marks, Source, Type, Unknown, UnknownKind, Value};

/// Up to this depth, a local is simply evaluated where it is first read.
const MAX_RECURSIVE_DEPTH: usize = 64;

pub(super) fn failed() -> Evaluated {
    (Value::opaque(Type::Dynamic), Basis::empty())
}

/// The value of something that is not evaluated in this run.
pub(super) fn not_known_here(name: SmolStr, ty: Type, span: Span) -> Unknown {
    Unknown::from_source(&Source::new(name, span), "", ty, UnknownKind::NotHere)
}

impl Engine<'_> {
    pub fn variable(&self, instance: &InstanceState, index: usize) -> Evaluated {
        let compute = || {
            let Some((name, variable)) = instance.module().variables.get_index(index) else {
                return failed();
            };
            let (value, basis) = match &instance.called_by {
                Some(by) => self.frame(&by.parent, |frame| {
                    frame.repeating(&by.repeat, |frame| {
                        frame.scope.evaluating_for(&instance.about.label);
                        let given = by.call().input(name).map(|input| (frame.evaluate(&input.value), input.value.span));
                        frame.settle_variable(instance, name, variable, given)
                    })
                }),
                _ if self.request.kind == RunKind::Root => {
                    let input = given_value(&self.request.inputs, name);
                    let given = input.map(|value| ((value.clone(), Basis::empty()), value.origin));
                    self.frame(instance, |frame| frame.settle_variable(instance, name, variable, given))
                }
                _ => (unset(instance, name, variable), Basis::empty()),
            };
            let value = value.marked(variable.marks);
            let named = NamedValue { module_instance: instance.id, name: name.clone(), value: value.clone(), basis };
            self.run.borrow_mut().variables.push(named);
            (value, basis)
        };
        self.demand(instance, &instance.variables, index, compute).unwrap_or_else(failed)
    }

    pub fn check_variable(&self, instance: &InstanceState, index: usize) {
        let (value, _) = self.variable(instance, index);
        let block = &instance.module().variables[index].block;
        if self.enters(instance) && (!block.body.blocks.is_empty() || self.request.probe.is_some()) {
            self.frame(instance, |frame| {
                frame.show(header(block), &value);
                let owner = instance.qualify(Name::Variable(block.labels[0].text.clone()));
                frame.conditions(&block.body, "validation", &owner, Some(&value));
            });
        }
    }

    pub fn local(&self, instance: &InstanceState, index: usize) -> Evaluated {
        let local = &instance.module().locals[index];
        let compute = || {
            if self.depth() > MAX_RECURSIVE_DEPTH {
                self.evaluate_locals_behind(instance, index);
            }
            self.frame(instance, |frame| frame.evaluate_or_reuse(|| Name::Local(local.name.text.clone()), local))
        };
        self.demand(instance, &instance.locals, index, compute).unwrap_or_else(failed)
    }

    /// Evaluates the locals that one needs, the farthest first, so that a long chain does not recurse.
    fn evaluate_locals_behind(&self, instance: &InstanceState, index: usize) {
        let locals = &instance.module().locals;
        let is_new = |index: usize| {
            self.ordered_locals.borrow_mut().insert(Node { instance: instance.id, kind: NodeKind::Local, index })
        };
        let needs = |index: usize| -> Vec<usize> {
            let names = free_references(&locals[index].value).into_iter().filter_map(Mention::of);
            names
                .filter_map(
                    |mention| if let Name::Local(name) = mention.name { locals.get_index_of(&name) } else { None },
                )
                .collect()
        };
        let mut path = Vec::from_iter(is_new(index).then(|| (index, needs(index))));
        while let Some((current, waiting)) = path.last_mut() {
            match (waiting.pop(), *current) {
                (Some(next), _) if instance.locals.is_fresh(next) && is_new(next) => path.push((next, needs(next))),
                (Some(_), _) => {}
                (None, current) => {
                    path.pop();
                    if current != index {
                        self.local(instance, current);
                    }
                }
            }
        }
    }

    pub fn output(&self, instance: &InstanceState, index: usize) -> Evaluated {
        let output = &instance.module().outputs[index];
        let name = &output.block.labels[0].text;
        let compute = || {
            if let Some(outputs) = self.overridden_outputs(&instance.about.address) {
                let value = outputs.get(name).cloned().unwrap_or(Value::null(Type::Dynamic));
                return (value.marked(output.marks), Basis::empty());
            }
            let attribute = if self.enters(instance) { output.block.body.attribute("value") } else { None };
            let Some(attribute) = attribute else {
                let unknown = not_known_here(instance.qualify(name), output.ty.clone(), header(&output.block));
                return (Value::from(unknown).marked(output.marks), Basis::empty());
            };
            self.frame(instance, |frame| {
                frame.depends_on(&output.block.body);
                let (value, basis) = frame.evaluate_or_reuse(|| Name::Output(name.clone()), attribute);
                let value = frame.conform(&value, &output.ty, attribute.value.span).0.unwrap_or_else(|error| {
                    let span = attribute.value.span;
                    let kind = EvalErrorKind::WrongType { role: "this output's value", error };
                    frame.report(
                        span,
                        basis,
                        RunErrorKind::Expression(EvalError { span, kind, basis, rendered_by: None }),
                    );
                    Value::opaque(output.ty.clone())
                });
                if instance.id.is_outermost() {
                    let named =
                        NamedValue { module_instance: instance.id, name: name.clone(), value: value.clone(), basis };
                    self.run.borrow_mut().outputs.push(named);
                } else if value.length().is_some() {
                    self.run.borrow_mut().observations.inner_outputs.push(value.clone());
                }
                (value.marked(output.marks), basis)
            })
        };
        self.demand(instance, &instance.outputs, index, compute).unwrap_or_else(failed)
    }

    pub fn check_output(&self, instance: &InstanceState, index: usize) {
        let (value, _) = self.output(instance, index);
        let block: &Arc<_> = &instance.module().outputs[index].block;
        if !block.body.blocks.is_empty() || self.request.probe.is_some() {
            self.frame(instance, |frame| {
                frame.show(header(block), &value);
                frame.conditions(
                    &block.body,
                    "precondition",
                    &instance.qualify(Name::Output(block.labels[0].text.clone())),
                    None,
                );
            });
        }
    }
}

fn unset(instance: &InstanceState, name: &SmolStr, variable: &Variable) -> Value {
    let name = instance.qualify(Name::Variable(name.clone()));
    let source = Source {
        qualified_type: None,
        name,
        span: header(&variable.block),
        impure: false,
        sensitive: variable.marks.contains(Marks::SENSITIVE),
    };
    let unknown = Unknown::from_source(&Arc::new(source), "", variable.ty.clone(), UnknownKind::NotHere);
    Value::from(Unknown { not_null: !variable.nullable, ..unknown }).at(variable.type_span())
}

impl Frame<'_> {
    /// Tells a probe the value of something that is no expression, such as a block's header.
    pub fn show(&self, span: Span, value: &Value) {
        if self.engine.request.probes(span) {
            self.scope.observe(Event::Probed { span, value });
        }
    }

    /// Picks between what is given and the default, and converts it. `owner` declares the variable.
    fn settle_variable(
        &mut self,
        owner: &InstanceState,
        name: &SmolStr,
        variable: &Variable,
        given: Option<(Evaluated, Span)>,
    ) -> Evaluated {
        let unknown = || unset(owner, name, variable);
        let ((value, basis), span) = match (given, &variable.default) {
            (Some(given), _) if variable.nullable || !given.0.0.is_null() => given,
            // A default that does not fit is reported with its declaration.
            (_, Some(default)) => {
                let (converted, _) = self.conform(default, &variable.ty, default.origin);
                return (converted.unwrap_or_else(|_| unknown()), Basis::PLANNED);
            }
            (Some(((_, basis), span)), None) => {
                self.report(span, basis | Basis::PLANNED, RunErrorKind::NullInput { name: name.clone() });
                return (unknown(), basis);
            }
            (None, None) => return (unknown(), Basis::empty()),
        };
        let (converted, dropped) = self.conform(&value.marked(variable.marks), &variable.ty, span);
        let note = |dropped| DroppedInput { module_instance: owner.id, variable: name.clone(), dropped };
        let written = dropped.into_iter().filter(|dropped| dropped.entry.key_origin.is_in_a_file());
        self.engine.run.borrow_mut().observations.dropped.extend(written.map(note));
        let value = converted.unwrap_or_else(|error| {
            self.report(span, basis, RunErrorKind::Input { name: name.clone(), error });
            Value::opaque(variable.ty.clone())
        });
        match value.as_unknown() {
            // Should it turn out null, the default takes its place.
            Some(given) if !variable.nullable && !given.not_null && variable.default.is_some() => {
                let inputs = [&value].into_iter().chain(&variable.default);
                (value.with_unknown(Unknown::derived("default", value.ty(), inputs).not_null()), basis | Basis::PLANNED)
            }
            _ => (value, basis | Basis::PLANNED),
        }
    }
}
