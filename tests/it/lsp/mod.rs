//! The server, through the real protocol.

pub mod editor;
mod incremental;
mod lifetime;
mod manners;
mod methods;
mod plan;
mod testing;
mod watching;
