//! The output of `terraform show -json` for a plan.

use anyhow::{Context, bail};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::schema_of;
use crate::address::Address;
use crate::model::secrets::mark_by_mask;
use crate::model::values::pending;
use crate::plan::change::{Action, Change, OutputChange, Plan, Referring};
use crate::schema::Catalog;
use crate::value::{Entry, PathStep, Value};

/// The plans that are the whole text, or that each take one line of a log.
pub fn find(lines: &[String]) -> anyhow::Result<Vec<Json>> {
    let in_lines = lines.iter().filter(|line| line.trim_start().starts_with("{\"format_version\""));
    let in_lines: Vec<String> = in_lines.cloned().collect();
    if in_lines.is_empty() && lines.iter().any(|line| line.starts_with("{\"@level\"")) {
        bail!(
            "`terraform plan -json` prints no values; use `terraform plan -out=FILE`, then `terraform show -json FILE`"
        );
    }
    let is_json = lines.iter().find(|line| !line.trim().is_empty()).is_some_and(|line| line.trim().starts_with('{'));
    let text = if in_lines.is_empty() && is_json { lines.join("\n") } else { in_lines.join("\n") };
    let documents = serde_json::Deserializer::from_str(&text).into_iter();
    documents.collect::<Result<_, _>>().context("the JSON plan is cut short or damaged")
}

pub fn read(document: &Json, catalog: &Catalog) -> anyhow::Result<Plan> {
    if ["resource_changes", "output_changes", "planned_values"].iter().all(|key| document.get(key).is_none()) {
        bail!("this JSON is no plan, as it has no `resource_changes`; `terraform show -json PLAN_FILE` prints one");
    }
    let mut plan = Plan::default();
    let configured = configured(&document["configuration"]["root_module"]);
    for (position, resource) in document["resource_changes"].as_array().into_iter().flatten().enumerate() {
        let change = change(resource, &configured, catalog);
        plan.changes
            .push(change.with_context(|| format!("resource_changes[{position}] has no address or no known actions"))?);
    }
    for (name, change) in document["output_changes"].as_object().into_iter().flatten() {
        let action = action(change).with_context(|| format!("the output {name} has no known actions"))?;
        plan.outputs.push(OutputChange { name: name.into(), action, before: before(change), after: after(change) });
    }
    Ok(plan)
}

fn action(change: &Json) -> Option<Action> {
    let words: Vec<&str> = change["actions"].as_array()?.iter().filter_map(Json::as_str).collect();
    Action::from_words(&words)
}

fn before(change: &Json) -> Option<Value> {
    (!change["before"].is_null())
        .then(|| mark_by_mask(&Value::from_json(&change["before"]), &change["before_sensitive"]))
}

fn after(change: &Json) -> Option<Value> {
    let value = with_unknowns(&change["after"], &change["after_unknown"]);
    (!value.is_null()).then(|| mark_by_mask(&value, &change["after_sensitive"]))
}

fn with_unknowns(json: &Json, mask: &Json) -> Value {
    match (json, mask) {
        (_, Json::Bool(true)) => pending(),
        (Json::Array(items), _) => {
            Value::tuple(items.iter().enumerate().map(|(index, item)| with_unknowns(item, &mask[index])).collect())
        }
        (Json::Object(entries), Json::Object(masks)) => {
            let unknown = masks.iter().filter(|(key, mask)| *mask == true && !entries.contains_key(*key));
            let names = entries.iter().chain(unknown).map(|(name, _)| name);
            Value::object(names.map(|name| Entry::new(name, with_unknowns(&json[name], &mask[name]))).collect())
        }
        _ => Value::from_json(json),
    }
}

fn change(resource: &Json, configured: &FxHashMap<Address, &Json>, catalog: &Catalog) -> Option<Change> {
    let address = Address::from_text(resource["address"].as_str()?)?;
    let json = &resource["change"];
    let step = |step: &Json| {
        step.as_str().map(|key| PathStep::Key(key.into())).or(step.as_u64().map(|i| PathStep::Index(i as usize)))
    };
    let paths = json["replace_paths"].as_array().into_iter().flatten();
    let schema = schema_of(&address, resource["provider_name"].as_str(), catalog);
    // Terraform leaves `dynamic` blocks out of the configuration that it prints.
    let blocks = schema.iter().flat_map(|schema| &schema.block.blocks).map(|nested| nested.name.clone());
    let may_be_dynamic =
        blocks.filter(|name| json["after"][name.as_str()].as_array().is_some_and(|all| !all.is_empty()));
    let referring = configured.get(&address.without_keys()).map_or(Referring::Any, |expressions| {
        let names = expressions.as_object().into_iter().flatten().map(|(name, _)| name.into());
        Referring::Only(names.chain(may_be_dynamic).collect())
    });
    Some(Change {
        previous_address: resource["previous_address"].as_str().and_then(Address::from_text),
        deposed: resource["deposed"].as_str().map(Into::into),
        reason: resource["action_reason"].as_str().map(Into::into),
        before: before(json),
        after: after(json),
        replace_paths: paths.filter_map(|path| path.as_array()?.iter().map(step).collect()).collect(),
        importing: json.get("importing").map(Value::from_json),
        schema,
        referring,
        ..Change::new(address, action(json)?)
    })
}

/// The expressions of each resource block, by its address without keys.
fn configured(root_module: &Json) -> FxHashMap<Address, &Json> {
    let mut found = FxHashMap::default();
    let mut modules = vec![(Vec::new(), root_module)];
    while let Some((calls, module)) = modules.pop() {
        for resource in module["resources"].as_array().into_iter().flatten() {
            if let Some(local) = resource["address"].as_str().and_then(Address::from_text) {
                found.insert(Address::of_calls(&calls).followed_by(&local), &resource["expressions"]);
            }
        }
        for (name, call) in module["module_calls"].as_object().into_iter().flatten() {
            modules.push(([&calls[..], &[name.into()]].concat(), &call["module"]));
        }
    }
    found
}
