//! The values that a piece of text takes, for editors.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::{Request, Reuse, Run, RunKind, analyse};
use crate::config::FileKind;
use crate::diagnostic::{Edit, apply_edits};
use crate::plan::forecast::with_planned_values;
use crate::syntax::Span;
use crate::value::{Term, Value};
use crate::workspace::project::Environment;
use crate::workspace::{Cancelled, ModuleSetup, Options, Snapshot, Workspace, path_of};

impl Snapshot {
    /// Runs just enough of a module to fill [`Run::probed`] with the values at `span`, which may
    /// be in the module, in one that it calls, or in a template.
    pub fn probe(
        &self,
        setup: &ModuleSetup,
        kind: RunKind,
        environment: &Environment,
        span: Span,
    ) -> Result<Run, Cancelled> {
        let probes_template = !FileKind::of(&path_of(span.file)).declares();
        let (request, _) = self.reader().request(&setup.dir, kind, environment);
        let reuse = Some(self.reuse(&setup.dir, kind, environment));
        let request = Request { probe: Some(span), probes_template, reuse, ..request };
        self.unless_stale(self.run_to_show(setup, request))
    }

    /// Runs just enough of a root to have the instances of the block at `span`, with their providers' settings.
    pub fn run_of_block(&self, setup: &ModuleSetup, span: Span) -> Run {
        let reuse = self.reuse(&setup.dir, RunKind::Root, &self.reader().chosen_environment(&setup.dir));
        let request = Request { plans_only: Some(span), reuse: Some(reuse), ..self.request(&setup.dir, RunKind::Root) };
        self.with_loader(setup, |loader| analyse(&request, loader))
    }

    /// The values that earlier runs of the same kind have left.
    pub(in crate::workspace) fn reuse(&self, dir: &Path, kind: RunKind, environment: &Environment) -> Reuse<'_> {
        self.shared.kept.for_run_of(Term::of((dir, kind, &environment.name)))
    }

    /// Runs all of a module to see where the value at `span` goes, in an environment that reads its file.
    pub fn follow(&self, dir: &Path, kind: RunKind, span: Span) -> Result<Run, Cancelled> {
        let setup = self.setup_at_once(dir);
        let file = path_of(span.file).to_path_buf();
        let environment = setup.environments().find(|environment| environment.var_files.contains(&file));
        let (request, _) = self.reader().request(dir, kind, &environment.unwrap_or_default());
        let request = Request { follows: Some(span), ..request };
        self.unless_stale(self.with_loader(&setup, |loader| analyse(&request, loader)))
    }

    /// A run whose values are shown to the user. In a root, they are those of the preview.
    pub fn run_to_show(&self, setup: &ModuleSetup, request: Request) -> Run {
        self.with_loader(setup, |loader| {
            if request.kind.is_alone() {
                return analyse(&request, loader);
            }
            with_planned_values(Request { on_this_machine: true, ..request }, |request| analyse(request, loader))
        })
    }

    /// Gives `work` the result of each of [`Snapshot::concrete_runs`], in each environment.
    /// They run on `files`, which is this snapshot or one that is [`Snapshot::edited`].
    pub fn in_every_environment<T: Send>(
        &self,
        files: &Snapshot,
        dir: &Path,
        probe: Option<Span>,
        work: impl Fn(Run) -> T + Sync,
    ) -> Vec<T> {
        let runs: Vec<(ModuleSetup, RunKind)> = self.concrete_runs(dir).collect();
        let mut environments = Vec::new();
        for (setup, kind) in &runs {
            environments.extend(setup.environments().map(|environment| (setup, *kind, environment)));
        }
        let run = |(setup, kind, environment): (&ModuleSetup, RunKind, Environment)| {
            let (request, _) = files.reader().request(&setup.dir, kind, &environment);
            // The workspace that is selected is only one of several.
            let request = Request { probe, workspace: environment.workspace.map(Value::string), ..request };
            work(files.with_loader(setup, |loader| analyse(&request, loader)))
        };
        environments.into_par_iter().map(run).collect()
    }

    /// The workspace as it would be after `edits`. It shares no cache with this one.
    pub fn edited(&self, edits: &[Edit]) -> Snapshot {
        let mut documents = FxHashMap::clone(&self.documents);
        for file in edits.iter().map(|edit| edit.span.file).collect::<BTreeSet<_>>() {
            let own = edits.iter().filter(|edit| edit.span.file == file);
            documents
                .insert(path_of(file).to_path_buf(), apply_edits(&self.text_of(file).unwrap_or_default(), own).into());
        }
        let fresh = Workspace::on_disk(self.shared.disk.clone(), Vec::new(), Options::default()).snapshot();
        Snapshot { shared: fresh.shared, epoch: fresh.epoch, documents: documents.into(), ..self.clone() }
    }

    /// The runs that give a module concrete values, nearest first: its own if it is a root, and
    /// those of its callers. It waits for the module graph.
    pub fn concrete_runs(&self, dir: &Path) -> impl Iterator<Item = (ModuleSetup, RunKind)> {
        let graph = self.graph();
        let dirs: Vec<PathBuf> = graph.with_callers(dir).into_iter().collect();
        dirs.into_iter().enumerate().filter_map(move |(index, dir)| {
            let setup = self.reader().setup(&dir, &graph);
            let kind = if setup.is_root() { RunKind::Root } else { RunKind::Library };
            (setup.is_root() || index > 0 && graph.callers(&dir).is_empty()).then_some((setup, kind))
        })
    }
}
