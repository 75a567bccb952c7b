//! What each name in a file is, for colouring.

use super::Cursor;
use super::cursor::steps_of;
use super::occurrences::Symbol;
use crate::address::Name;
use crate::syntax::{Body, Expr, ExprKind, Span, StepKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Keyword,
    Type,
    Namespace,
    Variable,
    Parameter,
    Property,
    Function,
}

/// The highlighted spans in order. They do not overlap, and each is on one line.
pub fn classes(cursor: &Cursor) -> Vec<(Span, Class)> {
    let named = cursor.occurrences().into_iter().map(|occurrence| match occurrence.symbol {
        Symbol::Bound { .. } => (occurrence.word, Class::Parameter),
        Symbol::Declared(_, Name::Module(_)) => (occurrence.word, Class::Namespace),
        Symbol::Declared(..) => (occurrence.word, Class::Variable),
    });
    let mut classes: Vec<(Span, Class)> = named.collect();
    match &cursor.template {
        Some(template) => in_expression(cursor, &template.expr, false, &mut classes),
        None if cursor.file.syntax.body.json => {}
        None => in_body(cursor, &cursor.file.syntax.body, None, &mut classes),
    }
    classes.retain(|(span, _)| span.start < span.end && !cursor.slice(*span).contains(['\n', '\r']));
    classes.sort_by_key(|(span, _)| span.start);
    classes.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    classes
}

/// `owner` is the kind of the block whose body it is.
fn in_body(cursor: &Cursor, body: &Body, owner: Option<&str>, classes: &mut Vec<(Span, Class)>) {
    for attribute in &body.attributes {
        classes.push((attribute.name.span, Class::Property));
        let is_type = attribute.name.text == "type" && matches!(owner, Some("variable" | "output"));
        in_expression(cursor, &attribute.value, is_type, classes);
    }
    for block in &body.blocks {
        let is_keyword = owner.is_none() || matches!(block.kind.text.as_str(), "dynamic" | "content" | "lifecycle");
        classes.push((block.kind.span, if is_keyword { Class::Keyword } else { Class::Type }));
        classes.extend(block.labels.first().map(|label| (cursor.unquoted(label.span), Class::Type)));
        in_body(cursor, &block.body, Some(&block.kind.text), classes);
    }
}

fn in_expression(cursor: &Cursor, expr: &Expr, is_type: bool, classes: &mut Vec<(Span, Class)>) {
    expr.walk(&mut |expr| {
        match &expr.kind {
            ExprKind::Call(call) => classes.push((call.name.span, if is_type { Class::Type } else { Class::Function })),
            ExprKind::Reference(reference) => classes.push((
                reference.root.span,
                match reference.root.text.as_str() {
                    _ if cursor.template.is_some() => Class::Variable,
                    "var" | "local" | "module" | "data" | "ephemeral" | "each" | "count" | "self" | "path"
                    | "terraform" => Class::Keyword,
                    _ => Class::Type,
                },
            )),
            ExprKind::Object(items) => {
                let bare = items.iter().filter(|item| crate::syntax::is_identifier(cursor.slice(item.key.span)));
                classes.extend(bare.map(|item| (item.key.span, Class::Property)));
            }
            _ => {}
        }
        for step in steps_of(expr) {
            if let StepKind::Attribute(name) = &step.step.kind {
                classes.push((name.span, Class::Property));
            }
        }
    });
}
