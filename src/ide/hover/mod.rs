//! Hover: the answer first, then who decides it, when it is known and where it came from.
//!
//! Start with [`hover`].

mod arguments;
mod blocks;
mod expressions;
pub(super) mod facts;
mod knowledge;
mod limits;
mod policies;
mod samples;

pub(super) use samples::short_type;

use super::Cursor;
use super::markup::Part;
use crate::syntax::Span;

pub struct Hover {
    pub span: Span,
    pub parts: Vec<Part>,
}

type Finder = fn(&Cursor) -> Option<Hover>;

/// The first to find something gives the answer.
const FINDERS: &[Finder] = &[
    arguments::backend_member,
    blocks::header,
    arguments::argument_name,
    arguments::typed_key,
    policies::policy_name,
    expressions::function_name,
    expressions::loop_name,
    expressions::expression,
];

/// Each adds what it knows to the answer, whose span says what the hover is about.
const NOTES: &[fn(&Cursor, Span) -> Vec<Part>] = &[
    limits::of_argument,
    knowledge::of_block,
    knowledge::twins,
    super::plan::instances,
    super::other_roots::assumption,
];

pub fn hover(cursor: &Cursor) -> Option<Hover> {
    let mut hover = FINDERS.iter().find_map(|finder| finder(cursor))?;
    hover.parts.extend(NOTES.iter().flat_map(|note| note(cursor, hover.span)));
    // Links go last, whoever added them.
    hover.parts.sort_by_key(|part| matches!(part, Part::Link { .. }));
    Some(hover).filter(|hover| !hover.parts.is_empty())
}
