//! Plans for a root: against nothing, a state or a git revision. It also explains real plans.
//!
//! Start with `Snapshot::preview`, in `forecast.rs`.

mod effects;
mod explain;
mod forecast;
mod stops;

pub use effects::EditEffect;
pub use effects::EffectMemos;
pub use forecast::CompareWith;
