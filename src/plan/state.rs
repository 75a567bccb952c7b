//! Reads a state file, or the output of `terraform state pull` or `terraform show -json`.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use serde_json::Value as Json;
use smol_str::SmolStr;

use crate::address::{Address, InstanceKey, Mode, ProviderAddress, ResourceName, implied_provider, value_at};
use crate::model::StoredAs;
use crate::model::secrets::mark_by_mask;
use crate::model::values::{map_bodies, rebuild};
use crate::schema::{BlockSchema, Nesting, provider_address};
use crate::value::{Entry, Marks, PathStep, Type, Value};

/// What a plan starts from.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub instances: BTreeMap<Address, Instance>,
    /// Old objects that a failed replacement left behind, each with its key.
    pub deposed: Vec<(Address, SmolStr, Instance)>,
    pub outputs: BTreeMap<SmolStr, Value>,
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub value: Value,
    pub stored_as: StoredAs,
    /// Normalized.
    pub provider: ProviderAddress,
    pub is_tainted: bool,
    /// OpenTofu remembers `destroy = false`, so that it still holds once the block is gone.
    pub skips_destroy: bool,
    /// Only an instance of an earlier revision has this.
    pub applied: Option<Applied>,
}

/// How an instance of an earlier revision came about.
#[derive(Clone, Debug)]
pub struct Applied {
    pub inputs: Inputs,
    /// What references to it saw.
    pub value: Value,
}

/// All that a provider is given to plan an instance.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The arguments and blocks as they are written, without those that are null.
    pub arguments: Value,
    /// The `provider` block in the same form.
    pub provider_settings: Option<Value>,
    /// A digest of the local files that the provider reads.
    pub files: Option<Value>,
}

impl State {
    pub fn parse(text: &str) -> anyhow::Result<State> {
        const PULL: &str = "`terraform state pull > FILE` writes one";
        if text.starts_with("PK\u{3}\u{4}") {
            bail!(
                "this is a binary plan file, not a state; {PULL}, \
                 and `terraform show -json FILE | tfsight explain` reads the plan"
            );
        }
        if text.trim().is_empty() {
            bail!("the state is empty, as it is before the first apply; leave out --state for a first plan, or {PULL}");
        }
        // The parser's own message may quote a value.
        let json: Json = serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => anyhow::anyhow!("the state is truncated at line {}; {PULL}", error.line()),
            false => anyhow::anyhow!(
                "this is not JSON (line {}), so it is no state or an encrypted one; {PULL}",
                error.line()
            ),
        })?;
        match json["version"].as_u64() {
            _ if json.get("encrypted_data").is_some() => {
                bail!("the state is encrypted; `tofu state pull > FILE` writes it in the clear")
            }
            _ if json.get("sops").is_some() => bail!("the state is encrypted; `sops --decrypt` opens it"),
            _ if json.get("backend").is_some() => bail!("this file only says where the state is kept; {PULL}"),
            Some(4) => from_file(&json).context("the state is damaged: a resource lacks its address or its attributes"),
            Some(version) => bail!(
                "this state has format {version}, and tfsight reads format 4; with Terraform 0.12 or later, {PULL}"
            ),
            None if json.get("format_version").is_some() && json.get("provider_schemas").is_none() => {
                let values = json.get("values").unwrap_or(&json["prior_state"]["values"]);
                from_shown(values).context("the state is damaged: a resource lacks its address")
            }
            None => bail!("this JSON is no state; {PULL}"),
        }
    }

    fn add(&mut self, address: Address, deposed: &Json, instance: Instance) {
        match deposed.as_str() {
            Some(key) => self.deposed.push((address, key.into(), instance)),
            None => drop(self.instances.insert(address, instance)),
        }
    }
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn from_file(json: &Json) -> Option<State> {
    let mut state = State { outputs: outputs(&json["outputs"]), ..State::default() };
    for resource in list(&json["resources"]) {
        let module = Address::from_text(resource["module"].as_str().unwrap_or_default())?;
        let mode = if resource["mode"] == "data" { Mode::Data } else { Mode::Managed };
        let name =
            ResourceName { mode, ty: resource["type"].as_str()?.into(), name: resource["name"].as_str()?.into() };
        let written =
            resource["provider"].as_str().and_then(|text| text.rsplit_once("provider[\"")?.1.split('"').next());
        let provider = provider_address(written.unwrap_or(implied_provider(&name.ty)));
        for stored in list(&resource["instances"]) {
            let mut value = Value::from_json(stored.get("attributes").filter(|json| json.is_object())?);
            for path in list(&stored["sensitive_attributes"]) {
                value = mark_path(&value, list(path));
            }
            let address = Address {
                resource: Some((name.clone(), InstanceKey::from_json(&stored["index_key"]))),
                ..module.clone()
            };
            let instance = Instance {
                value,
                stored_as: StoredAs::StateFile,
                provider: provider.clone(),
                is_tainted: stored["status"] == "tainted",
                skips_destroy: stored["skip_destroy"] == true,
                applied: None,
            };
            state.add(address, &stored["deposed"], instance);
        }
    }
    Some(state)
}

