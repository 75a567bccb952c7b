//! What a module's surroundings decide about its runs: whether it is a root, which versions of
//! providers it gets, and which dialect it is in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Environment;
use super::graph::{Graph, reachable};
use super::root::Role;
use super::summary::Summary;
use crate::address::ProviderAddress;
use crate::analysis::RunKind;
use crate::config::{Dialect, FileKind, Generated, Variable, active_files};
use crate::schema::LockFile;
use crate::syntax::FileId;
use crate::workspace::Snapshot;
use crate::workspace::estate::{Environments, StateIndex};
use crate::workspace::queries::Reader;

/// Two runs of the same files with equal setups give the same result.
#[derive(Clone, Debug, PartialEq)]
pub struct ModuleSetup {
    pub dir: PathBuf,
    pub role: Role,
    pub dialect: Option<Dialect>,
    /// `dir` and all the modules that lead to it, nearest first.
    pub with_callers: Vec<PathBuf>,
    /// Its own lock file; or else those of the roots that call it, each with its folder.
    pub locks: Vec<(PathBuf, Arc<LockFile>)>,
    /// The version constraints of all the modules that it is ever run with, each with its provider.
    pub constraints: Vec<(ProviderAddress, String)>,
    /// The tfvars files that Terraform does not load by itself.
    pub optional_var_files: Vec<PathBuf>,
    /// Only a root has any.
    pub environments: Arc<Environments>,
    /// What the units that have it as their source add to it.
    pub generated: Generated,
    /// Which roots write which states, if it or a module that it calls reads one.
    pub states: Option<Arc<StateIndex>>,
    pub test_files: Vec<PathBuf>,
    /// The files that links make part of other modules too.
    pub shared_files: Vec<FileId>,
}

impl ModuleSetup {
    pub fn is_root(&self) -> bool {
        self.role.is_root()
    }

    /// The default environment, and then the named ones.
    pub fn environments(&self) -> impl Iterator<Item = Environment> {
        std::iter::once(Environment::default()).chain(self.environments.named.iter().cloned())
    }

    /// The run in which the module's variables are unknown.
    pub fn kind_alone(&self) -> RunKind {
        if self.is_root() { RunKind::RootAlone } else { RunKind::Library }
    }

    /// The version in the nearest lock file that has the provider.
    pub fn locked_version(&self, source: &ProviderAddress) -> Option<&semver::Version> {
        self.locks.iter().find_map(|(_, lock)| lock.version(source))
    }

    pub fn constraints_on(&self, source: &ProviderAddress) -> Vec<&str> {
        self.constraints.iter().filter(|(of, _)| of == source).map(|(_, text)| text.as_str()).collect()
    }
}

