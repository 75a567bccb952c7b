//! Reports what the edits since the last commit destroy, on the lines that do it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::config::{FileKind, ModuleOrigin, header};
use crate::diagnostic::Diagnostic;
use crate::plan::{Change, likely_moves};
use crate::rules::{DestructiveEdit, MovedBlocks, WorkspaceEvent, check_event};
use crate::syntax::{Block, Span};
use crate::workspace::previews::{CauseFinder, block_at};
use crate::workspace::{Snapshot, path_of};

impl Snapshot {
    pub fn destructive_edits(&self, root: &Path) -> Vec<Diagnostic> {
        let Some(effect) = self.effect_on(root, None) else { return Vec::new() };
        // Half-typed text is no edit yet.
        let is_whole = effect.tree.modules().all(|(_, module)| module.is_intact());
        if !is_whole {
            return Vec::new();
        }
        let Some(earlier) = &effect.earlier else { return Vec::new() };
        let Some(finder) = CauseFinder::new(self, root, &effect.plan, &effect.run, &effect.tree, earlier) else {
            return Vec::new();
        };
        let moves = likely_moves(&effect.plan);
        let mut by_place: BTreeMap<Span, Vec<&Change>> = BTreeMap::new();
        let mut offers: BTreeMap<Span, (&Block, Vec<_>)> = BTreeMap::new();
        for change in effect.plan.notable_changes().filter(|change| change.action.destroys()) {
            let offer = moves
                .get(&change.address)
                .and_then(|likely| Some((likely, block_at(&effect.tree, &likely.within.call_names(), &likely.to)?)));
            let Some(place) = offer.map(|(_, block)| header(block)).or_else(|| finder.cause_of(change)) else {
                continue;
            };
            by_place.entry(place).or_default().push(change);
            if let Some((likely, block)) = offer {
                let statements = &mut offers.entry(place).or_insert((block, Vec::new())).1;
                let statement = (likely.from.clone(), likely.to.clone());
                if !statements.contains(&statement) {
                    statements.push(statement);
                }
            }
        }
        by_place.retain(|place, _| self.origin_of(&path_of(place.file)) == ModuleOrigin::Local);
        let report = |(place, changes): (Span, Vec<&Change>)| {
            let path = path_of(place.file);
            let elsewhere =
                pathdiff::diff_paths(root, path.parent().unwrap_or(root)).filter(|way| !way.as_os_str().is_empty());
            // A Stack has no `moved` blocks.
            let offer = if FileKind::of(&path) == FileKind::Configuration { offers.get(&place) } else { None };
            let offer = offer.map(|(block, moves)| MovedBlocks { file: self.source(&path), after: block.span, moves });
            check_event(&WorkspaceEvent::DestructiveEdit(DestructiveEdit {
                place,
                changes: &changes,
                root: elsewhere.as_deref(),
                offer,
            }))
        };
        by_place.into_iter().flat_map(report).collect()
    }
}
