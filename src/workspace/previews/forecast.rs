//! The plan for a root, against nothing, a state or a git revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};

use super::causes::CauseFinder;
use super::earlier::EarlierRoot;
use crate::analysis::{Request, Run};
use crate::config::SourceFile;
use crate::paths::{slashed, way_to};
use crate::plan::forecast::{Baseline, ModuleTree, forecast};
use crate::plan::{Located, Plan, State, Subject, Undecided};
use crate::syntax::Span;
use crate::workspace::project::Root;
use crate::workspace::{Cancelled, Disk, ModuleSetup, SETTINGS_FILE, Snapshot, path_of};

#[derive(Clone, Debug, Default)]
pub enum CompareWith {
    /// The state that `tfsight.hcl` names, or else nothing.
    #[default]
    Default,
    State(PathBuf),
    Revision(String),
}

fn read_state(disk: &dyn Disk, path: &Path) -> anyhow::Result<Baseline> {
    let read = || State::parse(&disk.read_printout(path)?);
    Ok(read().with_context(|| format!("cannot read the state {}", path.display()))?.into())
}

impl Snapshot {
    /// The plan, with the errors that would stop Terraform. It covers unsaved text.
    pub fn preview(&self, dir: &Path, against: &CompareWith) -> anyhow::Result<Plan> {
        self.check_is_runnable(dir)?;
        let state = match (against, &self.settings(dir).state) {
            (CompareWith::Revision(name), _) => {
                return Ok(self.preview_since(dir, &*self.earlier_root(dir, name)?, name)?);
            }
            (CompareWith::Default, Some(path)) if !self.shared.disk.allows(path) => {
                bail!("the state that `{SETTINGS_FILE}` names {}", SourceFile::OUTSIDE)
            }
            (CompareWith::State(path), _) | (CompareWith::Default, Some(path)) => {
                Some(read_state(&*self.shared.disk, path)?)
            }
            (CompareWith::Default, None) => None,
        };
        let has_state = state.is_some();
        let (mut plan, run) = self.forecast(&self.setup_at_once(dir), &state.unwrap_or_default())?;
        if !plan.is_stopped {
            self.add_stops(dir, &mut plan, &run, has_state)?;
        }
        Ok(plan)
    }

    pub(super) fn preview_since(&self, dir: &Path, earlier: &EarlierRoot, revision: &str) -> Result<Plan, Cancelled> {
        let setup = self.setup_at_once(dir);
        let (mut plan, run) = self.forecast(&setup, &earlier.baseline)?;
        if plan.is_stopped {
            return Ok(plan);
        }
        earlier.add_doubts(&mut plan, revision, self, &setup, &run);
        if plan.destroys() {
            let tree = self.with_loader(&setup, |loader| ModuleTree::of(run.module(), loader));
            CauseFinder::new(self, dir, &plan, &run, &tree, earlier).inspect(|finder| finder.annotate(&mut plan));
        }
        self.add_stops(dir, &mut plan, &run, false)?;
        Ok(plan)
    }

    pub fn check_is_runnable(&self, dir: &Path) -> anyhow::Result<()> {
        let reader = self.reader();
        match reader.unit(dir).map(|unit| reader.source_of_unit(&unit)) {
            Some(None) => bail!("the source of the unit in {} is not known without running Terragrunt", dir.display()),
            Some(Some(Err(why))) => bail!("the unit in {} cannot be run: {}", dir.display(), why.with_remedy()),
            _ => ensure!(!reader.root_module(dir).files.is_empty(), "{} has no Terraform files", dir.display()),
        }
        Ok(())
    }

    pub fn forecast(&self, setup: &ModuleSetup, baseline: &Baseline) -> Result<(Plan, Run), Cancelled> {
        self.forecast_of(self.plan_request(&setup.dir), setup, baseline)
    }

