//! What a module's surroundings decide about its runs: whether it is a root, which versions of
//! providers it gets, and which dialect it is in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Snapshot;
use super::changes::Reader;
use super::graph::{Graph, Summary, closure};
use super::inputs::is_automatic;
use crate::address::ProviderAddress;
use crate::analysis::RunKind;
use crate::config::{Dialect, FileKind, Variable, active_files};
use crate::schema::LockFile;
use crate::syntax::FileId;

/// Two runs of the same files with equal setups give the same result.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub dir: PathBuf,
    pub is_root: bool,
    pub dialect: Option<Dialect>,
    /// `dir` and all the modules that lead to it, nearest first.
    pub with_callers: Vec<PathBuf>,
    /// Its own lock file; or else those of the roots that call it, each with its folder.
    pub locks: Vec<(PathBuf, Arc<LockFile>)>,
    /// Those of all the modules that it is ever run with, each with its provider's source.
    pub constraints: Vec<(ProviderAddress, String)>,
    /// The tfvars files that Terraform does not load by itself.
    pub optional_var_files: Vec<PathBuf>,
    pub test_files: Vec<PathBuf>,
    /// Those that links make part of other modules too.
    pub shared_files: Vec<FileId>,
}

impl Setup {
    /// The run in which the module's variables are unknown.
    pub fn kind_alone(&self) -> RunKind {
        if self.is_root { RunKind::RootAlone } else { RunKind::Library }
    }

    pub(super) fn constraints_on(&self, source: &ProviderAddress) -> Vec<&str> {
        self.constraints.iter().filter(|(of, _)| of == source).map(|(_, text)| text.as_str()).collect()
    }
}

impl Reader<'_> {
    fn is_root(&self, dir: &Path, graph: &Graph, has_var_files: bool) -> bool {
        let module = self.module(dir);
        let is_called = !graph.callers(dir).is_empty();
        let has_provider = module.providers.iter().any(|provider| !is_called || provider.has_settings());
        let folder = self.snapshot.folders.iter().find_map(|folder| dir.strip_prefix(folder).ok());
        let is_under_modules = folder.unwrap_or(dir).components().any(|component| component.as_os_str() == "modules");
        let is_complete = !is_called && !is_under_modules && !module.variables.values().any(Variable::is_required);
        module.has_backend() || has_provider || has_var_files || self.lock_file(dir).is_some() || is_complete
    }

    pub fn setup(&self, dir: &Path, graph: &Graph) -> Setup {
        let files = |kind: FileKind| {
            let adopted = graph.adopted(dir).iter().filter(|path| FileKind::of(path) == kind);
            self.files_in(dir, kind).into_iter().chain(adopted.cloned()).collect::<Vec<_>>()
        };
        let (settings, mut var_files) = (self.settings(dir), files(FileKind::Variables));
        // The tfvars files of a library's tests do not make it a root.
        var_files.retain(|path| {
            path.strip_prefix(dir).is_ok_and(|relative| !relative.starts_with("tests") && !relative.starts_with("test"))
                && !settings.excludes(path)
        });
        let is_root = settings.says_root(dir).unwrap_or_else(|| self.is_root(dir, graph, !var_files.is_empty()));
        var_files
            .retain(|path| !(settings.var_files.contains(path) || is_automatic(path) && path.parent() == Some(dir)));

        let callers = graph.with_callers(dir);
        let lock_of = |dir: &Path| Some((dir.to_owned(), self.lock_file(dir)?));
        let locks =
            lock_of(dir).map_or_else(|| callers.iter().filter_map(|caller| lock_of(caller)).collect(), |own| vec![own]);
        let (mut constraints, mut has_tofu_files) = (Vec::new(), false);
        let mut note = |summary: &Summary| {
            constraints.extend(summary.constraints.iter().cloned());
            has_tofu_files |= summary.has_tofu_files;
            summary.callees.clone()
        };
        callers.iter().skip(1).filter_map(|caller| graph.summary(caller)).for_each(|summary| _ = note(summary));
        closure(dir, |dir| match graph.summary(dir) {
            Some(summary) => note(summary),
            None => note(&self.summary(dir)),
        });
        constraints.sort();
        constraints.dedup();

        let inferred = match (has_tofu_files, locks.iter().filter(|(_, lock)| lock.is_opentofu).count()) {
            (true, _) => Some(Dialect::OpenTofu),
            (_, 0) if !locks.is_empty() => Some(Dialect::Terraform),
            (_, count) => (count > 0 && count == locks.len()).then_some(Dialect::OpenTofu),
        };
        let dialect = self.chosen_dialect(dir).or(inferred);
        Setup {
            dir: dir.to_owned(),
            is_root,
            dialect,
            with_callers: callers.into_iter().collect(),
            locks,
            constraints,
            optional_var_files: var_files,
            test_files: active_files(&files(FileKind::Test), self.chosen_dialect(dir)).cloned().collect(),
            shared_files: self
                .module(dir)
                .files
                .iter()
                .filter(|file| graph.is_shared(&file.path))
                .map(|file| file.syntax.id)
                .collect(),
        }
    }
}

impl Snapshot {
    /// Waits for the module graph.
    pub fn setup(&self, dir: &Path) -> Setup {
        self.reader().setup(dir, &self.graph())
    }

    /// As if nothing called the module, should the graph not be built yet.
    pub fn setup_at_once(&self, dir: &Path) -> Setup {
        self.reader().setup(dir, &self.graph_if_built().unwrap_or_default())
    }
}
