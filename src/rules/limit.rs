use super::context::MAX_JUDGED_INSTANCES;
use super::{Check, Context, Diagnostic, Rule, Severity};
use crate::analysis::Fault;
use crate::config::header;
use crate::eval::Problem;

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
    let mut named = rustc_hash::FxHashSet::default();
    for incident in &context.run.incidents {
        let limit = match &incident.fault {
            Fault::PastLimit(limit) => limit,
            Fault::Expression(failure) if let Problem::PastLimit(limit) = &failure.problem => limit,
            _ => continue,
        };
        if named.insert(limit) {
            found.push(Diagnostic::new(Severity::Info, incident.span, incident.fault.to_string()).distinct());
        }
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
