use serde_json::{Value as Json, json};

use crate::address::{Address, Mode};
use crate::model::values::pending;
use crate::plan::change::Referring;
use crate::plan::{Action, Change, Verdict};
use crate::schema::{bundled, provider_address};
use crate::value::Value;

/// The string "?" stands for an unknown.
fn value(json: &Json) -> Value {
    fn with_unknowns(value: &Value) -> Value {
        if value.as_str() == Some("?") { pending() } else { value.map_children(with_unknowns) }
    }
    with_unknowns(&Value::from_json(json))
}

#[track_caller]
fn check(type_name: &str, before: Json, after: Json, expected: Verdict) {
    let provider = bundled(&provider_address(type_name.split('_').next().unwrap()));
    let change = Change {
        before: Some(value(&before)),
        after: Some(value(&after)),
        schema: provider.and_then(|provider| provider.resource(Mode::Managed, type_name)),
        referring: Referring::Any,
        ..Change::new(Address::from_text(&format!("{type_name}.x")).unwrap(), Action::Update)
    };
    assert_eq!(change.verdict(&change.diff()), expected, "{:?}", change.diff().leaves());
}

fn condition(condition: Json) -> Json {
    json!({"lifecycle_rule": [{"condition": [condition]}]})
}

#[test]
fn zero_against_null_is_noise_until_the_zero_is_sent() {
    let bucket = "google_storage_bucket";
    check(bucket, condition(json!({"age": 0})), condition(json!({"age": null})), Verdict::Noise);
    let sent = |age: Json| condition(json!({"age": age, "send_age_if_zero": true}));
    check(bucket, sent(json!(0)), sent(json!(null)), Verdict::Real);
}

#[test]
fn an_argument_dropped_from_a_set_element_is_real() {
    let before = |state: &str| condition(json!({"age": 0, "with_state": state}));
    let after = condition(json!({"age": null, "with_state": "?"}));
    check("google_storage_bucket", before("ANY"), after.clone(), Verdict::Noise);
    check("google_storage_bucket", before("LIVE"), after, Verdict::Mixed);
}

#[test]
fn free_form_values_and_map_entries_tell_null_from_empty() {
    check("terraform_data", json!({"input": {"a": []}}), json!({"input": {"a": null}}), Verdict::Real);
    check("terraform_data", json!({"input": ""}), json!({"input": null}), Verdict::Real);
    check("aws_vpc", json!({"tags": {"a": ""}}), json!({"tags": {}}), Verdict::Real);
    check("aws_vpc", json!({"tags": {}}), json!({"tags": null}), Verdict::Noise);
}

#[test]
fn empty_text_against_null_counts_only_when_nothing_else_changes() {
    check("aws_iam_role", json!({"description": ""}), json!({"description": null}), Verdict::Noise);
    check(
        "aws_iam_role",
        json!({"description": "", "name": "a"}),
        json!({"description": null, "name": "b"}),
        Verdict::Real,
    );
}

#[test]
fn order_counts_in_a_list_but_not_in_a_set() {
    let both = |name: &str| [json!({name: ["a", "b"]}), json!({name: ["b", "a"]})];
    let [before, after] = both("vpc_security_group_ids");
    check("aws_instance", before, after, Verdict::Noise);
    let [before, after] = both("ntp_servers");
    check("aws_vpc_dhcp_options", before, after, Verdict::Real);
}

#[test]
fn an_unknown_that_may_come_from_a_reference_is_real() {
    let before = json!({"tags": {}, "iam_instance_profile": "a"});
    check("aws_instance", before, json!({"tags": null, "iam_instance_profile": "?"}), Verdict::Mixed);
}

#[test]
fn without_a_schema_zero_is_in_doubt() {
    check("acme_thing", json!({"retries": 0}), json!({"retries": null}), Verdict::Real);
    check("acme_thing", json!({"zones": []}), json!({"zones": null}), Verdict::Noise);
}
