//! Refactors for one provider's types, in a file for each provider.

pub mod consul;
pub mod template;
