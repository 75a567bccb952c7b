//! Plans: forecasting one from a run, reading a real one, and telling its noise from its changes.
//!
//! Start with [`Plan`], which `forecast` and `real` both make, and `render` shows.

mod advice;
mod change;
mod diff;
pub mod forecast;
mod likely_moves;
pub mod real;
pub mod render;
mod state;
mod undecided;

pub use self::advice::advise;
pub use self::change::{Action, Change, Located, Plan, RippleNode, RootStatus, Verdict, tally};
pub use self::diff::Significance;
pub use self::likely_moves::{LikelyMove, likely_moves};
pub use self::state::State;
pub use self::undecided::{Subject, Undecided};
