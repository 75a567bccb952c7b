//! Ranges to fold and to select.

use super::Cursor;
use crate::syntax::{Body, Expr, ExprKind, Span};

pub struct Fold {
    pub span: Span,
    pub is_comment: bool,
}

/// Some may lie on one line.
pub fn folds(cursor: &Cursor) -> Vec<Fold> {
    let mut spans = Vec::new();
    match &cursor.template {
        Some(template) => spans.extend(super::scopes::loops_in(&template.expr).iter().map(|each| each.scope)),
        None => in_body(cursor, &cursor.file.syntax.body, &mut spans),
    }
    let mut comments: Vec<Span> = Vec::new();
    if cursor.template.is_none() {
        for comment in cursor.file.syntax.comments() {
            let is_on_next_line = |last: &Span| {
                let between = cursor.slice(last.after().to(comment.before()));
                between.trim().is_empty() && between.matches('\n').count() == 1
            };
            match comments.last_mut().filter(|last| is_on_next_line(last)) {
                Some(last) => *last = last.to(comment),
                None => comments.push(comment),
            }
        }
    }
    let code = spans.into_iter().map(|span| Fold { span, is_comment: false });
    code.chain(comments.into_iter().map(|span| Fold { span, is_comment: true })).collect()
}

fn in_body(cursor: &Cursor, body: &Body, spans: &mut Vec<Span>) {
    let is_bracketed = |expr: &Expr| match expr.kind {
        ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::For(_) | ExprKind::Call(_) | ExprKind::Parens(_) => true,
        _ => cursor.slice(expr.span).starts_with("<<"),
    };
    for attribute in &body.attributes {
        attribute.value.walk(&mut |expr| spans.extend(is_bracketed(expr).then_some(expr.span)));
    }
    for block in &body.blocks {
        spans.push(block.body.span);
        in_body(cursor, &block.body, spans);
    }
}

/// Ever smaller ranges around the cursor, each inside the one before.
pub fn selections(cursor: &Cursor) -> Vec<Span> {
    let mut spans = vec![cursor.file.syntax.body.span];
    for block in cursor.blocks() {
        spans.extend([block.span, block.body.span, block.kind.span]);
        spans.extend(block.labels.iter().flat_map(|label| [label.span, cursor.unquoted(label.span)]));
    }
    spans.extend(cursor.attribute().into_iter().flat_map(|attribute| [attribute.span, attribute.name.span]));
    for expr in cursor.exprs() {
        spans.push(expr.span);
        match &expr.kind {
            ExprKind::Object(items) => spans.extend(items.iter().map(|item| item.key.span.to(item.value.span))),
            ExprKind::String(_) => spans.push(cursor.unquoted(expr.span)),
            ExprKind::Call(call) => spans.push(call.name.span),
            _ => {}
        }
    }
    if let Some(step) = cursor.step() {
        spans.extend([step.base().to(step.step.span)].into_iter().chain(step.name().map(|(_, span)| span)));
    }
    let mut nested: Vec<Span> = Vec::new();
    for span in spans.into_iter().filter(|&span| cursor.is_on(span)) {
        if nested.last().is_none_or(|outer| outer.contains(span) && *outer != span) {
            nested.push(span);
        }
    }
    nested
}
