//! Walks two values side by side.

use smol_str::SmolStr;

use super::noise::{self, ValueContext};
use super::place::SchemaPlace;
use super::{Cause, Container, Diff, Leaf, Member, Significance};
use crate::model::documents::json_document;
use crate::model::pairing;
use crate::model::values::is_legacy;
use crate::plan::change::{Change, Referring};
use crate::schema::{AfterUpdate, CONVENTIONS};
use crate::value::{Marks, PathStep, Value};

#[derive(Clone, Copy, Default)]
struct DiffWalker<'c> {
    change: Option<&'c Change>,
    is_legacy: bool,
    /// Inside JSON text, whose own strings are compared to the letter.
    is_in_a_document: bool,
    /// Terraform does not show an attribute that goes between null and the empty string.
    shows_blanks: bool,
}

pub fn of_resource(change: &Change) -> Diff {
    let schema = change.schema.as_deref();
    let place = schema.map_or(SchemaPlace::NoSchema, |schema| SchemaPlace::Body(&schema.block));
    let walker = DiffWalker { change: Some(change), is_legacy: schema.is_some_and(is_legacy), ..Default::default() };
    let diff = |walker: DiffWalker| {
        walker.values(change.before.as_ref(), change.after.as_ref(), place, ValueContext::default(), true)
    };
    match diff(walker) {
        found if found.count(Significance::Real) + found.count(Significance::Noise) > 0 => found,
        _ => diff(DiffWalker { shows_blanks: true, ..walker }),
    }
}

/// Compares values that no schema describes, such as outputs.
pub fn of_free_values(before: &Value, after: &Value) -> Diff {
    DiffWalker::default().values(Some(before), Some(after), SchemaPlace::Free, ValueContext::default(), false)
}

