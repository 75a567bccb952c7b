use super::Preset;
use super::walk::providers_named;
use crate::address::ProviderAddress;
use crate::config::{Requirement, header};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{ExprKind, Span, quote};

pub static RULE: Rule = Rule {
    code: Code::new("missing-required-provider", Severity::Warning),
    summary: "A provider with no source or no version in `required_providers`",
    page: r#"Without a constraint, `init` may take a new major version. The fixes write the source that Terraform implies, and the
version that is locked or would be taken today. In the `style` block, `provider_sources = false` and
`provider_versions = false` each drop one of the demands."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              missing-required-provider = "warning"
            }
            #- main.tf
            resource "random_pet" "name" {}
        "#,
        right: r#"
            terraform {
              required_providers {
                random = {
                  source  = "hashicorp/random"
                  version = "~> 3.0"
                }
              }
            }
            resource "random_pet" "name" {}
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    if !module.is_intact() {
        return;
    }
    for provider in module.providers.iter().filter(|provider| provider.version.is_some()) {
        let message = "a provider's version belongs in `required_providers`";
        found.push(Diagnostic::warning(header(&provider.block), message).distinct());
    }
    for (name, place) in providers_named(module) {
        match module.requirements.get(&name) {
            _ if module.provider_source(&name) == ProviderAddress::BUILTIN => {}
            Some(required) => found.extend(incomplete(context, &name, required)),
            None => found.push(missing(context, &name, place)),
        }
    }
}

/// Only the version of a provider that is locked or has a schema is known.
fn version_line(context: &Context, name: &str) -> Option<String> {
    context.provider(name)?;
    let version = context.sources.provider_version(&context.module().provider_source(name))?;
    Some(format!("version = \"~> {}.{}\"", version.major, version.minor))
}

fn source_line(context: &Context, name: &str) -> String {
    format!("source = {}", quote(context.module().provider_source(name).as_str()))
}

fn missing(context: &Context, name: &str, place: Span) -> Diagnostic {
    let module = context.module();
    let edit = version_line(context, name).and_then(|version| {
        let entry = format!("{name} = {{\n  {}\n  {version}\n}}", source_line(context, name));
        let list = format!("required_providers {{\n  {}\n}}", entry.replace('\n', "\n  "));
        match (module.required_providers_blocks().next(), module.blocks_named("terraform").next()) {
            (Some(block), _) => context.add_item(block.body.span, &entry),
            (None, Some(settings)) => context.add_item(settings.body.span, &list),
            // All such fixes meet in one place, so that only one of them makes the block.
            (None, None) => {
                let file = module.files.iter().find(|file| file.name() == "versions.tf").or(module.files.first())?;
                context.append_block(file.syntax.id, &format!("terraform {{\n  {}\n}}", list.replace('\n', "\n  ")))
            }
        }
    });
    let diagnostic = Diagnostic::warning(place, format!("`required_providers` has no entry for `{name}`")).distinct();
    diagnostic.fix(FixKind::Unsafe, format!("Require `{name}`"), edit)
}

fn incomplete(context: &Context, name: &str, required: &Requirement) -> Vec<Diagnostic> {
    let value = &required.entry.value;
    let source = source_line(context, name);
    let lacks =
        |what: &str| Diagnostic::warning(value.span, format!("the provider `{name}` has no `{what}`")).distinct();
    let ExprKind::Object(items) = &value.kind else {
        let whole = Edit::replace(value.span, format!("{{ {source}, version = {} }}", context.text(value.span)));
        return vec![lacks("source").fix(FixKind::Safe, "Add its source", [whole])];
    };
    let has = |key: &str| items.iter().any(|item| item.is_named(key));
    let mut found = Vec::new();
    if !has("source") && !context.style.may_omit_provider_sources {
        found.push(lacks("source").fix(FixKind::Safe, "Add its source", context.add_item(value.span, &source)));
    }
    if !has("version") && !context.style.may_omit_provider_versions {
        let edit = version_line(context, name).and_then(|line| context.add_item(value.span, &line));
        found.push(lacks("version").fix(FixKind::Unsafe, "Add its version", edit));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check;

    #[test]
    fn entries_that_are_missing_or_short() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers {
                null = "~> 3.0"
            #          ^ warning: no `source`
                tls  = { source = "hashicorp/tls" }
            #          ^ warning: no `version`
              }
            }
            resource "null_resource" "a" {}
            resource "tls_private_key" "a" { algorithm = "RSA" }
            resource "random_pet" "a" {}
            #^ warning: no entry for `random`
            resource "terraform_data" "a" {}
            #- bare/main.tf
            resource "random_pet" "a" {}
            #^ warning: no entry
            "#,
        );
    }
}
