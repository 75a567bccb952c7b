//! Diagnostics, a run at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::changes::{Memo, Reader};
use super::loader::RunLoader;
use super::{Cancelled, SETTINGS_FILE, Setup, Snapshot, path_of};
use crate::analysis::{Run, RunKind, analyse};
use crate::config::FileKind;
use crate::rules::{self, Diagnostic, Ignored, Severity, Tag};
use crate::syntax::{FileId, Span};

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
    fn diagnose_run(&self, setup: &Arc<Setup>, kind: RunKind, var_file: Option<&Path>) -> Vec<Diagnostic> {
        let (request, var_files) = self.request(&setup.dir, kind, var_file);
        let of_text = kind.is_alone().then(|| {
            let (setup, run) = (setup.clone(), Run::unevaluated(request.module.clone(), kind));
            self.side_task(move |reader| RunLoader::new(reader, &setup).judge(&run, &[], rules::check_text))
        });
        let loader = RunLoader::new(self, setup);
        let of_run = loader.judge(&analyse(&request, &loader), &var_files, rules::check_run);
        let found = rules::combine(of_text.as_ref().map_or(&[], |of_text| of_text.wait(self)), of_run);
        found.into_iter().filter_map(|diagnostic| minding_shared_files(diagnostic, setup)).collect()
    }

    fn diagnose_file(&self, path: &Path) -> Vec<Diagnostic> {
        let mut found = rules::syntax_errors(&self.source(path));
        if let Some(dir) = path.parent().filter(|_| path.ends_with(SETTINGS_FILE)) {
            found.extend(self.settings(dir).mistakes.iter().cloned());
        }
        found
    }

    /// Applies the settings and the ignore comments of the file that each finding is in.
    fn adjust(&self, found: &mut [Diagnostic]) {
        let mut by_file: FxHashMap<FileId, Ignored> = FxHashMap::default();
        let mut is_ignored = |code: &str, place: Span| {
            let read = || {
                let path = path_of(place.file);
                if FileKind::of(&path) == FileKind::Other {
                    Ignored::default()
                } else {
                    Ignored::in_file(&self.source(&path))
                }
            };
            by_file.entry(place.file).or_insert_with(read).covers(code, place)
        };
        for diagnostic in found {
            let path = path_of(diagnostic.span.file);
            let settings = self.settings(path.parent().unwrap_or(&path));
            match settings.severities.get(diagnostic.code) {
                Some(Some(severity)) => diagnostic.severity = *severity,
                Some(None) => diagnostic.silenced = true,
                None => {}
            }
            // A template has no comments of its own, so the call that renders it can be marked.
            let calls = diagnostic
                .related
                .iter()
                .map(|related| related.span)
                .filter(|_| FileKind::of(&path) == FileKind::Other);
            diagnostic.silenced |= settings.excludes(&path)
                || calls.chain([diagnostic.span]).any(|place| is_ignored(diagnostic.code, place));
        }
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
            self.shared.slow_jobs_finished.insert(job.clone(), self.epoch);
        }
        Ok(findings)
    }

    /// Whether one of the slow kinds of job would answer at once.
    pub fn has_finished(&self, job: &Job) -> bool {
        self.shared.slow_jobs_finished.get(job).is_some_and(|epoch| *epoch == self.epoch)
    }

    fn findings(&self, job: &Job) -> Result<Findings, Cancelled> {
        self.unless_stale(())?;
        match job {
            Job::File(path) => self.cached(job, None, |reader| reader.diagnose_file(path)),
            Job::Alone(dir) => {
                self.cached_for(job, dir, |reader, setup| reader.diagnose_run(setup, setup.kind_alone(), None))
            }
            Job::Root(dir, var_file) => self
                .cached_for(job, dir, |reader, setup| reader.diagnose_run(setup, RunKind::Root, var_file.as_deref())),
            Job::Providers(dir) => self.cached_for(job, dir, |reader, setup| reader.diagnose_with_providers(setup)),
            // It also depends on the repository, so its plan is cached by other means.
            Job::Edits(root) => {
                let mut found = self.destructive_edits(root);
                self.reader().adjust(&mut found);
                self.unless_stale(found.into())
            }
        }
    }

    fn cached_for(
        &self,
        job: &Job,
        dir: &Path,
        find: impl FnOnce(&Reader, &Arc<Setup>) -> Vec<Diagnostic>,
    ) -> Result<Findings, Cancelled> {
        let setup = Arc::new(self.setup(dir));
        self.cached(job, Some(setup.clone()), |reader| find(reader, &setup))
    }

    fn cached(
        &self,
        job: &Job,
        setup: Option<Arc<Setup>>,
        find: impl FnOnce(&Reader) -> Vec<Diagnostic>,
    ) -> Result<Findings, Cancelled> {
        let memo = &self.shared.diagnostics.0;
        if memo.last(job).is_some_and(|(earlier, _)| earlier != setup) {
            memo.forget(job);
        }
        let (_, findings) = self.reader().memoized(memo, job.clone(), |reader| {
            let mut found = find(reader);
            reader.adjust(&mut found);
            (setup, found.into())
        });
        self.unless_stale(findings)
    }
}

/// Reports each cause once, and drops what is silenced. Give it the results of all jobs, in the
/// jobs' order; it sorts what is left by place.
pub fn merge<'d>(results: impl IntoIterator<Item = &'d Diagnostic>) -> Vec<&'d Diagnostic> {
    let mut all: Vec<&Diagnostic> = results.into_iter().collect();
    // What a module does whoever calls it is not held against its callers.
    let mut own_causes: FxHashMap<Span, Severity> = FxHashMap::default();
    for found in all.iter().filter(|found| found.is_inherent && (!found.is_latent || found.silenced)) {
        let severity = if found.silenced { Severity::Error } else { found.severity };
        if let Some(cause) = found.cause {
            own_causes.entry(cause).and_modify(|gravest| *gravest = severity.min(*gravest)).or_insert(severity);
        }
    }
    all.retain(|found| {
        let own = found.cause.and_then(|cause| own_causes.get(&cause));
        // A mere hint hides no warning.
        found.is_inherent || own.is_none_or(|own| *own > found.severity.max(Severity::Warning))
    });
    all.sort_by_key(|found| (found.span, found.code, found.severity, !found.is_inherent));
    all.dedup_by(|later, earlier| {
        (later.span, later.code) == (earlier.span, earlier.code)
            && (later.message == earlier.message || !later.is_distinct)
    });
    all.retain(|found| !found.silenced);
    let mut by_file: Vec<&[&Diagnostic]> = all.chunk_by(|a, b| a.span.file == b.span.file).collect();
    by_file.sort_by_cached_key(|in_file| path_of(in_file[0].span.file));
    by_file.concat()
}
