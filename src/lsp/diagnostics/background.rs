//! Work that nothing else waits for, each kind on a thread of its own: asking installed providers,
//! and comparing with the last commit. Only the modules of open documents are worth it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use super::jobs::SlowJobs;
use super::store::DiagnosticStore;
use super::threads::{spawn, survive};
use crate::lsp::convert::View;
use crate::lsp::session::Session;
use crate::workspace::{Cancelled, Job, in_background};

/// Takes each view whose other diagnostics are complete.
pub(super) fn start(
    kind: SlowJobs,
    session: Arc<Session>,
    store: Arc<DiagnosticStore>,
) -> std::io::Result<Sender<View>> {
    let (sender, views) = channel::<View>();
    let work = move || {
        let mut worker = Worker { kind, session, store, shown: Default::default() };
        for view in views.iter().filter(|view| !view.snapshot.is_stale()) {
            _ = survive(|| worker.update(&view));
        }
    };
    spawn("background", work).map(|()| sender)
}

struct Worker {
    kind: SlowJobs,
    session: Arc<Session>,
    store: Arc<DiagnosticStore>,
    /// The findings and the commits that the editor was last told to ask about.
    shown: (Vec<crate::diagnostic::Diagnostic>, Vec<String>),
}

impl Worker {
    fn update(&mut self, view: &View) -> Result<(), Cancelled> {
        let snapshot = &view.snapshot;
        let graph = view.snapshot.graph();
        if matches!(self.kind, SlowJobs::Providers) && self.session.workspace.load_providers(graph.modules()) {
            self.session.wakeup.changed();
            return Err(Cancelled);
        }
        let open: BTreeSet<&Path> = snapshot.open_documents().filter_map(|path| graph.module_of(path)).collect();
        let jobs: BTreeSet<Job> = open.into_iter().flat_map(|dir| self.kind.jobs_of(snapshot, dir)).collect();
        let diagnose = |job| match self.kind {
            // This mostly waits for other processes, so it takes none of the pool's threads.
            SlowJobs::Providers => snapshot.diagnose(job),
            SlowJobs::Edits => in_background(|| snapshot.diagnose(job)),
        };
        let results: Vec<_> = jobs.iter().map(diagnose).collect::<Result<_, _>>()?;
        let commits =
            jobs.iter().filter_map(|job| if let Job::Edits(root) = job { snapshot.last_commit_of(root) } else { None });
        let shown = (results.concat(), commits.collect());
        self.store.keep_only(view, |job| !self.kind.owns(job) || jobs.contains(job))?;
        self.store.record(view, &Vec::from_iter(jobs), results)?;
        self.store.publish(view, None)?;
        if std::mem::replace(&mut self.shown, shown) != self.shown {
            self.session.refresh();
        }
        Ok(())
    }
}
