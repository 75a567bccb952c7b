use super::Preset;
use crate::address::Name;
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::value::{Type, Value};

pub static RULE: Rule = Rule {
    code: Code::new("untyped-variable", Severity::Warning),
    summary: "A variable with no type",
    page: r#"A type has a wrong input refused where it is given. The fix writes the type that the uses or the default show, if that
is a simple one, and otherwise offers `any`. For an object, the action *Write the type from its uses* does more."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              untyped-variable = "warning"
            }
            #- main.tf
            variable "size" {}
            output "twice" {
              value = var.size * 2
            }
        "#,
        right: r#"
            variable "size" {
              type = number
            }
            output "twice" {
              value = var.size * 2
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (name, variable) in &context.module().variables {
        let body = &variable.block.body;
        if body.damaged || body.attribute("type").is_some() {
            continue;
        }
        let default = variable.default.as_ref().filter(|default| !default.is_null());
        let ty = default.map_or_else(|| context.type_wanted_of(&Name::Variable(name.clone())), Value::ty);
        let (kind, ty) = if ty.is_primitive() { (FixKind::Unsafe, ty) } else { (FixKind::Choice, Type::Dynamic) };
        let diagnostic = Diagnostic::warning(header(&variable.block), format!("the variable `{name}` has no type"));
        found.push(diagnostic.fix(
            kind,
            format!("Declare it `{ty}`"),
            context.add_item(body.span, &format!("type = {ty}")),
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn the_uses_give_the_type() {
        check_fix(
            &RULE,
            r#"
            variable "a" {}
            #^ warning
            variable "b" { type = any }
            locals { c = !var.a }
            "#,
            r#"
            variable "a" {
              type = bool
            }
            variable "b" { type = any }
            locals { c = !var.a }
            "#,
        );
    }
}