fn from_shown(values: &Json) -> Option<State> {
    let mut state = State { outputs: outputs(&values["outputs"]), ..State::default() };
    let mut modules = vec![&values["root_module"]];
    while let Some(module) = modules.pop() {
        modules.extend(list(&module["child_modules"]));
        for resource in list(&module["resources"]) {
            let instance = Instance {
                value: mark_by_mask(&Value::from_json(&resource["values"]), &resource["sensitive_values"]),
                stored_as: StoredAs::Shown,
                provider: provider_address(resource["provider_name"].as_str().unwrap_or_default()),
                is_tainted: resource["tainted"] == true,
                skips_destroy: false,
                applied: None,
            };
            state.add(Address::from_text(resource["address"].as_str()?)?, &resource["deposed_key"], instance);
        }
    }
    Some(state)
}

fn outputs(json: &Json) -> BTreeMap<SmolStr, Value> {
    let output = |(name, output): (&String, &Json)| {
        let value = Value::from_json(&output["value"]);
        let typed = Type::from_json(&output["type"]).and_then(|ty| value.convert(&ty).ok()).unwrap_or(value);
        (name.into(), typed.marked(if output["sensitive"] == true { Marks::SENSITIVE } else { Marks::empty() }))
    };
    json.as_object().into_iter().flatten().map(output).collect()
}

/// Where the path leads nowhere, the last value on its way is marked.
fn mark_path(value: &Value, path: &[Json]) -> Value {
    let Some((step, rest)) = path.split_first() else {
        return value.clone().marked(Marks::SENSITIVE);
    };
    if is_wrapper(value) {
        return rebuild(value, |key, child| {
            if key == PathStep::Key("value".into()) { mark_path(child, path) } else { child.clone() }
        });
    }
    let wanted = match InstanceKey::from_json(step["value"].get("value").unwrap_or(&step["value"])) {
        Some(InstanceKey::Name(name)) => PathStep::Key(name),
        Some(InstanceKey::Index(index)) => PathStep::Index(index as usize),
        None => return mark_path(value, &[]),
    };
    match value_at(value, std::slice::from_ref(&wanted)) {
        Some(_) => rebuild(value, |step, child| if step == wanted { mark_path(child, rest) } else { child.clone() }),
        None if step["type"] == "get_attr" && value.entries().is_some() => value.clone(),
        None => mark_path(value, &[]),
    }
}

fn is_wrapper(value: &Value) -> bool {
    value.length() == Some(2) && value.get("value").is_some() && wrapped_type(value).is_some()
}

fn wrapped_type(value: &Value) -> Option<Type> {
    Type::from_json(&value.get("type")?.without_marks().to_json())
}

