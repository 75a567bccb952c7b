//! Data sources: read at apply, computed here, taken from the state, or not known.

use super::planner::{Planned, change_of};
use super::schemaless;
use crate::analysis::ResourceInstance;
use crate::model::secrets::mark_by_schema;
use crate::model::values::{is_legacy, rebuild};
use crate::model::{Comparison, StoredAs, data_source_model};
use crate::plan::change::{Action, Change};
use crate::plan::state::{Inputs, Instance};
use crate::schema::CONVENTIONS;
use crate::value::{Marks, PathStep, Term, Type, Unknown, UnknownKind, Value};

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
    // A state does not tell whether the files that it was read from are still the same.
    let stored = stored.filter(|stored| stored.stored_as != StoredAs::Forecast && inputs.files.is_none());
    let stored = stored.map(|stored| stored.typed(resource.block_schema()));
    let stored = stored.filter(|stored| schemaless::against_stored(stored, written) == Comparison::Same);
    // What it returns often repeats its arguments.
    let stored = stored.map(|stored| stored.marked(written.deep_marks() & Marks::ENVIRONMENT));
    let here = filled(resource, inputs, UnknownKind::NotHere);
    let is_offline =
        !resource.read_offline.is_empty() || data_source_model(&resource.name).is_some_and(|model| model.is_pure);
    let planned = match (stored, resource.block_schema()) {
        (Some(stored), Some(schema)) if !is_offline => Planned::unplanned(mark_by_schema(&stored, schema)),
        (Some(stored), None) => Planned::unplanned(stored),
        _ if is_offline => Planned::unplanned(here),
        _ => Planned {
            doubt: Some("it is not read here, so what it returns is not known".into()),
            ..Planned::unplanned(here)
        },
    };
    let is_in_a_check =
        resource.module.blocks_named("check").any(|check| check.span.contains(resource.body.block.span));
    if is_in_a_check && !is_applying {
        return read_at_apply(resource, planned.value, written, "read_because_check_nested_block");
    }
    planned
}

fn read_at_apply(resource: &ResourceInstance, value: Value, written: &Value, reason: &str) -> Planned {
    let after = if value.is_known() { value.clone() } else { written.clone() };
    let change = Change { reason: Some(reason.into()), ..change_of(resource, Action::Read, None, after) };
    Planned { value, change: Some(change), doubt: None }
}

/// The same arguments and files read the same, whatever the data source is called in either revision.
fn filled(resource: &ResourceInstance, inputs: &Inputs, kind: UnknownKind) -> Value {
    let source = resource.source();
    let settings = resource.provider_body.as_deref().map(|settings| {
        CONVENTIONS.account_settings.iter().map(|name| settings.get(name).map(Value::term)).collect::<Vec<_>>()
    });
    let files = inputs.files.as_ref().map_or(Some(Term::of(())), Value::term);
    let reading = inputs.arguments.term().zip(files);
    let reading = reading.map(|read| Term::of((&resource.name.ty, read, &settings, kind == UnknownKind::AfterApply)));
    let unknown = |name: &str, ty: Type| {
        let term = reading.map(|reading| Term::of((reading, name)));
        Value::from(Unknown { term, ..Unknown::from_source(&source, name, ty, kind) })
    };
    let Some(schema) = resource.block_schema() else {
        return unknown("", Type::Dynamic);
    };
    let config = resource.body.to_value(schema);
    let computed = if kind == UnknownKind::AfterApply { &[] } else { &resource.read_offline[..] };
    // The old SDK lets a data source fill in arguments that its schema does not call computed.
    let fills_any =
        kind == UnknownKind::NotHere && computed.is_empty() && resource.schema.as_deref().is_some_and(is_legacy);
    let value = rebuild(&config, |step, given| {
        let PathStep::Key(name) = step else { return given.clone() };
        let is_computed = match schema.attribute(&name) {
            Some(attribute) => (attribute.computed || fills_any) && given.is_null(),
            None => kind == UnknownKind::NotHere && given.length() == Some(0) && computed.is_empty(),
        };
        match computed.iter().find(|entry| entry.key == name) {
            Some(entry) => entry.value.clone().marked(config.deep_marks() & Marks::ENVIRONMENT),
            None if is_computed => unknown(&name, given.ty()),
            None => given.clone(),
        }
    });
    mark_by_schema(&value, schema)
}
