use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, closest, is_typo, listed, placeholder};
use crate::rules::support::bodies::WrittenBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::value::Type;

pub static RULE: Rule = Rule {
    code: Code::new("missing-argument", Severity::Error),
    summary: "A required argument or input that is not given",
    page: "The language, the provider's schema or the called module needs it.

The fix adds each missing argument with an empty value of its type, for you to fill in.",
    example: Some(Example {
        wrong: r#"
            resource "random_id" "suffix" {}
        "#,
        right: r#"
            resource "random_id" "suffix" {
              byte_length = 4
            }
        "#,
    }),
    checks: &[Check::Body(check)],
};

fn check(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    let language = written
        .spec
        .arguments
        .iter()
        .filter(|argument| argument.required)
        .map(|argument| (argument.name, &Type::Dynamic));
    let inputs = written
        .child_module
        .into_iter()
        .flat_map(|child_module| &child_module.variables)
        .filter(|(_, variable)| variable.is_required());
    found.extend(missing(
        context,
        written,
        language.chain(inputs.map(|(name, variable)| (name.as_str(), &variable.ty))),
    ));
    // A provider may take its arguments from the environment.
    if let Some((schema, _)) = written.schema
        && written.spec.name != "provider"
    {
        let required = |always: bool| {
            let attributes = schema.attributes.iter();
            let picked =
                attributes.filter(move |attribute| attribute.required && attribute.is_always_required() == always);
            picked.map(|attribute| (attribute.name.as_str(), &attribute.ty))
        };
        let in_some_versions = || {
            let diagnostic = missing(context, written, required(false))?;
            Some(diagnostic.at_most(Severity::Hint).note("another version, which may be the one in use, does not"))
        };
        let diagnostic = missing(context, written, required(true)).or_else(in_some_versions);
        found.extend(diagnostic.and_then(|diagnostic| written.grade_by_schema(diagnostic)));
    }
}

fn missing<'a>(
    context: &Context,
    written: &WrittenBody,
    required: impl Iterator<Item = (&'a str, &'a Type)>,
) -> Option<Diagnostic> {
    let is_declared = |name: &str| {
        written.schema.is_some_and(|(schema, _)| schema.attribute(name).is_some())
            || written.child_module.is_some_and(|child_module| child_module.variables.contains_key(name))
    };
    // A misspelling is reported as such, with its fix, unless it might be a name of an unknown version.
    let is_misspelling = |given: &str, name: &str| match written.schema {
        Some((_, selected)) if selected.may_lack_names => is_typo(given, name),
        Some(_) => closest(given, [name]).is_some(),
        None => written.child_module.is_some() && closest(given, [name]).is_some(),
    };
    let is_misspelt = |name: &str| {
        written.own_arguments().any(|given| !is_declared(&given.name.text) && is_misspelling(&given.name.text, name))
    };
    let absent: Vec<_> = required.filter(|(name, _)| !written.has(name) && !is_misspelt(name)).collect();
    if absent.is_empty() || written.body.damaged {
        return None;
    }
    let lines: Vec<String> = absent.iter().map(|(name, ty)| format!("{name} = {}", placeholder(ty))).collect();
    let message = format!("`{}` needs {}", written.name, listed(absent.iter().map(|(name, _)| name), "and"));
    Some(Diagnostic::error(written.header, message).fix(
        FixKind::Choice,
        "Add what is missing",
        context.add_item(written.body.span, &lines.join("\n")),
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn of_a_resource() {
        check_fix(
            &RULE,
            r#"
            resource "random_password" "a" {}
            #^ warning: needs `length`
            "#,
            r#"
            resource "random_password" "a" {
              length = 0
            }
            "#,
        );
    }

    #[test]
    fn of_a_module_and_of_the_language() {
        check(
            &RULE,
            r#"
            module "a" { source = "./a" }
            #^ error: needs `name`
            output "b" {}
            #^ error: needs `value`
            #- a/main.tf
            variable "name" { type = string }
            variable "size" { default = 1 }
            "#,
        );
    }
}