impl Instance {
    /// The value with the schema's types. What the schema does not have is dropped, and what the
    /// state does not have is null, as when a provider upgrades it.
    pub fn typed(&self, schema: Option<&BlockSchema>) -> Value {
        match (self.stored_as, schema) {
            (StoredAs::Forecast, _) => self.value.clone(),
            (stored_as, Some(block)) => typed_body(&self.value, block, stored_as),
            (stored_as, None) => rebuild(&self.value, |_, value| typed(value, &Type::Dynamic, stored_as)),
        }
    }
}

fn typed_body(body: &Value, block: &BlockSchema, stored_as: StoredAs) -> Value {
    let null = Value::null(Type::Dynamic);
    let attributes = block.attributes.iter().map(|attribute| {
        Entry::new(
            attribute.name.clone(),
            typed(body.get(&attribute.name).unwrap_or(&null), &attribute.value_type(), stored_as),
        )
    });
    let blocks = block.blocks.iter().map(|nested| {
        let stored = body.get(&nested.name).unwrap_or(&null);
        let bodies = map_bodies(stored, nested.nesting, |_, body| typed_body(body, &nested.block, stored_as));
        let bodies = match nested.nesting {
            Nesting::List | Nesting::Set if bodies.is_null() => Value::tuple(Vec::new()),
            _ => bodies,
        };
        Entry::new(nested.name.clone(), bodies.convert(&nested.implied_type()).unwrap_or(bodies))
    });
    Value::object(attributes.chain(blocks).collect()).marked(body.marks)
}

fn typed(value: &Value, ty: &Type, stored_as: StoredAs) -> Value {
    match (ty, value.get("value"), wrapped_type(value)) {
        (Type::Dynamic, Some(inner), Some(ty)) if stored_as == StoredAs::StateFile && is_wrapper(value) => {
            inner.convert(&ty).unwrap_or_else(|_| inner.clone()).marked(value.marks)
        }
        (Type::Dynamic, ..) => value.clone(),
        (Type::Object(fields), ..) if value.entries().is_some() => {
            let field = |field: &crate::value::Field| {
                let stored = value.get(&field.name).map(|stored| typed(stored, &field.ty, stored_as));
                Entry::new(field.name.clone(), stored.unwrap_or_else(|| Value::null(field.ty.clone())))
            };
            Value::object(fields.iter().map(field).collect()).marked(value.marks)
        }
        _ => {
            let inner = ty
                .element()
                .map_or_else(|| value.clone(), |element| value.map_children(|child| typed(child, element, stored_as)));
            inner.convert(ty).unwrap_or(inner)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        format!("{:#}", State::parse(text).unwrap_err())
    }

    #[test]
    fn each_refusal_names_its_cause_and_a_command() {
        for (text, cause) in [
            (r#"{"version": 4, "resources": [{"mode""#, "truncated"),
            (r#"{"encrypted_data": "AAAA", "encryption_version": "v0"}"#, "encrypted"),
            ("PK\u{3}\u{4}tfplan", "binary plan"),
            (r#"{"version": 3, "backend": {}}"#, "where the state is kept"),
            (r#"{"version": 3, "modules": []}"#, "format 3"),
        ] {
            assert!(refusal(text).contains(cause) && refusal(text).contains("state pull"), "{}", refusal(text));
        }
    }

    #[test]
    fn marks_reach_into_free_form_values() {
        let state = State::parse(
            r#"{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{
                "attributes": {"input": {"value": {"k": "secret", "n": 1}, "type": ["map", "string"]}},
                "sensitive_attributes": [[{"type": "get_attr", "value": "input"},
                                          {"type": "index", "value": {"value": "k", "type": "string"}}]]}]}]}"#,
        )
        .unwrap();
        let value = state.instances.values().next().unwrap().typed(None);
        assert_eq!(value.to_string(), r#"{ input = { k = (sensitive value), n = "1" } }"#);
    }
}
