//! Rules about the shape of the language: its syntax, its blocks and their own arguments.
//!
//! Start with `duplicate_declaration.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod deprecated;
pub mod duplicate_declaration;
pub mod eager_operand;
pub mod invalid_backend;
pub mod invalid_block;
pub mod invalid_meta_argument;
pub mod other_dialect;
pub mod removed_feature;
pub mod required_version;
pub mod syntax_error;
pub mod unused_declaration;

pub static RULES: &[&super::Rule] = &[
    &deprecated::RULE,
    &duplicate_declaration::RULE,
    &eager_operand::RULE,
    &invalid_backend::RULE,
    &invalid_block::RULE,
    &invalid_meta_argument::RULE,
    &other_dialect::RULE,
    &removed_feature::RULE,
    &required_version::RULE,
    &syntax_error::RULE,
    &unused_declaration::RULE,
];
