use crate::address::{Address, InstanceKey, WrittenPath, as_expression, list_items};
use crate::config::language::{ConstantType, Kind};
use crate::config::{ProviderRef, Requirement, Variable};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, listed};
use crate::eval::{constant, type_constraint};
use crate::rules::support::bodies::WrittenBody;
use crate::rules::support::constants::{checked_constant, first_call};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::Constraint;
use crate::syntax::{Attribute, Expr, ExprKind};
use crate::value::Type;

pub static RULE: Rule = Rule {
    code: Code::new("invalid-meta-argument", Severity::Error),
    summary: "A value that one of the language's own arguments cannot take",
    page: "Types, defaults, flags, keywords, addresses and version constraints are read before anything is
evaluated, so each has a fixed form. A type in quotes, as Terraform 0.11 had it, gets a safe fix.",
    example: Some(Example {
        wrong: r#"
            variable "name" {
              type = "string"
            }
        "#,
        right: r#"
            variable "name" {
              type = string
            }
        "#,
    }),
    checks: &[Check::Body(in_body), Check::Module(in_declarations)],
};

fn in_body(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    // Old releases took much that is refused today.
    let gravest = if context.module().needs_old_terraform() { Severity::Hint } else { Severity::Error };
    for attribute in
        written.body.attributes.iter().filter(|attribute| !matches!(attribute.value.kind, ExprKind::Invalid))
    {
        let mistake = written
            .spec
            .argument(&attribute.name.text)
            .and_then(|spec| setting(attribute, spec.kind, written.body.json));
        found.extend(mistake.map(|mistake| mistake.at_most(gravest)));
    }
}

fn in_declarations(context: &Context, found: &mut Vec<Diagnostic>) {
    found.extend(context.module().variables.values().filter_map(default));
    found.extend(context.module().requirements.values().filter_map(required_provider));
}

fn setting(attribute: &Attribute, kind: Kind, is_json: bool) -> Option<Diagnostic> {
    let name = &attribute.name.text;
    let value = &attribute.value;
    let invalid = |form: &str| Some(Diagnostic::error(value.span, format!("`{name}` must be {form}")));
    let word = |expr: &Expr| match &as_expression(expr).kind {
        ExprKind::Reference(reference) if reference.steps.is_empty() => Some(reference.root.text.clone()),
        _ => None,
    };
    let is_list = matches!(value.kind, ExprKind::Tuple(_));
    match kind {
        Kind::Constant(ty) => constant_setting(attribute, ty),
        Kind::Type => declared_type(value, is_json),
        Kind::Keyword([]) if word(value).is_none() => invalid("a plain name"),
        Kind::Keyword(words @ [_, ..]) if word(value).is_none_or(|word| !words.contains(&word.as_str())) => {
            invalid(&listed(words, "or"))
        }
        Kind::References
            if !is_list
                || list_items(value).any(|item| !matches!(item.kind, ExprKind::Reference(_) | ExprKind::Invalid)) =>
        {
            invalid("a list of references, written out")
        }
        Kind::AttributePaths
            if is_list && list_items(value).any(|item| WrittenPath::parse(&item).is_none())
                || !is_list && word(value).as_deref() != Some("all") =>
        {
            invalid("`all` or a list of the resource's own attributes")
        }
        Kind::Address if Address::parse(&as_expression(value), |_| Some(InstanceKey::Index(0))).is_none() => {
            invalid("the address of a resource or a module")
        }
        Kind::Provider if ProviderRef::parse(value).is_none_or(|provider| !is_provider_name(&provider.name)) => {
            invalid("a provider's name, with an alias or without: `aws.west`")
        }
        Kind::ProviderMap if !matches!(value.kind, ExprKind::Object(_)) => invalid("a map of providers, written out"),
        _ => None,
    }
}

fn is_provider_name(name: &str) -> bool {
    !name.is_empty() && !name.contains('_') && !name.contains("--") && name == name.to_lowercase()
}

fn constant_setting(attribute: &Attribute, ty: ConstantType) -> Option<Diagnostic> {
    let name = &attribute.name.text;
    let expr = &attribute.value;
    // Most are descriptions.
    if matches!(expr.kind, ExprKind::String(_)) && ty != ConstantType::Flag && !name.ends_with("version") {
        return None;
    }
    let (value, eval_errors) = checked_constant(expr);
    if let Some(eval_error) = eval_errors.first() {
        return Some(Diagnostic::error(eval_error.span, eval_error.kind.to_string()));
    }
    if let Some(call) = first_call(expr) {
        return Some(Diagnostic::error(call, format!("`{name}` cannot call a function")));
    }
    let wanted = match ty {
        ConstantType::Text => Type::String,
        ConstantType::Flag => Type::Bool,
        ConstantType::Anything => Type::Dynamic,
    };
    let message = match value.convert(&wanted) {
        Err(error) => format!("this does not fit `{name}`: {error}"),
        Ok(text) if name.ends_with("version") => Constraint::parse(text.as_str()?).err()?,
        _ => return None,
    };
    Some(Diagnostic::error(expr.span, message))
}

