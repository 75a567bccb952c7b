//! Which releases of Terraform a module's `required_version` allows.

use std::sync::Arc;

use semver::Version;

use super::declarations::text;
use crate::schema::Constraint;
use crate::syntax::Block;

/// The newest release that every `required_version` allows. Absent if they allow none that is plausible.
pub(super) fn newest_allowed(blocks: &[Arc<Block>]) -> Option<Version> {
    let settings = blocks.iter().filter(|block| block.kind.text == "terraform");
    let constraints: Vec<Constraint> =
        settings.filter_map(|block| Constraint::parse(&text(&block.body, "required_version")?).ok()).collect();
    let minors = (0..2).rev().flat_map(|major| (0..30).rev().map(move |minor| (major, minor)));
    let plausible = minors.flat_map(|(major, minor)| (0..32).rev().map(move |patch| Version::new(major, minor, patch)));
    let pinned = constraints.iter().filter_map(|constraint| constraint.pinned().cloned());
    pinned.chain(plausible).find(|release| constraints.iter().all(|constraint| constraint.allows(release)))
}
