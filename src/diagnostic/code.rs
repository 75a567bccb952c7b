//! What identifies a rule, and how grave its diagnostics are.

use std::fmt;

/// The gravest comes first, so a lesser value is graver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, clap::ValueEnum)]
pub enum Severity {
    /// Terraform rejects this, whatever the inputs and the state.
    Error,
    /// It fails under an assumption that the message names, or does not do what it says.
    Warning,
    /// Nothing need be wrong, but the user would want to know what happens.
    Info,
    /// A matter of tidiness, or a finding that may be mistaken. Editors show it faintly.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
            Severity::Hint => "hint",
        }
    }
}

/// A rule's id, as in `warning[lookup-on-iterator]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Code {
    pub name: &'static str,
    /// The severity where the rule is surest. Doubt lowers it, and `tfsight.hcl` can set another.
    pub highest_severity: Severity,
}

impl Code {
    /// A new diagnostic has this until the code of its rule is filled in.
    pub const UNSET: Code = Code::new("", Severity::Error);
    /// No ignore comment is offered for this one.
    pub const SYNTAX_ERROR: Code = Code::new("syntax-error", Severity::Error);

    pub const fn new(name: &'static str, highest_severity: Severity) -> Code {
        Code { name, highest_severity }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
