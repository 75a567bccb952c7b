//! The view of a snapshot that one query has, which records what the query reads.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::Dependency;

use crate::workspace::{Snapshot, path_of};

/// Reads from a snapshot, and remembers what it has read.
pub struct Reader<'s> {
    pub snapshot: &'s Snapshot,
    dependencies: RefCell<FxHashSet<Dependency>>,
    /// The query that this reader serves, after those that are waiting for it.
    running: Vec<QueryId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct QueryId {
    /// The address of the query's memo.
    pub memo: usize,
    /// The hash of its key.
    pub key: u64,
}

impl Snapshot {
    pub(in crate::workspace) fn reader(&self) -> Reader<'_> {
        Reader { snapshot: self, dependencies: RefCell::default(), running: Vec::new() }
    }
}

impl<'s> Reader<'s> {
    pub fn depend_on(&self, dependency: Dependency) {
        self.dependencies.borrow_mut().insert(dependency);
        if let Dependency::File(id) | Dependency::Listing(id) = dependency {
            let shared = &self.snapshot.shared;
            shared.changes.read.entry(dependency).or_insert_with(|| shared.disk.metadata(&path_of(id)).modified);
        }
    }

    /// Takes over the dependencies of an answer that this query uses.
    pub(super) fn add_dependencies<'d>(&self, dependencies: impl IntoIterator<Item = &'d Dependency>) {
        self.dependencies.borrow_mut().extend(dependencies);
    }

    pub fn into_dependencies(self) -> FxHashSet<Dependency> {
        self.dependencies.into_inner()
    }

    /// How many queries of one kind are waiting for this reader's.
    pub fn depth_in<M>(&self, memo: &M) -> usize {
        self.running.iter().filter(|query| query.memo == std::ptr::from_ref(memo).addr()).count()
    }

    /// A reader for a query that this one asks.
    pub(super) fn enter(&self, query: QueryId) -> Reader<'s> {
        assert!(!self.running.contains(&query), "a query needs its own answer");
        Reader { running: [&self.running[..], &[query]].concat(), ..self.snapshot.reader() }
    }
}
