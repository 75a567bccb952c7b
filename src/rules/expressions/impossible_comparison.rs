mod texts;

use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{BinaryOp, ExprKind, Span};
use crate::value::{Type, Value};

pub static RULE: Rule = Rule {
    code: Code::new("impossible-comparison", Severity::Warning),
    summary: "An `==` between values that are never equal",
    page: r#"`==` converts nothing, so a list never equals `[]`, a map never `{}`, and a bool never `"true"`. The
fix compares the length, or writes the literal in the right type.

A written string is also reported if the other side can never be it: a template whose fixed text differs, a variable
whose validation refuses it, or a name that it would match only if `*` were a wildcard."#,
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
    checks: &[Check::Alone(check), Check::Run(texts::check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for [left, right] in &context.run.observations.comparisons {
        found.extend(check_comparison(context, left, right).or_else(|| check_comparison(context, right, left)));
    }
}

/// Gives `None` in a chain of comparisons.
fn operator_at(context: &Context, whole: Span) -> Option<BinaryOp> {
    context.with_exprs_around(whole, |exprs| match &exprs.last()?.kind {
        ExprKind::Binary(_, rest) if rest.len() == 1 => Some(rest[0].0),
        _ => None,
    })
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
    let is_equal = operator_at(context, whole)? == BinaryOp::Equal;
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
            let test = context.length_test(*typed_span, is_equal);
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
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_text_that_no_template_gives() {
        check(
            &RULE,
            r#"
            variable "a" { type = string }
            locals {
              name  = "${var.a}-logs"
              names = [for stage in ["live", "test"] : "${stage}-logs"]
            }
            output "a" { value = [local.name == "live", local.name == "live-logs", local.name != ""] }
            #                     ^ warning: never gives "live"
            output "b" { value = [for name in local.names : [name != "live", name == "demo-logs"]] }
            #                                                ^ warning: always true
            output "c" { value = [for name in concat(local.names, [var.a]) : name == "live"] }
            output "d" { value = [for name in ["test"] : name == "live"] }
            "#,
        );
    }

    #[test]
    fn a_modules_output_in_a_root_unless_an_input_decides() {
        check(
            &RULE,
            r#"
            terraform {
              backend "local" {}
            }
            variable "more" { default = [] }
            module "a" {
              source = "./a"
              name   = "live"
            }
            resource "terraform_data" "a" {
              for_each = toset([module.a.group])
              input    = each.value == "live"
            #            ^ warning: never gives "live"
            }
            resource "terraform_data" "b" {
              for_each = toset(concat([module.a.group], var.more))
              input    = each.value == "live"
            }
            #- a/main.tf
            variable "name" {}
            resource "aws_cloudwatch_log_group" "a" { name = "${var.name}-logs" }
            output "group" { value = aws_cloudwatch_log_group.a.name }
            "#,
        );
    }

    #[test]
    fn a_text_that_the_validation_refuses() {
        check(
            &RULE,
            r#"
            variable "stage" {
              validation { condition = var.stage != "demo" && contains(["test", "production"], var.stage) }
            }
            variable "disk" {
              type = object({ kind = string, name = string })
              validation { condition = can(regex("^[a-z]+$", var.disk.name)) && var.disk.kind != "tape" }
            }
            output "a" { value = [var.stage == "prod", var.stage == "test", var.disk.kind == "SSD"] }
            #                     ^ warning: did you mean `production`
            output "b" { value = var.disk.kind == "tape" }
            #                    ^ warning: refuses "tape"
            "#,
        );
    }

    #[test]
    fn a_star_that_is_no_wildcard() {
        check(
            &RULE,
            r#"
            variable "a" { type = string }
            output "a" { value = [for name in ["web-1", "db"] : [name == "web-*", name == "mail-*", var.a == "web-*"]] }
            #                                                    ^ warning: not as a wildcard
            "#,
        );
    }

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
