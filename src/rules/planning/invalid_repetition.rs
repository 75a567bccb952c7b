use crate::analysis::{ExpansionError, RunErrorKind};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, wrapping};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Attribute, ExprKind};
use crate::value::{Type, Value};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-repetition", Severity::Error),
    summary: "A `count` or `for_each` that Terraform refuses",
    page: "`for_each` takes a map or a set of strings, and neither null nor anything sensitive; `count` takes a
whole number. The fixes turn a list into a set, give a null default an empty one, or take the keys
out of a sensitive map.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              for_each = ["eu", "us"]
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {
              for_each = toset(["eu", "us"])
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for error in &context.run.errors {
        let RunErrorKind::Repetition { attribute, value, kind } = &error.kind else {
            continue;
        };
        let Some(diagnostic) = context.diagnostic_for_error(
            error,
            matches!(kind, ExpansionError::Unfit(_)) && !value.is_known(),
            error.kind.to_string(),
        ) else {
            continue;
        };
        found.push(match kind {
            ExpansionError::KnownAfterApply => continue,
            ExpansionError::Null => with_empty_default(
                context,
                context.move_to_origin(diagnostic, error.module_instance, Some(value)),
                attribute,
                value,
            ),
            ExpansionError::Unfit(_) => converted(diagnostic, attribute, value),
            ExpansionError::Sensitive => {
                let (before, after) =
                    if value.ty().is_sequence() { ("nonsensitive(", ")") } else { ("toset(nonsensitive(keys(", ")))") };
                let diagnostic = diagnostic.help("if the keys are no secret, go over those and look each value up");
                diagnostic.fix(
                    FixKind::Choice,
                    "Go over the keys, in the open",
                    wrapping(attribute.value.span, before, after),
                )
            }
        });
    }
}

fn with_empty_default(context: &Context, diagnostic: Diagnostic, attribute: &Attribute, value: &Value) -> Diagnostic {
    let is_default = context
        .attribute_around(value.origin)
        .is_some_and(|written| written.name.text == "default" && matches!(written.value.kind, ExprKind::Null));
    let empty = if value.ty().is_sequence() { "[]" } else { "{}" };
    if attribute.name.text != "for_each" {
        diagnostic
    } else if is_default {
        diagnostic.fix(FixKind::Unsafe, format!("Make the default `{empty}`"), [Edit::replace(value.origin, empty)])
    } else {
        diagnostic.fix(
            FixKind::Unsafe,
            "Take null as empty",
            wrapping(attribute.value.span, "coalesce(", &format!(", {empty})")),
        )
    }
}

fn converted(diagnostic: Diagnostic, attribute: &Attribute, value: &Value) -> Diagnostic {
    let ty = value.ty();
    let span = attribute.value.span;
    match (attribute.name.text.as_str(), &ty) {
        ("for_each", Type::List(_) | Type::Tuple(_))
            if ty.children().all(|element| matches!(element, Type::String | Type::Dynamic)) =>
        {
            let kind = if ty.has_dynamic() { FixKind::Unsafe } else { FixKind::Safe };
            diagnostic.fix(kind, "Make it a set", wrapping(span, "toset(", ")"))
        }
        ("for_each", _) if ty.is_sequence() => {
            diagnostic.help("make a map with a `for` expression, keyed by what tells the elements apart")
        }
        ("count", Type::Bool) => {
            diagnostic.fix(FixKind::Safe, "Make one instance if it is true", wrapping(span, "(", ") ? 1 : 0"))
        }
        _ => diagnostic,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_list() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = list(string) }
            resource "acme_a" "a" { for_each = var.a }
            #                                  ^ error: a list of strings
            "#,
            r#"
            variable "a" { type = list(string) }
            resource "acme_a" "a" { for_each = toset(var.a) }
            "#,
        );
    }

    #[test]
    fn a_null_default() {
        check_fix(
            &RULE,
            r#"
            variable "a" {
              type    = map(string)
              default = null
            }
            resource "acme_a" "a" { for_each = var.a }
            #                                  ^ warning: with the variables' defaults
            "#,
            r#"
            variable "a" {
              type    = map(string)
              default = {}
            }
            resource "acme_a" "a" { for_each = var.a }
            "#,
        );
    }

    #[test]
    fn a_sensitive_map() {
        check(
            &RULE,
            r#"
            resource "acme_a" "a" { for_each = sensitive({ a = 1 }) }
            #                                  ^ error: sensitive
            variable "b" { sensitive = true }
            resource "acme_a" "b" { for_each = { for key, value in var.b : key => value } }
            #                                  ^ error: sensitive
            "#,
        );
    }
}
