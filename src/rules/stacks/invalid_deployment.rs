use rustc_hash::FxHashMap;

use crate::config::stacks::Deployments;
use crate::config::{FileKind, Module, header};
use crate::diagnostic::{Code, Diagnostic, Severity, closest, listed};
use crate::rules::{Check, Example, Rule, WorkspaceEvent};
use crate::syntax::Block;
use crate::value::Entry;

pub static RULE: Rule = Rule {
    code: Code::new("invalid-deployment", Severity::Error),
    summary: "A deployment whose inputs do not fit its Stack",
    page:
        "The `inputs` of a deployment lack a variable that the [Stack](stacks.md) requires or have one that it does not
declare, or two deployments have one name. The values themselves are followed into the components, as those of a
tfvars file are.",
    example: Some(Example {
        wrong: r#"
            #- main.tfcomponent.hcl
            variable "region" {
              type = string
            }
            #- main.tfdeploy.hcl
            deployment "production" {
              inputs = { regoin = "eu-west-1" }
            }
        "#,
        right: r#"
            #- main.tfdeploy.hcl
            deployment "production" {
              inputs = { region = "eu-west-1" }
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::OwnLanguage(event) = event else { return };
    if event.file.kind != FileKind::Deployment || !event.module.is_stack() || !event.module.is_intact() {
        return;
    }
    let deployments = Deployments::new(event.files.to_vec());
    let mut first_of_name = FxHashMap::default();
    for (name, block) in deployments.all() {
        let earlier = first_of_name.insert(name, header(block));
        if block.span.file != event.file.syntax.id {
            continue;
        }
        if let Some(earlier) = earlier {
            let message = format!("there is another deployment `{name}`");
            found.push(Diagnostic::error(header(block), message).related(earlier, "it is here"));
        }
        if let Some(inputs) = deployments.inputs(block).entries() {
            check_inputs(block, inputs, event.module, found);
        }
    }
}

fn check_inputs(deployment: &Block, inputs: &[Entry], stack: &Module, found: &mut Vec<Diagnostic>) {
    let mut unset: Vec<_> = stack.variables.keys().filter(|name| inputs.iter().all(|it| it.key != **name)).collect();
    for Entry { key, key_origin, .. } in inputs.iter().filter(|input| !stack.variables.contains_key(&input.key)) {
        let span = if key_origin.is_in_a_file() { *key_origin } else { header(deployment) };
        let meant = closest(key, unset.iter().copied());
        // A misspelling is reported as such, and not again as a variable that is missing.
        unset.retain(|name| Some(*name) != meant);
        let diagnostic = Diagnostic::warning(span, format!("the Stack has no variable `{key}`"));
        found.push(Diagnostic { hides_source: true, ..diagnostic.suggest_closest(*key_origin, key, meant) });
    }
    unset.retain(|name| stack.variables[*name].is_required());
    if !unset.is_empty() {
        found.push(Diagnostic::error(header(deployment), format!("its `inputs` need {}", listed(unset, "and"))));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn inputs_are_followed_through_locals() {
        check(
            &RULE,
            r#"
            #- main.tfcomponent.hcl
            variable "region" { type = string }
            variable "size" { type = number }
            #- main.tfdeploy.hcl
            locals {
              common = { region = "eu", zone = "a" }
              #                         ^ warning: no variable `zone`
            }
            deployment "a" {
            #^ error: need `size`
              inputs = local.common
            }
            deployment "b" { inputs = upstream_input.other.inputs }
            deployment "b" { inputs = { region = "us", size = 1 } }
            #^ error: another deployment `b`
            deployment "gone" { destroy = true }
            "#,
        );
    }
}
