//! What a first plan holds for members that are left unset.

use super::experiment::{Experiment, PlanError};
use super::shape::Id;
use crate::provider::wire::{self, Wire};
use crate::schema::Unset;

pub fn probe(subject: &mut Experiment) {
    let deepest = subject.shape.depth();
    if subject.persist(|subject| observe(subject, &[])).is_err() {
        // Some types need one of their optional arguments, so let each half speak for the other.
        let optional_leaves = subject
            .shape
            .select(|node| node.parent.is_none() && node.is_leaf() && node.is_settable() && !node.required);
        subject.explore(optional_leaves, 6, observe);
    }
    for depth in 1..deepest {
        let containers = subject.shape.select(|node| node.path.len() == depth && !node.is_leaf() && node.is_settable());
        subject.explore(containers, 10, observe);
    }
}

/// Plans twice, with other required values and other provider settings: only what stays is a default.
fn observe(subject: &mut Experiment, set: &[Id]) -> Result<(), PlanError> {
    let config = subject.config(set, 0);
    let first = subject.plan(0, None, &config)?.planned;
    let second = match subject.plan(1, None, &subject.config(set, 1)) {
        Ok(outcome) => outcome.planned,
        Err(_) => subject.plan(1, None, &config)?.planned,
    };
    for (id, given) in config.iter().enumerate() {
        if given.is_some() || subject.facts[id].when_unset.is_some() {
            continue;
        }
        let (Some(a), Some(b)) = (subject.shape.read(&first, id), subject.shape.read(&second, id)) else {
            continue;
        };
        subject.facts[id].when_unset = classify(subject, id, a, b);
        subject.planned_when_unset[id] = Some(a.clone());
    }
    Ok(())
}

fn classify(subject: &Experiment, id: Id, first: &Wire, second: &Wire) -> Option<Unset> {
    let node = &subject.shape.nodes[id];
    // The old SDK fills the elements of a set with empty values.
    let is_filler = wire::is_empty(first)
        && (node.attribute.is_none() || subject.legacy == Some(true) && subject.shape.is_in_a_set(id));
    Some(if !wire::same(first, second) {
        Unset::FromProvider
    } else if wire::is_unknown(first) {
        Unset::KnownAfterApply
    } else if first.is_nil() || is_filler {
        Unset::Null
    } else {
        match node.attribute.and_then(|attribute| wire::to_value(first, &attribute.value_type())) {
            Some(value) => Unset::Default(value),
            None => Unset::FromProvider,
        }
    })
}
