//! What a mock plans for an object that an earlier run has made: the configuration, with the computed attributes
//! that the object has. A mock never asks for a replacement.

use super::computed::with_computed;
use crate::address::value_at;
use crate::config::IgnoreChanges;
use crate::model::values::{map_bodies, rebuild};
use crate::plan::forecast::ignore;
use crate::schema::{BlockSchema, Nesting};
use crate::value::{PathStep, Term, Value};

pub(super) fn updated(config: &Value, prior: &Value, schema: &BlockSchema, ignored: &IgnoreChanges) -> Value {
    if ignored.all { prior.clone() } else { merged(&ignore::apply(ignored, config, prior), prior, schema) }
}

fn merged(config: &Value, prior: &Value, schema: &BlockSchema) -> Value {
    rebuild(config, |step, value| {
        let PathStep::Key(name) = step else { return value.clone() };
        let Some(old) = prior.get(&name) else { return value.clone() };
        match (schema.attribute(&name), schema.inner(&name)) {
            (Some(attribute), _) if attribute.write_only => Value::null(attribute.value_type()),
            (Some(attribute), _) if attribute.computed && value.is_null() => old.clone(),
            (_, Some((nesting, inner))) => map_bodies(value, nesting, |step, body| {
                let before = match nesting {
                    Nesting::Single | Nesting::Group => Some(old),
                    Nesting::Set => old.children().find(|before| could_have_made(body, before, inner)),
                    Nesting::List | Nesting::Map => value_at(old, &[step]),
                };
                before.map_or_else(|| body.clone(), |before| merged(body, before, inner))
            }),
            _ => value.clone(),
        }
    })
}

/// True if `prior` is `config` with values for its computed attributes.
fn could_have_made(config: &Value, prior: &Value, schema: &BlockSchema) -> bool {
    merged(config, prior, schema) == *prior
}

/// The configuration as a state would hold it, which has no write-only arguments.
pub(super) fn as_stored(config: &Value, schema: &BlockSchema) -> Value {
    with_computed(config, schema, (&[], Term::of(())), &mut |computed| Value::null(computed.schema.value_type()))
}
