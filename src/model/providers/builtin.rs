//! Terraform's own provider, with `terraform_data`.

use smol_str::SmolStr;

use super::{Attributes, ProviderModel, StoredObject};
use crate::model::Proposer;
use crate::model::settings::Proposal;
use crate::value::{Entry, Type, UnknownKind, Value};

pub struct Builtin;

impl ProviderModel for Builtin {
    fn plan(&self, &Proposal { proposer, planned, prior, .. }: &Proposal) -> Attributes {
        let mut attributes = Vec::new();
        if prior.is_none() {
            attributes
                .extend(planned.get("id").and_then(Value::as_unknown).map(|id| ("id", id.clone().not_null().into())));
            attributes.extend(planned.get("input").map(|input| ("output", output_for(proposer, input))));
        }
        attributes
    }

    fn update(&self, proposer: &Proposer, planned: &Value, changed: &[SmolStr]) -> Attributes {
        match planned.get("input") {
            Some(input) if changed.contains(&"input".into()) => vec![("output", output_for(proposer, input))],
            _ => Vec::new(),
        }
    }

    fn apply(&self, type_name: &str, planned: &Value) -> Attributes {
        match planned.get("input") {
            Some(input) if type_name == "terraform_data" => vec![("output", input.without_terraforms_marks())],
            _ => Vec::new(),
        }
    }

    fn import(&self, _type_name: &str, id: &str) -> Option<Attributes> {
        Some(vec![("id", Value::string(id))])
    }

    fn convert(&self, from: &str, to: &str, stored: &Value) -> Option<Value> {
        if from != "null_resource" || to != "terraform_data" {
            return None;
        }
        let null = Value::null(Type::Dynamic);
        let triggers = stored.get("triggers").unwrap_or(&null);
        let triggers = match triggers.entries() {
            Some(entries) => Value::object(entries.to_vec()).marked(triggers.marks),
            None => triggers.clone(),
        };
        let id = stored.get("id").unwrap_or(&null).clone();
        let attributes = [("id", id), ("input", null.clone()), ("output", null), ("triggers_replace", triggers)];
        Some(Value::object(attributes.map(|(name, value)| Entry::new(name, value)).to_vec()))
    }

    /// `terraform_data` compares the write-only value in `store` with its state, which other types never do.
    fn hidden_change(&self, object: &StoredObject) -> Option<String> {
        let old_store = object.old_arguments.and_then(|arguments| arguments.get("store"));
        (object.new_arguments.get("store") != old_store).then(|| "whether its `store` changes is not known here".into())
    }
}

/// The `output` that is planned for a new `input`.
fn output_for(proposer: &Proposer, input: &Value) -> Value {
    if input.is_null() {
        input.without_marks()
    } else {
        proposer.unknown("output", input.ty(), UnknownKind::AfterApply)
    }
}
