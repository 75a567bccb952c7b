//! The plan, block by block: lenses with the effect since the last commit, and instances on hover.

use std::path::Path;
use std::sync::Arc;

use super::Cursor;
use super::lenses::{Lens, LensAction};
use super::markup::{Part, code};
use crate::address::Name;
use crate::config::{FileKind, header};
use crate::plan::render::{counted, text};
use crate::plan::{Action, Change, tally};
use crate::syntax::Span;
use crate::workspace::EditEffect;

const MAX_INSTANCES_SHOWN: usize = 3;
const MAX_ADDRESSES_LISTED: usize = 20;

/// The resources and calls that the file declares, with their headers.
fn planned_blocks(cursor: &Cursor) -> Vec<(Name, Span)> {
    let resources =
        cursor.module.managed_resources().map(|resource| (Name::Resource(resource.name.clone()), &resource.block));
    let calls = cursor.module.calls.iter().map(|(name, call)| (Name::Module(name.clone()), &call.block));
    let blocks = resources.chain(calls).map(|(name, block)| (name, header(block)));
    blocks
        .filter(|(_, span)| cursor.file.kind == FileKind::Configuration && span.file == cursor.file.syntax.id)
        .collect()
}

fn effects(cursor: &Cursor) -> impl Iterator<Item = Arc<EditEffect>> {
    cursor.snapshot.roots_planning(&cursor.module.dir).into_iter().filter_map(|root| cursor.snapshot.effect_on(&root))
}

/// Gives `None` for the module itself.
fn root_name(cursor: &Cursor, root: &Path) -> Option<String> {
    (root != cursor.module.dir).then(|| cursor.snapshot.name_of_root(root))
}

pub fn lenses(cursor: &Cursor) -> Vec<Lens> {
    let blocks = planned_blocks(cursor);
    if blocks.is_empty() {
        return Vec::new();
    }
    let effects: Vec<_> = effects(cursor).take_while(|effect| effect.is_since_a_commit()).collect();
    let mut lenses = Vec::new();
    for (name, span) in blocks {
        let lens = |title: String, effect: &EditEffect| Lens {
            span,
            title,
            action: LensAction::ShowPreview(effect.root.clone()),
        };
        let before = lenses.len();
        for effect in &effects {
            let addresses = effect.addresses_of(&cursor.module.dir, &name);
            let counts = tally(effect.changes_within(&addresses).into_iter());
            let summary = match (counts.is_empty(), effect.is_undecided(&addresses)) {
                (true, false) => continue,
                (true, true) => "undecided".to_owned(),
                (false, true) => format!("{counts}, partly undecided"),
                (false, false) => counts,
            };
            lenses.push(lens(
                root_name(cursor, &effect.root).map_or(summary.clone(), |root| format!("{root}: {summary}")),
                effect,
            ));
        }
        if lenses.len() == before {
            lenses.extend(effects.first().map(|effect| lens("no changes".to_owned(), effect)));
        }
    }
    lenses
}

/// What the plan does to the instances of the block whose header is at `span`, for a hover.
pub(super) fn instances(cursor: &Cursor, span: Span) -> Vec<Part> {
    let Some((name, _)) = planned_blocks(cursor).into_iter().find(|(_, header)| *header == span) else {
        return Vec::new();
    };
    let mut parts = Vec::new();
    let mut left = MAX_INSTANCES_SHOWN;
    for effect in effects(cursor) {
        let mut changes = effect.changes_within(&effect.addresses_of(&cursor.module.dir, &name));
        changes.sort_by_key(|change| !change.is_notable());
        let count = changes.iter().filter(|change| change.after.is_some()).count();
        if changes.is_empty() {
            continue;
        }
        let place = root_name(cursor, &effect.root).map(|root| format!(" in {}", code(root))).unwrap_or_default();
        let counts =
            Some(tally(changes.iter().copied())).filter(|counts| effect.is_since_a_commit() && !counts.is_empty());
        let since = counts.map(|counts| format!("; since the last commit, {counts}")).unwrap_or_default();
        parts.push(Part::Prose(format!("**{}**{place}{since}.", counted(count, "instance"))));
        if matches!(name, Name::Module(_)) {
            let lines = changes.iter().take(MAX_ADDRESSES_LISTED).map(|change| format!("{}\n", change.address));
            parts.push(Part::Preformatted(
                lines.chain((changes.len() > MAX_ADDRESSES_LISTED).then(|| "…".to_owned())).collect(),
            ));
            left = left.saturating_sub(1);
        } else {
            changes.truncate(left);
            left -= changes.len();
            parts.extend(
                changes.into_iter().enumerate().flat_map(|(position, change)| shown(change, &effect, position == 0)),
            );
        }
        if left == 0 {
            break;
        }
    }
    parts
}

fn shown(change: &Change, effect: &EditEffect, is_first: bool) -> impl Iterator<Item = Part> + use<> {
    let is_edited = effect.is_since_a_commit() && (change.is_modification() || change.action == Action::Delete);
    let edit = is_edited.then(|| Part::Preformatted(text::change(change)));
    let value = if !is_edited || is_first {
        change.after.as_ref().map(|_| Part::Code(format!("# {}\n{}", change.address, text::instance(change))))
    } else {
        None
    };
    edit.into_iter().chain(value)
}
