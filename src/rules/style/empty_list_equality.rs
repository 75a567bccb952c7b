use super::Preset;
use super::walk::visit_exprs;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{BinaryOp, Expr, ExprKind};

pub static RULE: Rule = Rule {
    code: Code::new("empty-list-equality", Severity::Warning),
    summary: "A comparison with `[]`",
    page: r#"`[]` is a tuple, which equals no list and no set, not even an empty one.
[`impossible-comparison`](#impossible-comparison) reports it where the type is known, and this rule everywhere."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              empty-list-equality = "warning"
            }
            #- main.tf
            variable "names" {}
            output "is_empty" {
              value = var.names == []
            }
        "#,
        right: r#"
            variable "names" {}
            output "is_empty" {
              value = length(var.names) == 0
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let is_empty = |expr: &Expr| matches!(&expr.kind, ExprKind::Tuple(items) if items.is_empty());
    visit_exprs(context.module(), &mut |expr, _| {
        let ExprKind::Binary(left, rest) = &expr.kind else { return };
        let [(operator @ (BinaryOp::Equal | BinaryOp::NotEqual), right)] = &rest[..] else { return };
        let other = match (is_empty(left), is_empty(right)) {
            (true, _) => right,
            (_, true) => left,
            _ => return,
        };
        let test = context.length_test(other.span, *operator == BinaryOp::Equal);
        let diagnostic = Diagnostic::warning(expr.span, "no list and no set equals `[]`").help("test its length");
        found.push(diagnostic.fix(FixKind::Unsafe, "Test the length", [Edit::replace(expr.span, test)]));
    });
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn either_side() {
        check_fix(
            &RULE,
            r#"
            variable "b" {}
            locals {
              a = [] != var.b
            #     ^ warning
            }
            "#,
            r#"
            variable "b" {}
            locals {
              a = length(var.b) > 0
            }
            "#,
        );
    }
}
