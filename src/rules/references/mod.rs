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