fn declared_type(expr: &Expr, is_json: bool) -> Option<Diagnostic> {
    let unquoted = as_expression(expr);
    let is_bare =
        matches!(&unquoted.kind, ExprKind::Reference(word) if matches!(word.root.text.as_str(), "list" | "map"));
    if let (ExprKind::String(text), false) = (&expr.kind, is_json) {
        let meant = if is_bare { format!("{text}(any)") } else { text.to_string() };
        let fix = (is_bare || type_constraint(&unquoted).1.is_empty()).then(|| Edit::replace(expr.span, meant));
        return Some(Diagnostic::error(expr.span, "a type is written without quotes").fix(
            FixKind::Safe,
            "Remove the quotes",
            fix,
        ));
    }
    if is_bare {
        return None;
    }
    let eval_error = type_constraint(&unquoted).1.into_iter().next()?;
    Some(Diagnostic::error(eval_error.span, eval_error.kind.to_string()))
}

fn default(variable: &Variable) -> Option<Diagnostic> {
    let default = variable.default.as_ref()?;
    let span = variable.block.body.attribute("default")?.value.span;
    match default.clone().marked(variable.marks).conform(&variable.ty) {
        Err(error) => {
            let place = Some(error.found.origin).filter(|origin| span.contains(*origin)).unwrap_or(span);
            Some(
                Diagnostic::error(place, format!("the default does not fit the variable's type: {error}"))
                    .hide_if_sensitive(&error.found),
            )
        }
        Ok(value) => (value.is_null() && !variable.nullable)
            .then(|| Diagnostic::error(span, "the default cannot be null when `nullable` is false")),
    }
}

fn required_provider(requirement: &Requirement) -> Option<Diagnostic> {
    let entry = &requirement.entry;
    if let ExprKind::Object(items) = &entry.value.kind {
        const KEYS: [&str; 3] = ["source", "version", "configuration_aliases"];
        let is_text =
            |item: &&crate::syntax::ObjectItem| matches!(item.value.kind, ExprKind::String(_) | ExprKind::Invalid);
        let mut texts = items.iter().filter(|item| item.is_named("source") || item.is_named("version"));
        if let Some(item) = texts.find(|item| !is_text(item)) {
            return Some(Diagnostic::error(item.value.span, "this must be a string, written out"));
        }
        let unknown = items.iter().find_map(|item| {
            constant(&item.key)
                .0
                .as_text()
                .cloned()
                .filter(|key| !KEYS.contains(&key.as_str()))
                .map(|key| (key, item.key.span))
        });
        if let Some((key, span)) = unknown {
            return Some(
                Diagnostic::error(span, format!("a required provider has only {}", listed(KEYS, "and")))
                    .suggest_closest(span, &key, KEYS),
            );
        }
    }
    let message = match source_mistake(requirement.source.as_str()) {
        Some(mistake) => mistake.to_owned(),
        None => Constraint::parse(requirement.version.as_ref()?).err()?,
    };
    Some(Diagnostic::error(entry.value.span, message))
}

fn source_mistake(source: &str) -> Option<&'static str> {
    let is_word = |word: &str| {
        let has_only_letters = word.split('-').all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric));
        has_only_letters || !word.is_ascii()
    };
    let is_host = |host: &str| {
        let (name, port) = host.split_once(':').unwrap_or((host, "443"));
        !name.is_empty() && !name.contains(['_', ' ']) && port.parse::<u16>().is_ok()
    };
    match source.split('/').collect::<Vec<_>>()[..] {
        [_, _, _, _, ..] | [_] => {
            Some("a provider's source is written `namespace/name`, with a host in front or without")
        }
        [.., name] if name.starts_with("terraform-") => {
            Some("a provider's source is written `namespace/name`, without `terraform-provider-`")
        }
        // A dash stands for the namespace of a provider from before there were any.
        [.., namespace, name] if !is_word(name) || !is_word(namespace) && namespace != "-" => {
            Some("a provider's namespace and name have only letters, digits, and single dashes between them")
        }
        [host, _, _] if !is_host(host) => Some("a provider's source starts with a host's name, with a port or without"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_providers_source_is_an_address() {
        for wrong in ["a/b/c/d", "hashi_corp/aws", "a/b.c", "a/-b", "a b/c", "x_y.io/a/b", "x.io:99999/a/b", "/aws"] {
            assert!(super::source_mistake(wrong).is_some(), "{wrong}");
        }
        for right in ["hashicorp/google-beta", "-/aws", "localhost:8443/a/b", "ä/b"] {
            assert_eq!(super::source_mistake(right), None, "{right}");
        }
    }

    #[test]
    fn a_quoted_type() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = "list" }
            #                     ^ error: without quotes
            "#,
            r#"
            variable "a" { type = list(any) }
            "#,
        );
    }

    #[test]
    fn a_provider_may_be_called_null() {
        check(&RULE, r#"resource "null_resource" "a" { provider = null }"#);
    }

    #[test]
    fn required_providers() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers {
                a = { source = 1 }
            #                  ^ error: must be a string
                b = { sorce = "acme/b" }
            #         ^ error: did you mean `source`
              }
            }
            "#,
        );
    }

    #[test]
    fn defaults_and_flags() {
        check(
            &RULE,
            r#"
            variable "a" {
              type      = map(number)
              default   = { x = "many" }
            #                   ^ error: a number is needed
              sensitive = "very"
            #             ^ error: does not fit `sensitive`
            }
            variable "b" { default = var.a }
            #                        ^ error: only a constant
            output "c" {
              value      = 1
              depends_on = var.a
            #              ^ error: a list of references
            }
            "#,
        );
    }
}
