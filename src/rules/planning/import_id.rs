use std::cell::LazyCell;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::analysis::{Import, ResourceInstance};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, listed};
use crate::model::Existence;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{ImportIds, VersionFit};
use crate::syntax::{Span, quote};
use crate::value::{Marks, Type, Unknown, Value};

pub static RULE: Rule = Rule {
    code: Code::new("import-id", Severity::Error),
    summary: "An import ID or identity that cannot work",
    page: "The ID must be known when Terraform plans, and have one of the forms that the [knowledge
files](knowledge.md) list for the type. An `identity` must fit the type's identity schema.

The fix builds the ID from the resource's own arguments. It is offered only if every part
that the resource sets is known, as an ID that lacks one names another object.",
    example: Some(Example {
        wrong: r#"
            resource "aws_iam_role_policy_attachment" "admin" {
              role       = "ci"
              policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
            }
            import {
              to = aws_iam_role_policy_attachment.admin
              id = "ci"
            }
        "#,
        right: r#"
            resource "aws_iam_role_policy_attachment" "admin" {
              role       = "ci"
              policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
            }
            import {
              to = aws_iam_role_policy_attachment.admin
              id = "ci/arn:aws:iam::aws:policy/ReadOnlyAccess"
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let targets = LazyCell::new(|| context.run.by_address());
    let mut by_type = FxHashMap::default();
    for import in context.run.imports.iter().filter(|import| import.existence == Existence::Certain) {
        let place =
            |name: &str| import.block.body.attribute(name).map(|attribute| attribute.value.span).unwrap_or_default();
        let target = import.to.as_ref().and_then(|to| targets.nearest(to));
        let mut malformed = |id: &Value| {
            let target = target?;
            let accepted = by_type.entry(&target.name.ty).or_insert_with(|| Accepted::of(context, target));
            accepted.as_ref()?.check(import, target, id, place("id"))
        };
        let of_id = import.id.as_ref().and_then(|id| unusable(id, place("id")).or_else(|| malformed(id)));
        let of_identity = import.identity.as_ref().and_then(|identity| {
            unusable(identity, place("identity")).or_else(|| unfit(target?, identity, place("identity")))
        });
        found.extend(
            of_id
                .into_iter()
                .chain(of_identity)
                .map(|diagnostic| context.grade_by_inputs(diagnostic, import.module_instance)),
        );
    }
}

fn unusable(value: &Value, place: Span) -> Option<Diagnostic> {
    if let Some(unknown) = value.find_unknown(Unknown::is_after_apply) {
        let source = unknown.source_name().map_or("a value".into(), |name| format!("`{name}`"));
        return Some(
            Diagnostic::warning(place, format!("this depends on {source}, which is known only after apply"))
                .note("a first plan fails here"),
        );
    }
    let mistake = if value.marks.contains(Marks::SENSITIVE) && value.marks_are_certain() {
        "sensitive"
    } else if value.as_str() == Some("") {
        "empty"
    } else {
        return None;
    };
    Some(Diagnostic::warning(place, format!("what identifies an import cannot be {mistake}")))
}

/// The IDs that a resource type takes.
struct Accepted<'k> {
    ids: ImportIds<'k>,
    pattern: Regex,
}

impl<'k> Accepted<'k> {
    /// Gives `None` if nothing is known of them in the provider's version.
    fn of(context: &'k Context, target: &'k ResourceInstance) -> Option<Accepted<'k>> {
        let ids = context.knowledge.import_ids(&target.name.ty);
        if let Some(versions) = &ids.versions
            && !versions.allows(&context.sources.provider_version(&target.provider_source)?)
        {
            return None;
        }
        Some(Accepted { pattern: ids.pattern()?, ids })
    }

    fn check(&self, import: &Import, target: &ResourceInstance, id: &Value, place: Span) -> Option<Diagnostic> {
        if self.pattern.is_match(id.as_str()?) {
            return None;
        }
        let message = format!("{} is not an import ID of `{}`", id.one_line(120), target.name.ty);
        let shapes = listed(self.ids.forms.iter().map(|form| form.shape()), "or");
        let diagnostic = Diagnostic::warning(place, message).help(format!("it has the form {shapes}"));
        if import.block.body.attribute("for_each").is_some() || import.to.as_ref() != Some(&target.address) {
            return Some(diagnostic);
        }
        let edit = self.id_of(target).map(|built| Edit::replace(place, quote(&built)));
        Some(diagnostic.fix(FixKind::Unsafe, "Build the ID from the resource's arguments", edit))
    }

    /// Gives `None` unless all that identifies the resource is known and may be shown.
    fn id_of(&self, resource: &ResourceInstance) -> Option<String> {
        let arguments = resource.arguments();
        let part = |name: &str| {
            let value = self.ids.part(name, &arguments).filter(|value| value.marks.is_empty())?;
            Some(value.convert(&Type::String).ok()?.as_str()?.to_owned())
        };
        let forms = self.ids.fitting(&arguments);
        forms.iter().filter_map(|form| form.fill(str::to_owned, part)).find(|id| self.pattern.is_match(id))
    }
}

