//! Keeps the editor's diagnostics up to date, on a thread of its own: the edited module alone
//! first, then its callers, then the rest of the workspace.

mod background;
mod board;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;
use parking_lot::{Condvar, Mutex};
use rayon::prelude::*;

use super::convert::View;
use super::progress::Progress;
use super::session::Session;
use super::watcher::Watcher;
use crate::config::FileKind;
use crate::rules::Diagnostic;
use crate::workspace::{Cancelled, Job, Snapshot, file_id, merge, path_of};
use background::Kind;
use board::Board;

/// The rest of the workspace waits for this much of a pause in the typing.
const PAUSE: Duration = Duration::from_millis(200);
/// Callers keep every core busy, so they wait until the module's own findings have gone out.
const HEAD_START: Duration = Duration::from_millis(8);
const MODULES_AT_ONCE: usize = 64;

#[derive(Default)]
pub struct Wakeup {
    pending: Mutex<Pending>,
    signal: Condvar,
}

#[derive(Default)]
struct Pending {
    is_due: bool,
    edited: Vec<PathBuf>,
}

impl Wakeup {
    pub fn edited(&self, path: PathBuf) {
        self.pending.lock().edited.push(path);
        self.changed();
    }

    pub fn changed(&self) {
        self.pending.lock().is_due = true;
        self.signal.notify_one();
    }

    /// Waits for a change, and gives the documents that were edited.
    fn wait(&self) -> Vec<PathBuf> {
        let mut pending = self.pending.lock();
        self.signal.wait_while(&mut pending, |pending| !pending.is_due);
        std::mem::take(&mut *pending).edited
    }

    fn pause(&self, length: Duration) -> Result<(), Cancelled> {
        let mut pending = self.pending.lock();
        self.signal.wait_while_for(&mut pending, |pending| !pending.is_due, length);
        if pending.is_due { Err(Cancelled) } else { Ok(()) }
    }
}

pub fn start(session: Arc<Session>) -> std::io::Result<()> {
    session.wakeup.changed();
    let board = Arc::new(Mutex::new(Board::default()));
    let background = Kind::ALL.into_iter().map(|kind| background::start(kind, session.clone(), board.clone()));
    let background = background.collect::<Result<_, _>>()?;
    let work = move || {
        let progress = Progress::begin(&session, "Analysing");

        let mut updater = Updater {
            watcher: Watcher::start(&session),
            session,
            board,
            background,
            edited: IndexSet::new(),
            progress,
        };
        loop {
            for path in updater.session.wakeup.wait() {
                updater.edited.shift_insert(0, path);
            }
            // The panic has been logged, and the next change may well avoid it.
            _ = catch_unwind(AssertUnwindSafe(|| updater.update()));
        }
    };
    std::thread::Builder::new().name("diagnostics".into()).stack_size(8 << 20).spawn(work).map(drop)
}

struct Updater {
    session: Arc<Session>,
    board: Arc<Mutex<Board>>,
    background: Vec<std::sync::mpsc::Sender<View>>,
    watcher: Watcher,
    /// Those whose callers are not yet up to date, the latest first.
    edited: IndexSet<PathBuf>,
    /// Until the whole workspace has been analysed once.
    progress: Option<Progress>,
}

impl Updater {
    fn update(&mut self) -> Result<(), Cancelled> {
        let view = &self.session.view();
        let snapshot = &view.snapshot;
        self.watcher.watch_folders(&snapshot.folders);
        self.board.lock().follow_edits(view);
        let is_typing = !self.edited.is_empty();
        for path in self.edited.clone() {
            self.run(view, jobs_for(snapshot, &path).take(1).collect(), Some(&path))?;
        }
        if is_typing {
            self.session.wakeup.pause(HEAD_START)?;
        }
        let related: IndexSet<Job> = self.edited.iter().flat_map(|path| jobs_for(snapshot, path)).collect();
        self.run(view, related.into_iter().collect(), None)?;
        self.edited.clear();
        if is_typing && self.progress.is_none() {
            self.session.wakeup.pause(PAUSE)?;
        }
        self.run_everything(view)?;
        self.progress = None;
        self.session.refresh();
        self.background.iter().for_each(|worker| _ = worker.send(view.clone()));
        Ok(())
    }

