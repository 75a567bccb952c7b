//! The names that `for` clauses bind.

use crate::syntax::{Expr, ExprKind, ForClause, Ident, Span, TemplatePart};

/// A `for` clause and the text in which its names are in scope.
#[derive(Clone, Copy)]
pub(super) struct Loop<'a> {
    pub clause: &'a ForClause,
    pub scope: Span,
}

impl<'a> Loop<'a> {
    fn new(clause: &'a ForClause, whole: Span) -> Loop<'a> {
        Loop { clause, scope: Span { start: (clause.collection.span.end + 1).min(whole.end), ..whole } }
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &'a Ident> + use<'a> {
        self.clause.key.iter().chain([&self.clause.value]).filter(|name| !name.text.is_empty())
    }
}

/// Every loop in an expression, outer ones first.
pub(super) fn loops_in(expr: &Expr) -> Vec<Loop<'_>> {
    fn in_parts<'a>(parts: &'a [TemplatePart], loops: &mut Vec<Loop<'a>>) {
        for part in parts {
            match part {
                TemplatePart::For(each) => {
                    loops.push(Loop::new(&each.clause, each.span));
                    in_parts(&each.body, loops);
                }
                TemplatePart::If(branch) => {
                    in_parts(&branch.then, loops);
                    in_parts(&branch.otherwise, loops);
                }
                TemplatePart::Text(..) | TemplatePart::Interpolation(..) => {}
            }
        }
    }
    let mut loops = Vec::new();
    expr.walk(&mut |expr| match &expr.kind {
        ExprKind::For(each) => loops.push(Loop::new(&each.clause, expr.span)),
        ExprKind::Template(template) => in_parts(&template.parts, &mut loops),
        _ => {}
    });
    loops
}

/// The names in scope at `span`, innermost first, each with its loop.
pub(super) fn bound_at<'a>(loops: &[Loop<'a>], span: Span) -> impl Iterator<Item = (&'a Ident, Loop<'a>)> {
    let around = loops.iter().rev().filter(move |each| each.scope.contains(span));
    around.flat_map(|&each| each.names().rev().map(move |name| (name, each)))
}
