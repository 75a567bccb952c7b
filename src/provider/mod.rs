//! Talks to a provider's process over plugin protocols 5 and 6.

mod client;
mod messages;
mod probe;
mod process;
mod schemas;
mod wire;

pub use client::{Failure, Plugin};
pub use probe::probe;
