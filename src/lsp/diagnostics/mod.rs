//! Keeps the editor's diagnostics up to date. This thread answers each edit with the findings of its
//! own module, and waits for nothing else: callers and the rest of the workspace are the sweep's.
//!
//! Start with [`start`].

mod background;
mod jobs;
mod store;
mod sweep;
mod threads;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
pub use jobs::{in_file, known_in_file};

use self::store::DiagnosticStore;
use self::threads::{spawn, survive};
use super::convert::View;
use super::session::Session;
use crate::config::Module;
use crate::workspace::Cancelled;

pub fn start(session: Arc<Session>) -> std::io::Result<()> {
    session.wakeup.changed();
    let store = Arc::new(DiagnosticStore::new(session.clone()));
    let sweep = sweep::start(session.clone(), store.clone())?;
    spawn("diagnostics", move || {
        // Those that have not been answered yet, the latest first.
        let mut edited = IndexSet::new();
        // Each is kept until the next answer has gone out, as freeing its trees takes a while.
        let mut modules = Vec::new();
        loop {
            session.wakeup.wait().into_iter().for_each(|path| _ = edited.shift_insert(0, path));
            let view = session.view();
            if survive(|| answer(&store, &view, &edited).map(|answered| modules = answered)).is_ok() {
                _ = sweep.send((view, std::mem::take(&mut edited)));
            }
        }
    })
}

/// Gives the modules of the edited documents.
fn answer(store: &DiagnosticStore, view: &View, edited: &IndexSet<PathBuf>) -> Result<Vec<Arc<Module>>, Cancelled> {
    store.follow_edits(view);
    for path in edited {
        let own = Vec::from_iter(jobs::jobs_for(&view.snapshot, path).next());
        store.record(view, &own, view.snapshot.diagnose_all(&own)?)?;
        store.publish(view, Some(path))?;
    }
    Ok(edited.iter().filter_map(|path| Some(view.snapshot.module(path.parent()?))).collect())
}
