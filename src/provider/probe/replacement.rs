//! Which changes force replacement, and which computed attributes an update makes unknown.

use super::experiment::{Experiment, Outcome, PlanError};
use super::shape::{Config, Id};
use crate::provider::wire::{self, Wire};
use crate::schema::{AfterUpdate, CONVENTIONS, Unset};

#[derive(Clone, Copy, PartialEq)]
enum Edit {
    FirstToSecond,
    SecondToFirst,
    Set,
    Unset,
}

/// What a change of one member was seen to do.
#[derive(Clone, Copy, Default)]
struct Observation {
    in_place: bool,
    replaced: bool,
}

struct Observations {
    seen: Vec<Observation>,
    /// What the provider wants replaced even when nothing changes, as the prior state is made up.
    spurious: Vec<Id>,
}

pub fn probe(subject: &mut Experiment) {
    subject.forgive();
    let at_rest = settle(subject);
    let patience = if at_rest.is_ok() { 60 } else { 12 };
    let mut observations = Observations {
        seen: vec![Observation::default(); subject.shape.nodes.len()],
        spurious: at_rest.map(|outcome| outcome.replacing).unwrap_or_default(),
    };
    let leaves = subject.shape.select(|node| node.is_leaf() && node.is_settable());
    let (top, nested): (Vec<Id>, Vec<Id>) =
        leaves.into_iter().partition(|&id| subject.shape.nodes[id].parent.is_none());

    observations.try_edit(subject, top.clone(), Edit::FirstToSecond, patience);
    // A provider may overlook a change because of another argument in the same plan.
    for id in top.iter().copied().filter(|&id| !observations.has_seen(id)).take(patience / 3).collect::<Vec<_>>() {
        observations.try_edit(subject, vec![id], Edit::FirstToSecond, 0);
        if !observations.has_seen(id) {
            // The second value may not suit the other arguments, which does not matter in a prior state.
            observations.try_edit(subject, vec![id], Edit::SecondToFirst, 0);
        }
    }
    let seen: Vec<Id> = top.iter().copied().filter(|&id| observations.has_seen(id)).collect();
    observations.try_edit(subject, seen, Edit::SecondToFirst, patience / 2);
    let mut optional = top;
    optional.retain(|&id| !subject.shape.nodes[id].required && !subject.shape.nodes[id].is_computed());
    observations.try_edit(subject, optional.clone(), Edit::Set, patience / 3);
    observations.try_edit(subject, optional, Edit::Unset, patience / 3);

    let deepest = subject.shape.depth();
    for depth in 1..=deepest {
        let blocks = subject
            .shape
            .select(|node| node.path.len() == depth && !node.is_leaf() && node.is_settable() && !node.required);
        observations.try_edit(subject, blocks.clone(), Edit::Set, patience / 4);
        observations.try_edit(subject, blocks, Edit::Unset, patience / 4);
    }
    observations.try_edit(subject, nested.clone(), Edit::FirstToSecond, patience);
    let mut seen = nested;
    seen.retain(|&id| observations.has_seen(id) && !subject.shape.is_in_a_set(id));
    observations.try_edit(subject, seen, Edit::SecondToFirst, patience / 4);

    // Last, as a provider may well crash on a state without a block that it requires.
    for depth in 1..=deepest {
        let blocks = subject.shape.select(|node| node.path.len() == depth && node.required && node.may_repeat);
        observations.try_edit(subject, blocks, Edit::Set, patience / 8);
    }

    for (facts, Observation { in_place, replaced }) in subject.facts.iter_mut().zip(&observations.seen) {
        facts.forces_replacement = (in_place != replaced).then_some(*replaced);
    }
    subject.forgive();
    probe_updates(subject);
    probe_empty_collections(subject);
}

