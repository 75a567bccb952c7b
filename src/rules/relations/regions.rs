//! The region in which an instance is, as far as the configuration says.

use std::cell::OnceCell;

use super::networks::{Ranges, all_networks, ranges_of};
use crate::analysis::ResourceInstance;
use crate::rules::Context;
use crate::rules::support::instances::Instances;
use crate::schema::Rewrite;
use crate::value::{Type, Value};

pub struct Regions<'a> {
    context: &'a Context<'a>,
    pub instances: Instances<'a>,
    networks: OnceCell<Vec<Ranges<'a>>>,
}

impl<'a> Regions<'a> {
    pub fn new(context: &'a Context<'a>) -> Regions<'a> {
        Regions { context, instances: Instances::of(context.run), networks: OnceCell::new() }
    }

    /// It is in lower case and without spaces, as Azure has two ways to write each.
    pub fn of(&self, resource: &'a ResourceInstance) -> Option<String> {
        let configured = self.configured(resource).or_else(|| self.of_network(resource));
        let mut region = configured.cloned().unwrap_or(Value::opaque(Type::String));
        if let Some(facts) = self.context.knowledge.about(&resource.name.ty).find(|facts| facts.has("region")) {
            region = facts.get("region", &[("self", &resource.arguments()), ("region", &region)])?;
        }
        Rewrite::Squashed.apply(region.without_secrets().as_str()?).filter(|region| !region.is_empty())
    }

    pub fn configured<'r>(&'r self, resource: &'r ResourceInstance) -> Option<&'r Value> {
        let Some(own) = resource.body.get("region").or(resource.body.get("location")) else {
            return self.context.provider_settings(resource)?.get("region");
        };
        // The provider rewrites a `location`, so that a reference to one is not known.
        let is_location = own.as_unknown().is_some_and(|unknown| unknown.attribute == "location");
        match self.instances.behind(own) {
            Some(other) if is_location && !std::ptr::eq(other, resource) => other.body.get("location"),
            _ => Some(own),
        }
    }

    /// A subnet of Azure has no location but that of its network.
    fn of_network(&self, subnet: &'a ResourceInstance) -> Option<&Value> {
        let network = ranges_of(self.context, &self.instances, subnet, "subnet").pop()?.network?;
        let networks = self.networks.get_or_init(|| all_networks(self.context, &self.instances));
        self.configured(networks.iter().find(|ranges| ranges.network == Some(network) && !ranges.extends())?.resource)
    }
}
