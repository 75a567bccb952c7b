//! Refactors. Each looks at the cursor, and offers an edit where it applies.

mod count_to_for_each;
mod extract;
mod fill_required;
mod import_resource;
mod infer_type;
mod inline_local;
mod json_heredoc;
mod keep_outside_edits;
mod template_file;
mod type_dynamic_block;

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
    infer_type::infer_type,
    type_dynamic_block::type_dynamic_block,
    keep_outside_edits::keep_outside_edits,
    template_file::to_templatefile,
    import_resource::import_resource,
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
