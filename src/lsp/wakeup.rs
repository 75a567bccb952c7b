//! How the session tells the thread for diagnostics that something has changed.

use std::path::PathBuf;

use parking_lot::{Condvar, Mutex};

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
    pub fn wait(&self) -> Vec<PathBuf> {
        let mut pending = self.pending.lock();
        self.signal.wait_while(&mut pending, |pending| !pending.is_due);
        std::mem::take(&mut *pending).edited
    }
}
