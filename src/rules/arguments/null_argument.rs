use crate::analysis::{ResourceInstance, schema_basis};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::eval::Basis;
use crate::model::{Argument, Existence};
use crate::rules::context::ErrorSite;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::VersionFit;

pub static RULE: Rule = Rule {
    code: Code::new("null-argument", Severity::Error),
    summary: "A required argument that comes out null",
    page: "A null is the same as leaving the argument out. It often starts as an omitted `optional` attribute,
a default of null, or a `lookup` that misses.",
    example: Some(Example {
        wrong: r#"
            variable "length" {
              type    = number
              default = null
            }
            resource "random_id" "suffix" {
              byte_length = var.length
            }
        "#,
        right: r#"
            variable "length" {
              type    = number
              default = 4
            }
            resource "random_id" "suffix" {
              byte_length = var.length
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (resource, body, schema) in context.certain_bodies() {
        for argument in body.arguments.iter().filter(|argument| argument.value.is_null()) {
            if schema.attribute(argument.name()).is_some_and(|attribute| attribute.is_always_required()) {
                found.extend(report(context, resource, argument));
            }
        }
    }
}

fn report(context: &Context, resource: &ResourceInstance, argument: &Argument) -> Option<Diagnostic> {
    let of_schema = match &resource.provider {
        // A later release may have made it optional.
        Some(selected) if selected.fit == VersionFit::Near => Basis::DOUBTFUL_SCHEMA,
        selected => schema_basis(selected.as_ref()),
    };
    let site = ErrorSite {
        module_instance: resource.module_instance,
        existence: Existence::Certain,
        span: argument.attribute.value.span,
        basis: argument.basis | of_schema,
    };
    let message = format!("`{}` is required by `{}`, but it comes out null", argument.name(), resource.name.ty);
    let diagnostic = context.diagnostic_for_error(site, false, message)?;
    Some(context.move_to_origin(diagnostic, resource.module_instance, Some(&argument.value)).distinct())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn an_omitted_optional_attribute() {
        check(
            &RULE,
            r#"
            module "a" {
              source   = "./a"
              password = {}
            #            ^ warning: `length` is required
            }
            #- a/main.tf
            variable "password" { type = object({ length = optional(number) }) }
            resource "random_password" "a" { length = var.password.length }
            "#,
        );
    }
}
