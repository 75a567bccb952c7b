use super::Preset;
use super::walk::visit_exprs;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, ExprKind, Span, Step, StepKind};

pub static RULE: Rule = Rule {
    code: Code::new("legacy-index", Severity::Warning),
    summary: "An index or a splat that is written with a dot",
    page: r#"Write `a[0]` for `a.0`, and `a[*].id` for `a.*.id`. An index after the old splat applies to the whole list, so the fix
then adds parentheses. It is safe."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              legacy-index = "warning"
            }
            #- main.tf
            variable "names" {}
            output "first" {
              value = var.names.0
            }
        "#,
        right: r#"
            variable "names" {}
            output "first" {
              value = var.names[0]
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    visit_exprs(context.module(), &mut |expr, _| match &expr.kind {
        ExprKind::Reference(reference) => in_steps(context, expr, &reference.steps, true, found),
        ExprKind::Access(_, steps) => in_steps(context, expr, steps, true, found),
        _ => {}
    });
}

/// `is_outermost` is false for the steps inside a splat.
fn in_steps(context: &Context, expr: &Expr, steps: &[Step], is_outermost: bool, found: &mut Vec<Diagnostic>) {
    for (index, step) in steps.iter().enumerate() {
        if matches!(step.kind, StepKind::Attribute(_)) {
            continue;
        }
        let written = context.text(step.span);
        let mut report = |span: Span, new: &str, edits: Vec<Edit>| {
            let diagnostic = Diagnostic::warning(span, format!("this is written `{new}`"));
            found.push(diagnostic.fix(FixKind::Safe, format!("Write `{new}`"), edits));
        };
        match &step.kind {
            StepKind::Index(key) if written.starts_with('.') => {
                let new = format!("[{}]", context.text(key.span));
                // An index in brackets would end an old splat, so that is mended first.
                let edits = if is_outermost { vec![Edit::replace(step.span, &new)] } else { Vec::new() };
                report(step.span, &new, edits);
            }
            StepKind::Splat(each) => {
                let is_old = written.starts_with('.');
                if is_old {
                    let end = each.first().map_or(step.span.end, |first| first.span.start);
                    let marker = Span { end, ..step.span };
                    let mut edits = vec![Edit::replace(marker, "[*]")];
                    if index + 1 < steps.len() {
                        let whole = expr.span.to(each.last().unwrap_or(step).span);
                        edits.extend(crate::diagnostic::wrapping(whole, "(", ")"));
                    }
                    let is_nested =
                        steps[..index].iter().any(|it| matches!(it.kind, StepKind::Splat(_))) || !is_outermost;
                    report(marker, "[*]", if is_nested { Vec::new() } else { edits });
                }
                in_steps(context, expr, each, !is_old && is_outermost, found);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn an_index_after_a_splat_keeps_its_meaning() {
        check_fix(
            &RULE,
            r#"
            locals {
              a = local.b.*.id[0]
            #            ^ warning: `[*]`
              b = local.c.0
            #            ^ warning: `[0]`
              c = local.d[*].e[0]
            }
            "#,
            r#"
            locals {
              a = (local.b[*].id)[0]
              b = local.c.0
              c = local.d[*].e[0]
            }
            "#,
        );
    }
}
