//! Actions, condition keys and compared values that match nothing.

use std::net::IpAddr;

use crate::diagnostic::{Diagnostic, Severity};
use crate::policy::{Operator, Service, is_hole, meant_action, meant_key};
use crate::rules::policies::document::{Condition, Statement};
use crate::rules::policies::finder::Finder;
use crate::value::Value;

pub fn check(finder: &Finder, statement: &Statement, found: &mut Vec<Diagnostic>) {
    found.extend(statement.all_actions().filter_map(|action| unknown_action(finder, statement, action)));
    for condition in &statement.conditions {
        found.extend(unknown_key(finder, &condition.key));
        found.extend(condition.values.iter().filter_map(|value| unmatchable_value(finder, condition, value)));
    }
}

fn unknown_action(finder: &Finder, statement: &Statement, action: &Value) -> Option<Diagnostic> {
    let text = action.as_str()?;
    if let Some(meant) = meant_action(text) {
        let diagnostic = Diagnostic::warning(action.origin, format!("`{text}` matches no action"));
        let is_listed = statement.all_actions().any(|other| other.as_str() == Some(&meant));
        let severity = if is_listed { Severity::Hint } else { Severity::Warning };
        return Some(finder.context.suggest_in_place(diagnostic, text, &meant).at_most(severity));
    }
    let (prefix, name) = text.split_once(':')?;
    if !Service::named(prefix)?.is_only_an_operation(name) {
        return None;
    }
    // The action that the operation needs is often listed beside it.
    let severity = if statement.all_actions().count() == 1 { Severity::Warning } else { Severity::Hint };
    let message = format!("`{text}` is an operation of the API, which an action of another name allows");
    Some(Diagnostic::new(severity, action.origin, message))
}

fn unknown_key(finder: &Finder, key: &Value) -> Option<Diagnostic> {
    let text = key.as_str()?;
    let meant = meant_key(text)?;
    let diagnostic = Diagnostic::warning(key.origin, format!("no request has the condition key `{text}`"));
    Some(finder.context.suggest_in_place(diagnostic, text, &meant))
}

fn unmatchable_value(finder: &Finder, condition: &Condition, value: &Value) -> Option<Diagnostic> {
    let written = condition.operator.as_str()?;
    let operator = Operator::parse(written).name;
    let pattern = finder.pattern(value);
    let is_known = !pattern.contains(is_hole);
    let needed = match operator {
        "StringEquals" | "StringNotEquals" if is_meant_as_a_pattern(&condition.key, &pattern) => {
            let message = format!("`{operator}` takes the `*` in its value as it is, not as a wildcard");
            let diagnostic = Diagnostic::warning(condition.operator.origin, message).related(value.origin, "the value");
            // The other keys under the operator would change with it, so there is no fix.
            return Some(diagnostic.help(format!("use `{}`", written.replace("Equals", "Like"))));
        }
        "IpAddress" | "NotIpAddress" if is_known && pattern.split('/').next()?.parse::<IpAddr>().is_err() => {
            "an IP address or a range"
        }
        "Bool" | "Null" if is_known && !matches!(pattern.to_lowercase().as_str(), "true" | "false") => {
            "`true` or `false`"
        }
        _ => return None,
    };
    Some(Diagnostic::warning(value.origin, format!("`{operator}` compares with {needed}, not with `{pattern}`")))
}

/// Requests do have a `*` in some values: alone, in a domain's name, at the end of a log group's ARN, and in the
/// source ARN that some services send, such as that of cost reports.
fn is_meant_as_a_pattern(key: &Value, text: &str) -> bool {
    let is_source = key.as_str().is_some_and(|key| key.eq_ignore_ascii_case("aws:SourceArn"));
    !is_source && text.contains('*') && text != "*" && !text.starts_with("*.") && !text.contains(":logs:")
}
