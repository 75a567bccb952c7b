//! Work that somebody waits for goes first. Work in the background has threads of its own, which pause meanwhile.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::workspace::{Shared, Snapshot};

/// A request that takes longer shares the cores from then on, so that it cannot hold up the diagnostics.
const MAX_PAUSE: Duration = Duration::from_millis(500);

/// With every core busy, a thread that an edit wakes would wait some milliseconds for the system to make room.
const YIELD_AFTER: Duration = Duration::from_micros(500);

thread_local! {
    /// Only threads in the background have this.
    static LAST_YIELD: Cell<Option<Instant>> = const { Cell::new(None) };
}

static BACKGROUND: LazyLock<ThreadPool> = LazyLock::new(|| {
    let builder = ThreadPoolBuilder::new().thread_name(|_| "background".into());
    builder.start_handler(|_| LAST_YIELD.set(Some(Instant::now()))).build().expect("threads for work in the background")
});

#[derive(Default)]
pub struct Urgency {
    waiting: Mutex<Waiting>,
    answered: Condvar,
}

#[derive(Default)]
struct Waiting {
    requests: usize,
    /// Work in the background pauses until then at most.
    until: Option<Instant>,
}

impl Waiting {
    /// Gives `None` if there is no reason to pause.
    fn deadline(&self) -> Option<Instant> {
        self.until.filter(|until| self.requests > 0 && Instant::now() < *until)
    }
}

/// While this is held, somebody waits for an answer.
pub struct UrgentWork(Arc<Shared>);

impl Drop for UrgentWork {
    fn drop(&mut self) {
        self.0.urgency.waiting.lock().requests -= 1;
        self.0.urgency.answered.notify_all();
    }
}

/// Runs `work`, and all that it does in parallel, on the threads that give way to urgent work.
pub fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    BACKGROUND.install(work)
}

impl Snapshot {
    pub fn urgent(&self) -> UrgentWork {
        let mut waiting = self.shared.urgency.waiting.lock();
        waiting.requests += 1;
        waiting.until = Some(Instant::now() + MAX_PAUSE);
        UrgentWork(self.shared.clone())
    }

    pub(in crate::workspace) fn has_urgent_work(&self) -> bool {
        self.shared.urgency.waiting.lock().deadline().is_some()
    }

    /// In the background, this lets other threads run, and waits until urgent work is done.
    pub(in crate::workspace) fn give_way(&self) {
        let Some(last_yield) = LAST_YIELD.get() else { return };
        if last_yield.elapsed() > YIELD_AFTER {
            std::thread::yield_now();
            LAST_YIELD.set(Some(Instant::now()));
        }
        let Urgency { waiting, answered } = &self.shared.urgency;
        let mut waiting = waiting.lock();
        while let Some(deadline) = waiting.deadline()
            && !self.is_stale()
        {
            answered.wait_until(&mut waiting, deadline);
        }
    }
}
