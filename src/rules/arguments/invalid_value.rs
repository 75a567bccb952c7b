use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity, closest, is_typo, listed};
use crate::eval::Basis;
use crate::model::{Argument, BodyValue, Existence};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{AttributeSchema, BlockSchema, Declaration, Facts, SelectedSchema, VersionFit};
use crate::syntax::Span;
use crate::value::{Type, Value};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-value", Severity::Error),
    summary: "A value that the provider refuses",
    page: r#"The provider accepts only certain values or a certain range for this argument, or does not accept it
together with another. The value is followed through variables and module calls, and the finding
stands where it was written.

What is accepted was observed on the last bundled release of each major version. The finding is an error with
that very release, and a warning with the others. After the newest, or where a newer release may well have added
the value, only a typo is a warning. The fix changes the value to the closest allowed one."#,
    example: Some(Example {
        wrong: r#"
            resource "aws_cloudwatch_log_group" "app" {
              log_group_class = "STANDART"
            }
        "#,
        right: r#"
            resource "aws_cloudwatch_log_group" "app" {
              log_group_class = "STANDARD"
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for resource in &context.run.resources {
        if let Some((selected, schema)) = resource.provider.as_ref().zip(resource.block_schema()) {
            let mut checker = Checker { context, resource, selected, found };
            resource.body.visit_with_schemas(schema, Existence::Certain, &mut |body, schema, within| {
                checker.values(body, schema, within);
                checker.conflicts(body, schema, within);
            });
        }
    }
}

struct Checker<'a> {
    context: &'a Context<'a>,
    resource: &'a ResourceInstance,
    selected: &'a SelectedSchema,
    found: &'a mut Vec<Diagnostic>,
}

impl Checker<'_> {
    fn values(&mut self, body: &BodyValue, schema: &BlockSchema, within: Existence) {
        for argument in &body.arguments {
            if let Some(attribute) = schema.attribute(argument.name())
                && (attribute.facts.allowed.is_some() || attribute.facts.range.is_some())
            {
                let whole = &argument.value;
                for scalar in whole.one_or_many() {
                    self.scalar(argument, &scalar.clone().marked(whole.marks), attribute, within);
                }
            }
        }
    }

    fn scalar(
        &mut self,
        argument: &Argument,
        value: &Value,
        attribute: &AttributeSchema,
        within: Existence,
    ) -> Option<()> {
        let facts = &attribute.facts;
        let text = value.convert(&Type::String).ok()?.as_text()?.clone();
        let needed = needed_instead(facts, value, &text)?;
        let message = format!("`{}` cannot be {}; it must be {needed}", argument.name(), value.brief());
        let site = (argument.attribute.value.span, argument.basis, within);
        let mut diagnostic = self.context.diagnostic_for_provider_error(self.resource, site, message)?;
        diagnostic = self.context.move_to_origin(diagnostic, self.resource.module_instance, Some(value));
        let is_text = value.as_str().is_some() && value.marks.is_empty();
        let meant = facts.allowed.as_ref().and_then(|allowed| closest(&text, allowed.choices()));
        let is_typo = meant.is_some_and(|meant| is_typo(&text, meant));
        // A variant adds values to its sibling's lists, and so does a release to a list that has grown before.
        let may_lack_values = self.selected.fit == VersionFit::Borrowed
            || self.selected.may_lack_names && attribute.versions.has_changing_values && value.as_number().is_none();
        if may_lack_values && facts.allowed.is_some() && !is_typo {
            diagnostic = diagnostic.at_most(Severity::Hint).note("the version in use may allow more");
        }
        if is_text && let Some(meant) = meant {
            diagnostic = self.context.suggest_string(diagnostic, value, meant);
        }
        let accepts = |other: &Declaration| {
            other.attribute().is_some_and(|other| needed_instead(&other.facts, value, &text).is_none())
        };
        // A version that checks nothing leaves it to the cloud to refuse a typo.
        if !is_typo || meant.is_some_and(|meant| meant.eq_ignore_ascii_case(&text)) {
            diagnostic = diagnostic.grade_by_alternatives(&attribute.versions, accepts);
        }
        self.found.push(diagnostic.distinct().grade_by_facts(self.selected, is_typo));
        Some(())
    }

    fn conflicts(&mut self, body: &BodyValue, schema: &BlockSchema, within: Existence) {
        let members = set_members(body);
        for (position, member) in members.iter().enumerate() {
            let rivals = schema.facts(member.name).map_or(&[][..], |facts| &facts.conflicts_with);
            let Some(rival) = members[..position].iter().find(|earlier| rivals.contains(earlier.name)) else {
                continue;
            };
            let message = format!("`{}` cannot be set together with `{}`", member.name, rival.name);
            let site = (member.span, member.basis | rival.basis, within);
            let Some(mut diagnostic) = self.context.diagnostic_for_provider_error(self.resource, site, message) else {
                continue;
            };
            diagnostic = diagnostic
                .related(rival.span, format!("`{}` is set here", rival.name))
                .help("remove one of the two, or make it null");
            if let Some(versions) = schema.versions_of(member.name) {
                let accepts =
                    |other: &Declaration| other.facts().is_some_and(|facts| !facts.conflicts_with.contains(rival.name));
                diagnostic = diagnostic.grade_by_alternatives(versions, accepts);
            }
            self.found.push(diagnostic.grade_by_facts(self.selected, false));
        }
    }
}

