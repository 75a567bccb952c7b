use super::Preset;
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("missing-required-version", Severity::Warning),
    summary: "A module that does not say which Terraform it needs",
    page: r#"The fix writes `>= 1.0`. In a module that others call, [`required-version`](#required-version) then says if the module
needs more."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              missing-required-version = "warning"
            }
            #- main.tf
            terraform {}
        "#,
        right: r#"
            terraform {
              required_version = ">= 1.0"
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

const LINE: &str = "required_version = \">= 1.0\"";

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    if module.setting("required_version").is_some() || !module.is_intact() {
        return;
    }
    let named = |name: &str| module.files.iter().find(|file| file.name() == name);
    let file = ["versions.tf", "terraform.tf", "main.tf"].into_iter().find_map(named).or(module.files.first());
    let (place, edit) = match (module.blocks_named("terraform").next(), file) {
        (Some(block), _) => (header(block), context.add_item(block.body.span, LINE)),
        (None, Some(file)) => {
            let id = file.syntax.id;
            (Span::new(id, 0, 0), context.append_block(id, &format!("terraform {{\n  {LINE}\n}}")))
        }
        (None, None) => return,
    };
    let diagnostic = Diagnostic::warning(place, "this module has no `required_version`");
    found.push(diagnostic.fix(FixKind::Unsafe, "Add `required_version`", edit));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn with_no_terraform_block() {
        check_fix(
            &RULE,
            r#"
            locals {}
            #^ warning
            "#,
            r#"
            locals {}

            terraform {
              required_version = ">= 1.0"
            }
            "#,
        );
    }
}
