//! The values that a piece of text takes, for editors.

use std::path::{Path, PathBuf};

use super::{Cancelled, Setup, Snapshot, path_of};
use crate::analysis::{Request, Run, RunKind, analyse};
use crate::config::FileKind;
use crate::syntax::Span;

impl Snapshot {
    /// Runs just enough of a module to fill [`Run::probed`] with the values at `span`, which may
    /// be in the module, in one that it calls, or in a template.
    pub fn probe(&self, setup: &Setup, kind: RunKind, span: Span) -> Result<Run, Cancelled> {
        let probes_template = FileKind::of(&path_of(span.file)) != FileKind::Configuration;
        let request = Request { probe: Some(span), probes_template, ..self.request(&setup.dir, kind) };
        let run = self.with_environment(setup, |environment| analyse(&request, environment));
        self.unless_stale(run)
    }

    /// The runs that give a module concrete values, nearest first: its own if it is a root, and
    /// those of its callers. It waits for the module graph.
    pub fn concrete_runs(&self, dir: &Path) -> impl Iterator<Item = (Setup, RunKind)> {
        let graph = self.graph();
        let dirs: Vec<PathBuf> = graph.with_callers(dir).into_iter().collect();
        dirs.into_iter().enumerate().filter_map(move |(index, dir)| {
            let setup = self.reader().setup(&dir, &graph);
            let kind = if setup.is_root { RunKind::Root } else { RunKind::Library };
            (setup.is_root || index > 0 && graph.callers(&dir).is_empty()).then_some((setup, kind))
        })
    }
}
