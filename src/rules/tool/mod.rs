//! Rules about tfsight itself: its settings, its limits and its failures.
//!
//! Start with `limit.rs`, which is small. A new rule needs a line below, and nothing else.

pub mod internal_error;
pub mod invalid_knowledge;
pub mod invalid_settings;
pub mod limit;
pub mod provider_unavailable;
