//! The data source `google_iam_policy`, which only rewrites its arguments as JSON.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::model::ResourceConfig;
use crate::model::providers::checksums::{checksum, in_sdk_order};
use crate::model::providers::{DataSourceHost, texts};

use crate::value::{Entry, escaped_as_go_does};

pub fn read(resource: ResourceConfig, _: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    let config = resource.body.to_value(resource.block_schema()?);
    if !config.is_wholly_known() {
        return None;
    }
    let arguments = in_sdk_order(&config.without_marks()).to_json();
    let audits: Json = arguments["audit_config"].as_array()?.iter().map(audit_config).collect();
    let policy = without_empty(json!({"auditConfigs": audits, "bindings": bindings(&arguments["binding"])?}));
    let text = escaped_as_go_does(policy.to_string());
    Some(texts([("id", &checksum(&text)), ("policy_data", &text)], config.deep_marks()))
}

fn without_empty(mut object: Json) -> Json {
    if let Some(entries) = object.as_object_mut() {
        entries.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
    }
    object
}

/// Bindings of one role and one condition are merged.
fn bindings(blocks: &Json) -> Option<Json> {
    let mut merged: BTreeMap<(&str, Option<[&str; 3]>), Vec<&str>> = BTreeMap::new();
    for block in blocks.as_array()? {
        let condition = block["condition"].get(0).map(|condition| {
            ["expression", "title", "description"].map(|name| condition[name].as_str().unwrap_or_default())
        });
        let members: Option<Vec<&str>> = block["members"].as_array()?.iter().map(Json::as_str).collect();
        merged.entry((block["role"].as_str()?, condition)).or_default().extend(members?);
    }
    let bindings = merged.into_iter().map(|((role, condition), mut members)| {
        members.sort_unstable();
        let condition = condition.map(|[expression, title, description]| {
            without_empty(json!({"description": description, "expression": expression, "title": title}))
        });
        without_empty(json!({"condition": condition, "members": members, "role": role}))
    });
    Some(bindings.collect())
}

fn audit_config(block: &Json) -> Json {
    let log =
        |log: &Json| without_empty(json!({"exemptedMembers": log["exempted_members"], "logType": log["log_type"]}));
    let logs: Json = block["audit_log_configs"].as_array().into_iter().flatten().map(log).collect();
    without_empty(json!({"auditLogConfigs": logs, "service": block["service"]}))
}
