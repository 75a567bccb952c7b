use super::Preset;
use super::walk::providers_named;
use crate::config::{ProviderRef, header};
use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, Tag};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("unused-provider", Severity::Warning),
    summary: "A required provider, or a provider's alias, that nothing uses",
    page: r#"A root may require a provider only to pin it for the modules that it calls, so the fixes are offered only in an editor."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              unused-provider = "warning"
            }
            #- main.tf
            terraform {
              required_providers {
                random = { source = "hashicorp/random" }
              }
            }
        "#,
        right: r#"
            terraform {}
        "#,
    }),
    checks: &[Check::Style(Preset::All, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    if !module.is_intact() {
        return;
    }
    let mut report = |place, item, name: String| {
        let diagnostic = Diagnostic::warning(place, format!("nothing in this module uses the provider `{name}`"));
        found.push(diagnostic.tagged(Tag::Unused).fix(
            FixKind::Choice,
            format!("Remove `{name}`"),
            context.remove_item(item),
        ));
    };
    let named = providers_named(module);
    for (name, required) in module.requirements.iter().filter(|(name, _)| !named.contains_key(*name)) {
        report(required.entry.name.span, required.entry.span, name.to_string());
    }

    let passed = module.calls.values().flat_map(|call| call.providers.iter().flatten()).map(|(_, outer)| outer.clone());
    let of_imports =
        module.blocks_named("import").filter_map(|it| ProviderRef::parse(&it.body.attribute("provider")?.value));
    let used: Vec<ProviderRef> =
        module.resources.values().map(|resource| resource.provider.clone()).chain(passed).chain(of_imports).collect();
    for provider in module.providers.iter().filter(|it| it.name.alias.is_some() && !used.contains(&it.name)) {
        report(header(&provider.block), provider.block.span, provider.name.to_string());
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check;

    #[test]
    fn entries_and_aliases() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers {
                null   = {}
            #   ^ warning: `null`
                random = {}
                time   = {}
              }
            }
            provider "random" { alias = "idle" }
            #^ warning: `random.idle`
            provider "random" { alias = "busy" }
            resource "random_pet" "a" { provider = random.busy }
            locals { a = provider::time::rfc3339_parse("2020-01-01T00:00:00Z") }
            "#,
        );
    }
}
