//! Work that somebody waits for goes first. Work in the background has threads of its own, which pause meanwhile.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::workspace::Snapshot;

/// A request that takes longer shares the cores from then on, so that it cannot hold up the diagnostics.
const MAX_PAUSE: Duration = Duration::from_millis(500);

thread_local! {
    static IS_IN_BACKGROUND: Cell<bool> = const { Cell::new(false) };
}

static BACKGROUND: LazyLock<ThreadPool> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().thread_name(|_| "background".into());
    builder.start_handler(|_| IS_IN_BACKGROUND.set(true)).build().expect("threads for work in the background")
});

/// When the latest urgent work began. Each piece of urgent work holds a clone.
pub struct Urgency(Arc<Mutex<Instant>>);

impl Default for Urgency {
    fn default() -> Urgency {
        Urgency(Arc::new(Mutex::new(Instant::now())))
    }
}

/// Runs `work`, and all that it does in parallel, on the threads that give way to urgent work.
pub fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    BACKGROUND.install(work)
}

impl Snapshot {
    /// While the result is held, somebody waits for an answer.
    pub fn urgent(&self) -> impl Send + use<> {
        let Urgency(began) = &self.shared.urgency;
        *began.lock() = Instant::now();
        began.clone()
    }

    pub(in crate::workspace) fn has_urgent_work(&self) -> bool {
        let Urgency(began) = &self.shared.urgency;
        Arc::strong_count(began) > 1 && began.lock().elapsed() < MAX_PAUSE
    }

    /// In the background, this waits until urgent work is done.
    pub(in crate::workspace) fn give_way(&self) {
        while IS_IN_BACKGROUND.get() && self.has_urgent_work() && !self.is_stale() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
