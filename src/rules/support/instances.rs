//! How instances relate: which one a value is an attribute of, and which are of one provider or name one thing.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::{ResourceInstance, Run, RunKind};
use crate::config::header;
use crate::model::{BodyValue, Existence};
use crate::rules::Context;
use crate::syntax::Span;
use crate::value::{Term, Unknown, Value};

/// A run's instances by label. The table is made when it is first needed.
pub struct Instances<'a> {
    run: &'a Run,
    by_label: OnceCell<FxHashMap<&'a str, &'a ResourceInstance>>,
}

impl<'a> Instances<'a> {
    pub fn of(run: &'a Run) -> Instances<'a> {
        Instances { run, by_label: OnceCell::new() }
    }

    /// The instance of which `unknown` is an attribute, unchanged.
    pub fn owner_of(&self, unknown: &Unknown) -> Option<&'a ResourceInstance> {
        if unknown.attribute.is_empty() || !unknown.is_source() {
            return None;
        }
        self.labelled(&unknown.source.as_ref()?.name)
    }

    pub fn labelled(&self, label: &str) -> Option<&'a ResourceInstance> {
        let all = || self.run.resources.iter().map(|resource| (resource.label.as_str(), &**resource)).collect();
        self.by_label.get_or_init(all).get(label).copied()
    }

    pub fn behind(&self, value: &Value) -> Option<&'a ResourceInstance> {
        self.owner_of(value.as_unknown()?)
    }
}

impl Context<'_> {
    /// Equal for keys that surely name one thing. An `id` that the provider makes from an argument stands for
    /// that argument.
    pub fn term_of_key(&self, instances: &Instances, key: &Value) -> Option<Term> {
        if key.items().is_some() {
            let parts: Option<Vec<Term>> = key.children().map(|part| self.term_of_key(instances, part)).collect();
            return parts.map(Term::of);
        }
        let aliased = || {
            let owner = instances.owner_of(key.as_unknown().filter(|unknown| unknown.attribute == "id")?)?;
            owner.value().get(self.knowledge.fact(&owner.name.ty, "same_as_id")?.as_str()?)
        };
        aliased().unwrap_or(key).term()
    }

    /// Equal for instances that surely have one configuration of their provider.
    pub fn term_of_provider(&self, resource: &ResourceInstance) -> Term {
        // Where the configuration is a caller's to choose, two are the same only if nothing maps them.
        let remapped = self
            .with_callers(resource.module_instance)
            .find(|id| self.run.call_of(*id).is_some_and(|call| call.providers.is_some()));
        let written = resource.body.block.body.attribute("provider");
        let has_a_key = written.is_some_and(|provider| self.text(provider.value.span).contains('['));
        let configuration = resource.configured_by.ok_or((remapped, &resource.declaration().provider.alias));
        Term::of((configuration, has_a_key.then_some(&resource.label)))
    }

    /// The values of the `provider` block that configures an instance.
    pub fn provider_settings(&self, resource: &ResourceInstance) -> Option<&BodyValue> {
        let (owner, index) = resource.configured_by?;
        let block = &self.run[owner].module.providers[index].block;
        let mut bodies = self.run.providers.iter().filter(|body| Arc::ptr_eq(&body.block, block));
        // A module that has the block may be called twice, with other values.
        match (bodies.next(), bodies.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    /// The managed instances that surely exist together. A root's are compared when it is run with its inputs.
    pub fn instances_to_compare(&self) -> impl Iterator<Item = &ResourceInstance> {
        let is_compared = self.run.kind != RunKind::RootAlone;
        self.instances_for_knowledge().filter(move |resource| is_compared && resource.existence == Existence::Certain)
    }

    /// Where a finding about two values that clash stands, which is where the later can be changed alone.
    pub fn place_of_clash(&self, earlier: (&ResourceInstance, Span), later: (&ResourceInstance, Span)) -> Span {
        let (resource, origin) = later;
        let calls = |resource: &ResourceInstance| -> Vec<Span> {
            self.with_callers(resource.module_instance)
                .filter_map(|id| self.run.call_of(id))
                .map(|call| header(&call.block))
                .collect()
        };
        if origin.is_in_a_file() && origin != earlier.1 {
            return origin;
        }
        let shared = calls(earlier.0);
        let own_call = calls(resource).into_iter().rfind(|call| !shared.contains(call));
        let is_one_block = Arc::ptr_eq(&earlier.0.body.block, &resource.body.block);
        own_call.unwrap_or(if is_one_block && origin.is_in_a_file() { origin } else { header(&resource.body.block) })
    }
}
