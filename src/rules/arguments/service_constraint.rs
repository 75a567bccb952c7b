mod fixes;

use crate::address::Mode;
use crate::analysis::{PlacedBody, ResourceInstance};
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, closest, listed};
use crate::model::Argument;
use crate::rules::expressions::lookup_on_iterator::misused_iterator;
use crate::rules::relations::regions::Regions;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{Constraint, KnowledgeBlock};
use crate::syntax::{ExprKind, Span, quote};
use crate::value::Value;

pub static RULE: Rule = Rule {
    code: Code::new("service-constraint", Severity::Warning),
    summary: "Values that the provider takes and the service refuses, or that are never sent",
    page: "These are the lifecycle rules of Cloud Storage, S3 and Azure Storage: allowed values, dates,
companions and conflicts, minimum days, and expiry before a transition. There are also Fargate's
sizes, and what one resource needs of another that it refers to. They are checked on
evaluated values, so the finding often stands in a caller. The facts are in [knowledge
files](knowledge.md), to which a team can add its own.",
    example: Some(Example {
        wrong: r#"
            resource "google_storage_bucket" "scratch" {
              name     = "scratch"
              location = "EU"
              lifecycle_rule {
                action {
                  type = "Delete"
                }
                condition {
                  age = 0 # not sent
                }
              }
            }
        "#,
        right: r#"
            resource "google_storage_bucket" "scratch" {
              name     = "scratch"
              location = "EU"
              lifecycle_rule {
                action {
                  type = "Delete"
                }
                condition {
                  age              = 0
                  send_age_if_zero = true
                }
              }
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let regions = Regions::new(context);
    for resource in context.instances_for_knowledge() {
        for kind in ["allowed", "check"] {
            for (placed, entry) in context.bodies_with_entries(resource, kind) {
                let checked = CheckedBody { context, resource, placed };
                let mut own = Vec::new();
                if kind == "allowed" {
                    check_allowed(&checked, entry, &mut own);
                } else {
                    check_constraint(&checked, &regions, entry, &mut own);
                }
                let rule = entry.text("rule", &[]).and_then(|code| context.knowledge.team_rule(&code));
                found.extend(own.into_iter().map(|diagnostic| diagnostic.of_team_rule(rule)));
            }
        }
    }
}

struct CheckedBody<'a> {
    context: &'a Context<'a>,
    resource: &'a ResourceInstance,
    placed: PlacedBody<'a>,
}

fn check_allowed(checked: &CheckedBody, entry: KnowledgeBlock, found: &mut Vec<Diagnostic>) {
    let Some(name) = entry.text("argument", &[]) else { return };
    let Some(argument) = checked.placed.body.argument(&name) else { return };
    if argument.value.holds_secret() {
        return;
    }
    let allowed = entry.allowed();
    let values = &allowed.values;
    for given in [&argument.value].into_iter().chain(argument.value.children()) {
        let Some(text) = given.as_str().filter(|text| !text.is_empty() && !allowed.accepts(text)) else { continue };
        let message = format!("`{name}` cannot be {}", given.brief());
        let diagnostic = checked
            .report(message, argument.attribute.value.span, Some(given))
            .note(format!("it takes {}", listed(values, "or")));
        let is_written_out =
            checked.context.expr_at(given.origin).is_some_and(|expr| matches!(expr.kind, ExprKind::String(_)));
        found.push(match closest(text, values) {
            _ if !is_written_out => diagnostic,
            Some(meant) => diagnostic.suggest_quoted(given.origin, meant),
            None => values.iter().fold(diagnostic, |diagnostic, value| {
                diagnostic.fix(
                    FixKind::Choice,
                    format!("Change to `{value}`"),
                    [Edit::replace(given.origin, quote(value))],
                )
            }),
        });
    }
}

fn check_constraint<'a>(
    checked: &CheckedBody<'a>,
    regions: &Regions<'a>,
    entry: KnowledgeBlock,
    found: &mut Vec<Diagnostic>,
) {
    let context = checked.context;

    let own = checked.placed.value();
    let surroundings = entry.has("rule").then(|| context.surroundings(regions, checked.resource));
    let mut scope = vec![("self", &own)];
    scope.extend(surroundings.iter().flatten().map(|(name, value)| (*name, value)));
    for each in entry.elements(&scope) {
        let mut names = [&scope[..], &[("each", &each)]].concat();
        let followed = entry.get("follow", &names);
        let target = followed.as_ref().and_then(|value| regions.instances.behind(value));
        // A data source's arguments say what is looked for, and not what is found.
        let target = target.filter(|target| target.name.mode == Mode::Managed);
        if followed.is_some() && target.is_none() {
            continue;
        }
        let of_target = target.map(|target| (target.arguments(), Value::string(target.name.ty.clone())));
        names.extend(of_target.iter().flat_map(|(arguments, ty)| [("target", arguments), ("target_type", ty)]));
        if entry.flag("when", &names) != Some(true) || !checked.is_for_this_version(entry) {
            continue;
        }
        found.extend(checked.report_check(entry, &names, followed.as_ref()));
    }
}

impl CheckedBody<'_> {
    fn report(&self, message: String, place: Span, blamed: Option<&Value>) -> Diagnostic {
        let instance = self.resource.module_instance;
        let diagnostic = self.context.grade_by_inputs(Diagnostic::warning(place, message), instance);
        self.context
            .move_to_origin(diagnostic, instance, blamed)
            .related(header(&self.resource.body.block), format!("in `{}`", self.resource.name))
            .distinct()
    }

    /// The finding of a `check` block whose `when` holds. `followed` is the value of its `follow`.
    fn report_check(
        &self,
        entry: KnowledgeBlock,
        names: &[(&str, &Value)],
        followed: Option<&Value>,
    ) -> Option<Diagnostic> {
        let body = self.placed.body;
        let is_misused = |argument: &&Argument| misused_iterator(self.context, &argument.attribute.value).is_some();
        let blamed = entry.get("blame", names).or(followed.cloned()).filter(|blamed| blamed.origin.is_in_a_file());
        // An empty block is only the consequence of a lookup that is reported as such.
        if blamed.is_none() && body.arguments.iter().any(|argument| is_misused(&argument)) {
            return None;
        }
        let place = blamed.as_ref().and_then(|blamed| self.place_of(entry, blamed));
        let place = place.or(followed.map(|value| value.origin).filter(|origin| origin.is_in_a_file()));
        let message = entry.text("message", names).unwrap_or_else(|| "the service refuses this".into());
        let mut diagnostic =
            self.report(message, place.unwrap_or(self.placed.header), blamed.as_ref().or(self.placed.made_for));
        diagnostic.help = entry.text("help", names);
        for added in entry.get("add", names).iter().flat_map(|added| added.entries().unwrap_or_default()) {
            if let Some(argument) = body.argument(&added.key).filter(is_misused) {
                let message = format!("this lookup never finds `{}`, so mend it first", added.key);
                diagnostic = diagnostic.related(argument.attribute.value.span, message);
            }
        }
        Some(self.with_fixes(diagnostic, entry, names, blamed.as_ref()))
    }

    /// Where the body is given the value that a check blames.
    fn place_of(&self, entry: KnowledgeBlock, blamed: &Value) -> Option<Span> {
        let mut place = None;
        self.placed.body.visit_arguments(&mut |argument| {
            if argument.value.origin == blamed.origin {
                place.get_or_insert(argument.attribute.value.span);
            }
        });
        // A team's check may blame what the resource only inherits, such as its provider's region.
        place.or(entry.has("rule").then_some(blamed.origin))
    }

    fn is_for_this_version(&self, entry: KnowledgeBlock) -> bool {
        let Some(versions) = entry.text("versions", &[]).and_then(|text| Constraint::parse(&text).ok()) else {
            return true;
        };
        self.context
            .sources
            .provider_version(&self.resource.provider_source)
            .is_some_and(|version| versions.allows(&version))
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{Fixture, check, check_fix};

    #[test]
    fn a_zero_that_is_not_sent() {
        check_fix(
            &RULE,
            r#"
            resource "google_storage_bucket" "a" {
              lifecycle_rule {
                action { type = "Delete" }
                condition { age = 0 }
            #                     ^ warning: is not sent
              }
            }
            "#,
            r#"
            resource "google_storage_bucket" "a" {
              lifecycle_rule {
                action { type = "Delete" }
                condition {
                  age = 0
                  send_age_if_zero = true
                }
              }
            }
            "#,
        );
    }

    #[test]
    fn google_5_sends_an_age_of_zero() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers {
                google = { version = "~> 5.0" }
              }
            }
            resource "google_storage_bucket" "a" {
              lifecycle_rule {
                action { type = "delete" }
            #                   ^ warning: did you mean `Delete`
                condition {
                  age            = 0
                  created_before = "01/02/2024"
            #                      ^ warning: YYYY-MM-DD
                }
              }
            }
            "#,
        );
    }

    /// The titles of the fixes of the one finding.
    fn fixes(text: &str) -> Vec<String> {
        let found: Vec<_> =
            Fixture::new(text).diagnostics().into_iter().filter(|found| found.code == RULE.code).collect();
        assert_eq!(found.len(), 1, "{found:?}");
        found[0].fixes.iter().map(|fix| fix.title.clone()).collect()
    }

    #[test]
    fn no_fix_sets_an_argument_that_the_provider_lacks() {
        let text = r#"
            terraform {
              required_providers {
                google = { version = "~> 4.85" }
              }
            }
            resource "google_storage_bucket" "a" {
              lifecycle_rule {
                action { type = "Delete" }
                condition {
                  age                = 9
                  num_newer_versions = 0
                }
              }
            }"#;
        assert_eq!(fixes(text), [""; 0]);
        assert_eq!(fixes(&text.replace("4.85", "5.32")), ["Set `send_num_newer_versions_if_zero = true`"]);
    }

    #[test]
    fn no_fix_sets_what_does_not_reach_the_argument() {
        let text = |ty: &str, class: &str| {
            format!(
                r#"
            module "a" {{
              source  = "./a"
              actions = [{{ type = "SetStorageClass" }}]
            }}
            #- a/main.tf
            variable "actions" {{ type = {ty} }}
            locals {{ other = {{}} }}
            resource "google_storage_bucket" "a" {{
              lifecycle_rule {{
                dynamic "action" {{
                  for_each = var.actions
                  content {{
                    type          = action.value.type
                    storage_class = lookup({class}, "class", null)
                  }}
                }}
                condition {{ age = 30 }}
              }}
            }}"#
            )
        };
        assert!(!fixes(&text("any", "action.value")).is_empty());
        assert!(fixes(&text("any", "action")).is_empty());
        assert!(fixes(&text("any", "local.other")).is_empty());
        assert!(fixes(&text("list(object({ type = string }))", "action.value")).is_empty());
    }

    #[test]
    fn a_missing_class_is_added_in_the_caller() {
        check_fix(
            &RULE,
            r#"
            module "a" {
              source = "./a"
              rules  = [{ type = "SetStorageClass" }]
            #                    ^ warning: needs a `storage_class`
            }
            #- a/main.tf
            variable "rules" { type = list(object({ type = string, class = optional(string) })) }
            resource "google_storage_bucket" "a" {
              dynamic "lifecycle_rule" {
                for_each = var.rules
                content {
                  action {
                    type          = lifecycle_rule.value.type
                    storage_class = lifecycle_rule.value.class
                  }
                  condition { age = 30 }
                }
              }
            }
            "#,
            r#"
            module "a" {
              source = "./a"
              rules  = [{ type = "SetStorageClass", class = "NEARLINE" }]
            }
            "#,
        );
    }

    #[test]
    fn a_reference_is_followed_to_its_resource() {
        check(
            &RULE,
            r#"
            resource "aws_cloudwatch_log_group" "a" { name = "firewall" }
            resource "aws_cloudwatch_log_group" "b" { name = "aws-waf-logs-b" }
            data "aws_cloudwatch_log_group" "c" {}
            resource "aws_wafv2_web_acl_logging_configuration" "a" {
              for_each = {
                a = aws_cloudwatch_log_group.a.arn
            #       ^ warning: must start with `aws-waf-logs-`
                b = aws_cloudwatch_log_group.b.arn
                c = data.aws_cloudwatch_log_group.c.arn
              }
              log_destination_configs = [each.value]
            }
            "#,
        );
    }

    #[test]
    fn days_in_s3() {
        check(
            &RULE,
            r#"
            resource "aws_s3_bucket_lifecycle_configuration" "a" {
              rule {
                id     = "a"
                status = "Enabled"
                transition {
                  days          = 20
                  storage_class = "STANDARD_IA"
                }
                expiration { days = 10 }
            #                       ^ warning: must expire later
              }
            }
            "#,
        );
    }

    #[test]
    fn append_blobs_in_azure() {
        check(
            &RULE,
            r#"
            resource "azurerm_storage_management_policy" "a" {
              rule {
                filters { blob_types = ["appendBlob"] }
                actions {
                  base_blob { tier_to_cool_after_days_since_modification_greater_than = 10 }
            #                                                                           ^ warning: can only be deleted
                }
              }
            }
            "#,
        );
    }
}
