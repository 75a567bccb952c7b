use super::spelling::listed;
use super::{Diagnostic, Rule, Severity};
use crate::address::ProviderAddress;
use crate::config::{Module, header};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: "provider-unavailable",
    summary: "An installed provider is not used",
    page: "tfsight runs the providers in `.terraform` only once you have trusted the folder with `tfsight
trust`, and gives up on one that crashes, hangs or does not speak the plugin protocol. It then goes
by the bundled schema, if it has one.",
    // The workspace knows of these.
    checks: &[],
};

/// Where a root first speaks of the provider `source`.
fn mention(module: &Module, source: &ProviderAddress) -> Span {
    let lists = module.blocks_named("terraform").flat_map(|settings| settings.body.blocks_named("required_providers"));
    let required = lists.flat_map(|list| &list.body.attributes).map(|entry| (&entry.name.text, entry.name.span));
    let configured = module.providers.iter().map(|provider| (&provider.name.name, header(&provider.block)));
    let used = module.resources.values().map(|resource| (&resource.provider.name, header(&resource.block)));
    let found = required.chain(configured).chain(used).find(|(name, _)| module.provider_source(name) == *source);
    let start = || module.files.first().map(|file| Span::new(file.syntax.id, 0, 0));
    found.map(|(_, span)| span).or(module.blocks.first().map(|block| header(block))).or_else(start).unwrap_or_default()
}

pub fn provider_failed(
    module: &Module,
    source: &ProviderAddress,
    version: &semver::Version,
    failure: &str,
) -> Diagnostic {
    let diagnostic = Diagnostic::new(
        Severity::Info,
        mention(module, source),
        format!("the installed provider {source} {version} {failure}"),
    );
    Diagnostic {
        code: RULE.code,
        ..diagnostic.distinct().note("tfsight goes on without it, by the bundled schema if it has one")
    }
}

pub fn untrusted_providers<'s>(module: &Module, sources: impl Iterator<Item = &'s ProviderAddress>) -> Diagnostic {
    let sources: Vec<&ProviderAddress> = sources.collect();
    let message = format!(
        "trust this folder to get the exact schemas, descriptions and validation of {}",
        listed(sources.iter().map(|source| source.as_str()), "and")
    );
    let span = sources.first().map(|source| mention(module, source)).unwrap_or_default();
    let diagnostic = Diagnostic::hint(span, message);
    Diagnostic { code: RULE.code, ..diagnostic.help("`tfsight trust` lets tfsight run the programs in `.terraform`") }
}
