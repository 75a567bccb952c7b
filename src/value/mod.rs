//! Terraform's types and values, with what an editor needs besides: why a value is unknown,
//! and where it was written.
//!
//! Start with [`Value`] and [`Type`], and then [`Unknown`].

mod collection;
mod convert;
mod defaults;
mod digits;
mod equality;
mod json;
mod likeness;
mod markers;
mod number;
mod pieces;
mod places;
mod render;
mod set;
mod ty;
mod unify;
mod unknown;

use std::sync::Arc;

pub use collection::{Entry, Mapping, Sequence};
pub use convert::{ConversionError, Dropped, PathStep, can_convert};
pub use json::escaped_as_go_does;
pub use markers::{Markers, is_marker};
pub use number::{Number, NumberError};
pub use pieces::{MAX_PIECE_BYTES, Piece};
pub use places::MovedPlaces;
pub use render::{key, path_text, step};
use smol_str::SmolStr;
pub use ty::{Field, Type};
pub use unify::unify;
pub use unknown::{KnownParts, Source, Term, Unknown, UnknownKind};

use crate::syntax::Span;

/// A value may take this many bytes, counting shared parts each time.
pub const MAX_VALUE_BYTES: usize = 64 << 20;
pub const MAX_VALUE_DEPTH: usize = 256;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u8 {
        const SENSITIVE = 1;
        const EPHEMERAL = 2;
        /// It comes from an environment variable. That means nothing to Terraform, but what is posted hides it.
        const ENVIRONMENT = 4;
    }
}

/// Cheap to clone. `==` compares type and content, and unknowns by their terms; it ignores
/// marks and origins. The language's own operator is [`Value::equals`].
#[derive(Clone)]
pub struct Value {
    pub data: Data,
    /// Covers all that the value holds.
    pub marks: Marks,
    /// The expression that made the value; for an unset variable, its declared type.
    pub origin: Span,
}

#[derive(Clone)]
pub enum Data {
    Null(Type),
    Unknown(Arc<Unknown>),
    Bool(bool),
    Number(Number),
    String(SmolStr),
    List(Arc<Sequence>),
    Set(Arc<Sequence>),
    Tuple(Arc<Sequence>),
    Map(Arc<Mapping>),
    Object(Arc<Mapping>),
}

impl From<Data> for Value {
    fn from(data: Data) -> Value {
        Value { data, marks: Marks::empty(), origin: Span::NONE }
    }
}

impl Value {
    pub fn null(ty: Type) -> Value {
        Data::Null(ty).into()
    }

    pub fn bool(value: bool) -> Value {
        Data::Bool(value).into()
    }

    pub fn number(value: Number) -> Value {
        Data::Number(value).into()
    }

    pub fn int(value: i64) -> Value {
        Value::number(Number::from(value))
    }

    /// Normalizes to NFC, as Terraform does with every string.
    pub fn string(text: impl Into<SmolStr>) -> Value {
        use unicode_normalization::UnicodeNormalization;
        let text: SmolStr = text.into();
        let normal = text.is_ascii() || unicode_normalization::is_nfc(&text);
        Data::String(if normal { text } else { text.nfc().collect() }).into()
    }

    pub fn at(mut self, origin: Span) -> Value {
        self.origin = origin;
        self
    }

    /// Gives an origin to a value that has none yet.
    pub fn or_at(self, origin: Span) -> Value {
        if self.origin.is_in_a_file() { self } else { self.at(origin) }
    }

    /// An unknown that becomes secret forgets its text, so that nothing which takes it for blank can show that.
    pub fn marked(mut self, marks: Marks) -> Value {
        self.marks |= marks;
        if !marks.is_empty()
            && let Some(blank) = self.as_unknown().and_then(Unknown::without_text)
        {
            self.data = Data::Unknown(Arc::new(blank));
        }
        self
    }

    /// Other content with this value's marks and origin.
    pub fn with_data(&self, data: Data) -> Value {
        Value { data, marks: self.marks, origin: self.origin }
    }

    /// An unknown with this value's marks and origin.
    pub fn with_unknown(&self, unknown: Unknown) -> Value {
        self.with_data(Data::Unknown(Arc::new(unknown)))
    }

    pub fn ty(&self) -> Type {
        match &self.data {
            Data::Null(ty) => ty.clone(),
            Data::Unknown(unknown) => unknown.ty.clone(),
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) => Type::String,
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => items.ty().clone(),
            Data::Map(entries) | Data::Object(entries) => entries.ty().clone(),
        }
    }

    /// The type to show. An object's type names its keys, which in a secret are secret too.
    pub fn public_type(&self) -> Type {
        match &self.data {
            _ if !self.holds_secret() => self.ty(),
            Data::Tuple(_) if !self.is_secret() => Type::tuple(self.children().map(Value::public_type)),
            Data::Object(_) if !self.is_secret() => {
                let entries = self.entries().unwrap_or_default().iter();
                Type::object(entries.map(|entry| Field::new(entry.key.clone(), entry.value.public_type())))
            }
            _ => self.ty().without_inferred_names(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    /// Known at the top; it may still hold unknowns.
    pub fn is_known(&self) -> bool {
        !matches!(self.data, Data::Unknown(_))
    }

    pub fn is_wholly_known(&self) -> bool {
        !self.summary().has_unknown
    }

    /// True if it holds an unknown whose very type tfsight does not know, though Terraform may.
    pub fn has_untyped_gap(&self) -> bool {
        self.summary().has_untyped_gap
    }

    /// True if it must not be shown, because it is sensitive, ephemeral or from the environment.
    pub fn is_secret(&self) -> bool {
        !self.marks.is_empty()
    }

    /// The marks of the value and of all that it holds.
    pub fn deep_marks(&self) -> Marks {
        self.summary().marks
    }

    pub fn holds_secret(&self) -> bool {
        !self.deep_marks().is_empty()
    }

    pub fn without_marks(&self) -> Value {
        if self.deep_marks().is_empty() {
            return self.clone();
        }
        let mut plain = self.map_children(Value::without_marks);
        plain.marks = Marks::empty();
        plain
    }

    /// The value with an unknown in the place of each secret, so that no message can show one.
    pub fn without_secrets(&self) -> Value {
        if self.is_secret() && !self.is_null() {
            Value::opaque(self.ty()).at(self.origin)
        } else if self.holds_secret() {
            self.map_children(Value::without_secrets)
        } else {
            self.clone()
        }
    }

    /// The value as a provider gives it back. What came from the environment stays hidden.
    pub fn without_terraforms_marks(&self) -> Value {
        self.without_marks().marked(self.deep_marks() & Marks::ENVIRONMENT)
    }

    pub fn exceeds_limits(&self) -> bool {
        let summary = self.summary();
        summary.bytes > MAX_VALUE_BYTES || usize::from(summary.depth) > MAX_VALUE_DEPTH
    }

    /// About how much memory the value would take if nothing in it were shared.
    pub fn bytes(&self) -> usize {
        self.summary().bytes
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(value) = self.data { Some(value) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Data::Number(number) = &self.data { Some(number) } else { None }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.to_i64()
    }

    pub fn as_text(&self) -> Option<&SmolStr> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(SmolStr::as_str)
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        if let Data::Unknown(unknown) = &self.data { Some(unknown) } else { None }
    }
}
