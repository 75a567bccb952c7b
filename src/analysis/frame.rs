//! Evaluation in one module instance, which reports its errors to the run.

use super::engine::{Engine, Evaluated, InstanceState};
use super::repetition::RepetitionData;
use super::scope::ModuleScope;
use super::*;
use crate::eval::{Basis, Evaluator};
use crate::model::Existence;

pub(super) struct Frame<'f> {
    pub engine: &'f Engine<'f>,
    pub instance: &'f InstanceState,
    pub scope: &'f ModuleScope<'f>,
    pub evaluator: Evaluator<'f>,
    pub existence: Existence,
    /// Terraform evaluates nothing in a `dynamic` block until that has an element.
    pub in_placeholder_block: bool,
}

impl Frame<'_> {
    pub fn evaluate(&mut self, expr: &Expr) -> Evaluated {
        self.with_evaluator(|evaluator| evaluator.evaluate(expr))
    }

    pub fn with_evaluator<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        let allowed = if self.engine.loader.is_cancelled() { 0 } else { self.engine.steps_left.get() };
        self.evaluator.steps_left = allowed;
        let result = work(&mut self.evaluator);
        self.engine.steps_left.update(|left| left.saturating_sub(allowed - self.evaluator.steps_left));
        for eval_error in self.evaluator.take_errors() {
            self.report(eval_error.span, eval_error.basis, RunErrorKind::Expression(eval_error));
        }
        result
    }

    /// Counts work against the run's steps; false if it is past their limit.
    pub fn spend(&mut self, steps: usize, span: Span) -> bool {
        self.with_evaluator(|evaluator| evaluator.spend(steps, span))
    }

    pub fn report(&self, span: Span, basis: Basis, kind: RunErrorKind) {
        let basis = if self.in_placeholder_block { basis | Basis::PLACEHOLDER } else { basis };
        let error = RunError { module_instance: self.instance.id, existence: self.existence, span, basis, kind };
        self.engine.note(error);
    }

    /// Runs `work` for one instance of a block.
    pub fn repeating<T>(&mut self, repeat: &RepetitionData, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.evaluator.bindings.len();
        let existence = self.existence;
        self.evaluator.bindings.extend(repeat.binding.clone());
        self.existence = existence.max(repeat.existence);
        let result = work(self);
        self.evaluator.bindings.truncate(outer);
        self.existence = existence;
        result
    }
}
