//! What each kind of policy must hold, and what it may not.

use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::policy::{ANY, Arn, VERSION, WORD, may_overlap};
use crate::rules::policies::document::{Document, Element, Statement, counted_characters};
use crate::rules::policies::finder::{Attachment, Finder, Kind};
use crate::value::Value;

const OLD_VERSION: &str = "2008-10-17";

pub fn check(finder: &Finder, document: &Document, attachment: &Attachment, found: &mut Vec<Diagnostic>) {
    found.extend(wrong_version(finder, document, attachment));
    found.extend(too_large(document, attachment));
    let is_of_iam = matches!(attachment.kind, Kind::Identity | Kind::Trust);
    if is_of_iam {
        check_sids(document, attachment.kind, found);
        if document.statements.is_empty() && !document.is_open {
            found.push(Diagnostic::warning(attachment.place, "this policy has no statement, which IAM refuses"));
        }
    }
    let bucket = attachment.facts.get("bucket", &[("self", &attachment.own)]);
    for statement in &document.statements {
        // One finding is enough for a statement that is of another kind.
        found.extend(misplaced_element(statement, attachment).or_else(|| missing_element(statement, attachment)));
        for resource in statement.all_resources() {
            if attachment.kind == Kind::Identity || bucket.is_some() {
                let of_other_bucket = || other_bucket(finder, resource, bucket.as_ref()?);
                found.extend(no_arn(finder, resource).or_else(of_other_bucket));
            }
        }
    }
}

fn wrong_version(finder: &Finder, document: &Document, attachment: &Attachment) -> Option<Diagnostic> {
    let needs_newest = attachment.facts.flag("needs_version", &[]) == Some(true);
    let Some(version) = &document.version else {
        let message = format!("a managed policy needs `Version` to be `{VERSION}`");
        return (needs_newest && document.mistakes.is_empty()).then(|| Diagnostic::warning(document.place, message));
    };
    let text = version.as_str()?;
    // The services that are not IAM differ in what they take.
    let is_strict = matches!(attachment.kind, Kind::Identity | Kind::Trust) || attachment.facts.has("bucket");
    if text == VERSION || text == OLD_VERSION && !needs_newest || !is_strict {
        return None;
    }
    let diagnostic = Diagnostic::warning(version.origin, format!("`Version` cannot be `{text}`"))
        .note("it is the version of the policy language, not of this policy");
    Some(finder.context.suggest_in_place(diagnostic, text, VERSION))
}

fn too_large(document: &Document, attachment: &Attachment) -> Option<Diagnostic> {
    let most = usize::try_from(attachment.facts.get("max_size", &[])?.as_i64()?).ok()?;
    let certain = document.statements.iter().filter(|statement| statement.is_certain);
    let of_text = if attachment.text.is_secret() { 0 } else { counted_characters(attachment.text) };
    let size = of_text.max(certain.map(Statement::least_size).sum());
    let at_least = if attachment.text.is_known() { "" } else { "at least " };
    let message = format!("this policy has {at_least}{size} characters besides white space, and may have {most}");
    (size > most).then(|| Diagnostic::warning(attachment.place, message).help("split it into several policies"))
}

fn check_sids(document: &Document, kind: Kind, found: &mut Vec<Diagnostic>) {
    let mut seen = FxHashSet::default();
    for statement in &document.statements {
        let Some(sid) = &statement.sid else { continue };
        let Some(text) = sid.as_str().filter(|text| !text.is_empty()) else { continue };
        if kind == Kind::Identity && !text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let message = format!("the `Sid` `{text}` may have only letters and digits in an identity's policy");
            found.push(Diagnostic::warning(sid.origin, message));
        } else if statement.is_certain && !seen.insert(text) {
            found.push(Diagnostic::warning(sid.origin, format!("two statements have the `Sid` `{text}`")));
        }
    }
}

