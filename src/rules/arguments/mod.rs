//! Rules that hold a block's arguments against a schema, a provider or a service.
//!
//! Start with `unknown_type.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod argument_limit;
pub mod argument_type;
pub mod block_count;
pub mod computed_attribute_set;
pub mod duplicate_tag;
pub mod ephemeral_argument;
pub mod helm_set;
pub mod invalid_container;
pub mod invalid_value;
pub mod missing_argument;
pub mod missing_companion;
pub mod null_argument;
pub mod provider_validation;
pub mod service_constraint;
pub mod unknown_argument;
pub mod unknown_type;
pub mod wrong_identifier;

pub static RULES: &[&super::Rule] = &[
    &argument_limit::RULE,
    &argument_type::RULE,
    &block_count::RULE,
    &computed_attribute_set::RULE,
    &duplicate_tag::RULE,
    &ephemeral_argument::RULE,
    &helm_set::RULE,
    &invalid_container::RULE,
    &invalid_value::RULE,
    &missing_argument::RULE,
    &missing_companion::RULE,
    &null_argument::RULE,
    &provider_validation::RULE,
    &service_constraint::RULE,
    &unknown_argument::RULE,
    &unknown_type::RULE,
    &wrong_identifier::RULE,
];
