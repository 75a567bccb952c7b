use super::Preset;
use super::walk::visit_exprs;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::ExprKind;

pub static RULE: Rule = Rule {
    code: Code::new("lookup-without-default", Severity::Warning),
    summary: "A `lookup` with no default",
    page: r#"It fails for a missing key just as an index does, and the index says so plainly. The fix is safe."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              lookup-without-default = "warning"
            }
            #- main.tf
            variable "sizes" {}
            output "size" {
              value = lookup(var.sizes, "prod")
            }
        "#,
        right: r#"
            variable "sizes" {}
            output "size" {
              value = var.sizes["prod"]
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    visit_exprs(context.module(), &mut |expr, _| {
        let ExprKind::Call(call) = &expr.kind else { return };
        let ("lookup", [map, key], false) = (call.name.text.as_str(), &call.arguments[..], call.expands_last) else {
            return;
        };
        let index = format!("{}[{}]", context.operand(map), context.text(key.span));
        let diagnostic = Diagnostic::warning(expr.span, "a `lookup` with no default is an index");
        found.push(diagnostic.help("write `map[key]`").fix(
            FixKind::Safe,
            "Use an index",
            [Edit::replace(expr.span, index)],
        ));
    });
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn two_arguments() {
        check_fix(
            &RULE,
            r#"
            locals {
              a = [lookup(true ? {} : {}, "k"), lookup({}, "k", 1)]
            #      ^ warning
            }
            "#,
            r#"
            locals {
              a = [(true ? {} : {})["k"], lookup({}, "k", 1)]
            }
            "#,
        );
    }

    #[test]
    fn no_bracket_follows_the_end_of_a_heredoc() {
        crate::rules::style::check(
            &RULE,
            r#"
            output "a" {
              value = lookup(var.a, <<EOT
            #         ^ warning: is an index
            key
            EOT
              )
            }
            "#,
        );
    }
}
