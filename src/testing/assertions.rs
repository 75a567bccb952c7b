//! A run's `assert` blocks, and what a failed one shows.

use super::doubt;
use super::stops::shown_text;
use super::variables::message_for;
use crate::analysis::{Inspected, Inspector};
use crate::config::SourceFile;
use crate::diagnostic::Diagnostic;
use crate::eval::{Basis, Binding, free_references};
use crate::model::values::has_after_apply_part;
use crate::syntax::{BinaryOp, Block, Expr, ExprKind, Reference, Span, TemplatePart};
use crate::value::{Type, Unknown, Value};

const VALUE_WIDTH: usize = 400;
const MAX_VALUES_SHOWN: usize = 6;

pub(super) enum Verdict {
    Holds,
    /// The later runs go on.
    Fails(Diagnostic),
    /// An error, after which Terraform skips the later runs; or a doubt.
    Problem(Diagnostic),
}

pub(super) struct Asserter<'a> {
    pub module: &'a Inspector<'a>,
    pub bindings: Vec<Binding>,
    pub file: &'a SourceFile,
    pub has_applied: bool,
    pub probe: Option<Span>,
}

impl Asserter<'_> {
    pub fn verdict_of(&self, assertion: &Block) -> Verdict {
        let argument = |name: &str| assertion.body.attribute(name).map(|argument| &argument.value);
        let (Some(condition), Some(message)) = (argument("condition"), argument("error_message")) else {
            return Verdict::Problem(Diagnostic::error(
                assertion.kind.span,
                "this needs `condition` and `error_message`",
            ));
        };
        // Terraform evaluates the message even if the condition holds.
        let [outcome, text] = [condition, message].map(|expr| self.module.evaluate(expr, &self.bindings, self.probe));
        if let Some(error) = outcome.errors.iter().chain(&text.errors).next() {
            return Verdict::Problem(message_for(error));
        }
        let holds = outcome.value.convert(&Type::Bool).ok().filter(|holds| !holds.is_null());
        let Some(holds) = holds else {
            return Verdict::Problem(Diagnostic::error(condition.span, "a condition must be true or false"));
        };
        match (holds.as_bool(), holds.as_unknown()) {
            (Some(_), _) if outcome.basis.contains(Basis::LOOSE_TYPE) => {
                Verdict::Problem(doubt(condition.span, "this depends on a conditional whose type is not known here"))
            }
            (Some(true), _) => Verdict::Holds,
            (Some(false), _) if outcome.basis.contains(Basis::DOUBTFUL_SCHEMA) => {
                Verdict::Problem(doubt(condition.span, "this fails with the schema of another version of the provider"))
            }
            (_, Some(_)) if self.holds_once_known(condition) => Verdict::Holds,
            (_, Some(unknown)) => Verdict::Problem(self.unknown(condition, unknown)),
            _ => Verdict::Fails(self.failure(condition, &text.value)),
        }
    }

    fn evaluate(&self, expr: &Expr) -> Inspected {
        self.module.evaluate(expr, &self.bindings, None)
    }

    /// A value that Terraform knows equals itself, even if it is not known here. After an apply it knows them all, and
    /// in a plan those of variables and of earlier runs.
    fn holds_once_known(&self, condition: &Expr) -> bool {
        let holds = |part: &Expr| self.evaluate(part).value.as_bool() == Some(true) || self.holds_once_known(part);
        let ExprKind::Binary(first, rest) = &condition.kind else { return false };
        match &rest[..] {
            [(BinaryOp::Equal, second)] => {
                let [left, right] = [first, second].map(|side| self.evaluate(side).value);
                let is_given = |side: &Expr| {
                    free_references(side).iter().all(|reference| matches!(reference.root.text.as_str(), "var" | "run"))
                };
                left == right
                    && (self.has_applied || !has_after_apply_part(&left) && (is_given(first) || is_given(second)))
            }
            [(BinaryOp::And, _), ..] => holds(first) && rest.iter().all(|(_, operand)| holds(operand)),
            _ => false,
        }
    }

    fn unknown(&self, condition: &Expr, unknown: &Unknown) -> Diagnostic {
        let cause = unknown.source_name().map_or("a value".into(), |name| format!("`{name}`"));
        if self.has_applied || !unknown.is_after_apply() {
            return doubt(condition.span, format!("this depends on {cause}, which is not known here"));
        }
        if self.compares_an_unknown_size(condition) {
            return doubt(condition.span, format!("this depends on {cause}, of whose size Terraform may know enough"));
        }
        let error =
            Diagnostic::error(condition.span, format!("this depends on {cause}, which is known only after apply"))
                .help(
                    "use `command = apply`, or give it a value in a mock or an override with `override_during = plan`",
                );
        if self.file.syntax.body.blocks_named("mock_provider").next().is_none() {
            return error;
        }
        error.note("this assumes Terraform, as OpenTofu's mocks give values in a plan; the setting `dialect` chooses")
    }

    /// Terraform keeps bounds for some numbers that it does not know, such as the length of a set with unknown parts.
    fn compares_an_unknown_size(&self, condition: &Expr) -> bool {
        let mut found = false;
        condition.walk(&mut |expr| {
            if let ExprKind::Binary(first, rest) = &expr.kind {
                let operands = std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
                let is_an_unknown_number = |value: Value| {
                    value.as_unknown().is_some_and(|it| it.ty == Type::Number && it.instance_attribute().is_none())
                };
                found |= operands.map(|operand| self.evaluate(operand).value).any(is_an_unknown_number);
            }
        });
        found
    }

    fn failure(&self, condition: &Expr, message: &Value) -> Diagnostic {
        let text = shown_text(message).map_or(String::new(), |text| format!(": {text}"));
        let failure = Diagnostic::error(condition.span, format!("this assertion fails{text}"));
        let parts = self.telling_parts(condition);
        let values: Vec<Value> = parts.iter().map(|(_, part)| self.evaluate(part).value).collect();
        // What a secret is compared with tells much about it.
        if values.iter().any(Value::holds_secret) {
            return Diagnostic { hides_source: true, ..failure.note("it reads a sensitive value, so none is shown") };
        }
        let shown = parts.iter().zip(&values).take(MAX_VALUES_SHOWN);
        let failure = shown.fold(failure, |failure, ((name, _), value)| {
            failure.note(format!("{name} is {}", value.one_line(VALUE_WIDTH)))
        });
        match &values[..] {
            [left, right] if left.ty() != right.ty() && right.convert(&left.ty()).is_ok_and(|right| right == *left) => {
                let [left, right] = [left, right].map(|side| side.ty().in_words());
                failure.help(format!("only the types differ, as one is {left} and the other {right}"))
            }
            _ => failure,
        }
    }

    /// The two sides of the comparison that makes a condition false, or else the values that it reads.
    fn telling_parts(&self, condition: &Expr) -> Vec<(String, Expr)> {
        match &condition.kind {
            ExprKind::Parens(inner) => return self.telling_parts(inner),
            // JSON has each condition in a template.
            ExprKind::Template(template) if let [TemplatePart::Interpolation(inner, _)] = &template.parts[..] => {
                return self.telling_parts(inner);
            }
            ExprKind::Binary(first, rest) => match &rest[..] {
                [(BinaryOp::And, _), ..] => {
                    let mut operands = std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
                    if let Some(cause) = operands.find(|it| self.evaluate(it).value.as_bool() == Some(false)) {
                        return self.telling_parts(cause);
                    }
                }
                [(operator, second)] if *operator != BinaryOp::Or => {
                    return vec![
                        ("the left side".into(), (**first).clone()),
                        ("the right side".into(), second.clone()),
                    ];
                }
                _ => {}
            },
            _ => {}
        }
        let mut parts: Vec<(String, Expr)> = Vec::new();
        for reference in free_references(condition) {
            let expr = as_expr(reference);
            let name = format!("`{}`", self.file.syntax.slice(expr.span));
            // A key may be a name that only a `for` around the reference has.
            if parts.iter().all(|(earlier, _)| *earlier != name) && self.evaluate(&expr).errors.is_empty() {
                parts.push((name, expr));
            }
        }
        parts
    }
}

fn as_expr(reference: &Reference) -> Expr {
    let span = reference.span_through(reference.steps.len());
    Expr { kind: ExprKind::Reference(Box::new(reference.clone())), span }
}
