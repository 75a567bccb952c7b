//! hashicorp/google and hashicorp/google-beta.

use super::{Attributes, ProviderModel};
use crate::model::settings::Proposal;
use crate::model::tags::{merged_tags, without_tags};
use crate::value::{Entry, Type, Value};

const ATTRIBUTION_LABEL: &str = "goog-terraform-provisioned";

pub struct Google;

impl ProviderModel for Google {
    fn settings(&self) -> &'static [&'static str] {
        &["default_labels", "add_terraform_attribution_label", "terraform_attribution_label_addition_strategy"]
    }

    fn plan(&self, proposal: &Proposal) -> Attributes {
        let mut attributes = Vec::new();
        if proposal.is_left_to_the_provider("terraform_labels") {
            attributes.extend(labels(proposal));
        }
        // The default of `detect_md5hash` is a stand-in, which the provider drops while the content is the same.
        if proposal.proposer.resource.name.ty == "google_storage_bucket_object"
            && let Some(hash) = proposal.prior.and_then(|prior| prior.get("detect_md5hash"))
        {
            attributes.push(("detect_md5hash", hash.clone()));
        }
        attributes
    }
}

/// `terraform_labels` has the labels that Terraform manages, and `effective_labels` also those that others added.
fn labels(&Proposal { proposer, planned, prior, .. }: &Proposal) -> [(&'static str, Value); 2] {
    let setting = |name: &str| proposer.resource.setting(name);
    let [old_own, old_effective] = ["terraform_labels", "effective_labels"].map(|name| prior?.get(name));
    let is_attributed = setting("add_terraform_attribution_label").and_then(Value::as_bool) != Some(false)
        && (old_effective.is_none_or(|labels| !labels.is_known() || labels.get(ATTRIBUTION_LABEL).is_some())
            || setting("terraform_attribution_label_addition_strategy").and_then(Value::as_str) == Some("PROACTIVE"));
    let attribution =
        is_attributed.then(|| Value::map(Type::String, vec![Entry::new(ATTRIBUTION_LABEL, Value::string("true"))]));
    let own = merged_tags(
        &setting("default_labels").into_iter().chain(&attribution).chain(planned.get("labels")).collect::<Vec<_>>(),
    );
    let foreign =
        old_effective.map(|labels| without_tags(labels, |key| old_own.is_some_and(|own| own.get(key).is_some())));
    let effective = match foreign.filter(|foreign| foreign.length().is_some_and(|length| length > 0)) {
        Some(foreign) => merged_tags(&[&foreign, &own]),
        None => own.clone(),
    };
    [("terraform_labels", own), ("effective_labels", effective)]
}
