//! What kind of identifier a value is, and what an argument's text must be.

use crate::ide::Cursor;
use crate::ide::markup::{Part, code};
use crate::ide::values::Sample;
use crate::schema::limits::Identifier;
use crate::syntax::Span;

/// On a reference or a loop's name, whose values are `samples`.
pub(super) fn kind(cursor: &Cursor, span: Span, samples: &[Sample]) -> Vec<Part> {
    let Some(expr) = cursor.exprs().pop().filter(|expr| expr.span.contains(span)) else { return Vec::new() };
    let identifier = match cursor.schema_path(expr, span.end) {
        Some((provided, path)) => match (provided.name, &path[..]) {
            (Some(name), [attribute]) => provided.selected.identifier(&name.qualified_type(), attribute),
            _ => None,
        },
        None => samples.first().and_then(|sample| cursor.identifier_of(&sample.value)),
    };
    Vec::from_iter(identifier.map(|identifier| Part::Prose(format!("It is {}.", in_words(identifier)))))
}

/// On the name of an argument.
pub(super) fn of_argument(cursor: &Cursor, span: Span) -> Vec<Part> {
    let Some(attribute) = cursor.attribute().filter(|attribute| attribute.name.span == span) else { return Vec::new() };
    let path = [cursor.shape().path(), std::slice::from_ref(&attribute.name.text)].concat();
    let limits = cursor.own_destinations(&path).limits();
    let takes = limits.iter().find_map(|limit| {
        let mut kinds: Vec<String> = limit.takes.iter().take(3).map(in_words).collect();
        kinds.extend(limit.forms.iter().map(|form| form.in_words().to_owned()));
        (!kinds.is_empty()).then(|| format!("It takes {}.", kinds.join(" or ")))
    });
    let longest = limits.iter().filter_map(|limit| limit.max_length).min();
    let length = longest.map(|most| format!("It may have {most} characters at most."));
    let sentences: Vec<String> = takes.into_iter().chain(length).collect();
    Vec::from_iter((!sentences.is_empty()).then(|| Part::Prose(sentences.join(" "))))
}

fn in_words(identifier: &Identifier) -> String {
    let example = identifier.example().map(|example| format!(" ({})", code(example))).unwrap_or_default();
    format!("the {} of {} {}{example}", identifier.kind, identifier.article(), code(&identifier.of))
}
