use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::address::{Address, InstanceKey, Name};
use crate::analysis::{Import, ModuleInstanceId, Run, RunKind};
use crate::config::{Dialect, header};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, SuggestionBudget, closest, listed};
use crate::model::Existence;
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("import-target", Severity::Warning),
    summary: "An `import` whose target does not exist",
    page: "The resource must be declared, and have an instance with that key. The fixes offer the keys that
exist. A module that others call may have `import` blocks from Terraform 1.16 on, and never in
OpenTofu.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              for_each = toset(["eu", "us"])
            }
            import {
              to = aws_s3_bucket.logs["uk"]
              id = "logs-eu"
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {
              for_each = toset(["eu", "us"])
            }
            import {
              to = aws_s3_bucket.logs["eu"]
              id = "logs-eu"
            }
        "#,
    }),
    checks: &[Check::Run(check), Check::Run(in_called_modules)],
};

/// How many of the instances that exist are offered.
const MAX_FIXES: usize = 8;

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let imports = context
        .run
        .imports
        .iter()
        .filter(|import| import.existence == Existence::Certain && context.run.kind != RunKind::RootAlone);
    let existing =
        LazyCell::new(|| context.run.certain_resources().map(|resource| &resource.address).collect::<FxHashSet<_>>());
    let calls = LazyCell::new(|| Calls::of(context.run));
    let mut targets = FxHashMap::default();
    for (import, to) in imports.filter_map(|import| Some((import, import.to.as_ref()?))) {
        match targets.insert((import.module_instance, to), header(&import.block)) {
            Some(first) => found.push(
                Diagnostic::warning(header(&import.block), format!("`{to}` is imported twice"))
                    .related(first, "the first"),
            ),
            None if to.resource.is_none() || existing.contains(to) || !calls.is_decided(to) => {}
            None => found.extend(check_import(context, import, to, SuggestionBudget::after(found))),
        }
    }
}

fn in_called_modules(context: &Context, found: &mut Vec<Diagnostic>) {
    for child in context.run.modules.iter().skip(1) {
        let reason = if context.dialect == Some(Dialect::OpenTofu) {
            "OpenTofu takes none in other modules"
        } else if context.module().predates(16) || child.module.predates(16) {
            "Terraform takes them in other modules from 1.16 on, which `required_version` rules out"
        } else {
            continue;
        };
        let message = "an `import` block belongs in the root module, but this module is called by another";
        let blocks = child.module.blocks_named("import");
        found.extend(blocks.map(|block| Diagnostic::warning(header(block), message).note(reason)));
    }
}

/// The run's module instances, arranged so that each `import` block costs the same in any run.
struct Calls<'r> {
    run: &'r Run,
    by_address: FxHashMap<&'r [(SmolStr, Option<InstanceKey>)], ModuleInstanceId>,
    /// The addresses without keys.
    followed: FxHashSet<Vec<(SmolStr, Option<InstanceKey>)>>,
    /// The blocks whose instances are not known, each with its module instance.
    open: FxHashSet<(ModuleInstanceId, &'r Name)>,
}

