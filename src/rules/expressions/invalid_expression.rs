use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, wrapping};
use crate::eval::functions::{self, CallError};
use crate::eval::{EvalError, EvalErrorKind};
use crate::rules::support::eval_errors::Topic;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::ExprKind;
use crate::value::Value;

pub static RULE: Rule = Rule {
    code: Code::new("invalid-expression", Severity::Error),
    summary: "An expression that fails to evaluate",
    page: "Wrong operands or arguments, an unknown function, branches with no common type, and the like. It is
an error if it fails whatever the inputs, and a warning if it fails for a call or with the inputs
that the message names. `try`, `can` and dead branches absorb it, as in Terraform.",
    example: Some(Example {
        wrong: r#"
            output "name" {
              value = "app-" + "logs"
            }
        "#,
        right: r#"
            output "name" {
              value = join("-", ["app", "logs"])
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    found.extend(
        context.eval_errors_about(Topic::Other).map(|(eval_error, diagnostic)| refine(context, eval_error, diagnostic)),
    );
}

fn refine(context: &Context, eval_error: &EvalError, diagnostic: Diagnostic) -> Diagnostic {
    let is_removed = |name: &str| matches!(name, "list" | "map");
    match &eval_error.kind {
        EvalErrorKind::UnknownFunction(name) | EvalErrorKind::Call { name, .. } if is_removed(name) => {
            let diagnostic = diagnostic.help(if name == "list" { "write `[a, b]`" } else { "write `{ a = b }`" });
            if context.module().needs_old_terraform() { diagnostic.at_most(Severity::Hint) } else { diagnostic }
        }
        EvalErrorKind::UnknownFunction(name) => {
            diagnostic.suggest_closest(eval_error.span, name, functions::all().map(|function| function.name))
        }
        EvalErrorKind::Branches(branches) => {
            branches.iter().zip(branches.iter().rev()).fold(diagnostic, |diagnostic, (own, other)| {
                matching_emptiness(context, eval_error, diagnostic, own, other)
            })
        }
        EvalErrorKind::AmbiguousKey => {
            diagnostic.fix(FixKind::Unsafe, "Evaluate the key", wrapping(eval_error.span, "(", ")"))
        }
        EvalErrorKind::Call { name, error: CallError::Argument(0, _), arguments }
            if matches!(name.as_str(), "merge" | "max" | "min")
                && arguments.len() == 1
                && arguments[0].ty().is_sequence() =>
        {
            diagnostic.fix(
                FixKind::Unsafe,
                "Pass the elements with `...`",
                [Edit::replace(eval_error.span.after(), "...")],
            )
        }
        _ => diagnostic,
    }
}

/// `[]` beside a map, or `{}` beside a list, can only mean the other kind of nothing.
fn matching_emptiness(
    context: &Context,
    eval_error: &EvalError,
    diagnostic: Diagnostic,
    own: &Value,
    other: &Value,
) -> Diagnostic {
    let written = if eval_error.span.contains(own.origin) { context.expr_at(own.origin) } else { None };
    let meant = match written.map(|expr| expr.kind) {
        Some(ExprKind::Tuple(items)) if items.is_empty() && other.ty().is_mapping() => "{}",
        Some(ExprKind::Object(items)) if items.is_empty() && other.ty().is_sequence() => "[]",
        _ => return diagnostic,
    };
    diagnostic.help(format!("write `{meant}`")).fix(
        FixKind::Safe,
        format!("Change to `{meant}`"),
        [Edit::replace(own.origin, meant)],
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn branches_with_no_common_type() {
        check_fix(
            &RULE,
            r#"
            variable "limits" { type = map(number) }
            output "a" { value = var.limits != null ? var.limits : [] }
            #                                         ^ error: no common type
            "#,
            r#"
            variable "limits" { type = map(number) }
            output "a" { value = var.limits != null ? var.limits : {} }
            "#,
        );
    }

    #[test]
    fn absorbed_failures_are_silent() {
        check(
            &RULE,
            r#"
            output "a" { value = [try(1 + "x", 0), can(upper([])), false ? 1 + "x" : 0, uper("a")] }
            #                                                                           ^ error: did you mean `upper`
            "#,
        );
    }

    #[test]
    fn what_fails_for_one_caller_is_reported_there() {
        check(
            &RULE,
            r#"
            module "a" {
              source = "./a"
              size   = "big"
            #          ^ warning: this happens in module.a
            }
            #- a/main.tf
            variable "size" {}
            output "next" { value = var.size + 1 }
            "#,
        );
    }

    #[test]
    fn a_resource_or_else_its_data_source() {
        check(
            &RULE,
            r#"
            variable "create" { type = bool }
            resource "google_kms_key_ring" "a" { count = var.create ? 1 : 0 }
            data "google_kms_key_ring" "a" { count = var.create ? 0 : 1 }
            output "a" { value = var.create ? google_kms_key_ring.a[0] : data.google_kms_key_ring.a[0] }
            "#,
        );
    }

    #[test]
    fn a_type_that_only_terraform_knows_is_not_guessed() {
        check(
            &RULE,
            r#"
            module "remote" { source = "acme/x/aws" }
            output "a" { value = true ? { a = module.remote.list, b = [1] } : {} }
            "#,
        );
    }

    #[test]
    fn what_functions_take_depends_on_the_release() {
        check(
            &RULE,
            r#"
            terraform { required_version = "~> 1.15.0" }
            output "a" { value = contains(["a"], null) }
            #                                    ^ error: must not be null
            #- locked/main.tf
            output "a" { value = [contains(["a"], null), cidrsubnets("fd00::/16", 40)] }
            #                                                                     ^ error: from 1 to 32 bits
            #- locked/tfsight.hcl
            dialect = "terraform"
            #- tofu/main.tofu
            resource "terraform_data" "a" {
              count = contains(["a", null], tostring(null)) ? yamldecode("<<: [{a: 1}, {a: 2}]").a : -1
              input = [cidrsubnets("fd00::/16", 40), assumestringprefix("ab", "a"), assumeequal("1", 1)]
              lifecycle { prevent_destroy = "maybe" }
            #                               ^ error: cannot be `prevent_destroy`
            }
            output "a" { value = assumelistlengthmax([1, 2], 1) }
            #                                        ^ error: does not hold
            output "b" { value = assumenotnull(tostring(null)) }
            #                                  ^ error: does not hold
            "#,
        );
    }
}
