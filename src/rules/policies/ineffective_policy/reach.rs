//! Actions that exist, but that their statement can never apply to.

use crate::diagnostic::{Diagnostic, Severity, listed};
use crate::policy::{ANY, Action, Arn, GLOBAL_KEYS, Operator, Service, is_hole, key_named, may_overlap};
use crate::rules::policies::document::{Condition, Statement};
use crate::rules::policies::finder::{Finder, Kind, Policy};
use crate::value::Value;

/// AWS's managed policies show that the reference lacks resource types of some services. These are old and much used,
/// and a finding about another is only a hint.
const WELL_DESCRIBED: [&str; 14] = [
    "cloudfront",
    "dynamodb",
    "ec2",
    "ecr",
    "elasticloadbalancing",
    "iam",
    "kms",
    "lambda",
    "logs",
    "s3",
    "secretsmanager",
    "sns",
    "sqs",
    "sts",
];

/// An action that is written out in full.
struct Named<'a> {
    written: &'a Value,
    text: &'a str,
    service: &'static Service,
    action: &'static Action,
}

pub fn check(finder: &Finder, policy: &Policy, statement: &Statement, found: &mut Vec<Diagnostic>) {
    if policy.kind() == Some(Kind::Trust) {
        found.extend(federated_without_its_action(statement));
        return;
    }
    let resources = patterns(finder, statement);
    let mut void = Vec::new();
    for named in statement.listed_actions().iter().filter_map(Named::of) {
        let reason = of_another_service(policy, &named)
            .or_else(|| without_a_resource(&named, &resources))
            .or_else(|| statement.conditions.iter().find_map(|condition| without_the_key(&named, condition)));
        void.extend(reason.map(|reason| (named, reason)));
    }
    let is_all_void = void.len() == statement.listed_actions().len();
    for (named, mut diagnostic) in void {
        if is_all_void {
            diagnostic.severity = Severity::Warning;
        }
        if !WELL_DESCRIBED.contains(&named.service.prefix) {
            diagnostic.severity = Severity::Hint;
        }
        if !is_covered_elsewhere(finder, policy, statement, &named) {
            found.push(diagnostic);
        }
    }
}

