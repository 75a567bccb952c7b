//! What several rules share. Most of it adds methods to [`super::Context`].
//!
//! Start with `eval_errors.rs`, which shares the errors of a run out among the rules.

pub mod bodies;
pub mod constants;
pub mod declared_types;
pub mod edits;
pub mod eval_errors;
pub mod given_values;
pub mod inference;
pub mod instances;
mod json_edits;
mod json_text;
mod knowledge;
pub mod limited;
mod suggestions;
pub mod templates;
pub mod validations;
pub mod versions;
