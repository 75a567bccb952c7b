//! Allowed values, ranges and conflicts, from what the provider's validation refuses.
//!
//! These facts become diagnostics, so each is put to the test before it is kept.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;

use super::error_texts;
use super::experiment::Experiment;
use super::samples::{self, Scalar};
use super::shape::Id;
use crate::address::Mode;
use crate::provider::messages::Diagnostic;
use crate::provider::wire::Wire;
use crate::schema::{Allowed, Range};

const BOGUS: &str = "tfsight probe?";
const TOO_LOW: i32 = -99_999;
const TOO_HIGH: i32 = 2_000_000_000;
const MAX_ROUNDS: usize = 16;
/// An unquoted list is verified a value at a time, and left out when it is longer than this.
const LONGEST_VERIFIED: usize = 48;

/// The diagnostics about each member's value; no entry where the provider did not get to judge it.
pub(super) type Accepted = BTreeMap<Id, Vec<String>>;

#[derive(Default)]
pub(super) struct ValueProbe {
    conflicts: BTreeSet<(Id, Id)>,
}

pub fn probe(subject: &mut Experiment) {
    let mut values = ValueProbe::default();
    let leaves = subject.shape.select(|node| node.is_leaf() && node.is_settable());
    let scalar = |id: Id| samples::scalar(&subject.shape.nodes[id]);
    let outliers = leaves.iter().map(|&id| match scalar(id) {
        Some(Scalar::Text) => (id, Some(BOGUS.into())),
        Some(Scalar::Number) => (id, Some(TOO_LOW.into())),
        None => (id, None),
    });
    let outliers: Vec<_> = outliers.collect();
    let numbers: Vec<Id> = leaves.iter().copied().filter(|&id| scalar(id) == Some(Scalar::Number)).collect();
    let low = values.try_values(subject, outliers);
    let high = values.try_values(subject, numbers.iter().map(|&id| (id, Some(TOO_HIGH.into()))).collect());

    values.find_allowed(subject, &low);
    values.find_ranges(subject, &numbers, [&low, &high]);
    values.confirm_alone(subject);
    if subject.mode == Mode::Managed {
        values.choose_samples(subject, &low);
    }
    for &(a, b) in &values.conflicts {
        if subject.shape.nodes[a].parent == subject.shape.nodes[b].parent {
            subject.facts[a].conflicts_with.push(subject.shape.nodes[b].name().clone());
        }
    }
}

pub(super) fn holds_text(subject: &Experiment, id: Id) -> bool {
    samples::scalar(&subject.shape.nodes[id]) == Some(Scalar::Text)
}

impl ValueProbe {
    /// Tries a scalar, or else the sample, in each member, keeping conflicting members apart.
    pub(super) fn try_values(&mut self, subject: &mut Experiment, mut waiting: Vec<(Id, Option<Wire>)>) -> Accepted {
        let mut verdicts = Accepted::new();
        for _ in 0..MAX_ROUNDS {
            let mut config = vec![None; subject.shape.nodes.len()];
            let mut round = Vec::new();
            for (id, scalar) in &waiting {
                let clashes =
                    |id: Id| self.conflicts.range((id, 0)..(id + 1, 0)).any(|(_, other)| config[*other].is_some());
                if !subject.shape.lineage(*id).any(clashes) {
                    subject.shape.lineage(*id).for_each(|id| config[id] = Some(subject.samples[id][0].clone()));
                    if let Some(scalar) = scalar {
                        config[*id] = Some(samples::holding(&subject.shape.nodes[*id], scalar.clone()));
                    }
                    round.push(*id);
                }
            }
            let Some(errors) = (!round.is_empty()).then(|| subject.validate(&config)).flatten() else {
                break;
            };
            let (diagnostics, conflicting) = self.sort_out(subject, &errors);
            for id in round {
                if subject.shape.lineage(id).any(|id| conflicting.contains(&id)) {
                    continue;
                }
                waiting.retain(|(other, _)| *other != id);
                let own = diagnostics.get(&id).cloned().unwrap_or_default();
                // The old SDK does not look into a member whose presence it has complained about.
                let mut about_presence = subject.shape.lineage(id).filter_map(|id| diagnostics.get(&id)).flatten();
                let own: Vec<String> = own.into_iter().filter(|text| !error_texts::is_structural(text)).collect();
                if !own.is_empty() || !about_presence.any(|text| error_texts::is_structural(text)) {
                    verdicts.insert(id, own);
                }
            }
        }
        verdicts
    }

