use super::context::MAX_JUDGED_INSTANCES;
use super::{Check, Context, Diagnostic, Rule, Severity};
use crate::config::header;

pub static RULE: Rule = Rule {
    code: "limit",
    summary: "Something too large for tfsight to evaluate",
    page: "The value becomes unknown and the rest is still checked. The message names the limit.",
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    if let Some(first) = context.managed_instances().nth(MAX_JUDGED_INSTANCES) {
        let message =
            format!("services' constraints and owners are checked for {MAX_JUDGED_INSTANCES} instances at most");
        found.push(Diagnostic::new(Severity::Info, header(&first.body.block), message).distinct());
    }
    for error in context.run.limits_reached() {
        found.push(Diagnostic::new(Severity::Info, error.span, error.kind.to_string()).distinct());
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
