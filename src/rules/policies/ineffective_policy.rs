mod names;
mod reach;

use super::finder::Finder;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("ineffective-policy", Severity::Warning),
    summary: "A part of an AWS policy that never matches a request",
    page: "IAM takes such a policy without a word, and then allows or denies less than it says: a misspelt action or
condition key, an action that cannot apply to any of its statement's resources or under its conditions, a
wildcard under an operator that has none. [Policies](policies.md) lists the checks.

AWS adds names all the time, so an unknown action or key is reported only if it is one letter away from a
known one. What is merely superfluous beside actions that do apply is a hint.",
    example: Some(Example {
        wrong: r#"
            data "aws_iam_policy_document" "read" {
              statement {
                actions   = ["s3:GetObject"]
                resources = ["arn:aws:s3:::reports"]
              }
            }
        "#,
        right: r#"
            data "aws_iam_policy_document" "read" {
              statement {
                actions   = ["s3:GetObject"]
                resources = ["arn:aws:s3:::reports/*"]
              }
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let finder = Finder::new(context);
    for policy in finder.attached().chain(finder.written()) {
        let mut mistakes = Vec::new();
        for statement in &policy.document.statements {
            names::check(&finder, statement, &mut mistakes);
            // A document that nothing uses is often left with empty inputs, so there only its own text counts.
            if policy.attachment.is_some() || context.is_alone(policy.module_instance) {
                reach::check(&finder, &policy, statement, &mut mistakes);
            }
        }
        for mistake in mistakes {
            let mut diagnostic = policy.placed(context, mistake);
            // Without a cause it is not held against the caller of an installed module, who cannot change it.
            if !diagnostic.is_inherent {
                diagnostic.cause = None;
            }
            found.push(diagnostic);
        }
    }
}

#[cfg(test)]
mod tests;
