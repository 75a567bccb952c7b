//! Where the old SDK plans other text than was configured, or overlooks a difference in it.

use super::experiment::Experiment;
use super::samples::{self, JSON};
use super::shape::Id;
use crate::provider::wire::Wire;
use crate::schema::Rewrite;

const MIXED_CASE: &str = "Probe A";
const LOOSE_JSON: &str = "{ \"Version\": \"2012-10-17\",\n  \
    \"Statement\": [ { \"Resource\": \"*\", \"Effect\": \"Allow\", \"Action\": \"s3:GetObject\" } ] }";

pub fn probe(subject: &mut Experiment) {
    if subject.legacy != Some(true) {
        return;
    }
    let sample = |subject: &Experiment, id: Id| subject.samples[id][0].as_str().map(str::to_owned);
    let mut texts = subject.shape.select(|node| {
        node.is_settable()
            && node.path[0] != "timeouts"
            && node.attribute.is_some_and(|attribute| !attribute.write_only)
    });
    texts.retain(|&id| sample(subject, id).is_some());
    let is_free = |subject: &Experiment, id: Id| sample(subject, id).as_deref() == Some(samples::PLAIN[0]);
    let mut documents = texts.clone();
    documents.retain(|&id| is_free(subject, id) || sample(subject, id).as_deref() == Some(JSON[0]));

    find_rewrites(subject, texts.clone(), |subject, id| match is_free(subject, id) {
        true => MIXED_CASE.to_owned(),
        false => sample(subject, id).unwrap_or_default(),
    });
    find_rewrites(subject, documents.clone(), |_, _| LOOSE_JSON.to_owned());

    // Only where a real change was seen to count does overlooking this one mean anything.
    let counts = |id: &Id| subject.facts[*id].forces_replacement.is_some();
    documents.retain(counts);
    texts.retain(counts);
    texts.retain(|&id| sample(subject, id).is_some_and(|text| samples::swap_case(&text) != text));
    for id in overlooked(subject, documents, |_, _| [JSON[0].to_owned(), LOOSE_JSON.to_owned()]) {
        subject.facts[id].ignores_json_layout = true;
    }
    let swapped = |subject: &Experiment, id| {
        let text = sample(subject, id).unwrap_or_default();
        [text.clone(), samples::swap_case(&text)]
    };
    for id in overlooked(subject, texts, swapped) {
        subject.facts[id].ignores_case_change = true;
    }
}

fn find_rewrites(subject: &mut Experiment, members: Vec<Id>, text: impl Fn(&Experiment, Id) -> String) {
    subject.explore(members, 8, |subject, group| {
        let mut config = subject.config(group, 0);
        group.iter().for_each(|&id| config[id] = Some(text(subject, id).into()));
        let planned = subject.plan(0, None, &config)?.planned;
        for &id in group {
            let planned = subject.shape.read(&planned, id).and_then(Wire::as_str);
            let given = text(subject, id);
            if let Some(planned) = planned.filter(|planned| *planned != given && !planned.is_empty()) {
                subject.facts[id].rewrite.get_or_insert(classify(&given, planned));
            }
        }
        Ok(())
    });
}

fn classify(given: &str, planned: &str) -> Rewrite {
    [Rewrite::UpperCase, Rewrite::LowerCase, Rewrite::Squashed, Rewrite::CompactJson]
        .into_iter()
        .find(|rewrite| rewrite.apply(given).as_deref() == Some(planned))
        .unwrap_or(Rewrite::Other)
}

/// The members that keep their prior text, given `[prior, configured]`.
fn overlooked(subject: &mut Experiment, members: Vec<Id>, texts: impl Fn(&Experiment, Id) -> [String; 2]) -> Vec<Id> {
    let mut found = Vec::new();
    subject.explore(members, 6, |subject, group| {
        let mut config = subject.config(group, 0);
        let mut prior = subject.state_after(&config);
        for &id in group {
            [prior[id], config[id]] = texts(subject, id).map(|text| Some(text.into()));
        }
        let planned = subject.plan(0, Some(&prior), &config)?.planned;
        let kept = |id: &&Id| subject.shape.read(&planned, **id) == prior[**id].as_ref();
        found.extend(group.iter().filter(kept));
        Ok(())
    });
    // A member may be overlooked whatever it holds, because of another one in the same plan.
    let mut confirmed = Vec::new();
    for id in found.into_iter().take(12) {
        let mut config = subject.config(&[id], 0);
        let mut prior = subject.state_after(&config);
        let [before, after] = texts(subject, id);
        prior[id] = Some(before.into());
        let kept = [after.into(), subject.samples[id][1].clone()].map(|configured| {
            config[id] = Some(configured);
            let outcome = subject.plan(0, Some(&prior), &config).ok()?;
            Some(subject.shape.read(&outcome.planned, id) == prior[id].as_ref())
        });
        if kept == [Some(true), Some(false)] {
            confirmed.push(id);
        }
    }
    confirmed
}
