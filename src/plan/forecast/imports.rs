//! Imports. For a few local providers the ID holds the whole object.

use crate::analysis::{Import, ResourceInstance};
use crate::model::values::{rebuild, with_attributes};
use crate::value::{Entry, PathStep, Value};

/// The import in the form of a plan's `importing`.
pub fn described(import: &Import) -> Value {
    let named = [("id", &import.id), ("identity", &import.identity)];
    Value::object(named.into_iter().filter_map(|(name, value)| Some(Entry::new(name, value.clone()?))).collect())
}

/// The object that `id` imports. `created` gives the shape.
pub fn offline(resource: &ResourceInstance, id: &str, created: &Value) -> Option<Value> {
    let attributes = resource.config().model().import(&resource.name.ty, id)?;
    let schema = resource.block_schema()?;
    let blank = rebuild(created, |step, value| match step {
        PathStep::Key(name)
            if let Some(crate::schema::Unset::Default(default)) =
                schema.facts(&name).and_then(|facts| facts.when_unset.as_ref()) =>
        {
            default.clone()
        }
        _ => Value::null(value.ty()),
    });
    Some(with_attributes(&blank, attributes))
}
