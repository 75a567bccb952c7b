//! `count`, `for_each` and `enabled`.

use smol_str::SmolStr;

use super::engine::Evaluated;
use super::frame::Frame;
use super::{Expansion, ExpansionError, MAX_INSTANCES, RunErrorKind};
use crate::address::{InstanceKey, Name};
use crate::config::Repetition;
use crate::eval::{Basis, Binding, placeholder_element};
use crate::model::Existence;
use crate::value::{Data, Entry, Marks, Type, Unknown, UnknownKind, Value};

/// One evaluation of a block's body.
#[derive(Clone)]
pub(super) struct RepetitionData {
    pub key: Option<InstanceKey>,
    pub binding: Option<Binding>,
    pub existence: Existence,
}

impl RepetitionData {
    pub const ONCE: RepetitionData = RepetitionData { key: None, binding: None, existence: Existence::Certain };

    /// What follows the block's name in an instance's label.
    pub fn suffix(&self) -> String {
        match (&self.key, &self.binding) {
            (Some(key), _) => key.to_string(),
            (None, Some(_)) => "[*]".into(),
            (None, None) => String::new(),
        }
    }
}

pub(super) struct ExpandedBlock {
    pub all: Vec<RepetitionData>,
    /// The value that leaves the instances open.
    pub undecided: Option<Value>,
    pub basis: Basis,
}

impl ExpandedBlock {
    /// The value of the whole block, from one value for each repeat.
    pub fn assemble(&self, repetition: &Repetition, label: &str, values: Vec<Value>) -> Value {
        if let Some(cause) = &self.undecided {
            let sample = values.first().map(Value::ty).filter(|ty| !ty.is_dynamic());
            let (ty, element) =
                if repetition.has_keys() { (Type::Dynamic, sample) } else { (sample.unwrap_or_default(), None) };
            let unknown = Unknown::derived(label, ty, [cause]);
            // An unknown `count` is reported where it stands, not again at each use.
            return Unknown { kind: UnknownKind::NotHere, not_null: repetition.has_keys(), element, ..unknown }.into();
        }
        let mut present = self.all.iter().zip(values).filter(|(repeat, _)| repeat.existence == Existence::Certain);
        match repetition {
            Repetition::Count(_) => Value::tuple(present.map(|(_, value)| value).collect()),
            Repetition::ForEach(_) => {
                let entry = |(repeat, value): (&RepetitionData, Value)| match &repeat.key {
                    Some(InstanceKey::Name(name)) => Some(Entry::new(name.clone(), value)),
                    _ => None,
                };
                Value::object(present.filter_map(entry).collect())
            }
            _ => present.next().map_or(Value::null(Type::Dynamic), |(_, value)| value),
        }
    }
}

pub(super) fn iterator(name: SmolStr, key: Value, value: Value, basis: Basis) -> Binding {
    Binding { name, value: Value::object(vec![Entry::new("key", key), Entry::new("value", value)]), basis }
}

fn counter(index: Value, basis: Basis) -> Binding {
    Binding { name: "count".into(), value: Value::object(vec![Entry::new("index", index)]), basis }
}

/// The number of instances; absent if it is not known.
type Counted = Result<Option<usize>, ExpansionError>;

fn undecided(value: &Value) -> Counted {
    let pending = value
        .as_unknown()
        .map_or_else(|| value.find_unknown(Unknown::is_after_apply).is_some(), Unknown::is_after_apply);
    if pending { Err(ExpansionError::KnownAfterApply) } else { Ok(None) }
}

fn count_of(value: &Value, ty: &Type, needed: &'static str) -> Counted {
    let converted = value.convert(ty).map_err(|_| ExpansionError::Unfit(needed))?;
    match &converted.data {
        Data::Null(_) => Err(ExpansionError::Null),
        Data::Unknown(_) => undecided(value),
        Data::Bool(enabled) => Ok(Some(usize::from(*enabled))),
        _ => converted.as_i64().and_then(|count| count.try_into().ok()).map(Some).ok_or(ExpansionError::Unfit(needed)),
    }
}

fn keys_of(value: &Value) -> Counted {
    let unfit = Err(ExpansionError::Unfit("a map or a set of strings"));
    match (&value.data, value.ty()) {
        _ if !(value.marks - Marks::ENVIRONMENT).is_empty() && value.marks_are_certain() => {
            Err(ExpansionError::Sensitive)
        }
        // The keys would show in the instances' addresses.
        _ if !value.marks.is_empty() => Ok(None),
        (Data::Null(_), _) => Err(ExpansionError::Null),
        (Data::Unknown(_), Type::Dynamic | Type::Map(_) | Type::Object(_) | Type::Set(_)) => undecided(value),
        (Data::Map(_) | Data::Object(_), _) => Ok(value.length()),
        (Data::Set(_), _) if !value.is_wholly_known() => undecided(value),
        (Data::Set(_), _) if value.children().any(Value::is_null) => Err(ExpansionError::Unfit("a set without null")),
        (Data::Set(_), _) if value.children().all(|key| key.as_str().is_some()) => Ok(value.length()),
        _ => unfit,
    }
}

