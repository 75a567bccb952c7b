mod kinds;
mod values;

use super::finder::{Finder, Policy};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-policy", Severity::Warning),
    summary: "An AWS policy that is malformed, or not of the kind that its argument takes",
    page: "The provider checks only that a policy is JSON, so these mistakes show at apply: an unknown element or
operator, a malformed action, ARN or principal, an element that this kind of policy may not have or must have,
and a size past the quota. [Policies](policies.md) lists the checks.

The policy is followed through variables and modules to its `jsonencode`, heredoc, template, file or
`aws_iam_policy_document`, and the finding stands there.",
    example: Some(Example {
        wrong: r#"
            resource "aws_iam_policy" "deploy" {
              policy = jsonencode({
                Version   = "2012-10-17"
                Statement = [{ Effect = "Allow", Action = "iam:PassRole", Resource = "arn:aws:iam:*:role/app" }]
              })
            }
        "#,
        right: r#"
            resource "aws_iam_policy" "deploy" {
              policy = jsonencode({
                Version   = "2012-10-17"
                Statement = [{ Effect = "Allow", Action = "iam:PassRole", Resource = "arn:aws:iam::*:role/app" }]
              })
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let finder = Finder::new(context);
    // A document that nothing uses is often left with empty inputs, so there only its own text counts.
    let written = context.run.kind.is_alone().then(|| finder.written()).into_iter().flatten();
    for policy in finder.attached().chain(written.filter(|policy| context.is_alone(policy.module_instance))) {
        found.extend(mistakes(&finder, &policy).into_iter().map(|mistake| policy.placed(context, mistake)));
    }
}

fn mistakes(finder: &Finder, policy: &Policy) -> Vec<Diagnostic> {
    let mut mistakes = Vec::new();
    if let Some(attachment) = &policy.attachment {
        mistakes.extend(policy.document.mistakes.iter().cloned());
        kinds::check(finder, &policy.document, attachment, &mut mistakes);
    }
    for statement in &policy.document.statements {
        values::check(finder, statement, &mut mistakes);
    }
    mistakes
}

#[cfg(test)]
mod tests;
