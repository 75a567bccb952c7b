//! Expressions, templates and functions, given a scope.
//!
//! Evaluation always gives a value. Where Terraform would stop, an [`EvalError`] is noted and an
//! unknown stands in, so one mistake is reported once and the rest is still evaluated.
//!
//! Start with [`Evaluator::evaluate`]. [`Scope`] says what names mean.

mod access;
mod budget;
mod call;
mod constraint;
mod error;
mod features;
pub mod functions;
#[cfg(test)]
mod hcl_suite;
mod lengths;
mod likeness;
mod loops;
mod operators;
mod references;
mod render;
mod scope;
mod spelling;
mod template;
#[cfg(test)]
mod tests;

pub use access::placeholder_element;
pub use budget::{BYTES_PER_STEP, MAX_STEPS};
pub use error::{EvalError, EvalErrorKind};
pub use features::Features;
pub use references::{free_references, visit_references};
pub use render::ParsedTemplate;
pub use scope::{Basis, Binding, Constants, Event, ProviderFunction, Resolved, Scope};
use smol_str::SmolStr;

use crate::syntax::{Expr, ExprKind, ObjectItem, Span};
use crate::value::{Entry, Marks, Number, NumberError, Type, Value};

pub struct Evaluator<'a> {
    scope: &'a dyn Scope,
    pub bindings: Vec<Binding>,
    /// `try`, `can` and dead branches take their errors out again.
    eval_errors: Vec<EvalError>,
    /// Failures that nothing absorbs: undeclared names and limits.
    lasting: Vec<EvalError>,
    /// What the expression being evaluated has rested on so far.
    basis: Basis,
    /// True inside a body that is evaluated for an element which may not exist.
    in_placeholder_body: bool,
    /// True inside a branch that is not known to be taken, or an argument of `try` or `can`.
    guarded: bool,
    /// True inside a dead branch, or an argument of `try` or `can`.
    absorbing: bool,
    /// Counts the steps taken on unknowns, any of which could fail once they are known.
    guesses: u32,
    /// The calls that render the template being evaluated, outermost first.
    rendering: Vec<Span>,
    /// Expressions that overlap this are reported with their values.
    pub probe: Option<Span>,
    /// True if people will see the values. Unknowns then keep an expression that has their value.
    pub is_shown: bool,
    pub steps_left: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: &'a dyn Scope) -> Evaluator<'a> {
        Evaluator {
            scope,
            bindings: Vec::new(),
            eval_errors: Vec::new(),
            lasting: Vec::new(),
            basis: Basis::empty(),
            in_placeholder_body: false,
            guarded: false,
            absorbing: false,
            guesses: 0,
            rendering: Vec::new(),
            probe: None,
            is_shown: false,
            steps_left: MAX_STEPS,
        }
    }

    /// The value, and what it rests on.
    pub fn evaluate(&mut self, expr: &Expr) -> (Value, Basis) {
        let outer = std::mem::take(&mut self.basis);
        let value = match self.spend(1, expr.span) {
            true => stacker::maybe_grow(128 << 10, 2 << 20, || self.dispatch(expr)),
            false => Value::opaque(Type::Dynamic),
        };
        let value = self.within_limits(value.or_at(expr.span), expr);
        self.show(expr.span, &value);
        if !keeps_entries_apart(expr) {
            self.basis = self.basis.throughout();
        }
        let own = self.basis;
        self.basis |= outer;
        (value, own)
    }

    /// Evaluates what must be a primitive of one type and not null. `role` names it in errors.
    pub fn evaluate_as(&mut self, expr: &Expr, ty: &Type, role: &'static str) -> (Value, Basis) {
        let (value, basis) = self.evaluate(expr);
        (self.require(value, expr.span, ty, role), basis)
    }

    pub fn value_of(&mut self, expr: &Expr) -> Value {
        self.evaluate(expr).0
    }

    pub fn has_errors(&self) -> bool {
        !self.lasting.is_empty() || !self.eval_errors.is_empty()
    }

    pub fn take_errors(&mut self) -> Vec<EvalError> {
        self.basis = Basis::empty();
        self.lasting.append(&mut self.eval_errors);
        std::mem::take(&mut self.lasting)
    }

    fn dispatch(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Invalid => Value::opaque(Type::Dynamic),
            ExprKind::Null => Value::null(Type::Dynamic),
            ExprKind::Bool(value) => Value::bool(*value),
            ExprKind::Number(digits) => self.number(Number::parse(digits), expr.span),
            ExprKind::String(text) => Value::string(text.clone()),
            ExprKind::Template(template) => self.template(template),
            ExprKind::Tuple(items) => Value::tuple(items.iter().map(|item| self.value_of(item)).collect()),
            ExprKind::Object(items) => self.object(items),
            ExprKind::Reference(reference) => self.reference(reference),
            ExprKind::Access(base, steps) => {
                let value = self.value_of(base);
                self.follow(value, base.span, steps)
            }
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(first, rest) => self.binary(first, rest),
            ExprKind::Conditional(conditional) => self.conditional(conditional),
            ExprKind::For(each) => self.for_expression(each),
            ExprKind::Parens(inner) => self.value_of(inner),
        }
    }

    fn object(&mut self, items: &[ObjectItem]) -> Value {
        let mut entries = Vec::with_capacity(items.len());
        let mut unknown_keys = Vec::new();
        let mut marks = Marks::empty();
        for item in items {
            if let ExprKind::Reference(reference) = &item.key.kind
                && !reference.steps.is_empty()
            {
                self.fail(item.key.span, EvalErrorKind::AmbiguousKey);
            }
            let key = self.operand(&item.key, &Type::String, "a key");
            let value = self.entry_value(item);
            marks |= key.marks;
            match key.as_text() {
                Some(text) => entries.push(Entry { key: text.clone(), key_origin: item.key.span, value }),
                None => unknown_keys.push((key, value)),
            }
        }
        let object = Value::object(entries).marked(marks);
        if unknown_keys.is_empty() {
            return object;
        }
        let (keys, values): (Vec<Value>, Vec<Value>) = unknown_keys.into_iter().unzip();
        let rest = Value::tuple(values);
        let result = Value::decided_by(&keys, "object", [&object, &rest], None).marked(marks);
        self.resembling(result, || rest.children().cloned().map(Value::under_any_key).chain([object]).collect())
    }

    fn entry_value(&mut self, item: &ObjectItem) -> Value {
        let was_throughout = self.basis.contains(Basis::THROUGHOUT);
        let (value, basis) = self.evaluate(&item.value);
        if basis.intersects(Basis::DOUBTS) {
            self.scope.observe(Event::DoubtfulEntry(item.key.span, basis & Basis::DOUBTS));
        }
        self.basis.set(Basis::THROUGHOUT, was_throughout);
        value
    }

    /// Evaluates something that must be a primitive of one type and not null.
    fn operand(&mut self, expr: &Expr, ty: &Type, role: &'static str) -> Value {
        let value = self.value_of(expr);
        self.require(value, expr.span, ty, role)
    }

    fn require(&mut self, value: Value, span: Span, ty: &Type, role: &'static str) -> Value {
        let kind = match value.convert(ty) {
            Ok(converted) if !converted.is_null() => return converted,
            Ok(_) => EvalErrorKind::Null { role, value },
            Err(error) => EvalErrorKind::WrongType { role, error },
        };
        self.fail(span, kind);
        Value::opaque(ty.clone())
    }

    fn number(&mut self, outcome: Result<Number, NumberError>, span: Span) -> Value {
        match outcome {
            Ok(number) => return Value::number(number),
            Err(error @ NumberError::PastLimit) => self.past_limit(span, error.to_string()),
            Err(error) => self.fail(span, EvalErrorKind::Other(error.to_string())),
        };
        Value::opaque(Type::Number)
    }

    fn eval_error(&self, span: Span, kind: EvalErrorKind) -> EvalError {
        let basis = if self.in_placeholder_body { self.basis | Basis::PLACEHOLDER } else { self.basis };
        EvalError { span, kind, basis, rendered_by: self.rendering.first().copied() }
    }

    fn fail(&mut self, span: Span, kind: EvalErrorKind) -> Value {
        self.eval_errors.push(self.eval_error(span, kind));
        Value::opaque(Type::Dynamic)
    }

    /// Evaluates without reporting errors, and tells whether there were any.
    fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let absorbing = std::mem::replace(&mut self.absorbing, true);
        let outcome = self.undecided(work);
        self.absorbing = absorbing;
        outcome
    }

    /// As [`Evaluator::quietly`], for a branch that may or may not be taken.
    fn undecided<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = self.eval_errors.len();
        let guarded = std::mem::replace(&mut self.guarded, true);
        let result = work(self);
        let failed = self.eval_errors.len() > before;
        self.note_failures_if_taken(before);
        self.eval_errors.truncate(before);
        self.guarded = guarded;
        (result, failed)
    }

    /// Passes on those errors from `start` on that no condition could be there to prevent.
    fn note_failures_if_taken(&self, start: usize) {
        if self.absorbing {
            return;
        }
        for eval_error in &self.eval_errors[start..] {
            let EvalErrorKind::Access { on, key, .. } = &eval_error.kind else { continue };
            let is_dotted = !key.origin.is_in_a_file();
            // Known elements differ from each other, and the condition may pick those that have the name.
            let is_fixed = !on.is_known() || !on.is_null() && self.bindings.is_empty();
            if is_dotted && is_fixed && matches!(on.ty(), Type::Object(_)) {
                self.scope.observe(Event::FailsIfTaken(eval_error));
            }
        }
    }

    /// Evaluates the branch that is taken if `condition` is `when`, and tells whether it failed unreported.
    fn branch<T>(&mut self, condition: &Value, when: bool, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        match condition.as_bool() {
            Some(truth) if truth == when => (work(self), false),
            Some(_) => self.quietly(work),
            None => self.undecided(work),
        }
    }

    fn show(&self, span: Span, value: &Value) {
        if self.probe.is_some_and(|probe| probe.overlaps(span)) {
            self.scope.observe(Event::Probed { span, value });
        }
    }

    pub fn bind(&mut self, name: SmolStr, value: Value, basis: Basis) {
        self.bindings.push(Binding { name, value, basis });
    }
}

/// True if each entry of the expression's value comes from one written entry, and from nothing else.
fn keeps_entries_apart(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Object(_) | ExprKind::Reference(_) | ExprKind::Access(..) | ExprKind::Parens(_) => true,
        ExprKind::Call(call) => call.name.text == "merge",
        _ => false,
    }
}

/// The value of an expression that may use no references, and what went wrong.
pub fn constant(expr: &Expr) -> (Value, Vec<EvalError>) {
    let mut evaluator = Evaluator::new(&Constants);
    (evaluator.value_of(expr), evaluator.take_errors())
}

/// Reads a type constraint such as `list(object({ a = optional(string, "x") }))`.
pub fn type_constraint(expr: &Expr) -> (Type, Vec<EvalError>) {
    let mut evaluator = Evaluator::new(&Constants);
    (evaluator.constraint(expr), evaluator.take_errors())
}
