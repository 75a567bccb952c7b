//! The providers that roots have installed. One is a stranger's program until its folder is trusted.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::changes::Reader;
use super::loader::RunLoader;
use super::{Job, Setup, Snapshot, TrustList, Workspace};
use crate::address::ResourceName;
use crate::analysis::{ResourceInstance, RunKind, analyse};
use crate::provider::{Host, Program, ProviderDiagnostic, installed_in};
use crate::rules::{self, Diagnostic, Severity};
use crate::schema::ProviderSchema;

/// By the folder of the root.
#[derive(Default)]
pub(super) struct Providers(BTreeMap<PathBuf, Root>);

#[derive(Clone)]
struct Root {
    programs: Vec<Program>,
    /// One for each program, or none while the folder is not trusted.
    hosts: Vec<Hosted>,
}

/// With its schema, unless it has failed to give one.
type Hosted = (Arc<Host>, Option<Arc<ProviderSchema>>);

impl Providers {
    /// A child module uses what its roots have installed.
    fn roots_of<'a>(&'a self, setup: &'a Setup) -> impl Iterator<Item = &'a Root> {
        let callers = setup.locks.iter().map(|(dir, _)| dir).filter(|dir| **dir != setup.dir);
        [&setup.dir].into_iter().chain(callers).filter_map(|dir| self.0.get(dir))
    }

    pub fn schemas(&self, setup: &Setup) -> Vec<Arc<ProviderSchema>> {
        self.roots_of(setup).flat_map(|root| &root.hosts).filter_map(|(_, schema)| schema.clone()).collect()
    }
}

impl Workspace {
    /// Looks at what the modules in `dirs` have installed, and gets the schemas of what is trusted,
    /// which may take seconds. Tells whether anything changed.
    pub fn load_providers<'d>(&self, dirs: impl IntoIterator<Item = &'d Path>) -> bool {
        self.load(dirs, Host::schema)
    }

    /// As [`Workspace::load_providers`], but runs no program.
    pub fn load_cached_providers<'d>(&self, dirs: impl IntoIterator<Item = &'d Path>) -> bool {
        self.load(dirs, Host::cached_schema)
    }

    fn load<'d>(
        &self,
        dirs: impl IntoIterator<Item = &'d Path>,
        schema_of: fn(&Host) -> Option<Arc<ProviderSchema>>,
    ) -> bool {
        let snapshot = self.snapshot();
        let mut found: BTreeMap<PathBuf, Vec<Program>> =
            dirs.into_iter().map(|dir| (dir.to_owned(), snapshot.programs_of(dir))).collect();
        found.retain(|_, programs| !programs.is_empty());
        // A list that cannot be read trusts nothing, and `tfsight trust` says why.
        let list = LazyCell::new(|| TrustList::load().unwrap_or_default());
        let by_editor =
            |dir: &Path| snapshot.options.trusted && snapshot.folders.iter().any(|folder| dir.starts_with(folder));
        let wanted: Vec<_> = found
            .into_iter()
            .map(|(dir, programs)| (by_editor(&dir) || list.covering(&dir).is_some(), dir, programs))
            .collect();
        let known = snapshot.providers.0.iter().map(|(dir, root)| (!root.hosts.is_empty(), dir, &root.programs));
        if known.eq(wanted.iter().map(|(is_trusted, dir, programs)| (*is_trusted, dir, programs))) {
            return false;
        }
        let load = |(is_trusted, dir, programs): (bool, PathBuf, Vec<Program>)| {
            // Threads of their own, as they mostly wait, and one that hangs must not hold up the rest.
            let hosts = std::thread::scope(|scope| {
                let hosts = programs.iter().filter(|_| is_trusted).map(|program| Host::of(program.clone()));
                let loading: Vec<_> = hosts.map(|host| scope.spawn(move || (host.clone(), schema_of(&host)))).collect();
                loading.into_iter().filter_map(|thread| thread.join().ok()).collect()
            });
            (dir, Root { programs, hosts })
        };
        let providers = Arc::new(Providers(wanted.into_iter().map(load).collect()));
        self.change_everything(|current| current.providers = providers);
        true
    }
}

