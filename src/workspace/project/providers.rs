//! The providers that roots have installed. One is a stranger's program until its folder is trusted.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::status::Trust;
use super::{ModuleSetup, TrustList};
use crate::provider::{Host, Program, installed_in};
use crate::schema::ProviderSchema;
use crate::workspace::{Job, Snapshot, Workspace};

/// What each root has installed, by the root's folder.
#[derive(Default)]
pub struct Providers(pub BTreeMap<PathBuf, InstalledProviders>);

#[derive(Clone)]
pub struct InstalledProviders {
    pub programs: Vec<Program>,
    /// One for each program, or none while the folder is not trusted.
    pub hosts: Vec<Hosted>,
}

/// With its schema, unless it has failed to give one.
pub type Hosted = (Arc<Host>, Option<Arc<ProviderSchema>>);

impl Providers {
    /// A child module uses what its roots have installed.
    pub fn roots_of<'a>(&'a self, setup: &'a ModuleSetup) -> impl Iterator<Item = &'a InstalledProviders> {
        let callers = setup.locks.iter().map(|(dir, _)| dir).filter(|dir| **dir != setup.dir);
        [&setup.dir].into_iter().chain(callers).filter_map(|dir| self.0.get(dir))
    }

    pub fn schemas(&self, setup: &ModuleSetup) -> Vec<Arc<ProviderSchema>> {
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
        let is_trusted = |dir: &Path| !matches!(snapshot.trust_in(dir, &list), Trust::Untrusted);
        let wanted: Vec<_> = found.into_iter().map(|(dir, programs)| (is_trusted(&dir), dir, programs)).collect();
        let known = snapshot.providers.0.iter().map(|(dir, root)| (!root.hosts.is_empty(), dir, &root.programs));
        if known.eq(wanted.iter().map(|(is_trusted, dir, programs)| (*is_trusted, dir, programs))) {
            return false;
        }
        let load = |(is_trusted, dir, programs): (bool, PathBuf, Vec<Program>)| {
            // Threads of their own, as they mostly wait, and one that hangs must not hold up the rest.
            let hosts = std::thread::scope(|scope| {
                let runnable = if is_trusted { &programs[..] } else { &[] };
                let hosts = runnable.iter().map(|program| Host::of(program.clone()));
                let loading: Vec<_> = hosts.map(|host| scope.spawn(move || (host.clone(), schema_of(&host)))).collect();
                loading.into_iter().filter_map(|thread| thread.join().ok()).collect()
            });
            tracing::info!(?dir, is_trusted, providers = programs.len(), "found installed providers");
            (dir, InstalledProviders { programs, hosts })
        };
        let providers = Arc::new(Providers(wanted.into_iter().map(load).collect()));
        self.change_everything(|current| current.providers = providers);
        true
    }
}

impl Snapshot {
    /// The providers that a root has installed, without the versions that an earlier `init` left behind.
    fn programs_of(&self, dir: &Path) -> Vec<Program> {
        let mut programs = installed_in(&self.options.env_vars.data_dir(dir));
        if let Some(lock) = programs.first().and_then(|_| self.reader().lock_file(dir)) {
            programs.retain(|program| lock.version(&program.source) == Some(&program.version));
        }
        programs
    }

    /// The schemas that a root has installed or that its settings name, the strongest last.
    pub fn schemas_beside_the_bundle(&self, dir: &Path) -> Vec<Arc<ProviderSchema>> {
        [self.providers.schemas(&self.setup_at_once(dir)), self.settings(dir).schemas.clone()].concat()
    }

    /// The job that waits for a module's providers, if it has any.
    pub fn provider_job(&self, dir: &Path) -> Option<Job> {
        let has_any = !self.providers.0.is_empty() && self.providers.roots_of(&self.setup(dir)).next().is_some();
        (has_any && !self.jobs_of(dir).is_empty()).then(|| Job::Providers(dir.to_owned()))
    }
}
