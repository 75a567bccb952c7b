//! Refactors. Each looks at the cursor, and offers an edit where it applies.

mod count_to_for_each;
mod extract;
mod fill_required;
mod inline_local;
mod json_heredoc;

use super::Cursor;
use crate::config::FileKind;
use crate::rules::Edit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionKind {
    Extract,
    Inline,
    Rewrite,
}

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub edits: Vec<Edit>,
}

const FINDERS: &[fn(&Cursor) -> Option<Action>] = &[
    fill_required::fill_required,
    count_to_for_each::count_to_for_each,
    json_heredoc::json_heredoc,
    extract::to_local,
    extract::to_variable,
    inline_local::inline_local,
];

pub fn refactors(cursor: &Cursor) -> Vec<Action> {
    if cursor.file.kind != FileKind::Configuration || cursor.file.syntax.body.json {
        return Vec::new();
    }
    FINDERS.iter().filter_map(|finder| finder(cursor)).collect()
}
