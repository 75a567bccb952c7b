//! The edits that rules share.

use crate::diagnostic::{Diagnostic, Edit, FixKind, add_item_in, remove_item_in};
use crate::rules::Context;
use crate::syntax::{Expr, ExprKind, Span};

impl Context<'_> {
    fn with_text<T: Default>(&self, span: Span, work: impl FnOnce(&str) -> T) -> T {
        self.sources
            .text(span.file)
            .filter(|text| text.get(span.range()).is_some())
            .map(|text| work(&text))
            .unwrap_or_default()
    }

    /// Removes an item, with its comma, and its line if nothing else is on it.
    pub fn remove_item(&self, item: Span) -> Option<Edit> {
        self.with_text(item, |text| Some(remove_item_in(text, item)))
    }

    /// Adds lines as the last item between the braces of a block or an object.
    pub fn add_item(&self, braces: Span, lines: &str) -> Option<Edit> {
        let is_object = self.expr_at(braces).is_some();
        self.with_text(braces, |text| add_item_in(text, braces, is_object, lines))
    }

    /// Adds a top-level block at the end of a file.
    pub fn append_block(&self, file: crate::syntax::FileId, block: &str) -> Option<Edit> {
        self.with_text(Span::new(file, 0, 0), |text| {
            let gap = if text.trim().is_empty() {
                ""
            } else if text.ends_with('\n') {
                "\n"
            } else {
                "\n\n"
            };
            Some(Edit::replace(Span::new(file, text.len() as u32, text.len() as u32), format!("{gap}{block}\n")))
        })
    }

    /// The expression's text, in parentheses unless a step can follow it as it is.
    pub fn operand(&self, expr: &Expr) -> String {
        let text = self.text(expr.span);
        if matches!(expr.kind, ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Conditional(_)) {
            format!("({text})")
        } else {
            text
        }
    }
}

impl Diagnostic {
    /// Offers to leave the `${` at the start of `span` to the shell.
    pub fn offer_shell_escape(self, span: Span, name: &str) -> Diagnostic {
        let kind = if name.chars().any(char::is_lowercase) { FixKind::Choice } else { FixKind::Unsafe };
        self.help("if it is the shell's variable, write `$${`").fix(
            kind,
            "Leave it to the shell",
            [Edit::replace(span.before(), "$")],
        )
    }
}
