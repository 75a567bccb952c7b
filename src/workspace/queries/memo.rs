//! Answers that are kept until something that they read changes.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::reader::QueryId;
use super::{Dependency, Epoch, Reader};
use crate::workspace::Snapshot;

/// The answers of one query, by key. The premise `P` is what an answer rests on besides the files that it read.
pub struct Memo<K, V, P = ()>(DashMap<K, Answer<V, P>, FxBuildHasher>);

struct Answer<V, P> {
    value: V,
    premise: P,
    epoch: Epoch,
    dependencies: Arc<[Dependency]>,
}

impl<K: Eq + Hash, V, P> Default for Memo<K, V, P> {
    fn default() -> Self {
        Memo(DashMap::default())
    }
}

impl<V, P> Answer<V, P> {
    fn holds_for(&self, snapshot: &Snapshot) -> bool {
        self.epoch == snapshot.epoch
            || self.epoch < snapshot.epoch && snapshot.shared.changes.still_holds(self.epoch, self.dependencies.iter())
    }
}

impl<K: Eq + Hash, V: Clone, P> Memo<K, V, P> {
    /// The last answer and its epoch, whether or not it still holds.
    pub fn last(&self, key: &K) -> Option<(Epoch, V)> {
        self.0.get(key).map(|answer| (answer.epoch, answer.value.clone()))
    }

    pub fn forget(&self, key: &K) {
        self.0.remove(key);
    }

    /// Frees the answers that are older than `epoch`.
    pub fn forget_before(&self, epoch: Epoch) {
        self.0.retain(|_, answer| answer.epoch >= epoch);
    }
}

impl Snapshot {
    /// The answer for `key`, if there is one that holds for this snapshot.
    pub(in crate::workspace) fn cached<K: Eq + Hash, V: Clone>(&self, memo: &Memo<K, V>, key: &K) -> Option<V> {
        memo.0.get(key).filter(|answer| answer.holds_for(self)).map(|answer| answer.value.clone())
    }

    /// Keeps an answer that is known to hold for this snapshot alone. It never replaces a newer one.
    pub(in crate::workspace) fn remember<K: Eq + Hash, V: Clone>(&self, memo: &Memo<K, V>, key: K, value: V) {
        let answer = || Answer {
            value: value.clone(),
            premise: (),
            epoch: self.epoch,
            dependencies: [Dependency::Anything].into(),
        };
        let mut kept = memo.0.entry(key).or_insert_with(answer);
        if kept.epoch <= self.epoch {
            *kept = answer();
        }
    }
}

impl Reader<'_> {
    /// Gives the kept answer for `key` if it still holds, and otherwise computes and keeps one.
    pub fn memoized<K: Eq + Hash, V: Clone>(&self, memo: &Memo<K, V>, key: K, compute: impl FnOnce(&Reader) -> V) -> V {
        self.memoized_given(memo, key, (), compute)
    }

    /// As [`Reader::memoized`], but an answer also needs an equal `premise`.
    pub fn memoized_given<K: Eq + Hash, V: Clone, P: PartialEq>(
        &self,
        memo: &Memo<K, V, P>,
        key: K,
        premise: P,
        compute: impl FnOnce(&Reader) -> V,
    ) -> V {
        if let Some(answer) = memo.0.get(&key)
            && answer.premise == premise
            && answer.holds_for(self.snapshot)
        {
            self.add_dependencies(answer.dependencies.iter());
            return answer.value.clone();
        }
        let inner = self.enter(QueryId { memo: std::ptr::from_ref(memo).addr(), key: FxBuildHasher.hash_one(&key) });
        let value = compute(&inner);
        let dependencies: Arc<[Dependency]> = inner.into_dependencies().into_iter().collect();
        self.add_dependencies(dependencies.iter());
        // Work on a stale snapshot may have been cut short, unless it read nothing from that snapshot.
        if !self.snapshot.is_stale() || dependencies.is_empty() {
            memo.0.insert(key, Answer { value: value.clone(), premise, epoch: self.snapshot.epoch, dependencies });
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::path::Path;

    use super::*;
    use crate::workspace::{Options, Workspace};

    #[test]
    fn an_answer_is_kept_until_its_file_or_its_premise_changes() {
        let workspace = Workspace::new(Vec::new(), Options::default());
        let memo = Memo::default();
        let runs = Cell::new(0);
        let ask = |premise: u8| {
            workspace.snapshot().reader().memoized_given(&memo, (), premise, |reader| {
                runs.set(runs.get() + 1);
                reader.text(Path::new("/memo/a.tf")).unwrap()
            })
        };
        workspace.set_text(Path::new("/memo/a.tf"), Some("1".into()));
        assert_eq!((&*ask(0), runs.get()), ("1", 1));
        workspace.set_text(Path::new("/memo/b.tf"), Some("other".into()));
        assert_eq!((&*ask(0), runs.get()), ("1", 1));
        workspace.set_text(Path::new("/memo/a.tf"), Some("2".into()));
        assert_eq!((&*ask(0), runs.get()), ("2", 2));
        assert_eq!((&*ask(1), runs.get()), ("2", 3));
    }

    #[test]
    #[should_panic = "a query needs its own answer"]
    fn a_query_that_needs_itself_panics_before_the_stack_overflows() {
        /// Each key asks for the next, and the third for the first.
        fn ask(reader: &Reader, memo: &Memo<u8, ()>, key: u8) {
            reader.memoized(memo, key, |reader| ask(reader, memo, (key + 1) % 3))
        }
        ask(&Workspace::new(Vec::new(), Options::default()).snapshot().reader(), &Memo::default(), 0);
    }
}
