//! Tests of the `tfsight` program as its users run it.

mod explain;
mod expressions;
mod fmt;
mod lsp;
mod preview;
mod program;
#[cfg(target_os = "linux")]
mod trust;
