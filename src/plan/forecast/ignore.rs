//! `ignore_changes`: puts prior values in place of configured ones.

use crate::address::value_at;
use crate::config::IgnoreChanges;
use crate::model::values::{rebuild, with_entry};
use crate::value::{Data, PathStep, Type, Value};

pub fn apply(ignored: &IgnoreChanges, config: &Value, prior: &Value) -> Value {
    ignored.paths.iter().fold(config.clone(), |config, path| keep(&config, prior, &path.steps))
}

fn keep(config: &Value, prior: &Value, path: &[PathStep]) -> Value {
    let Some((step, rest)) = path.split_first() else {
        return prior.clone();
    };
    let is_map = matches!(config.ty(), Type::Map(_)) && config.is_known();
    if let PathStep::Key(key) = step
        && is_map
        && rest.is_empty()
    {
        // A map's key may be missing on either side.
        let unchanged = config.is_null() && prior.get(key).is_none() || !prior.is_known();
        return if unchanged { config.clone() } else { with_entry(config, key, prior.get(key).cloned()) };
    }
    if matches!(config.data, Data::Set(_)) {
        return config.clone();
    }
    rebuild(config, |at, child| match value_at(prior, std::slice::from_ref(step)) {
        Some(old) if at == *step => keep(child, old, rest),
        _ => child.clone(),
    })
}
