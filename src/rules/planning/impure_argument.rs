use crate::address::Mode;
use crate::analysis::{ResourceInstance, ResourceInstanceId};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::model::{BodyValue, Existence};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::CONVENTIONS;
use crate::syntax::ExprKind;
use crate::value::{Source, Value};

pub static RULE: Rule = Rule {
    code: Code::new("impure-argument", Severity::Warning),
    summary: "`timestamp()` or `uuid()` that reaches a resource's argument",
    page: "The argument gets a new value in every run, so the plan is never empty. That is left alone where it
is the point: in `triggers`, `triggers_replace` and `keepers`, in a resource that
`replace_triggered_by` names, and under `ignore_changes`.

The fix ignores later changes of the argument. A `time_static` or `random_uuid` resource is often
the better way.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              tags = { Created = timestamp() }
            }
        "#,
        right: r#"
            resource "time_static" "created" {}
            resource "aws_s3_bucket" "logs" {
              tags = { Created = time_static.created.rfc3339 }
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let is_trigger = |id: ResourceInstanceId| {
        context.run.resources.iter().flat_map(|other| &other.triggers).any(|trigger| trigger.instances.contains(&id))
    };
    for (id, resource) in context
        .run
        .resources_with_ids()
        .filter(|(_, resource)| resource.name.mode == Mode::Managed && resource.existence != Existence::Absent)
    {
        let is_meant = |name: &str| {
            let is_write_only = resource
                .block_schema()
                .and_then(|schema| schema.attribute(name))
                .is_some_and(|attribute| attribute.write_only);
            name.contains("trigger")
                || CONVENTIONS.replacement_triggers.contains(name)
                || is_write_only
                || resource.declaration().lifecycle.ignore_changes.touches(name)
                || is_trigger(id)
        };
        let arguments = resource.body.arguments.iter().filter_map(|argument| {
            Some((argument.name(), argument.attribute.value.span, impure_source(&argument.value)?))
        });
        let blocks = resource
            .body
            .blocks
            .iter()
            .filter(|block| block.existence != Existence::Absent)
            .filter_map(|block| Some((&block.name, block.header, within(&block.body)?)));
        for (name, place, source) in arguments.chain(blocks).filter(|(name, ..)| !is_meant(name)) {
            let replaces =
                resource.block_schema().and_then(|schema| schema.facts(name)?.forces_replacement) == Some(true);
            let message = format!(
                "`{}` reaches `{name}` of `{}`, which is {} by every apply",
                source.name,
                resource.name,
                if replaces { "replaced" } else { "changed" }
            );
            let diagnostic = Diagnostic::warning(source.span, message)
                .related(place, "the argument")
                .help("keep the first value in a `time_static` or `random_uuid` resource");
            found.push(diagnostic.fix(
                FixKind::Choice,
                format!("Ignore later changes of `{name}`"),
                ignoring(context, resource, name),
            ));
        }
    }
}

fn impure_source(value: &Value) -> Option<&Source> {
    value.find_unknown(|unknown| unknown.is_impure() && unknown.is_after_apply())?.source.as_deref()
}

fn within(body: &BodyValue) -> Option<&Source> {
    let nested = || {
        body.blocks.iter().filter(|block| block.existence != Existence::Absent).find_map(|block| within(&block.body))
    };
    body.arguments.iter().find_map(|argument| impure_source(&argument.value)).or_else(nested)
}

fn ignoring(context: &Context, resource: &ResourceInstance, name: &str) -> Option<Edit> {
    let body = &resource.body.block.body;
    let Some(lifecycle) = body.blocks_named("lifecycle").next() else {
        return context.add_item(body.span, &format!("\nlifecycle {{\n  ignore_changes = [{name}]\n}}"));
    };
    match lifecycle.body.attribute("ignore_changes").map(|list| (&list.value.kind, list.value.span)) {
        Some((ExprKind::Tuple(items), span)) => {
            Some(items.last().map_or(Edit::replace(span, format!("[{name}]")), |last| {
                Edit::replace(last.span.after(), format!(", {name}"))
            }))
        }
        _ => context.add_item(lifecycle.body.span, &format!("ignore_changes = [{name}]")),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn through_a_local() {
        check_fix(
            &RULE,
            r#"
            locals { release = "r-${formatdate("YYYY", timestamp())}" }
            #                                          ^ warning: reaches `prefix` of `random_pet.a`
            resource "random_pet" "a" {
              prefix = local.release
            }
            "#,
            r#"
            locals { release = "r-${formatdate("YYYY", timestamp())}" }
            resource "random_pet" "a" {
              prefix = local.release

              lifecycle {
                ignore_changes = [prefix]
              }
            }
            "#,
        );
    }

    #[test]
    fn where_it_is_the_point() {
        check(
            &RULE,
            r#"
            resource "random_pet" "a" {
              keepers = { at = timestamp() }
              prefix  = uuid()
              lifecycle { ignore_changes = [prefix] }
            }
            resource "terraform_data" "b" { input = random_pet.a.prefix }
            "#,
        );
    }
}
