//! Rules about tfsight itself: its settings, its limits and its failures.

pub mod internal_error;
pub mod invalid_knowledge;
pub mod invalid_settings;
pub mod limit;
pub mod provider_unavailable;
