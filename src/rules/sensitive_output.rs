use super::{Check, Context, Diagnostic, FixKind, Rule};
use crate::analysis::RunKind;
use crate::config::header;
use crate::value::{Marks, Value};

pub static RULE: Rule = Rule {
    code: "sensitive-output",
    summary: "A root's output that holds something sensitive without saying so",
    page: "Terraform refuses the plan. The fix adds `sensitive = true`, and is safe. An ephemeral value cannot
be a root's output at all.",
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for named in context.run.outputs.iter().filter(|_| context.run.kind != RunKind::Library) {
        let output = &context.module().outputs[&named.name];
        let holds = |mark: Marks| {
            named
                .value
                .find(&|part: &Value| part.marks.contains(mark) && part.marks_are_certain())
                .filter(|_| !output.marks.contains(mark))
        };
        let span = header(&output.block);
        let diagnostic = if holds(Marks::EPHEMERAL).is_some() {
            Diagnostic::warning(span, "this output holds an ephemeral value, which a root module cannot give out")
        } else if let Some(part) = holds(Marks::SENSITIVE) {
            let marking = output.block.body.attribute("sensitive").map_or_else(
                || context.addition(output.block.body.span, "sensitive = true"),
                |flag| Some(super::Edit::replace(flag.value.span, "true")),
            );
            let diagnostic = Diagnostic::warning(
                span,
                "this output holds a sensitive value, so a plan of this root fails unless it is marked",
            );
            diagnostic.related(part.origin, "the value comes from here").fix(
                FixKind::Safe,
                "Mark it sensitive",
                marking,
            )
        } else {
            continue;
        };
        found.push(diagnostic.resting_on(named.basis));
    }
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
            "sensitive = true }",
        );
    }
}
