use crate::address::ProviderAddress;
use crate::config::{Module, header};
use crate::diagnostic::{Code, Diagnostic, Severity, listed};
use crate::rules::{Check, Rule, WorkspaceEvent};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("provider-unavailable", Severity::Info),
    summary: "An installed provider is not used",
    page: "tfsight runs the providers that `init` has installed or `tfsight fetch` has downloaded only once you have
trusted the folder with `tfsight trust`. It gives up on one that crashes, hangs or does not speak the plugin protocol. It then goes
by the bundled schema, if it has one.",
    example: None,
    checks: &[Check::Event(check)],
};

/// The place where a module first speaks of the provider `source`.
pub(super) fn mention(module: &Module, source: &ProviderAddress) -> Span {
    let lists = module.required_providers_blocks();
    let required = lists.flat_map(|list| &list.body.attributes).map(|entry| (&entry.name.text, entry.name.span));
    let configured = module.providers.iter().map(|provider| (&provider.name.name, header(&provider.block)));
    let used = module.resources.values().map(|resource| (&resource.provider.name, header(&resource.block)));
    let found = required.chain(configured).chain(used).find(|(name, _)| module.provider_source(name) == *source);
    let start = || module.files.first().map(|file| Span::new(file.syntax.id, 0, 0));
    found.map(|(_, span)| span).or(module.blocks.first().map(|block| header(block))).or_else(start).unwrap_or_default()
}

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    match event {
        WorkspaceEvent::ProviderFailed { module, source, version, cause } => {
            let message = format!("the installed provider {source} {version} {cause}");
            let diagnostic = Diagnostic::info(mention(module, source), message);
            found.push(diagnostic.distinct().note("tfsight goes on without it, by the bundled schema if it has one"));
        }
        WorkspaceEvent::UntrustedProviders { module, sources: sources @ [first, ..] } => {
            let names = listed(sources.iter().map(ProviderAddress::as_str), "and");
            let message = format!("trust this folder to get the exact schemas and descriptions of {names}");
            let diagnostic = Diagnostic::hint(mention(module, first), message);
            found.push(
                diagnostic.help("`tfsight trust` lets tfsight run the providers that are installed or fetched for it"),
            );
        }
        _ => {}
    }
}
