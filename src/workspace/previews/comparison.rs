//! Which roots the changes since a revision can reach.
//!
//! Each root is run in both revisions, and is reached if the two runs read anything different. So whatever a run
//! can read counts, with no list of kinds of files here.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::config::{Backend, FileKind, Module};
use crate::plan::RootStatus;
use crate::plan::forecast::{Baseline, Digest, Footprint};
use crate::workspace::estate::RootSummary;
use crate::workspace::files::LOCK_FILE;
use crate::workspace::project::Root;
use crate::workspace::queries::Dependency;
use crate::workspace::{SETTINGS_FILE, Snapshot, file_id, path_of};

/// The working tree beside a revision of it.
pub struct Comparison {
    pub(super) now: Snapshot,
    pub(super) then: Snapshot,
    pub(super) revision: String,
}

pub struct ListedRoot {
    /// That of a deleted root is from the revision.
    pub summary: RootSummary,
    pub status: RootStatus,
    /// The root that it was at the revision.
    pub(super) earlier: Option<Root>,
}

impl From<RootSummary> for ListedRoot {
    fn from(summary: RootSummary) -> ListedRoot {
        ListedRoot { summary, status: RootStatus::Existing, earlier: None }
    }
}

/// All that a root's plan is made from.
#[derive(PartialEq)]
struct Sources {
    /// The modules' files, the lock file, and all that a Terragrunt unit reads.
    texts: BTreeMap<PathBuf, Option<Arc<str>>>,
    footprint: Footprint,
    /// Why Terraform would refuse the tfvars files, whose values may be the same all the same.
    input_errors: Vec<String>,
    /// The outputs of a unit's dependencies, where its variables do not show whether those changed.
    dependencies: Vec<Digest>,
}

impl Snapshot {
    /// Compares what is under the workspace's folders with a revision of their repository.
    pub fn compared_with(&self, revision: &str) -> anyhow::Result<Comparison> {
        Ok(Comparison { now: self.clone(), then: self.earlier_workspace(revision)?, revision: revision.to_owned() })
    }

    fn sources_of(&self, root: &Root) -> Sources {
        let snapshot = self.in_environment(&root.environment);
        let (baseline, run) = snapshot.with_loader(&snapshot.setup(&root.dir), |loader| {
            Baseline::applying(snapshot.plan_request(&root.dir), loader)
        });
        let (tree, footprint) = baseline.into_sources().unwrap_or_default();
        let modules = tree.iter().chain(run.modules.iter().map(|instance| &instance.module));
        let files = modules.flat_map(|module| &module.files);
        let mut texts: BTreeMap<_, _> = files.map(|file| (file.path.clone(), Some(file.syntax.text.clone()))).collect();

        let reader = snapshot.reader();
        let is_unit = reader.unit(&root.dir).is_some();
        let of_unit = reader.into_dependencies().into_iter().filter_map(|read| match read {
            Dependency::File(file) if is_unit => Some(path_of(file).to_path_buf()),
            _ => None,
        });
        for path in of_unit.chain([root.dir.join(LOCK_FILE)]).filter(|path| !path.ends_with(SETTINGS_FILE)) {
            let text = snapshot.text(&path);
            texts.entry(path).or_insert(text);
        }

        let reader = snapshot.reader();
        let unit = if footprint.has_gaps() { reader.unit_with_outputs(&root.dir) } else { None };
        let applied =
            unit.iter().flat_map(|unit| &unit.dependencies).filter_map(|(_, dir)| reader.applied(&Root::at(dir)));
        let dependencies = applied.flat_map(|root| Vec::from_iter(root.outputs.iter().map(|it| Digest::of(&it.value))));
        let input_errors = reader.inputs(&root.dir).errors.into_iter().map(|error| error.message).collect();
        Sources { texts, footprint, input_errors, dependencies: dependencies.collect() }
    }
}

impl Comparison {
    /// The roots whose plans the changes can reach, with those that are new or deleted.
    pub fn reached_roots(&self) -> Vec<ListedRoot> {
        let is_reached = |listed: &ListedRoot| {
            let (RootStatus::Existing, Some(earlier)) = (listed.status, &listed.earlier) else { return true };
            let differs = || self.now.sources_of(&listed.summary.root) != self.then.sources_of(earlier);
            // A root that cannot be compared is listed, and its preview then says what is wrong.
            catch_unwind(AssertUnwindSafe(differs)).unwrap_or(true)
        };
        let mut roots: Vec<ListedRoot> =
            self.paired_roots().into_par_iter().with_max_len(1).filter(is_reached).collect();
        roots.sort_by(|a, b| a.summary.root.cmp(&b.summary.root));
        roots
    }

