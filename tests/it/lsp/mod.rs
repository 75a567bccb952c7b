//! The server, through the real protocol.

pub mod editor;
mod incremental;
#[cfg(target_os = "linux")]
mod lifetime;
mod manners;
mod methods;
mod plan;
#[cfg(unix)]
mod testing;
mod watching;
