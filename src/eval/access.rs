//! References, attributes, indexes and splats.

use super::{Basis, EvalErrorKind, Evaluator, Event, Resolved};
use crate::syntax::{Reference, Span, Step, StepKind};
use crate::value::{Data, Entry, Marks, Type, Unknown, Value};

impl Evaluator<'_> {
    pub(super) fn reference(&mut self, reference: &Reference) -> Value {
        let root = &reference.root;
        let resolved = match self.bindings.iter().rev().find(|binding| binding.name == root.text) {
            Some(binding) => Ok(Resolved { value: binding.value.clone(), steps: 0, basis: binding.basis.throughout() }),
            // A template's missing variables are reported before it is rendered.
            None if !self.rendering.is_empty() => return Value::opaque(Type::Dynamic),
            None => self.scope.resolve(reference),
        };
        let resolved = resolved.unwrap_or_else(|message| {
            self.lasting.push(self.eval_error(root.span, EvalErrorKind::Undeclared(message)));
            Resolved { value: Value::opaque(Type::Dynamic), steps: 0, basis: Basis::empty() }
        });
        self.basis |= resolved.basis;
        let base = reference.span_through(resolved.steps);
        let rest = &reference.steps[resolved.steps..];
        if !rest.is_empty() {
            self.show(base, &resolved.value);
        }
        self.follow(resolved.value, base, rest)
    }

    pub(super) fn follow(&mut self, mut value: Value, mut base: Span, steps: &[Step]) -> Value {
        for (index, step) in steps.iter().enumerate() {
            value = match &step.kind {
                StepKind::Attribute(name) if name.text.is_empty() => Value::opaque(Type::Dynamic),
                StepKind::Attribute(name) => {
                    let key = Value::from(Data::String(name.text.clone()));
                    let found = self.by_name(&value, &key);
                    self.found(found, value, key, base, name.span)
                }
                StepKind::Index(expr) => {
                    let key = self.value_of(expr);
                    let found = self.by_key(&value, &key);
                    self.found(found, value, key, base, step.span)
                }
                StepKind::Splat(each) => self.splat(&value, base, step, each),
            };
            base = base.to(step.span);
            if index + 1 < steps.len() {
                self.show(base, &value);
            }
        }
        value
    }

    fn found(&mut self, found: Option<Value>, on: Value, key: Value, base: Span, span: Span) -> Value {
        self.narrow_doubts(&on, &key);
        match found {
            Some(value) => value.marked(on.marks),
            None => self.fail(span, EvalErrorKind::Access { base, on, key }),
        }
    }

    /// Leaves behind the doubts that concern only other entries of `on` than that of `key`.
    fn narrow_doubts(&mut self, on: &Value, key: &Value) {
        if !self.basis.intersects(Basis::DOUBTS) || self.basis.contains(Basis::THROUGHOUT) {
            return;
        }
        let is_written = |entry: &Entry| entry.key_origin.is_in_a_file();
        let (Some(entries), Some(name)) = (on.entries(), key.as_str()) else {
            self.basis |= Basis::THROUGHOUT;
            return;
        };
        match on.entry(name) {
            Some(entry) if is_written(entry) => {
                self.basis = (self.basis - Basis::DOUBTS) | self.scope.doubts_of_entry(entry.key_origin)
            }
            None if entries.iter().all(is_written) => self.basis -= Basis::DOUBTS,
            // Such as the one output that is read of a module.
            Some(_) if entries.len() == 1 => {}
            _ => self.basis |= Basis::THROUGHOUT,
        }
    }

    /// `key` is a known string.
    fn by_name(&mut self, on: &Value, key: &Value) -> Option<Value> {
        let name = key.as_str()?;
        let Some(unknown) = on.as_unknown() else {
            let entry = on.entry(name)?;
            self.scope.observe(Event::KeyRead(entry.key_origin));
            return Some(entry.value.clone());
        };
        if let Some(known) = unknown.known_attribute(name) {
            return Some(known.clone());
        }
        match &unknown.ty {
            Type::Object(_) => {
                let field = unknown.ty.field(name)?;
                let part = self.part_of(on, key, field.ty.clone()).at(field.origin).or_at(on.origin);
                Some(self.resembling(part, || on.likely_parts(Some(name))))
            }
            Type::Map(_) | Type::Dynamic => Some(self.element_of(on, key)),
            _ => None,
        }
    }

    pub(super) fn by_key(&mut self, on: &Value, key: &Value) -> Option<Value> {
        if on.is_null() || key.is_null() {
            return None;
        }
        let is_mapping = on.entries().is_some() || on.as_unknown().is_some_and(|unknown| unknown.ty.is_mapping());
        let key = match &on.data {
            Data::Unknown(unknown) if unknown.ty.is_dynamic() => {
                let known = key.as_str().and_then(|name| unknown.known_attribute(name)).cloned();
                return Some(known.unwrap_or_else(|| self.element_of(on, key)).marked(key.marks));
            }
            _ if is_mapping => key.convert(&Type::String).ok()?,
            Data::List(_) | Data::Tuple(_) => key.convert(&Type::Number).ok()?,
            Data::Unknown(unknown) if matches!(unknown.ty, Type::List(_) | Type::Tuple(_)) => {
                key.convert(&Type::Number).ok()?
            }
            _ => return None,
        };
        let found = if !key.is_known() {
            self.scope.observe(Event::Iterated(on));
            self.element_of(on, &key)
        } else if is_mapping {
            self.by_name(on, &key)?
        } else {
            let index = usize::try_from(key.as_i64()?).ok()?;
            match (on.items(), on.as_unknown().map(|unknown| &unknown.ty)) {
                (Some(items), _) => items.get(index)?.clone(),
                (_, Some(Type::Tuple(types))) => self.part_of(on, &key, types.get(index)?.clone()),
                _ => self.element_of(on, &key),
            }
        };
        // Terraform forgets the marks of an object's key.
        let of_object = matches!(on.data, Data::Object(_)) && key.is_known();
        Some(found.marked(if of_object { Marks::empty() } else { key.marks }))
    }

    fn element_of(&mut self, on: &Value, key: &Value) -> Value {
        let (ty, basis) = element_type(on);
        self.basis |= basis;
        // Any of the elements may be the one, with its marks.
        let marks = on.children().fold(Marks::empty(), |marks, child| marks | child.marks);
        let element = self.part_of(on, key, ty).at(on.origin).marked(marks);
        self.resembling(element, || on.likely_parts(key.as_str()))
    }

    fn part_of(&mut self, on: &Value, key: &Value, ty: Type) -> Value {
        self.guesses += 1;
        let deciding = if on.is_known() { key } else { on };
        let blamed = Unknown::strict((), Type::Dynamic, [deciding]);
        let term = on.term().zip(key.term()).map(|terms| crate::value::Term::of(("index", terms)));
        Unknown { ty, term, ..blamed }.written_as(self.spell_access(on, key)).into()
    }

    fn splat(&mut self, on: &Value, base: Span, step: &Step, each: &[Step]) -> Value {
        self.charge(super::budget::breadth(on));
        self.basis = self.basis.throughout();
        let ty = on.ty();
        let marker = base.to(each.first().map_or(step.span, |first| first.span.before()));
        let result = match (&on.data, on.items()) {
            (Data::Null(_), _) if ty.is_sequence() => {
                self.fail(base, EvalErrorKind::Null { role: "the list before a splat", value: on.clone() })
            }
            (Data::Null(_), _) => Value::tuple(Vec::new()),
            (Data::Unknown(unknown), _) => {
                let is_single = !ty.is_sequence() && !ty.is_dynamic();
                let (element, basis) =
                    if is_single { (on.clone(), Basis::empty()) } else { placeholder_element(on, 0).1 };
                self.basis |= basis;
                self.guesses += 1;
                let sample = self.splat_element(element, marker, each);
                let ty = match ty {
                    _ if is_single && unknown.not_null => return Value::tuple(vec![sample]).marked(on.marks),
                    Type::List(_) | Type::Set(_) => Type::list(sample.ty()),
                    _ => Type::Dynamic,
                };
                let element = Some(sample.ty()).filter(|ty| !ty.is_dynamic());
                let all = Unknown { element, ..Unknown::strict("splat", ty, [on, &sample]).not_null() };
                self.resembling(all.into(), || vec![Value::tuple(vec![sample])])
            }
            // Terraform goes over a set as it has it, even if the apply may yet make two elements one.
            (Data::Set(_), _) if on.length().is_none() && on.find_unknown(|it| !it.is_after_apply()).is_some() => {
                Value::derived("splat", Type::Dynamic, [on])
            }
            (Data::Tuple(_), Some(items)) => {
                Value::tuple(items.iter().map(|item| self.splat_element(item.clone(), marker, each)).collect())
            }
            (_, Some([])) => {
                let sample = self.splat_element(Value::opaque(ty.element().cloned().unwrap_or_default()), marker, each);
                Value::list(sample.ty(), Vec::new())
            }
            (_, Some(items)) => {
                let results: Vec<Value> =
                    items.iter().map(|item| self.splat_element(item.clone(), marker, each)).collect();
                let element = results[0].ty();
                if results.iter().all(|result| result.ty() == element) {
                    Value::list(element, results)
                } else {
                    Value::tuple(results)
                }
            }
            (_, None) => Value::tuple(vec![self.splat_element(on.clone(), marker, each)]),
        };
        result.marked(on.marks)
    }

    fn splat_element(&mut self, element: Value, marker: Span, each: &[Step]) -> Value {
        if !each.is_empty() {
            self.show(marker, &element);
        }
        self.follow(element, marker, each)
    }
}

