//! Talks to a provider's process over plugin protocols 5 and 6.
//!
//! Start with [`Host`], which owns one process.

mod cache;
mod client;
mod group;
mod host;
mod installed;
mod messages;
mod probe;
mod process;
mod schemas;
#[cfg_attr(unix, path = "tether/unix.rs")]
#[cfg_attr(windows, path = "tether/windows.rs")]
mod tether;
mod wire;

pub use group::{ProcessGroup, private_folder_in};
pub use host::{Host, ProviderDiagnostic, stop_all};
pub use installed::{Program, installed_in};
pub use probe::{Subject, probe, probe_limits};
