use crate::analysis::Fallback;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::support::declared_types::declared_object;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, ExprKind};
use crate::value::step;

pub static RULE: Rule = Rule {
    code: Code::new("lookup-on-iterator", Severity::Warning),
    summary: "A `lookup` on a `dynamic` block's iterator instead of its value",
    page: r#"An iterator has only `key` and `value`, so the lookup always gives its default, and Terraform says
nothing. The fix reads `condition.value`. It changes the plan, which is the point, so it is not
safe."#,
    example: Some(Example {
        wrong: r#"
            resource "aws_security_group" "web" {
              dynamic "ingress" {
                for_each = [{ port = 443 }]
                content {
                  protocol  = "tcp"
                  from_port = lookup(ingress, "port", 80) # always 80
                  to_port   = 443
                }
              }
            }
        "#,
        right: r#"
            resource "aws_security_group" "web" {
              dynamic "ingress" {
                for_each = [{ port = 443 }]
                content {
                  protocol  = "tcp"
                  from_port = ingress.value.port
                  to_port   = 443
                }
              }
            }
        "#,
    }),
    checks: &[Check::Alone(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    found.extend(context.run.observations.fallbacks.iter().filter_map(|fallback| check_lookup(context, fallback)));
}

/// The iterator that an expression looks something up in.
pub fn misused_iterator(context: &Context, lookup: &Expr) -> Option<smol_str::SmolStr> {
    let ExprKind::Call(call) = &lookup.kind else {
        return None;
    };
    if call.name.text != "lookup" {
        return None;
    }
    let ExprKind::Reference(reference) = &call.arguments.first()?.kind else {
        return None;
    };
    let file = context.sources.file(lookup.span.file)?;
    let mut iterators = file
        .blocks_around(lookup.span)
        .into_iter()
        .filter(|block| block.kind.text == "dynamic")
        .map(|block| crate::config::iterator_name(block));
    iterators.find(|name| *name == reference.root.text && reference.steps.is_empty())
}

fn check_lookup(context: &Context, fallback: &Fallback) -> Option<Diagnostic> {
    let [iterator, key, default] = fallback.arguments.as_slice() else {
        return None;
    };
    if iterator.length() != Some(2) || iterator.get("key").is_none() {
        return None;
    }
    let element = iterator.get("value")?;
    let key = key.as_str().filter(|key| !matches!(*key, "key" | "value"))?;
    let lookup = context.expr_at(fallback.span)?;
    let name = misused_iterator(context, &lookup)?;
    let first = lookup.children()[0].span;
    let result = if default.is_known() { default.brief() } else { "its default".into() };
    // A declared attribute is always there, and then null needs no lookup.
    let (meant, edit) = match declared_object(element)
        .and_then(|ty| ty.field(key))
        .filter(|field| default.is_null() || !field.optional)
    {
        Some(_) => (format!("{name}.value{}", step(key)), fallback.span),
        None => (format!("{name}.value"), first),
    };
    let diagnostic = Diagnostic::warning(first, format!("this lookup always returns {result}"))
        .note(format!("the iterator `{name}` has only `key` and `value`"));
    Some(diagnostic.help(format!("read `{meant}`")).fix(
        FixKind::Unsafe,
        format!("Read `{meant}`"),
        [Edit::replace(edit, meant)],
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn reads_a_declared_attribute() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = list(object({ age = optional(number) })) }
            resource "acme_a" "a" {
              dynamic "condition" {
                for_each = var.a
                content { age = lookup(condition, "age", null) }
            #                          ^ warning: always returns null
              }
            }
            "#,
            r#"
            variable "a" { type = list(object({ age = optional(number) })) }
            resource "acme_a" "a" {
              dynamic "condition" {
                for_each = var.a
                content { age = condition.value.age }
              }
            }
            "#,
        );
    }

    #[test]
    fn keeps_the_lookup_for_a_map_even_with_no_elements() {
        check_fix(
            &RULE,
            r#"
            resource "acme_a" "a" {
              dynamic "part" {
                for_each = []
                iterator = it
                content {
                  name = lookup(it, "name", "x")
            #                   ^ warning: always returns "x"
                  body = lookup(it, "value", null)
                }
              }
            }
            "#,
            r#"
            resource "acme_a" "a" {
              dynamic "part" {
                for_each = []
                iterator = it
                content {
                  name = lookup(it.value, "name", "x")
                  body = lookup(it, "value", null)
                }
              }
            }
            "#,
        );
    }
}