    pub(super) fn forecast_of(
        &self,
        request: Request,
        setup: &ModuleSetup,
        baseline: &Baseline,
    ) -> Result<(Plan, Run), Cancelled> {
        let (mut plan, run) = self.with_loader(setup, |loader| forecast(request, loader, baseline));
        tracing::debug!(root = ?setup.dir, instances = run.resources.len(), "forecast a plan");
        let (errors, doubts) = self.problems_with_inputs(&setup.dir);
        if !errors.is_empty() {
            // A plan for other values than the user's could show anything, down to destroying it all.
            return self.unless_stale((Plan::stopped(errors), run));
        }
        plan.undecided.extend(doubts);
        plan.assumed = self.assumed_by(&setup.dir, &run);
        let limits = run
            .limits_reached()
            .map(|error| Undecided::new(Subject::Place(self.place(error.span, &setup.dir)), error.kind.to_string()));
        plan.undecided.extend(limits);
        self.unless_stale((plan, run))
    }

    /// The data sources and the dependencies whose outputs are another root's, each with that root.
    fn assumed_by(&self, dir: &Path, run: &Run) -> Vec<(String, String)> {
        let reader = self.reader();
        let dependencies = reader.unit_with_outputs(dir).map(|unit| unit.dependencies.clone()).unwrap_or_default();
        let of_unit =
            dependencies.iter().map(|(name, dir)| (format!("dependency.{name}"), reader.name_of(&Root::at(dir))));
        let of_run = run.observations.assumed.iter().map(|read| (read.label.to_string(), read.root.name.clone()));
        Vec::from_iter(of_unit.chain(of_run).collect::<BTreeSet<_>>())
    }

    /// What keeps the root's variables from being read: errors that stop Terraform, and doubts.
    pub fn problems_with_inputs(&self, dir: &Path) -> (Vec<Located>, Vec<Undecided>) {
        let inputs = self.reader().inputs(dir);
        let settings = self.settings(dir);
        let errors = settings.unread_inputs.iter().chain(&inputs.errors);
        let mut errors: Vec<Located> = errors.map(|error| self.located(error.span, dir, &error.message)).collect();
        let outside = inputs.files.iter().map(|file| &file.source).filter(|source| source.is_outside);
        let mut doubts: Vec<Undecided> = outside
            .map(|source| {
                let reason = format!("it {}, so no variable that it may set is known", SourceFile::OUTSIDE);
                Undecided::new(Subject::Place(source.name().to_owned()), reason)
            })
            .collect();
        if let Some(unit) = self.unit(dir) {
            let mut doubt =
                |span, reason: &str| doubts.push(Undecided::new(Subject::Place(self.place(span, dir)), reason));
            if unit.is_source_assumed {
                doubt(
                    unit.source_span,
                    "which source is used is not known here, so this is the plan for the local one",
                );
            }
            for file in unit.generated.iter().filter(|file| !file.is_known()) {
                doubt(file.span, "what this generates is not known here, so it is missing from the plan");
            }
        }
        let names = self.environment_names(dir);
        if self.reader().chosen_environment(dir).name.is_none()
            && !self.options.chooses_var_file()
            && !self.reader().is_run_by_default(dir)
        {
            let reason =
                format!("none is chosen, so their values are missing; --env chooses among {}", names.join(", "));
            doubts.push(Undecided::new(Subject::Place("environment".into()), reason));
        }
        for chosen in inputs.missing_choices {
            // One choice serves the whole workspace, in which a root may have no tfvars files to choose from.
            let is_for_other_roots = self.setup(dir).optional_var_files.is_empty()
                && self.graph().modules().any(|root| self.reader().bytes(&root.join(&chosen)).is_ok());
            let address = slashed(&chosen);
            if is_for_other_roots {
                doubts.push(Undecided::new(Subject::Place(address), "it is chosen, but this root has no such file"));
            } else {
                let text = format!("{address}: this is the chosen tfvars file, but it does not exist");
                errors.push(Located { text, span: Span::NONE });
            }
        }
        (errors, doubts)
    }

    pub(super) fn located(&self, span: Span, base: &Path, message: &str) -> Located {
        Located { text: format!("{}: {message}", self.place(span, base)), span }
    }

    /// `file:line`, with the file as seen from `base`.
    pub fn place(&self, span: Span, base: &Path) -> String {
        let path = path_of(span.file);
        let line = self
            .text_of(span.file)
            .and_then(|text| Some(text.get(..span.start as usize)?.bytes().filter(|&byte| byte == b'\n').count() + 1));
        format!("{}:{}", slashed(&way_to(&path, base)), line.unwrap_or(1))
    }
}
