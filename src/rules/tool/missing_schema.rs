use std::collections::BTreeSet;

use super::provider_unavailable::mention;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("missing-schema", Severity::Hint),
    summary: "A provider whose schema tfsight does not have",
    page: "The provider is not bundled, so its types and arguments are neither checked nor completed. A module that
has blocks of the provider gets one hint, where it first names it.

`tfsight fetch` downloads the provider, and `tfsight trust` lets tfsight run it to read its schema. `--schema`
takes the output of `terraform providers schema -json` instead.",
    example: Some(Example {
        wrong: r#"
            resource "acme_certificate" "web" {}
        "#,
        right: r#"
            resource "tls_private_key" "web" {
              algorithm = "ED25519"
            }
        "#,
    }),
    checks: &[Check::Module(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    let configured = module.providers.iter().map(|provider| &provider.name.name);
    let used = module.resources.values().map(|resource| &resource.provider.name);
    // A syntax error may hide the entry that gives a provider's source.
    let names = configured.chain(used).filter(|name| !name.is_empty() && !module.may_hide(name));
    for source in names.map(|name| module.provider_source(name)).collect::<BTreeSet<_>>() {
        // Of one that `init` has installed, `provider-unavailable` says what is in the way.
        if context.sources.loader().provider(&source).is_some() || context.sources.is_installed(&source) {
            continue;
        }
        let message = format!("there is no schema for the provider {source}, so its blocks are not checked");
        let help = "`tfsight fetch` downloads the provider, and `tfsight trust` lets tfsight ask it for its schema";
        found.push(Diagnostic::hint(mention(module, &source), message).help(help));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn one_hint_for_each_provider_that_is_used_and_not_bundled() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers {
                fastly = { source = "fastly/fastly" }
              # ^^^^^^ hint: no schema for the provider fastly/fastly
                unused = { source = "acme/unused" }
                github = { source = "integrations/github" }
              }
            }
            resource "fastly_service_vcl" "a" {}
            resource "fastly_service_vcl" "b" {}
            resource "github_repository" "a" {}
            resource "google_project" "a" { provider = google-beta }
            resource "terraform_data" "a" {}
            data "tfe_outputs" "a" {}
            #^ hint: `tfsight fetch`
            "#,
        );
    }
}
