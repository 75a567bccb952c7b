use super::{Diagnostic, Rule, Runs};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: "invalid-settings",
    summary: "A mistake in `tfsight.hcl`",
    page: "The setting with the mistake is skipped, and the others still apply.",
    runs: Runs::Alone,
    // The workspace finds these as it reads the file.
    check: |_, _| {},
};

pub fn settings_mistake(span: Span, message: String) -> Diagnostic {
    Diagnostic { code: RULE.code, ..Diagnostic::error(span, message) }
}
