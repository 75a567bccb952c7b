//! Diagnostics, a run at a time.

use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::adjust::adjust_for_shared_files;
use super::merge;
use crate::analysis::{Request, Run, RunKind, analyse};
use crate::config::{FileKind, Generated, Module, ModuleOrigin};
use crate::diagnostic::Diagnostic;
use crate::rules::{self, Context, WorkspaceEvent, check_event};
use crate::syntax::Span;
use crate::terragrunt::{STACK_FILE, UnitSource};
use crate::workspace::project::{Role, Root};
use crate::workspace::queries::{Memo, Reader};
use crate::workspace::runs::RunLoader;
use crate::workspace::{Cancelled, ModuleSetup, SETTINGS_FILE, Snapshot, file_id};

/// Each is a run of its own, so a root with more is checked against these only.
const MAX_ENVIRONMENTS: usize = 100;

/// A piece of work whose diagnostics are cached together. They may lie in any file that it reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Job {
    /// A file that belongs to no module.
    File(PathBuf),
    /// A module with its variables unknown.
    Alone(PathBuf),
    /// A root with its inputs.
    Root(Root),
    /// One of the test files of the module in a folder.
    Test(PathBuf, PathBuf),
    /// What a module's installed providers say. It waits for their processes.
    Providers(PathBuf),
    /// What the edits since the last commit destroy in a root. Only editors ask for it.
    Edits(PathBuf),
}

impl Job {
    /// True for a run of the module in `dir` itself, and false for that of a caller or a test.
    pub fn is_run_of(&self, dir: &Path) -> bool {
        matches!(self, Job::Alone(own) | Job::Root(Root { dir: own, .. }) if own == dir)
    }
}

type Diagnostics = Arc<[Diagnostic]>;

#[derive(Default)]
pub struct JobMemos {
    results: Memo<Job, Diagnostics, Option<Arc<ModuleSetup>>>,
    /// The slow jobs that have finished since the last change.
    finished: Memo<Job, ()>,
}

impl Reader<'_> {
    /// The findings of the module with its variables unknown.
    fn diagnose_alone(&self, setup: &Arc<ModuleSetup>) -> Vec<Diagnostic> {
        let mut module = self.module(&setup.dir);
        if setup.generated != Generated::default() {
            let copy = Module::new(setup.dir.clone(), module.origin, module.files.clone());
            module = Arc::new(copy.with_generated(setup.generated.clone()));
        }
        let of_text = self.side_task({
            let setup = setup.clone();
            let run = Run::unevaluated(module.clone(), setup.kind_alone());
            move |reader| RunLoader::new(reader, &setup).with_rule_context(&run, &[], rules::check_text)
        });
        let loader = RunLoader::new(self, setup);
        let run = analyse(&Request::new(module.clone(), setup.kind_alone()), &loader);
        let of_run = loader.with_rule_context(&run, &[], |context| {
            rules::check_run(&Context { unit_files: &self.deployment_files(&module), ..*context })
        });
        let mut found = self.for_a_stack(&module, rules::combine(of_text.wait(self), of_run));
        if setup.environments.named.len() > MAX_ENVIRONMENTS
            && !self.snapshot.options.checks_one_environment
            && let Some(file) = module.files.first()
        {
            let limit = format!("without --env, a root is checked in {MAX_ENVIRONMENTS} environments at most");
            found.extend(check_event(&WorkspaceEvent::PastLimit(Span::new(file.syntax.id, 0, 0), &limit)));
        }
        found
    }

    /// The findings of a root with its inputs. Each names its environment or its unit.
    fn diagnose_root(&self, setup: &ModuleSetup, root: &Root) -> Vec<Diagnostic> {
        let (mut request, var_files) = self.request(&root.dir, RunKind::Root, &root.environment);
        if root.environment.name.is_none() {
            self.leave_overridden_defaults_unknown(setup, &mut request);
        }
        let unit = self.unit_with_outputs(&root.dir);
        let name = if unit.is_some() { Some(self.name_of(root).into()) } else { root.environment.name.clone() };
        let mut unit_files: Vec<_> = unit.iter().flat_map(|unit| &unit.files).map(|path| file_id(path)).collect();
        unit_files.extend(self.deployment_files(&request.module));
        let loader = RunLoader::new(self, setup);
        let of_run = loader.with_rule_context(&analyse(&request, &loader), &var_files, |context| {
            rules::check_run(&Context { is_named_environment: name.is_some(), unit_files: &unit_files, ..*context })
        });
        let mut found = self.for_a_stack(&request.module, rules::combine(&[], of_run));
        if let Some(unit) = &unit {
            found = self.with_findings_of_unit(unit, &request, found);
        }
        // A finding in a unit's own file needs no word on which unit has it.
        for diagnostic in found.iter_mut().filter(|found| unit_files.first() != Some(&found.span.file)) {
            diagnostic.environments.extend(name.clone());
        }
        found
    }

    /// A default that every environment overrides is never used, so it is not judged.
    fn leave_overridden_defaults_unknown(&self, setup: &ModuleSetup, request: &mut Request) {
        let real = setup.environments.named.iter().filter(|environment| !environment.is_example());
        let Some(mut overridden) =
            real.map(|environment| self.variables_set_by(environment)).reduce(|all, own| &all & &own)
        else {
            return;
        };
        request.inputs.iter().for_each(|input| _ = overridden.remove(&input.name));
        request.leave_unknown(|name| overridden.contains(name));
    }

    fn diagnose_file(&self, path: &Path) -> Vec<Diagnostic> {
        let mut found = check_event(&WorkspaceEvent::LoneFile(&self.source(path)));
        if FileKind::of(path).has_own_language() {
            found.extend(self.diagnose_own_language(path));
        }
        if path.ends_with(STACK_FILE)
            && let Some(dir) = path.parent()
            && let Some(limit) = &self.terragrunt_stack(dir).limit
        {
            found.extend(check_event(&WorkspaceEvent::PastLimit(Span::new(file_id(path), 0, 0), limit)));
        }
        if path.ends_with(SETTINGS_FILE)
            && let Some(dir) = path.parent()
        {
            for mistake in &self.settings(dir).mistakes {
                found.extend(check_event(&WorkspaceEvent::SettingsMistake(mistake)));
            }
        }
        found
    }
}

