//! Values that a provider plans from its own configuration: the region, default tags and labels.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::certificates;
use super::differences::{Comparer, Comparison};
use super::proposal::Proposer;
use crate::address::ProviderAddress;
use crate::analysis::BodyValue;
use crate::plan::state::StoredAs;
use crate::plan::values::{is_empty, with_entry};
use crate::schema::{BlockSchema, Unset};
use crate::value::{Entry, Marks, Term, Type, Unknown, UnknownKind, Value};

const ATTRIBUTION_LABEL: &str = "goog-terraform-provisioned";

/// The settings of a `provider` block whose effect [`fill`] works out.
const MODELLED_SETTINGS: [&str; 8] = [
    "region",
    "project",
    "zone",
    "default_tags",
    "ignore_tags",
    "default_labels",
    "add_terraform_attribution_label",
    "terraform_attribution_label_addition_strategy",
];

/// The other settings that differ between two versions of a `provider` block.
pub fn unmodelled_edits(before: Option<&Value>, now: Option<&Value>) -> BTreeSet<SmolStr> {
    let comparer = Comparer { is_legacy: false, stored_as: StoredAs::Forecast };
    let is_edited = |name: &SmolStr| match [before, now].map(|settings| settings?.get(name)) {
        [Some(before), Some(now)] => comparer.values(before, now) > Comparison::Undecided,
        _ => true,
    };
    let entries = [before, now].into_iter().flatten().flat_map(|settings| settings.entries().unwrap_or_default());
    let names = entries.map(|entry| entry.key.clone());
    names.filter(|name| !MODELLED_SETTINGS.contains(&name.as_str()) && is_edited(name)).collect()
}

pub fn fill(
    proposer: &Proposer,
    block: &BlockSchema,
    config: &Value,
    prior: Option<&Value>,
    mut planned: Value,
) -> Value {
    let settings = proposer.resource.provider_body.as_deref();
    let is_provided = |name: &str| {
        let is_unset = config.get(name).is_some_and(Value::is_null);
        is_unset && block.facts(name).is_some_and(|facts| matches!(facts.when_unset, Some(Unset::FromProvider)))
    };
    let mut values = Vec::new();
    for name in ["region", "project", "zone"].into_iter().filter(|name| is_provided(name)) {
        let from_environment = || {
            let term = Term::of((&proposer.resource.provider_source, name));
            Unknown::new(Type::String, UnknownKind::NotHere, Some(term)).not_null().into()
        };
        let setting = settings.and_then(|settings| settings.get(name)).cloned();
        values.push((name, setting.or_else(|| prior?.get(name).cloned()).unwrap_or_else(from_environment)));
    }
    match proposer.resource.provider_source.as_str() {
        "hashicorp/aws" if is_provided("tags_all") => {
            values.push(("tags_all", all_tags(proposer, settings, &planned, prior)));
        }
        "hashicorp/google" | "hashicorp/google-beta" if is_provided("terraform_labels") => {
            values.extend(labels(settings, &planned, prior));
        }
        _ if proposer.resource.provider_source == ProviderAddress::BUILTIN && prior.is_none() => {
            let id = planned.get("id").and_then(Value::as_unknown);
            values.extend(id.map(|id| ("id", id.clone().not_null().into())));
            values.extend(planned.get("input").map(|input| ("output", output_for(proposer, input))))
        }
        _ => {}
    }
    match proposer.resource.name.ty.as_str() {
        certificates::TYPE_NAME => values.extend(certificates::planned_ahead(proposer, config, prior)),
        // Its default is a stand-in, which the provider drops while the content is the same.
        "google_storage_bucket_object" => values
            .extend(prior.and_then(|prior| prior.get("detect_md5hash")).map(|hash| ("detect_md5hash", hash.clone()))),
        _ => {}
    }
    for (name, value) in values.into_iter().filter(|(name, _)| block.attribute(name).is_some()) {
        planned = with_entry(&planned, name, Some(value));
    }
    planned
}

