//! Rules that hold resources against each other, by what the knowledge files say of them.
//!
//! Start with `duplicate_object.rs`.

pub mod duplicate_object;
mod networks;
pub mod regions;
pub mod subnet_range;
pub mod wrong_region;

pub static RULES: &[&super::Rule] = &[&duplicate_object::RULE, &subnet_range::RULE, &wrong_region::RULE];
