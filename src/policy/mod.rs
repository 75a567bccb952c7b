//! AWS's policy language: its actions, resource types, condition keys and operators, and the patterns in it.
//!
//! Start with [`Service`]. `data/tools/aws_facts.py` writes the facts.

mod arn;
mod conditions;
mod pattern;
mod services;
mod spelling;

pub use arn::Arn;
pub use conditions::{GLOBAL_KEYS, OPERATORS, Operator, fixed_part, key_named};
pub use pattern::{ANY, WORD, is_hole, may_overlap, with_holes};
pub use services::{Action, Service, prefixes};
pub use spelling::{meant_action, meant_key, meant_service_principal};

/// The current version of the policy language.
pub const VERSION: &str = "2012-10-17";
