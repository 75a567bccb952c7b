//! The rules, in a folder for each family. A rule's file has its page, its check, its fixes and its tests.
//!
//! Start with a small rule, such as `references/splat_on_for_each.rs`. [`Check`] lists what a rule can look
//! at, and [`Context`] is what it is given.

mod checks;
mod context;
mod events;
#[cfg(test)]
pub mod fixture;
mod rule;
mod support;
mod team;
#[cfg(test)]
mod tests;

// The families.
mod arguments;
mod expressions;
mod language;
mod modules;
mod planning;
mod policies;
mod references;
mod relations;
mod stacks;
mod style;
mod templates;
mod testing;
mod tool;

pub use checks::{
    Check, Validate, check_event, check_run, check_text, check_validators, check_validity, check_with_providers,
    combine, foresees_validation, is_a_convention, is_said_by_a_provider,
};
pub use context::{Context, SourceFiles, VarFile};
pub use events::{
    DestructiveEdit, MovedBlocks, OwnLanguageEvent, SettingsMistake, TestEvent, UnitEvent, WorkspaceEvent,
};
pub use modules::invalid_unit::INVALID_UNIT;
pub use rule::{Example, RULES, Rule, find};
pub use style::{Style, StyleOptions};
pub use support::bodies::WrittenBody;
pub use support::inference::{GuardedRead, Uses, uses_of};
pub use team::{RulePage, pages};
pub use testing::failed_test::FAILED_TEST;
pub use tool::internal_error::INTERNAL_ERROR;

/// A rule that its family does not list is dead code, which the compiler reports.
static FAMILIES: &[&[&Rule]] = &[
    arguments::RULES,
    expressions::RULES,
    language::RULES,
    modules::RULES,
    planning::RULES,
    policies::RULES,
    references::RULES,
    relations::RULES,
    stacks::RULES,
    style::RULES,
    templates::RULES,
    testing::RULES,
    tool::RULES,
];