    fn sort_out(&mut self, subject: &Experiment, errors: &[Diagnostic]) -> (Accepted, BTreeSet<Id>) {
        let shape = &subject.shape;
        let mut diagnostics = Accepted::new();
        let mut conflicting = BTreeSet::new();
        for error in errors {
            let text = error.text();
            if let Some(paths) = error_texts::conflict(&text) {
                let members: Vec<Id> = paths.iter().filter_map(|path| shape.named_by(path)).collect();
                for (&a, &b) in members.iter().flat_map(|a| members.iter().map(move |b| (a, b))) {
                    if a != b && self.conflicts.insert((a, b)) {
                        conflicting.insert(a);
                    }
                }
                if members.len() > 1 {
                    conflicting.extend(members);
                    continue;
                }
            }
            let pointed = shape.pointed_at(error);
            let named = error_texts::named_path(&text).and_then(|path| shape.named_by(&path));
            let is_about_a_value = |id: &Id| shape.nodes[*id].is_leaf() && !error_texts::is_structural(&text);
            // Deep in a resource, the old SDK's paths share memory and so may lead to a neighbour.
            if let Some(id) =
                named.filter(is_about_a_value).or(pointed.filter(|&id| shape.nodes[id].is_leaf())).or(named).or(pointed)
            {
                let known = diagnostics.entry(id).or_default();
                if !known.contains(&text) {
                    known.push(text);
                }
            }
        }
        (diagnostics, conflicting)
    }

    fn find_allowed(&mut self, subject: &mut Experiment, verdicts: &Accepted) {
        let mut lists: BTreeMap<Id, Vec<SmolStr>> = BTreeMap::new();
        let mut to_verify = Vec::new();
        for (&id, diagnostics) in
            verdicts.iter().filter(|(id, _)| samples::scalar(&subject.shape.nodes[**id]).is_some())
        {
            // Two diagnostics may be two alternatives, of which the list is only one.
            let [diagnostic] = &diagnostics[..] else { continue };
            let Some((values, certain)) = error_texts::allowed_values(diagnostic) else { continue };
            let is_text = holds_text(subject, id);
            let usable: Vec<&SmolStr> = values.iter().filter(|value| !value.is_empty()).collect();
            subject.samples[id] = samples::pair(&subject.shape.nodes[id], &usable);
            if !certain && is_text {
                if values.len() > LONGEST_VERIFIED {
                    continue;
                }
                to_verify.push(id);
            }
            lists.insert(id, values);
        }
        for position in 0..LONGEST_VERIFIED {
            let value = |id: &Id| Some((*id, Some(lists.get(id)?.get(position)?.as_str().into())));
            let trials = to_verify.iter().filter_map(value).collect();
            for (id, diagnostics) in self.try_values(subject, trials) {
                if !diagnostics.is_empty() {
                    lists.remove(&id);
                }
            }
        }
        self.record_allowed(subject, lists);
    }

    /// Adds to each list whether an empty value, or another case, passes too.
    fn record_allowed(&mut self, subject: &mut Experiment, lists: BTreeMap<Id, Vec<SmolStr>>) {
        let is_text = |id: Id| holds_text(subject, id);
        let nothing = lists.keys().map(|&id| (id, Some(if is_text(id) { "".into() } else { 0.into() })));
        let swapped = lists.iter().filter(|(id, _)| is_text(**id)).filter_map(|(&id, values)| {
            let swapped = values.iter().map(|value| samples::swap_case(value));
            let unlisted = swapped.into_iter().find(|text| values.iter().all(|value| value != text))?;
            Some((id, Some(unlisted.into())))
        });
        let nothing = Vec::from_iter(nothing);
        let swapped = Vec::from_iter(swapped);
        let nothing = self.try_values(subject, nothing);
        let swapped = self.try_values(subject, swapped);
        for (id, mut values) in lists {
            let is_text = holds_text(subject, id);
            let empty = SmolStr::from(if is_text { "" } else { "0" });
            // Without a verdict, the more generous reading cannot cause a false error.
            if nothing.get(&id).is_none_or(Vec::is_empty) && !values.contains(&empty) {
                values.push(empty);
            }
            let ignores_case = is_text && swapped.get(&id).is_none_or(Vec::is_empty);
            subject.facts[id].allowed = Some(Allowed { values, ignores_case });
        }
    }

