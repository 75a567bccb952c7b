//! What differs between a resource's two values, and which of it is noise.
//!
//! Start with [`Diff`]. `noise.rs` decides the cause of each difference.

mod compare;
mod noise;
mod place;

use smol_str::SmolStr;

pub use self::compare::{of_free_values, of_resource};
pub use self::noise::Cause;

use crate::address::AttributePath;
use crate::value::{PathStep, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Significance {
    Real,
    Noise,
    /// The provider works the value out anew because something else changes.
    Consequence,
}

#[derive(Clone, Debug)]
pub enum Diff {
    Same,
    Leaf(Leaf),
    Nested(Container, Vec<Member>),
}

/// A side is absent where a key or an element comes or goes.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Object,
    Sequence,
    /// Text that holds JSON; its one member is the document.
    Json,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// For an element, its position after the change, or before it if it goes.
    pub step: PathStep,
    pub diff: Diff,
    /// The unchanged value, for context.
    pub kept: Option<Value>,
}

impl Diff {
    pub fn count(&self, significance: Significance) -> usize {
        match self {
            Diff::Same => 0,
            Diff::Leaf(leaf) => usize::from(leaf.cause.significance() == significance),
            Diff::Nested(_, members) => members.iter().map(|member| member.diff.count(significance)).sum(),
        }
    }

    pub fn is_same(&self) -> bool {
        matches!(self, Diff::Same)
    }

    pub fn leaves(&self) -> Vec<(AttributePath, &Leaf)> {
        let mut found = Vec::new();
        self.collect(&mut Vec::new(), &mut found);
        found
    }

    fn collect<'d>(&'d self, path: &mut AttributePath, found: &mut Vec<(AttributePath, &'d Leaf)>) {
        match self {
            Diff::Same => {}
            Diff::Leaf(leaf) => found.push((path.clone(), leaf)),
            Diff::Nested(Container::Json, members) => {
                members.iter().for_each(|member| member.diff.collect(path, found))
            }
            Diff::Nested(_, members) => {
                for member in members {
                    path.push(member.step.clone());
                    member.diff.collect(path, found);
                    path.pop();
                }
            }
        }
    }
}

impl Member {
    pub fn name(&self) -> Option<&SmolStr> {
        if let PathStep::Key(name) = &self.step { Some(name) } else { None }
    }
}

#[cfg(test)]
mod tests;
