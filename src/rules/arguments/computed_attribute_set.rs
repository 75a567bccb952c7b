use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::eval::free_references;
use crate::rules::support::bodies::WrittenBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::Declaration;
use crate::syntax::{Attribute, ExprKind};

pub static RULE: Rule = Rule {
    code: Code::new("computed-attribute-set", Severity::Error),
    summary: "A value for an attribute that only the provider decides",
    page: r#"Many computed attributes have a twin that can be set: `labels` for `effective_labels`, `tags` for
`tags_all`, `base_x` for `final_x`. The fix moves the value to the twin, or else removes it."#,
    example: Some(Example {
        wrong: r#"
            resource "google_storage_bucket" "logs" {
              name             = "logs"
              location         = "EU"
              effective_labels = { team = "video" }
            }
        "#,
        right: r#"
            resource "google_storage_bucket" "logs" {
              name     = "logs"
              location = "EU"
              labels   = { team = "video" }
            }
        "#,
    }),
    checks: &[Check::Body(check)],
};

fn check(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    found.extend(written.own_arguments().filter_map(|attribute| check_argument(context, written, attribute)));
}

fn check_argument(context: &Context, written: &WrittenBody, attribute: &Attribute) -> Option<Diagnostic> {
    let (schema, _) = written.schema?;
    let name = &attribute.name;
    let declared = schema.attribute(&name.text)?;
    if !declared.computed || matches!(attribute.value.kind, ExprKind::Null) {
        return None;
    }
    let twin = context.knowledge.configured_twin(written.resource_type.unwrap_or_default(), schema, &name.text);
    // The old SDK has to declare some attributes optional which it always overwrites. Their twins tell them.
    if declared.optional && twin.is_none() {
        return None;
    }
    let mut diagnostic =
        Diagnostic::error(name.span, format!("`{}` is decided by the provider, and cannot be set", name.text));
    if declared.optional {
        diagnostic = diagnostic.at_most(Severity::Warning);
    } else {
        if !free_references(&attribute.value).is_empty() {
            diagnostic = diagnostic.at_most(Severity::Warning).note("it fails unless the value is null");
        }
        diagnostic = diagnostic.grade_by_alternatives(&declared.versions, Declaration::is_configurable);
    }
    if let Some(twin) = twin {
        let renaming = (!written.has(&twin)).then(|| Edit::replace(name.span, twin.as_str()));
        diagnostic = diagnostic.help(format!("set `{twin}`, from which it is made"));
        diagnostic = diagnostic.fix(FixKind::Unsafe, format!("Set `{twin}` instead"), renaming);
    }
    let removal = context.remove_item(attribute.span);
    written.grade_by_schema(diagnostic.fix(FixKind::Unsafe, format!("Remove `{}`", name.text), removal))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn moves_the_value_to_the_twin() {
        check_fix(
            &RULE,
            r#"
            resource "google_storage_bucket" "a" {
              effective_labels = { team = "video" }
            # ^ warning: set `labels`
            }
            "#,
            r#"
            resource "google_storage_bucket" "a" {
              labels = { team = "video" }
            }
            "#,
        );
    }

    #[test]
    fn one_that_the_schema_calls_optional() {
        check_fix(
            &RULE,
            r#"
            resource "aws_vpc" "a" { tags_all = {} }
            #                        ^ warning: set `tags`
            "#,
            r#"
            resource "aws_vpc" "a" { tags = {} }
            "#,
        );
    }

    #[test]
    fn removes_one_without_a_twin() {
        check_fix(
            &RULE,
            r#"
            resource "terraform_data" "a" {
              input  = 1
              output = 2
            # ^ error: decided by the provider
            }
            "#,
            r#"
            resource "terraform_data" "a" {
              input  = 1
            }
            "#,
        );
    }
}