    fn find_ranges(&mut self, subject: &mut Experiment, numbers: &[Id], [low, high]: [&Accepted; 2]) {
        let mut ranges: BTreeMap<Id, Range> = BTreeMap::new();
        for &id in numbers {
            let stated = |verdicts: &Accepted| match &verdicts.get(&id)?[..] {
                [] => Some(Range::default()),
                [diagnostic] => error_texts::range(diagnostic),
                _ => None,
            };
            if let (Some(low), Some(high)) = (stated(low), stated(high)) {
                let range = Range { min: low.min, max: high.max };
                if range != Range::default() {
                    ranges.insert(id, range);
                    let first = range.min.unwrap_or(1.0).max(1.0).min(range.max.unwrap_or(f64::MAX));
                    let second = if range.contains(first + 1.0) { first + 1.0 } else { first - 1.0 };
                    let texts = [first, second].map(|number| SmolStr::from(number.to_string()));
                    subject.samples[id] = samples::pair(&subject.shape.nodes[id], &[&texts[0], &texts[1]]);
                }
            }
        }
        // These two often stand for "off" or "no limit", outside the stated range.
        for special in [0, -1] {
            let outside = ranges.iter().filter(|(_, range)| !range.contains(f64::from(special)));
            let trials: Vec<_> = outside.map(|(&id, _)| (id, Some(special.into()))).collect();
            let verdicts = self.try_values(subject, trials.clone());
            for (id, _) in trials {
                if verdicts.get(&id).is_none_or(Vec::is_empty) {
                    ranges.remove(&id);
                }
            }
        }
        for (id, range) in ranges {
            subject.facts[id].range = Some(range);
        }
    }

    /// With many members set at once, a diagnostic may have been about another one than it names.
    fn confirm_alone(&mut self, subject: &mut Experiment) {
        for id in 0..subject.facts.len() {
            if let Some(allowed) = subject.facts[id].allowed.clone() {
                let is_text = holds_text(subject, id);
                let bogus = if is_text { BOGUS.into() } else { TOO_LOW.into() };
                let listed =
                    self.sole_diagnostic(subject, id, bogus).and_then(|text| error_texts::allowed_values(&text));
                if !listed.is_some_and(|(values, _)| values.iter().all(|value| allowed.values.contains(value))) {
                    subject.facts[id].allowed = None;
                }
            }
            if let Some(range) = subject.facts[id].range {
                let outside = range.min.map_or(TOO_HIGH, |_| TOO_LOW);
                let stated =
                    self.sole_diagnostic(subject, id, outside.into()).and_then(|text| error_texts::range(&text));
                if !stated.is_some_and(|stated| {
                    if range.min.is_some() { stated.min == range.min } else { stated.max == range.max }
                }) {
                    subject.facts[id].range = None;
                }
            }
        }
    }

    fn sole_diagnostic(&mut self, subject: &mut Experiment, id: Id, scalar: Wire) -> Option<String> {
        let diagnostics = self.try_values(subject, vec![(id, Some(scalar))]).remove(&id)?;
        <[String; 1]>::try_from(diagnostics).ok().map(|[diagnostic]| diagnostic)
    }

    /// Finds, for each text that is checked somehow, a kind of text that passes.
    fn choose_samples(&mut self, subject: &mut Experiment, verdicts: &Accepted) {
        let is_picky = |(id, diagnostics): &(&Id, &Vec<String>)| {
            holds_text(subject, **id)
                && !diagnostics.is_empty()
                && diagnostics.iter().all(|text| error_texts::allowed_values(text).is_none())
        };
        let mut picky: Vec<Id> = verdicts.iter().filter(is_picky).map(|(id, _)| *id).collect();
        let guessed = self.try_values(subject, picky.iter().map(|&id| (id, None)).collect());
        picky.retain(|id| guessed.get(id).is_some_and(|diagnostics| !diagnostics.is_empty()));
        for kind in samples::KINDS_OF_TEXT {
            let trials = picky.iter().map(|&id| (id, Some(kind[0].into()))).collect();
            for (id, diagnostics) in self.try_values(subject, trials) {
                if diagnostics.is_empty() {
                    let node = &subject.shape.nodes[id];
                    subject.samples[id] = kind.map(|text| samples::holding(node, text.into()));
                    picky.retain(|other| *other != id);
                }
            }
        }
    }
}
