//! Work that an idle core may take on, and that is otherwise done once it is needed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::{Dependency, Reader};

pub struct SideTask<V>(Arc<LazyLock<Finished<V>, Work<V>>>);

type Work<V> = Box<dyn FnOnce() -> Finished<V> + Send>;
type Finished<V> = (V, FxHashSet<Dependency>);

impl<V> SideTask<V> {
    /// Gives the result, and counts what the task read as read by `reader`.
    pub fn wait(&self, reader: &Reader) -> &V {
        let (value, dependencies) = &**self.0;
        reader.add_dependencies(dependencies);
        value
    }
}

impl Reader<'_> {
    pub fn side_task<V: Send + Sync + 'static>(&self, work: impl FnOnce(&Reader) -> V + Send + 'static) -> SideTask<V> {
        let snapshot = self.snapshot.clone();
        let task = SideTask(Arc::new(LazyLock::new(Box::new(move || {
            let reader = snapshot.reader();
            (work(&reader), reader.into_dependencies())
        }))));
        // On the pool's own threads, the other cores have jobs of their own.
        if rayon::current_thread_index().is_none() && !self.snapshot.has_urgent_work() {
            let shared = task.0.clone();
            // Whoever waits for the work gets its panic.
            rayon::spawn(move || _ = catch_unwind(AssertUnwindSafe(|| _ = LazyLock::force(&shared))));
        }
        task
    }
}
