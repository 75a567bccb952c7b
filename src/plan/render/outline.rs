//! A plan in parts, for an editor to lay out: what is destroyed first, then by module.

use serde::Serialize;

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
    let notable = plan.changes.iter().filter(|change| change.is_notable());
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
    let lists = text::lists(plan).into_iter().map(|(title, items)| Section {
        title,
        text: items.iter().map(|(subject, text)| text::item(subject, text)).collect(),
    });
    let sections = [outputs].into_iter().chain(lists).filter(|section| !section.text.is_empty()).collect();
    let summary = text::summary(plan, options).replace(" (--noise unfolds it)", "");
    let caveat = if plan.errors.is_empty() { "" } else { " Incomplete: Terraform would stop." };
    Outline { summary: summary + caveat, resources, sections }
}

impl<Place> Outline<Place> {
    /// Writes a page that an editor colours like a diff.
    pub fn to_diff(&self) -> String {
        let resources = self.resources.iter().map(|resource| format!("\n{}", resource.diff));
        let sections = self.sections.iter().map(|section| format!("\n{}:\n{}", section.title, section.text));
        [format!("{}\n", self.summary)].into_iter().chain(resources).chain(sections).collect()
    }
}
