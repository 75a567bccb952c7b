//! Shares the failures of expressions out among the rules that report them.

use super::{Context, Diagnostic, Severity};
use crate::eval::functions::{CallError, FileError};
use crate::eval::{Basis, Failure, Problem};

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Access,
    Lookup,
    DuplicateKey,
    Template,
    MissingFile,
    Other,
}

fn topic(problem: &Problem) -> Option<Topic> {
    Some(match problem {
        // These have rules that need no evaluation, or are no mistake.
        Problem::Undeclared(_) | Problem::PastLimit(_) => return None,
        Problem::Access { .. } => Topic::Access,
        Problem::Call { name, .. } if name == "lookup" => Topic::Lookup,
        Problem::Call { error: CallError::File(FileError::Missing), .. } => Topic::MissingFile,
        Problem::DuplicateKey { .. } => Topic::DuplicateKey,
        Problem::Interpolation(_) | Problem::TemplateVariable { .. } | Problem::TemplateSyntax(_) => Topic::Template,
        _ => Topic::Other,
    })
}

impl Context<'_> {
    /// The failures of one topic that are sure enough, each with a diagnostic for the rule to refine.
    pub(super) fn failures_of(&self, wanted: Topic) -> impl Iterator<Item = (&Failure, Diagnostic)> {
        self.failures().filter(move |(_, failure)| topic(&failure.problem) == Some(wanted)).filter_map(
            |(incident, failure)| {
                let mut diagnostic =
                    self.refusal(incident, failure.problem.follows_from_types(), failure.problem.to_string())?;
                if failure.basis.contains(Basis::BOTH_SIDES) {
                    diagnostic = diagnostic.at_most(Severity::Warning).note(
                        "before Terraform 1.12, `&&` and `||` evaluate both sides, and `required_version` allows no later release",
                    );
                }
                if let Some(call) = failure.rendered_by {
                    diagnostic = diagnostic.related(call, "rendered here");
                }
                Some((failure, self.blaming(diagnostic, incident.module_instance, failure.problem.culprit())))
            },
        )
    }
}
