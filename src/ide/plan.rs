//! The plan, block by block: lenses with the effect since the last commit, and instances on hover.

use std::sync::Arc;

use rayon::prelude::*;

use super::Cursor;
use super::lenses::{Lens, LensAction};
use super::markup::{Part, code};
use crate::address::Name;
use crate::config::{FileKind, header};
use crate::plan::render::{counted, text};
use crate::plan::{Change, tally};
use crate::syntax::Span;
use crate::workspace::EditEffect;

/// A hover shows this much of one instance, and leaves the rest to the preview.
const MAX_LINES: usize = 12;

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

/// What one root's plan does to the instances of a block.
struct InRoot<'e> {
    effect: &'e EditEffect,
    changes: Vec<&'e Change>,
    is_undecided: bool,
}

impl InRoot<'_> {
    fn is_affected(&self) -> bool {
        self.effect.is_since_a_commit() && (self.is_undecided || self.changes.iter().any(|change| change.is_notable()))
    }
}

fn in_roots<'e>(cursor: &Cursor, effects: &'e [Arc<EditEffect>], name: &Name) -> Vec<InRoot<'e>> {
    let in_root = |effect: &'e Arc<EditEffect>| {
        let addresses = effect.addresses_of(&cursor.module.dir, name);
        InRoot { effect, changes: effect.changes_within(&addresses), is_undecided: effect.is_undecided(&addresses) }
    };
    effects.iter().map(in_root).collect()
}

/// "12 roots", or the name of the only one. It gives `None` for the module itself.
fn name_of_roots(cursor: &Cursor, roots: &[InRoot]) -> Option<String> {
    match roots {
        [only] if only.effect.root == cursor.module.dir => None,
        [only] => Some(cursor.snapshot.name_of_root(&only.effect.root)),
        _ => Some(counted(roots.len(), "root")),
    }
}

fn summary(roots: &[InRoot]) -> String {
    let counts = tally(roots.iter().flat_map(|root| root.changes.iter().copied()));
    match (counts.is_empty(), roots.iter().any(|root| root.is_undecided)) {
        (true, false) => "no changes".to_owned(),
        (true, true) => "undecided".to_owned(),
        (false, true) => format!("{counts}, partly undecided"),
        (false, false) => counts,
    }
}

/// One lens for each block, which sums up all the roots that call the module.
pub fn lenses(cursor: &Cursor) -> Vec<Lens> {
    let blocks = planned_blocks(cursor);
    if blocks.is_empty() || cursor.snapshot.last_commit_of(&cursor.module.dir).is_none() {
        return Vec::new();
    }
    let dirs = cursor.snapshot.roots_planning(&cursor.module.dir);
    let snapshot = cursor.snapshot;
    let file = cursor.span(0, cursor.text().len());
    let mut effects: Vec<_> = dirs.par_iter().filter_map(|root| snapshot.effect_on(root, Some(file))).collect();
    effects.retain(|effect| effect.is_since_a_commit());
    let Some(nearest) = effects.first() else { return Vec::new() };
    let lens = |(name, span): (Name, Span)| {
        let mut affected = in_roots(cursor, &effects, &name);
        affected.retain(InRoot::is_affected);
        let action = match &affected[..] {
            [] => LensAction::Preview(nearest.root.clone()),
            [only] => LensAction::Preview(only.effect.root.clone()),
            _ => LensAction::PreviewOfEveryRoot(cursor.module.dir.clone()),
        };
        let title = match name_of_roots(cursor, &affected) {
            Some(roots) if !affected.is_empty() => format!("{roots}: {}", summary(&affected)),
            _ => summary(&affected),
        };
        Lens { span, title, action }
    };
    blocks.into_iter().map(lens).collect()
}

/// What the plan does to the instances of the block whose header is at `span`, for a hover.
pub(super) fn instances(cursor: &Cursor, span: Span) -> Vec<Part> {
    let Some((name, _)) = planned_blocks(cursor).into_iter().find(|(_, header)| *header == span) else {
        return Vec::new();
    };
    let snapshot = cursor.snapshot;
    let dirs = snapshot.roots_planning(&cursor.module.dir);
    let effects: Vec<_> = dirs.par_iter().filter_map(|root| snapshot.effect_on(root, Some(span))).collect();
    let mut roots = in_roots(cursor, &effects, &name);
    roots.retain(|root| !root.changes.is_empty());
    let all = || roots.iter().flat_map(|root| root.changes.iter().map(|change| (*change, root.effect)));
    let gravest = all().min_by_key(|(change, _)| (!change.action.destroys(), !change.is_notable()));
    let Some((change, effect)) = gravest else { return Vec::new() };

    let count = counted(all().filter(|(change, _)| change.after.is_some()).count(), "instance");
    let place = match name_of_roots(cursor, &roots) {
        Some(name) if roots.len() == 1 => format!(" in {}", code(name)),
        name => name.map(|name| format!(" in {name}")).unwrap_or_default(),
    };
    let is_edited = effect.is_since_a_commit() && change.is_notable();
    let since = if is_edited { format!("; since the last commit, {}", summary(&roots)) } else { String::new() };
    let is_list = matches!(name, Name::Module(_)) && !change.is_of_a_call();
    let is_diff = is_edited && (change.is_modification() || change.after.is_none());
    let text = match (is_list, is_diff) {
        (true, _) => roots[0].changes.iter().map(|change| format!("{}\n", change.address)).collect(),
        (_, true) => text::change(change),
        _ => format!("# {}\n{}", change.address, text::instance(change)),
    };
    let mut lines: Vec<&str> = text.lines().collect();
    let has_more = lines.len() > MAX_LINES || roots.len() > 1 || !is_list && all().count() > 1;
    if lines.len() > MAX_LINES {
        lines.splice(MAX_LINES.., ["…"]);
    }
    let shown = if is_list || is_diff { Part::Preformatted(lines.join("\n")) } else { Part::Code(lines.join("\n")) };
    let rest = has_more.then(|| Part::Prose("The preview has the rest.".into()));
    [Part::Prose(format!("**{count}**{place}{since}.")), shown].into_iter().chain(rest).collect()
}
