//! Which arguments make a provider plan a computed attribute ahead, or plan another default for it.
//!
//! It may take several arguments together, or one particular value: aws plans a certificate's
//! validation options only for the method `DNS`. So many arguments are set at once, in several
//! rounds of values, and each effect is then narrowed down to the arguments that it needs.

use super::experiment::{Experiment, PlanError};
use super::samples;
use super::shape::{Config, Id};
use crate::provider::wire::{self, Wire};
use crate::schema::Unset;

/// Of an argument's allowed values, this many are tried.
const MAX_ROUNDS: usize = 6;
const MAX_REFUSALS: usize = 12;

pub fn probe(subject: &mut Experiment) {
    subject.forgive();
    let shape = &subject.shape;
    let optional = shape.select(|node| node.is_settable() && !node.required && node.path[0] != "timeouts");
    let (top, nested): (Vec<Id>, Vec<Id>) = optional.iter().partition(|&&id| shape.nodes[id].parent.is_none());
    let leaves: Vec<Id> = top.into_iter().filter(|&id| shape.nodes[id].is_leaf()).collect();
    let (computed, plain): (Vec<Id>, Vec<Id>) = leaves.iter().partition(|&&id| shape.nodes[id].is_computed());
    let mut with_blocks = optional;
    with_blocks.retain(|id| !computed.contains(id) && (!nested.contains(id) || shape.nodes[*id].path.len() == 2));

    let allowed_counts = subject.facts.iter().filter_map(|facts| Some(facts.allowed.as_ref()?.values.len()));
    for round in 0..allowed_counts.max().unwrap_or(0).clamp(2, MAX_ROUNDS) {
        let mut groups = vec![leaves.clone(), plain.clone()];
        if round < 2 {
            groups.extend([computed.clone(), with_blocks.clone()]);
            // An attribute can be watched only while it is itself unset.
            let watched = computed.iter().filter(|&&id| is_watched(subject, id));
            groups.extend(watched.map(|unset| leaves.iter().copied().filter(|id| id != unset).collect()));
        }
        groups.dedup();
        for group in groups {
            subject.explore(group, MAX_REFUSALS, |subject, set| {
                for attribute in affected(subject, set, round)? {
                    record_causes(subject, attribute, set, round);
                }
                Ok(())
            });
        }
    }
}

fn is_watched(subject: &Experiment, id: Id) -> bool {
    let node = &subject.shape.nodes[id];
    let is_settled = !matches!(subject.facts[id].when_unset, None | Some(Unset::FromProvider));
    node.parent.is_none() && node.is_computed() && is_settled
}

fn config_for(subject: &Experiment, set: &[Id], round: usize) -> Config {
    let mut config = subject.config(set, round % 2);
    for (id, value) in config.iter_mut().enumerate() {
        if let (Some(value), Some(allowed)) = (value, &subject.facts[id].allowed) {
            let choices: Vec<_> = allowed.values.iter().filter(|choice| !choice.is_empty()).collect();
            if let Some(choice) = choices.get(round) {
                [*value, _] = samples::pair(&subject.shape.nodes[id], &[choice]);
            }
        }
    }
    config
}

/// The watched attributes that are planned otherwise than usual once `set` is set.
fn affected(subject: &mut Experiment, set: &[Id], round: usize) -> Result<Vec<Id>, PlanError> {
    let config = config_for(subject, set, round);
    let planned = subject.plan(0, None, &config)?.planned;
    let differs = |id: Id| {
        let values: Option<(&Wire, &Wire)> =
            subject.shape.read(&planned, id).zip(subject.planned_when_unset[id].as_ref());
        values.is_some_and(|(now, usual)| !wire::same(now, usual))
    };
    Ok((0..config.len()).filter(|&id| config[id].is_none() && is_watched(subject, id) && differs(id)).collect())
}

/// Records the members of `set` that `attribute` depends on, until the others no longer affect it.
fn record_causes(subject: &mut Experiment, attribute: Id, set: &[Id], round: usize) {
    let affects = |subject: &mut Experiment, set: &[Id]| {
        affected(subject, set, round).is_ok_and(|affected| affected.contains(&attribute))
    };
    loop {
        let known = &subject.facts[attribute].unset_depends_on;
        let mut needed = set.to_vec();
        needed.retain(|&id| !known.contains(&subject.shape.nodes[id].path[0]));
        if !affects(subject, &needed) {
            return;
        }
        for candidate in needed.clone() {
            let fewer: Vec<Id> = needed.iter().copied().filter(|&id| id != candidate).collect();
            if affects(subject, &fewer) {
                needed = fewer;
            }
        }
        let facts = &mut subject.facts[attribute];
        if needed.is_empty() {
            // The values of the required arguments alone decide it.
            facts.when_unset = Some(Unset::FromProvider);
            facts.unset_depends_on.clear();
            return;
        }
        facts.unset_depends_on.extend(needed.iter().map(|&id| subject.shape.nodes[id].path[0].clone()));
        facts.unset_depends_on.sort();
        facts.unset_depends_on.dedup();
    }
}
