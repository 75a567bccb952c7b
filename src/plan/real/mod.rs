//! Reads what Terraform printed: a plan as JSON or as text, or a provider's error.

mod json;
mod log;
mod provider_error;
mod text;
mod text_values;

use anyhow::bail;

pub use self::provider_error::ProviderFault;
use super::change::{Change, Plan, Referring};
use super::{Action, Address};
use crate::schema::{Catalog, ResourceSchema, normalize_source};

#[derive(Debug, Default)]
pub struct Printout {
    pub plan: Plan,
    pub faults: Vec<ProviderFault>,
}

pub fn read(text: &str, catalog: &Catalog) -> anyhow::Result<Printout> {
    if text.starts_with("PK\u{3}\u{4}") {
        bail!("this is a binary plan file; `terraform show -json FILE | tfsight explain` reads it");
    }
    let lines = log::clean(text);
    let mut printout = match json::find(text, &lines)? {
        Some(document) => Printout { plan: json::read(&document, catalog)?, faults: Vec::new() },
        None => {
            let printout =
                Printout { plan: text::read(&lines, catalog)?, faults: provider_error::read(&lines, catalog) };
            let is_empty =
                printout.plan.changes.is_empty() && printout.plan.outputs.is_empty() && printout.faults.is_empty();
            if is_empty && !lines.iter().any(|line| line.contains("No changes.")) {
                bail!(
                    "found no plan and no provider error in it; pipe in `terraform plan` or `terraform show -json FILE`"
                );
            }
            printout
        }
    };
    rule_out_references(&mut printout.plan);
    printout.plan.changes.iter_mut().for_each(Change::conceal);
    Ok(printout)
}

/// Without its provider's source, a type is looked up under the word that it starts with.
fn schema_of(address: &Address, source: Option<&str>, catalog: &Catalog) -> Option<std::sync::Arc<ResourceSchema>> {
    let (mode, type_name) = (address.mode(), address.type_name());
    let given = catalog.given.iter().rev().find_map(|provider| provider.resource(mode, type_name));
    let source = normalize_source(source.unwrap_or_else(|| type_name.split('_').next().unwrap_or_default()));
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
