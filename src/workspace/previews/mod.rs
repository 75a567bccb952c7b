//! Plans for a root: against nothing, a state or a git revision. It also explains real plans.
//!
//! Start with `Snapshot::preview`, in `forecast.rs`. `comparison.rs` finds the roots that a change reaches.

mod causes;
mod comparison;
mod earlier;
mod effects;
mod every_root;
mod explain;
mod forecast;
mod kept_revisions;
mod line_diff;
mod stops;
mod trial;

pub use causes::{CauseFinder, block_at};
pub use comparison::ListedRoot;
pub use effects::{EditEffect, EffectMemos};
pub use forecast::CompareWith;
pub use kept_revisions::RevisionMemo;
pub use trial::{Trial, TriedRoot};
