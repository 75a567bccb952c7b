use crate::diagnostic::{Code, Diagnostic, Severity, on_one_line};
use crate::eval::Basis;
use crate::model::Existence;
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("failed-condition", Severity::Warning),
    summary: "A `validation`, `precondition`, `postcondition` or `assert` that fails",
    page: "It is reported wherever the values are known. A failed `validation` stands at the value that the
caller or the tfvars file gives.",
    example: Some(Example {
        wrong: r#"
            variable "replicas" {
              default = 0
              validation {
                condition     = var.replicas > 0
                error_message = "There must be a replica."
              }
            }
        "#,
        right: r#"
            variable "replicas" {
              default = 2
              validation {
                condition     = var.replicas > 0
                error_message = "There must be a replica."
              }
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let failed = context
        .run
        .conditions
        .iter()
        .filter(|condition| condition.holds == Some(false) && condition.existence == Existence::Certain);
    for condition in failed.filter(|condition| !condition.basis.intersects(Basis::LOOSE_TYPE | Basis::PLACEHOLDER)) {
        let span = condition.place();
        let mut message = format!("the {} of `{}` fails", condition.block.kind.text, condition.owner);
        if condition.message.marks.is_empty()
            && let Some(reason) = condition.message.as_str()
        {
            message += &format!(": {}", on_one_line(reason));
        }
        let diagnostic = context.grade_by_inputs(Diagnostic::warning(span, message), condition.module_instance);
        let diagnostic = context
            .move_to_origin(diagnostic, condition.module_instance, condition.subject.as_ref())
            .grade_by_basis(condition.basis)
            .distinct();
        found.push(condition.subject.iter().fold(diagnostic, Diagnostic::hide_if_sensitive));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn stands_at_the_callers_value() {
        check(
            &RULE,
            r#"
            module "a" {
              source = "./a"
              size   = 0
            #          ^ warning: the validation of `module.a.var.size` fails: Too small.
            }
            #- a/main.tf
            variable "size" {
              validation {
                condition     = var.size > 0
                error_message = "Too small."
              }
            }
            "#,
        );
    }
}
