use super::declared_types::inside_optional;
use super::edits::wrapping;
use super::{Check, Context, Diagnostic, Edit, FixKind, Rule};
use crate::analysis::{Fault, Incident};
use crate::eval::type_constraint;
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::{ConversionError, PathStep, Type, Value, can_convert};

pub static RULE: Rule = Rule {
    code: "argument-type",
    summary: "A value whose type a provider's argument or a variable cannot take",
    page: r#"```hcl
variable "rule" {
  type = object({ matches_prefix = optional(string) })
}
# …
matches_prefix = var.rule.matches_prefix # the provider wants a list of strings
```

Where the value is a variable's, the finding and its fix are in the declaration. Other fixes wrap a
single value in a list, unwrap a list that is wrapped twice, or encode a map where only strings are
taken. A string that feeds a number or a bool, or the reverse, is no mistake."#,
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for incident in &context.run.incidents {
        let (name, error) = match &incident.fault {
            Fault::Argument { name, error, .. } | Fault::Input { name, error } => (name, error),
            Fault::NullInput { .. } => {
                found.extend(context.refusal(incident, false, incident.fault.to_string()));
                continue;
            }
            _ => continue,
        };
        let by_types = !error.found.is_known()
            || error.found.ty().is_primitive() != error.wanted.is_primitive()
            || incident.span.contains(error.found.origin);
        found.extend(
            context
                .refusal(incident, by_types, incident.fault.to_string())
                .map(|diagnostic| place(context, incident, name, error, diagnostic).hiding(&error.found)),
        );
    }
}

fn place(
    context: &Context,
    incident: &Incident,
    name: &str,
    error: &ConversionError,
    mut diagnostic: Diagnostic,
) -> Diagnostic {
    let written = context.expr_at(incident.span).and_then(|whole| descend(whole, &error.path));
    if let Some((wrapper, inner)) = wrapped_twice(context, incident.span, error) {
        return diagnostic.help("it is a list already").fix(
            FixKind::Safe,
            "Remove the outer brackets",
            [Edit::replace(wrapper, context.text(inner))],
        );
    }
    if let Some(declaration) =
        declaration_of(context, &error.found).filter(|_| error.path.is_empty() && error.missing.is_none())
    {
        diagnostic.message = format!(
            "this is declared {}, but it feeds `{name}`, which takes {}",
            error.found.ty().in_words(),
            error.wanted.in_words()
        );
        diagnostic.span = declaration;
        let fix = [Edit::replace(declaration, error.wanted.to_string())];
        diagnostic = diagnostic.related(incident.span, "the value is used here").fix(
            FixKind::Unsafe,
            format!("Declare it `{}`", error.wanted),
            fix,
        );
    } else if let Some(written) = written.as_ref().filter(|written| written.span != incident.span) {
        diagnostic.span = written.span;
    } else if incident.span.contains(error.found.origin) {
        diagnostic.span = error.found.origin;
    } else {
        diagnostic = context.blaming(diagnostic, incident.module_instance, Some(&error.found));
    }
    match (written, error.wanted.element(), error.found.ty()) {
        (Some(written), Some(element), ty)
            if error.wanted.is_sequence() && !ty.is_sequence() && can_convert(&ty, element) =>
        {
            diagnostic.fix(FixKind::Unsafe, "Wrap it in a list", wrapping(written.span, "[", "]"))
        }
        (Some(written), _, ty) if error.wanted == Type::String && !ty.is_primitive() => {
            diagnostic.fix(FixKind::Unsafe, "Pass it as JSON", wrapping(written.span, "jsonencode(", ")"))
        }
        _ => diagnostic,
    }
}

/// The expression for the part at `path`, if it is written out all the way.
fn descend(expr: Expr, path: &[PathStep]) -> Option<Expr> {
    path.iter().try_fold(expr, |expr, step| match (expr.kind, step) {
        (ExprKind::Tuple(items), PathStep::Index(index)) => items.into_iter().nth(*index),
        (ExprKind::Object(items), PathStep::Key(key)) => items
            .into_iter()
            .rfind(|item| matches!(&item.key.kind, ExprKind::String(name) if name == key))
            .map(|item| item.value),
        _ => None,
    })
}

/// `[list]` where a list of its elements is wanted: the brackets, and what is between them.
fn wrapped_twice(context: &Context, argument: Span, error: &ConversionError) -> Option<(Span, Span)> {
    let (PathStep::Index(0), outer) = error.path.split_last()? else {
        return None;
    };
    let wrapper = descend(context.expr_at(argument)?, outer)?;
    let fits = can_convert(&error.found.ty(), &Type::list(error.wanted.clone()));
    if let (ExprKind::Tuple(items), true) = (&wrapper.kind, fits) {
        (items.len() == 1).then(|| (wrapper.span, items[0].span))
    } else {
        None
    }
}

/// The piece of a variable's `type` that gives an unknown its type.
fn declaration_of(context: &Context, value: &Value) -> Option<Span> {
    let whole = context.type_expr_at(value.origin).filter(|_| !value.is_known())?;
    let start = inside_optional(&whole).map_or(&whole, |(inner, _)| inner);
    let mut layers = std::iter::successors(Some(start), |layer| {
        if let ExprKind::Call(call) = &layer.kind { call.arguments.first() } else { None }
    });
    layers.find(|layer| type_constraint(layer).0 == value.ty()).map(|layer| layer.span)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn is_fixed_in_the_declaration() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = map(object({ names = optional(string) })) }
            #                                                   ^ warning: feeds `dns_names`
            resource "tls_cert_request" "a" {
              for_each  = var.a
              dns_names = each.value.names
            }
            "#,
            "names = optional(list(string))",
        );
    }

    #[test]
    fn a_list_wrapped_twice() {
        check_fix(
            &RULE,
            r#"
            variable "names" { type = list(string) }
            resource "tls_cert_request" "a" { dns_names = [var.names] }
            #                                             ^ warning: a list already
            "#,
            "dns_names = var.names",
        );
    }

    #[test]
    fn a_map_in_the_vars_of_template_file() {
        check_fix(
            &RULE,
            r#"
            data "template_file" "a" { vars = { labels = { tier = "web" } } }
            #                                            ^ warning: at `labels`
            "#,
            "labels = jsonencode({ tier",
        );
    }

    #[test]
    fn inputs_of_modules_and_tfvars() {
        check(
            &RULE,
            r#"
            variable "port" {
              type      = number
              sensitive = true
            }
            module "a" {
              source = "./a"
              disk   = { size = "big" }
            #                   ^ error: at `size`, a number is needed
            }
            #- terraform.tfvars
            port = "hunter2"
            #      ^ warning: this is (sensitive value)
            #- a/main.tf
            variable "disk" { type = object({ size = number }) }
            "#,
        );
    }
}
