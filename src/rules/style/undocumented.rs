use super::Preset;
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::quote;

pub static RULE: Rule = Rule {
    code: Code::new("undocumented", Severity::Warning),
    summary: "A variable or an output with no description",
    page: r#"Callers see the description in hover and completion. The fix starts one from the name, for you to finish."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              undocumented = "warning"
            }
            #- main.tf
            output "url" {
              value = "https://example.com"
            }
        "#,
        right: r#"
            output "url" {
              description = "Where the site is served."
              value       = "https://example.com"
            }
        "#,
    }),
    checks: &[Check::Style(Preset::All, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    let variables = module.variables.iter().map(|(name, variable)| (name, &variable.block, variable.description()));
    let outputs = module.outputs.iter().map(|(name, output)| (name, &output.block, output.description()));
    for (name, block, description) in variables.chain(outputs) {
        if block.body.damaged || description.is_some_and(|text| !text.is_empty()) {
            continue;
        }
        let start = quote(&format!("The {}.", name.replace(['_', '-'], " ")));
        let edit = match block.body.attribute("description") {
            Some(empty) => Some(Edit::replace(empty.value.span, start)),
            None => context.add_item(block.body.span, &format!("description = {start}")),
        };
        let diagnostic =
            Diagnostic::warning(header(block), format!("the {} `{name}` has no description", block.kind.text));
        found.push(diagnostic.fix(FixKind::Choice, "Add a description", edit));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn missing_or_empty() {
        check_fix(
            &RULE,
            r#"
            variable "vpc_id" {}
            #^ warning: the variable `vpc_id`
            variable "b" { description = "Fine." }
            output "c" {
            #^ warning: the output `c`
              description = ""
              value       = 1
            }
            "#,
            r#"
            variable "vpc_id" {
              description = "The vpc id."
            }
            variable "b" { description = "Fine." }
            output "c" {
              description = ""
              value       = 1
            }
            "#,
        );
    }
}
