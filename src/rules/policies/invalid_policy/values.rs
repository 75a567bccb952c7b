//! The forms of actions, ARNs, principals and conditions, which are the same in every kind of policy.

use crate::diagnostic::{Diagnostic, closest, listed};
use crate::policy::{ANY, Arn, OPERATORS, Operator, Service, is_hole, meant_service_principal};
use crate::rules::policies::document::{Condition, Principal, Statement};
use crate::rules::policies::finder::Finder;
use crate::value::Value;

const ARN_FORM: &str = "an ARN has the form `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`";
const PRINCIPAL_KINDS: [&str; 4] = ["AWS", "Service", "Federated", "CanonicalUser"];
const ACCOUNT_DIGITS: usize = 12;

pub fn check(finder: &Finder, statement: &Statement, found: &mut Vec<Diagnostic>) {
    found.extend(statement.all_actions().filter_map(malformed_action));
    found.extend(statement.all_resources().filter_map(|resource| malformed_arn(finder, resource)));
    found.extend(statement.all_principals().filter_map(|principal| malformed_principal(finder, principal)));
    found.extend(statement.conditions.iter().filter_map(|condition| malformed_condition(finder, condition)));
}

fn malformed_action(action: &Value) -> Option<Diagnostic> {
    let text = action.as_str().filter(|text| *text != "*")?;
    let is_prefix = |prefix: &str| !prefix.is_empty() && !prefix.contains([' ', ',', '/', '_']);
    if text.split_once(':').is_some_and(|(prefix, name)| is_prefix(prefix) && !name.contains(':')) {
        return None;
    }
    Some(Diagnostic::warning(action.origin, format!("`{text}` is not of the form `SERVICE:ACTION`")))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn malformed_arn(finder: &Finder, value: &Value) -> Option<Diagnostic> {
    let fault = fault_of_arn(&finder.pattern(value))?;
    let subject = value.as_str().map_or("this ARN".to_owned(), |text| format!("`{text}`"));
    Some(Diagnostic::warning(value.origin, format!("{subject} {fault}")).note(ARN_FORM))
}

fn fault_of_arn(pattern: &str) -> Option<&'static str> {
    const LACKS_A_COLON: &str = "lacks a colon before its resource";
    let fields: Vec<&str> = pattern.strip_prefix("arn:")?.splitn(5, ':').collect();
    if fields.iter().skip(1).any(|field| field.starts_with("arn:aws")) {
        return Some("has another ARN inside it");
    }
    // A hole for any text may hold the missing colons.
    if fields.iter().take(4).any(|field| field.contains(ANY)) {
        return None;
    }
    let Some(arn) = Arn::parse(pattern) else {
        // IAM fills up an ARN that ends early with wildcards.
        let is_cut_short = fields.last()?.ends_with('*') && !pattern.contains('/') && !pattern.contains("::");
        return (!is_cut_short && pattern.starts_with("arn:aws")).then_some(LACKS_A_COLON);
    };
    let is_literal = |field: &str| !field.is_empty() && !field.contains(['*', '?']) && !field.contains(is_hole);
    let is_resource_type =
        |field: &str| Service::named(arn.service).is_some_and(|own| own.resource_type(field).is_some());
    if Service::named(arn.partition).is_some() || arn.partition.is_empty() {
        Some("lacks its partition, such as `aws`")
    } else if !arn.partition.starts_with("aws") && is_literal(arn.partition) {
        // Other clouds use this language too.
        None
    } else if arn.service.is_empty() {
        Some("names no service")
    } else if arn.account.contains('/') || arn.service != "apigateway" && is_resource_type(arn.account) {
        Some(LACKS_A_COLON)
    } else if is_digits(arn.region) {
        Some("has an account in the place of its region")
    } else if arn.service == "iam" && is_literal(arn.region) {
        Some("has a region, which IAM's ARNs leave empty")
    } else if is_digits(arn.account) && arn.account.len() != ACCOUNT_DIGITS {
        Some("has an account ID that is not 12 digits long")
    } else if arn.resource.starts_with(':') && !arn.region.contains('*') && !arn.account.contains('*') {
        Some("has a colon too many before its resource")
    } else {
        None
    }
}

fn malformed_principal(finder: &Finder, Principal { kind, identifier }: &Principal) -> Option<Diagnostic> {
    let pattern = finder.pattern(identifier);
    let is_service = pattern.ends_with(".amazonaws.com") && !pattern.contains([':', ANY]);
    let fault = match kind.as_str()? {
        "AWS" if is_service => "a service is a principal of the type `Service`, not `AWS`",
        "AWS" if pattern != "*" && pattern.contains('*') => {
            "a principal cannot have a wildcard in it, unless it is just `*`"
        }
        "AWS" if is_digits(&pattern) && pattern.len() != ACCOUNT_DIGITS => "an account ID has 12 digits",
        "AWS" if pattern.is_empty() => "this principal is empty",
        "AWS" => match Arn::parse(&pattern).filter(|arn| arn.service == "iam") {
            Some(arn) if arn.resource.starts_with("group/") => "a group cannot be a principal",
            Some(arn) if arn.account.is_empty() => "this principal's ARN has no account",
            _ => return malformed_arn(finder, identifier),
        },
        "Service" if pattern.starts_with("arn:") => "an ARN is a principal of the type `AWS`, not `Service`",
        "Service" => {
            let text = identifier.as_str()?;
            let meant = meant_service_principal(text)?;
            let diagnostic = Diagnostic::warning(identifier.origin, format!("there is no service principal `{text}`"));
            return Some(finder.context.suggest_in_place(diagnostic, text, &meant));
        }
        "Federated" | "CanonicalUser" => return None,
        other => {
            let meant = closest(other, PRINCIPAL_KINDS)?;
            let message = format!("a principal's type is {}, not `{other}`", listed(PRINCIPAL_KINDS, "or"));
            return Some(finder.context.suggest_in_place(Diagnostic::warning(kind.origin, message), other, meant));
        }
    };
    Some(Diagnostic::warning(identifier.origin, fault))
}

fn malformed_condition(finder: &Finder, condition: &Condition) -> Option<Diagnostic> {
    if let Some(key) = condition.key.as_str().filter(|key| !key.contains(':')) {
        let message = format!("the condition key `{key}` lacks its prefix, such as `aws:`");
        return Some(Diagnostic::warning(condition.key.origin, message));
    }
    let text = condition.operator.as_str()?;
    let operator = Operator::parse(text);
    let is_among = |word: &str, known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(word));
    // Some services take any case, and old short forms such as `streq`.
    let meant = if text == text.to_lowercase() {
        return None;
    } else if !operator.qualifier.is_empty() && !is_among(operator.qualifier, &Operator::QUALIFIERS) {
        closest(operator.qualifier, Operator::QUALIFIERS).map(|meant| text.replacen(operator.qualifier, meant, 1))
    } else if !is_among(operator.name, OPERATORS) {
        closest(operator.name, OPERATORS).map(|meant| text.replacen(operator.name, meant, 1))
    } else if operator.name == "Null" && operator.if_exists {
        None
    } else {
        return None;
    };
    let diagnostic = Diagnostic::warning(condition.operator.origin, format!("there is no condition operator `{text}`"));
    Some(match meant {
        Some(meant) => finder.context.suggest_in_place(diagnostic, text, &meant),
        None => diagnostic,
    })
}
