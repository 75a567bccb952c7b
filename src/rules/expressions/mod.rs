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

pub static RULES: &[&super::Rule] = &[
    &default_never_applies::RULE,
    &duplicate_key::RULE,
    &impossible_comparison::RULE,
    &invalid_expression::RULE,
    &invalid_lookup::RULE,
    &lookup_never_hits::RULE,
    &lookup_on_iterator::RULE,
    &missing_file::RULE,
    &wrong_iterator::RULE,
];
