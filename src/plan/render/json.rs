//! The two JSON forms: a preview in the shape of `terraform show -json`, and an explanation.

use serde_json::{Map, Value as Json, json};

use crate::address::Mode;
use crate::model::secrets::mark_like;
use crate::plan::Plan;
use crate::plan::change::{Action, Change, OutputChange};
use crate::plan::diff::{Diff, Significance};
use crate::plan::real::{PrintedPlan, Printout, ProviderError};
use crate::value::{PathStep, Value, path_text};

pub fn preview(plan: &Plan) -> Json {
    let outputs = plan.outputs.iter().map(|output| (output.name.as_str(), output_change(output)));
    let undecided = plan.undecided.iter().map(|item| {
        let reached = plan.is_since_a_revision.then_some(item.is_reached);
        without_nulls(json!({"address": item.subject.to_string(), "reason": item.reason, "reached": reached}))
    });
    let conditions = plan.conditions.iter().map(|condition| {
        let status = condition.holds.map_or("unknown", |holds| if holds { "pass" } else { "fail" });
        json!({"address": condition.address, "status": status, "message": condition.message})
    });
    json!({
        "format_version": "1.2",
        "resource_changes": plan.changes.iter().map(resource_change).collect::<Json>(),
        "module_changes": plan.calls.iter().map(module_change).collect::<Json>(),
        "output_changes": outputs.collect::<Json>(),
        "undecided": undecided.collect::<Json>(),
        "assumed": plan.assumed.iter().map(|(address, root)| json!({"address": address, "root": root})).collect::<Json>(),
        "conditions": conditions.collect::<Json>(),
        "errored": !plan.errors.is_empty(),
        "errors": plan.errors.iter().map(|error| error.text.as_str()).collect::<Json>(),
    })
}

fn without_nulls(mut object: Json) -> Json {
    if let Some(entries) = object.as_object_mut() {
        entries.retain(|_, value| !value.is_null());
    }
    object
}

fn resource_change(change: &Change) -> Json {
    let address = &change.address;
    let mut body = sides(change.action, change.before.as_ref(), change.after.as_ref());
    if change.after.is_none() {
        body["after_unknown"] = json!({});
    }
    let step = |step: &PathStep| match step {
        PathStep::Key(key) => json!(key),
        PathStep::Index(index) => json!(index),
    };
    if !change.replace_paths.is_empty() {
        body["replace_paths"] =
            change.replace_paths.iter().map(|path| path.iter().map(step).collect::<Json>()).collect();
    }
    match &change.importing {
        Some(import) if import.is_wholly_known() => body["importing"] = import.to_json(),
        Some(_) => body["importing"] = json!({"unknown": true}),
        None => {}
    }
    if change.is_modification() {
        body["verdict"] = json!(change.verdict(&change.diff()).word());
    }
    without_nulls(json!({
        "address": address.to_string(),
        "previous_address": change.previous_address.as_ref().map(ToString::to_string),
        "module_address": (!address.modules.is_empty()).then(|| address.module_part().to_string()),
        "mode": if address.mode() == Mode::Data { "data" } else { "managed" },
        "type": address.type_name(),
        "name": address.resource_name(),
        "index": address.last_key().map(|key| key.to_json()),
        "deposed": change.deposed,
        "change": body,
        "action_reason": change.reason,
        "caused_by": change.cause.as_ref().map(|cause| &cause.text),
    }))
}

fn module_change(change: &Change) -> Json {
    without_nulls(json!({
        "address": change.address.to_string(),
        "previous_address": change.previous_address.as_ref().map(ToString::to_string),
        "change": sides(change.action, change.before.as_ref(), change.after.as_ref()),
        "caused_by": change.cause.as_ref().map(|cause| &cause.text),
    }))
}

fn output_change(output: &OutputChange) -> Json {
    let mut body = sides(output.action, output.before.as_ref(), output.after.as_ref());
    if output.after.as_ref().is_none_or(Value::is_wholly_known) {
        body["after_unknown"] = json!(false);
    }
    body
}

