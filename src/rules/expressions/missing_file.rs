use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::eval::EvalErrorKind;
use crate::rules::support::eval_errors::Topic;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("missing-file", Severity::Warning),
    summary: "A file that is not there",
    page: "A build step may write the file before Terraform runs, so this is a warning for `file` and
`templatefile`, and an `info` for the functions that hash or encode an archive. Paths outside the
configuration are never read.

A link to a tfvars file that does not exist is an `info` too: such files are often left for each user
to write.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            output "policy" {
              value = file("${path.module}/polcy.json")
            }
            #- policy.json
            {}
        "#,
        right: r#"
            #- main.tf
            output "policy" {
              value = file("${path.module}/policy.json")
            }
        "#,
    }),
    checks: &[Check::Run(check), Check::Run(dangling_links)],
};

fn dangling_links(context: &Context, found: &mut Vec<Diagnostic>) {
    for file in context.var_files.iter().filter(|file| file.source.is_missing) {
        let message = "this leads to a file that does not exist, so it gives no values";
        found.push(Diagnostic::info(Span::new(file.source.syntax.id, 0, 0), message));
    }
}

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (eval_error, diagnostic) in context.eval_errors_about(Topic::MissingFile) {
        let is_text =
            matches!(&eval_error.kind, EvalErrorKind::Call { name, .. } if name == "file" || name == "templatefile");
        let severity = if is_text { Severity::Warning } else { Severity::Info };
        found.push(diagnostic.at_most(severity).note("the plan fails unless something writes it first"));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn only_inside_the_configuration() {
        check(
            &RULE,
            r#"
            output "a" { value = [file("gone.txt"), file("here.txt"), file("~/.ssh/id.pub")] }
            #                     ^ warning: there is no file at "gone.txt"
            output "b" { value = filesha256("lambda.zip") }
            #                    ^ info: there is no file
            #- here.txt
            text
            "#,
        );
    }
}
