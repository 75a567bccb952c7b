//! Runs the rules, a job at a time, and merges what the jobs find.
//!
//! Start with [`Job`] and `Snapshot::diagnose`, in `jobs.rs`.

mod adjust;
mod destruction;
mod jobs;
mod lone_files;
mod merge;
mod providers;
mod stacks;
mod units;

pub use jobs::{Job, JobMemos};
pub use merge::merge;
