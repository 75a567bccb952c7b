use smol_str::SmolStr;

use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::support::limited::{Attribute, LimitedValue};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::limits::{Breach, Identifier, Text, identifiers_of};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("wrong-identifier", Severity::Warning),
    summary: "An ARN, ID or name where another kind of identifier is expected",
    page: "An attribute such as `id`, `arn` or `name` is a kind of identifier, and stays so through locals, variables
and outputs. The argument that gets it expects another kind, or the identifier of another type of object. Most such
values are not known before the apply, so the plan passes and the apply fails. A few are accepted but read back in
another form, and then every plan shows a change.

The fix reads the attribute that fits. [Values](values.md#kinds-of-identifier) says where the kinds come from.",
    example: Some(Example {
        wrong: r#"
            resource "aws_vpc" "main" {
              cidr_block = "10.0.0.0/16"
            }

            resource "aws_internet_gateway" "main" {
              vpc_id = aws_vpc.main.arn
            }
        "#,
        right: r#"
            resource "aws_vpc" "main" {
              cidr_block = "10.0.0.0/16"
            }

            resource "aws_internet_gateway" "main" {
              vpc_id = aws_vpc.main.id
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    context.visit_limited_values(&mut |limited| {
        let Some(diagnostic) = limited.limit.is_about_text().then(|| mismatch(limited)).flatten() else { return };
        // Several tables may refuse one value. The first has the most to say.
        if found.last().is_none_or(|said| said.span != diagnostic.span || said.cause != diagnostic.cause) {
            found.push(diagnostic);
        }
    });
}

fn mismatch(limited: &LimitedValue) -> Option<Diagnostic> {
    let LimitedValue { value, limit, name, .. } = limited;
    // What is known of the text itself says more than its kind does.
    if Text::of(value).is_some_and(|text| limit.breach(&text).is_none()) {
        return None;
    }
    let attribute = limited.attribute()?;
    let given = limited.within.selected.identifier(&attribute.qualified_type, &attribute.name)?;
    if limit.may_take(given) {
        return None;
    }
    let better = better_attribute(limited, &attribute);
    let expected = match (limit.breach(&given.text()), better) {
        _ if !limit.takes.is_empty() => format!("takes {}", Identifier::any_of(&limit.takes)),
        (Some(breach @ Breach::Form(_)), _) | (Some(breach), None) => breach.to_string(),
        (_, better) => format!("takes {}", better?.1),
    };
    let mut diagnostic = limited.report(format!("{} {expected}, and is given {given}", name()));
    if limit.is_read_back && limit.takes.iter().any(|taken| taken.of == given.of) {
        diagnostic = diagnostic.note("the service accepts it but gives back the other, so every plan shows a change");
    }
    let Some((better, _)) = better else { return Some(diagnostic) };
    let edit = attribute_name_at(limited, &attribute.name).map(|span| Edit::replace(span, better.as_str()));
    Some(diagnostic.help(format!("read `{better}` in place of `{}`", attribute.name)).fix(
        FixKind::Unsafe,
        format!("Change to `{better}`"),
        edit,
    ))
}

/// Another identifier of the same object that the argument takes.
fn better_attribute(limited: &LimitedValue, given: &Attribute) -> Option<(&'static SmolStr, &'static Identifier)> {
    let selected = limited.within.selected;
    let all = identifiers_of(&selected.schema.source, &given.qualified_type);
    let in_this_version = all.filter(|(name, _)| selected.identifier(&given.qualified_type, name).is_some());
    let limit = limited.limit;
    let is_open = limit.takes.is_empty() && limit.forms.is_empty();
    let fitting = in_this_version.filter(|(_, other)| limit.asks_for(other) || is_open && limit.may_take(other));
    fitting.min_by_key(|(name, identifier)| identifier.rank_of(name))
}

/// The last word of the expression that made the value, if that reads the attribute `name`.
fn attribute_name_at(limited: &LimitedValue, name: &str) -> Option<Span> {
    let origin = limited.value.origin;
    let reads_it = limited.within.context.text(origin).strip_suffix(name)?.ends_with('.');
    reads_it.then(|| Span { start: origin.end - name.len() as u32, ..origin })
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_name_keeps_its_kind_through_a_call() {
        check_fix(
            &RULE,
            r#"
            resource "aws_iam_role" "a" { name = "worker" }
            module "function" {
              source = "./function"
              role   = aws_iam_role.a.name
              #        ^^^ warning: takes the ARN of an aws_iam_role, and is given the name
            }
            #- function/main.tf
            variable "role" { type = string }
            resource "aws_lambda_function" "this" { role = var.role }
            "#,
            r#"
            resource "aws_iam_role" "a" { name = "worker" }
            module "function" {
              source = "./function"
              role   = aws_iam_role.a.arn
            }
            "#,
        );
    }

    #[test]
    fn outputs_splats_and_unknown_counts() {
        check(
            &RULE,
            r#"
            variable "n" {}
            module "network" { source = "./network" }
            resource "aws_subnet" "a" {
              count  = var.n
              vpc_id = module.network.vpc
              #        ^^^ warning: is given the ARN of an aws_vpc
            }
            resource "aws_subnet" "b" { count = 1 }
            resource "aws_db_subnet_group" "a" { subnet_ids = aws_subnet.b[*].arn }
            #                                                 ^^^ warning: takes the ID of an aws_subnet
            resource "aws_internet_gateway" "a" { vpc_id = aws_subnet.a[0].id }
            #                                              ^^^ warning: is given the ID of an aws_subnet
            #- network/main.tf
            resource "aws_vpc" "this" {}
            output "vpc" { value = aws_vpc.this.arn }
            "#,
        );
    }

    #[test]
    fn a_databases_id_was_its_identifier_before_version_5() {
        let text = r#"
            terraform {
              required_providers { aws = { version = "~> 5.0" } }
            }
            resource "aws_db_instance" "a" {}
            resource "aws_cloudwatch_metric_alarm" "a" {
              dimensions = { DBInstanceIdentifier = aws_db_instance.a.id }
              #                                     ^^^ warning: read `identifier` in place of `id`
            }
            "#;
        check(&RULE, text);
        let unmarked: Vec<&str> = text.lines().filter(|line| !line.contains("^^^")).collect();
        check(&RULE, &unmarked.join("\n").replace("5.0", "4.0"));
    }

    #[test]
    fn what_is_read_back_otherwise_and_the_other_clouds() {
        check(
            &RULE,
            r#"
            resource "aws_kms_key" "a" {}
            resource "aws_instance" "a" {
              root_block_device { kms_key_id = aws_kms_key.a.key_id }
              #                                ^^^ warning: every plan shows a change
            }
            resource "azurerm_virtual_network" "a" {}
            resource "azurerm_subnet" "a" { virtual_network_name = azurerm_virtual_network.a.id }
            #                                                      ^^^ warning: read `name`
            resource "azurerm_network_interface" "a" {
              ip_configuration { subnet_id = azurerm_virtual_network.a.id }
              #                              ^^^ warning: takes the ID of a Subnet
            }
            resource "azurerm_user_assigned_identity" "a" {}
            resource "azurerm_role_assignment" "a" { principal_id = azurerm_user_assigned_identity.a.client_id }
            #                                                       ^^^ warning: read `principal_id`
            resource "google_service_account" "a" {}
            resource "google_service_account_iam_member" "a" { service_account_id = google_service_account.a.email }
            #                                                                       ^^^ warning: read `name`
            "#,
        );
    }

    #[test]
    fn another_attribute_of_the_same_kind_will_do() {
        check(
            &RULE,
            r#"
            resource "aws_iam_role" "a" {}
            resource "aws_iam_policy" "a" {}
            resource "aws_iam_role_policy_attachment" "a" {
              role       = aws_iam_role.a.id
              policy_arn = aws_iam_policy.a.id
            }
            resource "aws_kms_key" "a" {}
            resource "aws_sqs_queue" "a" { kms_master_key_id = aws_kms_key.a.id }
            "#,
        );
    }
}
