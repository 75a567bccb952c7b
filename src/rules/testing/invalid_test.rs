use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::address::{Mention, Name};
use crate::config::{Module, header};
use crate::diagnostic::{Code, Diagnostic, Severity, Tag, closest};
use crate::eval::{constant, free_references};
use crate::rules::support::given_values::misfits;
use crate::rules::{Check, Example, Rule, TestEvent, WorkspaceEvent};
use crate::syntax::{Attribute, ExprKind};
use crate::testing::RunBlock;

pub static RULE: Rule = Rule {
    code: Code::new("invalid-test", Severity::Error),
    summary: "A test file that does not fit the module that it runs",
    page: "A value in `variables` has a type that the variable cannot take, or sets a variable or an attribute that the
module does not have; `expect_failures` names something that is not declared; or two runs have one name. Terraform
ignores a misspelt variable, so the test then runs with the default.",
    example: Some(Example {
        wrong: r#"
            variable "replicas" {
              default = 1
            }
            output "replicas" {
              value = var.replicas
            }
            #- tests/main.tftest.hcl
            run "scaled" {
              variables {
                replcas = 3
              }
            }
        "#,
        right: r#"
            #- tests/main.tftest.hcl
            run "scaled" {
              variables {
                replicas = 3
              }
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::Test(test) = event else { return };
    let mut first_of_name = FxHashMap::default();
    for run in test.file.runs() {
        if let Some(first) = first_of_name.insert(run.name, header(run.block)) {
            let message = format!("there is another run `{}`", run.name);
            found.push(Diagnostic::error(header(run.block), message).related(first, "it is here"));
        }
        let Some(module) = test.module_of(run) else { continue };
        for given in run.variables() {
            found.extend(undeclared(given, std::slice::from_ref(&module), test));
            found.extend(wrong_values(given, &module));
        }
        found.extend(undeclared_failures(run, &module));
        let is_overridden = |given: &&Arc<Attribute>| run.variables().any(|own| own.name.text == given.name.text);
        let inherited = test.file.variables().filter(|given| !is_overridden(given));
        for finding in inherited.flat_map(|given| wrong_values(given, &module)) {
            if !found.contains(&finding) {
                found.push(finding);
            }
        }
    }
    for reference in test.file.variables().flat_map(|given| free_references(&given.value)) {
        if !matches!(reference.root.text.as_str(), "var" | "run") {
            found.push(Diagnostic::error(reference.root.span, "only `var` and `run` can be referred to here"));
        }
    }
    if let Some(modules) = test.modules() {
        found.extend(test.file.variables().filter_map(|given| undeclared(given, &modules, test)));
    }
}

/// A test may keep a value in a variable of its own, for its assertions to read.
fn undeclared(given: &Attribute, modules: &[Arc<Module>], test: &TestEvent) -> Option<Diagnostic> {
    let name = &given.name.text;
    let is_declared = modules.iter().any(|module| module.variables.contains_key(name) || module.may_hide(name));
    if is_declared || test.file.source.syntax.text.contains(&format!("var.{name}")) {
        return None;
    }
    let message = format!("the module has no variable `{name}`, so this does nothing");
    Some(match closest(name, modules.iter().flat_map(|module| module.variables.keys())) {
        Some(meant) => Diagnostic::warning(given.name.span, message).suggest(given.name.span, meant, meant),
        None => Diagnostic::hint(given.name.span, message).tagged(Tag::Unused),
    })
}

fn wrong_values(given: &Attribute, module: &Module) -> Vec<Diagnostic> {
    let Some(variable) = module.variables.get(&given.name.text) else { return Vec::new() };
    // What is no constant stays unknown here, and the run checks it.
    misfits(&constant(&given.value).0, given.value.span, &given.name.text, variable)
}

fn undeclared_failures(run: RunBlock, module: &Module) -> Vec<Diagnostic> {
    let undeclared = run.expected_failures().filter_map(|entry| {
        let ExprKind::Reference(reference) = &entry.kind else { return None };
        let Mention { name, span, .. } = Mention::of(reference)?;
        let checks = module.blocks_named("check").filter_map(|check| check.labels.first());
        let outputs = module.outputs.keys().cloned().map(Name::Output);
        let names = module.names().chain(outputs).map(|name| name.to_string());
        let declared: Vec<String> = names.chain(checks.map(|check| format!("check.{}", check.text))).collect();
        let written = name.to_string();
        if declared.contains(&written) || module.may_hide(name.last_word()) {
            return None;
        }
        let message = format!("the module has no `{written}`, so it never fails as expected");
        Some(Diagnostic::warning(span, message).suggest_closest(span, &written, &declared))
    });
    undeclared.collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn variables_are_held_against_the_module_of_each_run() {
        check(
            &RULE,
            r#"
            variable "size" { type = number }
            variable "rule" { type = object({ port = number, protocol = optional(string) }) }
            #- tests/setup/main.tf
            variable "prefix" {}
            #- tests/a.tftest.hcl
            variables {
              prefix   = "for the other module"
              expected = local.three
              #          ^ error: only `var` and `run`
              leftover = 1
            # ^ hint: no variable `leftover`
              size     = "large"
              #          ^ error: does not fit `var.size`
            }
            run "setup" {
              module { source = "./tests/setup" }
              variables { prefx = "a" }
              #           ^ warning: no variable `prefx`
            }
            run "main" {
              variables {
                rule = { port = var.expected, protocl = "udp" }
                #                             ^ warning: `protocl`
              }
              expect_failures = [var.size, var.rules]
              #                            ^ warning: no `var.rules`
            }
            run "main" {}
            #^ error: another run `main`
            "#,
        );
    }
}
