//! Rules about operators and functions that fail, or that do not do what they seem to.
//!
//! Start with `missing_file.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod default_never_applies;
pub mod duplicate_key;
pub mod impossible_comparison;
pub mod invalid_expression;
pub mod invalid_lookup;
pub mod lookup_never_hits;
pub mod lookup_on_iterator;
pub mod missing_file;
pub mod wrong_iterator;
