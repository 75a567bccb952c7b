//! Rules about what a reference names, and what is read from it.
//!
//! Start with `splat_on_for_each.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod cycle;
pub mod invalid_access;
pub mod invalid_reference;
pub mod quoted_reference;
pub mod splat_on_for_each;
pub mod undeclared_reference;
pub mod weak_guard;

pub static RULES: &[&super::Rule] = &[
    &cycle::RULE,
    &invalid_access::RULE,
    &invalid_reference::RULE,
    &quoted_reference::RULE,
    &splat_on_for_each::RULE,
    &undeclared_reference::RULE,
    &weak_guard::RULE,
];
