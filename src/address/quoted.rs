//! References that are written in quotes.

use std::borrow::Cow;

use crate::syntax::{Expr, ExprKind, parse_expression_at};

/// JSON, and old native code, put references and keywords in quotes.
pub fn as_expression(expr: &Expr) -> Cow<'_, Expr> {
    match &expr.kind {
        ExprKind::String(text)
            if let (inner, errors) = parse_expression_at(expr.span, text)
                && errors.is_empty() =>
        {
            Cow::Owned(inner)
        }
        _ => Cow::Borrowed(expr),
    }
}

/// The items of a list that is written out, as in `depends_on`.
pub fn list_items(expr: &Expr) -> impl Iterator<Item = Cow<'_, Expr>> {
    let items: &[Expr] = if let ExprKind::Tuple(items) = &expr.kind { items } else { &[] };
    items.iter().map(as_expression)
}
