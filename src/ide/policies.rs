//! The names in an AWS policy: what may be written at the cursor, and what is said of an action or a key.

use super::Cursor;
use super::json_place::Place;
use super::markup::{Part, code};
use crate::config::FileKind;
use crate::plan::render::first_of;
use crate::policy::{Action, Service};
use crate::syntax::{ExprKind, Span};

const MAX_LISTED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PolicyName {
    Action,
    Operator,
    ConditionKey,
}

/// A quoted string that the cursor is in: one of HCL, or one of the JSON in a heredoc or a template.
pub(super) struct QuotedString {
    /// It is without the quotes.
    pub inside: Span,
    /// The keys that lead to it, outermost first.
    path: Vec<String>,
    is_key: bool,
}

impl QuotedString {
    pub fn at(cursor: &Cursor) -> Option<QuotedString> {
        let exprs = cursor.exprs();
        let string = exprs.last()?;
        if !matches!(string.kind, ExprKind::String(_) | ExprKind::Template(_)) {
            return None;
        }
        if cursor.file.kind == FileKind::Other || cursor.slice(string.span).starts_with("<<") {
            return QuotedString::in_json(cursor, string.span);
        }
        let inside = cursor.unquoted(string.span);
        if inside.start == string.span.start || !cursor.is_on(inside) {
            return None;
        }
        let blocks =
            cursor.bodies().into_iter().flat_map(|block| block.labels.first().into_iter().chain([&block.kind]));
        let names = blocks.chain(cursor.attribute().map(|attribute| &attribute.name));
        let mut path: Vec<String> = names.map(|name| name.text.to_string()).collect();
        let mut is_key = false;
        for expr in &exprs {
            let ExprKind::Object(items) = &expr.kind else { continue };
            match items.iter().find(|item| cursor.is_on(item.value.span) && !cursor.is_on(item.key.span)) {
                Some(item) => path.push(cursor.slice(cursor.unquoted(item.key.span)).to_owned()),
                None => is_key = true,
            }
        }
        Some(QuotedString { inside, path, is_key })
    }

    fn in_json(cursor: &Cursor, text: Span) -> Option<QuotedString> {
        let offset = cursor.offset() as usize;
        let before = &cursor.text()[(text.start as usize).min(offset)..offset];
        let place = Place::at(before, before.len());
        if !place.is_in_string {
            return None;
        }
        let rest = cursor.text()[offset..].find(['"', '\r', '\n']).unwrap_or(0);
        Some(QuotedString {
            inside: cursor.span(offset - place.typed.len(), offset + rest),
            is_key: place.is_at_key(),
            path: place.levels.into_iter().filter_map(|level| level.key).collect(),
        })
    }

    pub fn expects(&self) -> Option<PolicyName> {
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        // The data source's own names are also those of many modules' inputs.
        let is_in_a_statement = path.iter().any(|name| name.contains("statement"));
        match (&path[..], self.is_key) {
            ([.., "Condition"], true) => Some(PolicyName::Operator),
            ([.., "Condition", _], true) => Some(PolicyName::ConditionKey),
            ([.., "Action" | "NotAction"], false) if path.contains(&"Statement") => Some(PolicyName::Action),
            ([.., "actions" | "not_actions"], false) if is_in_a_statement => Some(PolicyName::Action),
            ([.., "test"], false) if is_in_a_statement => Some(PolicyName::Operator),
            ([.., "variable"], false) if is_in_a_statement => Some(PolicyName::ConditionKey),
            _ => None,
        }
    }
}

pub(super) fn about_action(service: &Service, action: &Action) -> Vec<Part> {
    let forms: Vec<&str> = service.resource_types_of(action).flat_map(|ty| &ty.forms).map(String::as_str).collect();
    let keys: Vec<&str> = service.keys_of(action).map(|key| key.name.as_str()).collect();
    let resources =
        if forms.is_empty() { "It takes only the resource `*`.".into() } else { list("It acts on", &forms) };
    let mut parts = vec![
        Part::Prose(format!(
            "{} has the access level **{}**.",
            code(format!("{}:{}", service.prefix, action.name)),
            action.access_level
        )),
        Part::Prose(resources),
    ];
    parts.extend((!keys.is_empty()).then(|| Part::Prose(list("Its own condition keys are", &keys))));
    parts
}

/// A sentence that ends in the first few names.
pub(super) fn list(lead: &str, names: &[&str]) -> String {
    format!("{lead} {}.", first_of(&Vec::from_iter(names.iter().map(code)), MAX_LISTED))
}
