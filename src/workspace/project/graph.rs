//! Which folders are modules, and which of them call each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SETTINGS_FILE;
use crate::address::{ModuleSource, ProviderAddress};
use crate::config::FileKind;
use crate::workspace::queries::Reader;
use crate::workspace::{Snapshot, path_of};

/// How far above a folder of tfvars or test files its module may be.
const MAX_FOLDERS_UP: usize = 3;

#[derive(Default)]
pub struct Graph {
    modules: BTreeMap<PathBuf, Summary>,
    callers: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// For each module, the tfvars and test files in folders under it that are no modules.
    adopted: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// Tfvars and test files of no module, and every `tfsight.hcl`.
    pub lone_files: Vec<PathBuf>,
    /// The HCL files that the walk of the folders found.
    walked: FxHashSet<PathBuf>,
    /// The files that links lead to.
    link_targets: FxHashSet<PathBuf>,
}

#[derive(PartialEq)]
pub struct Summary {
    pub child_modules: Vec<PathBuf>,
    /// Each with its provider's source.
    pub constraints: Vec<(ProviderAddress, String)>,
    pub has_tofu_files: bool,
}

impl Reader<'_> {
    pub fn summary(&self, dir: &Path) -> Summary {
        let module = self.module(dir);
        let sources = module
            .calls
            .values()
            .filter_map(|call| call.source.as_ref())
            .filter(|source| ModuleSource::is_local(source));
        let child_modules: BTreeSet<PathBuf> = sources.map(|source| self.local_target(dir, source)).collect();
        Summary {
            child_modules: child_modules.into_iter().collect(),
            constraints: module.provider_constraints().map(|(source, text)| (source, text.to_owned())).collect(),
            has_tofu_files: module.files.iter().any(|file| file.is_opentofu()),
        }
    }
}

impl Graph {
    fn build(snapshot: &Snapshot) -> Graph {
        let on_disk = snapshot.folders.iter().flat_map(|folder| snapshot.shared.disk.walk(folder));
        let is_hcl = |path: &PathBuf| FileKind::of(path) != FileKind::Other;
        let walked: FxHashSet<PathBuf> = on_disk.filter(is_hcl).collect();
        let open = snapshot.open_documents().map(Path::to_owned).filter(is_hcl);
        let files: BTreeSet<PathBuf> = walked.iter().cloned().chain(open).collect();
        let configurations = files.iter().filter(|path| FileKind::of(path) == FileKind::Configuration);
        let mut pending: BTreeSet<PathBuf> =
            configurations.filter_map(|path| Some(path.parent()?.to_owned())).collect();
        let mut graph = Graph { walked, ..Graph::default() };
        while !pending.is_empty() {
            let summaries: Vec<(PathBuf, Summary)> = std::mem::take(&mut pending)
                .into_par_iter()
                .map(|dir| (dir.clone(), snapshot.reader().summary(&dir)))
                .collect();
            for (dir, summary) in &summaries {
                for child_module in &summary.child_modules {
                    graph.callers.entry(child_module.clone()).or_default().push(dir.clone());
                    pending.insert(child_module.clone());
                }
            }
            graph.modules.extend(summaries);
            pending.retain(|dir| !graph.modules.contains_key(dir) && !snapshot.module(dir).files.is_empty());
        }
        for file in files {
            graph.link_targets.extend(snapshot.shared.disk.link_target(&file));
            let is_adoptable = matches!(FileKind::of(&file), FileKind::Variables | FileKind::Test);
            let module = if is_adoptable { graph.module_of(&file).map(Path::to_owned) } else { None };
            match module {
                Some(dir) if Some(dir.as_path()) != file.parent() => graph.adopted.entry(dir).or_default().push(file),
                None if is_adoptable || file.ends_with(SETTINGS_FILE) => graph.lone_files.push(file),
                _ => {}
            }
        }
        tracing::info!(modules = graph.modules.len(), "the module graph is built");
        graph
    }

    /// Every module in the workspace's folders, those of open documents, and those that they call.
    pub fn modules(&self) -> impl Iterator<Item = &Path> {
        self.modules.keys().map(PathBuf::as_path)
    }

    /// The module that a configuration, tfvars or test file belongs to.
    pub fn module_of<'p>(&self, file: &'p Path) -> Option<&'p Path> {
        file.ancestors().skip(1).take(MAX_FOLDERS_UP + 1).find(|dir| self.modules.contains_key(*dir))
    }

    pub fn callers(&self, dir: &Path) -> &[PathBuf] {
        self.callers.get(dir).map_or(&[], Vec::as_slice)
    }

    /// `dir` and all that lead to it, nearest first.
    pub fn with_callers(&self, dir: &Path) -> IndexSet<PathBuf> {
        reachable(dir, |dir| self.callers(dir).to_vec())
    }

    pub fn adopted(&self, dir: &Path) -> &[PathBuf] {
        self.adopted.get(dir).map_or(&[], Vec::as_slice)
    }

    pub fn summary(&self, dir: &Path) -> Option<&Summary> {
        self.modules.get(dir)
    }
}

pub fn reachable(start: &Path, mut next: impl FnMut(&Path) -> Vec<PathBuf>) -> IndexSet<PathBuf> {
    let mut found = IndexSet::from([start.to_owned()]);
    let mut index = 0;
    while let Some(dir) = found.get_index(index) {
        let more = next(dir);
        found.extend(more);
        index += 1;
    }
    found
}

impl Snapshot {
    /// The first call reads the whole workspace; later ones, only what was edited.
    pub fn graph(&self) -> Arc<Graph> {
        self.graph_if_built().unwrap_or_else(|| self.keep(Arc::new(Graph::build(self))))
    }

    /// For answers that must not wait for the whole workspace to be read. Most edits change no call and no
    /// constraint, so the last graph is kept if the edited modules still have the same summaries.
    pub fn graph_if_built(&self) -> Option<Arc<Graph>> {
        let (epoch, graph) = self.shared.graph.last(&())?;
        if epoch >= self.epoch {
            return Some(graph);
        }
        let is_unchanged = |dir: &Path| graph.summary(dir).is_none_or(|summary| *summary == self.reader().summary(dir));
        let edited = self.shared.changes.modules_edited(epoch)?;
        edited.into_iter().all(|dir| is_unchanged(&path_of(dir))).then(|| self.keep(graph))
    }

    /// True if the graph has an HCL file from the disk, and so needs no new walk for it.
    pub fn was_walked(&self, file: &Path) -> bool {
        let Some((epoch, graph)) = self.shared.graph.last(&()) else { return false };
        self.shared.changes.has_the_same_files(epoch) && graph.walked.contains(file)
    }

    /// True if a file is a link or the target of one, so that other modules may have it too.
    pub fn is_shared_by_link(&self, graph: &Graph, file: &Path) -> bool {
        !graph.link_targets.is_empty()
            && self.shared.disk.real_path(file).is_some_and(|real| graph.link_targets.contains(&real))
    }

    fn keep(&self, graph: Arc<Graph>) -> Arc<Graph> {
        self.remember(&self.shared.graph, (), graph.clone());
        graph
    }
}