impl DiffWalker<'_> {
    fn values(
        self,
        before: Option<&Value>,
        after: Option<&Value>,
        place: SchemaPlace,
        context: ValueContext,
        is_top: bool,
    ) -> Diff {
        let leaf = |cause| Diff::Leaf(Leaf { before: before.cloned(), after: after.cloned(), cause });
        if before.into_iter().chain(after).any(Value::is_secret) {
            return self.secrets(before, after, place, context);
        }

        let is_blank = |value: Option<&Value>| value.is_none_or(|v| v.is_null() || v.as_str() == Some(""));
        let is_null = |value: Option<&Value>| value.is_none_or(Value::is_null);
        let is_unshown = !self.shows_blanks || is_null(before) && is_null(after);
        if context.slot.is_defined_by_provider && is_blank(before) && is_blank(after) && is_unshown {
            return Diff::Same;
        }
        let (Some(old), Some(new)) = (before, after) else {
            return leaf(noise::cause_of_difference(before, after, context));
        };
        if old.is_null() && new.is_null() || old == new && old.deep_marks() == new.deep_marks() {
            return Diff::Same;
        }
        if old.entries().is_some() && new.entries().is_some() {
            return nested(Container::Object, self.entries(old, new, place, context, is_top));
        }
        if let Some((old_items, new_items)) = old.items().zip(new.items()) {
            return match nested(Container::Sequence, self.items(old_items, new_items, place, context)) {
                Diff::Same if place.is_set() && !ordered_alike(old_items, new_items) => leaf(Cause::SetOrder),
                diff => diff,
            };
        }
        let cause = noise::cause_of_difference(before, after, context);
        match cause {
            Cause::JsonLayout | Cause::YamlLayout if self.is_in_a_document => leaf(Cause::Edited),
            Cause::Edited | Cause::NotKnownHere
                if let Some((old, new)) = json_document(old).zip(json_document(new)) =>
            {
                let inside = DiffWalker { is_in_a_document: true, ..self };
                match inside.values(Some(&old), Some(&new), SchemaPlace::Free, ValueContext::default(), false) {
                    Diff::Same => leaf(cause),
                    diff => Diff::Nested(Container::Json, vec![Member { step: PathStep::Index(0), diff, kept: None }]),
                }
            }
            _ => leaf(cause),
        }
    }

    /// Compares by the content, and keeps nothing of it, not even its keys.
    fn secrets(self, before: Option<&Value>, after: Option<&Value>, place: SchemaPlace, context: ValueContext) -> Diff {
        let [old, new] = [before, after].map(|value| value.map(Value::without_marks));
        let inner = self.values(old.as_ref(), new.as_ref(), place, context, false);
        let leaves = inner.leaves();
        let first_cause =
            |significance| leaves.iter().map(|(_, leaf)| leaf.cause).find(|cause| cause.significance() == significance);
        let is_secret = |value: Option<&Value>| value.filter(|v| !v.is_null()).map(Value::is_secret);
        let cause = match first_cause(Significance::Real) {
            Some(_) => Cause::Hidden,
            None if is_secret(before).zip(is_secret(after)).is_some_and(|(a, b)| a != b) => Cause::Sensitivity,
            None => match first_cause(Significance::Noise).or(first_cause(Significance::Consequence)) {
                Some(cause) => cause,
                None => return Diff::Same,
            },
        };
        let hidden = |value: Option<&Value>| {
            value.map(
                |v| if v.is_null() || !v.is_known() { v.without_marks() } else { v.clone().marked(Marks::SENSITIVE) },
            )
        };
        Diff::Leaf(Leaf { before: hidden(before), after: hidden(after), cause })
    }

    fn entries(
        self,
        before: &Value,
        after: &Value,
        place: SchemaPlace,
        outer: ValueContext,
        is_top: bool,
    ) -> Vec<Member> {
        let entries = [before, after].into_iter().flat_map(|value| value.entries().unwrap_or_default());
        let mut names: Vec<&SmolStr> = entries.map(|entry| &entry.key).collect();
        names.sort();
        names.dedup();
        let member = |name: &SmolStr| {
            let (inner, slot) = place.member(name);
            let flag = CONVENTIONS.zero_switch.with_stem(name);
            let is_zero_sent =
                [before, after].iter().any(|body| body.get(&flag).and_then(Value::as_bool) == Some(true));
            let context = ValueContext {
                slot,
                zero_is_null: self.is_legacy && !is_zero_sent,
                is_unconfigured: if is_top { self.is_unconfigured(name) } else { outer.is_unconfigured },
                is_in_a_set: outer.is_in_a_set,
            };
            let diff = self.values(before.get(name), after.get(name), inner, context, false);
            let kept = diff.is_same().then(|| after.get(name).cloned()).flatten();
            Member { step: PathStep::Key(name.clone()), diff, kept }
        };
        names.into_iter().map(member).collect()
    }

    fn items(self, before: &[Value], after: &[Value], place: SchemaPlace, outer: ValueContext) -> Vec<Member> {
        let pairs = if place.is_set() { pairing::unordered(before, after) } else { pairing::ordered(before, after) };
        let context = ValueContext {
            is_unconfigured: outer.is_unconfigured,
            is_in_a_set: outer.is_in_a_set || place.is_set(),
            ..ValueContext::default()
        };
        let member = |(old, new): pairing::Pair| {
            let [old_item, new_item] = [old.map(|index| &before[index]), new.map(|index| &after[index])];
            let diff = self.values(old_item, new_item, place.element(), context, false);
            let kept = diff.is_same().then(|| new_item.cloned()).flatten();
            Member { step: PathStep::Index(new.or(old).unwrap_or_default()), diff, kept }
        };
        pairs.into_iter().map(member).collect()
    }

    /// True if an unknown in the top-level argument `name` must come from the provider.
    fn is_unconfigured(self, name: &SmolStr) -> bool {
        let Some(change) = self.change else { return false };
        let forces = change.replace_paths.iter().any(|path| path.first() == Some(&PathStep::Key(name.clone())));
        let facts = change.schema.as_ref().and_then(|schema| schema.block.facts(name));
        let is_kept_by_updates = self.is_legacy && facts.is_none_or(|facts| facts.after_update == AfterUpdate::Kept);
        match &change.referring {
            _ if forces => false,
            _ if name == "id" => true,
            _ if CONVENTIONS.merged_tags.contains(name) => {
                change.action.replaces()
                    || change
                        .before
                        .as_ref()
                        .and_then(|before| before.get(name))
                        .is_none_or(|tags| tags.children().next().is_none())
            }
            Referring::Only(names) => {
                !names.contains(name)
                    && (change.action.replaces() || !change.may_replace.is_empty() || !is_kept_by_updates)
            }
            Referring::Any => false,
        }
    }
}

fn nested(container: Container, members: Vec<Member>) -> Diff {
    if members.iter().all(|member| member.diff.is_same()) { Diff::Same } else { Diff::Nested(container, members) }
}

fn ordered_alike(before: &[Value], after: &[Value]) -> bool {
    pairing::unordered(before, after).iter().all(|(old, new)| old == new)
}
