use crate::diagnostic::{Code, Diagnostic, Severity, listed};
use crate::model::{BodyValue, Existence};
use crate::rules::support::limited::LimitedBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("missing-companion", Severity::Warning),
    summary: "An optional argument that is required here",
    page: "The schema calls the argument optional, but the provider wants one of a group, or wants it together with
another that is set. An argument whose value is null counts as unset, so the finding may hold for some callers only.",
    example: Some(Example {
        wrong: r#"
            resource "aws_lb" "web" {
              name = "web"
            }
        "#,
        right: r#"
            resource "aws_lb" "web" {
              name    = "web"
              subnets = ["subnet-0a1b2c3d", "subnet-4e5f6a7b"]
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    context.visit_limited_bodies(&mut |limited| {
        if limited.exists_surely_enough() && !limited.may_be_left_to_a_caller() && !limited.body.block.body.damaged {
            found.extend(unset_groups(limited));
            found.extend(lone_members(limited));
        }
    });
}

fn unset_groups(limited: LimitedBody) -> impl Iterator<Item = Diagnostic> {
    let is_unset = move |group: &&Vec<_>| !limited.body.sets_any(group) && has_only_known_members(limited);
    let report = move |group| limited.report(limited.header, format!("one of {} must be set", listed(group, "or")));
    limited.limit.one_of.iter().filter(is_unset).map(report)
}

fn lone_members(limited: LimitedBody) -> impl Iterator<Item = Diagnostic> {
    let demanding = limited.limit.members.iter().filter(|(_, limit)| !limit.needs.is_empty());
    demanding.filter_map(move |(name, limit)| {
        let place = where_surely_set(limited.body, name)?;
        let missing: Vec<_> =
            limit.needs.iter().filter(|needed| !limited.body.sets_any(&[(*needed).clone()])).collect();
        let message = || format!("`{name}` also needs {}", listed(&missing, "and"));
        (!missing.is_empty() && has_only_known_members(limited)).then(|| limited.report(place, message()))
    })
}

fn where_surely_set(body: &BodyValue, name: &str) -> Option<Span> {
    match body.argument(name) {
        Some(argument) => {
            let value = &argument.value;
            (value.is_known() && !value.is_null() && value.length() != Some(0)).then_some(argument.attribute.name.span)
        }
        None => body.blocks_named(name).find(|block| block.existence == Existence::Certain).map(|block| block.header),
    }
}

/// False if the body sets something that the provider's version may have beyond the probed one, such as another
/// member of the group; or that is a misspelling of the one that is missing.
fn has_only_known_members(limited: LimitedBody) -> bool {
    let bodies = limited.resource.certain_bodies();
    let schema = bodies.iter().find(|(body, _)| std::ptr::eq(*body, limited.body)).map(|(_, schema)| schema);
    let arguments = limited.body.arguments.iter().map(|argument| argument.name());
    let mut names = arguments.chain(limited.body.blocks.iter().map(|block| &block.name));
    let groups = limited.limit.one_of.iter().chain(limited.limit.members.values().map(|limit| &limit.needs));
    schema.is_some_and(|schema| {
        names.all(|name| schema.facts(name).is_some()) && groups.flatten().all(|name| schema.facts(name).is_some())
    })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn null_is_unset_and_an_unknown_may_be_set() {
        check(
            &RULE,
            r#"
            variable "key" {}
            resource "aws_lambda_function" "a" {
              s3_bucket = "code"
            # ^^^^^^^^^ warning: also needs `s3_key`
              s3_key    = null
            }
            resource "aws_lambda_function" "b" {
              s3_bucket = "code"
              s3_key    = var.key
            }
            resource "aws_lambda_function" "c" { s3_bucket = var.key }
            "#,
        );
    }

    #[test]
    fn empty_defaults_count_only_in_what_is_surely_a_root() {
        check(
            &RULE,
            r#"
            variable "subnets" { default = null }
            resource "aws_lb" "a" { subnets = var.subnets }
            #- root/main.tf
            provider "aws" {}
            variable "subnets" { default = null }
              resource "aws_lb" "a" { subnets = var.subnets }
            # ^^^ warning: one of
            "#,
        );
    }

    #[test]
    fn a_misspelt_member_is_left_to_the_rule_that_names_it() {
        check(&RULE, r#"resource "aws_lb" "a" { subnest = [] }"#);
    }
}
