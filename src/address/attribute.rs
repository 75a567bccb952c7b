//! Paths that lead to a part of a value, as in `tags["Name"]` or `rule[0].filter`.

use crate::syntax::{Expr, ExprKind, Span, StepKind};
use crate::value::{PathStep, Type, Value};

pub type AttributePath = Vec<PathStep>;

/// An attribute path in the configuration, such as an entry of `ignore_changes`.
pub struct WrittenPath {
    /// There is at least one step.
    pub steps: AttributePath,
    /// Where each step is written.
    pub spans: Vec<Span>,
}

impl WrittenPath {
    /// Gives `None` unless the expression is a reference whose keys are all constants.
    pub fn parse(expr: &Expr) -> Option<WrittenPath> {
        let ExprKind::Reference(reference) = &expr.kind else {
            return None;
        };
        let mut steps = vec![PathStep::Key(reference.root.text.clone())];
        let mut spans = vec![reference.root.span];
        for step in &reference.steps {
            let (step, span) = match &step.kind {
                StepKind::Attribute(name) => (PathStep::Key(name.text.clone()), name.span),
                StepKind::Index(key) => (path_step(&crate::eval::constant(key).0)?, key.span),
                StepKind::Splat(_) => return None,
            };
            steps.push(step);
            spans.push(span);
        }
        Some(WrittenPath { steps, spans })
    }

    pub fn starts_with(&self, name: &str) -> bool {
        matches!(&self.steps[0], PathStep::Key(first) if first == name)
    }
}

/// The step that `[key]` takes, if the key is known.
pub fn path_step(key: &Value) -> Option<PathStep> {
    match key.as_i64().map(usize::try_from) {
        Some(Ok(index)) => Some(PathStep::Index(index)),
        _ => key.convert(&Type::String).ok()?.as_text().cloned().map(PathStep::Key),
    }
}

pub fn value_at<'v>(value: &'v Value, path: &[PathStep]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, step| match step {
        PathStep::Key(key) => value.get(key),
        PathStep::Index(index) => value.items()?.get(*index),
    })
}
