//! Calls of modules that are not at hand. What is in them is not known, but their inputs can be compared.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::moves;
use super::outcome::PlanBuilder;
use super::references::Node;
use super::removals::Removals;
use super::unexpanded::UnexpandedBlock;
use crate::address::{Address, credentials_in};
use crate::analysis::Run;
use crate::config::header;
use crate::model::secrets::mark_like;
use crate::model::values::rebuild;
use crate::model::{Comparer, Comparison, Existence, StoredAs};
use crate::plan::{Action, Change};
use crate::value::{Entry, Marks, PathStep, Value};

/// The module may declare an input sensitive, so one whose name ends in these is taken to be.
const SECRET_ENDINGS: [&str; 8] =
    ["password", "passphrase", "secret", "token", "credentials", "private_key", "api_key", "access_key"];

/// The arguments of each instance of such a call.
pub type OpaqueCalls = BTreeMap<Address, Value>;

pub fn opaque_calls(run: &Run) -> OpaqueCalls {
    let present = run.opaque_calls.iter().filter(|call| call.existence != Existence::Absent);
    present.map(|call| (call.address.clone(), Value::object(call.arguments.clone()))).collect()
}

/// The change from one set of a call's arguments to another, and how sure it is. An absent side is a call that
/// comes or goes.
pub fn compare_call(address: Address, before: Option<&Value>, after: Option<&Value>) -> (Change, Comparison) {
    let [before, after] = [before, after].map(|arguments| arguments.map(concealed));
    let (Some(old), Some(new)) = (&before, &after) else {
        let action = if after.is_some() { Action::Create } else { Action::Delete };
        return (Change { before, after, ..Change::new(address, action) }, Comparison::Differs);
    };
    let comparer = Comparer { is_legacy: false, stored_as: StoredAs::Forecast };
    let names: BTreeSet<_> =
        [old, new].iter().flat_map(|side| side.entries().unwrap_or_default()).map(|it| &it.key).collect();
    let mut whole = Comparison::Same;
    let mut shown = Vec::new();
    for name in names {
        let comparison = match old.get(name).zip(new.get(name)) {
            Some((old, new)) => comparer.values(old, new),
            None => Comparison::Differs,
        };
        whole = whole.max(comparison);
        // What is not known to differ is shown as it was.
        let side = if comparison <= Comparison::Undecided { old } else { new };
        shown.extend(side.get(name).map(|value| Entry::new(name.clone(), value.clone())));
    }
    let change = Change {
        before: Some(mark_like(old, new)),
        after: Some(mark_like(&Value::object(shown), new)),
        may_be_no_op: whole == Comparison::ProbablyDiffers,
        ..Change::new(address, if whole > Comparison::Undecided { Action::Update } else { Action::NoOp })
    };
    (change, whole)
}

fn concealed(arguments: &Value) -> Value {
    if arguments.is_secret() || arguments.length().is_none() {
        return arguments.clone();
    }
    rebuild(arguments, |step, value| {
        let name = if let PathStep::Key(name) = step { name.to_lowercase() } else { String::new() };
        let has_credentials = || value.as_str().is_some_and(|text| credentials_in(text).next().is_some());
        let is_text = value.as_str().is_some() || value.is_partly_known();
        if is_text && SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || name == "source" && has_credentials()
        {
            return value.clone().marked(Marks::SENSITIVE);
        }
        concealed(value)
    })
}

impl PlanBuilder<'_> {
    /// Gives the changes since the earlier revision, and the calls that surely have none.
    pub fn call_changes(&self, open: &[UnexpandedBlock], removals: &Removals) -> (Vec<Change>, FxHashSet<Node>) {
        let Some(revision) = &self.baseline.revision else { return Default::default() };
        let prior = moves::apply(&revision.opaque_calls, self.tree);
        let now = opaque_calls(self.run);
        let mut compared = Vec::new();
        for (address, after) in &now {
            let before = prior.get(address);
            let may_have_been_there = revision.tree.module(&address.call_names()).is_some()
                || revision.unexpanded.iter().any(|earlier| earlier.encloses(address))
                || open.iter().any(|open| open.cause.is_some() && open.address.encloses(address))
                    && revision.tree.call(&address.call_names()).is_some();
            let (mut change, comparison) = compare_call(address.clone(), before.map(|it| it.instance), Some(after));
            change.previous_address = before.map(|it| it.stored_at).filter(|old| *old != address).cloned();
            if before.is_none() && may_have_been_there {
                change.action = Action::NoOp;
            }
            compared.push((change, comparison));
        }
        for (address, moved) in prior.iter().filter(|(address, _)| !now.contains_key(address)) {
            let (mut change, comparison) = compare_call(address.clone(), Some(moved.instance), None);
            let had_unknown_keys = revision.unexpanded.iter().any(|earlier| earlier.encloses(moved.stored_at));
            let may_be_there = self.run.modules.iter().any(|module| module.address == *address)
                || open.iter().any(|open| open.cause.is_some() && open.address.encloses(address))
                || had_unknown_keys && self.tree.call(&address.call_names()).is_some()
                || self.tree.may_hide(address)
                || self.run.has_skipped(address);
            change.action = match removals.destroys_as_named(address) {
                _ if may_be_there => Action::NoOp,
                Some(false) => Action::Forget,
                _ => Action::Delete,
            };
            if change.action == Action::Delete && self.tree.has_statement_inside(address) {
                change.advice.push("What `moved` or `removed` blocks take out of it is not destroyed with it.".into());
            }
            compared.push((change, comparison));
        }
        let node_of = |(change, _): &(Change, Comparison)| Node::at(&change.address);
        let mut unchanged: FxHashSet<Node> = compared.iter().filter_map(node_of).collect();
        for node in compared.iter().filter(|(_, comparison)| *comparison != Comparison::Same).filter_map(node_of) {
            unchanged.remove(&node);
        }
        let mut changes: Vec<Change> =
            compared.into_iter().map(|(change, _)| change).filter(Change::is_notable).collect();
        for change in &mut changes {
            change.span = self.tree.call(&change.address.call_names()).map(|it| header(&it.block)).unwrap_or_default();
        }
        (changes, unchanged)
    }
}
