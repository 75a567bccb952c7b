//! The data source `aws_iam_policy_document`, which only rewrites its arguments as JSON.
//!
//! The source is the provider's `internal/service/iam/policy_model.go`, and `tests/data/providers/aws-policies` holds
//! the result against it.

use serde_json::{Map, Value as Json, json};

use super::partial_policy::{has_a_settled_layout, hide_unsettled_orders, without_list_quotes};
use crate::model::ResourceConfig;
use crate::model::providers::checksums::{checksum, in_sdk_order};
use crate::model::providers::{DataSourceHost, DataSourceModel, Dependence};
use crate::policy::VERSION;

use crate::value::{Entry, Markers, Value, escaped_as_go_does};

pub const MODEL: DataSourceModel =
    DataSourceModel { type_name: "aws_iam_policy_document", read, depends_on: Dependence::Nothing };

/// The order in which the provider writes a statement's keys.
const KEYS: [&str; 9] =
    ["Sid", "Effect", "Action", "NotAction", "Resource", "NotResource", "Principal", "NotPrincipal", "Condition"];

#[derive(Default)]
struct Document {
    version: String,
    id: String,
    statements: Vec<Map<String, Json>>,
}

/// The computed attributes, if the arguments are valid and nothing but pieces of their strings is unknown.
fn read(resource: ResourceConfig, host: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    let config = resource.body.to_value(resource.block_schema()?);
    let is_known = config.is_wholly_known();
    if !is_known && !host.is_shown() {
        return None;
    }
    let mut markers = Markers::default();
    let marked = if is_known { config.without_marks() } else { markers.value_of(&config.without_marks())? };
    let arguments = in_sdk_order(&marked).to_json();
    if !is_known && !has_a_settled_layout(&arguments) {
        return None;
    }
    let given = |name: &str| texts(&arguments[name]).into_iter().filter(|text| !text.is_empty());
    let mut merged = Document::default();
    for source in given("source_policy_documents") {
        merged.merge(Document::parse(&source)?);
    }
    let version = arguments["version"].as_str().unwrap_or(VERSION).to_owned();
    merged.merge(Document {
        version: version.clone(),
        id: arguments["policy_id"].as_str().unwrap_or_default().to_owned(),
        statements: arguments["statement"].as_array()?.iter().map(statement).collect(),
    });
    for overriding in given("override_policy_documents") {
        merged.merge(Document::parse(&overriding)?);
    }
    let mut json = merged.to_json();
    if !is_known {
        hide_unsettled_orders(&mut json, &mut markers)?;
    }
    let [pretty, minified] = [format!("{json:#}"), json.to_string()].map(escaped_as_go_does);
    let mut entries = vec![Entry::new("version", Value::string(version))];
    if is_known {
        entries.push(Entry::new("id", Value::string(checksum(&pretty))));
    }
    let markers = markers.after("policy");
    for (name, text) in [("json", pretty), ("minified_json", minified)] {
        let value = if is_known { Value::string(text) } else { markers.restored(&without_list_quotes(&text)) };
        entries.push(Entry::new(name, value));
    }
    Some(entries.iter().map(|entry| entry.with_value(entry.value.clone().marked(config.deep_marks()))).collect())
}

fn texts(json: &Json) -> Vec<String> {
    let items = json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice);
    let text = |item: &Json| {
        item.as_str().map(str::to_owned).or_else(|| (item.is_boolean() || item.is_number()).then(|| item.to_string()))
    };
    items.iter().filter_map(text).collect()
}

/// `&{` is the provider's way to write a policy variable.
fn with_variables(json: &Json) -> Vec<String> {
    texts(json).iter().map(|text| text.replace("&{", "${")).collect()
}

fn one_or_many(mut texts: Vec<String>) -> Json {
    if texts.len() == 1 { json!(texts.remove(0)) } else { json!(texts) }
}

fn descending(mut texts: Vec<String>) -> Vec<String> {
    texts.sort_by(|a, b| b.cmp(a));
    texts
}

