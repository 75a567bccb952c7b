//! "Did you mean" for evaluated texts, which get a fix only where they are written out.

use crate::diagnostic::Diagnostic;
use crate::rules::Context;
use crate::syntax::{ExprKind, Span};
use crate::value::Value;

impl Context<'_> {
    /// Offers `meant` in the place of a string, with a fix if that is written out.
    pub fn suggest_string(&self, diagnostic: Diagnostic, value: &Value, meant: &str) -> Diagnostic {
        let is_written_out = self
            .expr_at(value.origin)
            .is_some_and(|expr| matches!(&expr.kind, ExprKind::String(written) if Some(written) == value.as_text()));
        diagnostic.suggest_quoted(if is_written_out { value.origin } else { Span::NONE }, meant)
    }

    /// Offers `meant` in the place of `wrong`, with a fix if the diagnostic stands on just that text.
    pub fn suggest_in_place(&self, diagnostic: Diagnostic, wrong: &str, meant: &str) -> Diagnostic {
        let written = if diagnostic.span.is_in_a_file() { self.text(diagnostic.span) } else { String::new() };
        let place = if written.trim_matches('"') == wrong { diagnostic.span } else { Span::NONE };
        diagnostic.suggest(place, meant, &written.replace(wrong, meant))
    }
}
