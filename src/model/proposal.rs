//! What a provider would plan for a configuration, going by its schema and its facts.

use std::sync::Arc;

use smol_str::SmolStr;

use super::documents::{same_json, same_policy};
use super::secrets::mark_like;
use super::settings::Proposal;
use super::values::{holds_only_zeros, is_empty, is_zero, map_bodies, rebuild, with_attributes};
use super::{Comparer, Comparison, ResourceConfig, StoredAs};
use crate::address::value_at;
use crate::schema::{AfterUpdate, AttributeSchema, BlockSchema, Facts, Nesting, Unset};
use crate::value::{Entry, PathStep, Source, Term, Type, Unknown, UnknownKind, Value};

/// Beyond this many pairs, an element of a set is matched only with an equal one.
const MAX_SET_PAIRS: usize = 250_000;

pub struct Proposer<'a> {
    pub resource: ResourceConfig<'a>,
    pub source: Arc<Source>,
    pub comparer: Comparer,
    /// Tells this object's computed values from those of the one that it replaces.
    pub generation: Term,
}

/// One body being planned.
#[derive(Clone, Copy)]
struct BodyContext<'v> {
    config: &'v Value,
    prior: Option<&'v Value>,
    /// The top-level block that it is in.
    within: Option<&'v str>,
    term: Term,
    is_in_a_set: bool,
}

