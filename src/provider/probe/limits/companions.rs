//! The members that must be set together, and the groups of which one must be set.

use std::sync::LazyLock;

use regex::Regex;
use smol_str::SmolStr;

use super::error_texts::pattern;
use crate::provider::probe::experiment::Experiment;
use crate::provider::probe::shape::{Id, Members};
use crate::schema::limits::Limit;

/// Any two members differ in a bit of their positions. So a round for each bit and each of its values sets any
/// member once without any other.
pub fn probe(subject: &mut Experiment, body: &mut Limit) {
    let settable = subject.shape.select(|node| node.is_settable());
    let (leaves, containers): (Vec<Id>, Vec<Id>) = settable.iter().partition(|&&id| subject.shape.nodes[id].is_leaf());
    let mut rounds = vec![Vec::new()];
    for depth in 1..=containers.iter().map(|&id| subject.shape.nodes[id].path.len()).max().unwrap_or(0) {
        rounds.push(containers.iter().copied().filter(|&id| subject.shape.nodes[id].path.len() == depth).collect());
    }
    for bit in 0..usize::BITS - subject.shape.nodes.len().min(64).leading_zeros() {
        rounds.extend([0, 1].map(|value| leaves.iter().copied().filter(|id| id >> bit & 1 == value).collect()));
    }
    for members in rounds {
        let mut config = vec![None; subject.shape.nodes.len()];
        for id in members.iter().flat_map(|&id| subject.shape.lineage(id)) {
            config[id] = Some(subject.samples[id][0].clone());
        }
        for error in subject.validate(&config).unwrap_or_default() {
            record(&subject.shape, &error.text(), body);
        }
    }
}

/// Only what concerns the members of one body is kept.
fn record(shape: &Members, message: &str, body: &mut Limit) -> Option<()> {
    static GROUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#""([^"]+)": (one|all) of `([^`]+)` must be specified|one of these attributes must be configured: \[(.+)\]"#,
        )
    });
    let found = GROUP.captures(message)?;
    let member = |path: &str| shape.named_by(path).map(|id| &shape.nodes[id]);
    let group: Vec<_> = found.get(3).or(found.get(4))?.as_str().split(',').map(member).collect::<Option<_>>()?;
    let subject = found.get(1).map_or(Some(group[0]), |path| member(path.as_str()))?;
    if group.iter().any(|node| node.parent != subject.parent) {
        return None;
    }
    let names = group.iter().map(|node| node.name().clone());
    if found.get(2).is_some_and(|word| word.as_str() == "all") {
        body.at_mut(&subject.path).needs = names.filter(|name| name != subject.name()).collect();
        return Some(());
    }
    let names: Vec<SmolStr> = names.collect();
    let groups = &mut body.at_mut(&subject.path[..subject.path.len() - 1]).one_of;
    if let Err(position) = groups.binary_search(&names) {
        groups.insert(position, names);
    }
    Some(())
}
