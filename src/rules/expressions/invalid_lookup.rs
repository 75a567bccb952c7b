use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, closest, listed};
use crate::eval::EvalErrorKind;
use crate::eval::functions::CallError;
use crate::rules::support::eval_errors::Topic;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Call, Expr, ExprKind, Span};
use crate::value::{Value, key};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-lookup", Severity::Error),
    summary: "A `lookup` that fails",
    page: "`lookup` takes only a map or an object. It fails on a missing key unless it has a default, and for a
map the default must have the type of the elements, optional attributes included.",
    example: Some(Example {
        wrong: r#"
            output "size" {
              value = lookup({ prod = "large" }, "dev")
            }
        "#,
        right: r#"
            output "size" {
              value = lookup({ prod = "large" }, "dev", "small")
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (eval_error, diagnostic) in context.eval_errors_about(Topic::Lookup) {
        let EvalErrorKind::Call { error, arguments, .. } = &eval_error.kind else {
            continue;
        };
        // The fixes pair each written argument with its value.
        let call =
            failed_call(context, eval_error.span, error).filter(|(call, _)| call.arguments.len() == arguments.len());
        found.push(match (call, error, arguments.as_slice()) {
            (Some((call, span)), CallError::Argument(0, _), [list, _, _]) if list.ty().is_sequence() => {
                on_list(context, diagnostic, &call, span, arguments)
            }
            (Some((call, _)), CallError::Argument(0, _), [map, key]) if map.entries().is_some() => {
                without_default(diagnostic, &call, map, key)
            }
            (Some((call, _)), CallError::Argument(2, _), [map, _, default]) => {
                with_unfit_default(diagnostic, &call, map, default)
            }
            _ => diagnostic,
        });
    }
}

/// The `lookup` that fails at `span`, with its place. Gives `None` if its arguments are not written one by one.
fn failed_call(context: &Context, span: Span, error: &CallError) -> Option<(Call, Span)> {
    // An argument at fault may be a `lookup` itself.
    let is_the_argument = |expr: &Expr| expr.span == span && matches!(error, CallError::Argument(..));
    context.with_exprs_around(span, |exprs| {
        let (call, place) = exprs.iter().rev().find_map(|expr| match &expr.kind {
            ExprKind::Call(call) if call.name.text == "lookup" && !is_the_argument(expr) => Some((call, expr.span)),
            _ => None,
        })?;
        (!call.expands_last).then(|| (Call::clone(call), place))
    })
}

fn on_list(context: &Context, diagnostic: Diagnostic, call: &Call, span: Span, arguments: &[Value]) -> Diagnostic {
    let [list, index, default] = [0, 1, 2].map(|index| context.operand(&call.arguments[index]));
    let read = match arguments[1].as_str() {
        Some(name) if arguments[1].marks.is_empty() && name.parse::<u64>().is_err() => {
            format!("{list}[0]{}", crate::value::step(name))
        }
        _ => format!("{list}[{index}]"),
    };
    diagnostic.help("a list has indexes, not keys").fix(
        FixKind::Choice,
        format!("Read `{read}`"),
        [Edit::replace(span, format!("try({read}, {default})"))],
    )
}

fn without_default(diagnostic: Diagnostic, call: &Call, map: &Value, key: &Value) -> Diagnostic {
    let shown = if (map.marks | key.marks).is_empty() { map.entries().unwrap_or_default() } else { &[] };
    let keys: Vec<&str> = shown.iter().map(|entry| entry.key.as_str()).collect();
    let diagnostic = match key.as_str().and_then(|wanted| closest(wanted, &keys)) {
        Some(meant) => diagnostic.help(format!("did you mean `{meant}`?")),
        None if keys.is_empty() => diagnostic,
        None => diagnostic.note(format!("it has {}", listed(&keys, "and"))),
    };
    diagnostic.related(key.origin, "the key comes from here").fix(
        FixKind::Choice,
        "Give null for a missing key",
        [Edit::replace(call.arguments[1].span.after(), ", null")],
    )
}

fn with_unfit_default(diagnostic: Diagnostic, call: &Call, map: &Value, default: &Value) -> Diagnostic {
    let ty = map.ty();
    let fields = ty.element().map(|element| element.fields()).unwrap_or_default();
    if default.length() != Some(0) || fields.is_empty() {
        return diagnostic;
    }
    let shown = |field: &crate::value::Field| field.default.as_ref().map_or("null".into(), ToString::to_string);
    let written: Vec<String> = fields.iter().map(|field| format!("{} = {}", key(&field.name), shown(field))).collect();
    let edit = Edit::replace(call.arguments[2].span, format!("{{ {} }}", written.join(", ")));
    diagnostic.help("`optional` applies only to a variable's own value, so the default needs every attribute").fix(
        FixKind::Unsafe,
        "Write every attribute",
        [edit],
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn an_empty_default_for_objects() {
        check_fix(
            &RULE,
            r#"
            variable "a" { type = map(object({ size = optional(number, 2) })) }
            output "a" { value = lookup(var.a, "x", {}) }
            #                                       ^ error: needs every attribute
            "#,
            r#"
            variable "a" { type = map(object({ size = optional(number, 2) })) }
            output "a" { value = lookup(var.a, "x", { size = 2 }) }
            "#,
        );
    }

    #[test]
    fn on_a_list_and_without_a_default() {
        check(
            &RULE,
            r#"
            variable "a" { type = list(object({ age = number })) }
            output "a" { value = [lookup(var.a, "age", 1), lookup({ x = 1 }, "y")] }
            #                            ^ error: not keys
            #                                                     ^ error: it has `x`
            "#,
        );
    }

    #[test]
    fn expanded_arguments_are_not_those_of_the_lookup_around_them() {
        check(
            &RULE,
            r#"
            output "a" { value = lookup(lookup([[1], "a", 2]...), "b") }
            #                                  ^ error: argument 1
            output "b" { value = lookup({ a = 1 }, "b", lookup([{ a = 1 }, "c"]...)) }
            #                                                  ^ error: no key "c"
            "#,
        );
    }
}
