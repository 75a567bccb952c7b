//! Tries an edit out: every root that leads to the module is run without it and with it.

use std::collections::BTreeMap;

use crate::analysis::Run;
use crate::diagnostic::Edit;
use crate::ide::Cursor;
use crate::value::Value;

/// What a plan is made from.
struct Outcome {
    /// The arguments of each instance, and the value of each output.
    values: BTreeMap<String, Value>,
    failures: usize,
}

impl Outcome {
    fn of(run: Run) -> Outcome {
        let instances = run.resources.iter().map(|resource| (resource.label.to_string(), resource.arguments()));
        let outputs = run.outputs.iter().map(|output| (format!("output.{}", output.name), output.value.clone()));
        Outcome { values: instances.chain(outputs).collect(), failures: run.errors.len() }
    }
}

/// Gives the edits back, or else the reason to refuse them.
pub(super) fn keeping_the_plan(cursor: &Cursor, edits: Vec<Edit>) -> Result<Vec<Edit>, String> {
    let snapshot = cursor.snapshot;
    let dir = &cursor.module.dir;
    let before = snapshot.in_every_environment(snapshot, dir, None, Outcome::of);
    let after = snapshot.in_every_environment(&snapshot.edited(&edits), dir, None, Outcome::of);
    for (before, after) in before.iter().zip(&after) {
        if after.failures > before.failures {
            return Err("A value that a caller or a tfvars file gives would no longer fit.".into());
        }
        let differs = |address: &&String| match (before.values.get(*address), after.values.get(*address)) {
            (Some(old), Some(new)) => !may_be_equal(old, new),
            _ => true,
        };
        // Where the plan fails as it is, the edit may be what mends it.
        let mends = after.failures < before.failures;
        if !mends && let Some(address) = before.values.keys().chain(after.values.keys()).find(differs) {
            return Err(format!("It would change the plan of `{address}`."));
        }
    }
    Ok(edits)
}

/// A conversion gives an unknown another term, so any two unknowns pass.
fn may_be_equal(a: &Value, b: &Value) -> bool {
    if a.is_wholly_known() || b.is_wholly_known() {
        return a == b;
    }
    if !a.is_known() || !b.is_known() {
        return true;
    }
    a.ty().kind() == b.ty().kind()
        && a.children().count() == b.children().count()
        && a.children().zip(b.children()).all(|(a, b)| may_be_equal(a, b))
}
