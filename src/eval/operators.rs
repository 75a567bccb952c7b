//! Unary and binary operators, and the conditional.

use super::{Basis, EvalErrorKind, Evaluator, Event, Features, lengths};
use crate::syntax::{BinaryOp, Conditional, Expr, Span, UnaryOp};
use crate::value::{Data, Type, Unknown, Value, unify};

impl Evaluator<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: &Expr) -> Value {
        let ty = if operator == UnaryOp::Not { Type::Bool } else { Type::Number };
        let value = self.operand(operand, &ty, "an operand");
        let result = match (value.as_bool(), value.as_number()) {
            (Some(truth), _) => Value::bool(!truth),
            (_, Some(number)) => Value::number(number.negated()),
            _ => Unknown::strict(operator, ty, [&value]).not_null().into(),
        };
        result.marked(value.marks)
    }

    pub(super) fn binary(&mut self, first: &Expr, rest: &[(BinaryOp, Expr)]) -> Value {
        let start = self.eval_errors.len();
        let mut left = self.value_of(first);
        let mut span = first.span;
        for (operator, operand) in rest {
            left = match operator {
                BinaryOp::And | BinaryOp::Or => self.logic(*operator, (left, span), operand, start),
                BinaryOp::Equal | BinaryOp::NotEqual => self.equality(*operator, (left, span), operand),
                _ => self.arithmetic(*operator, (left, span), operand),
            };
            span = span.to(operand.span);
        }
        left
    }

    fn equality(&mut self, operator: BinaryOp, (left, span): (Value, Span), operand: &Expr) -> Value {
        let right = self.value_of(operand);
        self.scope.observe(Event::Compared { operands: [(span, &left), (operand.span, &right)], basis: self.basis });
        self.charge_for_a_walk(left.bytes().min(right.bytes()));
        let result = match left.equals(&right) {
            Some(equal) => Value::bool(equal == (operator == BinaryOp::Equal)),
            None => Unknown::derived(operator, Type::Bool, [&left, &right]).not_null().into(),
        };
        result.marked(left.deep_marks() | right.deep_marks())
    }

    fn arithmetic(&mut self, operator: BinaryOp, (left, span): (Value, Span), operand: &Expr) -> Value {
        use BinaryOp::*;
        let left = self.require(left, span, &Type::Number, "an operand");
        let right = self.operand(operand, &Type::Number, "an operand");
        let whole = span.to(operand.span);
        let result = match (left.as_number().zip(right.as_number()), operator) {
            (None, Add | Subtract | Multiply | Divide | Modulo) => {
                Unknown::strict(operator, Type::Number, [&left, &right]).not_null().into()
            }
            (None, _) => Unknown::strict(operator, Type::Bool, [&left, &right]).not_null().into(),
            (Some((a, b)), Add) => self.number(a.plus(b), whole),
            (Some((a, b)), Subtract) => self.number(a.minus(b), whole),
            (Some((a, b)), Multiply) => self.number(a.times(b), whole),
            (Some((a, b)), Divide) => self.number(a.divided_by(b), whole),
            (Some((a, b)), Modulo) => self.number(a.modulo(b), whole),
            (Some((a, b)), Less) => Value::bool(a.compare(b).is_lt()),
            (Some((a, b)), Greater) => Value::bool(a.compare(b).is_gt()),
            (Some((a, b)), LessOrEqual) => Value::bool(a.compare(b).is_lt() || a == b),
            (Some((a, b)), _) => Value::bool(a.compare(b).is_gt() || a == b),
        };
        result.marked(left.marks | right.marks)
    }

    /// The side that decides the result absorbs the other's errors. The left side's begin at `start`.
    fn logic(&mut self, operator: BinaryOp, (left, span): (Value, Span), operand: &Expr, start: usize) -> Value {
        let middle = self.eval_errors.len();
        let decisive = operator == BinaryOp::Or;
        let guarded = self.guarded;
        let absorbing = self.absorbing;
        self.guarded |= left.as_bool() != Some(!decisive);
        self.absorbing |= left.as_bool() == Some(decisive);
        let right = self.value_of(operand);
        (self.guarded, self.absorbing) = (guarded, absorbing);
        let marks = left.marks | right.marks;
        let [left, right] = match [left.convert(&Type::Bool), right.convert(&Type::Bool)] {
            [Ok(left), Ok(right)] => [left, right],
            [left, right] => {
                for (error, span) in [(left.err(), span), (right.err(), operand.span)] {
                    error.map(|error| self.fail(span, EvalErrorKind::WrongType { role: "an operand", error }));
                }
                return Value::opaque(Type::Bool);
            }
        };
        // Null counts as false here, and fails only where nothing else decides.
        let decides = |side: &Value| side.is_known() && (side.as_bool() == Some(true)) == decisive;
        let result = if decides(&left) {
            self.short_circuit(middle..self.eval_errors.len());
            Value::bool(decisive)
        } else if decides(&right) {
            self.short_circuit(start..middle);
            Value::bool(decisive)
        } else if left.is_known() && right.is_known() {
            self.require(left, span, &Type::Bool, "an operand");
            self.require(right, operand.span, &Type::Bool, "an operand");
            Value::bool(!decisive)
        } else {
            if !left.is_known() && start == middle {
                self.note_failures_if_taken(middle);
                self.short_circuit(middle..self.eval_errors.len());
            } else if !right.is_known() && self.eval_errors.len() == middle {
                // The right side may yet decide, and absorb the left's error.
                self.short_circuit(start..middle);
            }
            Unknown::derived(operator, Type::Bool, [&left, &right]).not_null().into()
        };
        result.marked(marks)
    }

    /// Takes out the errors of a side that may not be needed, if this release does so.
    fn short_circuit(&mut self, eval_errors: std::ops::Range<usize>) {
        if self.scope.features().contains(Features::SHORT_CIRCUIT) {
            self.eval_errors.drain(eval_errors);
        } else {
            self.eval_errors[eval_errors].iter_mut().for_each(|eval_error| eval_error.basis |= Basis::BOTH_SIDES);
        }
    }

    pub(super) fn conditional(&mut self, conditional: &Conditional) -> Value {
        let condition = self.operand(&conditional.condition, &Type::Bool, "a condition");
        let taken = condition.as_bool();
        let mut branch = |expr: &Expr, when: bool| self.branch(&condition, when, |evaluator| evaluator.value_of(expr));
        let branches = [branch(&conditional.then, true), branch(&conditional.otherwise, false)];
        let is_structure = |value: &Value| matches!(value.data, Data::Tuple(_) | Data::Object(_));
        let has_gap = |(value, failed): &(Value, bool)| value.has_untyped_gap() && !failed;
        if branches.iter().any(has_gap) && branches.iter().any(|(value, _)| is_structure(value)) {
            self.basis |= Basis::LOOSE_TYPE;
        }
        // What has failed has no type for Terraform either, so the branches are converted as they are.
        let is_typed_but_for_failures = |(value, failed): &(Value, bool)| {
            !value.has_untyped_gap() || *failed && value.find_unknown(|unknown| unknown.term.is_some()).is_none()
        };
        let has_same_types_as_terraform = branches.iter().all(is_typed_but_for_failures);
        let [(then, _), (otherwise, _)] = branches;
        // Where one branch reads an instance, the other's often does not exist, and so has no type.
        if self.basis.contains(Basis::PLANNED | Basis::PLACEHOLDER)
            && taken.is_none()
            && then.ty() != otherwise.ty()
            && [&then, &otherwise].iter().all(|value| !value.is_known() && !value.ty().is_primitive())
        {
            return undecided(&condition, Type::Dynamic, [&then, &otherwise])
                .marked(condition.marks | then.marks | otherwise.marks);
        }
        self.charge_for_a_walk(conversion_bytes(&then, &otherwise));
        let marks = condition.marks | then.marks | otherwise.marks;
        let span = conditional.then.span.to(conditional.otherwise.span);
        let Some(ty) = common_type(&then, &otherwise, has_same_types_as_terraform) else {
            return self.fail(span, EvalErrorKind::Branches([then, otherwise]));
        };
        let result = match taken {
            Some(truth) => match (if truth { &then } else { &otherwise }).convert(&ty) {
                Ok(result) => result,
                Err(_) => self.fail(span, EvalErrorKind::Branches([then, otherwise])),
            },
            None => {
                let result = undecided(&condition, ty, [&then, &otherwise]);
                if result.is_known() && !result.is_wholly_known() {
                    self.basis |= Basis::PLANNED;
                }
                self.resembling(result, || vec![then, otherwise])
            }
        };
        result.marked(marks)
    }
}

