use std::collections::BTreeSet;

use crate::config::{FileKind, Module, ProviderRef, header};
use crate::diagnostic::{Code, Diagnostic, Severity, listed};
use crate::rules::{Check, Example, Rule, WorkspaceEvent};
use crate::syntax::{Block, ExprKind};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-component", Severity::Error),
    summary: "A component whose module lacks a provider, or configures its own",
    page: "In a [Stack](stacks.md), a module inherits no provider and cannot configure one. Each that its resources use must
be in the component's `providers`.",
    example: Some(Example {
        wrong: r#"
            #- name/main.tf
            resource "random_pet" "this" {}
            #- main.tfcomponent.hcl
            component "name" {
              source = "./name"
            }
        "#,
        right: r#"
            #- main.tfcomponent.hcl
            required_providers {
              random = { source = "hashicorp/random" }
            }
            provider "random" "main" {}
            component "name" {
              source    = "./name"
              providers = { random = provider.random.main }
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::OwnLanguage(event) = event else { return };
    if event.file.kind != FileKind::Component || !event.module.is_stack() {
        return;
    }
    for component in event.file.syntax.body.blocks_named("component").filter(|block| !block.body.damaged) {
        let Some(name) = component.labels.first() else { continue };
        let Some(module) = event.loader.child_module(event.module, std::slice::from_ref(&name.text)) else { continue };
        match module.providers.iter().find(|provider| provider.has_settings()) {
            Some(own) => found.push(
                Diagnostic::error(header(component), "a component's module cannot configure a provider itself")
                    .related(header(&own.block), "it does so here")
                    .help("move the block into the Stack, and pass it in `providers`"),
            ),
            None => found.extend(missing_providers(component, &module)),
        }
    }
}

fn missing_providers(component: &Block, module: &Module) -> Option<Diagnostic> {
    let mut given = Vec::new();
    if let Some(providers) = component.body.attribute("providers") {
        let ExprKind::Object(items) = &providers.value.kind else { return None };
        given = items.iter().map(|item| ProviderRef::parse(&item.key)).collect::<Option<_>>()?;
    }
    let used = module.resources.values().map(|resource| &resource.provider);
    let missing = used.filter(|provider| provider.name != "terraform" && !given.contains(provider));
    let missing: BTreeSet<String> = missing.map(ToString::to_string).collect();
    let message = format!("its `providers` need {}, which its module uses", listed(&missing, "and"));
    (!missing.is_empty()).then(|| Diagnostic::error(header(component), message))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn each_configuration_is_passed_by_the_modules_name_for_it() {
        check(
            &RULE,
            r#"
            #- m/main.tf
            resource "aws_vpc" "a" {}
            resource "aws_vpc" "b" { provider = aws.peer }
            #- own/main.tf
            provider "aws" { region = "eu-west-1" }
            #- a.tfcomponent.hcl
            provider "aws" "main" {}
            component "both" {
              source    = "./m"
              providers = { aws = provider.aws.main, aws.peer = provider.aws.main }
            }
            component "one" {
            #^ error: need `aws.peer`
              source    = "./m"
              providers = { aws = provider.aws.main }
            }
            component "own" { source = "./own" }
            #^ error: cannot configure a provider itself
            "#,
        );
    }
}
