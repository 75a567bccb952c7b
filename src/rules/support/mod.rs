//! What several rules share. Most of it adds methods to [`super::Context`].

pub mod bodies;
pub mod declared_types;
mod edits;
pub mod eval_errors;
pub mod inference;
pub mod templates;
