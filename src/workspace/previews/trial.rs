//! Tries a refactor out: the plans and the findings of the workspace without it and with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::analysis::Run;
use crate::diagnostic::{Diagnostic, Edit, Severity};
use crate::plan::State;
use crate::plan::forecast::{Baseline, Difference, differences};
use crate::workspace::project::{Environment, Root};
use crate::workspace::{Options, Snapshot};

/// The workspace before and after some edits.
pub struct Trial<'s> {
    before: &'s Snapshot,
    pub after: Snapshot,
}

/// One root, previewed with the edits against what it made without them.
pub struct TriedRoot {
    /// This is `None` if the module was run with its variables unknown.
    pub root: Option<Root>,
    pub differences: Vec<Difference>,
    pub before: Run,
    pub after: Run,
}

impl Snapshot {
    pub fn trial(&self, edits: &[Edit]) -> Trial<'_> {
        let options = Options { finds_moved_calls: true, ..Options::clone(&self.options) };
        Trial { before: self, after: Snapshot { options: options.into(), ..self.edited(edits) } }
    }

    /// The state that `tfsight.hcl` names for a root, or else the one that the local backend keeps beside it.
    pub fn state_of(&self, dir: &Path) -> Option<State> {
        let is_local = self.backend_of(dir).is_none_or(|backend| backend.kind == "local");
        let path = self.settings(dir).state.clone().or(is_local.then(|| dir.join("terraform.tfstate")))?;
        State::parse(&self.shared.disk.read_printout(&path).ok()?).ok()
    }
}

impl Trial<'_> {
    /// Each root that leads to the module in `dir`, in each of its environments.
    pub fn roots(&self, dir: &Path) -> Vec<TriedRoot> {
        let before = self.before;
        let mut roots = Vec::new();
        for dir in before.graph().with_callers(dir).into_iter().filter(|dir| before.setup(dir).is_root()) {
            let environments = before.reader().real_environments(&dir);
            roots.extend(environments.into_iter().map(|environment| Root { dir: dir.clone(), environment }));
        }
        roots.into_par_iter().map(|root| self.preview(&root.dir.clone(), Some(root))).collect()
    }

    /// The module with its variables unknown, which also covers what no root makes of it today.
    pub fn alone(&self, dir: &Path) -> TriedRoot {
        self.preview(dir, None)
    }

    fn preview(&self, dir: &Path, root: Option<Root>) -> TriedRoot {
        let environment = root.as_ref().map_or_else(Environment::default, |root| root.environment.clone());
        let request_of = |snapshot: &Snapshot| {
            let mut request = snapshot.plan_request(dir);
            if root.is_none() {
                request.leave_unknown(|_| true);
            }
            request
        };
        let old = self.before.in_environment(&environment);
        let setup = old.setup(dir);
        let (baseline, before) = old.with_loader(&setup, |loader| Baseline::applying(request_of(&old), loader));
        let compare = |snapshot: &Snapshot| {
            snapshot.with_loader(&setup, |loader| differences(&baseline, &before, request_of(snapshot), loader))
        };
        let (mut found, after) = compare(&self.after.in_environment(&environment));
        if !found.is_empty() {
            // What uses `timestamp()` and the like is in every plan, with the edits or without.
            let (in_every_plan, _) = compare(&old);
            found.retain(|difference| !in_every_plan.contains(difference));
        }
        TriedRoot { root, differences: found, before, after }
    }

    /// An error or a warning that the edits bring to the modules in `dirs` or to their callers.
    pub fn new_finding(&self, dirs: &[PathBuf]) -> Option<Diagnostic> {
        let graph = self.before.graph();
        let dirs: BTreeSet<PathBuf> = dirs.iter().flat_map(|dir| graph.with_callers(dir)).collect();
        let before = findings(self.before, &dirs);
        let after = findings(&self.after, &dirs);
        // Messages name addresses, which change, so the findings of each rule are counted.
        let count = |all: &[Diagnostic], like: &Diagnostic| all.iter().filter(|it| it.code == like.code).count();
        let more = after.iter().filter(|found| count(&after, found) > count(&before, found));
        more.min_by_key(|found| before.iter().any(|old| old.message == found.message)).cloned()
    }
}

fn findings(snapshot: &Snapshot, dirs: &BTreeSet<PathBuf>) -> Vec<Diagnostic> {
    let mut found = snapshot.findings_in(dirs.iter().map(PathBuf::as_path)).unwrap_or_default();
    // A matter of style is soon mended, and so is no reason to refuse.
    found.retain(|found| found.severity <= Severity::Warning && !crate::rules::is_a_convention(found.code));
    found
}
