use super::*;
use crate::plan::Verdict;

fn verdicts(body: &str) -> Vec<Verdict> {
    let plan = read(body, &Catalog::default()).unwrap().plan;
    plan.changes.iter().map(|change| change.verdict(&change.diff())).collect()
}

fn update(lines: &str) -> String {
    format!(
        r#"  # aws_ssm_parameter.a will be updated in-place
  ~ resource "aws_ssm_parameter" "a" {{
{lines}
    }}
"#
    )
}

const EMPTY_TAGS: &str = "      - tags = {} -> null";

#[test]
fn colours_timestamps_and_windows_line_ends_make_no_difference() {
    let plain = update(EMPTY_TAGS);
    for prefix in ["", "2026-01-02T03:04:05.6789012Z ", "[12:00:01] ", "plan\tRun plan\t2026-01-02T03:04:05.1Z "] {
        let log: String = plain.lines().map(|line| format!("{prefix}\x1b[1m{line}\x1b[0m\r\n")).collect();
        assert_eq!(verdicts(&log), [Verdict::Noise], "{prefix}");
    }
}

#[test]
fn what_the_text_does_not_show_is_real() {
    for hidden in [
        "      ~ value = (sensitive value)",
        "      ~ description = <<-EOT\n            a: 1\n            b: 2\n        EOT",
        r#"      ~ description = jsonencode(
          ~ {
                # (1 unchanged attribute hidden)
            }
        )"#,
        "      ~ rule {\n          # At least one attribute in this block is (or was) sensitive,\n        }",
    ] {
        assert_eq!(verdicts(&update(&format!("{EMPTY_TAGS}\n{hidden}"))), [Verdict::Mixed], "{hidden}");
    }
}

#[test]
fn a_replacement_on_request_is_never_only_noise() {
    let text = update(EMPTY_TAGS).replace("will be updated in-place", "is tainted, so must be replaced");
    assert_eq!(verdicts(&text), [Verdict::Mixed]);
}

#[test]
fn bad_input_is_named() {
    let refusal = |text: &str| format!("{:#}", read(text, &Catalog::default()).unwrap_err());
    assert!(refusal(update(EMPTY_TAGS).trim_end_matches(['}', ' ', '\n'])).contains("cut short"));
    assert!(refusal("{\"format_version\":\"1.2\",\"resource_ch").contains("cut short"));
    assert!(refusal("PK\u{3}\u{4}").contains("terraform show -json"));
    assert!(refusal("hello").contains("no plan"));
}

#[test]
fn an_inconsistent_result_gives_both_values() {
    let text = r#"
│ Error: Provider produced inconsistent result after apply
│
│ When applying changes to module.m["a"].acme_thing.x, provider
│ "provider[\"example.com/acme/acme\"]" produced an unexpected new value:
│ .zones: was cty.ListVal([]cty.Value{cty.StringVal("a")}), but now
│ cty.ListValEmpty(cty.String).
│
│ This is a bug in the provider."#;
    let fault = &read(text, &Catalog::default()).unwrap().faults[0];
    let (was, now) = fault.values.as_ref().unwrap();
    assert_eq!(
        format!("{}: {}: {was} {now}", fault.address, fault.path),
        r#"module.m["a"].acme_thing.x: zones: ["a"] []"#
    );
}

#[test]
fn documents_nest_only_so_deep() {
    let nested =
        |depth: usize| update(&format!("      + a = {}\"b\"{}", "jsonencode(".repeat(depth), ")".repeat(depth)));
    assert_eq!(verdicts(&nested(3)), [Verdict::Real]);
    for depth in [64, 100_000] {
        assert!(read(&nested(depth), &Catalog::default()).unwrap_err().to_string().contains("garbled"));
    }
}
