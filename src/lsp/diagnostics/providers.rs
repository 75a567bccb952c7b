//! Installed providers answer on a thread of their own, so that nothing else waits for them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use parking_lot::Mutex;

use super::board::Board;
use super::diagnose_all;
use crate::lsp::convert::View;
use crate::lsp::session::Session;
use crate::workspace::{Cancelled, Job};

/// Takes each view whose other diagnostics are complete.
pub(super) fn start(session: Arc<Session>, board: Arc<Mutex<Board>>) -> Sender<View> {
    let (sender, views) = channel::<View>();
    std::thread::spawn(move || {
        for view in views.iter().filter(|view| !view.snapshot.is_stale()) {
            _ = ask_providers(&session, &board, &view);
        }
    });
    sender
}

/// Only the modules of open documents are worth a provider's time.
fn ask_providers(session: &Session, board: &Mutex<Board>, view: &View) -> Result<(), Cancelled> {
    let (snapshot, graph) = (&view.snapshot, view.snapshot.graph());
    if session.workspace.load_providers(graph.modules()) {
        session.wakeup.changed();
        return Err(Cancelled);
    }
    let open = snapshot.open_documents().filter_map(|path| graph.module_of(path));
    let jobs: BTreeSet<Job> =
        open.flat_map(|dir| graph.with_callers(dir)).filter_map(|dir| snapshot.provider_job(&dir)).collect();
    let results: Vec<_> =
        jobs.iter().map(|job| diagnose_all(snapshot, std::slice::from_ref(job))).collect::<Result<_, _>>()?;
    let board = &mut *board.lock();
    if snapshot.is_stale() {
        return Err(Cancelled);
    }
    board.keep_only(|job| !matches!(job, Job::Providers(_)) || jobs.contains(job));
    jobs.iter().zip(results.into_iter().flatten()).for_each(|(job, found)| board.record(job, found));
    board.publish(session, view, None);
    Ok(())
}
