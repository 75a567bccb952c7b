//! Values that hold other values.

use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::{Data, Field, KnownParts, Marks, Term, Type, UnknownKind, Value};
use crate::syntax::Span;

pub type Sequence = Collection<Value>;
/// The entries are sorted by key.
pub type Mapping = Collection<Entry>;

pub struct Collection<T> {
    items: Vec<T>,
    /// Lists, sets and maps are given their type. For tuples and objects it is worked out on demand.
    ty: OnceLock<Type>,
    pub(super) term: OnceLock<Option<Term>>,
    summary: Summary,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: SmolStr,
    /// Where the key was written, if it was written out.
    pub key_origin: Span,
    pub value: Value,
}

impl Entry {
    pub fn new(key: impl Into<SmolStr>, value: Value) -> Entry {
        Entry { key: key.into(), key_origin: Span::NONE, value }
    }

    pub fn key_value(&self) -> Value {
        Value::from(Data::String(self.key.clone())).at(self.key_origin)
    }

    pub fn with_value(&self, value: Value) -> Entry {
        Entry { key: self.key.clone(), key_origin: self.key_origin, value }
    }
}

/// What would otherwise take a walk of the whole value to learn.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub bytes: usize,
    pub depth: u16,
    pub marks: Marks,
    pub has_unknown: bool,
    pub has_untyped_gap: bool,
}

impl Summary {
    fn of<'a>(children: impl Iterator<Item = &'a Value>) -> Summary {
        children.map(Value::summary).fold(Summary::default(), |all, child| Summary {
            bytes: all.bytes.saturating_add(child.bytes),
            depth: all.depth.max(child.depth.saturating_add(1)),
            marks: all.marks | child.marks,
            has_unknown: all.has_unknown || child.has_unknown,
            has_untyped_gap: all.has_untyped_gap || child.has_untyped_gap,
        })
    }
}

impl<T> Collection<T> {
    fn new(items: Vec<T>, ty: Option<Type>, summary: Summary) -> Arc<Self> {
        let ty = ty.map_or_else(OnceLock::new, OnceLock::from);
        Arc::new(Collection { items, ty, term: OnceLock::new(), summary })
    }
}

impl Sequence {
    pub(super) fn of(items: Vec<Value>, ty: Option<Type>) -> Arc<Sequence> {
        let summary = Summary::of(items.iter());
        Collection::new(items, ty, summary)
    }

    /// The type of the whole collection, not that of its elements.
    pub(super) fn ty(&self) -> &Type {
        self.ty.get_or_init(|| Type::tuple(self.items.iter().map(Value::ty)))
    }
}

impl Mapping {
    /// Sorts the entries. Of those with the same key, the last wins.
    fn of(mut entries: Vec<Entry>, ty: Option<Type>) -> Arc<Mapping> {
        if !entries.is_sorted_by(|a, b| a.key < b.key) {
            entries.reverse();
            entries.sort_by(|a, b| a.key.cmp(&b.key));
            entries.dedup_by(|a, b| a.key == b.key);
        }
        let summary = Summary::of(entries.iter().map(|entry| &entry.value));
        Collection::new(entries, ty, summary)
    }

    /// The type of the whole collection, not that of its elements.
    pub(super) fn ty(&self) -> &Type {
        self.ty.get_or_init(|| {
            let field = |entry: &Entry| Field::inferred(entry.key.clone(), entry.value.ty());
            Type::Object(Arc::new(self.items.iter().map(field).collect()))
        })
    }
}

impl Value {
    pub fn tuple(items: Vec<Value>) -> Value {
        Data::Tuple(Sequence::of(items, None)).into()
    }

    /// The items must already have the type `element`.
    pub fn list(element: Type, items: Vec<Value>) -> Value {
        Data::List(Sequence::of(items, Some(Type::list(element)))).into()
    }

    /// Sorts the entries; of those with one key, the last wins.
    pub fn object(entries: Vec<Entry>) -> Value {
        Data::Object(Mapping::of(entries, None)).into()
    }

    /// The values must already have the type `element`.
    pub fn map(element: Type, entries: Vec<Entry>) -> Value {
        Data::Map(Mapping::of(entries, Some(Type::map(element)))).into()
    }

