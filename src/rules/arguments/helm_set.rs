use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::policy::{ANY, with_holes};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Span, quote};
use crate::value::Value;

pub static RULE: Rule = Rule {
    code: Code::new("helm-set", Severity::Warning),
    summary: "A name or a value in Helm's `set` that Helm takes apart",
    page: r#"The provider joins each entry into `NAME=VALUE` and has Helm parse that as it does `--set`. A comma then ends
the value, a `{` starts a list, and each dot in the name starts a nested key. The release fails, or gets other
values than were meant. A backslash before the character keeps it, and is written `\\` in a string.
`values = [yamlencode({…})]` needs no escapes at all."#,
    example: Some(Example {
        wrong: r#"
            resource "helm_release" "proxy" {
              name  = "proxy"
              chart = "proxy"
              set   = [{ name = "trusted", value = "192.0.2.0/24,198.51.100.0/24" }]
            }
        "#,
        right: r#"
            resource "helm_release" "proxy" {
              name  = "proxy"
              chart = "proxy"
              set   = [{ name = "trusted", value = "192.0.2.0/24\\,198.51.100.0/24" }]
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

// The sources are `pkg/strvals/parser.go` of Helm, and `getValue` in the provider's source (2026-05-21).
const ARGUMENTS: [&str; 3] = ["set", "set_sensitive", "set_list"];

/// What is wrong, and the text with its escapes.
type Fault = (&'static str, Option<String>);

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let is_helm = |resource: &&ResourceInstance| matches!(resource.name.ty.as_str(), "helm_release" | "helm_template");
    for resource in context.run.resources.iter().map(|resource| &**resource).filter(is_helm) {
        if resource.existence > context.least_sure(resource.module_instance) {
            continue;
        }
        for name in ARGUMENTS {
            // They are blocks before helm 3, and lists of objects from then on.
            let blocks = resource.body.blocks_named(name);
            for block in blocks.filter(|block| block.existence <= context.least_sure(resource.module_instance)) {
                check_entry(context, resource, block.header, &block.body.written().without_secrets(), found);
            }
            if let Some(argument) = resource.body.argument(name) {
                for entry in argument.value.without_secrets().children() {
                    check_entry(context, resource, argument.attribute.value.span, entry, found);
                }
            }
        }
    }
}

fn check_entry(
    context: &Context,
    resource: &ResourceInstance,
    place: Span,
    entry: &Value,
    found: &mut Vec<Diagnostic>,
) {
    let is_parsed = |ty: &Value| ty.is_null() || ty.as_str().is_some_and(|ty| ty != "literal");
    if !entry.get("type").is_none_or(is_parsed) {
        return;
    }
    let mut check = |value: &Value, fault_of: fn(&str) -> Option<Fault>| {
        let Some((fault, escaped)) = fault_of(&with_holes(value, |_| None)) else { return };
        let diagnostic = context.finding_at_origin(resource, place, value.origin, fault.to_owned());
        found.push(match escaped {
            Some(escaped) => offer_escapes(context, diagnostic, value, &escaped),
            None => diagnostic.help("pass it through `values`"),
        });
    };
    entry.get("name").into_iter().for_each(|name| check(name, fault_of_name));
    match entry.get("value") {
        Some(list) if list.items().is_some() => list.children().for_each(|element| check(element, fault_of_element)),
        Some(value) => check(value, fault_of_value),
        None => {}
    }
}

fn offer_escapes(context: &Context, diagnostic: Diagnostic, value: &Value, escaped: &str) -> Diagnostic {
    // Elsewhere the string may have other readers.
    let is_in_place = diagnostic.related.is_empty();
    let is_literal = value.as_str().is_some_and(|text| context.text(diagnostic.span) == quote(text));
    let edit = (is_in_place && is_literal).then(|| Edit::replace(diagnostic.span, quote(escaped)));
    diagnostic.help(r"write `\\` before each").fix(FixKind::Unsafe, "Escape them", edit)
}

/// The parts of `text` between the separators that have no backslash before them.
fn parts(text: &str, separator: char) -> Vec<&str> {
    let mut is_escaped = false;
    let parts = text.split(move |character| {
        let separates = character == separator && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        separates
    });
    parts.collect()
}

/// Kubernetes's keys such as `eks.amazonaws.com/role-arn` are the ones that have both a dot and a slash.
fn fault_of_name(name: &str) -> Option<Fault> {
    let parts = parts(name, '.');
    let holds_such_keys =
        |part: &&str| ["annotations", "labels", "nodeselector"].iter().any(|end| part.to_lowercase().ends_with(end));
    let (outer, key) = parts.split_at(parts.iter().position(holds_such_keys)? + 1);
    let is_cut = key.len() > 1 && key.iter().any(|part| part.contains('/'));
    let escaped = format!("{}.{}", outer.join("."), key.join("\\."));
    is_cut.then_some(("Helm makes a nested key of each dot in this annotation's or label's name", Some(escaped)))
}

fn fault_of_value(value: &str) -> Option<Fault> {
    if value.starts_with("{\"") || value.starts_with("{{") {
        return Some(("Helm takes a value that starts with `{` for a list", None));
    }
    // What starts with an unknown may be a list in braces.
    if value.starts_with('{') || value.starts_with(ANY) && value.ends_with([ANY, '}']) && value.contains('}') {
        return None;
    }
    let parts = parts(value, ',');
    let is_cut = parts.len() > 2 || parts.len() == 2 && !parts[1].is_empty();
    is_cut.then(|| {
        ("Helm ends this value at its first comma, and takes the rest for other keys", Some(parts.join("\\,")))
    })
}

fn fault_of_element(element: &str) -> Option<Fault> {
    let parts = parts(element, ',');
    (parts.len() > 1).then(|| ("Helm splits this element in two at each comma", Some(parts.join("\\,"))))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn commas_braces_and_dots() {
        check(
            &RULE,
            r#"
            variable "zone" { type = string }
            resource "helm_release" "a" {
              set = [
                { name = "a", value = "{x,y}" },
                { name = "b", value = "x\\,y" },
                { name = "c", value = "x,y", type = "literal" },
                { name = "d", value = "${var.zone},b" },
            #                         ^ warning: first comma
                { name = "e", value = jsonencode({ a = 1 }) },
            #                         ^ warning: for a list
                { name = "podLabels.app\\.kubernetes\\.io/name", value = "x" },
                { name = "podLabels.app.kubernetes.io/name", value = "x" },
            #            ^ warning: nested key
              ]
              set_list = [{ name = "f", value = ["x", "y,z"] }]
            #                                         ^ warning: splits
            }
            "#,
        );
    }

    #[test]
    fn a_block_of_helm_2() {
        let text = |value: &str| {
            format!(
                r#"
                terraform {{
                  required_providers {{ helm = "~> 2.0" }}
                }}
                resource "helm_release" "a" {{
                  set {{ value = {value}
                }}"#
            )
        };
        let marked = "\"a=b,c=d\" }\n                #               ^ warning: first comma";
        check_fix(&RULE, &text(marked), &text(r#""a=b\\,c=d" }"#));
    }
}