impl Proposer<'_> {
    pub fn propose(&self, block: &BlockSchema, config: &Value, prior: Option<&Value>) -> Value {
        self.body(block, BodyContext { config, prior, within: None, term: self.generation, is_in_a_set: false })
    }

    pub fn unknown(&self, name: &str, ty: Type, kind: UnknownKind) -> Value {
        let term = Some(Term::of((self.generation, name)));
        Unknown { term, ..Unknown::from_source(&self.source, name, ty, kind) }.into()
    }

    fn unknown_at(&self, context: BodyContext, name: &str, ty: Type, kind: UnknownKind) -> Value {
        let term = Some(Term::of((context.term, name)));
        let unknown = Unknown { term, ..Unknown::from_source(&self.source, context.within.unwrap_or(name), ty, kind) };
        if context.within.is_some() { unknown.written_as(None) } else { unknown }.into()
    }

    fn body(&self, block: &BlockSchema, context: BodyContext) -> Value {
        if context.config.entries().is_none() {
            return context.config.clone();
        }
        let planned = rebuild(context.config, |step, given| {
            let PathStep::Key(name) = step else { return given.clone() };
            let prior = context.prior.and_then(|prior| prior.get(&name));
            match (block.attribute(&name), block.inner(&name), block.facts(&name)) {
                (Some(attribute), inner, _) if inner.is_none() || given.is_null() => {
                    self.attribute(attribute, given, prior, context)
                }
                (_, Some((nesting, inner)), Some(facts)) => {
                    self.blocks(&name, (nesting, inner, facts), given, prior, context)
                }
                _ => given.clone(),
            }
        });
        if context.within.is_some() {
            return planned;
        }
        Proposal { proposer: self, schema: block, config: context.config, prior: context.prior, planned: &planned }
            .completed()
    }

    fn attribute(
        &self,
        attribute: &AttributeSchema,
        given: &Value,
        prior: Option<&Value>,
        context: BodyContext,
    ) -> Value {
        let is_legacy = self.comparer.is_legacy;
        if attribute.write_only {
            return Value::null(attribute.value_type());
        }
        // The old SDK takes an empty value for an unset one where it may compute it.
        let is_blank = is_legacy && attribute.computed && is_empty(given);
        if given.is_null() || is_blank && given.as_str().is_some() || !attribute.is_configurable() {
            return self.unset(attribute, prior, context);
        }
        match prior {
            None if is_blank => return computed_from(self.unset(attribute, None, context), given),
            Some(prior) if is_blank && is_computed_from(prior, given) => return prior.clone(),
            _ => {}
        }
        let value = match (attribute.facts.rewrite, given.as_str()) {
            // The old SDK cannot count a collection that has an unknown element.
            _ if is_legacy && given.children().any(|item| item.as_unknown().is_some_and(Unknown::is_after_apply)) => {
                let whole = Unknown { kind: UnknownKind::AfterApply, ..Unknown::derived("whole", given.ty(), [given]) };
                Value::from(whole).marked(given.deep_marks())
            }
            (Some(rewrite), Some(text)) if let Some(text) = rewrite.apply(text) => {
                given.with_data(Value::string(text).data)
            }
            (Some(_), Some(text)) if !text.is_empty() => Value::derived("rewritten", Type::String, [given]),
            _ => given.clone(),
        };
        match prior {
            Some(prior) if self.overlooks(&attribute.facts, prior, &value) => mark_like(&prior.without_marks(), &value),
            _ => value,
        }
    }

    fn overlooks(&self, facts: &Facts, prior: &Value, value: &Value) -> bool {
        match prior.as_str().zip(value.as_str()) {
            Some((old, new)) => {
                facts.ignores_json_layout && (same_json(old, new) || same_policy(old, new))
                    || facts.ignores_case_change && old.to_lowercase() == new.to_lowercase()
            }
            None => self.comparer.is_legacy && prior != value && self.comparer.values(prior, value) == Comparison::Same,
        }
    }

    fn unset(&self, attribute: &AttributeSchema, prior: Option<&Value>, context: BodyContext) -> Value {
        let facts = &attribute.facts;
        let ty = attribute.value_type();
        let depends_on_arguments = self.resource.body.sets_any(&facts.unset_depends_on);
        let is_legacy = self.comparer.is_legacy;
        match (&facts.when_unset, prior) {
            (Some(Unset::Default(default)), _) if !depends_on_arguments && attribute.is_configurable() => {
                default.clone()
            }
            (_, Some(prior)) if attribute.computed || is_legacy && is_zero(prior) => prior.clone(),
            // With no facts, a value that the configuration does not set may be a default.
            (None | Some(Unset::FromProvider), Some(prior))
                if is_legacy && self.comparer.stored_as != StoredAs::Forecast && prior.ty().is_primitive() =>
            {
                Value::opaque(ty)
            }
            (Some(Unset::Default(default)), _) if !depends_on_arguments => default.clone(),
            (Some(Unset::FromProvider | Unset::Default(_)), _) => {
                self.unknown_at(context, &attribute.name, ty, UnknownKind::NotHere)
            }
            _ if depends_on_arguments => self.unknown_at(context, &attribute.name, ty, UnknownKind::NotHere),
            (Some(Unset::KnownAfterApply), _) => self.unknown_at(context, &attribute.name, ty, UnknownKind::AfterApply),
            (None, _) if attribute.computed => {
                let is_own_id = context.within.is_none() && attribute.is_computed_id();
                let kind = if is_own_id { UnknownKind::AfterApply } else { UnknownKind::NotHere };
                self.unknown_at(context, &attribute.name, ty, kind)
            }
            _ if is_legacy && context.is_in_a_set => filler(&ty),
            _ => Value::null(ty),
        }
    }

    fn blocks(
        &self,
        name: &SmolStr,
        (nesting, block, facts): (Nesting, &BlockSchema, &Facts),
        given: &Value,
        prior: Option<&Value>,
        outer: BodyContext,
    ) -> Value {
        let is_legacy = self.comparer.is_legacy;
        if given.is_null() || is_empty(given) {
            // Providers read settings that are switched off back as a block of zeros, and overlook it.
            let is_read_back =
                |prior: &Value| is_legacy && self.comparer.stored_as != StoredAs::Forecast && holds_only_zeros(prior);
            return match (&facts.when_unset, prior) {
                (Some(Unset::KnownAfterApply | Unset::FromProvider), Some(prior)) => prior.clone(),
                (_, Some(prior)) if is_read_back(prior) => prior.clone(),
                (None, Some(prior)) if is_legacy && self.comparer.stored_as != StoredAs::Forecast => {
                    Value::opaque(prior.ty())
                }
                (Some(Unset::KnownAfterApply), None) => {
                    self.unknown_at(outer, name, given.ty(), UnknownKind::AfterApply)
                }
                (Some(Unset::FromProvider), None) => self.unknown_at(outer, name, given.ty(), UnknownKind::NotHere),
                _ => given.clone(),
            };
        }
        let mut unmatched: Vec<&Value> = prior.iter().flat_map(|prior| prior.children()).collect();
        let can_search = unmatched.len() * given.children().count() <= MAX_SET_PAIRS;
        map_bodies(given, nesting, |step, config| {
            let context = BodyContext {
                config,
                prior: None,
                within: outer.within.or(Some(name)),
                term: Term::of((outer.term, name, format!("{step:?}"))),
                is_in_a_set: outer.is_in_a_set || nesting == Nesting::Set,
            };
            let against = |prior: Option<&Value>| {
                self.body(block, BodyContext { prior: prior.filter(|p| p.entries().is_some()), ..context })
            };
            match nesting {
                Nesting::Single | Nesting::Group => against(prior),
                Nesting::List | Nesting::Map => against(prior.and_then(|prior| value_at(prior, &[step]))),
                Nesting::Set => {
                    // The old SDK reads a block with nothing set as no value at all, which matches nothing.
                    let is_void = is_legacy && config.children().all(|value| value.is_null() || is_empty(value));
                    let mut candidates = unmatched.iter().enumerate().take(if can_search { usize::MAX } else { 1 });
                    let found = candidates.find_map(|(position, old)| {
                        let planned = against(Some(old));
                        let matches = self.comparer.values(old, &planned) <= Comparison::Undecided
                            && !(is_void && self.comparer.stored_as != StoredAs::Forecast && !holds_only_zeros(old));
                        matches.then_some((position, planned))
                    });
                    let Some((position, planned)) = found else { return against(None) };
                    unmatched.remove(position);
                    planned
                }
            }
        })
    }

    /// Makes unknown what an update in place has the provider compute anew.
    pub fn recompute(&self, block: &BlockSchema, config: &Value, planned: &Value, changed: &[SmolStr]) -> Value {
        let is_affected = |names: &[SmolStr]| names.iter().any(|name| changed.contains(name));
        let recomputed = planned.entries().unwrap_or_default().iter().map(|entry| {
            let is_unset = config.get(&entry.key).is_none_or(Value::is_null) && !changed.contains(&entry.key);
            let Some(attribute) = block.attribute(&entry.key).filter(|attribute| attribute.computed && is_unset) else {
                return entry.clone();
            };
            let facts = &attribute.facts;
            let kind = match &facts.after_update {
                AfterUpdate::Unknown => UnknownKind::AfterApply,
                AfterUpdate::UnknownWith(names) if is_affected(names) => UnknownKind::AfterApply,
                _ if is_affected(&facts.unset_depends_on) => UnknownKind::NotHere,
                _ => return entry.clone(),
            };
            Entry::new(entry.key.clone(), self.unknown(&entry.key, attribute.value_type(), kind))
        });
        let recomputed = Value::object(recomputed.collect());
        with_attributes(&recomputed, self.resource.model().update(self, &recomputed, changed))
    }
}

/// Notes on a computed value the empty collection that was configured for it. Otherwise it would
/// seem to change when the same configuration is planned again.
fn computed_from(value: Value, empty: &Value) -> Value {
    match value.as_unknown() {
        Some(unknown) => Unknown { likeness: Some(Box::new(empty.clone())), ..unknown.clone() }.into(),
        None => value,
    }
}

fn is_computed_from(value: &Value, empty: &Value) -> bool {
    value.as_unknown().is_some_and(|unknown| unknown.likeness.as_deref() == Some(empty))
}

/// What the old SDK puts into an element of a set in place of null.
fn filler(ty: &Type) -> Value {
    match ty {
        Type::String => Value::string(""),
        Type::List(element) => Value::list((**element).clone(), Vec::new()),
        Type::Set(element) => Value::set((**element).clone(), Vec::new()),
        _ => Value::null(ty.clone()),
    }
}