fn sides(action: Action, before: Option<&Value>, after: Option<&Value>) -> Json {
    // A value that is about to become sensitive is a secret already.
    let before = before.map(|before| after.map_or_else(|| before.clone(), |after| mark_like(before, after)));
    let mask_of = |value: Option<&Value>, test| value.map_or(json!(false), |value| mask(value, test));
    let mut body = json!({
        "actions": action.words(),
        "before": before.as_ref().map(known_part),
        "after": after.map(known_part),
        "after_unknown": mask_of(after, |value| !value.is_known()),
        "before_sensitive": mask_of(before.as_ref(), Value::is_secret),
        "after_sensitive": mask_of(after, Value::is_secret),
    });
    if before.as_ref().is_some_and(|before| !before.is_wholly_known()) {
        body["before_unknown"] = mask_of(before.as_ref(), |value| !value.is_known());
    }
    body
}

/// As Terraform does, this leaves out an object's unknown attributes.
fn known_part(value: &Value) -> Json {
    match value.entries() {
        _ if !value.marks.is_empty() => Json::Null,
        Some(entries) => {
            let known = entries.iter().filter(|entry| entry.value.is_known());
            known.map(|entry| (entry.key.as_str(), known_part(&entry.value))).collect()
        }
        None if value.items().is_some() => value.children().map(known_part).collect(),
        None => value.to_json(),
    }
}

fn mask(value: &Value, test: fn(&Value) -> bool) -> Json {
    match value.entries() {
        _ if test(value) => json!(true),
        // The keys of a sensitive value are part of the secret.
        _ if value.is_secret() => json!(value.find(&test).is_some()),
        Some(entries) => {
            let masks = entries.iter().map(|entry| (entry.key.to_string(), mask(&entry.value, test)));
            Json::Object(masks.filter(|(_, mask)| *mask != false).collect::<Map<_, _>>())
        }
        None if value.items().is_some() => value.children().map(|item| mask(item, test)).collect(),
        None => json!(false),
    }
}

pub fn explanation(printout: &Printout) -> Json {
    let resource = |change: &Change| {
        let diff = if change.is_modification() { change.diff() } else { Diff::Same };
        json!({
            "address": change.address.to_string(),
            "actions": change.action.words(),
            "verdict": change.verdict(&diff).word(),
            "changes": differences("", &diff, &change.replace_paths),
            "advice": change.advice,
        })
    };
    let error = |error: &ProviderError| {
        let diff = error.diff().unwrap_or(Diff::Same);
        let is_noise = diff.count(Significance::Noise) > 0 && diff.count(Significance::Real) == 0;
        json!({
            "address": error.address.to_string(),
            "error": error.title,
            "verdict": if is_noise { "noise" } else { "real" },
            "changes": differences(&error.path, &diff, &[]),
            "advice": error.advice(),
        })
    };
    let output = |output: &OutputChange| json!({"name": output.name, "actions": output.action.words()});
    let mut resources = Vec::new();
    let mut outputs = Vec::new();
    for (index, PrintedPlan { plan, .. }) in printout.plans.iter().enumerate() {
        let in_this_plan = |mut entry: Json| {
            entry["plan"] = json!(index);
            entry
        };
        resources.extend(plan.changes.iter().filter(|change| change.is_notable()).map(resource).map(in_this_plan));
        outputs
            .extend(plan.outputs.iter().filter(|output| output.action != Action::NoOp).map(output).map(in_this_plan));
    }
    resources.extend(printout.provider_errors.iter().map(error));
    let plans: Json = printout.plans.iter().map(|printed| json!({"label": printed.label})).collect();
    json!({"resources": resources, "outputs": outputs, "plans": plans})
}

fn differences(base: &str, diff: &Diff, replace_paths: &[Vec<PathStep>]) -> Json {
    let side = |value: &Option<Value>| match value {
        Some(value) if value.is_secret() || !value.is_known() => json!(value.to_string()),
        value => value.as_ref().map_or(Json::Null, known_part),
    };
    let has_real = diff.count(Significance::Real) > 0 || diff.count(Significance::Noise) == 0;
    let difference = |(path, leaf): (Vec<PathStep>, &crate::plan::diff::Leaf)| {
        let inner = path_text(&path);
        let dot = if base.is_empty() || inner.is_empty() || inner.starts_with('[') { "" } else { "." };
        json!({
            "path": format!("{base}{dot}{inner}"),
            "before": side(&leaf.before),
            "after": side(&leaf.after),
            // A consequence is as real as what causes it.
            "noise": leaf.cause.significance() == Significance::Noise || leaf.cause.significance() == Significance::Consequence && !has_real,
            "cause": leaf.cause.text(),
            "forces_replacement": replace_paths.iter().any(|forcing| path.starts_with(forcing)),
        })
    };
    diff.leaves().into_iter().map(difference).collect()
}
