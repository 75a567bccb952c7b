use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, closest};
use crate::rules::support::declared_types::declared_object;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;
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

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let seen = &context.run.observations;
    for fallback in &seen.fallbacks {
        if let [object, key, default] = fallback.arguments.as_slice()
            && let Some((ty, name)) = lacking(object, key)
            && let Some(base) =
                context.expr_at(fallback.span).and_then(|call| call.children().first().map(|first| first.span))
        {
            let rewritten =
                |meant: &str| match default.is_null() || ty.field(meant).is_some_and(|field| !field.optional) {
                    true => Edit::replace(fallback.span, format!("{}{}", context.text(base), step(meant))),
                    false => Edit::replace(key.origin, crate::syntax::quote(meant)),
                };
            let place = Some(key.origin).filter(|origin| fallback.span.contains(*origin));
            found.extend(
                place.map(|place| report(context, (base, place), "lookup", (ty, name), &default.ty(), rewritten)),
            );
        }
    }
    for (eval_error, base, object, key) in seen.absorbed.iter().filter_map(|eval_error| {
        if let crate::eval::EvalErrorKind::Access { base, on, key } = &eval_error.kind {
            Some((eval_error, base, on, key))
        } else {
            None
        }
    }) {
        if let Some((ty, name)) = lacking(object, key)
            && !key.origin.is_in_a_file()
        {
            found.push(report(context, (*base, eval_error.span), "try", (ty, name), &Type::Dynamic, |meant| {
                Edit::replace(eval_error.span, meant)
            }));
        }
    }
}

fn lacking<'v>(object: &'v Value, key: &'v Value) -> Option<(&'v Type, &'v str)> {
    if !key.marks.is_empty() {
        return None;
    }
    declared_object(object).zip(key.as_str()).filter(|(ty, name)| ty.field(name).is_none())
}

fn report(
    context: &Context,
    (base, place): (Span, Span),
    function: &str,
    (ty, name): (&Type, &str),
    like: &Type,
    rewritten: impl Fn(&str) -> Edit,
) -> Diagnostic {
    let declaration =
        context.with_exprs_around(ty.fields()[0].origin, |exprs| exprs.iter().rev().nth(1).map(|object| object.span));
    let diagnostic =
        Diagnostic::warning(place, format!("the declared type has no `{name}`, so this {function} always falls back"))
            .related(declaration.unwrap_or_default(), "declared here");
    let diagnostic = context.offering_iterator(diagnostic, base, name).unwrap_or_else(|diagnostic| {
        match closest(name, ty.fields().iter().map(|field| &field.name)) {
            Some(meant) => diagnostic.help(format!("did you mean `{meant}`?")).fix(
                FixKind::Unsafe,
                format!("Read `{meant}`"),
                [rewritten(meant)],
            ),
            None => *diagnostic,
        }
    });
    let line = format!("{} = optional({})", key(name), if like.is_primitive() { like } else { &Type::Dynamic });
    diagnostic.fix(
        FixKind::Choice,
        format!("Declare `{name}`"),
        declaration.and_then(|braces| context.add_item(braces, &line)),
    )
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