impl Snapshot {
    /// A module's jobs, [`Job::Alone`] first. None if it is excluded or was installed by `init`.
    pub fn jobs_of(&self, dir: &Path) -> Vec<Job> {
        if self.settings(dir).excludes(dir) || self.origin_of(dir) != ModuleOrigin::Local {
            return Vec::new();
        }
        let setup = self.setup(dir);
        let mut jobs = Vec::new();
        if setup.role != Role::Unit
            || self.unit(dir).is_some_and(|unit| unit.source == UnitSource::None && unit.place.files_dir() == dir)
        {
            jobs.push(Job::Alone(dir.to_owned()));
        }
        if setup.is_root() {
            // An editor's choice says which values to show, and not what to check.
            let mut environments: Vec<_> =
                setup.environments().filter(|environment| environment.suits(&self.options)).collect();
            if self.options.checks_one_environment {
                environments = vec![self.reader().chosen_environment(dir)];
            }
            environments.truncate(1 + MAX_ENVIRONMENTS);
            jobs.extend(
                environments.into_iter().map(|environment| Job::Root(Root { dir: dir.to_owned(), environment })),
            );
        }
        jobs.extend(self.test_files_of(&setup).into_iter().map(|file| Job::Test(dir.to_owned(), file)));
        jobs
    }

    /// The jobs of files that belong to no module, open ones of other HCL included.
    pub fn file_jobs(&self) -> Vec<Job> {
        let graph = self.graph();
        let is_foreign =
            |path: &&Path| FileKind::of(path) == FileKind::OtherHcl && graph.lone_files.iter().all(|lone| lone != path);
        let foreign = self.open_documents().filter(is_foreign);
        graph.lone_files.iter().cloned().chain(foreign.map(Path::to_owned)).map(Job::File).collect()
    }

    /// The same `Arc` as last time, if nothing that the job read has changed. Pass results
    /// through [`merge`](super::merge()) before showing them.
    pub fn diagnose(&self, job: &Job) -> Result<Diagnostics, Cancelled> {
        let started = Instant::now();
        let found =
            catch_unwind(AssertUnwindSafe(|| self.run_job(job))).unwrap_or_else(|_| Ok(self.internal_error(job)))?;
        tracing::trace!(?job, diagnostics = found.len(), elapsed = ?started.elapsed(), "a job has finished");
        if matches!(job, Job::Providers(_) | Job::Edits(_)) {
            self.remember(&self.shared.jobs.finished, job.clone(), ());
        }
        Ok(found)
    }