fn unfit(target: &ResourceInstance, identity: &Value, place: Span) -> Option<Diagnostic> {
    let selected = target.provider.as_ref().filter(|selected| selected.fit != VersionFit::Borrowed)?;
    let ty = &target.name.ty;
    let Some(attributes) = &target.schema.as_ref()?.identity else {
        let diagnostic = Diagnostic::error(place, format!("`{ty}` has no identity, and is imported by `id`"));
        return Some(diagnostic.grade_by_schema(selected));
    };
    let entries = identity.entries()?;
    let absent: Vec<&str> = attributes
        .iter()
        .filter(|attribute| attribute.required && identity.get(&attribute.name).is_none_or(Value::is_null))
        .map(|attribute| attribute.name.as_str())
        .collect();
    let stranger = entries.iter().find(|entry| attributes.iter().all(|attribute| attribute.name != entry.key));
    let mistyped = || {
        attributes
            .iter()
            .find_map(|attribute| Some((&attribute.name, identity.get(&attribute.name)?.convert(&attribute.ty).err()?)))
    };
    let diagnostic = match (stranger, absent.as_slice()) {
        (Some(entry), _) => {
            let span = Some(entry.key_origin).filter(|origin| place.contains(*origin)).unwrap_or(place);
            let message = format!("the identity of `{ty}` has no `{}`", entry.key);
            let diagnostic = Diagnostic::error(span, message)
                .note(format!("it has {}", listed(attributes.iter().map(|attribute| &attribute.name), "and")));
            match absent[..] {
                [meant] => diagnostic.suggest(entry.key_origin, meant, meant),
                _ => diagnostic.suggest_closest(
                    entry.key_origin,
                    &entry.key,
                    attributes.iter().map(|attribute| &attribute.name),
                ),
            }
        }
        (None, []) => {
            mistyped().map(|(name, error)| Diagnostic::error(place, format!("this does not fit `{name}`: {error}")))?
        }
        (None, _) => Diagnostic::error(place, format!("the identity of `{ty}` needs {}", listed(&absent, "and"))),
    };
    Some(diagnostic.grade_by_schema(selected))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{Fixture, check, check_fix};

    #[test]
    fn is_built_from_the_arguments() {
        check_fix(
            &RULE,
            r#"
            resource "aws_iam_role_policy_attachment" "a" {
              role       = "app"
              policy_arn = "arn:aws:iam::aws:policy/ReadOnly"
            }
            import {
              to = aws_iam_role_policy_attachment.a
              id = "app,arn:aws:iam::aws:policy/ReadOnly"
            #      ^ warning: `ROLE/POLICY_ARN`
            }
            "#,
            r#"
            resource "aws_iam_role_policy_attachment" "a" {
              role       = "app"
              policy_arn = "arn:aws:iam::aws:policy/ReadOnly"
            }
            import {
              to = aws_iam_role_policy_attachment.a
              id = "app/arn:aws:iam::aws:policy/ReadOnly"
            }
            "#,
        );
    }

    /// The ID that the fix writes, if there is a fix.
    fn built(ty: &str, body: &str) -> Option<String> {
        let import = format!("import {{\nto = {ty}.a\nid = \"/\"\n}}");
        let text =
            format!("variable \"v\" {{}}\nresource \"{ty}\" \"a\" {{\n{}\n}}\n{import}", body.replace("; ", "\n"));
        let found = Fixture::new(&text).diagnostics().into_iter().find(|found| found.code == RULE.code).unwrap();
        found.fixes.first().map(|fix| fix.edits[0].text.trim_matches('"').to_owned())
    }

    #[test]
    fn no_part_is_dropped() {
        let record = r#"zone_id = "Z1"; name = "a.example.com"; type = "A""#;
        let member = r#"project = "p"; role = "roles/viewer"; member = "group:g@example.com""#;
        let permission = r#"function_name = "fn"; statement_id = "s""#;
        let target = r#"rule = "r"; target_id = "t""#;
        for (ty, body, more, id) in [
            ("aws_route53_record", record, "", Some("Z1_a.example.com_A")),
            ("aws_route53_record", record, r#"set_identifier = "blue""#, Some("Z1_a.example.com_A_blue")),
            ("aws_route53_record", record, "set_identifier = var.v", None),
            ("aws_cloudwatch_event_target", target, r#"event_bus_name = "orders""#, Some("orders/r/t")),
            ("aws_cloudwatch_event_target", target, r#"region = "us-west-2""#, Some("r/t@us-west-2")),
            ("aws_ecs_service", r#"name = "s""#, r#"cluster = "arn:aws:ecs:eu-west-1:1:cluster/c""#, Some("c/s")),
            ("aws_lambda_permission", permission, "", Some("fn/s")),
            ("aws_lambda_permission", permission, r#"qualifier = "live""#, Some("fn:live/s")),
            ("aws_lambda_permission", permission, r#"qualifier = sensitive("live")"#, None),
            (
                "aws_lambda_permission",
                r#"function_name = "arn:aws:lambda:eu-west-1:1:function:fn"; statement_id = "s""#,
                r#"qualifier = "live""#,
                Some("fn:live/s"),
            ),
            ("google_project_iam_member", member, "", Some("p roles/viewer group:g@example.com")),
            (
                "google_project_iam_member",
                member,
                r#"condition { title = "day" }"#,
                Some("p roles/viewer group:g@example.com day"),
            ),
            ("google_project_iam_member", member, "condition { title = var.v }", None),
            ("google_compute_subnetwork", r#"name = "n""#, r#"region = "r""#, Some("r/n")),
            ("google_compute_subnetwork", r#"name = "n""#, r#"project = "p""#, None),
        ] {
            assert_eq!(built(ty, &format!("{body}; {more}")).as_deref(), id, "{ty} with {more}");
        }
    }

    #[test]
    fn google_takes_a_self_link_before_version_5() {
        for (version, mark) in [("~> 4.85", ""), ("~> 5.0", "#      ^ warning: is not an import ID")] {
            let text = format!(
                r#"
terraform {{
  required_providers {{
    google = {{ version = "{version}" }}
  }}
}}
resource "google_compute_network" "a" {{ name = "n" }}
import {{
  to = google_compute_network.a
  id = "https://www.googleapis.com/compute/v1/projects/p/global/networks/n"
{mark}
}}"#
            );
            check(&RULE, &text);
        }
    }

    #[test]
    fn an_identity_and_an_unknown_id() {
        check(
            &RULE,
            r#"
            resource "aws_s3_bucket" "a" {}
            resource "terraform_data" "a" {}
            resource "terraform_data" "b" {}
            import {
              to       = aws_s3_bucket.a
              identity = { name = "logs" }
            #              ^ warning: did you mean `bucket`
            }
            import {
              to = terraform_data.b
              id = terraform_data.a.id
            #      ^ warning: known only after apply
            }
            "#,
        );
    }
}
