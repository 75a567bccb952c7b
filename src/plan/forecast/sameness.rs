//! What an edit changes besides addresses. Unlike a plan, it also covers blocks whose instances cannot be listed.

use rustc_hash::FxHashMap;

use super::planner::identity_of;
use super::{Baseline, ModuleTree, forecast};
use crate::address::Mode;
use crate::analysis::{Loader, Request, ResourceInstance, Run};
use crate::model::{BodyValue, Comparer, Comparison, Existence, StoredAs};
use crate::plan::{Action, Change};
use crate::value::Value;

/// Something that would not stay as it is.
#[derive(Debug, PartialEq)]
pub struct Difference {
    /// The address that it had.
    pub subject: String,
    pub kind: DifferenceKind,
    /// This is false if the two are only written differently, and might come out equal.
    pub is_certain: bool,
}

#[derive(Debug, PartialEq)]
pub enum DifferenceKind {
    Planned(Action),
    Imported,
    Argument(String),
    Provider,
}

/// The differences between the run `before`, which made `baseline`, and that of `request`, with the latter.
pub fn differences(baseline: &Baseline, before: &Run, request: Request, loader: &dyn Loader) -> (Vec<Difference>, Run) {
    let tree = ModuleTree::of(&request.module, loader);
    let (plan, after) = forecast(request, loader, baseline);
    let earlier: FxHashMap<String, &ResourceInstance> =
        managed(before).map(|resource| (identity_of(None, resource), resource)).collect();
    let mut found = Vec::new();
    for resource in managed(&after) {
        if let Some(old) = earlier.get(&identity_of(baseline.tree().zip(Some(&tree)), resource)) {
            found.extend(difference_between(old, resource));
        }
    }
    found.extend(plan.changes.iter().chain(&plan.calls).filter_map(planned));
    for output in plan.outputs.iter().filter(|output| output.action != Action::NoOp) {
        let is_certain = [&output.before, &output.after].into_iter().flatten().all(Value::is_wholly_known);
        let kind = DifferenceKind::Planned(output.action);
        found.push(Difference { subject: format!("output.{}", output.name), kind, is_certain });
    }
    let new_outputs: FxHashMap<_, _> = after.outputs.iter().map(|output| (&output.name, &output.value)).collect();
    for old in &before.outputs {
        if new_outputs.get(&old.name).is_some_and(|new| has_another_type(&old.value, new)) {
            let kind = DifferenceKind::Planned(Action::Update);
            found.push(Difference { subject: format!("output.{}", old.name), kind, is_certain: true });
        }
    }
    (found, after)
}

fn managed(run: &Run) -> impl Iterator<Item = &ResourceInstance> {
    let all = run.resources.iter().map(|resource| &**resource);
    all.filter(|resource| resource.name.mode == Mode::Managed && resource.existence != Existence::Absent)
}

fn planned(change: &Change) -> Option<Difference> {
    let kind = match change.action {
        _ if change.importing.is_some() => DifferenceKind::Imported,
        // A read follows from another change, or is in every plan.
        Action::NoOp | Action::Read => return None,
        action => DifferenceKind::Planned(action),
    };
    let subject = change.previous_address.as_ref().unwrap_or(&change.address).to_string();
    Some(Difference { subject, kind, is_certain: !change.may_be_no_op })
}

/// The first way in which two instances are not configured alike.
pub fn difference_between(old: &ResourceInstance, new: &ResourceInstance) -> Option<Difference> {
    let comparer = Comparer { is_legacy: false, stored_as: StoredAs::Forecast };
    let compare = |kind: DifferenceKind, old_value: Option<&Value>, new_value: Option<&Value>| {
        let comparison = match (old_value, new_value) {
            (Some(old_value), Some(new_value)) if has_another_type(old_value, new_value) => Comparison::Differs,
            (Some(old_value), Some(new_value)) if old_value == new_value => Comparison::Same,
            (Some(old_value), Some(new_value)) => comparer.values(old_value, new_value),
            (None, None) => Comparison::Same,
            (Some(only), None) | (None, Some(only)) if !only.is_known() => Comparison::ProbablyDiffers,
            _ => Comparison::Differs,
        };
        let is_certain = comparison == Comparison::Differs;
        (comparison > Comparison::Undecided).then(|| Difference { subject: old.label.to_string(), kind, is_certain })
    };
    let provider = |resource: &ResourceInstance| {
        let settings = resource.provider_body.as_deref().map_or(Value::object(Vec::new()), BodyValue::written);
        Value::tuple(vec![Value::string(resource.provider_source.as_str()), settings])
    };
    let old_arguments = old.body.written();
    let new_arguments = new.body.written();
    let entries = [&old_arguments, &new_arguments].into_iter().flat_map(|side| side.entries().unwrap_or_default());
    let of_arguments = entries.filter_map(|entry| {
        let name = &entry.key;
        compare(DifferenceKind::Argument(name.to_string()), old_arguments.get(name), new_arguments.get(name))
    });
    let of_provider = compare(DifferenceKind::Provider, Some(&provider(old)), Some(&provider(new)));
    of_provider.into_iter().chain(of_arguments).min_by_key(|difference| !difference.is_certain)
}

/// Where any type will do, a list in the place of a tuple is a change, even if its elements are not known.
fn has_another_type(old: &Value, new: &Value) -> bool {
    let types = [old.ty(), new.ty()];
    types[0] != types[1] && !types.iter().any(|ty| ty.has_dynamic())
}

impl Difference {
    /// A sentence without its full stop.
    pub fn sentence(&self) -> String {
        let subject = &self.subject;
        let would = if self.is_certain { "would" } else { "might" };
        match &self.kind {
            DifferenceKind::Argument(name) => format!("`{name}` of `{subject}` {would} change"),
            DifferenceKind::Provider => format!("`{subject}` {would} get a provider with other settings"),
            DifferenceKind::Imported => format!("`{subject}` would be imported"),
            DifferenceKind::Planned(action) => {
                let verb = match action {
                    Action::Create => "be created",
                    Action::Delete => "be destroyed",
                    Action::Forget => "be forgotten",
                    _ if action.replaces() => "be replaced",
                    _ => "change",
                };
                format!("`{subject}` {would} {verb}")
            }
        }
    }
}