    /// The elements of a known list, set or tuple. They lack the marks of the whole.
    pub fn items(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => Some(&items.items),
            _ => None,
        }
    }

    /// The elements of a known list, set or tuple, or else the value alone.
    pub fn one_or_many(&self) -> &[Value] {
        self.items().unwrap_or(std::slice::from_ref(self))
    }

    /// The entries of a known map or object. They lack the marks of the whole.
    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.data {
            Data::Map(entries) | Data::Object(entries) => Some(&entries.items),
            _ => None,
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries()?;
        let found = entries.binary_search_by(|entry| entry.key.as_str().cmp(key));
        found.ok().map(|index| &entries[index])
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let entries = self.entries().unwrap_or_default().iter().map(|entry| &entry.value);
        self.items().unwrap_or_default().iter().chain(entries)
    }

    /// The key that iteration gives the child at `index`: its name, its position, or in a set itself.
    pub fn key_at(&self, index: usize) -> Value {
        match &self.data {
            Data::Map(mapping) | Data::Object(mapping) => mapping.items[index].key_value(),
            Data::Set(set) => set.items[index].clone(),
            _ => Value::int(index as i64),
        }
    }

    /// True if it is a collection or a structure, or may turn out to be one.
    pub fn may_be_iterated(&self) -> bool {
        self.as_unknown()
            .map_or(self.items().is_some() || self.entries().is_some(), |unknown| !unknown.ty.is_primitive())
    }

    /// The number of elements, if known. Unknowns in a set may turn out to be one element.
    pub fn length(&self) -> Option<usize> {
        match &self.data {
            Data::Set(set) if set.items.len() > 1 && set.summary.has_unknown => None,
            _ => self.items().map(<[_]>::len).or(self.entries().map(<[_]>::len)),
        }
    }

    /// The same collection with each child replaced by a value of the same type.
    pub fn map_children(&self, mut change: impl FnMut(&Value) -> Value) -> Value {
        let element = || self.ty().element().cloned().unwrap_or_default();
        let rebuilt = if let Some(items) = self.items() {
            let items = items.iter().map(change).collect();
            match self.data {
                Data::List(_) => Value::list(element(), items),
                Data::Set(_) => Value::set(element(), items),
                _ => Value::tuple(items),
            }
        } else if let Some(entries) = self.entries() {
            let entries = entries.iter().map(|entry| entry.with_value(change(&entry.value))).collect();
            match self.data {
                Data::Map(_) => Value::map(element(), entries),
                _ => Value::object(entries),
            }
        } else {
            return self.clone();
        };
        rebuilt.marked(self.marks).at(self.origin)
    }

    /// True if both are the very same collection in memory, which takes no walk to tell.
    pub fn is_same_collection(&self, other: &Value) -> bool {
        match (&self.data, &other.data) {
            (Data::List(a), Data::List(b)) | (Data::Set(a), Data::Set(b)) | (Data::Tuple(a), Data::Tuple(b)) => {
                Arc::ptr_eq(a, b)
            }
            (Data::Map(a), Data::Map(b)) | (Data::Object(a), Data::Object(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The first of this value and all that it holds to pass `test`.
    pub fn find(&self, test: &impl Fn(&Value) -> bool) -> Option<&Value> {
        if test(self) { Some(self) } else { self.children().find_map(|child| child.find(test)) }
    }

    pub(super) fn summary(&self) -> Summary {
        let mut summary = match &self.data {
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => items.summary,
            Data::Map(entries) | Data::Object(entries) => entries.summary,
            Data::String(text) => Summary { bytes: text.len(), ..Summary::default() },
            Data::Unknown(unknown) => Summary {
                bytes: if let KnownParts::Pieces(pieces) = &unknown.parts { pieces.bytes() } else { 0 },
                has_unknown: true,
                has_untyped_gap: unknown.kind == UnknownKind::NotHere && unknown.ty.is_dynamic(),
                ..Summary::default()
            },
            Data::Null(_) | Data::Bool(_) | Data::Number(_) => Summary::default(),
        };
        summary.bytes = summary.bytes.saturating_add(size_of::<Value>());
        summary.marks |= self.marks;
        summary
    }
}
