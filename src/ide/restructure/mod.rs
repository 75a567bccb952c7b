//! Refactors that change more than one module, or a module's interface, and keep the plan.
//!
//! [`offers`] is cheap, and only says what can be tried at the cursor. [`perform`] writes the edits and has the
//! preview check them. Start there, and then read `into_module.rs`.

mod check;
mod conversion;
mod crossing;
mod inline;
mod into_module;
mod mentions;
mod other_root;
mod providers;
mod selection;
mod statements;
mod text;
mod typed_lookups;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::selection::Selection;
use super::Cursor;
use super::actions::ActionKind;
use super::reach::check_unshared;
use crate::config::{FileKind, ModuleOrigin};
use crate::diagnostic::Edit;

/// So many destinations get an action each. Further ones share one, which asks.
const MAX_DESTINATIONS_OFFERED: usize = 3;

/// Where a destination is absent, the user has yet to choose among [`destinations`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "refactor", rename_all = "camelCase")]
pub enum Refactor {
    ExtractModule { name: Option<String> },
    MoveIntoModule { call: Option<String> },
    InlineModule,
    MoveToRoot { to: Option<PathBuf> },
    TypeLookups,
}

pub struct Offer {
    pub title: String,
    pub kind: ActionKind,
    pub refactor: Refactor,
}

pub struct Rewrite {
    /// Some may be for files that do not exist yet.
    pub edits: Vec<Edit>,
    /// What the user has to know or do next, in sentences.
    pub notice: String,
}

/// Why a refactor is not done, in sentences.
type Refusal = String;

pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    let is_editable = cursor.file.kind == FileKind::Configuration
        && !cursor.file.syntax.body.json
        && cursor.module.origin == ModuleOrigin::Local;
    if !is_editable {
        return Vec::new();
    }
    let mut offers = Vec::new();
    let mut offer = |title: String, kind, refactor| offers.push(Offer { title, kind, refactor });
    if let Some(selection) = Selection::at(cursor) {
        let name = Some(into_module::suggested_name(cursor, &selection));
        offer("Extract to a new module".into(), ActionKind::Extract, Refactor::ExtractModule { name });
        let open_choices = [
            ("Move into another module…", Refactor::MoveIntoModule { call: None }),
            ("Move to another root…", Refactor::MoveToRoot { to: None }),
        ];
        for (title, open) in open_choices {
            let mut nearest = destinations(cursor, &open, MAX_DESTINATIONS_OFFERED + 1);
            if nearest.len() > MAX_DESTINATIONS_OFFERED {
                nearest[MAX_DESTINATIONS_OFFERED] = (title.into(), open);
            }
            for (title, refactor) in nearest {
                offer(title, ActionKind::Rewrite, refactor);
            }
        }
    }
    if let Some((name, _)) = inline::call_at(cursor) {
        offer(format!("Inline `module.{name}`"), ActionKind::Inline, Refactor::InlineModule);
    }
    if let Some((name, _)) = typed_lookups::variable_at(cursor) {
        let title = format!("Replace the lookups on `var.{name}` with a typed object");
        offer(title, ActionKind::Rewrite, Refactor::TypeLookups);
    }
    offers
}

/// The titles of at most `limit` refactors that fill in the destination which `refactor` leaves open.
pub fn destinations(cursor: &Cursor, refactor: &Refactor, limit: usize) -> Vec<(String, Refactor)> {
    let Some(selection) = Selection::at(cursor) else { return Vec::new() };
    match refactor {
        Refactor::MoveIntoModule { call: None } => {
            let into = |call| (format!("Move into `module.{call}`"), Refactor::MoveIntoModule { call: Some(call) });
            // A module that other folders call would be refused.
            let graph = cursor.snapshot.graph_if_built().unwrap_or_default();
            let is_own = |call: &String| {
                cursor
                    .snapshot
                    .child_module(&cursor.module, call)
                    .is_some_and(|child| graph.callers(&child.dir).iter().all(|dir| *dir == cursor.module.dir))
            };
            into_module::possible_calls(cursor, &selection).filter(is_own).take(limit).map(into).collect()
        }
        Refactor::MoveToRoot { to: None } => {
            let to = |dir: PathBuf| {
                let title = format!("Move to the root `{}`", cursor.snapshot.name_of_root(&dir));
                (title, Refactor::MoveToRoot { to: Some(dir) })
            };
            other_root::possible_roots(cursor, &selection, limit).into_iter().map(to).collect()
        }
        _ => Vec::new(),
    }
}

/// Runs every root that the refactor touches, without it and with it.
pub fn perform(cursor: &Cursor, refactor: &Refactor) -> Result<Rewrite, Refusal> {
    check::is_readable(cursor.snapshot, &cursor.module)?;
    let selection =
        || Selection::at(cursor).ok_or("Select the blocks to move, or put the cursor on the header of one.");
    let rewrite = match refactor {
        Refactor::ExtractModule { name } => into_module::extract(cursor, &selection()?, name.as_deref()),
        Refactor::MoveIntoModule { call: Some(call) } => into_module::move_into(cursor, &selection()?, call),
        Refactor::MoveToRoot { to: Some(to) } => other_root::move_to(cursor, &selection()?, to),
        Refactor::MoveIntoModule { call: None } | Refactor::MoveToRoot { to: None } => {
            Err("There is nowhere to move these blocks to.".into())
        }
        Refactor::InlineModule => inline::inline(cursor),
        Refactor::TypeLookups => typed_lookups::type_lookups(cursor),
    }?;
    check_unshared(cursor.snapshot, &rewrite.edits)?;
    Ok(rewrite)
}
