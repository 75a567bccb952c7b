use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::rules::support::constants::checked_constant;
use crate::rules::{Check, Context, Example, Rule, WorkspaceEvent};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("undeclared-input", Severity::Error),
    summary: "A value in a tfvars file or in Terragrunt's `inputs` for a variable that the root lacks",
    page: "Terraform goes on without the value. It is a warning in a file that Terraform loads by itself or
where the name is close to a variable's, and otherwise a hint, as one file may serve several roots.
A file that is known to serve several, such as `common.tfvars` or one that units include, is not judged.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            variable "region" {
              default = "eu-west-1"
            }
            #- terraform.tfvars
            regoin = "us-east-1"
        "#,
        right: r#"
            #- terraform.tfvars
            region = "us-east-1"
        "#,
    }),
    checks: &[Check::Run(check), Check::Event(in_unit)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    for file in context.var_files {
        let body = &file.source.syntax.body;
        found.extend(
            body.blocks
                .iter()
                .map(|block| Diagnostic::error(header(block), "a tfvars file has only `name = value`, and no blocks")),
        );
        let given: FxHashSet<_> = body.attributes.iter().map(|assignment| &assignment.name.text).collect();
        for assignment in body.attributes.iter().filter(|assignment| assignment.name.text != "//") {
            let name = &assignment.name;
            let (_, eval_errors) = checked_constant(&assignment.value);
            // The usual message would quote a password that lacks its quotes.
            let may_be_secret = module.variables.get(&name.text).is_none_or(|variable| !variable.marks.is_empty());
            found.extend(eval_errors.into_iter().map(|eval_error| match may_be_secret {
                true => Diagnostic::error(eval_error.span, "only a constant may stand here; text needs quotes"),
                false => Diagnostic::error(eval_error.span, eval_error.kind.to_string()),
            }));
            if file.is_shared || module.variables.contains_key(&name.text) || module.may_hide(&name.text) {
                continue;
            }
            let unset = module.variables.keys().filter(|variable| !given.contains(variable));
            let meant = closest(&name.text, unset);
            found.push(no_variable(&name.text, name.span, meant, file.automatic || is_close(&name.text, meant)));
        }
    }
}

fn in_unit(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::Unit(event) = event else { return };
    let module = event.module;
    let inputs = &event.unit.inputs.entries;
    let own = inputs.iter().filter(|input| input.key_origin.file == event.place.file && !module.files.is_empty());
    for input in own.filter(|input| !module.variables.contains_key(&input.key)) {
        let unset = module.variables.keys().filter(|variable| inputs.iter().all(|given| given.key != **variable));
        let meant = closest(&input.key, unset);
        let is_typo = is_close(&input.key, meant);
        if is_typo || !module.may_hide(&input.key) {
            found.push(no_variable(&input.key, input.key_origin, meant, is_typo));
        }
    }
}

fn is_close(name: &str, meant: Option<&SmolStr>) -> bool {
    meant.is_some_and(|meant| strsim::osa_distance(meant, name) <= 2)
}

fn no_variable(name: &str, span: Span, meant: Option<&SmolStr>, is_sure: bool) -> Diagnostic {
    let severity = if is_sure { Severity::Warning } else { Severity::Hint };
    let diagnostic =
        Diagnostic::new(severity, span, format!("there is no variable `{name}`, so this value is not used"));
    // No declaration says whether the value beside the name is sensitive.
    Diagnostic { hides_source: true, ..diagnostic.suggest_closest(span, name, meant) }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{Fixture, check_fix};

    #[test]
    fn a_typo_is_a_warning_however_many_hints_come_before() {
        let others: String = (0..300).map(|index| format!("other{index} = 1\n")).collect();
        let fixture = Fixture::new(&format!("variable \"region\" {{}}\n#- prod.tfvars\n{others}regoin = 1"));
        let found = fixture.diagnostics().into_iter().find(|found| found.message.contains("`regoin`"));
        assert_eq!(found.unwrap().severity, crate::diagnostic::Severity::Warning);
    }

    #[test]
    fn in_a_folder_under_the_root() {
        check_fix(
            &RULE,
            r#"
            variable "region" {}
            #- envs/prod.tfvars
            regoin = "eu"
            #^ warning: did you mean `region`
            other  = 1
            #^ hint: is not used
            "#,
            r#"
            #- envs/prod.tfvars
            region = "eu"
            other  = 1
            "#,
        );
    }
}