    /// Each root of today with the one that it was, and then those that are gone.
    fn paired_roots(&self) -> Vec<ListedRoot> {
        let folders = &self.now.folders;
        let (now, then) = rayon::join(|| self.now.roots_under(folders), || self.then.roots_under(folders));
        let mut roots: Vec<ListedRoot> = Vec::new();
        for summary in &now {
            let (status, earlier) = match self.predecessor(&summary.root, &now, &then) {
                Some(earlier) if earlier.dir == summary.root.dir => (RootStatus::Existing, Some(earlier)),
                Some(earlier) => (RootStatus::Moved, Some(earlier)),
                None => (RootStatus::New, None),
            };
            roots.push(ListedRoot { summary: summary.clone(), status, earlier });
        }
        for summary in then {
            let lives_on = roots.iter().any(|listed| listed.earlier.as_ref() == Some(&summary.root));
            // A module that has only stopped looking like a root is no loss.
            let dir = &summary.root.dir;
            let is_gone = now.iter().any(|other| other.root.dir == *dir) || !self.now.has_a_module(dir);
            if !lives_on && (is_gone || summary.root.environment.name.is_some()) {
                roots.push(ListedRoot { earlier: Some(summary.root.clone()), summary, status: RootStatus::Deleted });
            }
        }
        roots
    }

    fn predecessor(&self, root: &Root, now: &[RootSummary], then: &[RootSummary]) -> Option<Root> {
        let dir = if self.then.has_a_module(&root.dir) { &root.dir } else { self.moved_from(&root.dir, then)? };
        let in_dir = |all: &[RootSummary], dir: &Path| -> Vec<Root> {
            all.iter().filter(|other| other.root.dir == dir).map(|other| other.root.clone()).collect()
        };
        let (candidates, siblings) = (in_dir(then, dir), in_dir(now, &root.dir));
        if let Some(same) = candidates.iter().find(|earlier| earlier.environment.name == root.environment.name) {
            return Some(same.clone());
        }
        match &candidates[..] {
            // It was no root then, or `--env` has left out the one that it was.
            [] => self.then.reader().is_run_by_default(dir).then(|| Root::at(dir)),
            // The default environment has been given names, or the only name has been dropped.
            [only] if siblings.iter().all(|sibling| sibling.environment.name != only.environment.name) => {
                (only.environment.name.is_none() || root.environment.name.is_none()).then(|| only.clone())
            }
            _ => None,
        }
    }

    /// The one folder, since deleted, whose root had the backend that the root in `dir` has.
    fn moved_from<'r>(&self, dir: &Path, then: &'r [RootSummary]) -> Option<&'r PathBuf> {
        let names_a_state = |backend: &Backend| {
            backend.kind != "local" && backend.settings.is_wholly_known() && backend.settings.length() != Some(0)
        };
        let backend = self.now.backend_of(dir).filter(names_a_state)?;
        let mut dirs: Vec<&PathBuf> = then.iter().map(|summary| &summary.root.dir).collect();
        dirs.dedup();
        dirs.retain(|dir| self.then.backend_of(dir).as_ref() == Some(&backend));
        let [only] = dirs[..] else { return None };
        (!self.now.has_a_module(only)).then_some(only)
    }

    /// The changed modules and tfvars files that no root is known to use, so that no plan shows them.
    pub fn unused_changes(&self) -> Vec<PathBuf> {
        let graph = self.now.graph();
        let texts = |module: Arc<Module>| Vec::from_iter(module.files.iter().map(|file| file.syntax.text.clone()));
        let mut dirs = self.now.modules_under(&self.now.folders);
        dirs.retain(|dir| {
            texts(self.now.module(dir)) != texts(self.then.module(dir))
                && graph.with_callers(dir).iter().all(|caller| !self.now.setup(caller).is_root())
        });
        let roots = self.now.roots_under(&self.now.folders);
        let reader = self.now.reader();
        roots.iter().for_each(|summary| _ = reader.unit(&summary.root.dir));
        let read_by_units = reader.into_dependencies();
        let is_used = |path: &PathBuf| {
            read_by_units.contains(&Dependency::File(file_id(path)))
                || roots.iter().any(|root| root.var_files.contains(path))
        };
        let reader = self.now.reader();
        let files = self.now.folders.iter().flat_map(|folder| reader.estate_files(folder).to_vec());
        let unused = files.filter(|path| FileKind::of(path) == FileKind::Variables && !is_used(path));
        dirs.extend(unused.filter(|path| self.now.text(path) != self.then.text(path)));
        dirs
    }
}
