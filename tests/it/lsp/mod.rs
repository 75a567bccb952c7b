//! The server, through the real protocol.

pub mod editor;
mod manners;
mod methods;
mod plan;