/// The `output` that `terraform_data` plans for a new `input`.
pub fn output_for(proposer: &Proposer, input: &Value) -> Value {
    if input.is_null() {
        input.without_marks()
    } else {
        proposer.unknown("output", input.ty(), UnknownKind::AfterApply)
    }
}

/// Later maps win. The providers make the whole unknown while any part of it is.
fn merged(maps: &[&Value]) -> Value {
    let is_pending = maps.iter().any(|map| !map.is_known() || map.find_unknown(Unknown::is_after_apply).is_some());
    // The keys of a secret map are secret too, so its marks cover the whole result.
    let marks = maps.iter().fold(Marks::empty(), |marks, map| marks | map.marks);
    if is_pending {
        let mut unknown = Unknown::derived("merge", Type::map(Type::String), maps.iter().copied());
        if maps.iter().any(|map| map.find_unknown(Unknown::is_after_apply).is_some()) {
            unknown.kind = UnknownKind::AfterApply;
        }
        return unknown.into();
    }
    let entries = maps.iter().flat_map(|map| map.entries().unwrap_or_default());
    Value::map(Type::String, entries.filter(|entry| !entry.value.is_null()).cloned().collect()).marked(marks)
}

fn without(map: &Value, is_dropped: impl Fn(&str) -> bool) -> Value {
    let kept = |entries: &[Entry]| {
        Value::map(Type::String, entries.iter().filter(|entry| !is_dropped(&entry.key)).cloned().collect())
    };
    map.entries().map_or_else(|| map.clone(), kept).marked(map.marks)
}

fn all_tags(proposer: &Proposer, settings: Option<&BodyValue>, planned: &Value, prior: Option<&Value>) -> Value {
    let setting = |block: &'static str, name: &str| settings?.blocks_named(block).next()?.body.get(name);
    let tags = merged(&setting("default_tags", "tags").into_iter().chain(planned.get("tags")).collect::<Vec<_>>());
    let ignored =
        |name: &str| setting("ignore_tags", name).into_iter().flat_map(Value::children).filter_map(Value::as_str);
    let tags =
        without(&tags, |key| ignored("keys").any(|k| k == key) || ignored("key_prefixes").any(|k| key.starts_with(k)));
    match prior.and_then(|prior| prior.get("tags_all")) {
        _ if !is_empty(&tags) || !proposer.comparer.is_legacy => tags,
        Some(prior)
            if prior.is_null()
                || is_empty(prior)
                || !prior.is_known() && prior.find_unknown(|u| u.attribute == "tags_all").is_some() =>
        {
            prior.clone()
        }
        _ => proposer.unknown("tags_all", tags.ty(), UnknownKind::AfterApply),
    }
}

fn labels(settings: Option<&BodyValue>, planned: &Value, prior: Option<&Value>) -> [(&'static str, Value); 2] {
    let setting = |name: &str| settings?.get(name);
    let [old_own, old_effective] = ["terraform_labels", "effective_labels"].map(|name| prior?.get(name));
    let is_attributed = setting("add_terraform_attribution_label").and_then(Value::as_bool) != Some(false)
        && (old_effective.is_none_or(|labels| !labels.is_known() || labels.get(ATTRIBUTION_LABEL).is_some())
            || setting("terraform_attribution_label_addition_strategy").and_then(Value::as_str) == Some("PROACTIVE"));
    let attribution =
        is_attributed.then(|| Value::map(Type::String, vec![Entry::new(ATTRIBUTION_LABEL, Value::string("true"))]));
    let own = merged(
        &setting("default_labels").into_iter().chain(&attribution).chain(planned.get("labels")).collect::<Vec<_>>(),
    );
    let foreign = old_effective.map(|labels| without(labels, |key| old_own.is_some_and(|own| own.get(key).is_some())));
    let effective = match foreign.filter(|foreign| foreign.length().is_some_and(|length| length > 0)) {
        Some(foreign) => merged(&[&foreign, &own]),
        None => own.clone(),
    };
    [("terraform_labels", own), ("effective_labels", effective)]
}
