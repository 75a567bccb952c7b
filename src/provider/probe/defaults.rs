//! What a first plan holds for members that are left unset.

use super::experiment::{Refusal, Subject};
use super::shape::Id;
use crate::provider::wire::{self, Wire};
use crate::schema::Unset;

pub fn probe(subject: &mut Subject) {
    let deepest = subject.shape.nodes.last().map_or(0, |node| node.path.len());
    let optional_leaves = top_level(subject, |subject, id| !subject.shape.nodes[id].required);
    if subject.persist(|subject| observe(subject, &[])).is_err() {
        // Some types need one of their optional arguments, so let each half speak for the other.
        subject.explore(optional_leaves.clone(), 6, observe);
    }
    for depth in 1..deepest {
        let containers = subject.shape.select(|node| node.path.len() == depth && !node.is_leaf() && node.is_settable());
        subject.explore(containers, 10, observe);
    }
    find_dependencies(subject, optional_leaves);
}

fn top_level(subject: &Subject, wanted: impl Fn(&Subject, Id) -> bool) -> Vec<Id> {
    let leaves = subject.shape.select(|n| n.parent.is_none() && n.is_leaf() && n.is_settable());
    leaves.into_iter().filter(|&id| wanted(subject, id)).collect()
}

/// Plans twice, with other required values and other provider settings: only what stays is a default.
fn observe(subject: &mut Subject, set: &[Id]) -> Result<(), Refusal> {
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

fn classify(subject: &Subject, id: Id, first: &Wire, second: &Wire) -> Option<Unset> {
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

/// Finds the optional arguments that change what is planned for a computed attribute.
fn find_dependencies(subject: &mut Subject, optional_leaves: Vec<Id>) {
    let watched = subject.shape.select(|node| node.parent.is_none() && node.is_computed());
    let is_settled = |id: &Id| !matches!(subject.facts[*id].when_unset, None | Some(Unset::FromProvider));
    let watched: Vec<Id> = watched.into_iter().filter(is_settled).collect();
    let (computed, plain): (Vec<Id>, Vec<Id>) =
        optional_leaves.into_iter().partition(|id| subject.shape.nodes[*id].is_computed());
    let (with_defaults, others): (Vec<Id>, Vec<Id>) =
        computed.into_iter().partition(|id| matches!(subject.facts[*id].when_unset, Some(Unset::Default(_))));
    let groups: Vec<Vec<Id>> = with_defaults.into_iter().map(|id| vec![id]).chain([plain, others]).collect();
    for group in groups {
        subject.explore(group, 24, |subject, set| {
            let mut config = subject.config(set, 0);
            for &id in set {
                if config[id] == subject.planned_when_unset[id] {
                    config[id] = Some(subject.samples[id][1].clone());
                }
            }
            let planned = subject.plan(0, None, &config)?.planned;
            let differs = |id: &&Id| {
                let values = subject.shape.read(&planned, **id).zip(subject.planned_when_unset[**id].as_ref());
                config[**id].is_none() && values.is_some_and(|(now, before)| !wire::same(now, before))
            };
            let moved: Vec<Id> = watched.iter().filter(differs).copied().collect();
            match set {
                _ if moved.is_empty() => {}
                [cause] => {
                    let name = subject.shape.nodes[*cause].name();
                    moved.iter().for_each(|&id| subject.facts[id].unset_depends_on.push(name.clone()));
                }
                _ => return Err(Refusal(Vec::new())),
            }
            Ok(())
        });
    }
}
