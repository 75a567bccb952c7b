//! Talks to a provider's process over plugin protocols 5 and 6.
//!
//! Start with [`Host`], which owns one process.

mod cache;
mod client;
mod host;
mod installed;
mod messages;
mod probe;
mod process;
mod schemas;
mod wire;

pub use host::{Host, ProviderDiagnostic, stop_all};
pub use installed::{Program, installed_in};
pub use probe::probe;
