//! When each file last changed, and caches that are valid until something they read does.

use std::cell::RefCell;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::paths::known_under;
use super::watched::Stamp;
use super::{Snapshot, file_id, path_of};
use crate::config::FileKind;
use crate::syntax::FileId;

pub(super) type Epoch = u64;

/// Something that an answer was worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Dependency {
    /// A file's content, or that it is missing.
    File(FileId),
    /// The content of any HCL file directly in a folder.
    Module(FileId),
    /// The names directly in a folder.
    Listing(FileId),
}

#[derive(Default)]
pub(super) struct Changes {
    latest: AtomicU64,
    everything: AtomicU64,
    /// When any listing last changed.
    structure: AtomicU64,
    changed: DashMap<Dependency, Epoch, FxBuildHasher>,
    /// All that was ever read, and how it stood on disk before the first time.
    pub read: DashMap<Dependency, Stamp, FxBuildHasher>,
}

impl Changes {
    pub fn latest(&self) -> Epoch {
        self.latest.load(SeqCst)
    }

    pub fn last_change_of_everything(&self) -> Epoch {
        self.everything.load(SeqCst)
    }

    /// Each path comes with whether it appeared or vanished. Gives the new revision.
    pub fn record<'a>(&self, paths: impl IntoIterator<Item = (&'a Path, bool)>) -> Epoch {
        let epoch = self.latest.fetch_add(1, SeqCst) + 1;
        let touch = |dependency: Dependency| _ = self.changed.insert(dependency, epoch);
        for (path, comes_or_goes) in paths {
            touch(Dependency::File(file_id(path)));
            if let Some(parent) = path.parent().filter(|_| FileKind::of(path) != FileKind::Other) {
                touch(Dependency::Module(file_id(parent)));
            }
            if comes_or_goes {
                self.structure.store(epoch, SeqCst);
                // Folders may have come or gone with it, and it may be a folder itself.
                path.ancestors().for_each(|folder| touch(Dependency::Listing(file_id(folder))));
                let inside = if FileKind::of(path) == FileKind::Other { known_under(path) } else { Vec::new() };
                inside
                    .into_iter()
                    .flat_map(|id| [Dependency::File(id), Dependency::Module(id), Dependency::Listing(id)])
                    .for_each(touch);
            }
        }
        epoch
    }

    pub fn record_everything(&self) -> Epoch {
        let epoch = self.latest.fetch_add(1, SeqCst) + 1;
        self.everything.store(epoch, SeqCst);
        epoch
    }

    fn still_holds(&self, since: Epoch, dependencies: &[Dependency]) -> bool {
        let unchanged = |dependency| self.changed.get(dependency).is_none_or(|changed| *changed <= since);
        self.latest() == since || self.everything.load(SeqCst) <= since && dependencies.iter().all(unchanged)
    }

    /// The folders whose HCL files changed; absent if files also came or went.
    pub fn modules_edited(&self, since: Epoch) -> Option<Vec<FileId>> {
        let edited = self.changed.iter().filter_map(|entry| match *entry.key() {
            Dependency::Module(folder) if *entry.value() > since => Some(folder),
            _ => None,
        });
        self.has_the_same_files(since).then(|| edited.collect())
    }

    pub fn has_the_same_files(&self, since: Epoch) -> bool {
        self.everything.load(SeqCst).max(self.structure.load(SeqCst)) <= since
    }
}

/// Reads from a snapshot, and remembers what it has read.
pub(super) struct Reader<'s> {
    pub snapshot: &'s Snapshot,
    read: RefCell<FxHashSet<Dependency>>,
}

impl Snapshot {
    pub(super) fn reader(&self) -> Reader<'_> {
        Reader { snapshot: self, read: RefCell::default() }
    }
}

struct Answer<V> {
    value: V,
    epoch: Epoch,
    dependencies: Arc<[Dependency]>,
}

pub(super) struct Memo<K, V>(DashMap<K, Answer<V>, FxBuildHasher>);

impl<K: Eq + Hash, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(DashMap::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The last answer, whether or not it still holds.
    pub fn last(&self, key: &K) -> Option<V> {
        self.0.get(key).map(|answer| answer.value.clone())
    }

    /// The last answer, if it still holds.
    pub fn current(&self, key: &K, changes: &Changes) -> Option<V> {
        self.0
            .get(key)
            .filter(|answer| changes.still_holds(answer.epoch, &answer.dependencies))
            .map(|answer| answer.value.clone())
    }

    pub fn forget(&self, key: &K) {
        self.0.remove(key);
    }
}

/// Work that an idle core may take on, and that is otherwise done once it is needed.
pub(super) struct SideTask<V>(Arc<LazyLock<Worked<V>, Work<V>>>);

type Work<V> = Box<dyn FnOnce() -> Worked<V> + Send>;
type Worked<V> = (V, FxHashSet<Dependency>);

impl<V> SideTask<V> {
    pub fn wait(&self, reader: &Reader) -> &V {
        let (value, dependencies) = &**self.0;
        reader.read.borrow_mut().extend(dependencies);
        value
    }
}

impl Reader<'_> {
    pub fn side_task<V: Send + Sync + 'static>(&self, work: impl FnOnce(&Reader) -> V + Send + 'static) -> SideTask<V> {
        let snapshot = self.snapshot.clone();
        let side_task = SideTask(Arc::new(LazyLock::new(Box::new(move || {
            let reader = snapshot.reader();
            (work(&reader), reader.read.into_inner())
        }))));
        // On the pool's own threads, the other cores have jobs of their own.
        if rayon::current_thread_index().is_none() && !self.snapshot.has_urgent_work() {
            let shared = side_task.0.clone();
            // Whoever waits for the work gets its panic.
            rayon::spawn(move || _ = catch_unwind(AssertUnwindSafe(|| _ = LazyLock::force(&shared))));
        }
        side_task
    }

    pub fn depend_on(&self, dependency: Dependency) {
        self.read.borrow_mut().insert(dependency);
        if let Dependency::File(id) | Dependency::Listing(id) = dependency {
            self.snapshot.shared.changes.read.entry(dependency).or_insert_with(|| Stamp::of(&path_of(id)));
        }
    }

    pub fn memoized<K: Eq + Hash, V: Clone>(&self, memo: &Memo<K, V>, key: K, compute: impl FnOnce(&Reader) -> V) -> V {
        let (epoch, changes) = (self.snapshot.epoch, &self.snapshot.shared.changes);
        let holds = |answer: &Answer<V>| {
            answer.epoch == epoch || answer.epoch < epoch && changes.still_holds(answer.epoch, &answer.dependencies)
        };
        if let Some(answer) = memo.0.get(&key).filter(|answer| holds(answer)) {
            self.read.borrow_mut().extend(answer.dependencies.iter());
            return answer.value.clone();
        }
        let inner = self.snapshot.reader();
        let value = compute(&inner);
        let dependencies: Arc<[Dependency]> = inner.read.into_inner().into_iter().collect();
        self.read.borrow_mut().extend(dependencies.iter());
        // Work on a stale snapshot may have been cut short.
        if !self.snapshot.is_stale() {
            memo.0.insert(key, Answer { value: value.clone(), epoch, dependencies });
        }
        value
    }
}
