//! Text to a lossless tree with errors, for HCL's native and JSON syntax.

mod ast;
mod quote;
mod span;

pub use ast::*;
pub use quote::{is_identifier, quote};
pub use span::{FileId, Span};
