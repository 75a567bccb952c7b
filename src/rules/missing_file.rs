use super::failures::Topic;
use super::{Context, Diagnostic, Rule, Runs, Severity};

pub static RULE: Rule = Rule {
    code: "missing-file",
    summary: "A file function whose file is not there",
    page: "It is a warning, as a build step may write the file before Terraform runs. Paths outside the
configuration are never read.",
    runs: Runs::Every,
    check,
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let missing = context.failures_of(Topic::MissingFile).map(|(_, diagnostic)| diagnostic);
    found.extend(missing.map(|diagnostic| diagnostic.at_most(Severity::Warning).note("the plan fails unless something writes it first")));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check};

#[test]
fn only_inside_the_configuration() {
    check(&RULE, r#"
            output "a" { value = [file("gone.txt"), file("here.txt"), file("~/.ssh/id.pub")] }
            #                     ^ warning: there is no file at "gone.txt"
            #- here.txt
            text
            "#);
}

}
