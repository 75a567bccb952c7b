//! Rules of style, which are off until `tfsight.hcl` turns them on. Each has a counterpart in tflint's core rules.
//!
//! Start with [`Style`], and then read a small rule such as `lookup_without_default.rs`.

pub mod comment_syntax;
pub mod empty_list_equality;
pub mod json_root_array;
pub mod legacy_index;
pub mod lone_interpolation;
pub mod lookup_without_default;
pub mod missing_required_provider;
pub mod missing_required_version;
pub mod module_structure;
pub mod naming;
pub mod remote_workspace;
mod settings;
pub mod shallow_clone;
pub mod undocumented;
pub mod unpinned_module;
pub mod untyped_variable;
pub mod unused_provider;
mod walk;

pub use settings::{Preset, Style, StyleOptions};

pub static RULES: &[&super::Rule] = &[
    &comment_syntax::RULE,
    &empty_list_equality::RULE,
    &json_root_array::RULE,
    &legacy_index::RULE,
    &lone_interpolation::RULE,
    &lookup_without_default::RULE,
    &missing_required_provider::RULE,
    &missing_required_version::RULE,
    &module_structure::RULE,
    &naming::RULE,
    &remote_workspace::RULE,
    &shallow_clone::RULE,
    &undocumented::RULE,
    &unpinned_module::RULE,
    &untyped_variable::RULE,
    &unused_provider::RULE,
];

/// Turns every rule of style on, for a fixture.
#[cfg(test)]
fn check(rule: &super::Rule, text: &str) {
    super::fixture::check(rule, &with_style(text));
}

#[cfg(test)]
fn check_fix(rule: &super::Rule, text: &str, expected: &str) {
    super::fixture::check_fix(rule, &with_style(text), expected);
}

#[cfg(test)]
fn with_style(text: &str) -> String {
    format!("#- tfsight.hcl\nstyle {{ preset = \"all\" }}\n#- main.tf\n{}", super::rule::unindent(text))
}
