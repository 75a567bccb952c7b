//! A policy, however it was written. Each value has the place where it was written, and none is secret.

use crate::diagnostic::Diagnostic;
use crate::syntax::Span;
use crate::value::{Piece, Value};

#[derive(Default)]
pub struct Document {
    pub place: Span,
    /// It may be unknown.
    pub version: Option<Value>,
    pub statements: Vec<Statement>,
    /// It may have more statements than these.
    pub is_open: bool,
    /// What is wrong with its grammar, wherever it is used.
    pub mistakes: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Statement {
    pub place: Span,
    /// It is false in a `dynamic` block whose elements are not known.
    pub is_certain: bool,
    pub sid: Option<Value>,
    pub effect: Option<Value>,
    pub actions: Option<Element<Value>>,
    pub resources: Option<Element<Value>>,
    pub principals: Option<Element<Principal>>,
    pub conditions: Vec<Condition>,
    /// It has a key that is no element, so whatever it lacks may be that one.
    pub has_unknown_key: bool,
}

/// `Action`, `Resource` or `Principal`, or the same with `Not`.
pub struct Element<T> {
    pub place: Span,
    pub is_negated: bool,
    /// It is false if the element may turn out to be left out.
    pub is_certain: bool,
    /// An unknown among them may stand for many.
    pub values: Vec<T>,
}

pub struct Principal {
    /// `AWS`, `Service`, `Federated`, `CanonicalUser`, or `*` for `"Principal": "*"`.
    pub kind: Value,
    pub identifier: Value,
}

pub struct Condition {
    pub operator: Value,
    pub key: Value,
    pub values: Vec<Value>,
}

/// The characters that are known of a string and that count toward a policy's size.
pub fn counted_characters(text: &Value) -> usize {
    let count = |piece| match piece {
        Piece::Text(known) => known.chars().filter(|character| !character.is_whitespace()).count(),
        Piece::Unknown(_) => 0,
    };
    text.pieces().map(count).sum()
}

impl<T> Element<T> {
    /// The values of an element without `Not`.
    fn listed(element: &Option<Element<T>>) -> &[T] {
        element.as_ref().filter(|element| !element.is_negated).map_or(&[], |element| &element.values)
    }
}

impl Statement {
    pub fn listed_actions(&self) -> &[Value] {
        Element::listed(&self.actions)
    }

    pub fn listed_resources(&self) -> &[Value] {
        Element::listed(&self.resources)
    }

    pub fn listed_principals(&self) -> &[Principal] {
        Element::listed(&self.principals)
    }

    /// With or without `Not`.
    pub fn all_actions(&self) -> impl Iterator<Item = &Value> {
        self.actions.iter().flat_map(|element| &element.values)
    }

    pub fn all_resources(&self) -> impl Iterator<Item = &Value> {
        self.resources.iter().flat_map(|element| &element.values)
    }

    pub fn all_principals(&self) -> impl Iterator<Item = &Principal> {
        self.principals.iter().flat_map(|element| &element.values)
    }

    pub fn has_effect(&self, effect: &str) -> bool {
        self.effect.as_ref().and_then(Value::as_str) == Some(effect)
    }

    /// Its JSON has at least this many characters.
    pub fn least_size(&self) -> usize {
        const FRAME: usize = r#"{"Effect":"Action":}"#.len();
        const QUOTES_AND_COMMA: usize = 3;
        let principals = self.all_principals().map(|principal| &principal.identifier);
        let compared = self.conditions.iter().flat_map(|condition| &condition.values);
        let texts = self.all_actions().chain(self.all_resources()).chain(principals).chain(compared);
        let sizes = texts.chain(&self.sid).chain(&self.effect).map(counted_characters);
        FRAME + sizes.filter(|&size| size > 0).map(|size| size + QUOTES_AND_COMMA).sum::<usize>()
    }
}
