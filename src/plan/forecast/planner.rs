//! Plans each instance as the run reaches it, so that references see the planned values.

use std::cell::RefCell;

use super::differences::Likeness;
use super::identity::identity;
use super::instance::Subject;
use super::moves::Prior;
use super::{Baseline, Tree, data_sources, schemaless};
use crate::analysis::{Existence, Planner, ResourceInstance};
use crate::config::{Address, Name, header};
use crate::plan::change::{Action, Change, Referring};
use crate::plan::state::Instance;
use crate::plan::values::{self, settled};
use crate::schema::Mode;
use crate::value::{PathStep, Term, Value};

pub struct Forecaster<'a> {
    /// Absent while an earlier revision is taken as applied.
    against: Option<(&'a Prior<'a>, &'a Baseline)>,
    /// The modules of an earlier revision and of this one.
    trees: Option<(&'a Tree, &'a Tree)>,
    /// In the order of the run's resources.
    planned: RefCell<Vec<Planned>>,
}

pub struct Planned {
    /// What references see.
    pub value: Value,
    /// Absent for what is no part of a plan, and where not even the action is decided.
    pub change: Option<Change>,
    /// What is not decided about it.
    pub doubt: Option<String>,
}

impl Planned {
    pub fn unplanned(value: Value) -> Planned {
        Planned { value, change: None, doubt: None }
    }

    fn is_pending(&self) -> bool {
        self.change.as_ref().is_some_and(|change| change.action != Action::NoOp)
    }
}

pub fn change_of(resource: &ResourceInstance, action: Action, before: Option<Value>, after: Value) -> Change {
    let set = resource.body.arguments.iter().map(|argument| argument.name().clone());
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
    pub fn applying() -> Forecaster<'a> {
        Forecaster { against: None, trees: None, planned: RefCell::default() }
    }

    pub fn planning(prior: &'a Prior<'a>, baseline: &'a Baseline, tree: &'a Tree) -> Forecaster<'a> {
        Forecaster {
            against: Some((prior, baseline)),
            trees: baseline.tree().zip(Some(tree)),
            planned: RefCell::default(),
        }
    }

    pub fn finish(self) -> Vec<Planned> {
        self.planned.into_inner()
    }

    fn prior_of(&self, resource: &ResourceInstance) -> Option<&'a Instance> {
        let (prior, baseline) = self.against?;
        match resource.existence {
            Existence::Certain => Some(prior.get(&resource.address)?.instance),
            _ => baseline.revision.as_ref()?.supposed.get(&identity_of(self.trees, resource)),
        }
    }

    /// Whether an entry of `replace_triggered_by` fires.
    fn triggered(&self, resource: &ResourceInstance) -> Likeness {
        let planned = self.planned.borrow();
        let fires = |position: usize, path: &[Value]| {
            let Some(change) = &planned[position].change else {
                return if planned[position].doubt.is_some() { Likeness::Undecided } else { Likeness::Same };
            };
            let step = |step: &Value| {
                step.as_text().cloned().map(PathStep::Key).or(step.as_i64().map(|i| PathStep::Index(i as usize)))
            };
            let path: Vec<PathStep> = path.iter().map_while(step).collect();
            let [before, after] = [&change.before, &change.after].map(|value| values::at(value.as_ref()?, &path));
            if change.is_modification() && (path.is_empty() || before != after) {
                Likeness::Differs
            } else {
                Likeness::Same
            }
        };
        let each =
            resource.triggers.iter().flat_map(|trigger| trigger.instances.iter().map(|&at| fires(at, &trigger.path)));
        each.max().unwrap_or(Likeness::Same)
    }

    fn decide(&self, resource: &ResourceInstance) -> Planned {
        let (prior, is_applying) = (self.prior_of(resource), self.against.is_none());
        let schema = schemaless::usable_schema(resource);
        let mut planned = match (resource.name.mode, schema) {
            (Mode::Data, _) => {
                let waits = !is_applying && resource.waits_for.iter().any(|&at| self.planned.borrow()[at].is_pending());
                data_sources::read(resource, prior, waits, is_applying)
            }
            (Mode::Managed, None) => schemaless::plan(resource, prior, self.triggered(resource)),
            (Mode::Managed, Some(schema)) => {
                Subject::new(resource, schema, is_applying).plan(prior, self.triggered(resource))
            }
            (Mode::Ephemeral | Mode::Action, _) => Planned::unplanned(resource.estimate()),
        };
        if is_applying {
            let settle = |value: &Value| settled(&as_applied(resource, value), Term::of(&resource.label));
            planned.value = settle(&planned.value);
            planned.change.iter_mut().flat_map(|change| &mut change.after).for_each(|after| *after = settle(after));
        }
        planned
    }
}

fn as_applied(resource: &ResourceInstance, value: &Value) -> Value {
    match value.get("input").filter(|_| resource.name.ty == "terraform_data") {
        Some(input) => values::with_entry(value, "output", Some(input.without_marks())),
        None => value.clone(),
    }
}

pub fn identity_of(trees: Option<(&Tree, &Tree)>, resource: &ResourceInstance) -> String {
    let key = resource.key().map(ToString::to_string).unwrap_or_default();
    identity(trees, &resource.address, &Name::Resource(resource.name.clone())) + &key
}

impl Planner for Forecaster<'_> {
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
