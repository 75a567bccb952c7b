//! Which `provider` block configures a resource, and that block's values.

use std::sync::Arc;

use super::body::BodySchema;
use super::engine::{Engine, InstanceState};
use super::frame::Frame;
use super::{ModuleInstanceId, schema_basis};
use crate::config::{ProviderRef, Repetition, language};
use crate::model::BodyValue;
use crate::syntax::Block;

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
        let Some(by) = &instance.called_by else {
            return (own.map(|index| (instance.id, index)), Some(wanted.clone()));
        };
        if let Some(index) = own.filter(|index| module.providers[*index].has_settings()) {
            return (Some((instance.id, index)), None);
        }
        if let Some((_, passed)) = by.call().providers.iter().flatten().find(|(inner, _)| inner == wanted) {
            return self.provider_block(&by.parent, passed);
        }
        let renamed = by.parent.module().name_of_provider(&module.provider_source(&wanted.name));
        let name = renamed.unwrap_or(&wanted.name).clone();
        self.provider_block(&by.parent, &ProviderRef { name, alias: wanted.alias.clone() })
    }

    /// The values of the block with which a test configures one of the root's providers.
    pub fn overridden_provider_body(&self, name: &ProviderRef) -> Option<Arc<BodyValue>> {
        let (block, bindings) = self.request.overrides?.provider_block(name)?;
        let root = self.instance(ModuleInstanceId::OUTERMOST);
        Some(self.frame(&root, |frame| {
            frame.evaluator.bindings = bindings;
            frame.provider_body(name, &block)
        }))
    }

    pub fn provider_body(&self, instance: &InstanceState, index: usize) -> Option<Arc<BodyValue>> {
        let provider = &instance.module().providers[index];

        self.demand(instance, &instance.providers, index, || {
            let body = self.frame(instance, |frame| {
                // With `for_each`, one body stands for all the configurations.
                let repeat = frame.any_instance(&Repetition::of(&provider.block.body));
                frame.repeating(&repeat, |frame| frame.provider_body(&provider.name, &provider.block))
            });
            self.run.borrow_mut().providers.push(body.clone());
            body
        })
    }
}

impl Frame<'_> {
    fn provider_body(&mut self, provider: &ProviderRef, block: &Arc<Block>) -> Arc<BodyValue> {
        let selected = self.engine.loader.provider(&self.instance.module().provider_source(&provider.name));
        let schema = selected.as_ref().and_then(|selected| selected.schema.provider_block());
        let shape = BodySchema { schema: schema.as_deref(), basis: schema_basis(selected.as_ref()) };
        Arc::new(self.body(block, &language::PROVIDER, shape))
    }
}
