use std::cell::LazyCell;

use super::spelling::listed;
use super::{Check, Context, Diagnostic, Edit, FixKind, Rule};
use crate::analysis::{Existence, Import, ResourceInstance};
use crate::schema::Fit;
use crate::syntax::{Span, quote};
use crate::value::{Unknown, Value};

pub static RULE: Rule = Rule {
    code: "import-id",
    summary: "An import ID or identity that cannot work",
    page: "The ID must be known when Terraform plans, and have one of the forms that the [knowledge
files](knowledge.md) list for the type. An `identity` must fit the type's identity schema.

The fix builds the ID from the resource's own arguments.",
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let targets = LazyCell::new(|| context.run.by_address());
    for import in context.run.imports.iter().filter(|import| import.existence == Existence::Certain) {
        let place =
            |name: &str| import.block.body.attribute(name).map(|attribute| attribute.value.span).unwrap_or_default();
        let target = import.to.as_ref().and_then(|to| targets.nearest(to));
        let of_id = import
            .id
            .as_ref()
            .and_then(|id| unusable(id, place("id")).or_else(|| malformed(context, import, target?, id, place("id"))));
        let of_identity = import.identity.as_ref().and_then(|identity| {
            unusable(identity, place("identity")).or_else(|| unfit(target?, identity, place("identity")))
        });
        found.extend(of_id.into_iter().chain(of_identity).map(|diagnostic| context.under_run(diagnostic, 0)));
    }
}

fn unusable(value: &Value, place: Span) -> Option<Diagnostic> {
    if let Some(unknown) = value.find_unknown(Unknown::is_after_apply) {
        let source = unknown.source_name().map_or("a value".into(), |name| format!("`{name}`"));
        return Some(
            Diagnostic::warning(place, format!("this depends on {source}, which is known only after apply"))
                .note("a first plan fails here"),
        );
    }
    let fault = if value.is_sensitive() && value.marks_are_certain() {
        "sensitive"
    } else {
        value.as_str().filter(|id| id.is_empty()).map(|_| "empty")?
    };
    Some(Diagnostic::warning(place, format!("what identifies an import cannot be {fault}")))
}

fn malformed(
    context: &Context,
    import: &Import,
    target: &ResourceInstance,
    id: &Value,
    place: Span,
) -> Option<Diagnostic> {
    let (forms, text) = (context.knowledge.import_forms(&target.name.ty), id.as_str()?);
    if forms.is_empty() || forms.iter().any(|form| form.accepts(text)) {
        return None;
    }
    let diagnostic =
        Diagnostic::warning(place, format!("{} is not an import ID of `{}`", id.one_line(120), target.name.ty));
    let argument = |name: &str| {
        target
            .body
            .get(name)
            .filter(|value| value.marks.is_empty())?
            .convert(&crate::value::Type::String)
            .ok()?
            .as_str()
            .map(str::to_owned)
    };
    let is_single = import.block.body.attribute("for_each").is_none() && import.to.as_ref() == Some(&target.address);
    let built = forms
        .iter()
        .find_map(|form| form.fill(str::to_owned, argument).filter(|built| form.accepts(built)))
        .filter(|_| is_single);
    let diagnostic =
        diagnostic.help(format!("it has the form {}", listed(forms.iter().map(|form| form.shape()), "or")));
    Some(diagnostic.fix(
        FixKind::Unsafe,
        "Build the ID from the resource's arguments",
        built.map(|built| Edit::replace(place, quote(&built))),
    ))
}

fn unfit(target: &ResourceInstance, identity: &Value, place: Span) -> Option<Diagnostic> {
    let (selected, ty) = (target.provider.as_ref().filter(|selected| selected.fit != Fit::Borrowed)?, &target.name.ty);
    let Some(attributes) = &target.schema.as_ref()?.identity else {
        return Some(
            Diagnostic::error(place, format!("`{ty}` has no identity, and is imported by `id`"))
                .by_schema(selected, selected.fit),
        );
    };
    let entries = identity.entries()?;
    let absent: Vec<&str> = attributes
        .iter()
        .filter(|attribute| attribute.required && identity.get(&attribute.name).is_none_or(Value::is_null))
        .map(|attribute| attribute.name.as_str())
        .collect();
    let stranger = entries.iter().find(|entry| attributes.iter().all(|attribute| attribute.name != entry.key));
    let mistyped = || {
        attributes
            .iter()
            .find_map(|attribute| Some((&attribute.name, identity.get(&attribute.name)?.convert(&attribute.ty).err()?)))
    };
    let diagnostic = match (stranger, absent.as_slice()) {
        (Some(entry), _) => {
            let span = Some(entry.key_origin).filter(|origin| place.contains(*origin)).unwrap_or(place);
            let message = format!("the identity of `{ty}` has no `{}`", entry.key);
            let diagnostic = Diagnostic::error(span, message)
                .note(format!("it has {}", listed(attributes.iter().map(|attribute| &attribute.name), "and")));
            match absent[..] {
                [meant] => diagnostic.meaning(entry.key_origin, meant, meant),
                _ => diagnostic.suggesting(
                    entry.key_origin,
                    &entry.key,
                    attributes.iter().map(|attribute| &attribute.name),
                ),
            }
        }
        (None, []) => {
            mistyped().map(|(name, error)| Diagnostic::error(place, format!("this does not fit `{name}`: {error}")))?
        }
        (None, _) => Diagnostic::error(place, format!("the identity of `{ty}` needs {}", listed(&absent, "and"))),
    };
    Some(diagnostic.by_schema(selected, selected.fit))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn is_built_from_the_arguments() {
        check_fix(
            &RULE,
            r#"
            resource "aws_iam_role_policy_attachment" "a" {
              role       = "app"
              policy_arn = "arn:aws:iam::aws:policy/ReadOnly"
            }
            import {
              to = aws_iam_role_policy_attachment.a
              id = "app,arn:aws:iam::aws:policy/ReadOnly"
            #      ^ warning: `ROLE/POLICY_ARN`
            }
            "#,
            r#"id = "app/arn:aws:iam::aws:policy/ReadOnly""#,
        );
    }

    #[test]
    fn an_identity_and_an_unknown_id() {
        check(
            &RULE,
            r#"
            resource "aws_s3_bucket" "a" {}
            resource "terraform_data" "a" {}
            resource "terraform_data" "b" {}
            import {
              to       = aws_s3_bucket.a
              identity = { name = "logs" }
            #              ^ warning: did you mean `bucket`
            }
            import {
              to = terraform_data.b
              id = terraform_data.a.id
            #      ^ warning: known only after apply
            }
            "#,
        );
    }
}