    fn run_everything(&mut self, view: &View) -> Result<(), Cancelled> {
        let (snapshot, graph) = (&view.snapshot, view.snapshot.graph());
        let modules: Vec<&Path> = graph.modules().collect();
        let signalling = snapshot.signalling_folders();
        self.watcher
            .watch_outside(modules.iter().copied().chain(signalling.iter().map(PathBuf::as_path)), &snapshot.folders);
        let mut current: IndexSet<Job> = snapshot.file_jobs().into_iter().collect();
        self.run(view, current.iter().cloned().collect(), None)?;
        for (index, some) in modules.chunks(MODULES_AT_ONCE).enumerate() {
            self.progress.iter().for_each(|progress| progress.report(index * MODULES_AT_ONCE, modules.len()));
            let jobs: Vec<Job> = some.par_iter().flat_map_iter(|dir| snapshot.jobs_of(dir)).collect();
            current.extend(jobs.iter().cloned());
            self.run(view, jobs, None)?;
        }
        self.board.lock().keep_only(|job| current.contains(job) || Kind::ALL.iter().any(|kind| kind.owns(job)));
        self.board.lock().publish(&self.session, view, None);
        Ok(())
    }

    /// `answered` is a document that gets its diagnostics even if they are as before.
    fn run(&mut self, view: &View, jobs: Vec<Job>, answered: Option<&Path>) -> Result<(), Cancelled> {
        for (job, found) in jobs.iter().zip(diagnose_all(&view.snapshot, &jobs)?) {
            self.board.lock().record(job, found);
        }
        self.board.lock().publish(&self.session, view, answered);
        Ok(())
    }
}

/// A job that panics finds nothing, and the others go on.
fn diagnose_all(snapshot: &Snapshot, jobs: &[Job]) -> Result<Vec<Arc<[Diagnostic]>>, Cancelled> {
    let diagnose = |job: &Job| match snapshot.is_stale() {
        true => Err(Cancelled),
        false => catch_unwind(AssertUnwindSafe(|| snapshot.diagnose(job))).unwrap_or_else(|_| Ok(Arc::default())),
    };
    jobs.par_iter().map(diagnose).collect()
}

/// The jobs that can find something in a file or because of it, its own module's first.
fn jobs_for<'a>(snapshot: &'a Snapshot, path: &Path) -> impl Iterator<Item = Job> + use<'a> {
    let graph = snapshot.graph();
    let modules = match FileKind::of(path) {
        FileKind::Other => snapshot.template_renderers(path),
        FileKind::OtherHcl => Vec::new(),
        _ => Vec::from_iter(graph.module_of(path).map(Path::to_owned)),
    };
    let own = (modules.is_empty() && FileKind::of(path) != FileKind::Other).then(|| Job::File(path.to_owned()));
    let with_callers = modules.into_iter().flat_map(move |dir| graph.with_callers(&dir));
    own.into_iter().chain(with_callers.flat_map(|dir| snapshot.jobs_of(&dir)))
}

/// A file's diagnostics for this very revision.
pub fn in_file(snapshot: &Snapshot, path: &Path) -> Vec<Diagnostic> {
    let mut jobs: Vec<Job> = jobs_for(snapshot, path).collect();
    let graph = snapshot.graph();
    let slow =
        graph.module_of(path).into_iter().flat_map(|dir| Kind::ALL.map(|kind| kind.jobs_of(snapshot, dir))).flatten();
    jobs.extend(slow.filter(|job| snapshot.has_finished(job)));
    jobs.sort();
    let (mut results, file) = (diagnose_all(snapshot, &jobs).unwrap_or_default(), file_id(path));
    // A called module may own the cause of a finding here, which is then not reported twice.
    let causes = results
        .iter()
        .flat_map(|found| found.iter())
        .filter(|found| found.span.file == file)
        .filter_map(|found| found.cause);
    let owners: IndexSet<Job> = causes
        .filter_map(|cause| snapshot.jobs_of(graph.module_of(&path_of(cause.file))?).into_iter().next())
        .filter(|job| !jobs.contains(job))
        .collect();
    results.extend(diagnose_all(snapshot, &Vec::from_iter(owners)).unwrap_or_default());
    merge(results.iter().flat_map(|found| found.iter()))
        .into_iter()
        .filter(|found| found.span.file == file)
        .cloned()
        .collect()
}