impl<'a> Named<'a> {
    fn of(written: &'a Value) -> Option<Named<'a>> {
        let text = written.as_str()?;
        let (service, action) = Service::with_action(text)?;
        Some(Named { written, text, service, action })
    }

    fn has_resource_types(&self) -> bool {
        self.service.resource_types_of(self.action).next().is_some()
    }

    fn may_apply_to(&self, resource: &str) -> bool {
        let Some(arn) = Arn::parse(resource) else { return true };
        // Where the account is something else, a hole before it has held a colon, or the ARN is malformed.
        let is_aligned = !arn.account.contains(|c: char| c.is_ascii_alphabetic() && !"aws".contains(c));
        if !is_aligned
            || arn.resource.starts_with("arn:")
            || arn.partition.contains(ANY) && arn.service.contains(is_hole)
        {
            return true;
        }
        if !self.has_resource_types() {
            // Such an action is checked against an ARN with no name, which a wide pattern of its service may match.
            let is_wide =
                arn.resource.contains(['*', ANY]) && arn.resource.split(['*', ANY]).next().is_some_and(is_type);
            return is_wide && may_overlap(arn.service, self.service.prefix);
        }
        let mut forms = self.service.resource_types_of(self.action).flat_map(|ty| &ty.forms);
        forms.any(|form| arn.may_have_form(form))
    }
}

/// True for nothing, and for a start such as `log-group:` that has no part of a name yet.
fn is_type(start: &str) -> bool {
    start
        .split_once([':', '/'])
        .map_or(start.is_empty(), |(_, name)| name.starts_with(':') || name.trim_matches('/').is_empty())
}

fn patterns(finder: &Finder, statement: &Statement) -> Vec<String> {
    statement.listed_resources().iter().map(|resource| finder.pattern(resource)).collect()
}

fn of_another_service(policy: &Policy, named: &Named) -> Option<Diagnostic> {
    let services = policy.attachment.as_ref()?.facts.get("services", &[])?;
    let services: Vec<&str> = services.children().filter_map(Value::as_str).collect();
    let message = format!("`{}` means nothing in a policy that only {} reads", named.text, listed(&services, "or"));
    // S3 refuses the whole policy.
    let severity = if services.contains(&"s3") { Severity::Warning } else { Severity::Hint };
    (!services.contains(&named.service.prefix)).then(|| Diagnostic::new(severity, named.written.origin, message))
}

fn without_a_resource(named: &Named, resources: &[String]) -> Option<Diagnostic> {
    if resources.is_empty() || resources.iter().any(|resource| named.may_apply_to(resource)) {
        return None;
    }
    let message = format!("`{}` applies to none of this statement's resources", named.text);
    let mut diagnostic = Diagnostic::hint(named.written.origin, message);
    let types: Vec<_> = named.service.resource_types_of(named.action).collect();
    if types.is_empty() {
        // The reference leaves out the resource types of some actions that do take an ARN, but lists take none.
        let is_sure = named.action.access_level == "List" || named.text == "ecr:GetAuthorizationToken";
        return is_sure.then(|| diagnostic.help("it has no resource of its own, so give it a statement with `*`"));
    }
    let is_on = |name: &str| named.service.prefix == "s3" && types.iter().any(|ty| ty.name == name);
    let names_buckets = resources.iter().any(|resource| resource.contains(":s3:::"));
    if names_buckets && (is_on("object") || is_on("bucket")) {
        diagnostic.severity = Severity::Warning;
        return Some(diagnostic.help(if is_on("object") {
            "it acts on objects, so add the bucket's ARN with `/*` after it"
        } else {
            "it acts on a bucket, so add the bucket's ARN with nothing after it"
        }));
    }
    Some(diagnostic.note(format!("it takes {}", listed(types.iter().flat_map(|ty| &ty.forms), "or"))))
}

fn without_the_key(named: &Named, condition: &Condition) -> Option<Diagnostic> {
    let key = condition.key.as_str()?;
    let (prefix, name) = key.split_once(':')?;
    if !Operator::parse(condition.operator.as_str()?).needs_its_key() {
        return None;
    }
    let is_own = prefix.eq_ignore_ascii_case(named.service.prefix);
    let is_resource_tag =
        name.to_lowercase().starts_with("resourcetag/") && (is_own || prefix.eq_ignore_ascii_case("aws"));
    let (known, _) = key_named(key).unwrap_or_default();
    if named.service.keys_of(named.action).any(|own| own.name.eq_ignore_ascii_case(known)) {
        return None;
    }
    let is_of_service = is_own && !GLOBAL_KEYS.iter().any(|(global, _)| *global == known);
    let (severity, reason) = if is_resource_tag && !named.has_resource_types() {
        let severity = if named.action.access_level == "List" { Severity::Warning } else { Severity::Hint };
        (severity, "it acts on no resource that could have tags")
    } else if is_of_service && !known.is_empty() && !is_resource_tag && named.service.prefix == "s3" {
        (Severity::Hint, "its requests do not have that key")
    } else {
        return None;
    };
    let message = format!("`{}` never meets the condition on `{key}`: {reason}", named.text);
    let diagnostic = Diagnostic::new(severity, named.written.origin, message);
    Some(diagnostic.related(condition.key.origin, "the condition").help("give it a statement of its own"))
}

/// One list of actions is often given to several statements, so that each action applies in one of them.
fn is_covered_elsewhere(finder: &Finder, policy: &Policy, statement: &Statement, named: &Named) -> bool {
    let others = policy.document.statements.iter().filter(|other| !std::ptr::eq(*other, statement));
    others.filter(|other| other.effect == statement.effect).any(|other| {
        other.listed_actions().iter().any(|action| action.as_str().is_some_and(|text| may_overlap(text, named.text)))
            && patterns(finder, other).iter().any(|resource| named.may_apply_to(resource))
            && other.conditions.iter().all(|condition| without_the_key(named, condition).is_none())
    })
}

fn federated_without_its_action(statement: &Statement) -> Option<Diagnostic> {
    let principals = statement.listed_principals();
    if principals.is_empty() || principals.iter().any(|principal| principal.kind.as_str() != Some("Federated")) {
        return None;
    }
    let actions = statement.listed_actions();
    if actions.iter().any(|action| action.as_str().is_none_or(|text| may_overlap(text, "sts:AssumeRoleWith*"))) {
        return None;
    }
    let action = actions.iter().find(|action| action.as_str() == Some("sts:AssumeRole"))?;
    let diagnostic = Diagnostic::warning(action.origin, "a federated principal never calls `sts:AssumeRole`");
    Some(diagnostic.help("use `sts:AssumeRoleWithWebIdentity` or `sts:AssumeRoleWithSAML`"))
}
