//! What the edits since the last commit do to each root's plan, kept for editors.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::earlier::EarlierRoot;
use crate::address::{Address, Name};
use crate::analysis::{Request, Run, RunKind};
use crate::plan::forecast::{Baseline, ModuleTree};
use crate::plan::{Change, Plan};
use crate::syntax::{FileId, Span};
use crate::workspace::queries::{Dependency, Memo};
use crate::workspace::{Snapshot, file_id};

const LAST_COMMIT: &str = "HEAD";
/// A module with more roots shows its effect on the nearest ones.
const MAX_ROOTS: usize = 16;

/// The root, and the text to whose blocks the plan is confined.
type EffectKey = (FileId, Option<Span>);

#[derive(Default)]
pub struct EffectMemos {
    /// The premise is the place in memory of the commit's run, which the effect keeps alive.
    effects: Memo<EffectKey, Option<Arc<EditEffect>>, Option<usize>>,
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

    /// With `only`, the plan is complete just for the resources and calls that overlap that text, which is far quicker.
    /// Gives `None` if the workspace changes meanwhile.
    pub fn effect_on(&self, root: &Path, only: Option<Span>) -> Option<Arc<EditEffect>> {
        let memo = &self.shared.effects.effects;
        let earlier = self.earlier_root(root, LAST_COMMIT).ok();
        let commit = earlier.as_ref().map(|earlier| Arc::as_ptr(earlier).addr());
        self.reader().memoized_given(memo, (file_id(root), only), commit, |reader| {
            reader.depend_on(Dependency::Anything);
            // Each effect holds a whole run.
            memo.forget_before(self.epoch);
            let setup = self.setup_at_once(root);
            let nothing = Baseline::default();
            let baseline = earlier.as_ref().map_or(&nothing, |earlier| &earlier.baseline);
            let reuse = self.reuse(root, RunKind::Root, &self.reader().chosen_environment(root));
            let request = Request { plans_only: only, reuse: Some(reuse), ..self.plan_request(root) };
            let (plan, run) = self.forecast_of(request, &setup, baseline).ok()?;
            let tree = self.with_loader(&setup, |loader| ModuleTree::of(run.module(), loader));
            Some(Arc::new(EditEffect { root: root.to_owned(), plan, run, tree, earlier }))
        })
    }

    /// Names the content of the last commit, if the folder is in a repository that has one.
    pub fn last_commit_of(&self, root: &Path) -> Option<String> {
        Some(self.revision_of(root, LAST_COMMIT).ok()?.tree.to_string())
    }
}
