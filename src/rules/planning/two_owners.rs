use indexmap::IndexMap;
use smol_str::SmolStr;

pub static RULE: Rule = Rule {
    code: Code::new("two-owners", Severity::Warning),
    summary: "Two resources that manage one thing, and undo each other",
    page: "Inline against standalone rules and routes, authoritative against additive IAM, exclusive
attachments, a second of what a parent can have only one of, and Consul keys under another's prefix.
Every apply then shows a change.

It is reported only where both surely exist, have the same provider configuration, and provably name
the same thing: by equal values, or by the same attribute of the same instance. Who owns what is in
the [knowledge files](knowledge.md).",
    example: Some(Example {
        wrong: r#"
            variable "readers_policy" {}
            variable "writers_policy" {}
            resource "aws_s3_bucket" "logs" {}
            resource "aws_s3_bucket_policy" "readers" {
              bucket = aws_s3_bucket.logs.id
              policy = var.readers_policy
            }
            resource "aws_s3_bucket_policy" "writers" {
              bucket = aws_s3_bucket.logs.id
              policy = var.writers_policy
            }
        "#,
        right: r#"
            variable "readers_policy" {}
            variable "writers_policy" {}
            data "aws_iam_policy_document" "all" {
              source_policy_documents = [var.readers_policy, var.writers_policy]
            }
            resource "aws_s3_bucket" "logs" {}
            resource "aws_s3_bucket_policy" "all" {
              bucket = aws_s3_bucket.logs.id
              policy = data.aws_iam_policy_document.all.json
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

use crate::analysis::ResourceInstance;
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::support::instances::Instances;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::KnowledgeBlock;
use crate::syntax::Span;
use crate::value::{Term, Unknown, Value};

/// Claims on one thing are compared in pairs, so only so many are.
const MAX_CLAIMS: usize = 500;

struct Claim<'a> {
    resource: &'a ResourceInstance,
    exclusive: bool,
    /// Its place in a tree of things, and whether it owns all that is under that.
    path: Option<(Value, bool)>,
    /// What it wants the thing to hold.
    holds: Option<Value>,
    place: Span,
}

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let mut claims: IndexMap<(&str, Term), Vec<Claim>> = IndexMap::new();
    let instances = Instances::of(context.run);
    for resource in context.instances_to_compare() {
        for entry in context.knowledge.entries(&resource.name.ty, "owner") {
            for (key, claim) in claims_of(context, &instances, resource, entry) {
                claims.entry((entry.label(), key)).or_default().push(claim);
            }
        }
    }
    for ((thing, _), claims) in &claims {
        for (index, later) in claims.iter().enumerate().take(MAX_CLAIMS) {
            found.extend(
                claims[..index]
                    .iter()
                    .find(|earlier| clash(earlier, later))
                    .map(|earlier| report(context, thing, earlier, later)),
            );
        }
    }
}

fn claims_of<'a>(
    context: &Context,
    instances: &Instances,
    resource: &'a ResourceInstance,
    entry: KnowledgeBlock,
) -> Vec<(Term, Claim<'a>)> {
    let Some(schema) = resource.block_schema() else {
        return Vec::new();
    };
    let provider = context.term_of_provider(resource);
    let own = resource.body.to_value(schema);
    let ty = Value::string(resource.name.ty.clone());
    let ignored = &resource.declaration().lifecycle.ignore_changes;
    let ignored = Value::tuple(
        schema
            .implied_type()
            .fields()
            .iter()
            .filter(|field| ignored.touches(&field.name))
            .map(|field| Value::string(field.name.clone()))
            .collect(),
    );
    let claim = |each: Value| {
        let names =
            [("self", &own), ("planned", resource.value()), ("type", &ty), ("ignored", &ignored), ("each", &each)];
        let flag = |name: &str| entry.flag(name, &names);
        if flag("when") == Some(false) {
            return None;
        }
        let key = context.term_of_key(instances, &entry.get("key", &names)?)?;
        let blamed = entry
            .get("blame", &names)
            .map(|blamed| blamed.origin)
            .filter(|origin| resource.body.block.span.contains(*origin));
        let path = entry.get("path", &names).map(|path| (path, flag("covers_path") == Some(true)));
        let place = blamed.unwrap_or(header(&resource.body.block));
        let mut holds = entry.get("holds", &names);
        if flag("ignore_case") == Some(true)
            && let Some(list) = holds.as_mut().filter(|list| list.is_known())
        {
            *list = Value::tuple(list.children().map(lowercased).collect());
        }
        Some((Term::of((key, provider)), Claim { resource, exclusive: flag("exclusive")?, path, holds, place }))
    };
    entry.elements(&[("self", &own)]).into_iter().filter_map(claim).collect()
}

/// Unlike `lower`, this keeps what an unknown string is known to start with.
fn lowercased(value: &Value) -> Value {
    match (value.as_str(), value.as_unknown()) {
        (Some(text), _) => Value::string(text.to_lowercase()),
        (_, Some(unknown)) => {
            Unknown { prefix: unknown.prefix.to_lowercase().into(), parts: Default::default(), ..unknown.clone() }
                .into()
        }
        _ => value.clone(),
    }
}

fn covers(outer: &Claim, inner: &Claim) -> bool {
    let (Some((ours, is_tree)), Some((theirs, _))) = (&outer.path, &inner.path) else {
        return true;
    };
    let start = theirs.as_text().or(theirs.as_unknown().map(|unknown| &unknown.prefix)).map(SmolStr::as_str);
    ours.term().is_some() && ours.term() == theirs.term()
        || *is_tree && ours.as_str().zip(start).is_some_and(|(prefix, path)| path.starts_with(prefix))
}

/// True if `owner` would remove something that `other` puts there.
fn undoes(owner: &Claim, other: &Claim) -> bool {
    let lacks = |kept: &Value, item: &Value| {
        kept.items().is_some_and(|kept| kept.iter().all(|own| own != item && own.equals(item) == Some(false)))
    };
    let disagrees = match (&owner.holds, &other.holds) {
        (Some(kept), Some(wanted)) => wanted.children().any(|item| lacks(kept, item)),
        _ => true,
    };
    owner.exclusive && covers(owner, other) && disagrees
}

fn clash(a: &Claim, b: &Claim) -> bool {
    !std::ptr::eq(a.resource, b.resource) && (undoes(a, b) || undoes(b, a))
}

fn report(context: &Context, thing: &str, earlier: &Claim, later: &Claim) -> Diagnostic {
    let (owner, other) = if undoes(earlier, later) { (earlier, later) } else { (later, earlier) };
    let is_remote = |claim: &Claim| context.run[claim.resource.module_instance].is_remote();
    let (here, there) = if is_remote(other) { (owner, other) } else { (other, owner) };
    let message = format!(
        "`{}` and `{}` both manage {thing}, so each apply undoes the other",
        owner.resource.label, other.resource.label
    );
    let help = if other.exclusive { "manage it in one resource" } else { "manage all of it in one of the two ways" };
    let diagnostic = Diagnostic::warning(here.place, message)
        .related(there.place, "the other owner")
        .help(help)
        .caused_at(here.place);
    if other.exclusive {
        diagnostic
    } else {
        diagnostic.note(format!("`{}` removes whatever it does not list", owner.resource.label))
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn one_bucket_by_its_id_and_by_its_name() {
        check(
            &RULE,
            r#"
            resource "aws_s3_bucket" "a" { bucket = "logs" }
            resource "aws_s3_bucket_policy" "a" { bucket = aws_s3_bucket.a.id }
            resource "aws_s3_bucket_policy" "b" { bucket = "logs" }
            #^ warning: both manage
            resource "aws_s3_bucket_policy" "c" { bucket = "other" }
            "#,
        );
    }

    #[test]
    fn a_binding_and_a_member_that_it_does_not_list() {
        check(
            &RULE,
            r#"
            variable "project" {}
            resource "google_project_iam_binding" "a" {
              project = var.project
              role    = "roles/viewer"
              members = ["user:a"]
            }
            resource "google_project_iam_member" "listed" {
              project = var.project
              role    = "roles/viewer"
              member  = "user:a"
            }
            resource "google_project_iam_member" "stranger" {
            #^ warning: removes whatever it does not list
              project = var.project
              role    = "roles/viewer"
              member  = "user:b"
            }
            "#,
        );
    }

    #[test]
    fn a_key_under_a_prefix_unless_the_provider_differs() {
        check(
            &RULE,
            r#"
            provider "consul" { alias = "far" }
            resource "consul_key_prefix" "a" { path_prefix = "shop/" }
            resource "consul_keys" "a" {
              key { path = "shop/banner" }
            #              ^ warning: both manage
            }
            resource "consul_keys" "b" {
              provider = consul.far
              key { path = "shop/banner" }
            }
            "#,
        );
    }

    #[test]
    fn members_are_compared_without_case() {
        check(
            &RULE,
            r#"
            variable "email" { type = string }
            variable "members" { type = set(string) }
            resource "google_project_iam_binding" "a" {
              for_each = { a = ["user:Ann@example.com"], b = var.members }
              project  = "p"
              role     = each.key
              members  = each.value
            }
            resource "google_project_iam_member" "listed" {
              for_each = { a = "user:ANN@${var.email}", b = "user:bob@example.com" }
              project  = "p"
              role     = each.key
              member   = each.value
            }
            resource "google_project_iam_member" "stranger" {
            #^ warning: both manage
              project = "p"
              role    = "a"
              member  = "serviceAccount:${var.email}"
            }
            "#,
        );
    }

    #[test]
    fn only_in_one_region_and_for_what_is_not_listed() {
        check(
            &RULE,
            r#"
            variable "region" { type = string }
            resource "aws_kms_key" "a" {
              region = var.region
              policy = "{}"
            }
            resource "aws_kms_key_policy" "same" {
            #^ warning: both manage
              region = var.region
              key_id = aws_kms_key.a.id
            }
            resource "aws_kms_key_policy" "replica" {
              region = "eu-west-2"
              key_id = aws_kms_key.a.id
            }
            resource "google_storage_bucket_acl" "a" {
              bucket      = "b"
              role_entity = ["READER:allUsers"]
            }
            resource "google_storage_bucket_access_control" "listed" {
              bucket = "b"
              role   = "READER"
              entity = "allUsers"
            }
            resource "google_storage_bucket_access_control" "stranger" {
            #^ warning: both manage
              bucket = "b"
              role   = "WRITER"
              entity = "allUsers"
            }
            resource "google_compute_project_metadata" "a" { metadata = { a = "1" } }
            resource "google_compute_project_metadata_item" "listed" {
              key   = "a"
              value = "1"
            }
            resource "google_compute_project_metadata_item" "stranger" {
            #^ warning: both manage
              key   = "b"
              value = "1"
            }
            "#,
        );
    }
}
