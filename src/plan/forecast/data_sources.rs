//! Data sources: read at apply, foreseen here, taken from the state, or not known.

use super::planner::{Planned, change_of};
use super::schemaless;
use crate::analysis::ResourceInstance;
use crate::model::secrets::{mark_by_schema, mark_like};
use crate::model::values::{is_legacy, rebuild};
use crate::model::{Comparison, Dependence, StoredAs, data_source_model};
use crate::plan::change::{Action, Change};
use crate::plan::state::{Inputs, Instance};
use crate::schema::CONVENTIONS;
use crate::value::{KnownParts, Marks, PathStep, Term, Type, Unknown, UnknownKind, Value};

pub fn read(
    resource: &ResourceInstance,
    inputs: &Inputs,
    stored: Option<&Instance>,
    waits: bool,
    is_applying: bool,
) -> Planned {
    let written = &inputs.arguments;
    let is_pending = !is_applying && written.find_unknown(Unknown::is_after_apply).is_some();
    if is_pending || waits {
        let reason = if is_pending { "read_because_config_unknown" } else { "read_because_dependency_pending" };
        return read_at_apply(resource, filled(resource, inputs, UnknownKind::AfterApply), written, reason);
    }
    let here = filled(resource, inputs, UnknownKind::NotHere);
    let planned = match stored.and_then(|stored| still_valid(resource, inputs, stored)) {
        Some(stored) => Planned::unplanned(with_foreseen(resource, &stored, &here)),
        None => Planned { doubt: doubt(resource).map(str::to_owned), ..Planned::unplanned(here) },
    };
    let is_in_a_check =
        resource.module.blocks_named("check").any(|check| check.span.contains(resource.body.block.span));
    if is_in_a_check && !is_applying {
        return read_at_apply(resource, planned.value, written, "read_because_check_nested_block");
    }
    planned
}

/// True if the data source's model has worked out all of its result.
fn is_modelled(resource: &ResourceInstance) -> bool {
    !resource.foreseen.modelled.is_empty()
        && data_source_model(&resource.name).is_some_and(|model| model.depends_on != Dependence::Cloud)
}

/// True if the result follows from the arguments alone.
fn is_pure(resource: &ResourceInstance) -> bool {
    data_source_model(&resource.name).is_some_and(|model| model.depends_on == Dependence::Nothing)
}

fn doubt(resource: &ResourceInstance) -> Option<&'static str> {
    if is_pure(resource)
        || is_modelled(resource)
        || !resource.foreseen.given.is_empty()
        || !resource.foreseen.assumed.is_empty()
    {
        None
    } else if resource.foreseen.modelled.is_empty() {
        Some("it is not read here, so what it returns is not known")
    } else {
        Some("it is not read here, so only what its provider's settings decide is known")
    }
}

/// The stored result, unless something shows that the data source now reads something else.
fn still_valid(resource: &ResourceInstance, inputs: &Inputs, stored: &Instance) -> Option<Value> {
    // A state does not tell whether the files that it was read from are still the same.
    if stored.stored_as == StoredAs::Forecast || inputs.files.is_some() {
        return None;
    }
    let stored = stored.typed(resource.block_schema());
    let is_same = |stored: &Value, now: &Value| schemaless::against_stored(stored, now) == Comparison::Same;
    let mut modelled = resource.foreseen.modelled.iter().filter(|entry| entry.value.is_wholly_known());
    let agrees = modelled.all(|entry| {
        // An older provider lacks some of the attributes.
        stored.get(&entry.key).is_none_or(|old| old.is_null() || is_same(old, &entry.value))
    });
    // An argument that has been taken out changes the result too, which only a model can tell.

    if !agrees || !is_same(&stored, &inputs.arguments) || is_pure(resource) && !is_modelled(resource) {
        return None;
    }
    // What it returns often repeats its arguments.
    let stored = stored.marked(inputs.arguments.deep_marks() & Marks::ENVIRONMENT);
    Some(resource.block_schema().map_or(stored.clone(), |schema| mark_by_schema(&stored, schema)))
}

/// The stored result, with what is foreseen taken from `here`.
fn with_foreseen(resource: &ResourceInstance, stored: &Value, here: &Value) -> Value {
    rebuild(stored, |step, old| {
        let PathStep::Key(name) = step else { return old.clone() };
        // A state has what the other root really gave.
        let is_assumed = resource.foreseen.assumed.iter().any(|entry| entry.key == name);
        if is_assumed && !resource.foreseen.is_given(&name) {
            return old.clone();
        }
        match resource.foreseen.get(&name).map(|foreseen| here.get(&name).unwrap_or(foreseen)) {
            Some(value) if value.is_wholly_known() || resource.foreseen.is_given(&name) => value.clone(),
            Some(value) => mark_like(old, value),
            None => old.clone(),
        }
    })
}

fn read_at_apply(resource: &ResourceInstance, value: Value, written: &Value, reason: &str) -> Planned {
    let after = if value.is_known() { value.clone() } else { written.clone() };
    let change = Change { reason: Some(reason.into()), ..change_of(resource, Action::Read, None, after) };
    Planned { value, change: Some(change), doubt: None }
}

/// The same arguments and files read the same, whatever the data source is called in either revision.
fn filled(resource: &ResourceInstance, inputs: &Inputs, kind: UnknownKind) -> Value {
    let is_read = kind == UnknownKind::NotHere;
    let source = resource.source();
    let settings = resource.provider_body.as_deref().map(|settings| {
        CONVENTIONS.account_settings.iter().map(|name| settings.get(name).map(Value::term)).collect::<Vec<_>>()
    });
    let files = inputs.files.as_ref().map_or(Some(Term::of(())), Value::term);
    let reading = inputs.arguments.term().zip(files);
    let reading = reading.map(|read| Term::of((&resource.name.ty, read, &settings, is_read)));
    let unknown = |name: &str, ty: Type| {
        let term = reading.map(|reading| Term::of((reading, name)));
        Unknown { term, ..Unknown::from_source(&source, name, ty, kind) }
    };
    let Some(schema) = resource.block_schema() else {
        let given = if is_read { resource.foreseen.without_a_schema() } else { Vec::new() };
        return Unknown { parts: KnownParts::Attributes(given.into()), ..unknown("", Type::Dynamic) }.into();
    };
    let config = resource.body.to_value(schema);
    let packed = resource.config().model().pack(resource.config(), inputs.files.as_ref());
    let foreseen = |name: &str| {
        let value = resource.foreseen.get(name).or_else(|| Some(&packed.iter().find(|(own, _)| *own == name)?.1))?;
        Some(value.or_from(&source, name).marked(config.deep_marks() & Marks::ENVIRONMENT))
    };
    let is_open = is_read && !is_modelled(resource);
    // The old SDK lets a data source fill in arguments that its schema does not call computed.
    let fills_any = is_open && resource.schema.as_deref().is_some_and(is_legacy);
    let value = rebuild(&config, |step, written| {
        let PathStep::Key(name) = step else { return written.clone() };
        let is_computed = match schema.attribute(&name) {
            Some(attribute) => (attribute.computed || fills_any) && written.is_null(),
            None => is_open && written.length() == Some(0),
        };
        match foreseen(&name) {
            Some(value) if is_read => value,
            _ if is_computed => unknown(&name, written.ty()).into(),
            _ => written.clone(),
        }
    });
    mark_by_schema(&value, schema)
}