impl Reader<'_> {
    pub fn setup(&self, dir: &Path, graph: &Graph) -> ModuleSetup {
        let with_callers: Vec<PathBuf> = graph.with_callers(dir).into_iter().collect();
        let locks = self.lock_files(&with_callers);
        let Relatives { constraints, has_tofu_files, reads_other_roots } = self.read_relatives(&with_callers, graph);
        let mut var_files = self.var_files(dir, graph);
        let role = self.role(dir, graph, !var_files.is_empty());
        let settings = self.settings(dir);
        var_files.retain(|path| !settings.always_applies(dir, path));
        let test_files = self.files_of_module(dir, graph, FileKind::Test);
        let module = self.module(dir);
        let shared_files = module.files.iter().filter(|file| self.snapshot.is_shared_by_link(graph, &file.path));
        let mut generated = graph.generated_for(dir);
        generated.add(self.summary_of_unit(dir).unwrap_or_default());
        ModuleSetup {
            dir: dir.to_owned(),
            role,
            dialect: self.chosen_dialect(dir).or(inferred_dialect(has_tofu_files, &locks)),
            with_callers,
            locks,
            constraints,
            optional_var_files: var_files,
            environments: if role.is_root() { self.environments(dir) } else { Arc::default() },
            generated,
            states: reads_other_roots.then(|| self.snapshot.state_index(dir)),
            test_files: active_files(&test_files, self.chosen_dialect(dir)).cloned().collect(),
            shared_files: shared_files.map(|file| file.syntax.id).collect(),
        }
    }

    fn role(&self, dir: &Path, graph: &Graph, has_var_files: bool) -> Role {
        if let Some(is_root) = self.settings(dir).says_root(dir) {
            return if is_root { Role::NamedAsRoot } else { Role::NamedAsLibrary };
        }
        let module = self.module(dir);
        let is_called = !graph.callers(dir).is_empty();
        let in_workspace = self.snapshot.folders.iter().find_map(|folder| dir.strip_prefix(folder).ok());
        if self.unit(dir).is_some() {
            Role::Unit
        } else if module.is_stack() && self.environments(dir).make_a_root() {
            Role::Stack
        } else if graph.units_running(dir).next().is_some() && !has_var_files {
            Role::SourceOfUnits
        } else if module.has_backend() {
            Role::HasBackend
        } else if module.providers.iter().any(|provider| !is_called || provider.has_settings()) {
            Role::ConfiguresProvider
        } else if has_var_files || !is_called && self.environments(dir).make_a_root() {
            Role::HasVarFiles
        } else if self.lock_file(dir).is_some() {
            Role::HasLockFile
        } else if is_called {
            Role::Called
        } else if in_workspace.unwrap_or(dir).iter().any(|name| name == "modules") {
            Role::UnderModulesFolder
        } else if module.variables.values().any(Variable::is_required) {
            Role::NeedsInputs
        } else {
            Role::Complete
        }
    }

    /// The files of one kind in a module's folder, and in the folders under it that are no modules.
    fn files_of_module(&self, dir: &Path, graph: &Graph, kind: FileKind) -> Vec<PathBuf> {
        let mut files = self.files_in(dir, kind);
        files.extend(graph.adopted(dir).iter().filter(|path| FileKind::of(path) == kind).cloned());
        files
    }

    /// Leaves out the tfvars files of a module's tests, as they do not make it a root.
    fn var_files(&self, dir: &Path, graph: &Graph) -> Vec<PathBuf> {
        let settings = self.settings(dir);
        let is_for_tests = |path: &Path| path.starts_with(dir.join("tests")) || path.starts_with(dir.join("test"));
        let mut files = self.files_of_module(dir, graph, FileKind::Variables);
        files.retain(|path| !is_for_tests(path) && !settings.excludes(path));
        files
    }

    /// The lock file of the first of `with_callers`, or else those of all the others.
    fn lock_files(&self, with_callers: &[PathBuf]) -> Vec<(PathBuf, Arc<LockFile>)> {
        let lock_of = |dir: &PathBuf| Some((dir.clone(), self.lock_file(dir)?));
        match lock_of(&with_callers[0]) {
            Some(own) => vec![own],
            None => with_callers.iter().filter_map(lock_of).collect(),
        }
    }

    /// Goes through the first of `with_callers`, its callers and its child modules.
    fn read_relatives(&self, with_callers: &[PathBuf], graph: &Graph) -> Relatives {
        let mut found = Relatives::default();
        let mut read = |summary: &Summary, is_run: bool| {
            found.constraints.extend(summary.constraints.iter().cloned());
            found.has_tofu_files |= summary.has_tofu_files;
            found.reads_other_roots |= summary.reads_other_roots && is_run;
            summary.child_modules.clone()
        };
        for summary in with_callers[1..].iter().filter_map(|caller| graph.summary(caller)) {
            read(summary, false);
        }
        reachable(&with_callers[0], |dir| match graph.summary(dir) {
            Some(summary) => read(summary, true),
            None => read(&self.summary(dir), true),
        });
        found.constraints.sort();
        found.constraints.dedup();
        found
    }
}

#[derive(Default)]
struct Relatives {
    constraints: Vec<(ProviderAddress, String)>,
    has_tofu_files: bool,
    reads_other_roots: bool,
}

/// Gives `None` if nothing tells, or if the lock files disagree.
fn inferred_dialect(has_tofu_files: bool, locks: &[(PathBuf, Arc<LockFile>)]) -> Option<Dialect> {
    let all_are =
        |is_opentofu: bool| !locks.is_empty() && locks.iter().all(|(_, lock)| lock.is_opentofu == is_opentofu);
    if has_tofu_files || all_are(true) {
        Some(Dialect::OpenTofu)
    } else if all_are(false) {
        Some(Dialect::Terraform)
    } else {
        None
    }
}

impl Snapshot {
    /// This waits until the module graph is built.
    pub fn setup(&self, dir: &Path) -> ModuleSetup {
        self.reader().setup(dir, &self.graph())
    }

    /// This does not wait. Until the module graph is built, it answers as if nothing called the module.
    pub fn setup_at_once(&self, dir: &Path) -> ModuleSetup {
        self.reader().setup(dir, &self.graph_if_built().unwrap_or_default())
    }
}
