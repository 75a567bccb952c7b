//! Puts the plan together once the run is over: what is left to delete, outputs, and open questions.

use std::collections::{BTreeSet, HashSet};

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Baseline;
use super::differences::quoted;
use super::moves::Prior;
use super::planner::Planned;
use super::references::Node;
use super::removals::{self, Removals};
use super::tree::ModuleTree;
use super::unexpanded::{UnexpandedBlock, unexpanded_blocks};
use crate::address::{Address, Mode, ModuleSource};
use crate::analysis::{Loader, Run};
use crate::config::{ModuleCall, ModuleOrigin, header};
use crate::model::secrets::is_marked;
use crate::model::{BodyValue, Comparer, Comparison, Existence, StoredAs, unmodelled_edits};
use crate::plan::change::{Action, Change, Condition, Located, OutputChange, Plan};
use crate::plan::state::Instance;
use crate::plan::{Subject, Undecided};
use crate::value::{Marks, Value};

pub struct PlanBuilder<'a> {
    pub run: &'a Run,
    pub tree: &'a ModuleTree,
    pub prior: &'a Prior<'a>,
    pub baseline: &'a Baseline,
    pub loader: &'a dyn Loader,
}

pub fn output_values(run: &Run) -> impl Iterator<Item = (&SmolStr, Value)> {
    run.outputs.iter().map(|output| {
        let is_secret = run.module().outputs[&output.name].marks.contains(Marks::SENSITIVE)
            || output.value.deep_marks().contains(Marks::SENSITIVE);
        (&output.name, output.value.clone().marked(if is_secret { Marks::SENSITIVE } else { Marks::empty() }))
    })
}

fn undecided(address: &Address, reason: impl Into<String>) -> Undecided {
    Undecided::new(Subject::Address(address.clone()), reason)
}

