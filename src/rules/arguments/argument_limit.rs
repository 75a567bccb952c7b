use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Severity, listed, typo_of};
use crate::rules::support::limited::LimitedValue;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::limits::{Breach, Text};
use crate::value::Term;

pub static RULE: Rule = Rule {
    code: Code::new("argument-limit", Severity::Warning),
    summary: "A name, a text or a number that the provider's validators or the service's API refuse",
    page: "These are lengths, characters and patterns, the forms of ARNs, CIDR blocks, JSON and Azure IDs, ranges, and
the values that an API lists. No provider has to be installed. A text that is only partly known is reported if no value
of the rest could mend it: a name is too long once its known pieces are.

An API's list of values grows, so a value that it lacks is reported only if it looks like a typo.
[Values](values.md) says where the limits come from.",
    example: Some(Example {
        wrong: r#"
            variable "stage" { type = string }

            resource "aws_s3_bucket" "logs" {
              bucket = "Logs-${var.stage}"
            }
        "#,
        right: r#"
            variable "stage" { type = string }

            resource "aws_s3_bucket" "logs" {
              bucket = "logs-${var.stage}"
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let mut refused: FxHashSet<Term> = FxHashSet::default();
    context.visit_limited_values(&mut |limited| {
        let Some(diagnostic) = broken_text(limited).or_else(|| out_of_range(limited)).or_else(|| misspelt(limited))
        else {
            return;
        };
        // A wrong name is reported where it is set, and not again wherever it is read.
        let is_new = limited.value.term().is_none_or(|term| refused.insert(term));
        if !is_new && limited.attribute().is_some() {
            return;
        }
        // Several tables may refuse one value. The first has the most to say.
        let is_said = |said: &Diagnostic| said.span == diagnostic.span && said.severity <= diagnostic.severity;
        if !found.iter().rev().take_while(|said| said.cause == diagnostic.cause).any(is_said) {
            found.push(diagnostic);
        }
    });
}

fn broken_text(limited: &LimitedValue) -> Option<Diagnostic> {
    let LimitedValue { value, limit, name, .. } = limited;
    let breach = limit.breach(&Text::of(value)?)?;
    if matches!(breach, Breach::Empty) && limited.within.may_be_left_to_a_caller() {
        return None;
    }
    if value.is_secret() && breach.quotes_the_value() {
        return Some(limited.report(format!("{} is given a sensitive value that it does not accept", name())));
    }
    let diagnostic = limited.report(format!("{} {breach}", name()));
    Some(match breach {
        Breach::Empty => diagnostic.help("give it a value, or `null` to leave it unset"),
        Breach::Identifier([only]) if let Some(example) = only.example() => {
            diagnostic.note(format!("it is {}, and not of the form `{example}`", value.brief()))
        }
        _ => diagnostic.note(format!("it is {}", value.brief())),
    })
}

/// Providers leave a zero out of the request, as they cannot tell it from unset.
fn out_of_range(limited: &LimitedValue) -> Option<Diagnostic> {
    let range = limited.limit.range?;
    let number = limited.value.as_number()?.to_f64();
    let message = || format!("{} cannot be {}; it must be {range}", (limited.name)(), limited.value.brief());
    (number != 0.0 && !range.contains(number)).then(|| limited.report(message()))
}

fn misspelt(limited: &LimitedValue) -> Option<Diagnostic> {
    let LimitedValue { value, limit, name, .. } = limited;
    let text = value.as_str()?;
    // Many services take any case, and their models do not say which.
    if value.is_secret() || limit.values.iter().any(|known| known.eq_ignore_ascii_case(text)) {
        return None;
    }
    let meant = typo_of(text, &limit.values)?;
    let message = format!("{} cannot be {}; it takes {}", name(), value.brief(), listed(&limit.values, "or"));
    Some(limited.within.context.suggest_string(limited.report(message), value, meant))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_name_is_too_long_once_its_known_pieces_are() {
        check(
            &RULE,
            r#"
            variable "stage" {}
            resource "google_service_account" "a" { account_id = "${var.stage}-review-environment-payments-builder" }
            #                                                    ^^^ warning: has at least 36 characters, and 30 are allowed
            resource "google_service_account" "b" { account_id = "${var.stage}-b" }
            "#,
        );
    }

    #[test]
    fn a_callers_value_is_reported_where_it_was_written() {
        check(
            &RULE,
            r#"
            module "network" {
              source = "./network"
              ranges = ["10.0.0.0/24", "10.0.1.1/24"]
              #                        ^^^ warning: starts at its network's address
            }
            #- network/main.tf
            variable "ranges" { type = list(string) }
            resource "aws_subnet" "this" {
              count      = length(var.ranges)
              cidr_block = var.ranges[count.index]
            }
            "#,
        );
    }

    #[test]
    fn a_name_that_a_module_makes_of_one_input_is_reported_at_that_input() {
        check(
            &RULE,
            r#"
            module "logs" {
              source = "./logs"
              prefix = "Video"
              #        ^^^ warning: a capital letter
            }
            #- logs/main.tf
            variable "prefix" {}
            variable "suffix" { default = "logs" }
            resource "aws_s3_bucket" "this" { bucket = "${var.prefix}-${var.suffix}" }
            resource "aws_s3_bucket" "own" { bucket = "${var.suffix}_old" }
            #                                         ^^^ warning: cannot contain `_`
            "#,
        );
    }

    #[test]
    fn instances_that_may_not_exist_are_judged_by_templates_and_not_by_dummies() {
        check(
            &RULE,
            r#"
            variable "teams" { type = set(string) }
            module "logs" {
              source   = "./logs"
              for_each = var.teams
              bucket   = "${each.key}-R53"
              #          ^^^ warning: a capital letter
            }
            #- logs/main.tf
            variable "bucket" {}
            variable "role" { default = "none" }
            resource "aws_s3_bucket" "this" { bucket = var.bucket }
            resource "aws_lambda_function" "this" { role = var.role }
            "#,
        );
    }

    #[test]
    fn an_empty_default_may_be_left_to_a_caller_that_is_not_in_sight() {
        check(
            &RULE,
            r#"
            variable "name" { default = "" }
            resource "aws_iam_role" "a" { name = var.name }
            resource "aws_iam_role" "b" { name = "" }
            #                                    ^^ warning: cannot be empty
            "#,
        );
    }

    #[test]
    fn forms_ranges_keys_and_values() {
        check(
            &RULE,
            r#"
            resource "aws_iam_role" "a" {
              assume_role_policy = "{,}"
              #                    ^^^ warning: must be valid JSON
              tags               = { owners = "ana, ben" }
              #                               ^^^ warning: a value in `tags` cannot contain `,`
            }
            resource "aws_network_acl_rule" "a" { rule_number = 40000 }
            #                                                   ^^^ warning: from 1 to 32766
            resource "google_storage_bucket" "a" { labels = { Team = "video" } }
            #                                                 ^^^ warning: a key of `labels` cannot contain a capital
            resource "azurerm_network_interface" "a" {
              ip_configuration { subnet_id = "/subscriptions/1/resourceGroups/a" }
              #                              ^^^ warning: takes the ID of a Subnet
            }
            resource "kubernetes_namespace_v1" "a" {
              metadata { name = "team.video" }
              #                 ^^^ warning: cannot contain `.`
            }
            "#,
        );
    }

    #[test]
    fn what_a_validator_accepts_beside_its_form_is_left_alone() {
        check(
            &RULE,
            r#"
            resource "aws_s3_bucket" "a" {
              lifecycle_rule {
                expiration { date = "2030-01-12" }
              }
            }
            resource "azurerm_storage_object_replication" "a" {
              rules { copy_blobs_created_after = "Everything" }
            }
            resource "azurerm_orchestrated_virtual_machine_scale_set" "a" {
              network_interface {
                ip_configuration {
                  public_ip_address { domain_name_label = "web" }
                }
              }
            }
            resource "aws_lambda_function" "a" { kms_key_arn = "" }
            resource "aws_lambda_permission" "a" { function_name = "arn:aws:lambda:eu-west-1:111122223333:function:a" }
            "#,
        );
    }

    #[test]
    fn an_apis_list_gives_only_typos() {
        check_fix(
            &RULE,
            r#"
            resource "google_compute_instance" "a" {
              scheduling { on_host_maintenance = "MIGRAET" }
              #                                  ^^^ warning: did you mean `MIGRATE`
            }
            resource "google_compute_instance" "b" {
              scheduling { on_host_maintenance = "HIBERNATE" }
            }
            "#,
            r#"
            resource "google_compute_instance" "a" {
              scheduling { on_host_maintenance = "MIGRATE" }
            }
            resource "google_compute_instance" "b" {
              scheduling { on_host_maintenance = "HIBERNATE" }
            }
            "#,
        );
    }

    #[test]
    fn a_name_is_reported_once_and_an_imported_one_not_at_all() {
        check(
            &RULE,
            r#"
            resource "azurerm_resource_group" "a" { name = "a b" }
            #                                              ^^^ warning: cannot contain a space
            resource "azurerm_subnet" "a" { resource_group_name = azurerm_resource_group.a.name }
            resource "aws_s3_bucket" "old" { bucket = "Old_Name" }
            import {
              to = aws_s3_bucket.old
              id = "Old_Name"
            }
            "#,
        );
    }

    #[test]
    fn a_secret_stays_hidden_and_another_major_version_gets_a_hint() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers { aws = { version = "~> 4.0" } }
            }
            resource "aws_db_instance" "a" { password = "long/enough" }
            #                                           ^^^ warning: a sensitive value that it does not accept
            resource "aws_lb" "a" { name = "a_b" }
            #                              ^^^ hint: cannot contain `_`
            "#,
        );
    }
}