/// The type that every element has, and whether it takes more than Terraform knows to say so.
fn element_type(collection: &Value) -> (Type, Basis) {
    let ty = collection.ty();
    let mut children = ty.children();
    let shared = children.next().filter(|first| children.all(|other| other == *first));
    match (ty.element(), collection.as_unknown().and_then(|unknown| unknown.element.as_ref()).or(shared)) {
        (Some(element), _) => (element.clone(), Basis::empty()),
        (None, Some(likely)) => (likely.clone(), Basis::PLACEHOLDER),
        (None, None) => (Type::Dynamic, Basis::empty()),
    }
}

/// A key and a value that stand for any element of `collection`. Loops nested over one
/// collection tell their elements apart by `depth`.
pub fn placeholder_element(collection: &Value, depth: usize) -> (Value, (Value, Basis)) {
    let (element, basis) = element_type(collection);
    let part = |role: &str, ty: Type| Unknown::derived((role, depth), ty, [collection]);
    let mut value = Value::from(part("element", element)).at(collection.origin).marked(collection.marks);
    if collection.as_unknown().is_some_and(|unknown| unknown.likeness.is_some()) {
        value = value.resembling(&collection.likely_parts(None));
    }
    let key = match collection.ty() {
        Type::Set(_) => value.clone(),
        Type::List(_) | Type::Tuple(_) => part("key", Type::Number).not_null().into(),
        Type::Map(_) | Type::Object(_) => part("key", Type::String).not_null().into(),
        _ => part("key", Type::Dynamic).not_null().into(),
    };
    (key, (value, basis))
}
