//! Which `provider` block configures a resource, and that block's values.

use std::sync::Arc;

use super::body::BodySchema;
use super::engine::{Engine, InstanceState};
use super::{ModuleInstanceId, schema_basis};
use crate::config::{ProviderRef, Repetition, language};
use crate::model::BodyValue;

impl Engine<'_> {
    /// The module instance and the position of the block.
    pub fn provider_block(&self, instance: &InstanceState, wanted: &ProviderRef) -> Option<(ModuleInstanceId, usize)> {
        let module = instance.module();
        let own = module.providers.iter().position(|provider| provider.name == *wanted);
        if let Some(index) = own.filter(|index| instance.id.is_outermost() || module.providers[*index].has_settings()) {
            return Some((instance.id, index));
        }
        let parent = self.instance(instance.about.parent?);
        let call = &parent.module().calls[instance.called_by.as_ref()?.0];
        if let Some((_, passed)) = call.providers.iter().flatten().find(|(inner, _)| inner == wanted) {
            return self.provider_block(&parent, passed);
        }
        let source = module.provider_source(&wanted.name);
        let renamed = parent.module().requirements.iter().find(|(_, required)| required.source == source);
        let name = renamed.map_or(&wanted.name, |(name, _)| name).clone();
        self.provider_block(&parent, &ProviderRef { name, alias: wanted.alias.clone() })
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
