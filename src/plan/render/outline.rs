//! The answer to `tfsight.previewOutline`: each change by itself, what is destroyed first and then by module.

use serde::Serialize;

use super::report::{Report, RootPlan};
use super::{Options, resource, text};
use crate::plan::Plan;
use crate::syntax::Span;

#[derive(Serialize)]
pub struct Outline<Place> {
    pub summary: String,
    pub resources: Vec<Resource<Place>>,
    pub sections: Vec<Section>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource<Place> {
    address: String,
    module: String,
    outlook: &'static str,
    actions: &'static [&'static str],
    destroys: bool,
    is_noise: bool,
    /// The lines of the change, with the signs in the first column.
    diff: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Place>,
}

#[derive(Serialize)]
pub struct Section {
    title: String,
    text: String,
}

pub fn outline<Place>(plan: &Plan, options: Options, locate: impl Fn(Span) -> Option<Place>) -> Outline<Place> {
    let notable = plan.notable_changes();
    let mut resources: Vec<Resource<Place>> = notable
        .map(|change| Resource {
            address: change.address.to_string(),
            module: change.address.module_part().to_string(),
            outlook: resource::outlook(change),
            actions: change.action.words(),
            destroys: change.action.destroys(),
            is_noise: change.is_only_noise(),
            diff: resource::resource(change, options).to_diff(),
            location: Some(change.span).filter(|span| span.is_in_a_file()).and_then(&locate),
        })
        .collect();
    resources.sort_by_key(|resource| (!resource.destroys, resource.module.clone()));
    let outputs =
        Section { title: "Changes to outputs".into(), text: resource::outputs(&plan.outputs, options).to_diff() };
    let roots = [RootPlan::alone(plan)];
    let report = Report::of(&roots, &[], options);
    let lists = report.notes.iter().chain([&report.undecided, &report.errors]).map(|list| Section {
        title: list.title.to_owned(),
        text: list.items.iter().map(|item| format!("  {}\n", text::item(item))).collect(),
    });
    let sections = [outputs].into_iter().chain(lists).filter(|section| !section.text.is_empty()).collect();
    Outline { summary: report.headline, resources, sections }
}
