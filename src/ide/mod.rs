//! What an editor asks, answered in offsets and plain structs.
//!
//! Start with [`Cursor`], which each feature is given. `definition.rs` is a small feature.

pub mod actions;
mod backends;
pub mod call_hierarchy;
pub mod completion;
mod cursor;
pub mod definition;
mod destinations;
mod edit;
#[cfg(any(test, fuzzing))]
pub mod every_feature;
mod expected;
pub mod highlighting;
pub mod hover;
pub mod inlay_hints;
mod json_place;
pub mod lenses;
pub mod links;
mod lookup;
pub mod markup;
mod names;
mod occurrences;
pub mod other_languages;
mod other_roots;
pub mod outline;
pub mod plan;
mod policies;
pub mod ranges;
mod reach;
pub mod references;
pub mod rename;
pub mod restructure;
mod scopes;
mod shape;
pub mod signature;
mod snippets;

#[cfg(test)]
mod tests;
mod values;

pub use cursor::Cursor;
