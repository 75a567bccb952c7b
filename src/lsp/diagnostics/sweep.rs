//! What follows an edit's own module: its callers, and after a pause the rest of the workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::background;
use super::jobs::{SlowJobs, jobs_for};
use super::store::DiagnosticStore;
use super::threads::{spawn, survive};
use crate::lsp::convert::View;
use crate::lsp::progress::Progress;
use crate::lsp::session::Session;
use crate::lsp::watcher::Watcher;
use crate::workspace::{Cancelled, Job, in_background};

/// Callers keep every core busy, so they wait until the editor has the module's own findings.
const HEAD_START: Duration = Duration::from_millis(8);
/// The rest of the workspace waits for this much of a pause in the typing.
const PAUSE: Duration = Duration::from_millis(200);
const MODULES_AT_ONCE: usize = 64;

/// The latest view, and the documents that were edited since the one before.
type Change = (View, IndexSet<PathBuf>);

pub(super) fn start(session: Arc<Session>, store: Arc<DiagnosticStore>) -> std::io::Result<Sender<Change>> {
    let background = SlowJobs::ALL.into_iter().map(|kind| background::start(kind, session.clone(), store.clone()));
    let (sender, changes) = channel();
    let mut sweep = Sweep {
        background: background.collect::<Result<_, _>>()?,
        watcher: Watcher::start(&session),
        progress: Progress::begin(&session, "Analysing", "modules"),
        session,
        store,
        changes,
        next: None,
        edited: IndexSet::new(),
    };
    spawn("sweep", move || {
        while let Some((view, edited)) = sweep.next.take().or_else(|| sweep.changes.recv().ok()) {
            sweep.edited.extend(edited);
            _ = survive(|| sweep.update(&view));
        }
    })?;
    Ok(sender)
}

struct Sweep {
    session: Arc<Session>,
    store: Arc<DiagnosticStore>,
    background: Vec<Sender<View>>,
    watcher: Watcher,
    changes: Receiver<Change>,
    /// The change that ended a pause.
    next: Option<Change>,
    /// Those whose callers are not yet up to date.
    edited: IndexSet<PathBuf>,
    /// Until the whole workspace has been analysed once.
    progress: Option<Progress>,
}

impl Sweep {
    fn update(&mut self, view: &View) -> Result<(), Cancelled> {
        if !self.edited.is_empty() {
            self.pause(HEAD_START)?;
            let related: IndexSet<Job> = self.edited.iter().flat_map(|path| jobs_for(&view.snapshot, path)).collect();
            self.run(view, &Vec::from_iter(related))?;
            self.edited.clear();
            if self.progress.is_none() {
                self.pause(PAUSE)?;
            }
        }
        let outcome = self.run_everything(view);
        self.watcher.extend();
        outcome?;
        self.progress = None;
        self.session.refresh();
        self.background.iter().for_each(|worker| _ = worker.send(view.clone()));
        Ok(())
    }

    fn pause(&mut self, length: Duration) -> Result<(), Cancelled> {
        self.next = self.changes.recv_timeout(length).ok();
        if self.next.is_some() { Err(Cancelled) } else { Ok(()) }
    }

    fn run_everything(&mut self, view: &View) -> Result<(), Cancelled> {
        let snapshot = view.snapshot.unless_stale(&view.snapshot)?;
        let graph = snapshot.graph();
        let modules: Vec<&Path> = graph.modules().collect();
        let mut current = snapshot.file_jobs();
        self.run(view, &current)?;
        for (index, some) in modules.chunks(MODULES_AT_ONCE).enumerate() {
            self.progress.iter().for_each(|progress| progress.report(index * MODULES_AT_ONCE, modules.len()));
            let dirs = some.par_iter().filter(|_| !snapshot.is_stale());
            let jobs: Vec<Job> = in_background(|| dirs.flat_map_iter(|dir| snapshot.jobs_of(dir)).collect());
            self.run(view, &jobs)?;
            current.extend(jobs);
        }
        let current: IndexSet<Job> = current.into_iter().collect();
        self.store.keep_only(view, |job| current.contains(job) || SlowJobs::ALL.iter().any(|kind| kind.owns(job)))?;
        self.store.publish(view, None)
    }

    fn run(&self, view: &View, jobs: &[Job]) -> Result<(), Cancelled> {
        let snapshot = &view.snapshot;
        self.store.record(view, jobs, in_background(|| snapshot.diagnose_all(jobs))?)?;
        self.store.publish(view, None)
    }
}
