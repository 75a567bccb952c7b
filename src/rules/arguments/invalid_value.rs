use rustc_hash::FxHashSet;

use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity, closest, is_typo, listed};
use crate::eval::Basis;
use crate::model::{Argument, BodyValue, Existence, inner_schema};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{Allowed, AttributeSchema, BlockSchema, Declaration, Facts, SelectedSchema, VersionFit};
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
            CheckedValue { context, resource, selected, found }.body(&resource.body, schema, Existence::Certain);
        }
    }
}

struct CheckedValue<'a> {
    context: &'a Context<'a>,
    resource: &'a ResourceInstance,
    selected: &'a SelectedSchema,
    found: &'a mut Vec<Diagnostic>,
}

impl CheckedValue<'_> {
    fn body(&mut self, body: &BodyValue, schema: &BlockSchema, within: Existence) {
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
        self.conflicts(body, schema, within);
        for block in &body.blocks {
            if let Some((_, inner)) = inner_schema(schema, &block.name) {
                self.body(&block.body, &inner, within.max(block.existence));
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
        let diagnostic_for_error = self.context.diagnostic_for_provider_error(
            self.resource,
            (argument.attribute.value.span, argument.basis, within),
            message,
        )?;
        let mut diagnostic =
            self.context.move_to_origin(diagnostic_for_error, self.resource.module_instance, Some(value));
        let is_text = value.as_str().is_some() && value.marks.is_empty();
        let meant = facts.allowed.as_ref().and_then(|allowed| closest(&text, choices(allowed)));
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
        // Providers differ in whether an empty or false value counts as set.
        let is_set = |value: &Value| {
            value.is_known() && !value.is_null() && value.length() != Some(0) && value.as_bool() != Some(false)
        };
        let arguments = body.arguments.iter().filter(|argument| is_set(&argument.value));
        let blocks = body.blocks.iter().filter(|block| block.existence == Existence::Certain);
        let mut set: Vec<_> =
            arguments.map(|argument| (argument.name(), argument.attribute.name.span, argument.basis)).collect();
        set.extend(blocks.map(|block| {
            (&block.name, block.header, if block.made_for.is_some() { Basis::PLANNED } else { Basis::empty() })
        }));
        set.sort_by_key(|(_, span, _)| *span);
        let mut seen = FxHashSet::default();
        set.retain(|(name, ..)| seen.insert(*name));
        for (position, (name, span, basis)) in set.iter().enumerate() {
            let rivals = schema.facts(name).map_or(&[][..], |facts| &facts.conflicts_with);
            let Some((rival, rival_span, rival_basis)) =
                set[..position].iter().find(|(other, ..)| rivals.contains(other))
            else {
                continue;
            };
            let message = format!("`{name}` cannot be set together with `{rival}`");
            if let Some(diagnostic_for_error) = self.context.diagnostic_for_provider_error(
                self.resource,
                (*span, *basis | *rival_basis, within),
                message,
            ) {
                let mut diagnostic = diagnostic_for_error
                    .related(*rival_span, format!("`{rival}` is set here"))
                    .help("remove one of the two, or make it null");
                if let Some(versions) = schema.versions_of(name) {
                    let accepts =
                        |other: &Declaration| other.facts().is_some_and(|facts| !facts.conflicts_with.contains(rival));
                    diagnostic = diagnostic.grade_by_alternatives(versions, accepts);
                }
                self.found.push(diagnostic.grade_by_facts(self.selected, false));
            }
        }
    }
}

/// What the provider wants, if it refuses `value`, which reads `text`.
fn needed_instead(facts: &Facts, value: &Value, text: &str) -> Option<String> {
    match (&facts.allowed, facts.range, value.as_number()) {
        (Some(allowed), ..) if !allowed.accepts(text) => Some(listed(choices(allowed), "or")),
        (_, Some(range), Some(number)) if !range.contains(number.to_f64()) => Some(range.to_string()),
        _ => None,
    }
}

fn choices(allowed: &Allowed) -> impl Iterator<Item = &str> {
    allowed.values.iter().map(|value| value.as_str()).filter(|value| !value.is_empty())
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
