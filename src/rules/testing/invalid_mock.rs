use std::sync::Arc;

use crate::address::{Address, Mode, Name, ResourceName, implied_provider};
use crate::config::{FileKind, Module};
use crate::diagnostic::{Code, Diagnostic, Severity, closest, typo_of};
use crate::eval::constant;
use crate::rules::{Check, Example, Rule, TestEvent, WorkspaceEvent};
use crate::schema::{SelectedSchema, VersionFit};
use crate::syntax::{Block, Body, Span};
use crate::testing::fill;
use crate::value::{Entry, Term, Type, Value};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-mock", Severity::Warning),
    summary: "A mock or an override that does not fit what it stands for",
    page: "Its target is not declared, its type is misspelt, or it gives an attribute or an output that is not there
or has another type. Terraform ignores what it has no place for, so the attribute gets a random value instead.",
    example: Some(Example {
        wrong: r#"
            data "aws_caller_identity" "own" {}
            output "account" {
              value = data.aws_caller_identity.own.account_id
            }
            #- tests/main.tftest.hcl
            mock_provider "aws" {
              mock_data "aws_caller_identity" {
                defaults = { acount_id = "123456789012" }
              }
            }
        "#,
        right: r#"
            #- tests/main.tftest.hcl
            mock_provider "aws" {
              mock_data "aws_caller_identity" {
                defaults = { account_id = "123456789012" }
              }
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::Test(test) = event else { return };
    // Which modules a mock file serves is not known, so neither are its targets.
    let modules = if test.file.source.kind == FileKind::Mock { None } else { test.modules() };
    let modules = modules.unwrap_or_default();
    check_body(test, test.file.body(), &modules, None, found);
    for mock in test.file.body().blocks_named("mock_provider") {
        check_body(test, &mock.body, &modules, mock.labels.first().map(|label| label.text.as_str()), found);
    }
    for run in test.file.runs() {
        check_body(test, &run.block.body, test.module_of(run).as_slice(), None, found);
    }
}

fn check_body(
    test: &TestEvent,
    body: &Body,
    roots: &[Arc<Module>],
    provider: Option<&str>,
    found: &mut Vec<Diagnostic>,
) {
    for block in &body.blocks {
        match block.kind.text.as_str() {
            "mock_resource" => found.extend(check_defaults(test, block, Mode::Managed, provider).unwrap_or_default()),
            "mock_data" => found.extend(check_defaults(test, block, Mode::Data, provider).unwrap_or_default()),
            "override_resource" | "override_data" | "override_module" => {
                found.extend(check_override(test, block, roots).unwrap_or_default());
            }
            _ => {}
        }
    }
}

fn entries_of(block: &Block, argument: &str) -> Vec<Entry> {
    let value = block.body.attribute(argument).map(|argument| constant(&argument.value).0);
    value.as_ref().and_then(Value::entries).unwrap_or_default().to_vec()
}

fn schema_of(test: &TestEvent, module: &Module, provider: &str) -> Option<SelectedSchema> {
    let selected = test.loader.provider(&module.provider_source(provider))?;
    (!matches!(selected.fit, VersionFit::Mismatched | VersionFit::Borrowed)).then_some(selected)
}

fn check_defaults(test: &TestEvent, block: &Block, mode: Mode, provider: Option<&str>) -> Option<Vec<Diagnostic>> {
    let label = block.labels.first()?;
    let selected = schema_of(test, test.module, provider.unwrap_or(implied_provider(&label.text)))?;
    if selected.schema.resource(mode, &label.text).is_some() {
        let name = ResourceName { mode, ty: label.text.clone(), name: Default::default() };
        return check_attributes(&selected, &name, &entries_of(block, "defaults"));
    }
    let meant = typo_of(&label.text, selected.schema.type_names(mode))?;
    let message = format!("the provider has no type `{}`, so this mock does nothing", label.text);
    Some(vec![Diagnostic::warning(label.span, message).suggest_quoted(label.span, meant)])
}

fn check_attributes(selected: &SelectedSchema, name: &ResourceName, given: &[Entry]) -> Option<Vec<Diagnostic>> {
    let schema = &selected.schema.resource(name.mode, &name.ty)?.block;
    let check = |entry: &Entry| {
        if schema.block(&entry.key).is_some() {
            return None;
        }
        let Some(attribute) = schema.attribute(&entry.key) else {
            let meant = closest(&entry.key, schema.member_names())?;
            let message = format!("`{}` has no attribute `{}`, so this value is not used", name.ty, entry.key);
            return Some(Diagnostic::warning(entry.key_origin, message).suggest(entry.key_origin, meant, meant));
        };
        if !attribute.computed || attribute.may_have_another_type() || !entry.value.is_wholly_known() {
            return None;
        }
        let misfit = fill(attribute, Some(&entry.value), Term::of(()), &|_| Value::opaque(Type::String)).err()?;
        Some(misfit.at_most(Severity::Warning))
    };
    Some(given.iter().filter_map(check).collect())
}

/// Where an override's target leads in one root.
enum Target {
    Module(Arc<Module>),
    Resource(Arc<Module>, ResourceName),
    /// This module on the way does not declare the name.
    Missing(Arc<Module>, Name),
}

/// Gives `None` if a module on the way is not at hand.
fn follow(test: &TestEvent, root: &Arc<Module>, address: &Address) -> Option<Target> {
    let calls = address.call_names();
    let mut module = root.clone();
    for (depth, call) in calls.iter().enumerate() {
        if !module.calls.contains_key(call) {
            return Some(Target::Missing(module, Name::Module(call.clone())));
        }
        module = test.loader.child_module(&module, &calls[..=depth])?;
    }
    Some(match &address.resource {
        None => Target::Module(module),
        Some((name, _)) if module.resources.contains_key(name) => Target::Resource(module, name.clone()),
        Some((name, _)) => Target::Missing(module, Name::Resource(name.clone())),
    })
}

fn check_override(test: &TestEvent, block: &Block, roots: &[Arc<Module>]) -> Option<Vec<Diagnostic>> {
    let address = Address::given_in(block, "target")?;
    let targets: Vec<Target> = roots.iter().map(|root| follow(test, root, &address)).collect::<Option<_>>()?;
    match targets.iter().find(|target| !matches!(target, Target::Missing(..))).or(targets.first())? {
        Target::Missing(module, name) => Some(vec![missing(module, name, block.body.attribute("target")?.value.span)?]),
        Target::Resource(module, name) => {
            let selected = schema_of(test, module, &module.resources[name].provider.name)?;
            check_attributes(&selected, name, &entries_of(block, "values"))
        }
        Target::Module(module) => {
            let is_declared = |entry: &Entry| module.outputs.contains_key(&entry.key) || module.may_hide(&entry.key);
            let undeclared = entries_of(block, "outputs").into_iter().filter(|entry| !is_declared(entry));
            let report = |Entry { key, key_origin, .. }| {
                Diagnostic::warning(key_origin, format!("the module has no output `{key}`, so this value is not used"))
                    .suggest_closest(key_origin, &key, module.outputs.keys())
            };
            Some(undeclared.map(report).collect())
        }
    }
}

fn missing(module: &Module, name: &Name, target: Span) -> Option<Diagnostic> {
    if module.may_hide(name.last_word()) {
        return None;
    }
    let diagnostic = Diagnostic::warning(target, format!("`{name}` is not declared, so this override does nothing"));
    Some(match closest(&name.to_string(), module.names().map(|name| name.to_string())) {
        Some(meant) => diagnostic.help(format!("did you mean `{meant}`?")),
        None => diagnostic,
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn targets_types_attributes_and_outputs() {
        check(
            &RULE,
            r#"
            resource "aws_vpc" "main" {}
            module "child" { source = "./child" }
            module "remote" { source = "acme/thing/aws" }
            #- child/main.tf
            output "name" { value = "a" }
            #- tests/a.tftest.hcl
            mock_provider "aws" {
              mock_resource "aws_vpcc" {}
              #             ^ warning: no type `aws_vpcc`
            }
            override_resource {
              target = aws_vpc.mian
              #        ^ warning: `aws_vpc.mian` is not declared
            }
            override_resource { target = module.remote.aws_vpc.any }
            run "a" {
              override_resource {
                target = aws_vpc.main
                values = { arm = "a", id = ["b"], owner_id = 1 }
                #          ^ warning: no attribute `arm`
                #                          ^ warning: does not fit
              }
              override_module {
                target  = module.child
                outputs = { nane = "b" }
                #           ^ warning: no output `nane`
              }
            }
            #- tests/mocks/aws.tfmock.hcl
            mock_data "aws_region" {
              defaults = { regoin = "eu-west-1" }
              #            ^ warning: no attribute `regoin`
            }
            "#,
        );
    }
}
