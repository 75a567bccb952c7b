//! The sentence that sums plans up, and says when its counts are partial.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::RootPlan;
use crate::address::{Address, Mode};
use crate::plan::diff::Significance;
use crate::plan::render::{Options, counted};
use crate::plan::{Action, Plan, RootStatus, Subject, Verdict, tally};

/// What a plan's counts leave out.
#[derive(Default)]
struct Gaps {
    /// Managed resources that have no action, because none could be decided.
    resources: usize,
    /// More of those, which refer to a resource that may be replaced.
    followers: usize,
    /// Calls whose modules are not at hand, or whose instances cannot be listed.
    modules: usize,
    others: usize,
    errors: usize,
}

impl Gaps {
    fn of<'p>(plans: impl IntoIterator<Item = &'p Plan>) -> Gaps {
        let mut gaps = Gaps::default();
        for plan in plans {
            let decided: BTreeSet<&Address> = plan.changes.iter().map(|change| &change.address).collect();
            let mut addresses = BTreeSet::new();
            for item in plan.undecided.iter().filter(|item| item.is_reached) {
                match &item.subject {
                    _ if item.follows_a_replacement => gaps.followers += 1,
                    Subject::Address(address) if !decided.contains(address) => _ = addresses.insert(address),
                    Subject::Provider(_) | Subject::Place(_) | Subject::Revision(_) => gaps.others += 1,
                    _ => {}
                }
            }
            let (modules, resources): (Vec<&Address>, _) = addresses.into_iter().partition(|it| it.resource.is_none());
            gaps.modules += modules.len();
            gaps.resources += resources.iter().filter(|address| address.mode() == Mode::Managed).count();
            gaps.errors += plan.errors.len();
        }
        gaps
    }

    fn clauses(&self) -> Vec<String> {
        let Gaps { resources, followers, modules, others, errors } = *self;
        let clauses = [
            (errors, format!("Terraform would stop at {}", counted(errors, "error"))),
            (resources, format!("{} may change", counted(resources, "other resource"))),
            (followers, format!("a replacement could reach {}", counted(followers, "more resource"))),
            (modules, format!("what is in {} is not known here", counted(modules, "module"))),
            (others, format!("{} left undecided", counted(others, "other thing"))),
        ];
        clauses.into_iter().filter(|(count, _)| *count > 0).map(|(_, clause)| clause).collect()
    }
}

pub fn headline(roots: &[RootPlan], options: Options) -> String {
    let plans = || roots.iter().map(|root| root.plan);
    let gaps = Gaps::of(plans());
    let counts = tally(plans().flat_map(Plan::notable_changes));
    let is_open = plans().flat_map(|plan| &plan.undecided).any(|item| item.is_reached);
    let scope = if roots.len() > 1 { format!(" in {} roots", roots.len()) } else { String::new() };
    let mut headline = if roots.is_empty() {
        "No root is affected.".to_owned()
    } else if matches!(roots, [only] if only.plan.is_stopped && only.dir.is_empty()) {
        "There is no plan, as the variables' values cannot be read.".to_owned()
    } else if !counts.is_empty() && gaps.clauses().is_empty() {
        format!("Plan{scope}: {counts}.")
    } else if !counts.is_empty() {
        format!("Plan{scope}: {counts}. This count is partial: {}.", gaps.clauses().join("; "))
    } else if gaps.errors > 0 {
        format!("No changes{scope} that can be decided here. {}.", gaps.clauses()[0])
    } else if gaps.resources > 0 {
        format!("{}{scope} may change; that cannot be decided here.", counted(gaps.resources, "resource"))
    } else if is_open {
        format!("No changes{scope} that can be decided here.")
    } else if plans().any(changes_outputs) {
        format!("No changes to resources{scope}.")
    } else {
        format!("No changes{scope}.")
    };
    add_noise(&mut headline, roots, options);
    headline
}

fn changes_outputs(plan: &Plan) -> bool {
    plan.outputs.iter().any(|output| output.action != Action::NoOp)
}

fn add_noise(headline: &mut String, roots: &[RootPlan], options: Options) {
    let modified = roots.iter().flat_map(|root| &root.plan.changes).filter(|change| change.is_modification());
    let diffs: Vec<_> = modified.map(|change| (change, change.diff())).collect();
    let noise: usize = diffs.iter().map(|(_, diff)| diff.count(Significance::Noise)).sum();
    let only_noise = diffs.iter().filter(|(change, diff)| change.verdict(diff) == Verdict::Noise).count();
    if noise == 0 {
        return;
    }
    let _ = write!(headline, " Noise: {}", counted(noise, "difference"));
    if only_noise > 0 {
        let _ = write!(headline, ", and nothing else in {}", counted(only_noise, "resource"));
    }
    headline.push_str(if options.unfolds_noise || options.for_an_editor { "." } else { " (--noise unfolds it)." });
}

/// The same in a few words, for a table.
pub fn of_row(root: &RootPlan) -> String {
    let plan = root.plan;
    let gaps = Gaps::of([plan]);
    let counts = tally(plan.notable_changes());
    let summary = match (counts.is_empty(), gaps.errors) {
        (true, 0) if plan.undecided.iter().any(|item| item.is_reached) => "undecided".to_owned(),
        (true, 0) if changes_outputs(plan) => "only outputs change".to_owned(),
        (true, 0) => "no changes".to_owned(),
        (true, errors) => counted(errors, "error"),
        (false, 0) if gaps.clauses().is_empty() => counts,
        (false, 0) => format!("{counts} (partial)"),
        (false, errors) => format!("{}; {counts} (partial)", counted(errors, "error")),
    };
    match root.status {
        RootStatus::Existing => summary,
        status => format!("{} root: {summary}", status.word()),
    }
}
