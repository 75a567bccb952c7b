//! Plans each instance as the run reaches it, so that references see the planned values.

use std::cell::RefCell;

use super::identity::identity;
use super::instance::InstancePlanner;
use super::local_files::LocalFiles;
use super::moves::Prior;
use super::usable_schema::usable_schema;
use super::{Baseline, ModuleTree, data_sources, schemaless};
use crate::address::{Address, Mode, Name, value_at};
use crate::analysis::{Planner, ResourceInstance, ResourceInstanceId};
use crate::config::header;
use crate::model::values::{has_after_apply_part, is_identical, settled, with_attributes};
use crate::model::{BodyValue, Existence, StoredObject};
use crate::plan::change::{Action, Change, Referring};
use crate::plan::state::{Inputs, Instance};
use crate::value::{PathStep, Term, Type, Value};

#[derive(Default)]
pub struct Forecaster<'a> {
    /// This is `None` while an earlier revision is taken as applied.
    against: Option<(&'a Prior<'a>, &'a Baseline)>,
    /// The modules of an earlier revision and of this one.
    trees: Option<(&'a ModuleTree, &'a ModuleTree)>,
    /// This is `None` if only the values are wanted, and no plan.
    files: Option<LocalFiles<'a>>,
    /// These are in the order of the run's resources.
    planned: RefCell<Vec<Planned>>,
    /// Likewise, and kept only while an earlier revision is taken as applied.
    inputs: RefCell<Vec<Inputs>>,
    /// The instances whose providers read files that may have changed since the earlier revision.
    pub reading_other_files: RefCell<Vec<Address>>,
}

/// What acts on an instance besides its arguments. The greater of two counts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutsideCause {
    None,
    /// It may be updated or replaced, for this reason.
    Undecided(String),
    /// An entry of `replace_triggered_by` fires.
    Replaces,
}

pub struct Planned {
    /// What references see.
    pub value: Value,
    /// This is `None` for what is no part of a plan, and where not even the action is decided.
    pub change: Option<Change>,
    /// What is not decided about it.
    pub doubt: Option<String>,
}

impl Planned {
    pub fn unplanned(value: Value) -> Planned {
        Planned { value, change: None, doubt: None }
    }

    pub fn undecided(value: Value, doubt: impl Into<String>) -> Planned {
        Planned { value, change: None, doubt: Some(doubt.into()) }
    }

    fn is_pending(&self) -> bool {
        self.change.as_ref().is_some_and(|change| change.action != Action::NoOp)
    }
}

pub fn change_of(resource: &ResourceInstance, action: Action, before: Option<Value>, after: Value) -> Change {
    let set = resource
        .body
        .arguments
        .iter()
        .filter(|argument| !argument.value.is_null())
        .map(|argument| argument.name().clone());
    let set = set.chain(resource.body.blocks.iter().map(|block| block.name.clone()));
    Change {
        before,
        after: Some(after),
        schema: resource.schema.clone(),
        referring: Referring::Only(set.collect()),
        span: header(&resource.body.block),
        ..Change::new(resource.address.clone(), action)
    }
}

impl<'a> Forecaster<'a> {
    pub fn applying(files: LocalFiles<'a>) -> Forecaster<'a> {
        Forecaster { files: Some(files), ..Forecaster::default() }
    }

    pub fn planning(
        prior: &'a Prior<'a>,
        baseline: &'a Baseline,
        tree: &'a ModuleTree,
        files: LocalFiles<'a>,
    ) -> Forecaster<'a> {
        let trees = baseline.tree().zip(Some(tree));
        Forecaster { against: Some((prior, baseline)), trees, ..Forecaster::applying(files) }
    }

    /// Gives instances the values that they have in a plan against `baseline`, and makes no plan.
    pub fn for_values(prior: &'a Prior<'a>, baseline: &'a Baseline) -> Forecaster<'a> {
        Forecaster { against: Some((prior, baseline)), ..Forecaster::default() }
    }

    pub fn finish(self) -> (Vec<Planned>, Vec<Inputs>) {
        (self.planned.into_inner(), self.inputs.into_inner())
    }

    /// The stored object of an instance, and the type that it is stored as, which a `moved` block may change.
    fn prior_of<'r>(&'r self, resource: &'r ResourceInstance) -> Option<(&'a Instance, &'r str)> {
        let (prior, baseline) = self.against?;
        if resource.existence == Existence::Certain {
            return prior.get(&resource.address).map(|moved| (moved.instance, moved.stored_at.type_name()));
        }
        let placeholders = baseline.revision.as_ref()?.placeholders.get(&identity_of(self.trees, resource))?;
        Some((placeholders, &resource.name.ty))
    }

    fn replace_triggered_by(&self, resource: &ResourceInstance) -> OutsideCause {
        let planned = self.planned.borrow();
        let undecided = || OutsideCause::Undecided("whether `replace_triggered_by` fires is not known here".into());
        let fires = |id: ResourceInstanceId, path: &[PathStep]| {
            let Some(change) = &planned[id.index()].change else {
                return if planned[id.index()].doubt.is_some() { undecided() } else { OutsideCause::None };
            };
            let [before, after] = [&change.before, &change.after].map(|value| value_at(value.as_ref()?, path));
            if !change.is_modification() || !path.is_empty() && before == after {
                OutsideCause::None
            } else if !path.is_empty()
                && after.is_some_and(|after| after.term().is_none() && !has_after_apply_part(after))
            {
                undecided()
            } else {
                OutsideCause::Replaces
            }
        };
        let each =
            resource.triggers.iter().flat_map(|trigger| trigger.instances.iter().map(|&at| fires(at, &trigger.path)));
        each.max().unwrap_or(OutsideCause::None)
    }

