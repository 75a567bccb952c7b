//! How what a unit sets is merged with what it includes.

use super::evaluation::Configuration;
use crate::value::{Entry, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    NoMerge,
    Shallow,
    /// Maps are merged at every depth, and lists are joined.
    Deep,
    /// As `Deep`, but a list takes the place of another.
    DeepMapOnly,
}

impl Strategy {
    pub fn named(name: &str) -> Option<Strategy> {
        Some(match name {
            "no_merge" => Strategy::NoMerge,
            "shallow" => Strategy::Shallow,
            "deep" => Strategy::Deep,
            "deep_map_only" => Strategy::DeepMapOnly,
            _ => return None,
        })
    }

    /// Merges two objects, of which `strong` wins.
    pub fn merge(self, weak: &[Entry], strong: &[Entry]) -> Vec<Entry> {
        let weak = if self == Strategy::NoMerge { &[] } else { weak };
        let only_weak = weak.iter().filter(|entry| strong.iter().all(|other| other.key != entry.key)).cloned();
        let merged = strong.iter().map(|entry| match weak.iter().find(|other| other.key == entry.key) {
            Some(other) if self != Strategy::Shallow => entry.with_value(self.merge_values(&other.value, &entry.value)),
            _ => entry.clone(),
        });
        only_weak.chain(merged).collect()
    }

    fn merge_values(self, weak: &Value, strong: &Value) -> Value {
        let marks = weak.marks | strong.marks;
        if let Some((weak, own)) = weak.entries().zip(strong.entries()) {
            return Value::object(self.merge(weak, own)).at(strong.origin).marked(marks);
        }
        if self == Strategy::Deep
            && let Some((weak, own)) = weak.items().zip(strong.items())
        {
            return Value::tuple([weak, own].concat()).at(strong.origin).marked(marks);
        }
        let may_be_collection = |value: &Value| !value.ty().is_primitive() && !value.is_null();
        if may_be_collection(weak) && may_be_collection(strong) && !(weak.is_known() && strong.is_known()) {
            return Value::derived("deep merge", Type::Dynamic, [weak, strong]);
        }
        strong.clone()
    }
}

/// A unit's `inputs`, with those of the files that it includes.
#[derive(Clone, Default)]
pub struct MergedInputs {
    pub entries: Vec<Entry>,
    /// What may set any other variable, and is not known.
    pub rest: Option<Value>,
}

impl MergedInputs {
    pub fn to_value(&self) -> Value {
        let known = Value::object(self.entries.clone());
        self.rest.as_ref().map_or(known.clone(), |rest| Value::derived("inputs", Type::Dynamic, [&known, rest]))
    }

    /// Puts the inputs of an included file beneath these.
    fn include(&mut self, weak: &Value, strategy: Strategy) {
        if let Some(entries) = weak.entries() {
            let mut entries: Vec<Entry> =
                entries.iter().map(|entry| entry.with_value(entry.value.clone().marked(weak.marks))).collect();
            entries.retain(|entry| self.rest.is_none() || self.entries.iter().any(|own| own.key == entry.key));
            self.entries = strategy.merge(&entries, &self.entries);
        } else {
            let unknowns: Vec<Entry> = self.entries.iter().map(|entry| entry.with_value(weak.clone())).collect();
            self.entries = strategy.merge(&unknowns, &self.entries);
        }
        if self.rest.is_some() || weak.entries().is_none() {
            self.rest = Some(Value::derived("inputs", Type::Dynamic, self.rest.iter().chain([weak])));
        }
    }
}

impl Configuration<'_> {
    pub fn inputs(&self) -> MergedInputs {
        let mut merged = MergedInputs::default();
        for file in self.merged_files().rev() {
            merged.include(&file.inputs(), file.file().strategy);
        }
        if self.is_partial {
            let texts: Vec<_> = self.files.iter().map(|file| &file.source.syntax.text).collect();
            merged.include(&self.reading.unknown("an included file", texts, Type::Dynamic), Strategy::Deep);
        }
        merged
    }
}
