//! The questions that a forecast leaves open.

use std::fmt;

use smol_str::SmolStr;

use crate::address::{Address, ProviderAddress};

/// Something that cannot be decided offline, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Undecided {
    pub subject: Subject,
    pub reason: String,
    /// This is false for what the edits since a revision cannot reach.
    pub is_reached: bool,
    /// The edits reach it only through an update that may turn out to be a replacement.
    pub follows_a_replacement: bool,
}

impl Undecided {
    pub fn new(subject: Subject, reason: impl Into<String>) -> Undecided {
        Undecided { subject, reason: reason.into(), is_reached: true, follows_a_replacement: false }
    }

    /// The resource or the module that it is about, if it is about one.
    pub fn address(&self) -> Option<&Address> {
        match &self.subject {
            Subject::Address(address) => Some(address),
            _ => None,
        }
    }
}

/// What an open question is about. Its text is the `address` in JSON.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Address(Address),
    /// A provider whose version or settings were edited.
    Provider(ProviderAddress),
    /// A provider of which too little is known.
    Schema(ProviderAddress),
    Variable(SmolStr),
    Output(SmolStr),
    /// A file as the user would name it, perhaps with a line: `main.tf:12`.
    Place(String),
    /// The git revision that the plan is made against.
    Revision(String),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Address(address) => address.fmt(f),
            Subject::Provider(address) | Subject::Schema(address) => write!(f, "provider[\"{address}\"]"),
            Subject::Variable(name) => write!(f, "var.{name}"),
            Subject::Output(name) => write!(f, "output.{name}"),
            Subject::Place(text) | Subject::Revision(text) => f.write_str(text),
        }
    }
}
