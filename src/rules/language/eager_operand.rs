use crate::address::{Mention, Name};
use crate::analysis::RunKind;
use crate::config::{Dialect, Site};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::eval::constant;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::Constraint;
use crate::syntax::{BinaryOp, Expr, ExprKind, Span};
use crate::value::Value;

pub static RULE: Rule = Rule {
    code: Code::new("eager-operand", Severity::Warning),
    summary: "A test for null that guards nothing in a Terraform that the module allows",
    page: "Before 1.12, Terraform evaluates both sides of `&&` and `||`, so `var.x != null && var.x.y` fails when the variable
is null. It is reported in a module that others call, whose `required_version` allows such a release, for a variable
that is null by default. Use a conditional or `try`, or raise `required_version`.",
    example: Some(Example {
        wrong: r#"
            module "disk" {
              source = "./disk"
            }
            #- disk/main.tf
            terraform {
              required_version = ">= 1.3"
            }
            variable "backup" {
              type    = object({ days = number })
              default = null
            }
            output "is_kept" {
              value = var.backup != null && var.backup.days > 0
            }
        "#,
        right: r#"
            #- disk/main.tf
            terraform {
              required_version = ">= 1.3"
            }
            variable "backup" {
              type    = object({ days = number })
              default = null
            }
            output "is_kept" {
              value = var.backup != null ? var.backup.days > 0 : false
            }
        "#,
    }),
    checks: &[Check::Site(check)],
};

const LAST_EAGER_RELEASE: semver::Version = semver::Version::new(1, 11, 4);

fn check(context: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    // A root's owners know which release they run.
    if context.run.kind != RunKind::Library || context.dialect == Some(Dialect::OpenTofu) {
        return;
    }
    // What is under a `count` or a `for_each` may never be evaluated with a null.
    let repeaters = site.blocks.iter().flat_map(|block| ["count", "for_each"].map(|name| block.body.attribute(name)));
    if repeaters.flatten().any(|repeater| repeater.span != site.attribute.span) {
        return;
    }
    visit_unguarded(&site.attribute.value, &mut |expr| {
        let ExprKind::Binary(_, rest) = &expr.kind else { return };
        let test = match rest[0].0 {
            BinaryOp::And => BinaryOp::NotEqual,
            BinaryOp::Or => BinaryOp::Equal,
            _ => return,
        };
        let operands = expr.children();
        for (position, guard) in operands.iter().enumerate() {
            let Some(name) = tested_for_null(guard, test) else { continue };
            let read = operands[position + 1..].iter().find_map(|operand| read_of(operand, &name));
            found.extend(read.and_then(|read| report(context, &name, read)));
        }
    });
}

/// Visits what is evaluated whatever the values are.
fn visit_unguarded<'e>(expr: &'e Expr, visit: &mut dyn FnMut(&'e Expr)) {
    visit(expr);
    match &expr.kind {
        ExprKind::Conditional(conditional) => visit_unguarded(&conditional.condition, visit),
        ExprKind::For(each) => visit_unguarded(&each.clause.collection, visit),
        ExprKind::Template(_) => {}
        ExprKind::Call(call) if call.absorbs_errors() => {}
        _ => expr.for_each_child(&mut |child| visit_unguarded(child, visit)),
    }
}

fn tested_for_null(expr: &Expr, test: BinaryOp) -> Option<Name> {
    match &expr.kind {
        ExprKind::Parens(inner) => tested_for_null(inner, test),
        ExprKind::Binary(left, rest) => {
            let (ExprKind::Reference(reference), [(operator, Expr { kind: ExprKind::Null, .. })]) =
                (&left.kind, &rest[..])
            else {
                return None;
            };
            let mention = Mention::of(reference)?;
            (*operator == test && mention.rest.is_empty()).then_some(mention.name)
        }
        _ => None,
    }
}

fn read_of(operand: &Expr, name: &Name) -> Option<Span> {
    let mut read = None;
    visit_unguarded(operand, &mut |expr| {
        let ExprKind::Reference(reference) = &expr.kind else { return };
        let Some(mention) = Mention::of(reference).filter(|mention| mention.name == *name) else { return };
        if mention.rest.first().is_some_and(|step| step.attribute_name().is_some()) {
            read = read.or(Some(expr.span));
        }
    });
    read
}

fn report(context: &Context, name: &Name, read: Span) -> Option<Diagnostic> {
    let Name::Variable(variable) = name else { return None };
    let module = context.module();
    let written = module.setting("required_version")?;
    let allows_eager = Constraint::parse(constant(&written.value).0.as_str()?).ok()?.allows(&LAST_EAGER_RELEASE);
    if !allows_eager || !module.variables.get(variable)?.default.as_ref().is_some_and(Value::is_null) {
        return None;
    }
    let message =
        format!("before Terraform 1.12 this is read even when `{name}` is null, as it is by default, and fails");
    let diagnostic = Diagnostic::warning(read, message).related(written.value.span, "this allows such a release");
    Some(diagnostic.help("guard it with a conditional, or require 1.12"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    fn module(version: &str, mark: &str) -> String {
        format!(
            r#"
            module "a" {{ source = "./a" }}
            #- a/main.tf
            terraform {{ required_version = "{version}" }}
            variable "a" {{ default = null }}
            variable "b" {{ default = {{ on = true }} }}
            output "a" {{ value = var.a == null || var.a.on }}
            {mark}
            output "b" {{ value = var.b != null && var.b.on }}
            output "c" {{ value = var.a != null && try(var.a.on, false) }}
            output "d" {{ value = var.a == null ? false : var.a != null && var.a.on }}
            "#
        )
    }

    #[test]
    fn only_where_an_older_release_is_allowed() {
        check(&RULE, &module(">= 1.3", "#                                     ^ warning: before Terraform 1.12"));
        check(&RULE, &module(">= 1.12", ""));
    }
}
