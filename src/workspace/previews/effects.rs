//! What the edits since the last commit do to each root's plan, kept for editors.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::earlier::EarlierRoot;
use crate::address::{Address, Name};
use crate::analysis::{Run, RunKind};
use crate::config::FileKind;
use crate::plan::forecast::{Baseline, ModuleTree};
use crate::plan::{Change, Plan};
use crate::syntax::FileId;
use crate::value::Value;
use crate::workspace::queries::{Dependency, Memo};
use crate::workspace::{Snapshot, file_id};

const LAST_COMMIT: &str = "HEAD";
/// A module with more roots shows its effect on the nearest ones.
const MAX_ROOTS: usize = 16;

#[derive(Default)]
pub struct EffectMemos {
    commits: Memo<FileId, Arc<EarlierRoot>, CommitKey>,
    /// The premise is the place in memory of the commit's run, which the effect keeps alive.
    effects: Memo<FileId, Option<Arc<EditEffect>>, Option<usize>>,
}

/// What the last commit's run depends on, besides the workspace's options.
#[derive(PartialEq)]
struct CommitKey {
    tree: gix::ObjectId,
    /// The selected one counts for the commit too.
    workspace: Option<Value>,
    /// When each tfvars file was saved, as those that git ignores count for the commit too.
    var_files: Vec<Option<SystemTime>>,
}

pub struct EditEffect {
    pub root: PathBuf,
    /// Against the last commit; outside a repository, a first plan.
    pub plan: Plan,
    pub run: Run,
    pub tree: ModuleTree,
    pub earlier: Option<Arc<EarlierRoot>>,
}

impl EditEffect {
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
        self.plan.changes.iter().chain(&self.plan.calls).filter(could_be).filter(is_within).collect()
    }

    pub fn is_undecided(&self, blocks: &[Address]) -> bool {
        let reached = self.plan.undecided.iter().filter(|item| item.is_reached);
        let mut open = reached.filter_map(|item| Some(item.address()?.without_keys()));
        self.plan.is_stopped
            || open.any(|open| blocks.iter().any(|block| block.encloses(&open) || open.encloses(block)))
    }
}

impl Snapshot {
    /// The roots whose plans a module is part of. One that nothing calls is run as it is.
    pub fn roots_planning(&self, dir: &Path) -> Vec<PathBuf> {
        let graph = self.graph_if_built().unwrap_or_default();
        let is_root = |dir: &PathBuf| self.reader().setup(dir, &graph).is_root();
        let roots: Vec<PathBuf> = graph.with_callers(dir).into_iter().filter(is_root).take(MAX_ROOTS).collect();
        if roots.is_empty() { vec![dir.to_owned()] } else { roots }
    }

    /// Gives `None` if the workspace changes meanwhile.
    pub fn effect_on(&self, root: &Path) -> Option<Arc<EditEffect>> {
        let memo = &self.shared.effects.effects;
        let earlier = self.last_commit(root);
        let commit = earlier.as_ref().map(|earlier| Arc::as_ptr(earlier).addr());
        self.reader().memoized_given(memo, file_id(root), commit, |reader| {
            reader.depend_on(Dependency::Anything);
            // Each effect holds a whole run.
            memo.forget_before(self.epoch);
            let setup = self.setup_at_once(root);
            let nothing = Baseline::default();
            let (plan, run) =
                self.forecast(&setup, earlier.as_ref().map_or(&nothing, |earlier| &earlier.baseline)).ok()?;
            let tree = self.with_loader(&setup, |loader| ModuleTree::of(run.module(), loader));
            Some(Arc::new(EditEffect { root: root.to_owned(), plan, run, tree, earlier }))
        })
    }

    /// Names the content of the last commit, if the folder is in a repository that has one.
    pub fn last_commit_of(&self, root: &Path) -> Option<String> {
        Some(self.revision_of(root, LAST_COMMIT).ok()?.tree.to_string())
    }

    fn last_commit(&self, root: &Path) -> Option<Arc<EarlierRoot>> {
        let disk = self.revision_of(root, LAST_COMMIT).ok()?;
        let saved = |file: PathBuf| self.shared.disk.metadata(&file).modified;
        let key = CommitKey {
            tree: disk.tree,
            workspace: self.request(root, RunKind::Root).workspace,
            var_files: self.reader().files_in(root, FileKind::Variables).into_iter().map(saved).collect(),
        };
        let commits = &self.shared.effects.commits;
        Some(self.reader().memoized_given(commits, file_id(root), key, |_| Arc::new(self.earlier(root, disk))))
    }
}
