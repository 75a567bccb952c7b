//! `tfsight eval` against what Terraform 1.15 gives.

use serde_json::{Value, json};

use crate::program::{folder_with, run};

fn evaluate(files: &[(&str, &str)], expressions: &[&str]) -> Vec<Value> {
    let ran = run(folder_with(files).path(), &["eval", "--format", "json"], &expressions.join("\n"));
    let results: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(results.len(), expressions.len(), "{}", ran.stderr);
    results
}

/// Each pair is an expression and a literal with its value.
#[track_caller]
fn check_in(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    let expressions: Vec<&str> = cases.iter().flat_map(|&(expression, expected)| [expression, expected]).collect();
    for (pair, case) in evaluate(files, &expressions).chunks(2).zip(cases) {
        assert!(pair[1].get("error").is_none(), "{}", pair[1]);
        assert_eq!(pair[0], pair[1], "{}", case.0);
    }
}

#[test]
fn the_recorded_expressions_match() {
    let recorded = include_str!("../data/expressions.jsonl").lines();
    let cases: Vec<Value> = recorded.map(|line| serde_json::from_str(line).unwrap()).collect();
    let expressions: Vec<&str> = cases.iter().map(|case| case["expr"].as_str().unwrap()).collect();
    let outcome = |result: &Value| {
        let typed = json!([result["type"], result["value"]]).to_string().replace("-0,", "0,").replace("-0]", "0]");
        result.get("error").is_none().then_some(typed)
    };
    for (result, case) in evaluate(&[], &expressions).iter().zip(&cases) {
        assert_eq!(outcome(result), outcome(case), "{}", case["expr"]);
    }
}

#[test]
fn corners_that_generated_expressions_found() {
    check_in(
        &[],
        &[
            (r#"jsondecode("[1]]")"#, "[1]"),
            (r#"yamldecode("|\n  t")"#, r#""t""#),
            (r#"tomap({a = null, b = [1]}).b"#, "[1]"),
            (r#"can(tolist([{a = ["x"]}, {a = null, b = null}, {c = 1}]))"#, "false"),
            (r#"timecmp("2024-06-01T1:02:03,5Z", "2024-06-01T01:02:03+24:00")"#, "1"),
            (r#"length(regexall("(?i)a", "A"))"#, "1"),
            (r#"issensitive(convert([sensitive(1)], any))"#, "true"),
        ],
    );
}

#[test]
fn opentofu_functions() {
    check_in(
        &[("main.tofu", "")],
        &[
            (r#"urldecode("a+%C3%A9")"#, r#""a é""#),
            (r#"[for a in ["10.1.2.3", "10.0.0.0/7"] : cidrcontains("10.0.0.0/8", a)]"#, "[true, false]"),
            (r#"base64gunzip("H4sIAAAAAAAAA8vIBACsKpPYAgAAAA==")"#, r#""hi""#),
        ],
    );
}

#[test]
fn unknown_arguments_give_typed_results() {
    let cases = [
        ("concat(split(\",\", uuid()), tolist([\"a\"]))", json!(["list", "string"])),
        (
            "merge(convert(jsondecode(uuid()), object({a = bool})), {b = 1})",
            json!(["object", {"a": "bool", "b": "number"}]),
        ),
        ("lookup(tomap({a = 1}), uuid(), 2)", json!("number")),
        ("regex(\"(?P<id>.+)\", uuid())", json!(["object", {"id": "string"}])),
        ("flatten([jsondecode(uuid())])", json!("dynamic")),
        ("base64gzip(\"a\")", json!("string")),
    ];
    for (result, (expression, ty)) in evaluate(&[], &cases.each_ref().map(|case| case.0)).iter().zip(&cases) {
        assert_eq!((&result["type"], &result["unknown"]), (ty, &json!(true)), "{expression}");
    }
}

#[test]
fn errors_never_quote_a_sensitive_value() {
    let secret = r#"sensitive("hunter2")"#;
    let forms = [
        "tonumber(_)",
        "lookup({}, _)",
        "index([1], _)",
        "format(\"%d\", _)",
        "cidrhost(_, 1)",
        "parseint(_, 2)",
        "regex(\"x\", _)",
        "timeadd(_, _)",
        "yamldecode(\"!${_} a\")",
        "csvdecode(\"${_},${_}\")",
        "max([_]...)",
        "lookup(tomap({a = 1}), \"b\", _)",
    ];
    let expressions = forms.map(|form| form.replace('_', secret));
    for result in evaluate(&[], &expressions.each_ref().map(String::as_str)) {
        assert!(!result["error"].as_str().unwrap().contains("hunter2"), "{result}");
    }
}

#[test]
fn huge_results_stop_at_a_named_limit() {
    let aliases: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\\n", n - 1)).collect();
    let expressions = [
        "setproduct(range(1000), range(1000), range(1000))",
        "format(\"%99999999999999999999d\", 1)",
        "format(\"%.9999999999f\", 1)",
        "indent(9999999999, \"a\\nb\")",
        "replace(format(\"%99999s\", \"\"), \"\", format(\"%99999s\", \"\"))",
        &format!("yamldecode(\"a0: &a0 x\\n{aliases}\")"),
        "jsondecode(replace(format(\"%999s\", \"\"), \" \", \"[\"))",
    ];
    for result in evaluate(&[], &expressions) {
        assert!(result["error"].as_str().is_some_and(|error| error.contains("limit")), "{result}");
    }
}