fn statement(block: &Json) -> Map<String, Json> {
    let mut statement = Map::new();
    statement.insert("Sid".into(), block["sid"].clone());
    statement.insert("Effect".into(), json!(block["effect"].as_str().unwrap_or("Allow")));
    for (key, name) in [
        ("Action", "actions"),
        ("NotAction", "not_actions"),
        ("Resource", "resources"),
        ("NotResource", "not_resources"),
    ] {
        statement.insert(key.into(), one_or_many(descending(with_variables(&block[name]))));
    }
    for (key, name) in [("Principal", "principals"), ("NotPrincipal", "not_principals")] {
        let principals = block[name].as_array().into_iter().flatten();
        let principals = principals.map(|p| {
            (p["type"].as_str().unwrap_or_default().to_owned(), descending(with_variables(&p["identifiers"])))
        });
        statement.insert(key.into(), principal(principals.collect()));
    }
    let mut conditions = json!({});
    for condition in block["condition"].as_array().into_iter().flatten() {
        let [test, variable] = ["test", "variable"].map(|name| condition[name].as_str().unwrap_or_default());
        let values = &mut conditions[test][variable];
        *values = one_or_many([texts(values), with_variables(&condition["values"])].concat());
    }
    conditions.sort_all_objects();
    statement.insert("Condition".into(), conditions);
    statement
}

fn principal(principals: Vec<(String, Vec<String>)>) -> Json {
    if matches!(&principals[..], [(kind, identifiers)] if kind == "*" && identifiers == &["*"]) {
        return json!("*");
    }
    let mut by_type = json!({});
    for (kind, identifiers) in principals {
        by_type[&kind] = one_or_many([texts(&by_type[&kind]), identifiers].concat());
    }
    by_type.sort_all_objects();
    by_type
}

impl Document {
    fn parse(text: &str) -> Option<Document> {
        let json: Json = serde_json::from_str(text).ok()?;
        let statement = |json: &Json| {
            let mut statement = json.as_object()?.clone();
            for key in ["Principal", "NotPrincipal"] {
                if let Some(Json::Object(by_type)) = statement.get_mut(key) {
                    by_type
                        .values_mut()
                        .filter(|ids| ids.is_array())
                        .for_each(|ids| *ids = json!(descending(texts(ids))));
                    by_type.sort_keys();
                }
            }
            if let Some(conditions) = statement.get_mut("Condition") {
                for test in conditions.as_object_mut()?.values_mut() {
                    test.as_object_mut()?.values_mut().for_each(|values| *values = one_or_many(texts(values)));
                }
                conditions.sort_all_objects();
            }
            Some(statement)
        };
        let statements = json.get("Statement").map_or(Some(&[][..]), |list| list.as_array().map(Vec::as_slice))?;
        Some(Document {
            version: json["Version"].as_str().unwrap_or_default().to_owned(),
            id: json["Id"].as_str().unwrap_or_default().to_owned(),
            statements: statements.iter().map(statement).collect::<Option<_>>()?,
        })
    }

    /// A statement takes the place of an earlier one with the same `Sid`.
    fn merge(&mut self, other: Document) {
        self.version = other.version.max(std::mem::take(&mut self.version));
        if !other.id.is_empty() {
            self.id = other.id;
        }
        let sid = |statement: &Map<String, Json>| {
            statement.get("Sid")?.as_str().filter(|sid| !sid.is_empty()).map(str::to_owned)
        };
        for statement in other.statements {
            match self.statements.iter().position(|earlier| sid(earlier).is_some() && sid(earlier) == sid(&statement)) {
                Some(position) => self.statements[position] = statement,
                None => self.statements.push(statement),
            }
        }
    }

    fn to_json(&self) -> Json {
        let is_said = |value: &Json| !value.is_null() && *value != "" && *value != json!([]) && *value != json!({});
        let statement = |statement: &Map<String, Json>| -> Json {
            KEYS.iter()
                .filter_map(|&key| Some((key, statement.get(key).filter(|value| is_said(value))?.clone())))
                .collect()
        };
        let statements = self.statements.iter().map(statement).collect();
        let parts = [("Version", json!(self.version)), ("Id", json!(self.id)), ("Statement", statements)];
        parts.into_iter().filter(|(_, value)| is_said(value)).collect()
    }
}
