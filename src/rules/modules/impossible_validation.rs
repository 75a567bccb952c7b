use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity, closest, is_typo, listed};
use crate::model::{Argument, BodyValue, Existence};
use crate::rules::support::validations::{conditions, lets_through, variable_behind, written_strings};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{Allowed, BlockSchema, VersionFit};

pub static RULE: Rule = Rule {
    code: Code::new("impossible-validation", Severity::Warning),
    summary: "A validation that allows only what the variable's argument refuses",
    page: "The variable goes unchanged to an argument with a fixed list of values, and its validation refuses every one
of them, so no caller can use the module. A single allowed value that is a misspelling of one of the argument's is
reported too. The validation is evaluated, so it may be written in any way.",
    example: Some(Example {
        wrong: r#"
            variable "class" {
              validation {
                condition     = contains(["standard", "infrequent_access"], var.class)
                error_message = "There is no such class."
              }
            }
            resource "aws_cloudwatch_log_group" "app" {
              log_group_class = var.class
            }
        "#,
        right: r#"
            variable "class" {
              validation {
                condition     = contains(["STANDARD", "INFREQUENT_ACCESS"], var.class)
                error_message = "There is no such class."
              }
            }
            resource "aws_cloudwatch_log_group" "app" {
              log_group_class = var.class
            }
        "#,
    }),
    checks: &[Check::Alone(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    if context.module().variables.values().all(|variable| conditions(variable).next().is_none()) {
        return;
    }
    for resource in context.managed_instances().filter(|resource| resource.existence != Existence::Absent) {
        if let Some(schema) = resource.block_schema() {
            resource.body.visit_with_schemas(schema, Existence::Certain, &mut |body, schema, existence| {
                if existence != Existence::Absent {
                    check_body(context, resource, body, schema, found);
                }
            });
        }
        for entry in context.knowledge.entries(&resource.name.ty, "allowed") {
            let allowed = entry.allowed();
            let name = entry.text("argument", &[]).unwrap_or_default();
            for argument in resource.bodies_at(entry.label()).iter().filter_map(|placed| placed.body.argument(&name)) {
                check_argument(context, resource, argument, &allowed, found);
            }
        }
    }
}

fn check_body(
    context: &Context,
    resource: &ResourceInstance,
    body: &BodyValue,
    schema: &BlockSchema,
    found: &mut Vec<Diagnostic>,
) {
    for argument in &body.arguments {
        if let Some(allowed) = schema.facts(argument.name()).and_then(|facts| facts.allowed.as_ref()) {
            check_argument(context, resource, argument, allowed, found);
        }
    }
}

fn check_argument(
    context: &Context,
    resource: &ResourceInstance,
    argument: &Argument,
    allowed: &Allowed,
    found: &mut Vec<Diagnostic>,
) -> Option<()> {
    let name = variable_behind(argument.value.as_unknown()?)?;
    let variable = context.module().variables.get(name)?;
    let first = conditions(variable).next()?;
    let verdict = |text: &str| lets_through(context.module(), &[name], text);
    let choices: Vec<&str> = allowed.choices().collect();
    let mut written = written_strings(variable);
    written.retain(|(text, _)| !text.is_empty() && verdict(text) == Some(true));
    let in_other_case = choices.iter().flat_map(|choice| [choice.to_lowercase(), choice.to_uppercase()]);
    let takes_other_case = || in_other_case.clone().any(|text| verdict(&text) != Some(false));
    let refuses_all = choices.iter().all(|choice| verdict(choice) == Some(false))
        && written.iter().all(|(text, _)| !allowed.accepts(text))
        && !(allowed.ignores_case && takes_other_case());
    let report = |place, message: String| {
        Diagnostic::warning(place, message)
            .note(format!("it takes {}", listed(&choices, "or")))
            .related(argument.attribute.value.span, "the variable is used here")
    };
    let target = format!("`{}` of `{}`", argument.name(), resource.name);
    // A newer provider may have added the very values that are allowed, unless they look like slips.
    let is_list_whole = resource
        .provider
        .as_ref()
        .is_some_and(|selected| selected.fit == VersionFit::Exact && !selected.may_lack_names);
    if refuses_all
        && (is_list_whole || takes_other_case() || written.iter().any(|(text, _)| closest(text, &choices).is_some()))
    {
        found.push(report(first.span, format!("this validation allows nothing that {target} takes")));
        return Some(());
    }
    for (text, place) in written.into_iter().filter(|(text, _)| !allowed.accepts(text)) {
        if let Some(meant) = choices.iter().find(|choice| is_typo(text, choice)) {
            let diagnostic = report(place, format!("this validation allows `{text}`, which {target} refuses"));
            found.push(diagnostic.suggest_quoted(place, meant));
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn all_values_or_one_misspelt() {
        check(
            &RULE,
            r#"
            variable "a" {
              validation { condition = can(regex("^[a-z]+$", var.a)) }
            #                          ^ warning: allows nothing that `log_group_class`
            }
            variable "b" {
              validation { condition = var.b == "STANDARD" || var.b == "INFREQUENT_ACESS" || var.b == "none" }
            #                                                          ^ warning: did you mean `INFREQUENT_ACCESS`
            }
            variable "c" {
              validation { condition = contains(["standard"], var.c) }
            }
            variable "d" {
              validation { condition = can(regex(var.c, var.d)) }
            }
            resource "aws_cloudwatch_log_group" "a" {
              for_each        = { a = var.a, b = var.b, c = upper(var.c), d = var.d }
              log_group_class = each.value
            }
            "#,
        );
    }
}
