//! `ignore_changes`: puts prior values in place of configured ones.

use crate::config::IgnoreChanges;
use crate::plan::values::{rebuild, with_entry};
use crate::value::{Data, PathStep, Type, Value};

pub fn apply(ignored: &IgnoreChanges, config: &Value, prior: &Value) -> Value {
    ignored.paths.iter().fold(config.clone(), |config, path| keep(&config, prior, path))
}

fn keep(config: &Value, prior: &Value, path: &[Value]) -> Value {
    let Some((step, rest)) = path.split_first() else {
        return prior.clone();
    };
    let is_map = matches!(config.ty(), Type::Map(_)) && config.is_known();
    if let Some(key) = step.as_str().filter(|_| is_map && rest.is_empty()) {
        // A map's key may be missing on either side.
        let unchanged = config.is_null() && prior.get(key).is_none() || !prior.is_known();
        return if unchanged { config.clone() } else { with_entry(config, key, prior.get(key).cloned()) };
    }
    if matches!(config.data, Data::Set(_)) {
        return config.clone();
    }
    rebuild(config, |at, child| {
        let old = match &at {
            PathStep::Key(key) if step.as_text() == Some(key) => prior.get(key),
            PathStep::Index(index) if step.as_i64() == Some(*index as i64) => {
                prior.items().and_then(|items| items.get(*index))
            }
            _ => None,
        };
        old.map_or_else(|| child.clone(), |old| keep(child, old, rest))
    })
}
