//! Diagnostics, a run at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::adjust::adjust_for_shared_files;
use crate::analysis::{Request, Run, RunKind, analyse};
use crate::config::{FileKind, Generated, Module, ModuleOrigin};
use crate::diagnostic::Diagnostic;
use crate::rules::{self, Context, WorkspaceEvent, check_event};
use crate::syntax::Span;
use crate::terragrunt::{STACK_FILE, UnitSource};
use crate::workspace::project::{Environment, Role, Root};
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
    fn diagnose_run(&self, setup: &Arc<ModuleSetup>, kind: RunKind, environment: &Environment) -> Vec<Diagnostic> {
        let (mut request, var_files) = self.request(&setup.dir, kind, environment);
        if kind.is_alone() && setup.generated != Generated::default() {
            let module = Module::new(setup.dir.clone(), request.module.origin, request.module.files.clone());
            request.module = Arc::new(module.with_generated(setup.generated.clone()));
        } else if !kind.is_alone() && environment.name.is_none() {
            self.leave_overridden_defaults_unknown(setup, &mut request);
        }
        let of_text = kind.is_alone().then(|| {
            let setup = setup.clone();
            let run = Run::unevaluated(request.module.clone(), kind);
            self.side_task(move |reader| RunLoader::new(reader, &setup).with_rule_context(&run, &[], rules::check_text))
        });
        let unit = if kind.is_alone() { None } else { self.unit_with_outputs(&setup.dir) };
        let loader = RunLoader::new(self, setup);
        let mut unit_files: Vec<_> = unit.iter().flat_map(|unit| &unit.files).map(|path| file_id(path)).collect();
        if request.module.is_stack() {
            unit_files.extend(self.files_in(&setup.dir, FileKind::Deployment).iter().map(|path| file_id(path)));
        }
        let is_named_environment = environment.name.is_some() || unit.is_some();
        let of_run = loader.with_rule_context(&analyse(&request, &loader), &var_files, |context| {
            rules::check_run(&Context { is_named_environment, unit_files: &unit_files, ..*context })
        });
        let mut found = rules::combine(of_text.as_ref().map_or(&[], |of_text| of_text.wait(self)), of_run);
        if request.module.is_stack() {
            found = found.into_iter().filter_map(|found| self.for_a_stack(&request.module, found)).collect();
        }
        if kind.is_alone()
            && setup.environments.named.len() > MAX_ENVIRONMENTS
            && !self.snapshot.options.checks_one_environment
            && let Some(file) = request.module.files.first()
        {
            let limit = format!("without --env, a root is checked in {MAX_ENVIRONMENTS} environments at most");
            found.extend(check_event(&WorkspaceEvent::PastLimit(Span::new(file.syntax.id, 0, 0), &limit)));
        }
        let mut name = environment.name.clone();
        if let Some(unit) = &unit {
            found = self.with_findings_of_unit(unit, &request, found);
            name = Some(self.name_of(&Root { dir: setup.dir.clone(), environment: environment.clone() }).into());
        }
        // A finding in a unit's own file needs no word on which unit has it.
        let is_in_own_file = |diagnostic: &Diagnostic| unit_files.first() == Some(&diagnostic.span.file);
        found
            .iter_mut()
            .filter(|found| !is_in_own_file(found))
            .for_each(|found| found.environments.extend(name.clone()));
        found.into_iter().filter_map(|diagnostic| adjust_for_shared_files(diagnostic, setup)).collect()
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
            Job::Alone(dir) => self.module_job(job, dir, |reader, setup| {
                reader.diagnose_run(setup, setup.kind_alone(), &Environment::default())
            }),
            Job::Root(root) => self.module_job(job, &root.dir, |reader, setup| {
                reader.diagnose_run(setup, RunKind::Root, &root.environment)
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
