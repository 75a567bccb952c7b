//! A root as it was at a git revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::ensure;

use crate::address::ProviderAddress;
use crate::analysis::{Request, Run, RunError, RunKind};
use crate::config::{Backend, Module, ModuleOrigin};
use crate::plan::forecast::{Baseline, Digest};
use crate::plan::{Plan, Subject, Undecided};
use crate::workspace::files::RevisionDisk;
use crate::workspace::{ModuleSetup, Snapshot, Workspace, normalize, repository_of};

pub struct EarlierRoot {
    pub baseline: Baseline,
    pub snapshot: Snapshot,
    /// A root that is new has none.
    setup: Option<ModuleSetup>,
    has_errors: bool,
}

/// The request for a root that has no files.
pub fn request_for_nothing<'p>(dir: &Path) -> Request<'p> {
    Request::new(Arc::new(Module::new(dir.to_owned(), ModuleOrigin::Local, Vec::new())), RunKind::Root)
}

impl EarlierRoot {
    /// Adds what the two revisions differ in that no plan here can follow.
    pub fn add_doubts(&self, plan: &mut Plan, revision: &str, now: &Snapshot, setup: &ModuleSetup, run: &Run) {
        let Some(earlier) = &self.setup else { return };
        self.leave_out_what_is_generated_as_before(plan, now, &setup.dir);
        let mut doubts = Vec::new();
        let mut doubt = |reason: &str| doubts.push(Undecided::new(Subject::Revision(revision.to_owned()), reason));
        if self.snapshot.check_is_runnable(&earlier.dir).is_err() {
            doubt("the module that this unit had then is not at hand; `tfsight fetch --since` gets it");
            *plan = Plan { is_since_a_revision: true, ..Plan::default() };
        } else if self.has_errors {
            doubt("that revision has errors, so what it made is only partly known");
        }
        let digest = |backend: Option<Backend>| backend.map(|backend| (backend.kind, Digest::of(&backend.settings)));
        if digest(self.snapshot.backend_of(&earlier.dir)) != digest(now.backend_of(&setup.dir)) {
            let reason = "it has changed, and this plan assumes that the state moves with it";
            doubts.push(Undecided::new(Subject::Place("backend".into()), reason));
        }
        let mut used: BTreeSet<_> = run.resources.iter().map(|resource| resource.provider_source.clone()).collect();
        // A module that is not at hand may use any provider that the root knows of.
        if !run.opaque_calls.is_empty() {
            used.extend(run.module().provider_sources());
            used.extend(setup.locks.iter().flat_map(|(_, lock)| lock.versions.keys().cloned()));
        }
        for source in used {
            let versions = version_of(earlier, &source).zip(version_of(setup, &source));
            if let Some((old, new)) = versions.filter(|(old, new)| old != new) {
                let reason = format!("its version goes from {old} to {new}, and what that changes is not known here");
                doubts.push(Undecided::new(Subject::Provider(source), reason));
            }
        }
        plan.undecided.splice(..0, doubts);
    }

    /// What a unit generates that is not known here is no news, unless the file that generates it is edited.
    fn leave_out_what_is_generated_as_before(&self, plan: &mut Plan, now: &Snapshot, dir: &Path) {
        let Some(unit) = now.unit(dir) else { return };
        for span in unit.generated.iter().map(|file| file.span) {
            if now.text_of(span.file) == self.snapshot.text_of(span.file) {
                let place = Subject::Place(now.place(span, dir));
                plan.undecided.iter_mut().filter(|item| item.subject == place).for_each(|item| item.is_reached = false);
            }
        }
    }
}

impl Snapshot {
    pub fn revision_of(&self, dir: &Path, name: &str) -> anyhow::Result<RevisionDisk> {
        self.revision_for(dir, &[dir.to_owned()], name)
    }

    /// The revision of the repository around `folder`, for runs of the modules in `dirs`.
    fn revision_for(&self, folder: &Path, dirs: &[PathBuf], name: &str) -> anyhow::Result<RevisionDisk> {
        let mut borrowed = BTreeSet::from_iter(self.options.cache.iter().map(|cache| cache.top.clone()));
        for dir in dirs {
            borrowed.extend(self.options.var_files().map(|path| normalize(&dir.join(path))));
            borrowed.extend(self.settings(dir).var_files.iter().cloned());
            borrowed.insert(self.options.env_vars.data_dir(dir));
        }
        // The folder of a stack's unit need not exist.
        let existing = folder.ancestors().find(|above| self.shared.disk.metadata(above).is_folder).unwrap_or(folder);
        RevisionDisk::open(existing, name, self.shared.disk.clone(), borrowed)
    }

    /// All of the workspace's folders, which have to be in one repository, as they were at a revision.
    pub fn earlier_workspace(&self, name: &str) -> anyhow::Result<Snapshot> {
        let repositories: BTreeSet<_> = self.folders.iter().map(|folder| repository_of(folder)).collect();
        ensure!(repositories.len() == 1, "with --since, the paths have to be in one repository");
        Ok(self.at_revision(self.revision_for(&self.folders[0], &self.modules_under(&self.folders), name)?.into()))
    }

    pub fn at_revision(&self, revision: Arc<RevisionDisk>) -> Snapshot {
        let workspace = Workspace::on_disk(revision, self.folders.to_vec(), (*self.options).clone());
        Snapshot { providers: self.providers.clone(), ..workspace.snapshot() }
    }

    /// The root in `dir`, in the chosen environment, as it was at a revision.
    pub(super) fn earlier(&self, dir: &Path, revision: Arc<RevisionDisk>) -> EarlierRoot {
        let then = self.at_revision(revision);
        let had_a_module = then.has_a_module(dir);
        // An environment that joins others is a new root, while a first one takes over from the default.
        let is_new_environment = self.reader().chosen_environment(dir).name.is_some()
            && then.reader().chosen_environment(dir).name.is_none()
            && !then.reader().is_run_by_default(dir);
        self.earlier_in(dir, then, (had_a_module && !is_new_environment).then_some(dir))
    }

    /// What the root in `dir` is compared with: the one in `earlier_dir` of `then`, or else nothing.
    pub(super) fn earlier_in(&self, dir: &Path, then: Snapshot, earlier_dir: Option<&Path>) -> EarlierRoot {
        let today = self.setup_at_once(dir);
        let Some(earlier_dir) = earlier_dir else {
            let (baseline, _) = self.with_loader(&today, |loader| Baseline::applying(request_for_nothing(dir), loader));
            return EarlierRoot { baseline, snapshot: then, setup: None, has_errors: false };
        };
        let setup = then.setup_at_once(earlier_dir);
        // Both revisions get today's schemas, or what a provider's versions differ in would pass for an edit.
        let upgraded = ModuleSetup { locks: today.locks, constraints: today.constraints, ..setup.clone() };
        let (baseline, run) =
            then.with_loader(&upgraded, |loader| Baseline::applying(then.plan_request(earlier_dir), loader));
        let has_errors = run.modules.iter().any(|instance| !instance.module.is_intact())
            || !then.reader().inputs(earlier_dir).errors.is_empty()
            || run.errors.iter().any(RunError::stops_terraform);
        EarlierRoot { baseline, snapshot: then, setup: Some(setup), has_errors }
    }
}

/// The locked version, or else the constraints.
fn version_of(setup: &ModuleSetup, source: &ProviderAddress) -> Option<String> {
    match setup.locks.first() {
        Some((_, lock)) => Some(lock.version(source)?.to_string()),
        None => Some(format!("\"{}\"", setup.constraints_on(source).join(", "))),
    }
}
