//! Tests of the `tfsight` program as its users run it.

mod cases;
mod check;
mod explain;
mod expressions;
mod fmt;
mod layers;
mod limits;
mod lsp;
mod preview;
mod program;
#[cfg(target_os = "linux")]
mod trust;
