//! The values of costly locals and outputs, kept from one run to the next.
//!
//! Such a value is a function of its expression and of what that reads. So it still holds if the expression is the
//! very same, and each read gives what it gave. Nothing has to be told of an edit.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::engine::Evaluated;
use super::frame::Frame;
use crate::address::Name;
use crate::eval::functions::{FileContent, FileError, Files};
use crate::eval::{Features, Scope, free_references};
use crate::syntax::{Attribute, Reference, Span};
use crate::value::{MovedPlaces, Term, Value};

/// A cheaper value is evaluated again in less time than it takes to check. Tests keep every value.
const MIN_STEPS: u64 = if cfg!(test) { 1 } else { 100 };
/// What no run has used for this many runs is dropped.
const RUNS_TO_KEEP: u64 = 256;

#[derive(Default)]
pub struct KeptValues {
    /// Each is kept with the number of the last run that used it.
    values: DashMap<Key, (Arc<KeptValue>, u64), FxBuildHasher>,
    runs: AtomicU64,
}

/// What one run may use of the kept values. Such a run is good for its values only, and not for the rules: it
/// lacks observations, and its bases may be those of earlier runs.
#[derive(Clone, Copy)]
pub struct Reuse<'a> {
    kept: &'a KeptValues,
    /// It stands for the root and the environment.
    root: Term,
    run: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    root: Term,
    /// A run with a probe also works out what unknown values resemble.
    has_probe: bool,
    /// A run that is shown also spells out unknown values.
    is_shown: bool,
    module_instance: SmolStr,
    name: Name,
}

struct KeptValue {
    attribute: Arc<Attribute>,
    features: Features,
    reads: Vec<Read>,
    result: Evaluated,
    steps: u64,
    places: Arc<OnceLock<FxHashSet<Span>>>,
}

/// Something that an expression took from its scope, with the answer.
pub(super) enum Read {
    /// The reference whose first name is at this place.
    Reference(Span, Value),
    File(String, Result<FileContent, FileError>),
    Listing(String, usize, Result<Vec<String>, FileError>),
    /// Anything else, which keeps the value from being kept.
    Other,
}

/// The reads of one expression, in their order.
#[derive(Default)]
pub(super) struct Reads {
    all: Vec<Read>,
    references: FxHashSet<Span>,
}

impl Reads {
    pub fn add(&mut self, read: Read) {
        // In a loop, a reference gives the same each time.
        if !matches!(read, Read::Reference(place, _) if !self.references.insert(place)) {
            self.all.push(read);
        }
    }
}

impl KeptValues {
    pub fn for_run_of(&self, root: Term) -> Reuse<'_> {
        let run = self.runs.fetch_add(1, Ordering::Relaxed);
        if run.is_multiple_of(RUNS_TO_KEEP) {
            self.values.retain(|_, (_, last_run)| *last_run + RUNS_TO_KEEP >= run);
        }
        Reuse { kept: self, root, run }
    }
}

impl Frame<'_> {
    /// The value of a local or an output, from an earlier run if it still holds.
    pub fn evaluate_or_reuse(&mut self, name: impl FnOnce() -> Name, attribute: &Arc<Attribute>) -> Evaluated {
        let request = self.engine.request;
        let is_probed = request.probes_template || request.probes(attribute.span);
        let (Some(reuse), false) = (request.reuse, is_probed) else { return self.evaluate(&attribute.value) };
        let module_instance = self.instance.about.label.clone();
        let key = Key {
            root: reuse.root,
            has_probe: request.probe.is_some(),
            is_shown: self.evaluator.is_shown,
            module_instance,
            name: name(),
        };
        let earlier = reuse.kept.values.get(&key).map(|entry| entry.0.clone());
        let (result, to_keep) = match earlier.and_then(|earlier| self.checked(&earlier, attribute)) {
            Some(kept) => (kept.result.clone(), Some(kept)),
            None => self.evaluate_to_keep(attribute),
        };
        if let Some(kept) = to_keep
            && !self.scope.is_cancelled()
        {
            reuse.kept.values.insert(key, (Arc::new(kept), reuse.run));
        }
        result
    }

    fn evaluate_to_keep(&mut self, attribute: &Arc<Attribute>) -> (Evaluated, Option<KeptValue>) {
        self.scope.reads.replace(Some(Reads::default()));
        let (result, steps, has_failed) = self.with_evaluator(|evaluator| {
            let before = evaluator.steps_left;
            let result = evaluator.evaluate(&attribute.value);
            (result, before - evaluator.steps_left, evaluator.has_errors())
        });
        let reads = self.scope.reads.take().unwrap_or_default().all;
        if has_failed || steps < MIN_STEPS || reads.iter().any(|read| matches!(read, Read::Other)) {
            return (result, None);
        }
        let features = self.instance.features;
        let places = Arc::default();
        (result.clone(), Some(KeptValue { attribute: attribute.clone(), features, reads, result, steps, places }))
    }

    /// The earlier value with this run's reads, if it still holds.
    fn checked(&mut self, earlier: &KeptValue, attribute: &Arc<Attribute>) -> Option<KeptValue> {
        if !Arc::ptr_eq(&earlier.attribute, attribute) || earlier.features != self.instance.features {
            return None;
        }
        let references = free_references(&attribute.value);
        let references = references.into_iter().map(|reference| (reference.root.span, reference)).collect();
        let mut moved = MovedPlaces::default();
        // The reads are made in their old order and stop at a difference, so nothing is evaluated that need not be.
        let reads = earlier.reads.iter().map(|read| self.read_again(read, &references, &mut moved));
        let reads = reads.collect::<Option<_>>()?;
        let value: &Value = &earlier.result.0;
        if !moved.0.is_empty() && !earlier.places.get_or_init(|| value.places()).is_disjoint(&moved.0) {
            return None;
        }
        let steps_left = self.engine.steps_left.get().checked_sub(earlier.steps)?;
        self.engine.steps_left.set(steps_left);
        Some(KeptValue {
            attribute: attribute.clone(),
            reads,
            result: earlier.result.clone(),
            places: earlier.places.clone(),
            ..*earlier
        })
    }

    /// Gives `None` if the answer is not what it was.
    fn read_again(
        &self,
        read: &Read,
        references: &FxHashMap<Span, &Reference>,
        moved: &mut MovedPlaces,
    ) -> Option<Read> {
        match read {
            Read::Reference(place, value) => {
                let now = self.scope.resolve(references.get(place)?).ok()?;
                moved.are_alike(value, &now.value).then_some(Read::Reference(*place, now.value))
            }
            Read::File(path, content) => {
                let now = self.scope.read(path);
                (now == *content).then(|| Read::File(path.clone(), now))
            }
            Read::Listing(path, depth, names) => {
                let now = self.scope.list(path, *depth);
                (now == *names).then(|| Read::Listing(path.clone(), *depth, now))
            }
            Read::Other => None,
        }
    }
}
