//! `for`, in expressions and in templates.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{Basis, EvalErrorKind, Evaluator, Event, placeholder_element};
use crate::syntax::{For, ForClause, Span};
use crate::value::{Data, Entry, MAX_VALUE_BYTES, Marks, Type, Value};

/// Further elements mostly fail in the same way, and each error holds its values.
const MAX_FAILURES_OF_A_LOOP: usize = 100;

/// What a `for` expression has produced so far.
#[derive(Default)]
struct Produced {
    values: Vec<Value>,
    /// For each key: the element that first gave it, and the positions of its values.
    keys: IndexMap<SmolStr, (Span, Vec<usize>), FxBuildHasher>,
    /// Unknown filters and keys, which make the whole result unknown.
    undecided: Vec<Value>,
    marks: Marks,
    bytes: usize,
}

impl Evaluator<'_> {
    /// Runs `body` for each element while it returns true; or once, for a placeholder element, if
    /// the elements are not known. Gives the collection, unknown in that case.
    pub(super) fn iterate(&mut self, clause: &ForClause, mut body: impl FnMut(&mut Self, &Value) -> bool) -> Value {
        let (mut collection, basis) = self.evaluate(&clause.collection);
        if !collection.may_be_iterated() {
            collection = self.fail(clause.collection.span, EvalErrorKind::NotIterable(collection));
        }
        self.scope.observe(Event::Iterated(&collection));
        let mut visit = |evaluator: &mut Self, key: &dyn Fn() -> Value, value: &Value, basis: Basis| {
            let outer = evaluator.bindings.len();
            if let Some(name) = &clause.key {
                evaluator.bind(name.text.clone(), key(), basis);
            }
            evaluator.bind(clause.value.text.clone(), value.clone(), basis);
            for (name, index) in clause.key.iter().chain([&clause.value]).zip(outer..) {
                evaluator.show(name.span, &evaluator.bindings[index].value);
            }
            let goes_on = body(evaluator, value) && evaluator.steps_left > 0 && !evaluator.scope.is_cancelled();
            evaluator.bindings.truncate(outer);
            goes_on
        };
        if !collection.is_known() {
            let (key, (value, _)) = placeholder_element(&collection, self.bindings.len());
            let in_placeholder_body = std::mem::replace(&mut self.in_placeholder_body, true);
            let placeholder_before = self.basis & Basis::PLACEHOLDER;
            visit(self, &|| key.clone(), &value, basis | Basis::PLACEHOLDER);
            self.in_placeholder_body = in_placeholder_body;
            // The result is unknown whether or not there is an element.
            self.basis = (self.basis - Basis::PLACEHOLDER) | placeholder_before;
            return collection;
        }
        // Terraform marks the result and not the elements, but an editor must not show them.
        let hidden = if self.probe.is_some() { collection.marks } else { Marks::empty() };
        let is_positional = matches!(collection.data, Data::List(_) | Data::Tuple(_));
        let most_failures = self.eval_errors.len() + MAX_FAILURES_OF_A_LOOP;
        for (index, value) in collection.children().enumerate() {
            let key = || collection.key_at(index).marked(if is_positional { Marks::empty() } else { hidden });
            let before = self.eval_errors.len();
            let goes_on = visit(self, &key, &value.clone().marked(hidden), basis);
            if collection.is_secret() {
                self.eval_errors[before..].iter_mut().for_each(|eval_error| {
                    eval_error.kind = EvalErrorKind::Other("this fails for an element of a sensitive collection".into())
                });
            }
            self.eval_errors.truncate(most_failures);
            if !goes_on {
                return self.stopped(clause.collection.span);
            }
        }
        collection
    }

    fn stopped(&mut self, span: Span) -> Value {
        if self.spend(1, span) { self.too_large(span) } else { Value::opaque(Type::Dynamic) }
    }

    pub(super) fn for_expression(&mut self, each: &For) -> Value {
        let mut produced = Produced::default();
        let collection = self.iterate(&each.clause, |evaluator, element| {
            evaluator.produce(each, element, &mut produced);
            produced.bytes <= MAX_VALUE_BYTES
        });
        let marks = produced.marks | collection.marks;
        let Produced { values, keys, mut undecided, .. } = produced;
        if !collection.is_known() {
            undecided.insert(0, collection);
        }
        if !undecided.is_empty() {
            let element =
                values.first().map(Value::ty).filter(|ty| !each.groups && values.iter().all(|value| value.ty() == *ty));
            let keys = Value::tuple(keys.into_keys().map(Value::string).collect());
            let shape = if each.groups { "groups" } else { "for" };
            let result = Value::decided_by(&undecided, shape, values.iter().chain([&keys]), element).marked(marks);
            let holding = |value: Value| match (&each.key, each.groups) {
                (None, _) => Value::tuple(vec![value]),
                (_, true) => Value::under_any_key(Value::tuple(vec![value])),
                _ => Value::under_any_key(value),
            };
            return self.resembling(result, || values.into_iter().map(holding).collect());
        } else if each.key.is_none() {
            return Value::tuple(values).marked(marks);
        }
        let entry = |(key, (_, positions)): (SmolStr, (Span, Vec<usize>))| match each.groups {
            true => Entry::new(key, Value::tuple(positions.iter().map(|&position| values[position].clone()).collect())),
            false => Entry::new(key, values[positions[0]].clone()),
        };
        Value::object(keys.into_iter().map(entry).collect()).marked(marks)
    }

    fn produce(&mut self, each: &For, element: &Value, produced: &mut Produced) {
        let filter = each.filter.as_ref().map(|filter| self.operand(filter, &Type::Bool, "a condition"));
        produced.marks |= filter.as_ref().map_or(Marks::empty(), |filter| filter.marks);
        match filter {
            Some(filter) if filter.as_bool() == Some(false) => {}
            Some(filter) if !filter.is_known() => {
                produced.undecided.push(filter);
                // A placeholder element is checked by its type, which no filter changes.
                if self.in_placeholder_body && !element.is_known() {
                    self.produce_kept(each, element, produced);
                } else {
                    self.undecided(|evaluator| evaluator.produce_kept(each, element, produced));
                }
            }
            _ => self.produce_kept(each, element, produced),
        }
    }

    fn produce_kept(&mut self, each: &For, element: &Value, produced: &mut Produced) {
        if let Some(expr) = &each.key {
            let key = self.operand(expr, &Type::String, "a key");
            produced.marks |= key.marks;
            match key.as_text() {
                Some(text) => {
                    let (first, positions) = produced.keys.entry(text.clone()).or_insert((element.origin, Vec::new()));
                    if !each.groups && !positions.is_empty() && produced.undecided.is_empty() {
                        self.fail(expr.span, EvalErrorKind::DuplicateKey { elements: [*first, element.origin], key });
                    }
                    positions.push(produced.values.len());
                }
                None => produced.undecided.push(key),
            }
        }
        let value = self.value_of(&each.value);
        produced.bytes += value.bytes();
        produced.values.push(value);
    }
}
