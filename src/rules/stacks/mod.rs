//! Rules about Stacks and query files. A Stack is also read as a module, so the other families check it too.
//!
//! Start with `invalid_deployment.rs`. `docs/architecture.md` has the steps for adding a rule.

pub mod invalid_component;
pub mod invalid_deployment;
pub mod invalid_query;
pub mod own_names;

pub static RULES: &[&super::Rule] = &[&invalid_component::RULE, &invalid_deployment::RULE, &invalid_query::RULE];
