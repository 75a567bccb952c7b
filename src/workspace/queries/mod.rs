//! Caching. A query records what it reads, and its answer is kept until one of those things changes.
//!
//! Start with [`Reader::memoized`]. [`Changes`] is the only record of what has changed.

mod changes;
mod memo;
mod priority;
mod reader;
mod side_task;

pub use changes::{Changes, Dependency, Epoch};
pub use memo::Memo;
pub use priority::{Urgency, in_background};
pub use reader::Reader;
