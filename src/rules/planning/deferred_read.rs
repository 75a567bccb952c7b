use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("deferred-read", Severity::Info),
    summary: "A data source that `depends_on` delays until apply",
    page: "While anything in its `depends_on`, or in that of a module call around it, has a change pending, a
data source is not read. All that uses it shows as `(known after apply)`, and may be replaced for no
reason.

On a module call, `depends_on` does that to every data source inside, which is easy to miss.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            resource "aws_s3_bucket" "logs" {}
            module "audit" {
              source     = "./audit"
              bucket     = "logs"
              depends_on = [aws_s3_bucket.logs]
            }
            #- audit/main.tf
            variable "bucket" {}
            data "aws_caller_identity" "current" {}
        "#,
        right: r#"
            #- main.tf
            resource "aws_s3_bucket" "logs" {}
            module "audit" {
              source = "./audit"
              bucket = aws_s3_bucket.logs.id
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for data in context.run.certain_resources() {
        // On the data source itself, waiting is what its author asked for.
        let Some(entry) = data.waits_because.filter(|entry| !data.body.block.span.contains(*entry)) else {
            continue;
        };
        let message = "while this has changes pending, the module's data sources are not read until apply";
        let diagnostic =
            Diagnostic::info(entry, message).related(header(&data.body.block), format!("`{}` waits", data.label));
        found.push(diagnostic.help("pass the module the attribute that it needs instead"));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn depends_on_of_a_module_call() {
        check(
            &RULE,
            r#"
            resource "terraform_data" "a" {}
            module "a" {
              source     = "./a"
              depends_on = [terraform_data.a]
            #               ^ info: not read until apply
            }
            #- a/main.tf
            data "http" "a" { url = "https://example.com" }
            "#,
        );
    }

    #[test]
    fn an_empty_list_in_an_override_changes_nothing() {
        check(
            &RULE,
            r#"
            resource "terraform_data" "a" {}
            module "a" {
              source     = "./a"
              depends_on = [terraform_data.a]
            #               ^ info: not read until apply
            }
            #- override.tf
            module "a" { depends_on = [] }
            #- a/main.tf
            data "http" "a" { url = "https://example.com" }
            "#,
        );
    }
}
