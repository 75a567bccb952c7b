//! Rules about test files and mock files.
//!
//! Start with `failed_test.rs`, which is small. `docs/architecture.md` has the steps for adding a rule.

pub mod failed_test;
pub mod invalid_mock;
pub mod invalid_test;
