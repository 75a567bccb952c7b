use crate::analysis::Fallback;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, closest};
use crate::eval::{EvalError, EvalErrorKind};
use crate::rules::support::declared_types::declared_object;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Span, quote};
use crate::value::{Type, Value, key, step};

pub static RULE: Rule = Rule {
    code: Code::new("lookup-never-hits", Severity::Warning),
    summary: "A `lookup` or `try` of an attribute that the declared type lacks",
    page: r#"Conversion to an object type drops every other attribute, so no caller can make it hit. A key that
only one caller's value lacks is no mistake. The fixes take the closest attribute, or declare the
missing one."#,
    example: Some(Example {
        wrong: r#"
            variable "queue" {
              type = object({ retention_days = number })
            }
            output "days" {
              value = lookup(var.queue, "retention", 4) # always 4
            }
        "#,
        right: r#"
            variable "queue" {
              type = object({ retention_days = number })
            }
            output "days" {
              value = var.queue.retention_days
            }
        "#,
    }),
    checks: &[Check::Alone(check)],
};

/// A read of an attribute that a declared object type lacks.
struct Miss<'a> {
    /// `lookup` or `try`.
    function: &'static str,
    /// Where the object is written.
    object: Span,
    /// Where the attribute's name is written.
    place: Span,
    ty: &'a Type,
    name: &'a str,
    /// The type of the fallback.
    fallback: Type,
}

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let observations = &context.run.observations;
    found.extend(observations.fallbacks.iter().filter_map(|fallback| in_lookup(context, fallback)));
    found.extend(observations.absorbed.iter().filter_map(|eval_error| in_try(context, eval_error)));
}

fn in_lookup(context: &Context, lookup: &Fallback) -> Option<Diagnostic> {
    let [object, key, default] = lookup.arguments.as_slice() else { return None };
    let (ty, name) = lacking(object, key)?;
    if !lookup.span.contains(key.origin) {
        return None;
    }
    let object = context.expr_at(lookup.span)?.children().first()?.span;
    let miss = Miss { function: "lookup", object, place: key.origin, ty, name, fallback: default.ty() };
    Some(report(context, &miss, |meant| {
        let needs_no_default = default.is_null() || ty.field(meant).is_some_and(|field| !field.optional);
        if needs_no_default {
            Edit::replace(lookup.span, format!("{}{}", context.text(object), step(meant)))
        } else {
            Edit::replace(key.origin, quote(meant))
        }
    }))
}

fn in_try(context: &Context, eval_error: &EvalError) -> Option<Diagnostic> {
    let EvalErrorKind::Access { base, on, key } = &eval_error.kind else { return None };
    let (ty, name) = lacking(on, key)?;
    // A key that has an origin was not written after a dot, and may be computed.
    if key.origin.is_in_a_file() {
        return None;
    }
    let miss = Miss { function: "try", object: *base, place: eval_error.span, ty, name, fallback: Type::Dynamic };
    Some(report(context, &miss, |meant| Edit::replace(eval_error.span, meant)))
}

fn lacking<'v>(object: &'v Value, key: &'v Value) -> Option<(&'v Type, &'v str)> {
    if !key.marks.is_empty() {
        return None;
    }
    declared_object(object).zip(key.as_str()).filter(|(ty, name)| ty.field(name).is_none())
}

/// `reading` gives the edit that reads another attribute instead.
fn report(context: &Context, miss: &Miss, reading: impl Fn(&str) -> Edit) -> Diagnostic {
    let &Miss { function, ty, name, .. } = miss;
    let declaration =
        context.with_exprs_around(ty.fields()[0].origin, |exprs| exprs.iter().rev().nth(1).map(|object| object.span));
    let message = format!("the declared type has no `{name}`, so this {function} always falls back");
    let mut diagnostic =
        Diagnostic::warning(miss.place, message).related(declaration.unwrap_or_default(), "declared here");
    if let Some(iterator) = context.iterator_with(miss.object, name) {
        diagnostic = diagnostic.offer_iterator(miss.object, &iterator);
    } else if let Some(meant) = closest(name, ty.fields().iter().map(|field| &field.name)) {
        diagnostic = diagnostic.help(format!("did you mean `{meant}`?"));
        diagnostic = diagnostic.fix(FixKind::Unsafe, format!("Read `{meant}`"), [reading(meant)]);
    }
    let declared = if miss.fallback.is_primitive() { &miss.fallback } else { &Type::Dynamic };
    let edit =
        declaration.and_then(|braces| context.add_item(braces, &format!("{} = optional({declared})", key(name))));
    diagnostic.fix(FixKind::Choice, format!("Declare `{name}`"), edit)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn lookup_and_try() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = object({ retention_days = number }) }
            output "a" { value = lookup(var.a, "retention", 4) }
            #                                  ^ warning: did you mean `retention_days`
            output "b" { value = try(var.a.size, 1) }
            #                              ^ warning: this try always falls back
            "#,
            r#"
            variable "a" { type = object({ retention_days = number }) }
            output "a" { value = var.a.retention_days }
            output "b" { value = try(var.a.size, 1) }
            "#,
        );
    }

    #[test]
    fn maps_literals_and_decoded_text_may_lack_a_key() {
        check(
            &RULE,
            r#"
            variable "a" { type = map(string) }
            locals { b = { x = 1 } }
            output "a" { value = [lookup(var.a, "y", ""), lookup(local.b, "y", 0), lookup(yamldecode("x: 1"), "y", 0)] }
            "#,
        );
    }
}
