use crate::analysis::Unresolved;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Example, Rule, WorkspaceEvent};

pub const INVALID_UNIT: Code = Code::new("invalid-unit", Severity::Warning);

pub static RULE: Rule = Rule {
    code: INVALID_UNIT,
    summary: "A mistake in a Terragrunt unit",
    page: "Terragrunt stops at an expression that fails, such as a read of an output that its dependency does not
have, and at an include, a dependency or a source that is not there. A dependency is taken to be applied, so a
mock does not make up for an output that it lacks.

A required variable that the unit leaves unset gets a hint, as the environment may set it. So does a remote
source that has not been fetched.",
    example: Some(Example {
        wrong: r#"
            #- app/terragrunt.hcl
            dependency "network" {
              config_path = "../network"
            }
            inputs = {
              vpc = dependency.network.outputs.vpc
            }
            #- app/main.tf
            variable "vpc" {}
            #- network/terragrunt.hcl
            inputs = {}
            #- network/main.tf
            output "vpc_id" {
              value = "vpc-1"
            }
        "#,
        right: r#"
            #- app/terragrunt.hcl
            dependency "network" {
              config_path = "../network"
            }
            inputs = {
              vpc = dependency.network.outputs.vpc_id
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::Unit(unit) = event else { return };
    found.extend(unit.unit.mistakes.iter().map(|mistake| Diagnostic::warning(mistake.span, &mistake.message)));
    match unit.unresolved {
        Some(Unresolved::NoSuchFolder) => {
            found.push(Diagnostic::warning(unit.unit.source_span, "there is no module at this source"))
        }
        Some(Unresolved::NotInstalled) => {
            let message = "this module is not fetched, so the unit's inputs are not checked";
            found.push(Diagnostic::hint(unit.unit.source_span, message).help("run `tfsight fetch`"));
        }
        Some(why) => found.push(Diagnostic::hint(unit.unit.source_span, why.with_remedy())),
        None => {}
    }
    for name in unit.unset {
        let diagnostic =
            Diagnostic::hint(unit.place, format!("this unit gives no value to the required variable `{name}`"));
        found.push(diagnostic.distinct().note(format!("Terraform asks for one, unless `TF_VAR_{name}` is set")));
    }
}
