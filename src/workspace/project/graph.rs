//! Which folders are modules, and which of them call each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SETTINGS_FILE;
use super::summary::Summary;
use crate::config::{FileKind, Generated};
use crate::terragrunt::STACK_FILE;
use crate::workspace::queries::{Dependency, Reader};
use crate::workspace::{Snapshot, path_of};

/// How far above a folder of tfvars or test files its module may be.
const MAX_FOLDERS_UP: usize = 3;

#[derive(Default)]
pub struct Graph {
    modules: BTreeMap<PathBuf, Summary>,
    callers: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// For each module, the tfvars and test files in folders under it that are no modules.
    adopted: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// Tfvars and test files of no module, every `tfsight.hcl`, and Terragrunt's stacks.
    pub lone_files: Vec<PathBuf>,
    /// The HCL files that the walk of the folders found.
    walked: FxHashSet<PathBuf>,
    /// The files that links lead to.
    link_targets: FxHashSet<PathBuf>,
    /// The roots that each tfvars file or Terragrunt file outside their own folders gives inputs to.
    served: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// The folders that hold a folder of tfvars files for each environment of roots elsewhere.
    variable_folders: FxHashSet<PathBuf>,
    generated: FxHashMap<PathBuf, Generated>,
    /// What the units add to the modules in each folder.
    generated_under: FxHashMap<PathBuf, Generated>,
    /// What the units add whose source is not known.
    generated_anywhere: Generated,
    /// The files that the summaries rest on, besides the modules' own.
    read: FxHashSet<Dependency>,
}

impl Graph {
    fn build(snapshot: &Snapshot) -> Graph {
        let on_disk = snapshot.folders.iter().flat_map(|folder| snapshot.shared.disk.walk(folder));
        let is_hcl = |path: &PathBuf| FileKind::of(path) != FileKind::Other;
        let walked: FxHashSet<PathBuf> = on_disk.filter(is_hcl).collect();
        let open = snapshot.open_documents().map(Path::to_owned).filter(is_hcl);
        let files: BTreeSet<PathBuf> = walked.iter().cloned().chain(open).collect();
        let reader = snapshot.reader();
        let dirs = folders_to_read(&reader, &files);
        let mut graph = Graph { walked, ..Graph::default() };
        graph.add_dependencies(reader);
        graph.add_modules(snapshot, dirs);
        graph.variable_folders = graph.find_variable_folders();
        graph.add_other_files(snapshot, files);
        tracing::info!(modules = graph.modules.len(), "the module graph is built");
        graph
    }

    /// Adds the modules in `pending`, and all that they call.
    fn add_modules(&mut self, snapshot: &Snapshot, mut pending: BTreeSet<PathBuf>) {
        while !pending.is_empty() {
            let summarize = |dir: PathBuf| {
                let reader = snapshot.reader();
                (reader.summary(&dir), dir, reader)
            };
            let summaries: Vec<_> = std::mem::take(&mut pending).into_par_iter().map(summarize).collect();
            for (summary, dir, reader) in summaries {
                self.add_dependencies(reader);
                if summary.unit.is_some() || !snapshot.module(&dir).files.is_empty() {
                    pending.extend(summary.child_modules.iter().cloned());
                    self.add_module(dir, summary);
                }
            }
            pending.retain(|dir| !self.modules.contains_key(dir) && !snapshot.module(dir).files.is_empty());
        }
    }

    fn add_module(&mut self, dir: PathBuf, summary: Summary) {
        self.add_generated(&summary);
        for file in &summary.input_files {
            self.served.entry(file.clone()).or_default().push(dir.clone());
        }
        for child_module in &summary.child_modules {
            self.callers.entry(child_module.clone()).or_default().push(dir.clone());
        }
        self.modules.insert(dir, summary);
    }

    fn add_dependencies(&mut self, reader: Reader) {
        let is_a_modules_own = |id| {
            matches!(FileKind::of(&path_of(id)), FileKind::Configuration | FileKind::Component | FileKind::Variables)
        };
        let read = reader.into_dependencies().into_iter();
        self.read.extend(read.filter(|read| matches!(*read, Dependency::File(id) if !is_a_modules_own(id))));
    }

    /// The roots are elsewhere, so what lies beside their files is for no module above it either.
    fn find_variable_folders(&self) -> FxHashSet<PathBuf> {
        let for_other_folders =
            self.served.iter().filter(|(file, roots)| roots.iter().all(|root| !file.starts_with(root)));
        let folders = for_other_folders
            .filter_map(|(file, _)| file.parent())
            .filter(|folder| !self.modules.contains_key(*folder));
        folders.filter_map(|folder| Some(folder.parent()?.to_owned())).collect()
    }

