use super::Preset;
use crate::address::Target;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("remote-workspace", Severity::Warning),
    summary: "`terraform.workspace` with the `remote` backend, where Terraform 1.0 may run it",
    page: r#"In remote runs of Terraform 1.0, the workspace is always `default`. Require 1.1, or pass the name as a variable."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              remote-workspace = "warning"
            }
            #- main.tf
            terraform {
              required_version = ">= 1.0"
              backend "remote" {}
            }
            output "name" {
              value = terraform.workspace
            }
        "#,
        right: r#"
            terraform {
              required_version = ">= 1.1"
              backend "remote" {}
            }
            output "name" {
              value = terraform.workspace
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    if module.backend().is_none_or(|backend| backend.kind != "remote") || !module.allows_releases_before(1) {
        return;
    }
    module.visit_references(&mut |_, reference| {
        if matches!(Target::of(reference), Ok((Target::Builtin("terraform", name), _)) if name == "workspace") {
            let span = reference.span_through(1);
            let diagnostic = Diagnostic::warning(span, "in remote runs of Terraform 1.0, this is always `default`");
            found.push(diagnostic.help("require 1.1 or later"));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check;

    #[test]
    fn only_where_the_first_release_is_allowed() {
        check(
            &RULE,
            r#"
            terraform {
              required_version = ">= 0.15"
              backend "remote" {}
            }
            locals { a = terraform.workspace }
            #            ^ warning
            #- new/main.tf
            terraform {
              required_version = "~> 1.1"
              backend "remote" {}
            }
            locals { a = terraform.workspace }
            "#,
        );
    }
}
