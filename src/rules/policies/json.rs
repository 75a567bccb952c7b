//! Reads a policy that is written as JSON, and notes where it breaks the grammar.

use super::document::{Condition, Document, Element, Principal, Statement};
use crate::diagnostic::{Diagnostic, closest, listed};
use crate::rules::Context;
use crate::syntax::Span;
use crate::value::{Entry, Value};

const OF_POLICY: &[&str] = &["Version", "Id", "Statement"];
const OF_STATEMENT: &[&str] =
    &["Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition"];

pub fn read(context: &Context, json: &Value) -> Option<Document> {
    json.entries()?;
    let mut reader = Reader { context, mistakes: Vec::new() };
    let mut is_open = reader.has_unknown_key(json, "a policy", OF_POLICY);
    let mut statements = Vec::new();
    for statement in json.get("Statement").into_iter().flat_map(Value::one_or_many) {
        if reader.is_object(statement, "a statement") {
            statements.push(reader.statement(statement));
        } else {
            is_open = true;
        }
    }
    let version = json.get("Version").cloned();
    Some(Document { place: json.origin, version, statements, is_open, mistakes: reader.mistakes })
}

struct Reader<'a> {
    context: &'a Context<'a>,
    mistakes: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn note(&mut self, place: Span, message: String) {
        self.mistakes.push(Diagnostic::warning(place, message));
    }

    /// Notes a value that is surely something else.
    fn is_object(&mut self, value: &Value, what: &str) -> bool {
        let ty = value.ty();
        if value.is_known() && !value.is_null() && !ty.is_mapping() {
            self.note(value.origin, format!("{what} must be an object, but this is {}", ty.in_words()));
        }
        value.entries().is_some()
    }

    fn has_unknown_key(&mut self, object: &Value, what: &str, known: &[&str]) -> bool {
        let before = self.mistakes.len();
        for entry in object.entries().into_iter().flatten().filter(|entry| !known.contains(&entry.key.as_str())) {
            let mistake = Diagnostic::warning(place_of(entry), format!("{what} has no element `{}`", entry.key));
            self.mistakes.push(match closest(&entry.key, known) {
                Some(meant) => self.context.suggest_in_place(mistake, &entry.key, meant),
                None => mistake.note(format!("it takes {}", listed(known, "and"))),
            });
        }
        self.mistakes.len() > before
    }

    fn statement(&mut self, json: &Value) -> Statement {
        let has_unknown_key = self.has_unknown_key(json, "a statement", OF_STATEMENT);
        let effect = json.get("Effect").cloned();
        match effect.as_ref().map(|effect| (effect.as_str(), effect.origin)) {
            None if !has_unknown_key => self.note(json.origin, "this statement has no `Effect`".into()),
            Some((Some(text), place)) if !matches!(text, "Allow" | "Deny") => {
                let mistake = Diagnostic::warning(place, format!("`Effect` must be `Allow` or `Deny`, not `{text}`"));
                self.mistakes.push(match closest(text, ["Allow", "Deny"]) {
                    Some(meant) => self.context.suggest_in_place(mistake, text, meant),
                    None => mistake,
                });
            }
            _ => {}
        }
        Statement {
            place: json.origin,
            is_certain: true,
            sid: json.get("Sid").cloned(),
            effect,
            actions: self.element(json, "Action", |reader, entry| reader.strings(entry)),
            resources: self.element(json, "Resource", |reader, entry| reader.strings(entry)),
            principals: self.element(json, "Principal", Reader::principals),
            conditions: json.get("Condition").map(|conditions| self.conditions(conditions)).unwrap_or_default(),
            has_unknown_key,
        }
    }

    fn element<T>(
        &mut self,
        statement: &Value,
        name: &str,
        read: impl Fn(&mut Self, &Entry) -> Vec<T>,
    ) -> Option<Element<T>> {
        let plain = statement.entry(name);
        let negated = statement.entry(&format!("Not{name}"));
        let is_set = |entry: &&Entry| entry.value.is_known() && !entry.value.is_null();
        if let (Some(_), Some(negated)) = (plain.filter(is_set), negated.filter(is_set)) {
            self.note(place_of(negated), format!("a statement cannot have both `{name}` and `Not{name}`"));
        }
        let entry = plain.or(negated)?;
        Some(Element {
            place: place_of(entry),
            is_negated: plain.is_none(),
            is_certain: is_set(&entry) || entry.value.as_unknown().is_some_and(|unknown| unknown.not_null),
            values: read(self, entry),
        })
    }

    fn strings(&mut self, entry: &Entry) -> Vec<Value> {
        for value in entry.value.one_or_many() {
            let ty = value.ty();
            let is_nested_list = ty.is_sequence() && entry.value.items().is_some();
            if !value.is_null() && (ty.is_mapping() || is_nested_list) {
                let message = format!("`{}` takes strings, but this is {}", entry.key, ty.in_words());
                let mut mistake = Diagnostic::warning(place_of(entry), message).related(value.origin, "the value");
                mistake.help = is_nested_list.then(|| "leave out the brackets, or use `concat`".into());
                self.mistakes.push(mistake);
            }
        }
        entry.value.one_or_many().to_vec()
    }

    fn principals(&mut self, entry: &Entry) -> Vec<Principal> {
        let value = &entry.value;
        if value.as_str() == Some("*") || !self.is_object(value, "a principal other than `\"*\"`") {
            let kind = if value.as_str() == Some("*") { value.clone() } else { Value::opaque(value.ty()) };
            return vec![Principal { kind, identifier: value.clone() }];
        }
        let mut principals = Vec::new();
        for of_kind in value.entries().into_iter().flatten() {
            let identifiers = self.strings(of_kind).into_iter();
            principals.extend(identifiers.map(|identifier| Principal { kind: of_kind.key_value(), identifier }));
        }
        principals
    }

    fn conditions(&mut self, json: &Value) -> Vec<Condition> {
        let mut conditions = Vec::new();
        if json.length() == Some(0) || !self.is_object(json, "`Condition`") {
            return conditions;
        }
        for operator in json.entries().into_iter().flatten() {
            self.is_object(&operator.value, "what follows a condition's operator");
            for key in operator.value.entries().into_iter().flatten() {
                let values = self.strings(key);
                conditions.push(Condition { operator: operator.key_value(), key: key.key_value(), values });
            }
        }
        conditions
    }
}

/// A key that was computed has no place of its own.
fn place_of(entry: &Entry) -> Span {
    if entry.key_origin.is_in_a_file() { entry.key_origin } else { entry.value.origin }
}