/// Branches of one type need no look at their contents.
fn conversion_bytes(then: &Value, otherwise: &Value) -> usize {
    if then.is_null() || otherwise.is_null() || then.ty() == otherwise.ty() {
        0
    } else {
        then.bytes() + otherwise.bytes()
    }
}

/// Dynamic where the branches are to be left as they are.
fn common_type(then: &Value, otherwise: &Value, has_same_types_as_terraform: bool) -> Option<Type> {
    let types = [then.ty(), otherwise.ty()];
    match &types {
        [Type::Dynamic, ty] if then.is_null() && then.marks.is_empty() => Some(ty.clone()),
        [ty, Type::Dynamic] if otherwise.is_null() && otherwise.marks.is_empty() => Some(ty.clone()),
        [Type::Dynamic, _] | [_, Type::Dynamic] => Some(Type::Dynamic),
        [a, b] if a == b => Some(a.clone()),
        // A type that Terraform knows and tfsight does not could change the outcome.
        [a, b]
            if (then.has_untyped_gap() || otherwise.has_untyped_gap())
                && a.is_mapping() == b.is_mapping()
                && a.is_sequence() == b.is_sequence() =>
        {
            let unified = if has_same_types_as_terraform { unify(&types) } else { None };
            Some(unified.unwrap_or(Type::Dynamic))
        }
        _ => unify(&types),
    }
}

fn undecided(condition: &Value, ty: Type, branches: [&Value; 2]) -> Value {
    let [then, otherwise] = branches;
    let pending = condition.as_unknown().is_some_and(Unknown::is_after_apply);
    if then.is_null() && otherwise.is_null() {
        return Value::null(ty);
    } else if then.is_wholly_known() && then == otherwise && (!pending || ty == Type::Number) {
        return then.clone();
    }
    let either = |then: &Value, otherwise: &Value| undecided(condition, then.ty(), [then, otherwise]);
    if !pending && let Some(sized) = lengths::of_either(branches, &ty, either) {
        return sized;
    }
    let term = Unknown::derived("if", Type::Dynamic, [condition, then, otherwise]).term;
    let not_null =
        branches.iter().all(|branch| branch.as_unknown().map_or(!branch.is_null(), |unknown| unknown.not_null));
    let is_empty = |branch: &Value| branch.is_null() || branch.length() == Some(0);
    let element = match (is_empty(then), is_empty(otherwise)) {
        (true, false) => otherwise.as_unknown(),
        (false, true) => then.as_unknown(),
        _ => None,
    };
    let element = element.and_then(|unknown| unknown.element.clone());
    Unknown { term, not_null, element, ..Unknown::derived((), ty, [condition]) }.into()
}