impl Frame<'_> {
    /// A block with no instances is still checked once where its module is run alone.
    pub fn checks_absent(&self) -> bool {
        self.instance.id.is_outermost() && self.engine.request.kind.is_alone()
    }

    /// `steps_each` is what an instance counts against the run's steps.
    pub fn expand(&mut self, repetition: &Repetition, name: Name, steps_each: usize) -> ExpandedBlock {
        let Some(attribute) = repetition.attribute() else {
            return ExpandedBlock { all: vec![RepetitionData::ONCE], undecided: None, basis: Basis::empty() };
        };
        let (value, basis) = self.evaluate(&attribute.value);
        let counted = match repetition {
            Repetition::Count(_) => count_of(&value, &Type::Number, "a whole number that is not negative"),
            Repetition::Enabled(_) => count_of(&value, &Type::Bool, "a bool"),
            _ => keys_of(&value),
        };
        let count = counted.unwrap_or_else(|kind| {
            self.report(
                attribute.value.span,
                basis,
                RunErrorKind::Repetition { attribute: attribute.clone(), value: value.clone(), kind },
            );
            None
        });
        let span = attribute.value.span;
        let count = count.filter(|&count| self.take_instances(count, span) && self.spend(count * steps_each, span));
        let all = match count {
            Some(0) if !self.checks_absent() => Vec::new(),
            Some(0) => vec![self.stand_in(repetition, (&value, basis), Existence::Absent)],
            None => vec![self.stand_in(repetition, (&value, basis), Existence::Possible)],
            Some(count) => known_repeats(repetition, &(value.clone(), basis | Basis::PLANNED), count),
        };
        let undecided =
            count.is_none().then(|| if value.is_wholly_known() { Value::opaque(Type::Dynamic) } else { value });
        let count = count.ok_or_else(|| undecided.clone().unwrap_or(Value::opaque(Type::Dynamic)));
        self.engine.run.borrow_mut().expansions.push(Expansion { module_instance: self.instance.id, name, count });
        ExpandedBlock { all, undecided, basis: basis | Basis::PLANNED }
    }

    /// One placeholder that stands for every instance of a block.
    pub fn any_instance(&mut self, repetition: &Repetition) -> RepetitionData {
        repetition.attribute().map_or(RepetitionData::ONCE, |attribute| {
            let (value, basis) = self.evaluate(&attribute.value);
            self.stand_in(repetition, (&Value::derived("any", value.ty(), [&value]), basis), Existence::Possible)
        })
    }

    pub fn take_instances(&self, count: usize, span: crate::syntax::Span) -> bool {
        let left = self.engine.instances_left.get().checked_sub(count);
        match left {
            Some(left) => self.engine.instances_left.set(left),
            None => self.report(
                span,
                Basis::empty(),
                RunErrorKind::PastLimit(format!("a root may have {MAX_INSTANCES} instances at most")),
            ),
        }
        left.is_some()
    }

    fn stand_in(
        &self,
        repetition: &Repetition,
        (value, basis): (&Value, Basis),
        existence: Existence,
    ) -> RepetitionData {
        let binding = match repetition {
            Repetition::Count(_) => {
                Some(counter(Unknown::derived("index", Type::Number, [value]).not_null().into(), Basis::empty()))
            }
            Repetition::ForEach(_) => {
                let (key, (element, _)) = placeholder_element(value, usize::MAX);
                let key = Unknown::derived("key", Type::String, [&key]).not_null().into();
                Some(iterator("each".into(), key, element, basis | Basis::PLACEHOLDER))
            }
            _ => None,
        };
        RepetitionData { key: None, binding, existence }
    }
}

fn known_repeats(repetition: &Repetition, (value, basis): &Evaluated, count: usize) -> Vec<RepetitionData> {
    let repeat = |key: Option<InstanceKey>, binding: Binding| RepetitionData {
        key,
        binding: Some(binding),
        existence: Existence::Certain,
    };
    let each =
        |key: Value, value: &Value| repeat(InstanceKey::of(&key), iterator("each".into(), key, value.clone(), *basis));
    match repetition {
        Repetition::Count(_) => (0..count as u64)
            .map(|index| repeat(Some(InstanceKey::Index(index)), counter(Value::int(index as i64), *basis)))
            .collect(),
        Repetition::ForEach(_) => {
            value.children().enumerate().map(|(index, child)| each(value.key_at(index), child)).collect()
        }
        _ => vec![RepetitionData::ONCE],
    }
}
