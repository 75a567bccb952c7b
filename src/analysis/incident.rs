//! What goes wrong in a run.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use super::{Existence, Unresolved};
use crate::eval::{Basis, Failure, Problem};
use crate::syntax::{Attribute, Span};
use crate::value::{ConversionError, Unknown, Value};

/// Something that Terraform would refuse, or that could not be followed.
#[derive(Clone)]
pub struct Incident {
    pub module_instance: usize,
    pub existence: Existence,
    pub span: Span,
    pub basis: Basis,
    pub fault: Fault,
}

impl Incident {
    /// One that rests on no value.
    pub(super) fn certain(module_instance: usize, span: Span, fault: Fault) -> Incident {
        Incident { module_instance, existence: Existence::Certain, span, basis: Basis::empty(), fault }
    }

    /// True if Terraform surely fails here, given the run's inputs.
    pub fn stops_terraform(&self) -> bool {
        let is_harmless = matches!(self.fault, Fault::Unresolved { why, .. } if !why.is_mistake());
        self.existence == Existence::Certain && !self.basis.contains(Basis::SUPPOSED) && !is_harmless
    }
}

#[derive(Clone)]
pub enum Fault {
    Expression(Failure),
    /// A provider's argument.
    Argument {
        name: SmolStr,

        error: ConversionError,
    },
    /// A variable's value; the span is where it is given.
    Input {
        name: SmolStr,
        error: ConversionError,
    },
    NullInput {
        name: SmolStr,
    },
    Repetition {
        attribute: Arc<Attribute>,
        value: Value,
        fault: RepetitionFault,
    },
    /// Each node needs the next, and the last the first.
    Cycle(Vec<(String, Span)>),
    Unresolved {
        source: SmolStr,
        why: Unresolved,
    },
    PastLimit(String),
}

impl Fault {
    /// The words that name the limit, if this is no mistake but too much for tfsight.
    pub fn limit(&self) -> Option<&str> {
        match self {
            Fault::PastLimit(limit) | Fault::Expression(Failure { problem: Problem::PastLimit(limit), .. }) => {
                Some(limit)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RepetitionFault {
    Null,
    /// The text says what is needed.
    Unfit(&'static str),
    Sensitive,
    KnownAfterApply,
}

/// How many nodes of a cycle a message names.
const CYCLE_NAMES: usize = 12;

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::Expression(failure) => failure.problem.fmt(f),
            Fault::Argument { name, error, .. } => write!(f, "this does not fit `{name}`: {error}"),
            Fault::Input { name, error } => write!(f, "this does not fit `var.{name}`: {error}"),
            Fault::NullInput { name } => write!(f, "`var.{name}` is not nullable and has no default, but this is null"),
            Fault::Repetition { attribute, value, fault } => fault.describe(&attribute.name.text, value, f),
            Fault::Cycle(nodes) if nodes.len() == 1 => write!(f, "`{}` refers to itself", nodes[0].0),
            Fault::Cycle(nodes) => {
                let names: Vec<&str> = nodes.iter().take(CYCLE_NAMES).map(|(name, _)| name.as_str()).collect();
                let more = if nodes.len() > CYCLE_NAMES { " → …" } else { "" };
                write!(f, "these depend on each other in a cycle: {}{more} → {}", names.join(" → "), names[0])
            }
            Fault::Unresolved { source, why } => why.describe(source, f),
            Fault::PastLimit(limit) => write!(f, "not evaluated: {limit}"),
        }
    }
}

impl Unresolved {
    fn describe(self, source: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unchecked = "so its inputs and outputs are not checked";
        match self {
            Unresolved::NoSuchFolder => write!(f, "there is no module at `{source}`"),
            Unresolved::NoAddress => {
                f.write_str("a source is a path that starts with `./` or `../`, or the address of a remote module")
            }
            Unresolved::CallsItself => f.write_str("this module calls itself, without end"),
            Unresolved::NotInstalled => write!(f, "this module is not installed, {unchecked}"),
            Unresolved::Outdated => write!(f, "another source or version of this module is installed, {unchecked}"),
            Unresolved::Outside => write!(f, "this module {}, {unchecked}", crate::config::SourceFile::OUTSIDE),
            Unresolved::NotCheckedOut => {
                write!(f, "this module is in a git submodule that is not checked out, {unchecked}")
            }
        }
    }
}

impl RepetitionFault {
    fn describe(self, argument: &str, value: &Value, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RepetitionFault::Null => write!(f, "`{argument}` cannot be null"),
            RepetitionFault::Unfit(needed) if value.is_known() && value.ty().is_primitive() => {
                write!(f, "`{argument}` needs {needed}, but this is {}", value.brief())
            }
            RepetitionFault::Unfit(needed) => {
                write!(f, "`{argument}` needs {needed}, but this is {}", value.ty().in_words())
            }
            RepetitionFault::Sensitive => {
                write!(f, "`{argument}` cannot take a sensitive or ephemeral value, as its keys would show in the plan")
            }
            RepetitionFault::KnownAfterApply => {
                let source = value.find_unknown(Unknown::is_after_apply).and_then(Unknown::source_name);
                write!(
                    f,
                    "`{argument}` depends on {}, which is known only after apply",
                    source.map_or("a value".into(), |name| format!("`{name}`"))
                )
            }
        }
    }
}