/// An argument or a nested block that every provider takes to be set.
struct SetMember<'b> {
    name: &'b SmolStr,
    span: Span,
    basis: Basis,
}

/// They come in the order in which they are written, and each name once.
fn set_members(body: &BodyValue) -> Vec<SetMember<'_>> {
    // Providers differ in whether an empty or false value counts as set.
    let is_set = |value: &Value| {
        value.is_known() && !value.is_null() && value.length() != Some(0) && value.as_bool() != Some(false)
    };
    let mut members = Vec::new();
    for argument in body.arguments.iter().filter(|argument| is_set(&argument.value)) {
        members.push(SetMember { name: argument.name(), span: argument.attribute.name.span, basis: argument.basis });
    }
    for block in body.blocks.iter().filter(|block| block.existence == Existence::Certain) {
        let basis = if block.made_for.is_some() { Basis::PLANNED } else { Basis::empty() };
        members.push(SetMember { name: &block.name, span: block.header, basis });
    }
    members.sort_by_key(|member| member.span);
    let mut seen = FxHashSet::default();
    members.retain(|member| seen.insert(member.name));
    members
}

/// What the provider wants, if it refuses `value`, which reads `text`.
fn needed_instead(facts: &Facts, value: &Value, text: &str) -> Option<String> {
    match (&facts.allowed, facts.range, value.as_number()) {
        (Some(allowed), ..) if !allowed.accepts(text) => Some(listed(allowed.choices(), "or")),
        (_, Some(range), Some(number)) if !range.contains(number.to_f64()) => Some(range.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_typo_is_reported_where_a_caller_wrote_it() {
        check_fix(
            &RULE,
            r#"
            module "logs" {
              source = "./logs"
              class  = "STANDART"
              #        ^^^ warning: did you mean `STANDARD`
            }
            #- logs/main.tf
            variable "class" { type = string }
            resource "aws_cloudwatch_log_group" "this" { log_group_class = var.class }
            "#,
            r#"
            module "logs" {
              source = "./logs"
              class  = "STANDARD"
            }
            "#,
        );
    }

    #[test]
    fn numbers_ranges_and_conflicts() {
        check(
            &RULE,
            r#"
            resource "aws_cloudwatch_log_group" "a" {
              retention_in_days = 31
              #                   ^^ warning: cannot be 31
              name              = "a"
              name_prefix       = "a"
            # ^^^^^^^^^^^ warning: together with `name`
            }
            resource "aws_instance" "a" {
              metadata_options {
                http_put_response_hop_limit = 65
                #                             ^^ warning: from 1 to 64
              }
            }
            "#,
        );
    }

    #[test]
    fn what_the_provider_accepts_is_left_alone() {
        check(
            &RULE,
            r#"
            variable "class" { type = string }
            resource "aws_cloudwatch_log_group" "a" {
              log_group_class   = var.class
              retention_in_days = "30"
              name              = "a"
              name_prefix       = null
            }
            resource "google_compute_subnetwork" "a" { stack_type = "" }
            "#,
        );
    }

    #[test]
    fn google_beta_has_googles_facts_and_may_have_more_values() {
        check(
            &RULE,
            r#"
            resource "google_compute_subnetwork" "a" {
              provider   = google-beta
              stack_type = "IPV4_ONYL"
              #            ^^^ warning: did you mean `IPV4_ONLY`
              role       = "ONLY_IN_BETA"
              #            ^^^ hint: cannot be
            }
            "#,
        );
    }

    #[test]
    fn deep_arguments_have_their_own_lists() {
        check(
            &RULE,
            r#"
            resource "kubernetes_pod_v1" "a" {
              spec {
                init_container {
                  volume_mount {
                    sub_path          = "logs"
                    mount_propagation = "Both"
                    #                   ^^^ warning: `Bidirectional`
                  }
                }
              }
            }
            "#,
        );
    }

    #[test]
    fn an_unknown_version_gets_a_hint_and_a_secret_stays_hidden() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers { aws = { version = "~> 99.0" } }
            }
            resource "aws_cloudwatch_log_group" "a" {
              log_group_class = sensitive("FREEZING")
              #                 ^^^ hint: cannot be (sensitive value)
            }
            "#,
        );
    }
}
