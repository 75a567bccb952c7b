//! One instance of a resource or a data source, as its provider is given it.

use super::BodyValue;
use super::providers::{ProviderModel, model_of};
use crate::address::{ProviderAddress, ResourceName};
use crate::schema::{BlockSchema, ResourceSchema};
use crate::value::Value;

#[derive(Clone, Copy)]
pub struct ResourceConfig<'a> {
    pub name: &'a ResourceName,
    pub provider: &'a ProviderAddress,
    pub schema: Option<&'a ResourceSchema>,
    pub body: &'a BodyValue,
    /// The values of the `provider` block, if there is one and the run has evaluated it.
    pub settings: Option<&'a BodyValue>,
}

impl<'a> ResourceConfig<'a> {
    pub fn block_schema(self) -> Option<&'a BlockSchema> {
        self.schema.map(|schema| &schema.block)
    }

    /// An argument of the `provider` block, unless it is unset or null.
    pub fn setting(self, name: &str) -> Option<&'a Value> {
        self.settings?.get(name)
    }

    pub fn model(self) -> &'static dyn ProviderModel {
        model_of(&self.name.ty)
    }
}