/// The old SDK cannot tell null from an empty collection. Other providers each decide whether that replaces.
fn probe_empty_collections(subject: &mut Experiment) {
    if subject.legacy != Some(false) {
        return;
    }
    let optional =
        subject.shape.select(|node| node.parent.is_none() && node.is_leaf() && !node.required && !node.is_computed());
    for id in optional {
        let empty = match subject.samples[id][0] {
            _ if subject.facts[id].forces_replacement != Some(true) => continue,
            Wire::Array(_) => Wire::Array(Vec::new()),
            Wire::Map(_) => Wire::Map(Vec::new()),
            _ => continue,
        };
        let unset = subject.config(&[], 0);
        let mut emptied = unset.clone();
        emptied[id] = Some(empty);
        let mut is_in_place = |before: &Config, after: &Config| {
            let outcome = subject.plan(0, Some(&subject.state_after(before)), after);
            outcome.is_ok_and(|outcome| !outcome.replacing.contains(&id))
        };
        let is_in_place = is_in_place(&unset, &emptied) && is_in_place(&emptied, &unset);
        subject.facts[id].null_to_empty_is_in_place = is_in_place;
    }
}

/// Plans no change at all. Where the provider refuses even that, finds an optional member that it needs.
fn settle(subject: &mut Experiment) -> Result<Outcome, PlanError> {
    let at_rest = |subject: &mut Experiment| {
        let unchanged = subject.config(&[], 0);
        subject.plan(0, Some(&subject.state_after(&unchanged)), &unchanged)
    };
    let PlanError(blamed) = match subject.persist(at_rest) {
        Ok(outcome) => return Ok(outcome),
        Err(error) => error,
    };
    subject.has_bare_state = true;
    if let Ok(outcome) = subject.persist(at_rest) {
        return Ok(outcome);
    }
    for id in blamed.into_iter().take(6) {
        let node = &mut subject.shape.nodes[id];
        if node.required {
            subject.samples[id].swap(0, 1);
        } else if node.is_settable() && node.parent.is_none() {
            node.required = true;
        } else {
            continue;
        }
        if let Ok(outcome) = subject.persist(at_rest) {
            return Ok(outcome);
        }
        let node = &mut subject.shape.nodes[id];
        node.required = node.attribute.is_some_and(|attribute| attribute.required);
    }
    Err(PlanError(Vec::new()))
}

fn before_and_after(subject: &Experiment, members: &[Id], edit: Edit) -> (Config, Config) {
    let first = subject.config(members, 0);
    let mut other = first.clone();
    for &id in members {
        other[id] = match edit {
            Edit::FirstToSecond | Edit::SecondToFirst => Some(subject.samples[id][1].clone()),
            Edit::Set | Edit::Unset => None,
        };
    }
    let (before, after) = match edit {
        Edit::FirstToSecond | Edit::Unset => (first, other),
        Edit::SecondToFirst | Edit::Set => (other, first),
    };
    (subject.state_after(&before), after)
}

impl Observations {
    fn has_seen(&self, id: Id) -> bool {
        self.seen[id].in_place || self.seen[id].replaced
    }

    fn try_edit(&mut self, subject: &mut Experiment, mut members: Vec<Id>, edit: Edit, patience: usize) {
        let mut unclear = Vec::new();
        members.retain(|&id| subject.samples[id].iter().all(wire::is_known) || edit != Edit::SecondToFirst);
        subject.explore(members, patience, |subject, group| self.observe(subject, group, edit, &mut unclear));
        // A set answers for all its members at once, so ask about one member of each at a time.
        for _ in 0..patience / 2 {
            let mut round: Vec<(Id, Id)> = Vec::new();
            unclear.retain(|&(id, outermost)| {
                let waits = round.iter().any(|(_, taken)| *taken == outermost);
                if !waits {
                    round.push((id, outermost));
                }
                waits
            });
            let round = round.into_iter().map(|(id, _)| id).collect();
            subject.explore(round, 2, |subject, group| self.observe(subject, group, edit, &mut Vec::new()));
        }
    }

