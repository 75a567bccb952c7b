use rustc_hash::FxHashMap;

use crate::analysis::{ExpansionError, ResourceInstance, RunErrorKind};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::eval::free_references;
use crate::rules::support::instances::Instances;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::CONVENTIONS;
use crate::syntax::{Attribute, StepKind};
use crate::value::{Unknown, Value};

pub static RULE: Rule = Rule {
    code: Code::new("unknown-repetition", Severity::Warning),
    summary: "A `count` or `for_each` that is known only after apply",
    page: "Terraform must know the instances when it plans, so the first plan fails. The message names the
attribute that the value comes from, and the `depends_on` that delays a data source. Where the
source has a configured `name`, the fix uses that.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {}
            resource "terraform_data" "audit" {
              for_each = toset([aws_s3_bucket.logs.arn])
              input    = each.value
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {}
            resource "terraform_data" "audit" {
              for_each = { logs = aws_s3_bucket.logs.arn }
              input    = each.value
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let instances = Instances::of(context.run);
    let mut reported: FxHashMap<_, usize> = FxHashMap::default();
    for error in &context.run.errors {
        let RunErrorKind::Repetition { attribute, value, kind: ExpansionError::KnownAfterApply } = &error.kind else {
            continue;
        };
        let Some(diagnostic) = context.diagnostic_for_error(error, false, error.kind.to_string()) else { continue };
        let Some(unknown) = value.find_unknown(Unknown::is_after_apply) else { continue };
        // One value often reaches many blocks of a module.
        let cause = (unknown.source_name(), error.module_instance);
        if let Some(&first) = reported.get(&cause)
            && !error.module_instance.is_outermost()
        {
            found[first] = found[first].clone().related(error.span, "and so does this");
            continue;
        }
        reported.insert(cause, found.len());
        let resource = unknown.source.as_ref().and_then(|source| instances.labelled(&source.name));
        let diagnostic =
            with_source(diagnostic.at_most(Severity::Warning).note("a first plan fails here"), unknown, resource);
        found.push(match resource {
            Some(resource) => with_configured_key(diagnostic, attribute, resource, &unknown.attribute),
            None => diagnostic,
        });
    }
}

/// Says why the value is not known. `resource` is the instance that it comes from.
fn with_source(mut diagnostic: Diagnostic, unknown: &Unknown, resource: Option<&ResourceInstance>) -> Diagnostic {
    if let Some(entry) = resource.and_then(|resource| resource.waits_because) {
        return diagnostic
            .related(entry, "this delays the read until apply")
            .help("refer to what is needed instead of naming it in `depends_on`");
    }
    if let Some(source) = &unknown.source {
        diagnostic = diagnostic.related(source.span, "it comes from here");
    }
    diagnostic.help("let the instances follow from what is configured, and keep the computed value for their arguments")
}

fn with_configured_key(
    diagnostic: Diagnostic,
    attribute: &Attribute,
    resource: &ResourceInstance,
    computed: &str,
) -> Diagnostic {
    let is_known =
        |name: &&str| resource.body.get(name).is_some_and(|value| value.is_known() && !Value::is_secret(value));
    if attribute.name.text != "for_each" {
        return diagnostic;
    }
    let Some(configured) = CONVENTIONS.names.iter().map(String::as_str).find(is_known) else { return diagnostic };
    let references =
        free_references(&attribute.value).into_iter().filter(|reference| reference.root.text == resource.name.ty);
    let steps = references.flat_map(|reference| &reference.steps[1.min(reference.steps.len())..]).flat_map(|step| {
        if let StepKind::Splat(each) = &step.kind { each.as_slice() } else { std::slice::from_ref(step) }
    });
    let edits = steps
        .filter_map(|step| step.attribute_name())
        .filter(|name| name.text == computed)
        .map(|name| Edit::replace(name.span, configured));
    diagnostic.fix(FixKind::Choice, format!("Key the instances by `{configured}`"), edits)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn offers_a_configured_key() {
        check_fix(
            &RULE,
            r#"
            resource "google_storage_bucket" "a" { name = "logs" }
            resource "acme_a" "a" { for_each = toset([google_storage_bucket.a.self_link]) }
            #                                  ^ warning: `google_storage_bucket.a.self_link`, which is known only after apply
            "#,
            r#"
            resource "google_storage_bucket" "a" { name = "logs" }
            resource "acme_a" "a" { for_each = toset([google_storage_bucket.a.name]) }
            "#,
        );
    }

    #[test]
    fn through_a_for_expression() {
        check(
            &RULE,
            r#"
            resource "terraform_data" "a" {}
            resource "acme_a" "a" { for_each = { for part in split(",", terraform_data.a.id) : part => part } }
            #                                  ^ warning: `terraform_data.a.id`
            "#,
        );
    }

    #[test]
    fn data_sources_imports_and_known_keys_are_fine() {
        check(
            &RULE,
            r#"
            resource "terraform_data" "new" {}
            resource "terraform_data" "old" {}
            import {
              to = terraform_data.old
              id = "x"
            }
            data "http" "a" { url = "https://example.com" }
            resource "acme_a" "a" { for_each = { one = terraform_data.new.id } }
            resource "acme_a" "b" { count = terraform_data.old.id == "" ? 0 : 1 }
            resource "acme_a" "c" { count = length(data.http.a.response_body) }
            "#,
        );
    }
}
