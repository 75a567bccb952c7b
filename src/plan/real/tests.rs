use super::*;
use crate::plan::Verdict;

fn verdicts(body: &str) -> Vec<Verdict> {
    let plan = read(body, &Catalog::default()).unwrap().plans.remove(0).plan;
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
    let error = &read(text, &Catalog::default()).unwrap().provider_errors[0];
    let (was, now) = error.values.as_ref().unwrap();
    assert_eq!(
        format!("{}: {}: {was} {now}", error.address, error.path),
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

/// "label: address action, …" for each plan.
fn plans(log: &str) -> Vec<String> {
    let describe = |PrintedPlan { label, plan }: &PrintedPlan| {
        let changes =
            plan.changes.iter().map(|change| format!(" {} {}", change.address, change.action.words().join("+")));
        let outputs = plan.outputs.iter().map(|output| format!(" output.{}", output.name));
        format!("{label}:{}", changes.chain(outputs).collect::<String>())
    };
    read(log, &Catalog::default()).unwrap().plans.iter().map(describe).collect()
}

fn destroying(id: &str) -> String {
    format!(
        r#"Terraform will perform the following actions:

  # terraform_data.db will be destroyed
  - resource "terraform_data" "db" {{
      - id = "{id}" -> null
    }}

Plan: 0 to add, 0 to change, 1 to destroy.

"#
    )
}

const DESTROYED: &str = ": terraform_data.db delete";

#[test]
fn each_plan_of_a_log_is_kept() {
    let outputs = "Changes to Outputs:\n  + a = 1\n\n";
    let nothing = "No changes. Your infrastructure matches the configuration.\n";
    let log = [&destroying("a"), outputs, nothing, &destroying("a"), "next root\n", outputs].concat();
    assert_eq!(plans(&log), [": terraform_data.db delete output.a", ":", DESTROYED, ": output.a"]);
}

#[test]
fn a_plan_that_apply_or_show_prints_again_counts_once() {
    let applied = "Apply complete! Resources: 0 added, 0 changed, 1 destroyed.\n";
    assert_eq!(plans(&[&destroying("a"), &destroying("a"), applied].concat()), [DESTROYED]);
    assert_eq!(plans(&[&destroying("a"), &destroying("b"), applied].concat()), [DESTROYED; 2]);
    let json = r#"{"format_version":"1.2","resource_changes":[{"address":"terraform_data.db","change":{"actions":["delete"]}}]}"#;
    assert_eq!(plans(&format!("{}{json}\n", destroying("a"))), [DESTROYED]);
    assert_eq!(plans(&format!("{json}\n{json}\n")), [DESTROYED; 2]);
}

#[test]
fn plans_that_ran_side_by_side_are_parted() {
    for [first, second] in [
        ["10:00:00.000 STDOUT [eu-1] tofu: ", "10:00:00.000 STDOUT [eu-2] tofu: "],
        ["eu-1 | ", "eu-2 | "],
        ["eu-1\tPlan\t2026-01-02T03:04:05.1Z ", "eu-2\tPlan\t2026-01-02T03:04:05.1Z "],
    ] {
        let log: String = destroying("a").lines().map(|line| format!("{first}{line}\n{second}{line}\n")).collect();
        assert_eq!(plans(&log), [format!("eu-1{DESTROYED}"), format!("eu-2{DESTROYED}")]);
    }
    let plan = destroying("a");
    let numbered: String = plan.lines().enumerate().map(|(n, line)| format!("#8 0.{n:03} {line}\n")).collect();
    assert_eq!(plans(&numbered), [DESTROYED]);
}

#[test]
fn a_replacement_that_keeps_the_old_object_destroys_nothing() {
    for (heading, sign, action) in [
        ("must be replaced, but the existing object will not be destroyed", "+/.", "create+forget"),
        ("must be replaced - older instance will not be destroyed (lifecycle.destroy = false)", "./+", "forget+create"),
    ] {
        let log = format!(
            " # a.b {heading}\n {sign} resource \"a\" \"b\" {{\n      ~ c = 1 -> 2 # forces replacement\n    }}\n"
        );
        assert_eq!(plans(&log), [format!(": a.b {action}")]);
    }
}
