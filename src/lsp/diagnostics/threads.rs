//! The threads that keep diagnostics up to date.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::workspace::Cancelled;

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    std::thread::Builder::new().name(name.into()).stack_size(crate::lsp::STACK_BYTES).spawn(work).map(drop)
}

/// Keeps the thread alive if `work` panics. The panic is in the log, and the next change may well avoid it.
pub fn survive(work: impl FnOnce() -> Result<(), Cancelled>) -> Result<(), Cancelled> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Ok(()))
}
