use super::failures::Topic;
use super::{Check, Context, Diagnostic, Rule, Severity};
use crate::eval::Problem;

pub static RULE: Rule = Rule {
    code: "missing-file",
    summary: "A file function whose file is not there",
    page: "A build step may write the file before Terraform runs, so this is a warning for `file` and
`templatefile`, and an `info` for the functions that hash or encode an archive. Paths outside the
configuration are never read.",
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (failure, diagnostic) in context.failures_of(Topic::MissingFile) {
        let is_text =
            matches!(&failure.problem, Problem::Call { name, .. } if name == "file" || name == "templatefile");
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
