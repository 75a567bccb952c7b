//! A run's networks and subnets, as the knowledge files describe them.

use crate::analysis::ResourceInstance;
use crate::model::Existence;
use crate::rules::Context;
use crate::rules::support::instances::Instances;
use crate::schema::KnowledgeBlock;
use crate::value::{Term, Value};

/// The address ranges that an instance gives to a network, or takes from it.
pub struct Ranges<'a> {
    pub resource: &'a ResourceInstance,
    pub entry: KnowledgeBlock<'a>,
    /// It is equal for all that are of one network, and absent if the network cannot be told.
    pub network: Option<Term>,
    /// An unknown among them may stand for many.
    pub values: Vec<Value>,
}

/// `kind` is `network` or `subnet`.
pub fn ranges_of<'a>(
    context: &'a Context,
    instances: &Instances,
    resource: &'a ResourceInstance,
    kind: &'a str,
) -> Vec<Ranges<'a>> {
    let of_entry = |entry: KnowledgeBlock<'a>| {
        let own = resource.arguments();
        let planned = if kind == "network" { resource.value() } else { &own };
        let names = [("self", &own), ("planned", planned)];
        let key = entry.get("key", &names).and_then(|key| context.term_of_key(instances, &key));
        let mut values = Vec::new();
        flatten(&entry.get("ranges", &names)?.without_secrets(), &mut values);
        let network = key.map(|key| Term::of((entry.label(), key, context.term_of_provider(resource))));
        Some(Ranges { resource, entry, network, values })
    };
    context.knowledge.entries(&resource.name.ty, kind).filter_map(of_entry).collect()
}

/// What gives ranges to a network, whether or not it surely exists.
pub fn all_networks<'a>(context: &'a Context, instances: &Instances) -> Vec<Ranges<'a>> {
    let existing = context.instances_for_knowledge().filter(|resource| resource.existence != Existence::Absent);
    existing.flat_map(|resource| ranges_of(context, instances, resource, "network")).collect()
}

fn flatten(value: &Value, into: &mut Vec<Value>) {
    match value.items() {
        Some(items) => items.iter().for_each(|item| flatten(item, into)),
        None if value.is_null() => {}
        None => into.push(value.clone()),
    }
}

impl Ranges<'_> {
    /// True if it adds ranges to a network that something else makes.
    pub fn extends(&self) -> bool {
        self.entry.flag("extends", &[]) == Some(true)
    }
}
