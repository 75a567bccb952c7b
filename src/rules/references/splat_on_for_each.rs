use crate::address::Mention;
use crate::config::{Repetition, Site};
use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, wrapping};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::StepKind;

pub static RULE: Rule = Rule {
    code: Code::new("splat-on-for-each", Severity::Warning),
    summary: "A splat on a resource or a call that has `for_each`",
    page: "Its instances are a map, and `[*]` wraps a map in a list of one instead of going over it. The fix
goes over `values(…)`.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              for_each = toset(["eu", "us"])
            }
            output "arns" {
              value = aws_s3_bucket.logs[*].arn
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {
              for_each = toset(["eu", "us"])
            }
            output "arns" {
              value = values(aws_s3_bucket.logs)[*].arn
            }
        "#,
    }),
    checks: &[Check::Mention(check)],
};

fn check(context: &Context, _: &Site, mention: &Mention, found: &mut Vec<Diagnostic>) {
    found.extend(check_mention(context, mention));
}

fn check_mention(context: &Context, &Mention { ref name, span: base, rest }: &Mention) -> Option<Diagnostic> {
    let StepKind::Splat(each) = &rest.first()?.kind else { return None };
    let attribute = each.first()?.attribute_name()?;
    let Repetition::ForEach(_) = Repetition::of(&context.module().block_of(name)?.body) else {
        return None;
    };

    let diagnostic = Diagnostic::warning(
        base.to(attribute.span),
        format!("`{name}` has `for_each`, so the splat looks for an instance named `{}`", attribute.text),
    );
    Some(diagnostic.caused_at(attribute.span).inherent().help(format!("write `values({name})[*]`")).fix(
        FixKind::Unsafe,
        "Go over the instances",
        wrapping(base, "values(", ")"),
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn goes_over_the_values() {
        check_fix(
            &RULE,
            r#"
            resource "acme_a" "a" { for_each = var.names }
            output "a" { value = acme_a.a[*].id }
            #                    ^ warning: has `for_each`
            "#,
            r#"
            resource "acme_a" "a" { for_each = var.names }
            output "a" { value = values(acme_a.a)[*].id }
            "#,
        );
    }
}
