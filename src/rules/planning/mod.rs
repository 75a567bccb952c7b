//! Rules about what a plan does with instances: expanding, reading, importing, changing and destroying them.
//!
//! Start with `deferred_read.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod deferred_read;
pub mod destructive_edit;
pub mod ignore_changes;
pub mod import_id;
pub mod import_target;
pub mod impure_argument;
pub mod invalid_repetition;
pub mod moved_target;
pub mod two_owners;
pub mod unknown_repetition;

pub static RULES: &[&super::Rule] = &[
    &deferred_read::RULE,
    &destructive_edit::RULE,
    &ignore_changes::RULE,
    &import_id::RULE,
    &import_target::RULE,
    &impure_argument::RULE,
    &invalid_repetition::RULE,
    &moved_target::RULE,
    &two_owners::RULE,
    &unknown_repetition::RULE,
];