    fn trigger(&self, resource: &ResourceInstance, inputs: &Inputs, stored: &Instance) -> OutsideCause {
        let files = match (&inputs.files, &stored.applied) {
            (None, _) => None,
            (Some(now), Some(applied)) if applied.inputs.files.as_ref().is_none_or(|before| before == now) => None,
            (Some(now), Some(_)) if now.is_known() => {
                Some("the files that it reads have changed, and what its provider makes of that is not known here")
            }
            (Some(_), _) => Some("whether the files that it reads have changed is not known here"),
        };
        let object = StoredObject {
            type_name: &resource.name.ty,
            value: &stored.value,
            old_arguments: stored.applied.as_ref().map(|applied| &applied.inputs.arguments),
            new_arguments: &inputs.arguments,
        };
        let doubt = files.map(str::to_owned).or_else(|| resource.config().model().hidden_change(&object));
        self.replace_triggered_by(resource).max(doubt.map_or(OutsideCause::None, OutsideCause::Undecided))
    }

    fn plan_managed(&self, resource: &ResourceInstance, inputs: &Inputs) -> Planned {
        let converted;
        let stored = match self.prior_of(resource) {
            Some((stored, type_name)) if type_name != resource.name.ty => {
                let value = resource.config().model().convert(type_name, &resource.name.ty, &stored.value);
                converted = value.map(|value| Instance { value, applied: None, ..stored.clone() });
                if converted.is_none() {
                    let doubt =
                        format!("it moves from the type `{type_name}`, and only its provider knows what that changes");
                    return Planned::undecided(Value::opaque(Type::Dynamic), doubt);
                }
                converted.as_ref()
            }
            prior => prior.map(|(stored, _)| stored),
        };
        let trigger = stored.map_or(OutsideCause::None, |stored| self.trigger(resource, inputs, stored));
        // Whatever the provider is taken to do with them, equal inputs are no change.
        if let Some(Instance { value, applied: Some(applied), .. }) = stored
            && trigger == OutsideCause::None
            && are_equal(&applied.inputs, inputs)
        {
            let change = change_of(resource, Action::NoOp, Some(value.clone()), value.clone());
            return Planned { value: applied.value.clone(), change: Some(change), doubt: None };
        }
        let is_applying = self.against.is_none();
        match usable_schema(resource, stored, is_applying) {
            Some(schema) => InstancePlanner::new(resource, &schema, is_applying).plan(stored, trigger),
            None => schemaless::plan(resource, stored, trigger),
        }
    }

    fn decide(&self, resource: &ResourceInstance) -> Planned {
        let is_applying = self.against.is_none();
        let inputs = Inputs {
            arguments: resource.body.written(),
            provider_settings: resource.provider_body.as_deref().map(BodyValue::written),
            files: self.files.as_ref().and_then(|files| files.digest(resource)),
        };
        let applied = self.prior_of(resource).and_then(|(stored, _)| stored.applied.as_ref());
        if applied.is_some_and(|applied| applied.inputs.files != inputs.files) {
            self.reading_other_files.borrow_mut().push(resource.address.clone());
        }
        let mut planned = match resource.name.mode {
            Mode::Managed => self.plan_managed(resource, &inputs),
            Mode::Data => {
                let waits =
                    !is_applying && resource.waits_for.iter().any(|&at| self.planned.borrow()[at.index()].is_pending());
                let stored = self.prior_of(resource).map(|(stored, _)| stored);
                data_sources::read(resource, &inputs, stored, waits, is_applying)
            }
            Mode::Ephemeral | Mode::Action => Planned::unplanned(resource.estimate()),
        };
        if is_applying {
            let settle = |value: &Value| settled(&as_applied(resource, value), Term::of(&resource.label));
            planned.value = settle(&planned.value);
            planned.change.iter_mut().flat_map(|change| &mut change.after).for_each(|after| *after = settle(after));
            self.inputs.borrow_mut().push(inputs);
        }
        planned
    }
}

fn are_equal(before: &Inputs, now: &Inputs) -> bool {
    // An update in place may make a value unknown again under the term that it had before.
    !has_after_apply_part(&now.arguments)
        && is_identical(&before.arguments, &now.arguments)
        && before.provider_settings == now.provider_settings
}

fn as_applied(resource: &ResourceInstance, planned: &Value) -> Value {
    with_attributes(planned, resource.config().model().apply(&resource.name.ty, planned))
}

pub fn identity_of(trees: Option<(&ModuleTree, &ModuleTree)>, resource: &ResourceInstance) -> String {
    let key = resource.key().map(ToString::to_string).unwrap_or_default();
    identity(trees, &resource.address, &Name::Resource(resource.name.clone())) + &key
}

impl Planner for Forecaster<'_> {
    fn makes_a_plan(&self) -> bool {
        self.files.is_some()
    }

    fn identity(&self, within: &Address, name: &Name) -> String {
        identity(self.trees, within, name)
    }

    fn plan(&self, resource: &ResourceInstance) -> Value {
        let planned = self.decide(resource);
        let value = planned.value.clone().or_at(header(&resource.body.block));
        self.planned.borrow_mut().push(planned);
        value
    }
}
