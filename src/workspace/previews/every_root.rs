//! The plan of one root among many. Whatever goes wrong stays in that root's plan, and hides no other.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::comparison::{Comparison, ListedRoot};
use super::earlier::request_for_nothing;
use super::forecast::CompareWith;
use crate::address::Address;
use crate::plan::forecast::{Baseline, compare_call, forecast};
use crate::plan::{Located, Plan, RootStatus, Subject, Undecided};
use crate::syntax::Span;
use crate::terragrunt::UnitSource;
use crate::value::{Entry, Value};
use crate::workspace::Snapshot;
use crate::workspace::project::Root;

fn contained(preview: impl FnOnce() -> anyhow::Result<Plan>) -> Plan {
    let text = match catch_unwind(AssertUnwindSafe(preview)) {
        Ok(Ok(plan)) => return plan,
        Ok(Err(error)) => format!("{error:#}"),
        Err(_) => "tfsight failed on this root, through a fault of its own".to_owned(),
    };
    Plan::stopped(vec![Located { text, span: Span::NONE }])
}

impl Snapshot {
    /// The plan against the state that `tfsight.hcl` names, or else against nothing.
    pub fn plan_of(&self, root: &Root) -> Plan {
        let snapshot = self.in_environment(&root.environment);
        contained(|| match snapshot.plan_without_a_source(&root.dir) {
            Some(plan) => Ok(plan),
            None => snapshot.preview(&root.dir, &CompareWith::Default),
        })
    }

    /// The plan of a unit whose source cannot be read. That it is not on this machine is no error.
    fn plan_without_a_source(&self, dir: &Path) -> Option<Plan> {
        let unit = self.unit(dir)?;
        let reason = match self.reader().source_of_unit(&unit) {
            None => "it is not known without running Terragrunt",
            Some(Err(why)) if why.is_mistake() => {
                return Some(Plan::stopped(vec![self.located(unit.source_span, dir, why.with_remedy())]));
            }
            Some(Err(why)) => why.with_remedy(),
            Some(Ok(_)) => return None,
        };
        Some(Plan { undecided: vec![Undecided::new(Subject::Place("source".into()), reason)], ..Plan::default() })
    }

    /// A unit's source and inputs, as if they were the arguments of a call.
    fn arguments_of_unit(&self, dir: &Path) -> Option<Value> {
        let unit = self.reader().unit_with_outputs(dir)?;
        let mut arguments = unit.inputs.entries.clone();
        if let UnitSource::Remote { source, version } = &unit.source {
            arguments.push(Entry::new("source", Value::string(source)));
            arguments.extend(version.clone().map(|version| Entry::new("version", Value::string(version))));
        }
        Some(Value::object(arguments))
    }
}

impl Comparison {
    pub fn plan_of(&self, listed: &ListedRoot) -> Plan {
        let root = &listed.summary.root;
        let now = self.now.in_environment(&root.environment);
        let then = self.then.in_environment(&listed.earlier.as_ref().unwrap_or(root).environment);
        let earlier_dir = listed.earlier.as_ref().map(|earlier| earlier.dir.as_path());
        let is_deleted = listed.status == RootStatus::Deleted;
        contained(|| {
            if let Some(mut plan) = if is_deleted { &then } else { &now }.plan_without_a_source(&root.dir) {
                let before = earlier_dir.map(|dir| then.arguments_of_unit(dir).unwrap_or(Value::object(Vec::new())));
                let after = if is_deleted { None } else { now.arguments_of_unit(&root.dir) };
                let (change, _) = compare_call(Address::default(), before.as_ref(), after.as_ref());
                plan.calls.extend(Some(change).filter(|change| change.is_notable() && !plan.is_stopped));
                return Ok(Plan { is_since_a_revision: true, ..plan });
            }
            if is_deleted {
                return Ok(then.with_loader(&then.setup(&root.dir), |loader| {
                    let (baseline, _) = Baseline::applying(then.plan_request(&root.dir), loader);
                    forecast(request_for_nothing(&root.dir), loader, &baseline).0
                }));
            }
            now.check_is_runnable(&root.dir)?;
            Ok(now.preview_since(&root.dir, &now.earlier_in(&root.dir, then, earlier_dir), &self.revision)?)
        })
    }
}
