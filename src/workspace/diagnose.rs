//! Diagnostics, a run at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::changes::{Memo, Reader};
use super::environment::RunEnvironment;
use super::{Cancelled, SETTINGS_FILE, Setup, Snapshot, path_of};
use crate::analysis::{RunKind, analyse};
use crate::config::FileKind;
use crate::rules::{self, Context, Diagnostic, Tag};
use crate::syntax::Span;

/// Each is a run of its own, so a root with more is checked against these only.
const MAX_VAR_FILES: usize = 32;

/// A piece of work whose diagnostics are cached together. They may lie in any file that it reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Job {
    /// A file that belongs to no module.
    File(PathBuf),
    /// A module with its variables unknown.
    Alone(PathBuf),
    /// A root with its defaults and tfvars, and with one further tfvars file if given.
    Root(PathBuf, Option<PathBuf>),
    /// What a module's installed providers say. It waits for their processes.
    Providers(PathBuf),
    /// What the edits since the last commit destroy in a root. Only editors ask for it.
    Edits(PathBuf),
}

type Findings = Arc<[Diagnostic]>;

#[derive(Default)]
pub(super) struct Cache(Memo<Job, (Option<Arc<Setup>>, Findings)>);

impl Reader<'_> {
    fn diagnose_run(&self, setup: &Setup, kind: RunKind, var_file: Option<&Path>) -> Vec<Diagnostic> {
        let environment = RunEnvironment::new(self, setup);
        let (request, var_files) = self.request(&setup.dir, kind, var_file);
        let run = analyse(&request, &environment);
        if self.snapshot.is_stale() {
            return Vec::new();
        }
        let tests: Vec<_> = setup.test_files.iter().filter(|_| kind.is_alone()).map(|path| self.source(path)).collect();
        let knowledge = &self.settings(&setup.dir).knowledge;
        let found = rules::check(&Context {
            run: &run,
            sources: &environment,
            dialect: setup.dialect,
            knowledge,
            var_files: &var_files,
            tests: &tests,
        });
        found.into_iter().filter_map(|diagnostic| minding_shared_files(diagnostic, setup)).collect()
    }

    fn diagnose_file(&self, path: &Path) -> Vec<Diagnostic> {
        let mut found = rules::syntax_errors(&self.source(path));
        if let Some(dir) = path.parent().filter(|_| path.ends_with(SETTINGS_FILE)) {
            found.extend(self.settings(dir).mistakes.iter().cloned());
        }
        found
    }

    /// Applies the settings and the ignore comments of the file that a diagnostic is in.
    fn adjust(&self, diagnostic: &mut Diagnostic) {
        let path = path_of(diagnostic.span.file);
        let settings = self.settings(path.parent().unwrap_or(&path));
        match settings.severities.get(diagnostic.code) {
            Some(Some(severity)) => diagnostic.severity = *severity,
            Some(None) => diagnostic.silenced = true,
            None => {}
        }
        let is_ignored = || match FileKind::of(&path) {
            FileKind::Other => false,
            _ => rules::is_ignored(diagnostic, &self.source(&path)),
        };
        // A template has no comments of its own, so the call that renders it can be marked.
        let ignored_at_call = || {
            FileKind::of(&path) == FileKind::Other
                && diagnostic.related.iter().filter(|related| related.span.file != diagnostic.span.file).any(
                    |related| {
                        rules::is_ignored(
                            &Diagnostic { span: related.span, ..diagnostic.clone() },
                            &self.source(&path_of(related.span.file)),
                        )
                    },
                )
        };
        diagnostic.silenced |= settings.excludes(&path) || is_ignored() || ignored_at_call();
    }
}

/// What one module does not use, or would have changed, another that shares the file may need.
fn minding_shared_files(diagnostic: Diagnostic, setup: &Setup) -> Option<Diagnostic> {
    let is_shared = |span: Span| setup.shared_files.contains(&span.file);
    let edits_one = diagnostic.fixes.iter().flat_map(|fix| &fix.edits).any(|edit| is_shared(edit.span));
    let is_moot = diagnostic.tag == Some(Tag::Unused) && is_shared(diagnostic.span);
    (!is_moot).then(|| if edits_one { diagnostic.left_to_the_user() } else { diagnostic })
}

