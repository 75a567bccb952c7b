//! Refactors. Each looks at the cursor, and offers an edit where it applies.
//!
//! Start with [`refactors`], and then read a small one such as `fill_required.rs`.

mod count_to_for_each;
mod extract;
mod fill_required;
mod import_resource;
mod infer_type;
mod inline_local;
mod json_heredoc;
mod providers;
mod same_plan;
mod type_dynamic_block;

use std::sync::Arc;

pub(super) use self::import_resource::identify;
pub(super) use self::infer_type::fitted;
use super::Cursor;
use super::names::names_a_managed_resource;
use super::reach::check_unshared;
use crate::config::FileKind;
use crate::diagnostic::Edit;
use crate::syntax::Expr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionKind {
    Extract,
    Inline,
    Rewrite,
}

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// Or else the reason why it is refused.
    pub edits: Result<Vec<Edit>, String>,
    /// The edits may change the plan, so they must not be applied before [`Action::tried`] has run.
    pub needs_a_trial: bool,
}

impl Action {
    fn new(kind: ActionKind, title: impl Into<String>, edits: Result<Vec<Edit>, String>) -> Action {
        Action { title: title.into(), kind, edits, needs_a_trial: false }
    }

    /// Refuses the edits if they need a trial and fail it. That takes two whole runs of each root.
    pub fn tried(self, cursor: &Cursor) -> Action {
        if !self.needs_a_trial {
            return self;
        }
        let edits = self.edits.and_then(|edits| same_plan::keeping_the_plan(cursor, edits));
        Action { edits, needs_a_trial: false, ..self }
    }
}

const FINDERS: &[fn(&Cursor) -> Option<Action>] = &[
    fill_required::fill_required,
    count_to_for_each::count_to_for_each,
    json_heredoc::json_heredoc,
    infer_type::infer_type,
    type_dynamic_block::type_dynamic_block,
    providers::consul::keep_outside_edits,
    providers::template::to_templatefile,
    import_resource::import_resource,
    extract::to_local,
    extract::to_variable,
    inline_local::inline_local,
];

pub fn refactors(cursor: &Cursor) -> Vec<Action> {
    if cursor.file.kind != FileKind::Configuration || cursor.file.syntax.body.json {
        return Vec::new();
    }
    let checked = |action: Action| {
        let edits = action.edits.and_then(|edits| {
            check_unshared(cursor.snapshot, &edits)?;
            check_not_overridden(cursor)?;
            Ok(edits)
        });
        Action { edits, ..action }
    };
    FINDERS.iter().filter_map(|finder| finder(cursor)).map(checked).collect()
}

/// A refactor sees one block, and a block that it adds to an override file would have no base.
fn check_not_overridden(cursor: &Cursor) -> Result<(), String> {
    let blocks = cursor.blocks();
    let Some(block) = blocks.first() else { return Ok(()) };
    let is_as_written = cursor.module.blocks.iter().any(|merged| Arc::ptr_eq(merged, block));
    if cursor.file.is_override() || !is_as_written && cursor.module.files.iter().any(|file| file.is_override()) {
        return Err("This block is merged with another by an override file.".into());
    }
    Ok(())
}

/// A data source that names a managed resource waits for that one's changes, unless a local stands between.
fn check_read_keeps_its_time(place: &Cursor, moved: &Expr) -> Result<(), String> {
    let is_in_data_source = place.blocks().first().is_some_and(|block| block.kind.text == "data");
    if is_in_data_source && names_a_managed_resource(moved) {
        return Err("A data source waits for the resources that it names, but not for those behind a local.".into());
    }
    Ok(())
}