fn misplaced_element(statement: &Statement, attachment: &Attachment) -> Option<Diagnostic> {
    let principals = statement.principals.as_ref().filter(|element| element.is_certain);
    let resources = statement.resources.as_ref().filter(|element| element.is_certain);
    let (place, message) = match attachment.kind {
        Kind::Identity => (principals?.place, "an identity's policy cannot name a principal"),
        Kind::ServiceControl => (principals?.place, "a service control policy cannot name a principal"),
        Kind::Trust if let Some(resources) = resources => (resources.place, "a trust policy cannot name a resource"),
        Kind::Trust if let Some(negated) = principals.filter(|element| element.is_negated) => {
            (negated.place, "a trust policy cannot have `NotPrincipal`")
        }
        Kind::Trust => return misplaced_in_trust_policy(statement),
        Kind::Resource | Kind::Other => return None,
    };
    let help = match attachment.kind {
        Kind::Trust => {
            "a trust policy says only who may assume the role; what the role may do goes in a policy of its own"
        }
        _ => "principals belong in a trust policy or in a resource's policy",
    };
    Some(Diagnostic::warning(place, message).help(help))
}

fn misplaced_in_trust_policy(statement: &Statement) -> Option<Diagnostic> {
    let is_foreign = |text: &str| text.contains(':') && !may_overlap(text, "sts:*");
    if let Some(action) = statement.listed_actions().iter().find(|action| action.as_str().is_some_and(is_foreign)) {
        let message = format!("a trust policy takes only actions of `sts`, not `{}`", action.as_str()?);
        return Some(Diagnostic::warning(action.origin, message));
    }
    let [only] = statement.listed_principals() else { return None };
    let is_anyone = only.kind.as_str() == Some("*") && statement.has_effect("Allow");
    let message = "a trust policy cannot have the bare principal `*`";
    is_anyone.then(|| Diagnostic::warning(only.kind.origin, message).help("give it the type `AWS`"))
}

fn missing_element(statement: &Statement, attachment: &Attachment) -> Option<Diagnostic> {
    fn lacks<T>(element: &Option<Element<T>>) -> bool {
        element.as_ref().is_none_or(|element| element.values.is_empty())
    }
    let kind = attachment.kind;
    let missing = if statement.has_unknown_key || kind == Kind::Other {
        return None;
    } else if lacks(&statement.actions) {
        "action"
    } else if lacks(&statement.resources) && (kind == Kind::Identity || attachment.facts.has("bucket")) {
        "resource"
    } else if statement.principals.is_none() && matches!(kind, Kind::Trust | Kind::Resource) {
        "principal"
    } else {
        return None;
    };
    // Some services, such as SQS, may store such a statement, but none acts on it.
    let message = format!("this statement names no {missing}, so it is refused or has no effect");
    Some(Diagnostic::warning(statement.place, message))
}

fn no_arn(finder: &Finder, resource: &Value) -> Option<Diagnostic> {
    let pattern = finder.pattern(resource);
    let start = pattern.split(['*', ANY]).next()?;
    let may_be_arn = match pattern.strip_prefix(WORD) {
        Some(rest) => !rest.is_empty() && !rest.starts_with('/'),
        None => start.starts_with("arn:") || start != pattern && "arn:".starts_with(start),
    };
    let subject = resource.as_str().map_or("this".to_owned(), |text| format!("`{text}`"));
    (!may_be_arn).then(|| Diagnostic::warning(resource.origin, format!("{subject} is neither an ARN nor `*`")))
}

fn other_bucket(finder: &Finder, resource: &Value, bucket: &Value) -> Option<Diagnostic> {
    const MESSAGE: &str = "a bucket's policy can name only that bucket and its objects";
    // The name of a bucket of this run says more than the hole that stands for its attribute.
    let name_of = |value: &Value| {
        let named = finder.instances.behind(value).filter(|owner| owner.name.ty == "aws_s3_bucket");
        named?.body.get("bucket").filter(|name| !name.is_secret())?.as_text().cloned()
    };
    let own = name_of(bucket).or_else(|| bucket.without_secrets().as_text().cloned());
    let pattern = finder.pattern(resource);
    let is_other = match (Arn::parse(&pattern), own) {
        _ if pattern == "*" => true,
        (_, Some(own)) if let Some(named) = name_of(resource) => named != own,
        (Some(arn), Some(own))
            if arn.service == "s3" && arn.account.is_empty() && !arn.resource.starts_with("arn:") =>
        {
            !may_overlap(arn.resource.split('/').next()?, &own)
        }
        _ => false,
    };
    // An empty name is a placeholder's.
    (is_other && bucket.as_str() != Some("")).then(|| Diagnostic::warning(resource.origin, MESSAGE))
}