impl PlanBuilder<'_> {
    /// Also gives the calls of modules that are not at hand whose inputs stay the same.
    pub fn plan(&self, planned: Vec<Planned>, doubts: Vec<Undecided>) -> (Plan, FxHashSet<Node>) {
        let mut plan = Plan { undecided: doubts, ..Plan::default() };
        let open = unexpanded_blocks(self.run);
        let is_quiet = |open: &UnexpandedBlock| self.is_unchanged(open, &planned);
        plan.undecided
            .extend(open.iter().filter(|open| !is_quiet(open)).map(|open| undecided(&open.address, &open.reason)));
        let removals = Removals::new(self.tree, self.loader.dialect());
        self.add_instances(planned, &removals, &mut plan);
        let unchanged_calls;
        (plan.calls, unchanged_calls) = self.call_changes(&open, &removals);
        self.add_deletions(&open, &removals, &mut plan);
        self.withdraw_other_versions(&mut plan);
        self.doubt_provider_settings(&mut plan);
        self.add_outputs(&mut plan);
        self.check_prevent_destroy(&mut plan);
        plan.changes.iter_mut().for_each(Change::conceal);
        plan.changes.sort_by(|a, b| a.address.cmp(&b.address));
        plan.conditions = self.conditions();
        (plan, unchanged_calls)
    }

    fn check_prevent_destroy(&self, plan: &mut Plan) {
        // Terraform also refuses a replacement that keeps the old object.
        let is_prevented = |action: Action| action.destroys() || action == Action::CreateThenForget;
        for change in plan.changes.iter().filter(|change| is_prevented(change.action) && change.deposed.is_none()) {
            let Some(resource) = self.tree.resource(&change.address) else { continue };
            let Some(setting) = removals::lifecycle_argument(&resource.block, "prevent_destroy") else { continue };
            if resource.lifecycle.prevent_destroy {
                let text = format!("{} has `prevent_destroy`, but this plan destroys it", change.address);
                plan.errors.push(Located { text, span: setting.span });
            } else if !crate::eval::free_references(&setting.value).is_empty() {
                let reason = "its `prevent_destroy` is an expression, which may stop this plan";
                plan.undecided.push(undecided(&change.address, reason));
            }
        }
    }

    fn conditions(&self) -> Vec<Condition> {
        let certain = self.run.conditions.iter().filter(|condition| condition.existence == Existence::Certain);
        let conditions = certain.map(|condition| {
            let is_shown = condition.holds == Some(false) && condition.message.marks.is_empty();
            let message = if is_shown { condition.message.as_str().map(str::to_owned) } else { None };
            Condition { address: condition.owner.to_string(), holds: condition.holds, message }
        });
        conditions.collect()
    }

    /// Whatever instances it has, it had the same ones in the earlier revision, and they stay as they are.
    fn is_unchanged(&self, open: &UnexpandedBlock, planned: &[Planned]) -> bool {
        let (Some(revision), Some(term)) = (&self.baseline.revision, open.cause.as_ref().and_then(Value::term)) else {
            return false;
        };
        let label = open.address.to_string();
        let is_inside = |other: &str| {
            other.strip_prefix(&label).is_some_and(|rest| rest.starts_with(['[', '.']) || rest.is_empty())
        };
        let now: Vec<_> = self
            .run
            .resources
            .iter()
            .zip(planned)
            .filter(|(r, _)| r.name.mode == Mode::Managed && is_inside(&r.label))
            .collect();
        revision.open.contains(&(open.address.clone(), Some(term)))
            && now.len() == revision.placeholders.keys().filter(|label| is_inside(label)).count()
            && now
                .iter()
                .all(|(_, planned)| planned.change.as_ref().is_some_and(|change| change.action == Action::NoOp))
    }

    fn add_instances(&self, planned: Vec<Planned>, removals: &Removals, plan: &mut Plan) {
        let resources = &self.run.resources;
        let mut creates_first: Vec<bool> =
            resources.iter().map(|r| r.declaration().lifecycle.create_before_destroy).collect();
        for position in (0..resources.len()).rev() {
            if creates_first[position] {
                resources[position].depends_on.iter().for_each(|&dependency| creates_first[dependency.index()] = true);
            }
        }
        let revision = self.baseline.revision.as_ref();
        for ((resource, planned), creates_first) in resources.iter().zip(planned).zip(creates_first) {
            // Between two revisions, a data source matters only where it makes an instance undecided.
            let is_worth_saying = resource.name.mode == Mode::Managed || revision.is_none();
            if resource.existence != Existence::Certain {
                continue;
            }
            if is_worth_saying && let Some(reason) = planned.doubt {
                plan.undecided.push(undecided(&resource.address, reason));
            }
            let Some(mut change) = planned.change else { continue };
            if change.action == Action::Create
                && revision.is_some_and(|r| r.open.iter().any(|(open, _)| open.encloses(&change.address)))
            {
                plan.undecided
                    .push(undecided(&change.address, "whether the earlier revision had it is not known here"));
                continue;
            }
            if change.action == Action::Replace {
                change.action = removals.replacement(&change.address, creates_first);
            }
            change.previous_address =
                if resource.name.mode == Mode::Managed { self.moved_from(&change.address) } else { None };
            plan.changes.push(change);
        }
    }

    fn moved_from(&self, address: &Address) -> Option<Address> {
        Some(self.prior.get(address)?.stored_at).filter(|stored_at| *stored_at != address).cloned()
    }

    fn add_deletions(&self, open: &[UnexpandedBlock], removals: &Removals, plan: &mut Plan) {
        let present: BTreeSet<&Address> = self.run.certain_resources().map(|resource| &resource.address).collect();
        let modules: BTreeSet<&Address> = self.run.modules.iter().map(|module| &module.address).collect();
        for (address, moved) in
            self.prior.iter().filter(|(address, _)| address.mode() == Mode::Managed && !present.contains(address))
        {
            if open.iter().any(|open| open.address.encloses(address)) || self.run.has_skipped(address) {
                continue;
            } else if self.tree.may_hide(address) {
                plan.undecided.push(undecided(address, "a syntax error may be hiding its block"));
                continue;
            }
            let previous_address = self.moved_from(address);
            let reason = removals::reason_for_deleting(
                address,
                previous_address.is_some(),
                self.tree,
                modules.contains(&address.module_part()),
            );
            let change = self.removal(address, moved.instance, removals.action(address, moved.instance));
            plan.changes.push(Change { previous_address, reason: Some(reason.into()), ..change });
        }
        for (address, key, instance) in &self.baseline.state.deposed {
            let change = self.removal(address, instance, removals.action(address, instance));
            plan.changes.push(Change { deposed: Some(key.clone()), ..change });
        }
        let earlier = self.baseline.revision.iter().flat_map(|revision| &revision.open);
        for (address, _) in earlier
            .filter(|(address, _)| address.mode() == Mode::Managed && open.iter().all(|open| open.address != *address))
        {
            // The change of a call that was not at hand says what becomes of it.
            let is_its_call = |call: &Change| address.encloses(call.previous_address.as_ref().unwrap_or(&call.address));
            if plan.calls.iter().any(is_its_call) || self.run.has_skipped(address) {
                continue;
            }
            plan.undecided.push(undecided(address, "which instances the earlier revision had is not known here"));
        }
    }

    fn removal(&self, address: &Address, instance: &Instance, action: Action) -> Change {
        let provider = self.loader.provider(&instance.provider);
        let schema = provider.and_then(|provider| provider.schema.resource(Mode::Managed, address.type_name()));
        Change {
            before: Some(instance.typed(schema.as_ref().map(|schema| &schema.block))),
            span: self.tree.resource(address).map(|resource| header(&resource.block)).unwrap_or_default(),
            schema,
            ..Change::new(address.clone(), action)
        }
    }

    /// Two versions of a remote module can be compared only if both are installed or fetched.
    fn withdraw_other_versions(&self, plan: &mut Plan) {
        let Some(revision) = &self.baseline.revision else { return };
        for (path, module) in self.tree.modules() {
            for (name, call) in &module.calls {
                let path = [path, std::slice::from_ref(name)].concat();
                let is_remote = |call: &ModuleCall| call.source.as_deref().is_some_and(|s| !ModuleSource::is_local(s));
                let differs = revision.tree.call(&path).is_some_and(|old| {
                    (is_remote(old) || is_remote(call)) && (&old.source, &old.version) != (&call.source, &call.version)
                });
                // One installed copy may suit both calls, and still not be what the next `init` picks.
                let has_both = self
                    .tree
                    .module(&path)
                    .zip(revision.tree.module(&path))
                    .is_some_and(|(new, old)| new.dir != old.dir || new.origin == ModuleOrigin::Fetched);
                if differs && !has_both {
                    plan.changes.retain(|change| !change.address.call_names().starts_with(&path));
                    let address = Address::of_calls(&path);
                    plan.undecided
                        .push(undecided(&address, "its source or version changed, and the two are not both at hand; `tfsight fetch --since` gets both"));
                }
            }
        }
    }

    /// A provider that now reaches another account finds none of the objects there.
    fn doubt_provider_settings(&self, plan: &mut Plan) {
        let mut seen = HashSet::new();
        for resource in self.run.certain_resources() {
            let applied = self.prior.get(&resource.address).and_then(|moved| moved.instance.applied.as_ref());
            let Some(before) = applied.map(|applied| &applied.inputs.provider_settings) else { continue };
            if !seen.insert((resource.configured_by, before.as_ref().and_then(Value::term))) {
                continue;
            }
            let now = resource.provider_body.as_deref().map(BodyValue::written);
            let edited = unmodelled_edits(resource.config().model(), before.as_ref(), now.as_ref());
            let doubt = Undecided::new(
                Subject::Provider(resource.provider_source.clone()),
                format!(
                    "what the change of its {} does is not known here",
                    quoted(edited.iter().map(SmolStr::to_string))
                ),
            );
            if !edited.is_empty() && !plan.undecided.contains(&doubt) {
                plan.undecided.push(doubt);
            }
        }
    }

    fn add_outputs(&self, plan: &mut Plan) {
        let stored = &self.baseline.state.outputs;
        let stored_as = if self.baseline.revision.is_some() { StoredAs::Forecast } else { StoredAs::StateFile };
        for (name, after) in output_values(self.run) {
            let before = stored.get(name).cloned();
            let comparison =
                before.as_ref().map(|before| Comparer { is_legacy: false, stored_as }.free_form(before, &after));
            let action = match (comparison, after.is_null()) {
                (None, true) => Action::NoOp,
                (None, false) => Action::Create,

                (Some(Comparison::Same), _)
                    if before.as_ref().is_some_and(|old| is_marked(old) == is_marked(&after)) =>
                {
                    Action::NoOp
                }
                (Some(Comparison::Undecided), _) => {
                    plan.undecided
                        .push(Undecided::new(Subject::Output(name.clone()), "its new value is not known here"));
                    continue;
                }
                _ => Action::Update,
            };
            plan.outputs.push(OutputChange { name: name.clone(), action, before, after: Some(after) });
        }
        let root = self.run.module();
        for (name, before) in
            stored.iter().filter(|(name, _)| !root.outputs.contains_key(*name) && !root.may_hide(name))
        {
            plan.outputs.push(OutputChange {
                name: name.clone(),
                action: Action::Delete,
                before: Some(before.clone()),
                after: None,
            });
        }
        plan.outputs.sort_by(|a, b| a.name.cmp(&b.name));
    }
}
