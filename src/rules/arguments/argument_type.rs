use crate::analysis::{RunError, RunErrorKind};
use crate::config::Variable;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, wrapping};
use crate::eval::type_constraint;
use crate::rules::support::declared_types::inside_optional;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::{ConversionError, PathStep, Type, Value, can_convert};

pub static RULE: Rule = Rule {
    code: Code::new("argument-type", Severity::Error),
    summary: "A value whose type a provider's argument or a variable cannot take",
    page: r#"Where the value is a variable's, the finding and its fix are in the declaration. Other fixes wrap a
single value in a list, unwrap a list that is wrapped twice, or encode a map where only strings are
taken; they leave null as it is. A string that feeds a number or a bool, or the reverse, is no mistake."#,
    example: Some(Example {
        wrong: r#"
            resource "aws_security_group" "web" {
              tags = ["web"]
            }
        "#,
        right: r#"
            resource "aws_security_group" "web" {
              tags = { Name = "web" }
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for run_error in &context.run.errors {
        let (name, error) = match &run_error.kind {
            RunErrorKind::Argument { name, error, .. } | RunErrorKind::Input { name, error } => (name, error),
            RunErrorKind::NullInput { .. } => {
                let diagnostic = context.diagnostic_for_error(run_error, false, run_error.kind.to_string());
                found.extend(diagnostic.map(|it| it.help("give it a value, or give the variable a default")));
                continue;
            }
            _ => continue,
        };
        let follows_from_types = !error.found.is_known()
            || error.found.ty().is_primitive() != error.wanted.is_primitive()
            || run_error.span.contains(error.found.origin);
        if let Some(diagnostic) =
            context.diagnostic_for_error(run_error, follows_from_types, run_error.kind.to_string())
        {
            found.push(refine(context, run_error, name, error, diagnostic).hide_if_sensitive(&error.found));
        }
    }
}

/// Moves the finding to what has to change, and adds the help and the fixes.
fn refine(
    context: &Context,
    run_error: &RunError,
    name: &str,
    error: &ConversionError,
    mut diagnostic: Diagnostic,
) -> Diagnostic {
    if let Some((wrapper, inner)) = wrapped_twice(context, run_error.span, error) {
        let edit = Edit::replace(wrapper, context.text(inner));
        return diagnostic.help("it is a list already").fix(FixKind::Safe, "Remove the outer brackets", [edit]);
    }
    diagnostic = diagnostic.help(match &error.missing {
        Some(_) => "add the attribute".to_owned(),
        None => format!("give it {}", error.wanted.in_words()),
    });
    let written = context.expr_at(run_error.span).and_then(|whole| descend(whole, &error.path));
    let is_wrong_as_a_whole = error.path.is_empty() && error.missing.is_none();
    if is_wrong_as_a_whole && let Some(declaration) = declaration_of(context, &error.found) {
        diagnostic = at_the_declaration(diagnostic, declaration, run_error.span, name, error);
    } else if let Some(written) = written.as_ref().filter(|written| written.span != run_error.span) {
        diagnostic.span = written.span;
    } else if run_error.span.contains(error.found.origin) {
        diagnostic.span = error.found.origin;
    } else {
        diagnostic = context.move_to_origin(diagnostic, run_error.module_instance, Some(&error.found));
    }
    match written {
        Some(written) => offer_conversion(context, diagnostic, &written, error),
        None => diagnostic,
    }
}

/// Blames the `type` of the variable whose value the argument `name` is given at `used`.
fn at_the_declaration(
    diagnostic: Diagnostic,
    declaration: Span,
    used: Span,
    name: &str,
    error: &ConversionError,
) -> Diagnostic {
    let wanted = &error.wanted;
    let message = format!(
        "this is declared {}, but it feeds `{name}`, which takes {}",
        error.found.ty().in_words(),
        wanted.in_words()
    );
    Diagnostic { span: declaration, message, ..diagnostic }
        .help(format!("declare it `{wanted}`, or convert it where it is used"))
        .related(used, "the value is used here")
        .fix(FixKind::Unsafe, format!("Declare it `{wanted}`"), [Edit::replace(declaration, wanted.to_string())])
}

fn offer_conversion(context: &Context, diagnostic: Diagnostic, written: &Expr, error: &ConversionError) -> Diagnostic {
    let ty = error.found.ty();
    let fits_as_an_element = error.wanted.element().is_some_and(|element| can_convert(&ty, element));
    if error.wanted.is_sequence() && !ty.is_sequence() && fits_as_an_element {
        let edits = around(context, written, &error.found, ["[", "]"]);
        diagnostic.help("put it in brackets").fix(FixKind::Unsafe, "Wrap it in a list", edits)
    } else if error.wanted == Type::String && !ty.is_primitive() {
        let edits = around(context, written, &error.found, ["jsonencode(", ")"]);
        diagnostic.help("pick one string from it, or pass it through `jsonencode`").fix(
            FixKind::Unsafe,
            "Pass it as JSON",
            edits,
        )
    } else {
        diagnostic
    }
}

/// Puts text around a value. Null leaves an argument unset, so it has to stay null.
fn around(context: &Context, written: &Expr, value: &Value, [before, after]: [&str; 2]) -> Vec<Edit> {
    if !may_be_null(context, written, value) {
        return wrapping(written.span, before, after).into();
    }
    let tested = context.operand(written);
    let text = context.text(written.span);
    vec![Edit::replace(written.span, format!("{tested} == null ? null : {before}{text}{after}"))]
}

/// True if the value is null, or if its expression or its declaration provides for null.
fn may_be_null(context: &Context, written: &Expr, value: &Value) -> bool {
    let is_null = |expr: &Expr| matches!(expr.kind, ExprKind::Null);
    let gives_null = match &written.kind {
        ExprKind::Conditional(branches) => is_null(&branches.then) || is_null(&branches.otherwise),
        ExprKind::Call(call) => call.name.text == "one" || call.arguments.last().is_some_and(is_null),
        _ => false,
    };
    let is_optional = |declared: Expr| inside_optional(&declared).is_some_and(|(_, has_default)| !has_default);
    let defaults_to_null = |variable: &Variable| {
        variable.type_span() == value.origin && variable.default.as_ref().is_some_and(Value::is_null)
    };
    value.is_null()
        || gives_null
        || context.type_expr_at(value.origin).is_some_and(is_optional)
        || context.module().variables.values().any(defaults_to_null)
}

/// The expression for the part at `path`, if it is written out all the way.
fn descend(expr: Expr, path: &[PathStep]) -> Option<Expr> {
    path.iter().try_fold(expr, |expr, step| match (expr.kind, step) {
        (ExprKind::Tuple(items), PathStep::Index(index)) => items.into_iter().nth(*index),
        (ExprKind::Object(items), PathStep::Key(key)) => {
            items.into_iter().rfind(|item| item.is_named(key)).map(|item| item.value)
        }
        _ => None,
    })
}

/// `[list]` where a list of its elements is wanted: the brackets, and what is between them.
fn wrapped_twice(context: &Context, argument: Span, error: &ConversionError) -> Option<(Span, Span)> {
    let (PathStep::Index(0), outer) = error.path.split_last()? else {
        return None;
    };
    let wrapper = descend(context.expr_at(argument)?, outer)?;
    let ExprKind::Tuple(items) = &wrapper.kind else { return None };
    let [list] = &items[..] else { return None };
    can_convert(&error.found.ty(), &Type::list(error.wanted.clone())).then_some((wrapper.span, list.span))
}

/// The piece of a variable's `type` that gives an unknown its type.
fn declaration_of(context: &Context, value: &Value) -> Option<Span> {
    if value.is_known() {
        return None;
    }
    let whole = context.type_expr_at(value.origin)?;
    let start = inside_optional(&whole).map_or(&whole, |(inner, _)| inner);
    let mut layers = std::iter::successors(Some(start), |layer| {
        if let ExprKind::Call(call) = &layer.kind { call.arguments.first() } else { None }
    });
    layers.find(|layer| type_constraint(layer).0 == value.ty()).map(|layer| layer.span)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{Fixture, check, check_fix};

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
            r#"
            variable "a" { type = map(object({ names = optional(list(string)) })) }
            resource "tls_cert_request" "a" {
              for_each  = var.a
              dns_names = each.value.names
            }
            "#,
        );
    }

    #[test]
    fn null_is_not_wrapped() {
        for (declaration, read, wrapped) in [
            ("type = string", "var.a", "[var.a]"),
            ("type = string\ndefault = null", "var.a", "var.a == null ? null : [var.a]"),
            ("type = object({ b = optional(string) })", "var.a.b", "var.a.b == null ? null : [var.a.b]"),
            ("type = object({ b = optional(string, \"x\") })", "var.a.b", "[var.a.b]"),
            ("type = bool", "var.a ? \"x\" : null", "(var.a ? \"x\" : null) == null ? null : [var.a ? \"x\" : null]"),
        ] {
            let fixture = Fixture::new(&format!(
                "variable \"a\" {{\n{declaration}\n}}\nresource \"tls_cert_request\" \"a\" {{ dns_names = {read} }}"
            ));
            let mut fixes = fixture.diagnostics().into_iter().flat_map(|found| found.fixes);
            let fixed = fixture.with_fix(&fixes.find(|fix| fix.title == "Wrap it in a list").unwrap());
            assert!(fixed.files.values().any(|text| text.contains(&format!("= {wrapped} }}"))), "{:?}", fixed.files);
        }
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
            r#"
            variable "names" { type = list(string) }
            resource "tls_cert_request" "a" { dns_names = var.names }
            "#,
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
            r#"
            data "template_file" "a" { vars = { labels = jsonencode({ tier = "web" }) } }
            "#,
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

    #[test]
    fn no_bracket_follows_the_end_of_a_heredoc() {
        check(
            &RULE,
            r#"
            data "aws_iam_policy_document" "a" {
              source_policy_documents = <<EOT
            #                           ^ warning: put it in brackets
            {}
            EOT
            }
            "#,
        );
    }
}
