//! Rules about tfsight itself: its settings, its limits and its failures.
//!
//! Start with `limit.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod internal_error;
pub mod invalid_knowledge;
pub mod invalid_settings;
pub mod limit;
pub mod missing_schema;
pub mod provider_unavailable;

pub static RULES: &[&super::Rule] = &[
    &internal_error::RULE,
    &invalid_knowledge::RULE,
    &invalid_settings::RULE,
    &limit::RULE,
    &missing_schema::RULE,
    &provider_unavailable::RULE,
];
