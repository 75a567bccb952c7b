//! What the installed providers say about a module, and which of them cannot be asked.

use std::cell::LazyCell;
use std::sync::Arc;

use crate::address::ResourceName;
use crate::analysis::{ResourceInstance, RunKind, analyse};
use crate::diagnostic::{Diagnostic, Severity};
use crate::provider::{Program, ProviderDiagnostic};
use crate::rules::{self, WorkspaceEvent, check_event};
use crate::schema::ProviderSchema;
use crate::workspace::ModuleSetup;
use crate::workspace::project::Hosted;
use crate::workspace::queries::Reader;
use crate::workspace::runs::RunLoader;

impl Reader<'_> {
    pub fn diagnose_with_providers(&self, setup: &ModuleSetup) -> Vec<Diagnostic> {
        let hosts: Vec<&Hosted> = self.snapshot.providers.roots_of(setup).flat_map(|root| &root.hosts).collect();
        let mut found = Vec::new();
        // A fetched provider runs once, for its schema.
        let installed: Vec<&Hosted> =
            hosts.iter().copied().filter(|(host, _)| host.program.fetched_in.is_none()).collect();
        if !installed.is_empty() {
            found.extend(self.validations(setup, setup.kind_alone(), &installed));
            if setup.is_root() {
                found.extend(self.validations(setup, RunKind::Root, &installed));
            }
        }
        found.extend(self.notices(setup, &hosts));
        found
    }

    /// What the providers refuse in one run, except where another rule already reports it.
    fn validations(&self, setup: &ModuleSetup, kind: RunKind, hosts: &[&Hosted]) -> Vec<Diagnostic> {
        let loader = RunLoader::new(self, setup);
        let (request, var_files) = self.request(&setup.dir, kind, &self.chosen_environment(&setup.dir));
        loader.with_rule_context(&analyse(&request, &loader), &var_files, |context| {
            let mut diagnostics = rules::check_with_providers(context, &|resource| self.validate(resource, hosts));
            let of_text = || if kind.is_alone() { rules::check_text(context) } else { Vec::new() };
            let said = LazyCell::new(|| rules::combine(&of_text(), rules::check_run(context)));
            diagnostics.retain(|diagnostic| {
                let is_same = |other: &Diagnostic| {
                    other.span == diagnostic.span || other.cause.is_some() && other.cause == diagnostic.cause
                };
                let mut others = said.iter().filter(|other| !rules::foresees_validation(other.code));
                !others.any(|other| other.severity <= Severity::Warning && is_same(other))
            });
            diagnostics
        })
    }

    fn validate(&self, resource: &ResourceInstance, hosts: &[&Hosted]) -> Option<Arc<[ProviderDiagnostic]>> {
        let selected = &resource.provider.as_ref()?.schema;
        let block = resource.block_schema()?;
        let ResourceName { mode, ty, .. } = &resource.name;
        let is_of = |schema: &Arc<ProviderSchema>| {
            Arc::ptr_eq(schema, selected) || selected.version.is_none() && schema.source == selected.source
        };
        let (host, schema) = hosts.iter().find(|(_, schema)| schema.as_ref().is_some_and(is_of))?;
        // A given schema may differ from the provider's own, which then could not decode the value.
        let own = schema.as_ref()?.resource(*mode, ty)?;
        (!self.snapshot.is_stale() && own.block.implied_type() == block.implied_type())
            .then(|| host.validate(*mode, ty, &resource.body.to_value(block), block.implied_type()))
    }

    /// Each stands in the first root that it is true of, so that it is given once.
    fn notices(&self, setup: &ModuleSetup, hosts: &[&Hosted]) -> Vec<Diagnostic> {
        let roots = &self.snapshot.providers.0;
        let mut found = Vec::new();
        for (host, _) in hosts {
            let Program { source, version, .. } = &host.program;
            if let Some(failure) = host.failure()
                && let Some((dir, _)) =
                    roots.iter().find(|(_, root)| root.is_trusted && root.programs.contains(&host.program))
            {
                let module = &self.module(dir);
                found.extend(check_event(&WorkspaceEvent::ProviderFailed {
                    module,
                    source,
                    version,
                    cause: &failure.to_string(),
                }));
            }
        }
        if let Some((dir, root)) = roots.iter().find(|(_, root)| root.waiting_for_trust().next().is_some())
            && *dir == setup.dir
        {
            let sources: Vec<_> = root.waiting_for_trust().map(|program| program.source.clone()).collect();
            found.extend(check_event(&WorkspaceEvent::UntrustedProviders {
                module: &self.module(dir),
                sources: &sources,
            }));
        }
        found
    }
}
