use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Example, Rule, WorkspaceEvent};
use crate::testing::{RunReport, Status};

pub const FAILED_TEST: Code = Code::new("failed-test", Severity::Warning);

pub static RULE: Rule = Rule {
    code: FAILED_TEST,
    summary: "A run of a test file that fails",
    page:
        "The run is [evaluated with its mocks](testing.md), and an assertion is false, an expected failure is missing,
or the plan stops. This assumes that whoever runs the tests gives no other values to variables. A run that tfsight
cannot decide is not reported.",
    example: Some(Example {
        wrong: r#"
            variable "name" {}
            output "bucket" {
              value = "${var.name}_logs"
            }
            #- tests/main.tftest.hcl
            run "names_the_bucket" {
              variables {
                name = "shop"
              }
              assert {
                condition     = output.bucket == "shop-logs"
                error_message = "Buckets have no underscore."
              }
            }
        "#,
        right: r#"
            variable "name" {}
            output "bucket" {
              value = "${var.name}-logs"
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::TestsRan(reports) = event else { return };
    for report in reports.iter().filter(|report| report.status == Status::Fail) {
        let shown = report.messages.iter().filter(|message| !message.silenced);
        found.extend(shown.map(|message| in_the_test_file(message, report)));
    }
}

/// What fails in the module stands at the run, as the module may be right and the test wrong.
fn in_the_test_file(message: &Diagnostic, report: &RunReport) -> Diagnostic {
    let warning = message.clone().at_most(Severity::Warning).distinct();
    if message.span.file == report.header.file {
        return warning;
    }
    let text = format!("this run fails: {}", message.message);
    Diagnostic { span: report.header, message: text, ..warning }.related(message.span, "it fails here")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn failures_stand_in_the_test_file_and_doubts_are_silent() {
        check(
            &RULE,
            r#"
            variable "size" {
              validation {
                condition     = var.size > 0
                error_message = "Too small."
              }
            }
            output "twice" { value = var.size * 2 }
            #- tests/a.tftest.hcl
            run "doubles" {
              variables { size = 2 }
              assert {
                condition     = output.twice == 5
                #               ^ warning: this assertion fails: Not doubled.
                error_message = "Not doubled."
              }
              assert {
                condition     = uuid() != "a${var.size}"
                error_message = "Not known here."
              }
            }
            run "zero" {
            #^ warning: this run fails: a condition of `var.size` fails: Too small.
              variables { size = 0 }
            }
            #- tests/b.tftest.hcl
            run "expects" {
              command = plan
              variables { size = 1 }
              expect_failures = [var.size]
              #                  ^ warning: is expected to fail, but it does not
            }
            #- tests/given_by_ci.tftest.hcl
            run "unset" {}
            "#,
        );
    }
}
