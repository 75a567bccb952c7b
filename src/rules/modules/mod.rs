//! Rules about module calls, and the inputs and outputs that pass through them.
//!
//! Start with `failed_condition.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod dropped_attribute;
pub mod failed_condition;
pub mod impossible_validation;
pub mod invalid_provider;
pub mod invalid_unit;
pub mod module_source;
pub mod sensitive_output;
pub mod undeclared_input;
pub mod unread_key;

pub static RULES: &[&super::Rule] = &[
    &dropped_attribute::RULE,
    &failed_condition::RULE,
    &impossible_validation::RULE,
    &invalid_provider::RULE,
    &invalid_unit::RULE,
    &module_source::RULE,
    &sensitive_output::RULE,
    &undeclared_input::RULE,
    &unread_key::RULE,
];
