use crate::address::WrittenPath;
use crate::config::Resource;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::model::inner_schema;
use crate::rules::support::versions::no_such_attribute;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{BlockSchema, Declaration, SelectedSchema, VersionFit};
use crate::syntax::Span;
use crate::value::PathStep;

pub static RULE: Rule = Rule {
    code: Code::new("ignore-changes", Severity::Error),
    summary: "An `ignore_changes` entry that is misspelt or does nothing",
    page: "Only configured arguments can be ignored: the provider alone decides a computed attribute, so there
is nothing to compare it with. Removing such an entry is safe; where the attribute has a
configurable twin, that may be what was meant.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              lifecycle {
                ignore_changes = [tagz]
              }
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {
              lifecycle {
                ignore_changes = [tags]
              }
            }
        "#,
    }),
    checks: &[Check::Module(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for resource in context.module().managed_resources() {
        for path in &resource.lifecycle.ignore_changes.paths {
            found.extend(check_entry(context, resource, path));
        }
    }
}

fn check_entry(context: &Context, resource: &Resource, path: &WrittenPath) -> Option<Diagnostic> {
    let (schema, selected) = context.schema_of(resource)?;
    if selected.fit == VersionFit::Borrowed {
        return None;
    }
    let start = path.spans[0];
    let entry = context.with_exprs_around(start, |exprs| exprs.get(1).map(|entry| entry.span)).unwrap_or(start);
    let mut names = Vec::new();
    for (step, span) in path.steps.iter().zip(&path.spans) {
        if let PathStep::Key(name) = step {
            names.push((name.as_str(), *span));
        }
    }
    check_names(context, &selected, &resource.name.ty, &schema.block, &names, entry)
}

/// Follows the `names` of an `entry` down from the block `owner`, whose schema is `schema`.
fn check_names(
    context: &Context,
    selected: &SelectedSchema,
    owner: &str,
    schema: &BlockSchema,
    names: &[(&str, Span)],
    entry: Span,
) -> Option<Diagnostic> {
    let (&(name, span), rest) = names.split_first()?;
    match (schema.attribute(name), schema.block(name)) {
        (Some(attribute), _) if attribute.is_configurable() => None,
        (Some(attribute), _) => {
            let mut diagnostic =
                Diagnostic::warning(span, format!("`{name}` is decided by the provider, so ignoring it does nothing"));
            if let Some(twin) = context.knowledge.configured_twin(owner, schema, name) {
                diagnostic = diagnostic.help(format!("it is made from `{twin}`")).fix(
                    FixKind::Choice,
                    format!("Ignore `{twin}` instead"),
                    [Edit::replace(span, twin.as_str())],
                );
            }
            let diagnostic = diagnostic.fix(FixKind::Safe, "Remove the entry", context.remove_item(entry));
            Some(
                diagnostic
                    .grade_by_alternatives(&attribute.versions, Declaration::is_configurable)
                    .grade_by_schema(selected),
            )
        }
        (_, Some(nested)) if nested.nesting == crate::schema::Nesting::Map => None,
        (_, Some(_)) => check_names(context, selected, name, &inner_schema(schema, name)?.1, rest, entry),
        _ => no_such_attribute(selected, schema, owner, name, span),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn computed_and_misspelt() {
        check_fix(
            &RULE,
            r#"
            resource "random_id" "a" {
              lifecycle { ignore_changes = [byte_length, hex, prefxi, keepers["a"]] }
            #                                            ^ warning: does nothing
            #                                                 ^ warning: did you mean `prefix`
            }
            "#,
            r#"
            resource "random_id" "a" {
              lifecycle { ignore_changes = [byte_length, prefxi, keepers["a"]] }
            }
            "#,
        );
    }
}
