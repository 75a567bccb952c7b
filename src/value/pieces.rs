//! Strings of which some pieces are known: `"arn:aws:iam::${data.aws_caller_identity.me.account_id}:root"`.

use std::sync::Arc;

use super::{Data, KnownParts, Term, Type, Unknown, Value};

/// Past these sizes no pieces are kept, as a chain of templates could double them at each link.
const MAX_PIECES: usize = 256;
pub const MAX_PIECE_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    /// It is never empty.
    Text(&'a str),
    /// It may be any text, the empty one too.
    Unknown(&'a Unknown),
}

/// Known strings and unknowns. No two known ones are neighbours, and no unknown has pieces of its own.
#[derive(Debug)]
pub struct Pieces {
    pub(super) values: Vec<Value>,
    bytes: usize,
}

impl Pieces {
    fn flattened<'a>(parts: impl IntoIterator<Item = &'a Value>) -> Option<Pieces> {
        let mut pieces = Pieces { values: Vec::new(), bytes: 0 };
        let mut text = String::new();
        for part in parts.into_iter().flat_map(Value::piece_values) {
            pieces.bytes += part.as_str().map_or(size_of::<Value>(), str::len);
            if part.is_secret() || pieces.bytes > MAX_PIECE_BYTES || pieces.values.len() > MAX_PIECES {
                return None;
            }
            match part.as_str() {
                Some(known) => text.push_str(known),
                None => {
                    pieces.end_text(&mut text);
                    pieces.values.push(part.clone());
                }
            }
        }
        pieces.end_text(&mut text);
        (pieces.values.len() > 1).then_some(pieces)
    }

    fn end_text(&mut self, text: &mut String) {
        if !text.is_empty() {
            self.values.push(Value::string(text.as_str()));
            text.clear();
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Unknown {
    /// Says that this string is `parts` joined. Its term is then the same however the text was put together.
    pub fn made_of<'a>(self, parts: impl IntoIterator<Item = &'a Value>) -> Unknown {
        let Some(pieces) = Pieces::flattened(parts) else { return self };
        let term = Term::combine("pieces", &pieces.values);
        Unknown { term, parts: KnownParts::Pieces(Arc::new(pieces)), ..self }
    }

    /// True if both are sure to be different texts. That takes the same unknowns, in the same order.
    pub fn surely_differs_from(&self, other: &Unknown) -> bool {
        match (&self.parts, &other.parts) {
            (KnownParts::PackedFrom(ours), KnownParts::PackedFrom(theirs)) => ours != theirs,
            (KnownParts::Pieces(ours), KnownParts::Pieces(theirs)) => {
                let holes = |pieces: &Pieces| -> Vec<Value> {
                    pieces.values.iter().filter(|piece| !piece.is_known()).cloned().collect()
                };
                let mut differences = ours.values.iter().zip(&theirs.values).filter(|(a, b)| a != b);
                let differs_in_one_place = match (differences.next(), differences.next()) {
                    (Some((a, b)), None) if ours.values.len() == theirs.values.len() => match (&a.data, &b.data) {
                        (Data::Unknown(a), Data::Unknown(b)) => a.surely_differs_from(b),
                        _ => a.is_known() && b.is_known(),
                    },
                    _ => false,
                };
                differs_in_one_place || ours.bytes != theirs.bytes && holes(ours) == holes(theirs)
            }
            _ => false,
        }
    }
}

impl Value {
    /// The strings joined, whether or not they are known.
    pub fn concatenation(parts: &[Value]) -> Value {
        let marks = parts.iter().fold(Default::default(), |marks, part| part.marks | marks);
        let joined = match parts.iter().map(Value::as_str).collect::<Option<String>>() {
            Some(text) => Value::string(text),
            None => Unknown::strict("concatenation", Type::String, parts).not_null().made_of(parts).into(),
        };
        joined.marked(marks)
    }

    /// The pieces of a string in order. A known string has one or none, and a wholly unknown one has one.
    /// Anything else has none. A secret that is not wholly known keeps no text.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.piece_values().iter().filter_map(|piece| match &piece.data {
            Data::String(text) if !text.is_empty() => Some(Piece::Text(text)),
            Data::Unknown(unknown) if unknown.ty.is_primitive() || unknown.ty.is_dynamic() => {
                Some(Piece::Unknown(unknown))
            }
            _ => None,
        })
    }

    /// True if it is an unknown string that is made of several pieces.
    pub fn is_partly_known(&self) -> bool {
        self.piece_values().len() > 1
    }

    pub(super) fn piece_values(&self) -> &[Value] {
        match self.as_unknown().map(|unknown| &unknown.parts) {
            Some(KnownParts::Pieces(pieces)) => &pieces.values,
            _ => std::slice::from_ref(self),
        }
    }

    /// The pieces after an operation that treats each character apart. `operation` tells it from others.
    pub fn map_pieces(
        &self,
        operation: Term,
        change: impl Fn(&str) -> String,
        name: impl Fn(&str) -> String,
    ) -> Vec<Value> {
        let changed = |piece: &Value| match piece.as_unknown() {
            None => Value::string(change(piece.as_str().unwrap_or_default())),
            Some(unknown) => {
                let result = Unknown::strict(operation, Type::String, [piece]).not_null();
                result.written_as(unknown.expression().map(|text| name(&text))).into()
            }
        };
        self.piece_values().iter().map(changed).collect()
    }

    /// False if no values of its unknown pieces would make this string equal to `text`.
    pub fn may_be_text(&self, text: &str) -> bool {
        let values = self.piece_values();
        let [start, end] =
            [values.first(), values.last()].map(|piece| piece.and_then(Value::as_str).unwrap_or_default());
        let Some(mut rest) = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
        for inner in values.iter().take(values.len() - 1).skip(1).filter_map(Value::as_str) {
            let Some((_, after)) = rest.split_once(inner) else { return false };
            rest = after;
        }
        true
    }
}
