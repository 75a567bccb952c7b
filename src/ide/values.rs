//! The values that an expression takes, as the one evaluator gives them.

use std::cell::RefCell;

use super::Cursor;
use crate::config::FileKind;
use crate::eval::functions::Files;
use crate::eval::{Basis, Constants, Evaluator, Event, Resolved, Scope};
use crate::syntax::{Expr, ExprKind, Reference, Span, parse_expression_at};
use crate::value::{Type, Value};
use crate::workspace::path_of;

/// One value of an expression.
#[derive(Clone)]
pub(super) struct Sample {
    /// The root, caller and instance that it has this value for; may be empty.
    pub owner: String,
    pub span: Span,
    pub value: Value,
}

impl Cursor<'_> {
    /// The values of what overlaps `span` with the module's variables unknown. This is quick.
    pub(super) fn samples_alone(&self, span: Span) -> Vec<Sample> {
        match self.file.kind {
            FileKind::Test => self.samples_in_test(span),
            FileKind::Configuration | FileKind::Component => self.snapshot.sample_alone(&self.module, span),
            FileKind::Other => self.samples_in_template(span),
            FileKind::OtherHcl => self.snapshot.sample_in_units(&self.file, span),
            _ => Vec::new(),
        }
    }

    /// The values for each caller and instance; where there is none, those of the module alone.
    pub(super) fn samples(&self, span: Span) -> Vec<Sample> {
        let is_called = self.file.kind.declares();
        let mut samples = if is_called { self.snapshot.sample_as_called(&self.module, span) } else { Vec::new() };
        if samples.is_empty() {
            samples = self.samples_alone(span);
        }
        samples
    }

    /// The samples of the expression, or the start of one, at exactly `span`.
    pub(super) fn samples_of(&self, span: Span) -> Vec<Sample> {
        let exact = |samples: Vec<Sample>| -> Vec<Sample> {
            samples.into_iter().filter(|sample| sample.span == span).collect()
        };
        // No caller changes a literal, so it need not wait for the workspace to be read.
        let is_literal = self.file.expr_at(span).is_some_and(is_literal);
        let has_to_wait = self.snapshot.graph_if_built().is_none();
        let samples = if is_literal && has_to_wait { Vec::new() } else { exact(self.samples(span.after())) };
        let samples = if samples.is_empty() { exact(self.samples_alone(span.after())) } else { samples };
        if samples.is_empty() {
            self.evaluated(span).map(|value| Sample { owner: String::new(), span, value }).into_iter().collect()
        } else {
            samples
        }
    }

    /// Enough values of the expression at `span` to tell its attributes or keys.
    pub(super) fn values_of(&self, span: Span) -> Vec<Value> {
        let alone = self.samples_alone(span.after()).into_iter().filter(|sample| sample.span == span);
        let mut values: Vec<Value> = alone.map(|sample| sample.value).collect();
        if !values.iter().any(|value| {
            value.entries().is_some() && !value.is_secret()
                || matches!(value.public_type(), Type::Object(_) | Type::List(_))
                || !self.public_members(value).is_empty()
        }) {
            values.extend(self.samples_of(span).into_iter().map(|sample| sample.value));
        }
        values
    }

    /// Evaluates text that no run reaches, such as a test's assertion.
    fn evaluated(&self, span: Span) -> Option<Value> {
        if self.file.kind == FileKind::Deployment {
            return self.evaluated_in_deployment(span);
        }
        let (expr, errors) = parse_expression_at(span, self.slice(span));
        let module = self.snapshot.tested_in(&self.module, self.bodies().first().map(|block| &***block));
        errors.is_empty().then(|| self.snapshot.evaluate_alone(&module, &[expr]).pop()).flatten().flatten()
    }

    /// A template is evaluated here, not by its callers' runs, so that a half-typed one is too.
    fn samples_in_template(&self, span: Span) -> Vec<Sample> {
        let Some(template) = &self.template else { return Vec::new() };
        let passed = self.snapshot.template_variables(&self.file).into_iter();
        passed.flat_map(|(owner, variables)| probe_template(&template.expr, &owner, &variables, span)).collect()
    }
}

/// True if the expression has no reference and no call.
pub(super) fn is_literal(expr: &Expr) -> bool {
    let mut is_literal = true;
    expr.walk(&mut |part| is_literal &= !matches!(part.kind, ExprKind::Reference(_) | ExprKind::Call(_)));
    is_literal
}

fn probe_template(template: &Expr, owner: &str, variables: &Value, probe: Span) -> Vec<Sample> {
    let samples = RefCell::new(Vec::new());
    let scope = Observer(|event: Event| {
        if let Event::Probed { span, value } = event {
            samples.borrow_mut().push(Sample { owner: owner.to_owned(), span, value: value.clone() });
        }
    });
    let mut evaluator = Evaluator::new(&scope);
    evaluator.probe = Some(probe);
    evaluator.is_shown = true;
    for (name, value, _) in members(variables) {
        evaluator.bind(name, value, Basis::empty());
    }
    evaluator.value_of(template);
    samples.take()
}

/// The attributes or keys of a value, each with its value and where it is declared or written.
pub(super) fn members(of: &Value) -> Vec<(smol_str::SmolStr, Value, Span)> {
    let likeness = of.likeness();
    let marks = of.marks | likeness.marks;
    likeness
        .named_entries()
        .map(|entry| (entry.key.clone(), entry.value.clone().marked(marks), entry.key_origin))
        .collect()
}

impl Cursor<'_> {
    /// The members that may be shown. A secret's keys are secret too, unless a type or plain code names them.
    pub(super) fn public_members(&self, of: &Value) -> Vec<(smol_str::SmolStr, Value, Span)> {
        let mut found = members(of);
        if of.is_secret() || of.likeness().is_secret() {
            let declared = of.public_type();
            found.retain(|(name, _, written)| declared.field(name).is_some() || self.is_in_plain_code(name, *written));
        }
        found
    }

    fn is_in_plain_code(&self, name: &str, written: Span) -> bool {
        if !written.is_in_a_file() || FileKind::of(&path_of(written.file)) != FileKind::Configuration {
            return false;
        }
        let file = self.snapshot.source(&path_of(written.file));
        file.syntax.text.get(written.range()).is_some_and(|text| text.trim_matches('"') == name)
            && !self.snapshot.secret_spans(&file).iter().any(|secret| secret.contains(written))
    }
}

/// A scope that has no names, and passes what the evaluator sees on to a function.
pub(super) struct Observer<F>(pub F);

impl<F: Fn(Event)> Scope for Observer<F> {
    fn resolve(&self, reference: &Reference) -> Result<Resolved, String> {
        Constants.resolve(reference)
    }

    fn observe(&self, event: Event) {
        self.0(event);
    }
}

impl<F> Files for Observer<F> {}
