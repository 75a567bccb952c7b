//! What would stop Terraform in a previewed plan. The errors are picked from the diagnostics of
//! `check`, so each of them is underlined in the editor too.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::analysis::Run;
use crate::config::{FileKind, ModuleOrigin};
use crate::diagnostic::{Diagnostic, Severity};
use crate::plan::{Plan, Subject, Undecided};
use crate::rules;
use crate::syntax::Span;
use crate::workspace::project::Root;
use crate::workspace::runs::RunLoader;
use crate::workspace::{Cancelled, Job, Snapshot, merge, path_of};

impl Snapshot {
    /// Adds to `plan` what fails in its `run`.
    pub fn add_stops(&self, root: &Path, plan: &mut Plan, run: &Run, has_state: bool) -> Result<(), Cancelled> {
        let stops: FxHashSet<Span> = run.stops().collect();
        let is_stop = |found: &Diagnostic| {
            found.severity <= Severity::Warning && found.cause.is_some_and(|cause| stops.contains(&cause))
        };
        let stops_terragrunt =
            |found: &Diagnostic| found.code == rules::INVALID_UNIT && found.severity <= Severity::Warning;
        let diagnostics = self.diagnostics_of(root, run, !stops.is_empty())?;
        let mut errors = merge(&diagnostics);
        // A plan does not read test files.
        errors.retain(|found| FileKind::of(&path_of(found.span.file)) != FileKind::Test);
        for failed in errors.iter().filter(|found| found.code == rules::INTERNAL_ERROR) {
            plan.undecided.push(Undecided::new(Subject::Place(self.place(failed.span, root)), &failed.message));
        }
        errors.retain(|found| !rules::is_a_convention(found.code));
        errors.retain(|found| found.severity == Severity::Error || is_stop(found) || stops_terragrunt(found));
        // Where a call makes a module's latent mistake happen, the call is what to show.
        let triggered: FxHashSet<Span> =
            errors.iter().filter(|found| !found.is_latent).filter_map(|found| found.cause).collect();
        errors.retain(|found| !found.is_latent || found.cause.is_none_or(|cause| !triggered.contains(&cause)));

        let mut of_the_plan = Vec::new();
        if errors.is_empty() && !stops.is_empty() {
            of_the_plan =
                RunLoader::new(&self.reader(), &self.setup_at_once(root)).with_rule_context(run, &[], rules::check_run);
            of_the_plan.retain(|found| is_stop(found) && !rules::is_a_convention(found.code));
        }
        for found in merge(&of_the_plan) {
            // A finding that the user has turned off is not underlined, but Terraform stops all the same.
            let is_silenced = diagnostics.iter().any(|other| other.silenced && other.cause == found.cause);
            if has_state || is_silenced {
                errors.push(found);
            } else {
                // Only the preview assumes a workspace, this machine, and what providers plan.
                let reason = format!("with what the preview assumes, Terraform would fail here: {}", found.message);
                plan.undecided.push(Undecided::new(Subject::Place(self.place(found.span, root)), reason));
            }
        }
        let errors = errors.iter().map(|found| self.located(found.span, root, &found.message));
        plan.errors.splice(..0, errors);
        Ok(())
    }

    /// The diagnostics of each of the run's own modules alone, and on request those of the root with its inputs.
    fn diagnostics_of(&self, root: &Path, run: &Run, with_inputs: bool) -> Result<Vec<Diagnostic>, Cancelled> {
        let own = run.modules.iter().filter(|about| {
            about.parent.is_none() && about.module.origin != ModuleOrigin::Fetched
                || about.module.origin == ModuleOrigin::Local
        });
        let dirs: BTreeSet<&Path> = own.map(|about| about.module.dir.as_path()).collect();
        let mut jobs: Vec<Job> = dirs.into_iter().map(|dir| Job::Alone(dir.to_owned())).collect();
        if with_inputs || self.unit(root).is_some() {
            jobs.push(Job::Root(Root { dir: root.to_owned(), environment: self.reader().chosen_environment(root) }));
        }
        Ok(self.diagnose_all(&jobs)?.iter().flat_map(|found| found.iter()).cloned().collect())
    }
}
