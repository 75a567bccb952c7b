//! What renaming and the refactors ask about the names of declarations.

use crate::address::{Mention, Mode, Name};
use crate::config::Module;
use crate::eval::free_references;
use crate::syntax::{Expr, Span};

pub(super) fn is_managed(name: &Name) -> bool {
    matches!(name, Name::Resource(resource) if resource.mode == Mode::Managed)
}

pub(super) fn names_a_managed_resource(expr: &Expr) -> bool {
    free_references(expr).into_iter().filter_map(Mention::of).any(|mention| is_managed(&mention.name))
}

/// The whole text of a declaration: its block, or a local with its value.
pub(super) fn span_of(module: &Module, name: &Name) -> Option<Span> {
    match name {
        Name::Local(name) => Some(module.locals.get(name)?.span),
        _ => Some(module.block_of(name)?.span),
    }
}
