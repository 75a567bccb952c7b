//! The places in the text that a value remembers. An edit moves them even where it changes no value.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Data, Entry, Field, KnownParts, Source, Type, Unknown, Value};
use crate::syntax::Span;

/// Compares values in every detail but their places, and notes each old place that has moved.
#[derive(Default)]
pub struct MovedPlaces(pub FxHashSet<Span>);

impl MovedPlaces {
    /// True if no operation could tell the two apart, except by their places.
    pub fn are_alike(&mut self, old: &Value, new: &Value) -> bool {
        old.marks == new.marks && self.place(old.origin, new.origin) && self.contents(old, new)
    }

    fn place(&mut self, old: Span, new: Span) -> bool {
        if old != new {
            self.0.insert(old);
        }
        // A value that has no place takes that of whatever reads it.
        old.is_in_a_file() == new.is_in_a_file()
    }

    fn contents(&mut self, old: &Value, new: &Value) -> bool {
        match (&old.data, &new.data) {
            _ if old.is_same_collection(new) => true,
            (Data::Null(old), Data::Null(new)) => self.types(old, new),
            (Data::Unknown(old), Data::Unknown(new)) => Arc::ptr_eq(old, new) || self.unknowns(old, new),
            (Data::Bool(old), Data::Bool(new)) => old == new,
            (Data::Number(old), Data::Number(new)) => old.is_identical(new),
            (Data::String(old), Data::String(new)) => old == new,
            (Data::Tuple(_), Data::Tuple(_)) | (Data::Object(_), Data::Object(_)) => self.children(old, new),
            (Data::List(_), Data::List(_)) | (Data::Set(_), Data::Set(_)) | (Data::Map(_), Data::Map(_)) => {
                self.children(old, new) && self.types(&old.ty(), &new.ty())
            }
            _ => false,
        }
    }

    fn children(&mut self, old: &Value, new: &Value) -> bool {
        self.all(old.items().unwrap_or_default(), new.items().unwrap_or_default(), Self::are_alike)
            && self.all(old.entries().unwrap_or_default(), new.entries().unwrap_or_default(), Self::entries)
    }

    fn all<T>(&mut self, old: &[T], new: &[T], compare: impl Fn(&mut Self, &T, &T) -> bool) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| compare(self, old, new))
    }

    fn entries(&mut self, old: &Entry, new: &Entry) -> bool {
        old.key == new.key && self.place(old.key_origin, new.key_origin) && self.are_alike(&old.value, &new.value)
    }

    fn unknowns(&mut self, old: &Unknown, new: &Unknown) -> bool {
        // Every field is named, so that a new one cannot be forgotten here.
        let Unknown {
            ty,
            kind,
            term,
            source,
            attribute,
            spelling,
            not_null,
            prefix,
            characters,
            element,
            parts,
            likeness,
        } = old;
        (kind, term, attribute, spelling) == (&new.kind, &new.term, &new.attribute, &new.spelling)
            && (not_null, prefix, characters) == (&new.not_null, &new.prefix, &new.characters)
            && self.types(ty, &new.ty)
            && self.all(element.as_slice(), new.element.as_slice(), Self::types)
            && self.all(source.as_slice(), new.source.as_slice(), |places, old, new| places.sources(old, new))
            && self.all(likeness.as_slice(), new.likeness.as_slice(), |places, old, new| places.are_alike(old, new))
            && self.parts(parts, &new.parts)
    }

    fn sources(&mut self, old: &Source, new: &Source) -> bool {
        self.place(old.span, new.span) && Source { span: new.span, ..old.clone() } == *new
    }

    fn parts(&mut self, old: &KnownParts, new: &KnownParts) -> bool {
        match (old, new) {
            (KnownParts::Nothing, KnownParts::Nothing) => true,
            (KnownParts::Pieces(old), KnownParts::Pieces(new)) => self.all(&old.values, &new.values, Self::are_alike),
            (KnownParts::Attributes(old), KnownParts::Attributes(new)) => self.all(old, new, Self::entries),
            (KnownParts::PackedFrom(old), KnownParts::PackedFrom(new)) => old == new,
            _ => false,
        }
    }

    fn types(&mut self, old: &Type, new: &Type) -> bool {
        match (old, new) {
            (Type::Object(old), Type::Object(new)) => Arc::ptr_eq(old, new) || self.all(old, new, Self::fields),
            (Type::Tuple(old), Type::Tuple(new)) => Arc::ptr_eq(old, new) || self.all(old, new, Self::types),
            (Type::List(old), Type::List(new))
            | (Type::Set(old), Type::Set(new))
            | (Type::Map(old), Type::Map(new)) => self.types(old, new),
            _ => old == new,
        }
    }

    fn fields(&mut self, old: &Field, new: &Field) -> bool {
        let Field { name, ty, optional, default, origin, is_inferred } = old;
        (name, optional, is_inferred) == (&new.name, &new.optional, &new.is_inferred)
            && self.place(*origin, new.origin)
            && self.types(ty, &new.ty)
            && self.all(default.as_slice(), new.default.as_slice(), |places, old, new| places.are_alike(old, new))
    }
}

impl Value {
    /// Every place that the value, its parts and their types remember.
    pub fn places(&self) -> FxHashSet<Span> {
        let mut finder = PlaceFinder::default();
        finder.value(self);
        finder.places
    }
}

#[derive(Default)]
struct PlaceFinder {
    places: FxHashSet<Span>,
    /// The addresses of the object types that have been gone through. Many values share one.
    seen: FxHashSet<usize>,
}

impl PlaceFinder {
    fn value(&mut self, value: &Value) {
        self.places.insert(value.origin);
        value.items().unwrap_or_default().iter().for_each(|item| self.value(item));
        self.entries(value.entries().unwrap_or_default());
        match &value.data {
            Data::Null(_) | Data::List(_) | Data::Set(_) | Data::Map(_) => self.ty(&value.ty()),
            Data::Unknown(unknown) => self.unknown(unknown),
            _ => {}
        }
    }

    fn entries(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.places.insert(entry.key_origin);
            self.value(&entry.value);
        }
    }

    fn unknown(&mut self, unknown: &Unknown) {
        self.places.extend(unknown.source.iter().map(|source| source.span));
        self.ty(&unknown.ty);
        unknown.element.iter().for_each(|element| self.ty(element));
        unknown.likeness.iter().for_each(|likeness| self.value(likeness));
        match &unknown.parts {
            KnownParts::Pieces(pieces) => pieces.values.iter().for_each(|piece| self.value(piece)),
            KnownParts::Attributes(entries) => self.entries(entries),
            KnownParts::Nothing | KnownParts::PackedFrom(_) => {}
        }
    }

    fn ty(&mut self, ty: &Type) {
        if let Type::Object(fields) = ty
            && !self.seen.insert(Arc::as_ptr(fields).addr())
        {
            return;
        }
        for field in ty.fields() {
            self.places.insert(field.origin);
            field.default.iter().for_each(|default| self.value(default));
        }
        ty.children().for_each(|child| self.ty(child));
    }
}
