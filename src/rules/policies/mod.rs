//! Rules about who may do what: AWS's policies, and Google's members and roles.
//!
//! Start with `finder.rs`, which finds a run's policies, and `document.rs`, which is what they are read into.

mod data_source;
mod document;
mod finder;
pub mod ineffective_policy;
pub mod invalid_member;
pub mod invalid_policy;
mod json;
pub mod missing_permission;

pub static RULES: &[&super::Rule] =
    &[&ineffective_policy::RULE, &invalid_member::RULE, &invalid_policy::RULE, &missing_permission::RULE];
