use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::model::values::may_be_null;
use crate::rules::support::instances::Instances;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{CONVENTIONS, KnowledgeBlock};
use crate::value::{Term, Value};

pub static RULE: Rule = Rule {
    code: Code::new("duplicate-object", Severity::Warning),
    summary: "Two objects with one name or priority, where that must be unique",
    page:
        "The plan shows both, and the apply fails at the second, or has it take over the first. Instances of one block
and of different module calls are compared too, on their evaluated values.

It is reported only where both surely exist, in one account and region, with values that are provably equal. What
must be unique is in the [knowledge files](knowledge.md#unique).",
    example: Some(Example {
        wrong: r#"
            resource "aws_sqs_queue" "jobs" {
              for_each = toset(["mail", "images"])
              name     = "jobs"
            }
        "#,
        right: r#"
            resource "aws_sqs_queue" "jobs" {
              for_each = toset(["mail", "images"])
              name     = "jobs-${each.key}"
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

struct Claim<'a> {
    resource: &'a ResourceInstance,
    value: Value,
}

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let instances = Instances::of(context.run);
    let mut first_claims: FxHashMap<Term, Claim> = FxHashMap::default();
    for resource in context.instances_to_compare() {
        let own = std::cell::LazyCell::new(|| resource.arguments());
        for entry in context.knowledge.entries(&resource.name.ty, "unique") {
            for each in entry.elements(&[("self", &own)]) {
                let names = [("self", &*own), ("each", &each)];
                let Some((key, claim)) = claim(context, &instances, resource, entry, &names) else { continue };
                match first_claims.entry(key) {
                    Entry::Occupied(first) => found.push(report(context, entry.label(), first.get(), &claim)),
                    Entry::Vacant(free) => _ = free.insert(claim),
                }
            }
        }
    }
}

fn claim<'a>(
    context: &Context,
    instances: &Instances,
    resource: &'a ResourceInstance,
    entry: KnowledgeBlock,
    names: &[(&str, &Value)],
) -> Option<(Term, Claim<'a>)> {
    let value = entry.get("value", names)?;
    // The provider makes up what is left unset.
    if may_be_null(&value) || value.as_str() == Some("") || entry.flag("when", names) == Some(false) {
        return None;
    }
    let compared = match value.as_str() {
        Some(text) if entry.flag("ignore_case", &[]) == Some(true) => Term::of(text.to_lowercase()),
        _ => value.term()?,
    };
    let within = match entry.get("within", names) {
        Some(within) => Some(context.term_of_key(instances, &within)?),
        None => None,
    };
    let among = entry.text("among", &[]).unwrap_or_else(|| resource.name.ty.to_string());
    let account = if entry.flag("in_all_regions", &[]) == Some(true) { account(context, resource) } else { None };
    let scope = account.or_else(|| location(context, resource))?;
    Some((Term::of((entry.label(), among, scope, within, compared)), Claim { resource, value }))
}

/// The provider's configuration, and what the instance sets in its place.
fn location(context: &Context, resource: &ResourceInstance) -> Option<Term> {
    let of_setting = |name: &String| resource.body.get(name).map_or(Some(Term::of(())), Value::term);
    let own: Vec<Term> = CONVENTIONS.location_settings.iter().map(of_setting).collect::<Option<_>>()?;
    Some(Term::of((context.term_of_provider(resource), own)))
}

/// Two `provider` blocks that differ only in their region and their tags have one account.
fn account(context: &Context, resource: &ResourceInstance) -> Option<Term> {
    let settings = context.provider_settings(resource)?;
    if settings.block.body.attribute("for_each").is_some() {
        return None;
    }
    let written = settings.written();
    let telling = written.entries()?.iter().filter(|entry| entry.key != "region" && !entry.key.ends_with("_tags"));
    Value::object(telling.cloned().collect()).term()
}

fn report(context: &Context, what: &str, earlier: &Claim, later: &Claim) -> Diagnostic {
    let shown = if later.value.is_known() && !earlier.value.is_secret() {
        format!(" {}", later.value.brief())
    } else {
        String::new()
    };
    let subject = if std::ptr::eq(earlier.resource, later.resource) {
        format!("two blocks of `{}`", later.resource.label)
    } else {
        format!("`{}` and `{}`", earlier.resource.label, later.resource.label)
    };
    let place = context.place_of_clash((earlier.resource, earlier.value.origin), (later.resource, later.value.origin));
    Diagnostic::warning(place, format!("{subject} have the same {what}{shown}, which must be unique"))
        .related(earlier.value.origin, "the first has it from here")
        .related(later.value.origin, "the second has it from here")
        .caused_at(place)
        .hide_if_sensitive(&later.value)
        .hide_if_sensitive(&earlier.value)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn across_module_calls() {
        check(
            &RULE,
            r#"
            module "a" {
              source = "./queue"
              name   = "jobs"
            }
            module "b" {
            #^ warning: the same name "worker"
              source = "./queue"
              name   = "jobs"
            #          ^ warning: the same name "jobs"
            }
            #- queue/main.tf
            variable "name" { type = string }
            resource "aws_sqs_queue" "this" { name = var.name }
            resource "aws_iam_role" "this" { name = "worker" }
            "#,
        );
    }

    #[test]
    fn a_role_is_in_all_regions_of_one_account() {
        check(
            &RULE,
            r#"
            provider "aws" { region = "eu-west-1" }
            provider "aws" {
              alias  = "far"
              region = "us-east-1"
            }
            provider "aws" {
              alias   = "other"
              profile = "other"
            }
            resource "aws_sqs_queue" "a" { name = "a" }
            resource "aws_sqs_queue" "b" {
              provider = aws.far
              name     = "a"
            }
            resource "aws_iam_role" "a" { name = "a" }
            resource "aws_iam_role" "b" {
              provider = aws.far
              name     = "A"
            #            ^ warning: must be unique
            }
            resource "aws_iam_role" "c" {
              provider = aws.other
              name     = "a"
            }
            "#,
        );
    }

    #[test]
    fn only_what_is_provably_equal_and_surely_set() {
        check(
            &RULE,
            r#"
            variable "name" { type = string }
            resource "aws_sqs_queue" "a" {
              count = 2
              name  = var.name
            }
            resource "aws_sqs_queue" "b" {
              count = 2
              name  = "${var.name}-jobs"
            #         ^ warning: `aws_sqs_queue.b[0]` and `aws_sqs_queue.b[1]`
            }
            resource "aws_sqs_queue" "c" {
              count = 2
              name  = "jobs-${uuid()}"
            }
            "#,
        );
    }

    #[test]
    fn priorities_of_one_direction() {
        check(
            &RULE,
            r#"
            resource "azurerm_network_security_group" "a" {
              security_rule {
                name      = "a"
                priority  = 100
                direction = "Inbound"
              }
              security_rule {
                name      = "b"
                priority  = 100
                direction = "Outbound"
              }
              security_rule {
                name      = "c"
                priority  = 100
            #               ^ warning: two blocks
                direction = "Inbound"
              }
            }
            "#,
        );
    }
}
