//! A root's run at a revision is kept, as an editor compares with it after every edit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use smol_str::SmolStr;

use super::earlier::EarlierRoot;
use crate::analysis::RunKind;
use crate::value::Value;
use crate::workspace::project::Environment;
use crate::workspace::queries::{Epoch, Memo};
use crate::workspace::{ModuleSetup, Snapshot};

/// The key is the root's folder, the name of its environment, and that of the revision.
pub type RevisionMemo = Memo<(PathBuf, Option<SmolStr>, String), KeptRevision, Premise>;

#[derive(Clone)]
pub struct KeptRevision {
    earlier: Arc<EarlierRoot>,
    /// The files that it took from the working tree, such as tfvars that git ignores. Saving an open one is no change
    /// to the workspace, so they go by the times at which they were written.
    borrowed: Arc<[PathBuf]>,
}

/// What of today the run of a revision depends on, besides the workspace's options and the borrowed files.
#[derive(PartialEq)]
pub struct Premise {
    tree: gix::ObjectId,
    setup: ModuleSetup,
    environment: Environment,
    workspace: Option<Value>,
    files_came_or_went: Epoch,
}

impl Snapshot {
    /// The root in `dir`, in the chosen environment, as it was at the revision `name`.
    pub(super) fn earlier_root(&self, dir: &Path, name: &str) -> anyhow::Result<Arc<EarlierRoot>> {
        let revision = Arc::new(self.revision_of(dir, name)?);
        let environment = self.reader().chosen_environment(dir);
        let key = (dir.to_owned(), environment.name.clone(), name.to_owned());
        let premise = Premise {
            tree: revision.tree,
            setup: ModuleSetup { states: None, ..self.setup_at_once(dir) },
            environment,
            workspace: self.request(dir, RunKind::Root).workspace,
            files_came_or_went: self.shared.changes.when_files_came_or_went(),
        };
        let memo = &self.shared.revisions;
        if let Some((_, kept)) = memo.last(&key)
            && kept.borrowed.iter().any(|file| kept.earlier.snapshot.changed_since_read(file))
        {
            memo.forget(&key);
        }
        let kept = self.reader().memoized_given(memo, key, premise, |_| {
            let earlier = self.earlier(dir, revision.clone());
            let borrowed = earlier.snapshot.files_read().into_iter().filter(|file| revision.borrows(file)).collect();
            KeptRevision { earlier: Arc::new(earlier), borrowed }
        });
        Ok(kept.earlier)
    }
}
