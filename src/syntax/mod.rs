//! Text to a lossless tree with errors, for HCL's native and JSON syntax.

mod ast;
mod span;

pub use ast::*;
pub use span::{FileId, Span};
