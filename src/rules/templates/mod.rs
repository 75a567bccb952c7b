//! Rules about templates, and the scripts and documents that they render.
//!
//! Start with `unquoted_json.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod invalid_template;
mod shell;
pub mod template_output;
pub mod unquoted_json;
pub mod unused_template_variable;

pub static RULES: &[&super::Rule] =
    &[&invalid_template::RULE, &template_output::RULE, &unquoted_json::RULE, &unused_template_variable::RULE];
