use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::context::MAX_CHECKED_INSTANCES;
use crate::rules::{Check, Context, Example, Rule, WorkspaceEvent};

pub static RULE: Rule = Rule {
    code: Code::new("limit", Severity::Info),
    summary: "Something too large for tfsight to evaluate",
    page: "The value becomes unknown and the rest is still checked. The message names the limit.",
    example: Some(Example {
        wrong: r#"
            resource "terraform_data" "shard" {
              count = 1000000
            }
        "#,
        right: r#"
            resource "terraform_data" "shard" {
              count = 100
            }
        "#,
    }),
    checks: &[Check::Run(check), Check::Event(check_event)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    if let Some(first) = context.managed_instances().nth(MAX_CHECKED_INSTANCES) {
        let message =
            format!("services' constraints and owners are checked for {MAX_CHECKED_INSTANCES} instances at most");
        found.push(Diagnostic::info(header(&first.body.block), message).distinct());
    }
    for error in context.run.limits_reached() {
        found.push(Diagnostic::info(error.span, error.kind.to_string()).distinct());
    }
}

fn check_event(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    if let WorkspaceEvent::PastLimit(place, limit) = event {
        found.push(Diagnostic::info(*place, format!("{limit}, so the rest is not checked")).distinct());
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn a_huge_count_and_a_huge_number() {
        check(
            &RULE,
            r#"
            resource "acme_a" "a" { count = 1000000 }
            #                               ^ info: 100000 instances
            locals { a = 1e99999999 }
            #            ^ info: exponent
            "#,
        );
    }
}