impl<'r> Calls<'r> {
    fn of(run: &'r Run) -> Calls<'r> {
        let open = run.expansions.iter().filter(|expansion| expansion.count.is_err());
        Calls {
            run,
            by_address: run.module_ids().rev().map(|id| (&run[id].address.modules[..], id)).collect(),
            followed: run.modules.iter().map(|about| about.address.without_keys().modules).collect(),
            open: open.map(|expansion| (expansion.module_instance, &expansion.name)).collect(),
        }
    }

    /// True if the run has followed every call on the way to `to`, and knows all their instances.
    fn is_decided(&self, to: &Address) -> bool {
        to.steps().enumerate().all(|(depth, (name, _))| {
            let Some(&instance) = self.by_address.get(&to.modules[..depth]) else {
                // A key that is wrong still leaves sibling instances; a module that is not at hand, none.
                return self.followed.contains(&to.without_keys().modules[..depth]);
            };
            !self.open.contains(&(instance, &name)) && !self.run[instance].module.may_hide(name.last_word())
        })
    }
}

fn check_import(context: &Context, import: &Import, to: &Address, budget: SuggestionBudget) -> Option<Diagnostic> {
    let written = &import.block.body.attribute("to")?.value;
    let diagnostic = context.grade_by_inputs(
        Diagnostic::warning(written.span, format!("there is no `{to}` to import into")),
        import.module_instance,
    );
    if budget == SuggestionBudget::Report {
        return Some(diagnostic);
    }
    let siblings: Vec<String> = context
        .run
        .certain_resources()
        .filter(|resource| resource.address.without_keys() == to.without_keys())
        .map(|resource| resource.label.to_string())
        .collect();

    // Labels start at the root, and so only a root's `to` can take one.
    let can_take_a_label = import.module_instance.is_outermost();
    if siblings.is_empty() {
        let diagnostic = diagnostic.note("only `terraform plan -generate-config-out` goes on without the resource");
        let declared = context.run.certain_resources().map(|resource| resource.label.as_str());
        return Some(if can_take_a_label {
            diagnostic.suggest_closest(written.span, &to.to_string(), declared)
        } else {
            diagnostic
        });
    }
    let verb = if siblings.len() == 1 { "is" } else { "are" };
    let mut diagnostic = diagnostic.note(format!("there {verb} {}", listed(&siblings, "and")));
    if can_take_a_label && Address::constant(written).is_some() {
        let likeliest = closest(&to.to_string(), &siblings);
        let others = siblings.iter().filter(|other| Some(*other) != likeliest);
        for sibling in likeliest.into_iter().chain(others).take(MAX_FIXES) {
            diagnostic = diagnostic.fix(
                FixKind::Choice,
                format!("Import into `{sibling}`"),
                [Edit::replace(written.span, sibling)],
            );
        }
    }
    Some(diagnostic)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_key_that_is_wrong_or_missing() {
        check_fix(
            &RULE,
            r#"
            resource "terraform_data" "a" { for_each = toset(["db"]) }
            import {
              to = terraform_data.a["database"]
            #      ^ warning: there is `terraform_data.a["db"]`
              id = "x"
            }
            import {
              to = terraform_data.a
            #      ^ warning: there is no `terraform_data.a`
              id = "x"
            }
            "#,
            r#"
            resource "terraform_data" "a" { for_each = toset(["db"]) }
            import {
              to = terraform_data.a["db"]
              id = "x"
            }
            import {
              to = terraform_data.a
              id = "x"
            }
            "#,
        );
    }

    #[test]
    fn what_is_not_known_is_silent() {
        check(
            &RULE,
            r#"
            provider "acme" {}
            variable "names" {}
            resource "terraform_data" "a" { for_each = var.names }
            module "remote" { source = "acme/x/aws" }
            import {
              to = terraform_data.a["db"]
              id = "x"
            }
            import {
              to = module.remote.terraform_data.a
              id = "x"
            }
            "#,
        );
    }

    #[test]
    fn in_a_called_module_from_1_16_on() {
        let child = r#"
            #- m/main.tf
            resource "terraform_data" "a" {}
            resource "terraform_data" "b" { count = length(terraform_data.a.id) }
            import {
            MARK
              to = terraform_data.a
              id = "a"
            }"#;
        let call = r#"
            module "m" { source = "./m" }"#;
        let valid = format!("{call}{}", child.replace("MARK", ""));
        assert_eq!(crate::rules::fixture::Fixture::new(&valid).diagnostics(), []);
        let old = r#"
            terraform { required_version = "~> 1.15.0" }"#;
        check(&RULE, &format!("{old}{call}{}", child.replace("MARK", "#^ warning: from 1.16 on")));
    }
}