    /// As [`Snapshot::diagnose`], on every core.
    pub fn diagnose_all(&self, jobs: &[Job]) -> Result<Vec<Diagnostics>, Cancelled> {
        jobs.par_iter().map(|job| self.diagnose(job)).collect()
    }

    /// The merged findings of all the jobs of the modules in `dirs`.
    pub fn findings_in<'d>(&self, dirs: impl IntoIterator<Item = &'d Path>) -> Result<Vec<Diagnostic>, Cancelled> {
        let jobs: Vec<Job> = dirs.into_iter().flat_map(|dir| self.jobs_of(dir)).collect();
        Ok(merge(self.diagnose_all(&jobs)?.iter().flat_map(|found| found.iter())))
    }

    /// What a job found when it last ran, whatever has changed since.
    pub fn last_findings(&self, job: &Job) -> Option<Diagnostics> {
        Some(self.shared.jobs.results.last(job)?.1)
    }

    /// True if one of the slow kinds of job would answer at once.
    pub fn has_finished(&self, job: &Job) -> bool {
        self.cached(&self.shared.jobs.finished, job).is_some()
    }

    /// Marks each file that a job was to check when it panicked, so that none of them looks clean.
    fn internal_error(&self, job: &Job) -> Diagnostics {
        tracing::error!(?job, "a job failed, so its diagnostics are missing");
        let files = match job {
            Job::File(path) | Job::Test(_, path) => vec![path.clone()],
            Job::Alone(dir) | Job::Root(Root { dir, .. }) | Job::Providers(dir) | Job::Edits(dir) => {
                self.reader().files_in(dir, FileKind::Configuration)
            }
        };
        let starts = files.iter().map(|path| Span::new(file_id(path), 0, 0));
        let mut found: Vec<_> = starts.flat_map(|start| check_event(&WorkspaceEvent::JobPanicked(start))).collect();
        found.iter_mut().for_each(|diagnostic| self.reader().apply_severity_setting(diagnostic));
        found.into()
    }

    fn run_job(&self, job: &Job) -> Result<Diagnostics, Cancelled> {
        self.give_way();
        self.unless_stale(())?;
        let found = match job {
            Job::File(path) => self.memoized_job(job, None, |reader| reader.diagnose_file(path)),
            Job::Alone(dir) => {
                self.module_job(job, dir, |reader, setup| adjust_for_shared_files(reader.diagnose_alone(setup), setup))
            }
            Job::Root(root) => self.module_job(job, &root.dir, |reader, setup| {
                adjust_for_shared_files(reader.diagnose_root(setup, root), setup)
            }),
            Job::Providers(dir) => self.module_job(job, dir, |reader, setup| reader.diagnose_with_providers(setup)),
            Job::Test(dir, file) => self.module_job(job, dir, |reader, setup| reader.diagnose_test(setup, file)),
            // This also depends on the last commit, so only the plan behind it is memoized.
            Job::Edits(root) => {
                let mut found = self.destructive_edits(root);
                self.reader().apply_user_settings(&mut found);
                found.into()
            }
        };
        self.unless_stale(found)
    }

    /// Runs a job of the module in `dir`, whose result holds only while the module's setup stays the same.
    fn module_job(
        &self,
        job: &Job,
        dir: &Path,
        find: impl FnOnce(&Reader, &Arc<ModuleSetup>) -> Vec<Diagnostic>,
    ) -> Diagnostics {
        let setup = Arc::new(self.setup(dir));
        self.memoized_job(job, Some(setup.clone()), |reader| find(reader, &setup))
    }

    fn memoized_job(
        &self,
        job: &Job,
        setup: Option<Arc<ModuleSetup>>,
        find: impl FnOnce(&Reader) -> Vec<Diagnostic>,
    ) -> Diagnostics {
        self.reader().memoized_given(&self.shared.jobs.results, job.clone(), setup, |reader| {
            let mut found = find(reader);
            reader.apply_user_settings(&mut found);
            found.into()
        })
    }
}
