use super::{Check, Context, Diagnostic, Rule};
use crate::analysis::Existence;
use crate::eval::Basis;

pub static RULE: Rule = Rule {
    code: "failed-condition",
    summary: "A `validation`, `precondition`, `postcondition` or `assert` that fails",
    page: "It is reported wherever the values are known. A failed `validation` stands at the value that the
caller or the tfvars file gives.",
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let failed = context
        .run
        .conditions
        .iter()
        .filter(|condition| condition.holds == Some(false) && condition.existence == Existence::Certain);
    for condition in failed.filter(|condition| !condition.basis.intersects(Basis::LOOSE_TYPE | Basis::PLACEHOLDER)) {
        let Some(span) = condition.block.body.attribute("condition").map(|attribute| attribute.value.span) else {
            continue;
        };
        let reason = condition
            .message
            .as_str()
            .filter(|_| condition.message.marks.is_empty())
            .map(|text| format!(": {}", text.split_whitespace().collect::<Vec<_>>().join(" ")));
        let message =
            format!("the {} of `{}` fails{}", condition.block.kind.text, condition.owner, reason.unwrap_or_default());
        let diagnostic = context.under_run(Diagnostic::warning(span, message), condition.module_instance);
        let diagnostic = context
            .blaming(diagnostic, condition.module_instance, condition.subject.as_ref())
            .resting_on(condition.basis)
            .distinct();
        found.push(condition.subject.iter().fold(diagnostic, Diagnostic::hiding));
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
