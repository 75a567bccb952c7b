//! Rules about test files and mock files.
//!
//! Start with `failed_test.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod failed_test;
pub mod invalid_mock;
pub mod invalid_test;

pub static RULES: &[&super::Rule] = &[&failed_test::RULE, &invalid_mock::RULE, &invalid_test::RULE];
