use super::Preset;
use super::walk::visit_exprs;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::support::templates::only_interpolation;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::ExprKind;

pub static RULE: Rule = Rule {
    code: Code::new("lone-interpolation", Severity::Warning),
    summary: "An expression with a needless `\"${…}\"` around it",
    page: r#"[`deprecated`](#deprecated) gives a hint where that is all of an argument. This rule also looks inside lists, objects
and calls. The fix is safe."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              lone-interpolation = "warning"
            }
            #- main.tf
            variable "name" {}
            output "names" {
              value = ["${var.name}"]
            }
        "#,
        right: r#"
            variable "name" {}
            output "names" {
              value = [var.name]
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    visit_exprs(context.module(), &mut |expr, outer| {
        let Some(inner) = only_interpolation(expr) else { return };
        if context.json_file(expr.span.file).is_some() {
            return;
        }
        let text = match outer.map(|outer| &outer.kind) {
            // A bare name would be taken for the key itself.
            Some(ExprKind::Object(items)) if items.iter().any(|item| item.key.span == expr.span) => {
                format!("({})", context.text(inner.span))
            }
            None | Some(ExprKind::Object(_) | ExprKind::Tuple(_) | ExprKind::Call(_)) => context.text(inner.span),
            Some(_) => context.operand(inner),
        };
        found.push(context.needless_template(Severity::Warning, expr, text));
    });
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn a_key_gets_parentheses() {
        check_fix(
            &RULE,
            r#"
            locals {
              a = { "${local.b}" = "x${local.b}" }
            #       ^ warning
            }
            "#,
            r#"
            locals {
              a = { (local.b) = "x${local.b}" }
            }
            "#,
        );
    }

    #[test]
    fn an_index_after_a_splat_stays_outside_it() {
        check_fix(
            &RULE,
            r#"
            output "a" { value = "${var.a[*].id}"[0] }
            #                    ^ warning: on its own
            "#,
            r#"
            output "a" { value = (var.a[*].id)[0] }
            "#,
        );
    }
}
