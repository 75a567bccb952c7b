//! Reads what Terraform printed: a plan as JSON or as text, or a provider's error.
//!
//! Start with [`read`].

mod json;
mod log;
mod provider_error;
mod quoted;
mod text;
mod text_values;

use std::collections::BTreeSet;

use anyhow::bail;

pub use self::provider_error::ProviderError;
use super::Action;
use super::change::{Change, Plan, Referring};
use crate::address::{Address, implied_provider};
use crate::schema::{Catalog, ResourceSchema, provider_address};

#[derive(Debug, Default)]
pub struct Printout {
    pub plans: Vec<PrintedPlan>,
    pub provider_errors: Vec<ProviderError>,
}

#[derive(Debug)]
pub struct PrintedPlan {
    /// The job or the Terragrunt unit that the log names for it; may be empty.
    pub label: String,
    pub plan: Plan,
}

pub fn read(text: &str, catalog: &Catalog) -> anyhow::Result<Printout> {
    if text.starts_with("PK\u{3}\u{4}") {
        bail!("this is a binary plan file; `terraform show -json FILE | tfsight explain` reads it");
    }
    let mut printout = Printout::default();
    for stream in log::streams(text) {
        for mut plan in plans_in(&stream, catalog)? {
            rule_out_references(&mut plan);
            plan.changes.iter_mut().for_each(Change::conceal);
            printout.plans.push(PrintedPlan { label: stream.label.clone(), plan });
        }
        printout.provider_errors.extend(provider_error::read(&stream.lines, catalog));
    }
    if printout.plans.is_empty() && printout.provider_errors.is_empty() {
        bail!("found no plan and no provider error in it; pipe in `terraform plan` or `terraform show -json FILE`");
    }
    Ok(printout)
}

/// A plan that is printed a second time, by `apply` or as JSON, counts once.
fn plans_in(stream: &log::Stream, catalog: &Catalog) -> anyhow::Result<Vec<Plan>> {
    let documents = json::find(&stream.lines)?;
    let from_json: Vec<Plan> = documents.iter().map(|plan| json::read(plan, catalog)).collect::<Result<_, _>>()?;
    let mut plans = text::read(stream, catalog)?;
    let is_applied = |line: &String| {
        ["Do you want to perform", "Apply complete!", ": Creating...", ": Modifying...", ": Destroying..."]
            .iter()
            .any(|words| line.contains(words))
    };
    if stream.lines.iter().any(is_applied) {
        plans.dedup_by(|later, earlier| actions(later) == actions(earlier) && values(later) == values(earlier));
    }
    for plan in &from_json {
        if let Some(twin) = plans.iter().position(|printed| actions(printed) == actions(plan)) {
            plans.remove(twin);
        }
    }
    plans.extend(from_json);
    Ok(plans)
}

fn actions(plan: &Plan) -> BTreeSet<(&Address, Action)> {
    plan.changes.iter().filter(|change| change.is_notable()).map(|change| (&change.address, change.action)).collect()
}

/// The values as text, because an unknown value equals nothing, not even itself.
fn values(plan: &Plan) -> Vec<String> {
    let resources = plan.changes.iter().flat_map(|change| [&change.before, &change.after]);
    let outputs = plan.outputs.iter().flat_map(|output| [&output.before, &output.after]);
    resources.chain(outputs).flatten().map(ToString::to_string).collect()
}

/// Without its provider's source, a type is looked up under the word that it starts with.
fn schema_of(address: &Address, source: Option<&str>, catalog: &Catalog) -> Option<std::sync::Arc<ResourceSchema>> {
    let mode = address.mode();
    let type_name = address.type_name();
    let given = catalog.given.iter().rev().find_map(|provider| provider.resource(mode, type_name));
    let source = provider_address(source.unwrap_or(implied_provider(type_name)));
    given.or_else(|| catalog.select(&source, None, &[])?.schema.resource(mode, type_name))
}

/// A reference can only be unknown if some other resource of the plan has an unknown to offer.
fn rule_out_references(plan: &mut Plan) {
    let offers =
        |change: &Change| change.action != Action::NoOp && change.after.as_ref().is_some_and(|v| !v.is_wholly_known());
    if plan.changes.iter().filter(|change| offers(change)).count() == 1 {
        for change in plan.changes.iter_mut().filter(|change| matches!(change.referring, Referring::Any)) {
            change.referring = Referring::Only(Vec::new());
        }
    }
}

#[cfg(test)]
mod tests;
