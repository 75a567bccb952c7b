use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity, closest, is_typo};
use crate::model::Argument;
use crate::policy::{ANY, may_overlap, with_holes};
use crate::rules::support::instances::Instances;
use crate::rules::{Check, Context, Example, Rule};
use crate::value::{Unknown, Value};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-member", Severity::Warning),
    summary: "A member or a role of Google's IAM that is not of the right form",
    page: "A member starts with its kind, such as `user:` or `serviceAccount:`, which must suit the address after it. A
role is `roles/NAME`, or a custom one's full name under `projects/` or `organizations/`. Every `_iam_member` and
`_iam_binding` resource and the data source `google_iam_policy` are checked, and the finding stands where the
value was written.",
    example: Some(Example {
        wrong: r#"
            resource "google_project_iam_member" "deployer" {
              project = "shop"
              role    = "roles/run.admin"
              member  = "user:deployer@shop.iam.gserviceaccount.com"
            }
        "#,
        right: r#"
            resource "google_project_iam_member" "deployer" {
              project = "shop"
              role    = "roles/run.admin"
              member  = "serviceAccount:deployer@shop.iam.gserviceaccount.com"
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

// The forms are those of `Binding` in the discovery documents of Cloud Resource Manager v3 (2026-11-15) and of
// Cloud Storage, and of `validateIAMMember` and the IAM pages in the provider's source (2026-08-21).
const KINDS_WITH_AN_ADDRESS: [&str; 3] = ["user", "group", "serviceAccount"];
const OTHER_KINDS: [&str; 6] =
    ["domain", "principal", "principalSet", "projectOwner", "projectEditor", "projectViewer"];
const WITHOUT_A_KIND: [&str; 5] =
    ["allUsers", "allAuthenticatedUsers", "projectOwners", "projectReaders", "projectWriters"];
const ROLES: [&str; 3] = ["roles/?*", "projects/?*/roles/?*", "organizations/?*/roles/?*"];

/// What is wrong, and what was meant if that is clear.
type Fault = (&'static str, Option<String>);

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let instances = Instances::of(context.run);
    for resource in &context.run.resources {
        let path = match resource.name.ty.strip_prefix("google_") {
            Some("iam_policy") => "binding",
            Some(name) if name.ends_with("_iam_member") || name.ends_with("_iam_binding") => "",
            _ => continue,
        };
        for argument in context.bodies_to_judge(resource, path).iter().flat_map(|placed| &placed.body.arguments) {
            let fault_of = match argument.name().as_str() {
                "member" | "members" => fault_of_member,
                "role" => fault_of_role,
                _ => continue,
            };
            let given = argument.value.without_secrets();
            for value in given.one_or_many() {
                let pattern = with_holes(value, |unknown| form_of(&instances, unknown));
                if !pattern.is_empty()
                    && let Some(fault) = fault_of(&pattern)
                {
                    found.push(report(context, resource, argument, value, fault));
                }
            }
        }
    }
}

/// What an attribute of a service account looks like.
fn form_of(instances: &Instances, unknown: &Unknown) -> Option<String> {
    if instances.owner_of(unknown)?.name.ty != "google_service_account" {
        return None;
    }
    let form = match unknown.attribute.as_str() {
        "email" => "NAME@PROJECT.iam.gserviceaccount.com",
        "member" => "serviceAccount:NAME@PROJECT.iam.gserviceaccount.com",
        "id" | "name" => "projects/PROJECT/serviceAccounts/NAME",
        _ => return None,
    };
    Some(form.to_owned())
}

fn fault_of_member(member: &str) -> Option<Fault> {
    let is_service_account = member.ends_with(".gserviceaccount.com");
    let Some((kind, address)) = member.split_once(':') else {
        if member.contains(ANY) || WITHOUT_A_KIND.contains(&member) {
            return None;
        }
        let meant = closest(member, WITHOUT_A_KIND).map(str::to_owned);
        let meant = meant.or_else(|| is_service_account.then(|| format!("serviceAccount:{member}")));
        return Some(("lacks its kind, such as `user:` or `serviceAccount:`", meant));
    };
    let kinds = || KINDS_WITH_AN_ADDRESS.into_iter().chain(OTHER_KINDS);
    if !kinds().any(|known| known == kind) {
        // Google adds kinds now and then.
        let meant = kinds().find(|known| is_typo(kind, known) || kind.strip_suffix('s') == Some(known))?;
        return Some(("is of no kind that IAM has", Some(format!("{meant}:{address}"))));
    }
    if kinds().any(|known| address.strip_prefix(known).is_some_and(|rest| rest.starts_with(':'))) {
        Some(("has its kind twice", Some(address.to_owned())))
    } else if is_service_account && matches!(kind, "user" | "group") {
        Some(("is a service account", Some(format!("serviceAccount:{address}"))))
    } else if address.contains(ANY) || !KINDS_WITH_AN_ADDRESS.contains(&kind) {
        None
    } else if address.starts_with("projects/") || !address.contains(['@', '[']) {
        Some(("needs an email address after its kind", None))
    } else {
        None
    }
}

fn fault_of_role(role: &str) -> Option<Fault> {
    // BigQuery has old roles such as `READER`.
    if role == role.to_uppercase() || ROLES.iter().any(|form| may_overlap(role, form)) {
        return None;
    }
    let name = role.rsplit('/').next()?;
    let is_predefined = role.starts_with("role/") || role.starts_with("/roles/") || name == role && name.contains('.');
    let meant = is_predefined.then(|| format!("roles/{name}"));
    Some(("must start with `roles/`, or be a custom role's full name", meant))
}

fn report(
    context: &Context,
    resource: &ResourceInstance,
    argument: &Argument,
    value: &Value,
    fault: Fault,
) -> Diagnostic {
    let (fault, meant) = fault;
    let what = argument.name().trim_end_matches('s');
    let subject = value.as_str().map_or(format!("this {what}"), |text| format!("the {what} `{text}`"));
    let diagnostic =
        context.finding_at_origin(resource, argument.attribute.value.span, value.origin, format!("{subject} {fault}"));
    match value.as_str().zip(meant) {
        Some((text, meant)) => context.suggest_in_place(diagnostic, text, &meant),
        None => diagnostic,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn members_known_and_partly_known() {
        check(
            &RULE,
            r#"
            variable "who" { type = string }
            resource "google_service_account" "a" {}
            resource "google_storage_bucket_iam_binding" "a" {
              members = [
                "allUsers", "projectViewer:shop", "serviceAccount:shop.svc.id.goog[ns/app]", "principalHierarchy://a",
                var.who, "group:${var.who}", google_service_account.a.member,
                "serviceAccount:${google_service_account.a.email}",
                google_service_account.a.email,
            #   ^ warning: lacks its kind
                "serviceAccount:${google_service_account.a.member}",
            #   ^ warning: its kind twice
                "serviceAccount:${google_service_account.a.name}",
            #   ^ warning: needs an email address
                "serviceaccount:a@b.iam.gserviceaccount.com",
            #   ^ warning: did you mean `serviceAccount:a@
                "user:${var.who}@shop.iam.gserviceaccount.com",
            #   ^ warning: is a service account
              ]
            }
            "#,
        );
    }

    #[test]
    fn roles() {
        check(
            &RULE,
            r#"
            variable "parent" { type = string }
            data "google_iam_policy" "a" {
              binding { role = "${var.parent}/roles/a" }
              binding { role = "organizations/1/roles/a" }
              binding { role = "storage.admin" }
            #                  ^ warning: did you mean `roles/storage.admin`
              binding { role = "projects/shop/deployer" }
            #                  ^ warning: full name
            }
            "#,
        );
    }
}
