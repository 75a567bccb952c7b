use crate::address::{Mention, Name};
use crate::analysis::Fallback;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::eval::constant;
use crate::model::values::is_empty;
use crate::rules::support::constants::first_call;
use crate::rules::support::declared_types::{declared_object, inside_optional};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{BinaryOp, Expr, ExprKind, Reference, Span};
use crate::value::{Value, step};

pub static RULE: Rule = Rule {
    code: Code::new("default-never-applies", Severity::Warning),
    summary: "A fallback of `lookup` or `try` that can never replace a null",
    page: r#"An optional attribute that is left out is there, and null; so is a variable whose default is null.
The fix moves the default into the declaration.

Where a null does the same as the fallback would, it is only a hint."#,
    example: Some(Example {
        wrong: r#"
            variable "listener" {
              type = object({ scheme = optional(string) })
            }
            output "scheme" {
              value = lookup(var.listener, "scheme", "https") # null, not "https"
            }
        "#,
        right: r#"
            variable "listener" {
              type = object({ scheme = optional(string, "https") })
            }
            output "scheme" {
              value = var.listener.scheme
            }
        "#,
    }),
    checks: &[Check::Alone(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    found.extend(context.run.observations.fallbacks.iter().filter_map(|fallback| check_fallback(context, fallback)));
}

/// A read that gives null where its author expects the fallback.
struct NullRead {
    text: String,
    /// The type inside `optional(…)`, or else the variable's null default.
    declaration: Span,
    is_attribute: bool,
}

fn optional_attribute(context: &Context, origin: Span, text: String) -> Option<NullRead> {
    let declared = context.type_expr_at(origin)?;
    inside_optional(&declared).filter(|(_, has_default)| !has_default).map(|(ty, _)| NullRead {
        text,
        declaration: ty.span,
        is_attribute: true,
    })
}

fn is_collection_type(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call(call) if matches!(call.name.text.as_str(), "list" | "set" | "map"))
}

fn read_in_try(context: &Context, reference: &Reference, origin: Span, text: String) -> Option<NullRead> {
    let (variable, steps) = match Mention::of(reference) {
        Some(Mention { name: Name::Variable(name), rest, .. }) => (context.module().variables.get(&name), rest),
        _ => (None, reference.steps.as_slice()),
    };
    let null_default = variable.filter(|variable| variable.default.as_ref().is_some_and(|default| default.is_null()));
    if let (Some(variable), []) = (variable, steps) {
        return Some(NullRead {
            text,
            declaration: null_default.and(variable.default.as_ref())?.origin,
            is_attribute: false,
        });
    }
    // The fallback has a purpose if something on the way may be null or missing.
    let is_plain =
        null_default.is_none() && !steps.is_empty() && steps.iter().all(|step| step.attribute_name().is_some());
    let has_optional_parent = context.with_exprs_around(origin, |exprs| {
        let parents = exprs.iter().rev().skip(1).take_while(|expr| !is_collection_type(expr));
        let is_top = parents.clone().count() + 1 == exprs.len();
        Some(
            parents.filter_map(|expr| inside_optional(expr)).any(|(_, has_default)| !has_default)
                || is_top && variable.is_none(),
        )
    })?;
    if is_plain && !has_optional_parent { optional_attribute(context, origin, text) } else { None }
}

fn check_fallback(context: &Context, fallback: &Fallback) -> Option<Diagnostic> {
    if !may_read_a_variable(context, fallback) {
        return None;
    }
    let file = context.sources.file(fallback.span.file)?;
    let (read, default) = null_read(context, file.expr_at(fallback.span)?, &fallback.arguments)?;
    let (value, _) = constant(default);
    if value.is_null() {
        return None;
    }
    let mut diagnostic = Diagnostic::warning(default.span, message(&read)).related(read.declaration, "declared here");
    if is_harmless(context, fallback.span, &value) {
        diagnostic = diagnostic.at_most(Severity::Hint);
    }
    diagnostic = diagnostic.help(match (can_be_declared(default), read.is_attribute) {
        (true, true) => "make it the second argument of `optional`",
        (true, false) => "make it the variable's `default`",
        (false, _) => "test for null instead, as in `x != null ? x : default`",
    });
    let written = context.text(default.span);
    if can_be_declared(default) {
        diagnostic = diagnostic.fix(
            FixKind::Unsafe,
            "Move the default into the declaration",
            move_into_declaration(&read, fallback.span, &written),
        );
    }
    Some(diagnostic.fix(
        FixKind::Unsafe,
        "Use the default where it is null",
        [test_for_null(&read, fallback.span, &written)],
    ))
}

/// A quick test on the values alone, as most calls are about something that no variable declares.
fn may_read_a_variable(context: &Context, fallback: &Fallback) -> bool {
    let Some(first) = fallback.arguments.first().filter(|first| !first.is_known()) else { return false };
    if !first.origin.is_in_a_file() {
        return false;
    }
    context.is_in_declaration(first.origin, &["variable"]) || declared_object(first).is_some()
}

/// The read in a call of `lookup` or `try` that may give null, and the call's default. `values` are its arguments.
fn null_read<'e>(context: &Context, call: &'e Expr, values: &[Value]) -> Option<(NullRead, &'e Expr)> {
    match (call.children().as_slice(), values) {
        // lookup(object, key, default)
        ([object, _, default], [value, key, _]) => {
            let field = declared_object(value)?.field(key.as_str()?)?;
            let text = format!("{}{}", context.operand(object), step(&field.name));
            Some((optional_attribute(context, field.origin, text)?, *default))
        }
        // try(reference, default)
        ([Expr { kind: ExprKind::Reference(reference), span }, default], [value]) => {
            Some((read_in_try(context, reference, value.origin, context.text(*span))?, *default))
        }
        _ => None,
    }
}

