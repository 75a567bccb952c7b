use crate::address::Mode;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::CONVENTIONS;
use crate::value::{Marks, Value};

pub static RULE: Rule = Rule {
    code: Code::new("ephemeral-argument", Severity::Error),
    summary: "An ephemeral value in an argument that the state would keep",
    page: "An ephemeral value may go to a provider's configuration, a provisioner or a write-only argument, but
not to anything that is stored. Where the resource has a write-only twin, such as `password_wo`, the
message names it.",
    example: Some(Example {
        wrong: r#"
            ephemeral "random_password" "token" {
              length = 32
            }
            resource "aws_ssm_parameter" "token" {
              name  = "token"
              type  = "SecureString"
              value = ephemeral.random_password.token.result
            }
        "#,
        right: r#"
            ephemeral "random_password" "token" {
              length = 32
            }
            resource "aws_ssm_parameter" "token" {
              name             = "token"
              type             = "SecureString"
              value_wo         = ephemeral.random_password.token.result
              value_wo_version = 1
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (resource, body, schema) in
        context.certain_bodies().filter(|(resource, ..)| matches!(resource.name.mode, Mode::Managed | Mode::Data))
    {
        let is_ephemeral = |part: &Value| part.marks.contains(Marks::EPHEMERAL) && part.marks_are_certain();
        let candidates =
            body.arguments.iter().filter(|argument| argument.value.deep_marks().contains(Marks::EPHEMERAL));
        for argument in candidates.filter(|argument| argument.value.find(&is_ephemeral).is_some()) {
            let name = argument.name();
            let Some(selected) = resource.provider.as_ref() else {
                continue;
            };
            if !schema.attribute(name).is_some_and(|attribute| !attribute.write_only && attribute.nested.is_none()) {
                continue;
            }
            let mut diagnostic = Diagnostic::error(
                argument.attribute.value.span,
                format!("`{name}` is kept in the state, so it cannot take an ephemeral value"),
            );
            diagnostic.help = schema
                .attribute(&CONVENTIONS.write_only_twin.with_stem(name))
                .map(|twin| format!("set `{}` instead", twin.name));
            found.push(context.grade_by_inputs(diagnostic, resource.module_instance).grade_by_schema(selected));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn only_a_write_only_argument_takes_one() {
        check(
            &RULE,
            r#"
            variable "password" { ephemeral = true }
            resource "aws_db_instance" "a" { password = var.password }
            #                                           ^ warning: set `password_wo` instead
            resource "aws_db_instance" "b" { password_wo = var.password }
            "#,
        );
    }
}
