use linkme::distributed_slice;

use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, REGISTRY, Rule};
use crate::syntax::{BinaryOp, ExprKind, Span};
use crate::value::{Type, Value};

#[distributed_slice(REGISTRY)]
pub static RULE: Rule = Rule {
    code: Code::new("impossible-comparison", Severity::Warning),
    summary: "An `==` between types that are never equal",
    page: r#"`==` converts nothing, so a list never equals `[]`, a map never `{}`, and a bool never `"true"`. The
fix compares the length, or writes the literal in the right type."#,
    example: Some(Example {
        wrong: r#"
            variable "recipients" {
              type = list(string)
            }
            resource "aws_sns_topic" "alerts" {
              count = var.recipients == [] ? 0 : 1
            }
        "#,
        right: r#"
            variable "recipients" {
              type = list(string)
            }
            resource "aws_sns_topic" "alerts" {
              count = length(var.recipients) == 0 ? 0 : 1
            }
        "#,
    }),
    checks: &[Check::Alone(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for [left, right] in &context.run.observations.comparisons {
        found.extend(check_comparison(context, left, right).or_else(|| check_comparison(context, right, left)));
    }
}

fn check_comparison(
    context: &Context,
    (typed_span, typed): &(Span, Value),
    (literal_span, literal): &(Span, Value),
) -> Option<Diagnostic> {
    let ty = typed.ty();
    let other = literal.ty();
    // The elements of a tuple may each have another type, so a known primitive proves nothing.
    let is_fixed = !typed.is_known() && !ty.is_dynamic() || ty.element().is_some();
    let differs = ty.kind() != other.kind() || literal.length() == Some(0) && !ty.fields().is_empty();
    if !is_fixed
        || !differs
        || other.is_dynamic()
        || literal.is_null()
        || !literal.is_known() && (!ty.is_primitive() || !other.is_primitive())
    {
        return None;
    }
    let whole =
        if typed_span.start < literal_span.start { typed_span.to(*literal_span) } else { literal_span.to(*typed_span) };
    let is_equal = context.with_exprs_around(whole, |exprs| {
        if let ExprKind::Binary(_, rest) = &exprs.last()?.kind {
            (rest.len() == 1).then(|| rest[0].0 == BinaryOp::Equal)
        } else {
            None
        }
    })?;
    let diagnostic = Diagnostic::warning(
        whole,
        format!(
            "this is always {}: {} never equals {}",
            !is_equal,
            ty.in_words(),
            if literal.is_known() { format!("the {} {}", other.kind(), literal.brief()) } else { other.in_words() }
        ),
    );
    let is_written = literal.origin == *literal_span;
    Some(match (&ty, literal.convert(&ty)) {
        (Type::List(_) | Type::Set(_) | Type::Map(_), _) if literal.length() == Some(0) => {
            let test = format!("length({}) {} 0", context.text(*typed_span), if is_equal { "==" } else { ">" });
            diagnostic.help(format!("write `{test}`")).fix(
                FixKind::Unsafe,
                "Compare its length",
                [Edit::replace(whole, test)],
            )
        }
        (Type::List(_) | Type::Set(_) | Type::Map(_), Ok(_)) => diagnostic.fix(
            FixKind::Unsafe,
            format!("Make it a {}", ty.kind()),
            crate::diagnostic::wrapping(*literal_span, &format!("to{}(", ty.kind()), ")"),
        ),
        (_, Ok(meant)) if is_written && ty.is_primitive() && meant.marks.is_empty() => {
            diagnostic.suggest(*literal_span, &meant.to_string(), &meant.to_string())
        }
        _ => diagnostic,
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn a_list_and_the_empty_tuple() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = list(string) }
            output "a" { value = var.a != [] }
            #                    ^ warning: always true
            "#,
            r#"
            variable "a" { type = list(string) }
            output "a" { value = length(var.a) > 0 }
            "#,
        );
    }

    #[test]
    fn a_bool_and_a_string() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = bool }
            variable "b" {}
            output "a" { value = [var.a == "true", var.b == [], var.a == null, [for x in [1, "a"] : x == "a"]] }
            #                     ^ warning: always false
            "#,
            r#"
            variable "a" { type = bool }
            variable "b" {}
            output "a" { value = [var.a == true, var.b == [], var.a == null, [for x in [1, "a"] : x == "a"]] }
            "#,
        );
    }
}