    fn observe(
        &mut self,
        subject: &mut Experiment,
        group: &[Id],
        edit: Edit,
        unclear: &mut Vec<(Id, Id)>,
    ) -> Result<(), PlanError> {
        let (prior, config) = before_and_after(subject, group, edit);
        let outcome = subject.plan(0, Some(&prior), &config)?;
        let shape = &subject.shape;
        let is_within = |id: Id, container: Id| shape.lineage(id).any(|id| id == container);
        let mut bystanders = outcome.replacing.clone();
        bystanders.retain(|&path| {
            let is_related = group.iter().any(|&id| is_within(id, path) || is_within(path, id));
            !is_related && !self.spurious.contains(&path) && shape.nodes[path].path != ["id"]
        });
        if !bystanders.is_empty() && group.len() > 1 {
            // As when `labels` forces replacement through `effective_labels`.
            let is_twin = |name: &str| bystanders.iter().any(|&b| shape.nodes[b].name().ends_with(name));
            return Err(PlanError(shape.select(|node| is_twin(node.name()))));
        }
        if bystanders.iter().any(|&id| shape.nodes[id].is_settable()) {
            return Ok(());
        }
        let prior = shape.encode(&prior);
        for &id in group {
            let node = &shape.nodes[id];
            let before = shape.read(&prior, id);
            let after = shape.read(&outcome.planned, id);
            if edit == Edit::Unset && !node.is_leaf() && after.is_some_and(|after| !wire::is_zero(after)) {
                // The provider computes such a block, so leaving it out does not remove it.
                continue;
            }
            let changed = before.zip(after).is_some_and(|(before, after)| {
                !(wire::same(before, after) || wire::is_zero(before) && wire::is_zero(after))
            });
            let named = shape.lineage(id).filter(|id| outcome.replacing.contains(id)).last();

            match named {
                Some(_) if !changed && self.spurious.contains(&id) => {}
                Some(outermost) if group.iter().any(|&other| other != id && is_within(other, outermost)) => {
                    unclear.push((id, outermost));
                }
                // It may be that only some fields of such a value force replacement.
                Some(_) if node.is_leaf() && super::samples::has_fields(node) => {
                    self.seen[id] = Observation { in_place: true, replaced: true }
                }
                Some(_) => self.seen[id].replaced = true,
                None if !changed && !node.is_write_only() => {}
                None if bystanders.is_empty() => self.seen[id].in_place = true,
                None => self.seen[id].replaced = true,
            }
        }
        Ok(())
    }
}

fn probe_updates(subject: &mut Experiment) {
    let shape = &subject.shape;
    let watched = shape.select(|node| node.parent.is_none() && node.is_computed() && node.is_leaf());
    let outermost = |id: Id| shape.lineage(id).last().unwrap_or(id);
    let mut causes: Vec<(Id, Id)> = Vec::new();
    for id in shape
        .select(|node| node.is_leaf() && node.path[0] != "timeouts" && !CONVENTIONS.merged_tags.contains(&node.path[0]))
    {
        let is_write_only = shape.nodes[id].is_write_only();
        let is_new = causes.iter().all(|(_, taken)| *taken != outermost(id));
        if subject.facts[id].forces_replacement == Some(false) && is_new && !is_write_only {
            causes.push((id, outermost(id)));
        }
    }
    let mut tried = 0;
    let mut unknown_with = vec![Vec::new(); shape.nodes.len()];
    let members = causes.iter().map(|(id, _)| *id).collect();
    subject.explore(members, 80, |subject, group| {
        let (prior, config) = before_and_after(subject, group, Edit::FirstToSecond);
        let planned = subject.plan(0, Some(&prior), &config)?.planned;
        let at_rest = subject.plan(0, Some(&prior), &subject.config(group, 0))?.planned;
        // A value that the provider works out at once is no more known here than one that it leaves open.
        let is_unknown = |id: &&Id| {
            let values = subject.shape.read(&planned, **id).zip(subject.shape.read(&at_rest, **id));
            let is_followed = !matches!(subject.facts[**id].when_unset, Some(Unset::FromProvider));
            config[**id].is_none()
                && values.is_some_and(|(new, old)| !wire::same(new, old) && (is_followed || wire::is_unknown(new)))
        };
        let unknown: Vec<Id> = watched.iter().filter(is_unknown).copied().collect();
        if !unknown.is_empty() && group.len() > 1 {
            return Err(PlanError(group[..1].to_vec()));
        }
        for id in unknown {
            unknown_with[id].push(subject.shape.nodes[group[0]].path[0].clone());
        }
        tried += group.len();
        Ok(())
    });
    if tried > 0 {
        for id in watched {
            let names = std::mem::take(&mut unknown_with[id]);
            let others = tried - usize::from(causes.iter().any(|(cause, _)| *cause == id));
            subject.facts[id].after_update = match names.len() {
                0 => AfterUpdate::Kept,
                count if count >= others => AfterUpdate::Unknown,
                _ => AfterUpdate::UnknownWith(names),
            };
        }
    }
}
