use crate::analysis::RunErrorKind;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("cycle", Severity::Error),
    summary: "Values that need each other",
    page: "Two modules may feed each other, as long as no variable, local, resource or output ends up needing
itself. The related places follow the cycle.",
    example: Some(Example {
        wrong: r#"
            locals {
              name = "${local.team}-api"
              team = upper(local.name)
            }
        "#,
        right: r#"
            locals {
              name = "${local.team}-api"
              team = "video"
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

const MAX_RELATED: usize = 20;

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for error in &context.run.errors {
        if let RunErrorKind::Cycle(nodes) = &error.kind {
            let diagnostic = Diagnostic::error(error.span, error.kind.to_string()).caused_at(error.span);
            found.push(
                nodes
                    .iter()
                    .take(MAX_RELATED)
                    .fold(diagnostic, |diagnostic, (name, span)| diagnostic.related(*span, format!("`{name}`"))),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn among_locals() {
        check(
            &RULE,
            r#"
            locals {
              a = local.b
            # ^ error: local.a → local.b → local.a
              b = false ? local.a : 1
            }
            "#,
        );
    }

    #[test]
    fn modules_may_feed_each_other() {
        check(
            &RULE,
            r#"
            module "a" {
              source = "./m"
              peer   = module.b.id
            }
            module "b" {
              source = "./m"
              peer   = module.a.id
            }
            #- m/main.tf
            variable "peer" {}
            output "id" { value = "x" }
            output "echo" { value = var.peer }
            "#,
        );
    }
}
