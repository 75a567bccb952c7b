//! The data sources that read another root's outputs, and the run that gives those outputs.

use std::sync::Arc;

use smol_str::SmolStr;

use super::engine::Engine;
use super::first_addresses::FirstAddresses;
use super::{Loader, ModuleInstanceId, Planner, Request, ResourceInstance};
use crate::address::{Address, Mode, Name, ResourceName};
use crate::config::{Backend, Module};
use crate::model::ResourceConfig;
use crate::model::values::rebuild;
use crate::value::{Entry, Marks, Source, Term, Unknown, UnknownKind, Value};

const REMOTE_STATE: &str = "terraform_remote_state";
const TFE_OUTPUTS: &str = "tfe_outputs";

/// A root as it would be once it is applied.
pub struct AppliedRoot {
    /// Its folder and its environment, in words.
    pub name: String,
    /// The key of each was written as the output's label.
    pub outputs: Vec<Entry>,
    /// The outputs that are sensitive. Their values are unknown here, since a reader would show them.
    pub sensitive: Vec<SmolStr>,
}

/// A data source whose result assumes that another root is applied.
pub struct AssumedRead {
    pub label: SmolStr,
    pub root: Arc<AppliedRoot>,
}

pub fn reads_a_state(name: &ResourceName) -> bool {
    name.mode == Mode::Data && [REMOTE_STATE, TFE_OUTPUTS].contains(&&*name.ty)
}

impl Module {
    pub fn reads_other_roots(&self) -> bool {
        self.resources.keys().any(reads_a_state)
    }
}

impl Engine<'_> {
    /// The attributes of a data source that reads a state, if just one root writes that state.
    pub(super) fn read_other_root(&self, address: &Address, resource: ResourceConfig) -> Vec<Entry> {
        let Some((backend, workspace)) = state_read_by(resource) else { return Vec::new() };
        let Some(root) = self.loader.root_writing(&backend, &workspace) else { return Vec::new() };
        let Some(attributes) = attributes_of(resource, &root) else { return Vec::new() };
        self.run.borrow_mut().observations.assumed.push(AssumedRead { label: address.to_string().into(), root });
        attributes
    }
}

fn state_read_by(resource: ResourceConfig) -> Option<(Backend, SmolStr)> {
    let argument = |name: &str| resource.body.get(name).cloned();
    let default = || SmolStr::new_static("default");
    match (resource.name.mode, resource.name.ty.as_str()) {
        (Mode::Data, REMOTE_STATE) => {
            let kind = argument("backend")?.as_text()?.clone();
            let settings = argument("config").unwrap_or_else(|| Value::object(Vec::new()));
            let workspace = argument("workspace").map_or(Some(default()), |name| name.as_text().cloned())?;
            settings.is_known().then_some((Backend { kind, settings }, workspace))
        }
        (Mode::Data, TFE_OUTPUTS) => {
            let workspaces = Entry::new("workspaces", Value::object(vec![Entry::new("name", argument("workspace")?)]));
            let organization = argument("organization").map(|name| Entry::new("organization", name));
            let settings = Value::object(organization.into_iter().chain([workspaces]).collect());
            Some((Backend { kind: "remote".into(), settings }, default()))
        }
        _ => None,
    }
}

fn attributes_of(resource: ResourceConfig, root: &AppliedRoot) -> Option<Vec<Entry>> {
    if resource.name.ty == TFE_OUTPUTS {
        let public = root.outputs.iter().filter(|output| !root.sensitive.contains(&output.key)).cloned().collect();
        // A schema marks `values` by itself.
        let marks = if resource.schema.is_none() { Marks::SENSITIVE } else { Marks::empty() };
        let values = Value::object(root.outputs.clone()).marked(marks);
        return Some(vec![Entry::new("values", values), Entry::new("nonsensitive_values", Value::object(public))]);
    }
    let defaults = resource.body.get("defaults").map_or(Some(&[][..]), Value::entries)?;
    // A null output is not stored, so its default takes its place.
    let or_default = |output: &Entry| match defaults.iter().find(|default| default.key == output.key) {
        Some(default) if output.value.is_null() => output.with_value(default.value.clone()),
        _ => output.clone(),
    };
    let outputs = defaults.iter().cloned().chain(root.outputs.iter().map(or_default));
    Some(vec![Entry::new("outputs", Value::object(outputs.collect()))])
}

