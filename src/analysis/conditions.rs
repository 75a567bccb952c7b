//! `validation`, `precondition`, `postcondition` and `assert`.

use smol_str::SmolStr;

use super::Condition;
use super::frame::Frame;
use crate::syntax::{Block, Body};
use crate::value::{Type, Unknown, Value};

impl Frame<'_> {
    pub fn conditions(&mut self, body: &Body, kind: &str, owner: &SmolStr, subject: Option<&Value>) {
        for block in body.blocks_named(kind) {
            let Some(condition) = block.body.attribute("condition") else {
                continue;
            };
            let (outcome, basis) =
                self.with_evaluator(|evaluator| evaluator.evaluate_as(&condition.value, &Type::Bool, "a condition"));
            let holds = outcome.as_bool();
            // A message often reads what is there only when the condition fails. Terraform evaluates it all the same.
            let request = self.engine.request;
            let needed =
                holds == Some(false) || self.checks_absent() || request.probe.is_some() || request.overrides.is_some();
            let message = if needed { block.body.attribute("error_message") } else { None };
            let message = message.map_or(Value::opaque(Type::String), |message| {
                self.with_evaluator(|evaluator| evaluator.evaluate_as(&message.value, &Type::String, "a message")).0
            });
            self.engine.run.borrow_mut().conditions.push(Condition {
                module_instance: self.instance.id,
                owner: owner.clone(),
                block: block.clone(),
                holds,
                is_deferred: outcome.as_unknown().is_some_and(Unknown::is_after_apply),
                message,
                subject: subject.cloned(),
                existence: self.existence,
                basis,
            });
        }
    }

    pub fn assertions(&mut self, check: &Block) {
        let name = check.labels.first().map_or("", |label| &label.text);
        self.conditions(&check.body, "assert", &self.instance.qualify(format_args!("check.{name}")), None);
    }
}