impl Snapshot {
    /// Without the versions that an earlier `init` left behind.
    fn programs_of(&self, dir: &Path) -> Vec<Program> {
        let mut programs = installed_in(&self.options.env_vars.data_dir(dir));
        if let Some(lock) = programs.first().and_then(|_| self.reader().lock_file(dir)) {
            programs.retain(|program| lock.version(&program.source) == Some(&program.version));
        }
        programs
    }

    /// Those that a root has installed or that its settings name, the strongest last.
    pub(super) fn schemas_beside_the_bundle(&self, dir: &Path) -> Vec<Arc<ProviderSchema>> {
        [self.providers.schemas(&self.setup_at_once(dir)), self.settings(dir).schemas.clone()].concat()
    }

    /// The job that waits for a module's providers, if it has any.
    pub fn provider_job(&self, dir: &Path) -> Option<Job> {
        let has_any = !self.providers.0.is_empty() && self.providers.roots_of(&self.setup(dir)).next().is_some();
        (has_any && !self.jobs_of(dir).is_empty()).then(|| Job::Providers(dir.to_owned()))
    }
}

impl Reader<'_> {
    pub(super) fn diagnose_with_providers(&self, setup: &Setup) -> Vec<Diagnostic> {
        let hosts: Vec<&Hosted> = self.snapshot.providers.roots_of(setup).flat_map(|root| &root.hosts).collect();
        let kinds = [setup.kind_alone()].into_iter().chain(setup.is_root.then_some(RunKind::Root));
        let diagnostics = kinds.filter(|_| !hosts.is_empty()).flat_map(|kind| self.diagnostics(setup, kind, &hosts));
        diagnostics.chain(self.notices(setup, &hosts)).collect()
    }

    /// Without those that tfsight's own rules make too.
    fn diagnostics(&self, setup: &Setup, kind: RunKind, hosts: &[&Hosted]) -> Vec<Diagnostic> {
        let loader = RunLoader::new(self, setup);
        let (request, var_files) = self.request(&setup.dir, kind, None);
        loader.judge(&analyse(&request, &loader), &var_files, |context| {
            let mut diagnostics = rules::provider_diagnostics(context, &|resource| self.validate(resource, hosts));
            let of_text = || if kind.is_alone() { rules::check_text(context) } else { Vec::new() };
            let said = LazyCell::new(|| rules::combine(&of_text(), rules::check_run(context)));
            diagnostics.retain(|diagnostic| {
                let is_same = |other: &Diagnostic| {
                    other.span == diagnostic.span || other.cause.is_some() && other.cause == diagnostic.cause
                };
                !said.iter().any(|other| other.severity <= Severity::Warning && is_same(other))
            });
            diagnostics
        })
    }

    fn validate(&self, resource: &ResourceInstance, hosts: &[&Hosted]) -> Option<Arc<[ProviderDiagnostic]>> {
        let (selected, block) = (&resource.provider.as_ref()?.schema, resource.block_schema()?);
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
    fn notices(&self, setup: &Setup, hosts: &[&Hosted]) -> Vec<Diagnostic> {
        let roots = &self.snapshot.providers.0;
        let failed = hosts.iter().filter_map(|(host, _)| {
            let (failure, Program { source, version, .. }) = (host.failure()?, &host.program);
            let (dir, _) =
                roots.iter().find(|(_, root)| !root.hosts.is_empty() && root.programs.contains(&host.program))?;
            Some(rules::provider_failed(&self.module(dir), source, version, &failure.to_string()))
        });
        let untrusted = roots.iter().find(|(_, root)| root.hosts.is_empty()).filter(|(dir, _)| **dir == setup.dir);
        let untrusted = untrusted.map(|(dir, root)| {
            rules::untrusted_providers(&self.module(dir), root.programs.iter().map(|program| &program.source))
        });
        failed.chain(untrusted).collect()
    }
}
