//! What the edits since the last commit do to each root's plan, kept for editors.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use dashmap::DashMap;

use super::changes::Epoch;
use super::preview::EarlierRoot;
use super::{Snapshot, file_id};
use crate::address::{Address, Name};
use crate::analysis::Run;
use crate::config::FileKind;
use crate::plan::forecast::{Baseline, Tree};
use crate::plan::{Change, Plan};
use crate::syntax::FileId;
use crate::value::Value;

const LAST_COMMIT: &str = "HEAD";
/// A module with more roots shows its effect on the nearest ones.
const MAX_ROOTS: usize = 16;

#[derive(Default)]
pub(super) struct Cache {
    commits: DashMap<FileId, (CommitKey, Arc<EarlierRoot>)>,
    effects: DashMap<FileId, (Epoch, Arc<Effect>)>,
}

/// All that the last commit's run depends on.
#[derive(PartialEq)]
struct CommitKey {
    tree: gix::ObjectId,
    settings_changed: Epoch,
    /// The selected one counts for the commit too.
    workspace: Option<Value>,
    /// When each tfvars file was saved, as those that git ignores count for the commit too.
    var_files: Vec<Option<SystemTime>>,
}

pub struct Effect {
    pub root: PathBuf,
    /// Against the last commit; outside a repository, a first plan.
    pub plan: Plan,
    pub(super) run: Run,
    pub(super) tree: Tree,
    pub(super) earlier: Option<Arc<EarlierRoot>>,
}

impl Effect {
    pub fn is_since_a_commit(&self) -> bool {
        self.earlier.is_some()
    }

    /// The addresses, without keys, that a resource or a call of the module in `dir` has in this root.
    pub fn addresses_of(&self, dir: &Path, name: &Name) -> Vec<Address> {
        self.tree
            .modules()
            .filter(|(_, module)| module.dir == dir)
            .map(|(calls, _)| Address::of_calls(calls).child(name))
            .collect()
    }

    pub fn changes_within(&self, blocks: &[Address]) -> Vec<&Change> {
        let could_be = |change: &&Change| {
            blocks
                .iter()
                .any(|block| block.resource.is_none() || block.resource_name() == change.address.resource_name())
        };
        let is_within = |change: &&Change| blocks.iter().any(|block| block.encloses(&change.address.without_keys()));
        self.plan.changes.iter().filter(could_be).filter(is_within).collect()
    }

    pub fn is_undecided(&self, blocks: &[Address]) -> bool {
        let mut open = self.plan.undecided.iter().filter_map(|item| Some(item.address()?.without_keys()));
        self.plan.is_stopped
            || open.any(|open| blocks.iter().any(|block| block.encloses(&open) || open.encloses(block)))
    }
}

impl Snapshot {
    /// The roots whose plans a module is part of. One that nothing calls is run as it is.
    pub fn roots_planning(&self, dir: &Path) -> Vec<PathBuf> {
        let graph = self.graph_if_built().unwrap_or_default();
        let is_root = |dir: &PathBuf| self.reader().setup(dir, &graph).is_root;
        let roots: Vec<PathBuf> = graph.with_callers(dir).into_iter().filter(is_root).take(MAX_ROOTS).collect();
        if roots.is_empty() { vec![dir.to_owned()] } else { roots }
    }

    /// Absent if the workspace changes meanwhile.
    pub fn effect_on(&self, root: &Path) -> Option<Arc<Effect>> {
        let (cache, id) = (&self.shared.effects, file_id(root));
        let earlier = self.last_commit(root);
        let is_current = |(epoch, effect): &(Epoch, Arc<Effect>)| {
            *epoch == self.epoch && effect.earlier.as_ref().map(Arc::as_ptr) == earlier.as_ref().map(Arc::as_ptr)
        };
        if let Some((_, effect)) = cache.effects.get(&id).map(|known| known.clone()).filter(is_current) {
            return Some(effect);
        }
        let (setup, nothing) = (self.setup_at_once(root), Baseline::default());
        let (plan, run) = self.forecast(&setup, earlier.as_ref().map_or(&nothing, |earlier| &earlier.baseline)).ok()?;
        let tree = self.with_loader(&setup, |loader| Tree::of(run.module(), loader));
        let effect = Arc::new(Effect { root: root.to_owned(), plan, run, tree, earlier });
        cache.effects.retain(|_, (epoch, _)| *epoch >= self.epoch);
        cache.effects.insert(id, (self.epoch, effect.clone()));
        Some(effect)
    }

    /// Names the content of the last commit, if the folder is in a repository that has one.
    pub fn last_commit_of(&self, root: &Path) -> Option<String> {
        Some(self.revision_of(root, LAST_COMMIT).ok()?.tree.to_string())
    }

    fn last_commit(&self, root: &Path) -> Option<Arc<EarlierRoot>> {
        let disk = self.revision_of(root, LAST_COMMIT).ok()?;
        let saved = |file: PathBuf| file.metadata().and_then(|metadata| metadata.modified()).ok();
        let key = CommitKey {
            tree: disk.tree,
            settings_changed: self.shared.changes.last_change_of_everything(),
            workspace: self.reader().workspace(root),
            var_files: self.reader().files_in(root, FileKind::Variables).into_iter().map(saved).collect(),
        };
        let commits = &self.shared.effects.commits;
        if let Some(known) = commits.get(&file_id(root)).filter(|known| known.0 == key) {
            return Some(known.1.clone());
        }
        let earlier = Arc::new(self.earlier(root, disk));
        commits.insert(file_id(root), (key, earlier.clone()));
        Some(earlier)
    }
}
