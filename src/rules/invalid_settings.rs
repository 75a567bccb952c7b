use super::{Diagnostic, Rule};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: "invalid-settings",
    summary: "A mistake in `tfsight.hcl`",
    page: "The setting with the mistake is skipped, and the others still apply.",
    // The workspace finds these as it reads the file.
    checks: &[],
};

pub fn settings_mistake(span: Span, message: String) -> Diagnostic {
    Diagnostic { code: RULE.code, ..Diagnostic::error(span, message) }
}
