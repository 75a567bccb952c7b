//! Which `provider` block configures a resource, and that block's values.

use std::sync::Arc;

use super::body::BodySchema;
use super::engine::{Engine, InstanceState};
use super::{ModuleInstanceId, schema_basis};
use crate::config::{ProviderRef, Repetition, language};
use crate::model::BodyValue;

impl Engine<'_> {
    /// The module instance and the position of the block, if there is one. If the search has led to the root, it
    /// also gives the configuration's name there.
    pub fn provider_block(
        &self,
        instance: &InstanceState,
        wanted: &ProviderRef,
    ) -> (Option<(ModuleInstanceId, usize)>, Option<ProviderRef>) {
        let module = instance.module();
        let own = module.providers.iter().position(|provider| provider.name == *wanted);
        let (Some(parent), Some((call, _))) = (instance.about.parent, &instance.called_by) else {
            return (own.map(|index| (instance.id, index)), Some(wanted.clone()));
        };
        if let Some(index) = own.filter(|index| module.providers[*index].has_settings()) {
            return (Some((instance.id, index)), None);
        }
        let parent = self.instance(parent);
        let call = &parent.module().calls[*call];
        if let Some((_, passed)) = call.providers.iter().flatten().find(|(inner, _)| inner == wanted) {
            return self.provider_block(&parent, passed);
        }
        let source = module.provider_source(&wanted.name);
        let renamed = parent.module().requirements.iter().find(|(_, required)| required.source == source);
        let name = renamed.map_or(&wanted.name, |(name, _)| name).clone();
        self.provider_block(&parent, &ProviderRef { name, alias: wanted.alias.clone() })
    }

    /// The values of the block with which a test configures one of the root's providers.
    pub fn overridden_provider_body(&self, name: &ProviderRef) -> Option<Arc<BodyValue>> {
        let (block, bindings) = self.request.overrides?.provider_block(name)?;
        let root = self.instance(ModuleInstanceId::OUTERMOST);
        let selected = self.loader.provider(&root.module().provider_source(&name.name));
        let schema = selected.as_ref().and_then(|selected| selected.schema.provider_block());
        let shape = BodySchema { schema: schema.as_deref(), basis: schema_basis(selected.as_ref()) };
        Some(Arc::new(self.frame(&root, |frame| {
            frame.evaluator.bindings = bindings;
            frame.body(&block, &language::PROVIDER, shape)
        })))
    }

    pub fn provider_body(&self, instance: &InstanceState, index: usize) -> Option<Arc<BodyValue>> {
        let provider = &instance.module().providers[index];
        let selected = self.loader.provider(&instance.module().provider_source(&provider.name.name));
        let schema = selected.as_ref().and_then(|selected| selected.schema.provider_block());
        let shape = BodySchema { schema: schema.as_deref(), basis: schema_basis(selected.as_ref()) };
        self.demand(instance, &instance.providers, index, || {
            let body = Arc::new(self.frame(instance, |frame| {
                // With `for_each`, one body stands for all the configurations.
                let repeat = frame.any_instance(&Repetition::of(&provider.block.body));
                frame.repeating(&repeat, |frame| frame.body(&provider.block, &language::PROVIDER, shape))
            }));
            self.run.borrow_mut().providers.push(body.clone());
            body
        })
    }
}