impl Snapshot {
    /// A module's jobs, [`Job::Alone`] first. None if it is excluded or was installed by `init`.
    pub fn jobs_of(&self, dir: &Path) -> Vec<Job> {
        if self.settings(dir).excludes(dir) || dir.components().any(|component| component.as_os_str() == ".terraform") {
            return Vec::new();
        }
        let setup = self.setup(dir);
        let var_files = setup.optional_var_files.into_iter().take(MAX_VAR_FILES).map(Some);
        let roots = [None]
            .into_iter()
            .chain(var_files)
            .filter(|_| setup.is_root)
            .map(|var_file| Job::Root(dir.to_owned(), var_file));
        [Job::Alone(dir.to_owned())].into_iter().chain(roots).collect()
    }

    /// The jobs of files that belong to no module, open ones of other HCL included.
    pub fn file_jobs(&self) -> Vec<Job> {
        let foreign = self
            .open_documents()
            .filter(|path| FileKind::of(path) == FileKind::OtherHcl && !path.ends_with(SETTINGS_FILE));
        self.graph().lone_files.iter().cloned().chain(foreign.map(Path::to_owned)).map(Job::File).collect()
    }

    /// The same `Arc` as last time, if nothing that the job read has changed. Pass results
    /// through [`merge`] before showing them.
    pub fn diagnose(&self, job: &Job) -> Result<Findings, Cancelled> {
        let findings = self.findings(job)?;
        if matches!(job, Job::Providers(_) | Job::Edits(_)) {
            self.shared.slow_jobs_finished.insert(job.clone(), self.revision);
        }
        Ok(findings)
    }

    /// Whether one of the slow kinds of job would answer at once.
    pub fn has_finished(&self, job: &Job) -> bool {
        self.shared.slow_jobs_finished.get(job).is_some_and(|revision| *revision == self.revision)
    }

    fn findings(&self, job: &Job) -> Result<Findings, Cancelled> {
        let memo = &self.shared.diagnostics.0;
        let setup = match job {
            Job::File(_) => None,
            // It also depends on the repository, so its plan is cached by other means.
            Job::Edits(root) => {
                let mut found = self.destructive_edits(root);
                found.iter_mut().for_each(|diagnostic| self.reader().adjust(diagnostic));
                return if self.is_stale() { Err(Cancelled) } else { Ok(found.into()) };
            }
            Job::Alone(dir) | Job::Root(dir, _) | Job::Providers(dir) => Some(Arc::new(self.setup(dir))),
        };
        if memo.last(job).is_some_and(|(earlier, _)| earlier != setup) {
            memo.forget(job);
        }
        let (_, findings) = self.reader().memoized(memo, job.clone(), |reader| {
            let mut found = match (job, &setup) {
                (Job::Root(_, var_file), Some(setup)) => reader.diagnose_run(setup, RunKind::Root, var_file.as_deref()),
                (Job::Providers(_), Some(setup)) => reader.diagnose_with_providers(setup),
                (_, Some(setup)) => {
                    reader.diagnose_run(setup, if setup.is_root { RunKind::RootAlone } else { RunKind::Library }, None)
                }
                (
                    Job::File(path) | Job::Alone(path) | Job::Root(path, _) | Job::Providers(path) | Job::Edits(path),
                    None,
                ) => reader.diagnose_file(path),
            };
            found.iter_mut().for_each(|diagnostic| reader.adjust(diagnostic));
            (setup.clone(), found.into())
        });
        if self.is_stale() { Err(Cancelled) } else { Ok(findings) }
    }
}

/// Reports each cause once, and drops what is silenced. Give it the results of all jobs, in the
/// jobs' order; it sorts what is left by place.
pub fn merge<'d>(results: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<&'d Diagnostic> {
    let mut all: Vec<&Diagnostic> = results.into_iter().collect();
    // What a module does whoever calls it is not held against its callers.
    let own_causes: FxHashSet<_> =
        all.iter().filter(|found| found.is_inherent).filter_map(|found| found.cause).collect();
    all.retain(|found| found.is_inherent || found.cause.is_none_or(|cause| !own_causes.contains(&cause)));
    all.sort_by_cached_key(|found| {
        (path_of(found.span.file), found.span.start, found.span.end, found.code, found.severity)
    });
    all.dedup_by(|later, earlier| {
        (later.span, later.code) == (earlier.span, earlier.code)
            && (later.message == earlier.message || !later.is_distinct)
    });
    all.retain(|found| !found.silenced);
    all
}