    /// Notes the links among `files`, and whose each tfvars and test file is.
    fn add_other_files(&mut self, snapshot: &Snapshot, files: BTreeSet<PathBuf>) {
        for file in files {
            self.link_targets.extend(snapshot.shared.disk.link_target(&file));
            let is_adoptable = matches!(FileKind::of(&file), FileKind::Variables | FileKind::Test);
            let module = if is_adoptable { self.module_of(&file).map(Path::to_owned) } else { None };
            match module {
                Some(dir) if Some(dir.as_path()) != file.parent() && file.starts_with(&dir) => {
                    self.adopted.entry(dir).or_default().push(file)
                }
                None if is_adoptable || is_checked_alone(&file) => self.lone_files.push(file),
                _ => {}
            }
        }
    }

    fn add_generated(&mut self, summary: &Summary) {
        let Some(generated) = &summary.unit else { return };
        let Some(possible) = &summary.possible_sources else { return self.generated_anywhere.add(generated.clone()) };
        let certain = if summary.is_unit_with_source { &summary.child_modules[..] } else { &[] };
        for source in certain.iter().chain(possible) {
            self.generated.entry(source.clone()).or_default().add(generated.clone());
        }
        for folder in certain.iter().filter_map(|source| source.parent()) {
            self.generated_under.entry(folder.to_owned()).or_default().add(generated.clone());
        }
    }

    /// Every module in the workspace's folders, those of open documents, and those that they call.
    pub fn modules(&self) -> impl Iterator<Item = &Path> {
        self.modules.keys().map(PathBuf::as_path)
    }

    /// The module that a configuration, tfvars or test file belongs to, or the unit that a Terragrunt file does.
    pub fn module_of<'p>(&'p self, file: &'p Path) -> Option<&'p Path> {
        let served = self.roots_served_by(file);
        if let Some(root) = served.iter().find(|root| file.starts_with(root)).or(served.first()) {
            return Some(root);
        }
        let is_for_other_roots = FileKind::of(file) == FileKind::Variables
            && file.ancestors().nth(2).is_some_and(|above| self.variable_folders.contains(above));
        let reach = if is_for_other_roots { 1 } else { MAX_FOLDERS_UP + 1 };
        file.ancestors().skip(1).take(reach).find(|dir| self.modules.contains_key(*dir))
    }

    /// The roots that a tfvars file or a Terragrunt file gives inputs to, in some environment.
    pub fn roots_served_by(&self, file: &Path) -> &[PathBuf] {
        self.served.get(file).map_or(&[], Vec::as_slice)
    }

    /// What the units that run the module in `dir`, or that may, add to it.
    pub fn generated_for(&self, dir: &Path) -> Generated {
        let mut generated = self.generated.get(dir).cloned().unwrap_or_default();
        if self.callers(dir).is_empty() {
            generated.add(self.generated_anywhere.clone());
            // A module that has no unit yet, or none any more, is written like those beside it.
            generated
                .add(dir.parent().and_then(|folder| self.generated_under.get(folder)).cloned().unwrap_or_default());
        }
        generated
    }

    /// The units that have the module in `dir` as their source.
    pub fn units_running(&self, dir: &Path) -> impl Iterator<Item = &PathBuf> {
        self.callers(dir)
            .iter()
            .filter(|caller| self.modules.get(*caller).is_some_and(|summary| summary.is_unit_with_source))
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

fn is_checked_alone(file: &Path) -> bool {
    FileKind::of(file).has_own_language() || file.ends_with(SETTINGS_FILE) || file.ends_with(STACK_FILE)
}

/// The folders of the modules and the units among `files`, and of the units elsewhere that run those modules.
fn folders_to_read(reader: &Reader, files: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let configurations = files.iter().filter(|path| FileKind::of(path).declares());
    let modules: BTreeSet<PathBuf> = configurations.filter_map(|path| Some(path.parent()?.to_owned())).collect();
    let mut units = reader.units_among(files.iter());
    for folder in reader.snapshot.folders.iter() {
        // The folder may be one that a stack is yet to generate.
        units.extend(reader.unit(folder).map(|_| folder.clone()));
        // Only a module that is no unit itself needs the rest of the repository to be walked.
        if modules.iter().any(|dir| dir.starts_with(folder) && !units.contains(dir)) {
            units.extend(reader.units_outside(folder));
        }
    }
    modules.into_iter().chain(units).collect()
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
        let is_still_right = if self.shared.changes.still_holds(epoch, &graph.read) {
            let with_units = |dir: &Path| is_unchanged(dir) && graph.units_running(dir).all(|unit| is_unchanged(unit));
            edited.into_iter().all(|dir| with_units(&path_of(dir)))
        } else {
            // Such an edit may make a unit of a folder that was none, or give a stack another.
            let reader = self.reader();
            let is_known = |dir: &PathBuf| graph.modules.contains_key(dir) || reader.unit(dir).is_none();
            reader.units_among(graph.walked.iter()).iter().all(is_known) && graph.modules().all(is_unchanged)
        };
        is_still_right.then(|| self.keep(graph))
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
