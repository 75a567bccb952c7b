//! Shares the errors of expressions out among the rules that report them.

use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::functions::{CallError, FileError};
use crate::eval::{Basis, EvalError, EvalErrorKind};
use crate::rules::Context;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Access,
    Lookup,
    DuplicateKey,
    Template,
    MissingFile,
    Other,
}

fn topic(problem: &EvalErrorKind) -> Option<Topic> {
    Some(match problem {
        // These have rules that need no evaluation, or are no mistake.
        EvalErrorKind::Undeclared(_) | EvalErrorKind::PastLimit(_) => return None,
        EvalErrorKind::Access { .. } => Topic::Access,
        EvalErrorKind::Call { name, .. } if name == "lookup" => Topic::Lookup,
        EvalErrorKind::Call { error: CallError::File(FileError::Missing), .. } => Topic::MissingFile,
        EvalErrorKind::DuplicateKey { .. } => Topic::DuplicateKey,
        EvalErrorKind::Interpolation(_) | EvalErrorKind::TemplateVariable { .. } | EvalErrorKind::TemplateSyntax(_) => {
            Topic::Template
        }
        _ => Topic::Other,
    })
}

/// Another root's outputs are the same for every element that they may be read for.
fn reads_a_missing_output(eval_error: &EvalError) -> bool {
    let EvalErrorKind::Access { on, key, .. } = &eval_error.kind else { return false };
    eval_error.basis.contains(Basis::ASSUMED) && on.entries().is_some() && key.is_known()
}

impl Context<'_> {
    /// The errors of one topic that are sure enough, each with a diagnostic for the rule to refine.
    pub fn eval_errors_about(&self, wanted: Topic) -> impl Iterator<Item = (&EvalError, Diagnostic)> {
        self.eval_errors().filter(move |(_, eval_error)| topic(&eval_error.kind) == Some(wanted)).filter_map(
            |(error, eval_error)| {
                let is_inevitable = eval_error.kind.follows_from_types() || reads_a_missing_output(eval_error);
                let mut diagnostic = self.diagnostic_for_error(error, is_inevitable, eval_error.kind.to_string())?;
                if eval_error.basis.contains(Basis::BOTH_SIDES) {
                    diagnostic = diagnostic.at_most(Severity::Warning).note(
                        "before Terraform 1.12, `&&` and `||` evaluate both sides, and `required_version` allows no later release",
                    );
                }
                if let Some(call) = eval_error.rendered_by {
                    diagnostic = diagnostic.related(call, "rendered here");
                }
                Some((eval_error, self.move_to_origin(diagnostic, error.module_instance, eval_error.kind.value_at_fault())))
            },
        )
    }
}