fn message(read: &NullRead) -> String {
    let why = if read.is_attribute {
        "an optional attribute that is left out is null, not missing"
    } else {
        "a variable that is left out is null, and reading it does not fail"
    };
    format!("this default never applies: {why}")
}

/// A declaration takes only a constant, with no reference and no call.
fn can_be_declared(default: &Expr) -> bool {
    first_call(default).is_none() && constant(default).1.is_empty()
}

fn move_into_declaration(read: &NullRead, call: Span, default: &str) -> [Edit; 2] {
    let declaration = if read.is_attribute {
        Edit::replace(read.declaration.after(), format!(", {default}"))
    } else {
        Edit::replace(read.declaration, default)
    };
    [declaration, Edit::replace(call, &read.text)]
}

fn test_for_null(read: &NullRead, call: Span, default: &str) -> Edit {
    Edit::replace(call, format!("({0} != null ? {0} : {default})", read.text))
}

/// True if the null is dealt with anyway, or goes where it means the same as an empty fallback.
fn is_harmless(context: &Context, call: Span, default: &crate::value::Value) -> bool {
    let is_blank = is_empty(default) || default.as_bool() == Some(false);
    let is_null = |expr: &Expr| matches!(expr.kind, ExprKind::Null);
    let is_repetition =
        context.attribute_around(call).is_some_and(|it| matches!(it.name.text.as_str(), "for_each" | "count"));
    let is_argument = context.is_in_declaration(call, &["resource", "data"]) && !is_repetition;
    context
        .with_exprs_around(call, |exprs| {
            Some(match exprs.iter().rev().nth(1).map(|parent| &parent.kind) {
                None => is_blank && is_argument,
                Some(ExprKind::Call(parent)) => {
                    parent.name.text == "coalesce" || is_blank && parent.name.text == "merge"
                }
                Some(ExprKind::Binary(first, rest)) => {
                    matches!(rest[0].0, BinaryOp::Equal | BinaryOp::NotEqual) && (is_null(first) || is_null(&rest[0].1))
                }
                _ => false,
            })
        })
        .unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn moves_the_default_into_optional() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = map(object({ scheme = optional(string) })) }
            output "a" { value = [for a in var.a : lookup(a, "scheme", "https")] }
            #                                                          ^ warning: null, not missing
            output "b" { value = [for a in var.a : try(a.scheme, "https")] }
            #                                                    ^ warning: null, not missing
            "#,
            r#"
            variable "a" { type = map(object({ scheme = optional(string, "https") })) }
            output "a" { value = [for a in var.a : a.scheme] }
            output "b" { value = [for a in var.a : try(a.scheme, "https")] }
            "#,
        );
    }

    #[test]
    fn a_variable_whose_default_is_null() {
        check_fix(
            &RULE,
            r#"
            variable "a" { default = null }
            output "a" { value = try(var.a, "x") }
            #                               ^ warning: does not fail
            "#,
            r#"
            variable "a" { default = "x" }
            output "a" { value = var.a }
            "#,
        );
    }

    #[test]
    fn a_fallback_with_a_purpose() {
        check(
            &RULE,
            r#"
            variable "a" {
              type    = object({ size = optional(number) })
              default = null
            }
            output "a" { value = [try(var.a.size, 1), lookup(var.a, "size", null)] }
            "#,
        );
    }
}