/// Evaluates a root's outputs, and only what they need.
pub fn applied_root(name: String, request: Request, loader: &dyn Loader) -> AppliedRoot {
    let planner = AsApplied(FirstAddresses::new(request.module.clone(), loader));
    let request = Request { planner: Some(&planner), ..request };
    let engine = Engine::new(&request, loader);
    let outermost = engine.instance(ModuleInstanceId::OUTERMOST);
    let mut root = AppliedRoot { name, outputs: Vec::new(), sensitive: Vec::new() };
    for (index, (key, output)) in request.module.outputs.iter().enumerate() {
        let mut value = engine.output(&outermost, index).0;
        if value.holds_secret() {
            root.sensitive.push(key.clone());
            value = Unknown::new(value.public_type(), UnknownKind::NotHere, value.term()).into();
        }
        // Two roots may well have the same addresses, and so the same terms, for different objects.
        let source = Source::new(format!("the output `{key}` of {}", root.name), output.block.labels[0].span);
        let value = map_unknowns(&value, &|unknown| Unknown {
            kind: UnknownKind::NotHere,
            term: Some(Term::of((unknown.term, &root.name))),
            source: Some(source.clone()),
            attribute: SmolStr::default(),
            ..unknown.clone()
        });
        root.outputs.push(Entry { key: key.clone(), key_origin: output.block.labels[0].span, value });
    }
    root
}

/// Gives each instance what holds in any state, with what an apply computes as being there already.
struct AsApplied<'a>(FirstAddresses<'a>);

impl Planner for AsApplied<'_> {
    fn makes_a_plan(&self) -> bool {
        false
    }

    fn identity(&self, within: &Address, name: &Name) -> String {
        self.0.of(within, name)
    }

    /// An edit that may replace the object gives its ID another term, so a reader's preview does not call it unchanged.
    fn plan(&self, instance: &ResourceInstance) -> Value {
        if let Some(reading) = reading_of(instance) {
            return with_own_values_settled(&instance.estimate(), &instance.label, reading);
        }
        let replaces = |name: &str| {
            let attribute = instance.block_schema().and_then(|schema| schema.attribute(name));
            attribute.is_none_or(|attribute| attribute.facts.forces_replacement != Some(false))
        };
        let arguments = instance.body.block.body.attributes.iter().map(|argument| &argument.name.text);
        let identity: Vec<_> =
            arguments.filter(|name| replaces(name)).map(|name| instance.body.get(name).map(Value::term)).collect();
        let first_address = self.0.of(&instance.address, &Name::Resource(instance.name.clone()));
        with_own_values_settled(
            &instance.estimate(),
            &instance.label,
            Term::of((first_address, instance.key(), identity)),
        )
    }
}

/// A data source has no `moved` block, but the same arguments and provider read the same wherever it stands.
fn reading_of(instance: &ResourceInstance) -> Option<Term> {
    if instance.name.mode != Mode::Data {
        return None;
    }
    let settings = instance.provider_body.as_ref().map_or(Some(Term::of(())), |body| body.written().term())?;
    Some(Term::of((&instance.name, instance.body.written().term()?, settings)))
}

/// Each of an instance's own unknowns gets its term from its place, which is the same in every run.
fn with_own_values_settled(value: &Value, label: &str, place: Term) -> Value {
    match value.as_unknown() {
        Some(unknown) if unknown.source.as_ref().is_some_and(|source| source.name == label) => {
            value.with_unknown(Unknown { kind: UnknownKind::NotHere, term: Some(place), ..unknown.clone() })
        }
        None if !value.is_wholly_known() => {
            rebuild(value, |step, child| with_own_values_settled(child, label, Term::of((place, format!("{step:?}")))))
        }
        _ => value.clone(),
    }
}

fn map_unknowns(value: &Value, change: &dyn Fn(&Unknown) -> Unknown) -> Value {
    match value.as_unknown() {
        Some(unknown) => value.with_unknown(change(unknown)),
        None if value.is_wholly_known() => value.clone(),
        None => value.map_children(|child| map_unknowns(child, change)),
    }
}
