use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, closest, wrapping};
use crate::eval::{EvalError, EvalErrorKind};
use crate::rules::support::eval_errors::Topic;
use crate::rules::support::templates::unused_variables;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;
use crate::value::{Value, key};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-template", Severity::Error),
    summary: "A template that does not render",
    page: "A variable that the call does not pass, a collection or null between `${` and `}`, or text that does
not parse, which is often the shell's `${VAR:-default}`. The finding stands in the template file.

The fixes escape what is the shell's with `$${`, mend a misspelt name, or encode a collection. To
silence one in a template file, put the ignore comment on the call.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            output "script" {
              value = templatefile("${path.module}/boot.tftpl", { port = 80 })
            }
            #- boot.tftpl
            serve --port ${port} --root ${HOME}
        "#,
        right: r#"
            #- boot.tftpl
            serve --port ${port} --root $${HOME}
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (eval_error, diagnostic) in context.eval_errors_about(Topic::Template) {
        found.push(match &eval_error.kind {
            EvalErrorKind::TemplateVariable { name, given } => {
                missing_variable(context, eval_error, diagnostic, name, given).distinct()
            }
            EvalErrorKind::Interpolation(value) if value.is_null() => diagnostic.fix(
                FixKind::Choice,
                "Take null as empty",
                wrapping(eval_error.span, "join(\"\", (", ")[*])"),
            ),
            EvalErrorKind::Interpolation(value) => {
                let joining = (value.ty().is_sequence() && value.ty().children().all(|element| element.is_primitive()))
                    .then(|| wrapping(eval_error.span, "join(\" \", ", ")"));
                let diagnostic = diagnostic.help("use `jsonencode`, `join` or a `%{ for }` directive");
                diagnostic.fix(FixKind::Unsafe, "Write it as JSON", wrapping(eval_error.span, "jsonencode(", ")")).fix(
                    FixKind::Choice,
                    "Join it with spaces",
                    joining.into_iter().flatten(),
                )
            }
            _ => match opening_before(context, eval_error) {
                Some((opening, name)) => diagnostic.offer_shell_escape(opening, &name),
                None => diagnostic,
            },
        });
    }
}

/// The `${` on the failure's line that opens the interpolation with it, and the word after that.
fn opening_before(context: &Context, eval_error: &EvalError) -> Option<(Span, String)> {
    if eval_error.rendered_by == Some(eval_error.span) {
        return None;
    }
    let text = context.sources.text(eval_error.span.file)?;
    let before = text.get(..eval_error.span.start as usize)?;
    let start = before.rfind("${").filter(|start| !before[*start..].contains(['\n', '}']))?;
    let name = text[start + 2..].chars().take_while(|next| next.is_alphanumeric() || *next == '_').collect();
    Some((Span::new(eval_error.span.file, start as u32, start as u32 + 2), name))
}

fn missing_variable(
    context: &Context,
    eval_error: &EvalError,
    mut diagnostic: Diagnostic,
    name: &str,
    given: &Value,
) -> Diagnostic {
    let rendering =
        context.run.observations.renderings.iter().find(|rendering| Some(rendering.call) == eval_error.rendered_by);
    let unused: Vec<_> = rendering.into_iter().flat_map(unused_variables).collect();
    // The keys of a sensitive map are not shown either.
    let passed = if given.is_secret() { &[] } else { given.entries().unwrap_or_default() };
    let meant = closest(name, unused.iter().map(|entry| &entry.key));
    let misspelt = passed.iter().find(|entry| Some(&entry.key) == meant);
    if let Some(entry) = misspelt {
        let renaming = [Edit::replace(entry.key_origin, key(name))];
        return diagnostic
            .related(entry.key_origin, "passed here")
            .help(format!("the call passes `{}`", entry.key))
            .fix(FixKind::Unsafe, format!("Pass it as `{name}`"), renaming);
    }

    diagnostic = match (closest(name, passed.iter().map(|entry| &entry.key)), opening_before(context, eval_error)) {
        (Some(meant), _) if eval_error.rendered_by != Some(eval_error.span) && name.chars().any(char::is_lowercase) => {
            diagnostic.suggest(eval_error.span, meant, meant)
        }
        (_, Some((opening, _))) => diagnostic.offer_shell_escape(opening, name),
        _ => diagnostic,
    };
    let object = context.expr_at(given.origin).filter(|expr| matches!(expr.kind, crate::syntax::ExprKind::Object(_)));
    diagnostic.fix(
        FixKind::Choice,
        format!("Pass `{name}`"),
        object.and_then(|object| context.add_item(object.span, &format!("{name} = \"\""))),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{Fixture, check, check_fix};

    #[test]
    fn a_misspelt_variable() {
        check_fix(
            &RULE,
            r#"
            output "a" { value = templatefile("a.tftpl", { prot = 80 }) }
            #- a.tftpl
            listen ${port};
            #        ^ error: the call passes `prot`
            "#,
            r#"
            output "a" { value = templatefile("a.tftpl", { port = 80 }) }
            "#,
        );
    }

    #[test]
    fn the_shells_expansion() {
        check_fix(
            &RULE,
            r#"
            output "a" { value = templatefile("a.sh", {}) }
            #- a.sh
            run "${WORKERS:-4}"
            #             ^ error: does not parse
            "#,
            r#"
            #- a.sh
            run "$${WORKERS:-4}"
            "#,
        );
    }

    #[test]
    fn vars_of_the_wrong_type_do_not_hide_it() {
        check(
            &RULE,
            r#"
            provider "template" {}
            data "template_file" "a" {
              template = file("a.tpl")
              vars     = { list = [] }
            }
            #- a.tpl
            ${list} ${HOME}
            #         ^ error: which is not passed
            "#,
        );
    }

    #[test]
    fn a_list_and_the_file_of_a_data_source() {
        check(
            &RULE,
            r#"
            variable "a" { type = list(string) }
            output "a" { value = "search ${var.a}" }
            #                              ^ error: a list of strings cannot be interpolated
            data "template_file" "a" { template = file("${path.module}/a.tpl") }
            #- a.tpl
            cd ${HOME}
            #    ^ error: which is not passed
            "#,
        );
    }

    #[test]
    fn the_keys_of_a_sensitive_map_are_not_offered() {
        let fixture = Fixture::new(
            r#"
            output "a" { value = templatefile("a.tftpl", sensitive({ password = 1, username = 2 })) }
            #- a.tftpl
            ${pasword} ${username} ${usrname}
            "#,
        );
        let found: Vec<_> = fixture.diagnostics().into_iter().filter(|found| found.code == RULE.code).collect();
        let shown = format!("{found:?}");
        assert!(found.len() == 2 && !shown.contains("password") && !shown.contains("username"), "{shown}");
    }
}
