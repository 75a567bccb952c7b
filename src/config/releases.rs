//! Which releases of Terraform a module's `required_version` allows.

use std::sync::Arc;

use semver::Version;

use super::declarations::text;
use crate::schema::Constraint;
use crate::syntax::Block;

fn constraints(settings: &[Arc<Block>]) -> Vec<Constraint> {
    settings.iter().filter_map(|block| Constraint::parse(&text(&block.body, "required_version")?).ok()).collect()
}

fn plausible() -> impl DoubleEndedIterator<Item = Version> {
    let minors = (0..2).flat_map(|major| (0..30).map(move |minor| (major, minor)));
    minors.flat_map(|(major, minor)| (0..32).map(move |patch| Version::new(major, minor, patch)))
}

/// The first version that meets every constraint: one that a constraint pins, or else one of `releases`.
pub fn first_allowed(constraints: &[Constraint], releases: impl Iterator<Item = Version>) -> Option<Version> {
    let pinned = constraints.iter().filter_map(|constraint| constraint.pinned().cloned());
    pinned.chain(releases).find(|release| constraints.iter().all(|constraint| constraint.allows(release)))
}

/// The newest release that every `required_version` allows. Absent if they allow none that is plausible.
pub(super) fn newest_allowed(settings: &[Arc<Block>]) -> Option<Version> {
    first_allowed(&constraints(settings), plausible().rev())
}

/// The oldest such release. Absent if they set no lower bound.
pub(super) fn oldest_allowed(settings: &[Arc<Block>]) -> Option<Version> {
    first_allowed(&constraints(settings), plausible()).filter(|oldest| *oldest != Version::new(0, 0, 0))
}
