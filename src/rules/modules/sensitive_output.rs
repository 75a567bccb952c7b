use crate::analysis::RunKind;
use crate::config::{Output, header};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::value::{Marks, Value};

pub static RULE: Rule = Rule {
    code: Code::new("sensitive-output", Severity::Warning),
    summary: "A root's output that holds something sensitive without saying so",
    page: "Terraform refuses the plan. The fix adds `sensitive = true`, and is safe. An ephemeral value cannot
be a root's output at all.",
    example: Some(Example {
        wrong: r#"
            resource "random_password" "admin" {
              length = 32
            }
            output "password" {
              value = random_password.admin.result
            }
        "#,
        right: r#"
            resource "random_password" "admin" {
              length = 32
            }
            output "password" {
              value     = random_password.admin.result
              sensitive = true
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    if context.run.kind == RunKind::Library {
        return;
    }
    for named in &context.run.outputs {
        let diagnostic = check_output(context, &context.module().outputs[&named.name], &named.value);
        found.extend(diagnostic.map(|diagnostic| diagnostic.grade_by_basis(named.basis)));
    }
}

fn check_output(context: &Context, output: &Output, value: &Value) -> Option<Diagnostic> {
    let undeclared_part = |mark: Marks| {
        if output.marks.contains(mark) {
            return None;
        }
        value.find(&|part: &Value| part.marks.contains(mark) && part.marks_are_certain())
    };
    let span = header(&output.block);
    if undeclared_part(Marks::EPHEMERAL).is_some() {
        return Some(Diagnostic::warning(
            span,
            "this output holds an ephemeral value, which a root module cannot give out",
        ));
    }
    let part = undeclared_part(Marks::SENSITIVE)?;
    let marking = match output.block.body.attribute("sensitive") {
        Some(flag) => Some(Edit::replace(flag.value.span, "true")),
        None => context.add_item(output.block.body.span, "sensitive = true"),
    };
    let message = "this output holds a sensitive value, so a plan of this root fails unless it is marked";
    let diagnostic = Diagnostic::warning(span, message).related(part.origin, "the value comes from here");
    Some(diagnostic.fix(FixKind::Safe, "Mark it sensitive", marking))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn through_a_template() {
        check_fix(
            &RULE,
            r#"
            resource "random_password" "a" { length = 8 }
            output "url" {
            #^ warning: holds a sensitive value
              value = "db:${random_password.a.result}"
            }
            output "size" { value = random_password.a.length }
            "#,
            r#"
            resource "random_password" "a" { length = 8 }
            output "url" {
              value = "db:${random_password.a.result}"
              sensitive = true
            }
            output "size" { value = random_password.a.length }
            "#,
        );
    }
}
