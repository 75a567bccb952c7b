//! Expressions that Terraform reads before it evaluates anything.

use crate::eval::{EvalError, EvalErrorKind, constant};
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::Value;

/// The value of a constant, and its errors without those that only a limit of tfsight's has caused.
pub fn checked_constant(expr: &Expr) -> (Value, Vec<EvalError>) {
    let (value, mut errors) = constant(expr);
    errors.retain(|error| !matches!(error.kind, EvalErrorKind::PastLimit(_)));
    (value, errors)
}

/// The place of the first call of a function.
pub fn first_call(expr: &Expr) -> Option<Span> {
    let mut first = None;
    expr.walk(&mut |inner| {
        if let ExprKind::Call(_) = inner.kind {
            first.get_or_insert(inner.span);
        }
    });
    first
}
