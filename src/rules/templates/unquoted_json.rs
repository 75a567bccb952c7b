use super::shell::{Quoting, is_script, quoting_after};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::support::templates::leaves;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, ExprKind, Span, TemplatePart};

pub static RULE: Rule = Rule {
    code: Code::new("unquoted-json", Severity::Warning),
    summary: "JSON in a shell command, where the shell will mangle it",
    page: "Outside single quotes or a here-document, the shell strips the quotes from JSON and expands its
braces. The fix puts it in single quotes, escaping any that it has.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            output "script" {
              value = templatefile("${path.module}/boot.sh.tftpl", { features = { beta = true } })
            }
            #- boot.sh.tftpl
            echo ${jsonencode(features)} > features.json
        "#,
        right: r#"
            #- boot.sh.tftpl
            cat > features.json <<'EOF'
            ${jsonencode(features)}
            EOF
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let mut seen = rustc_hash::FxHashSet::default();
    for (span, _) in
        context.run.observations.interpolated_json.iter().filter(|(span, _)| span.is_in_a_file() && seen.insert(*span))
    {
        let rendering =
            context.run.observations.renderings.iter().find(|rendering| rendering.template.expr.span.file == span.file);
        found.extend(match rendering {
            Some(rendering) if is_script(&context.file_name(*span), &rendering.template.text) => {
                check_interpolation(&rendering.template.expr, *span)
                    .map(|diagnostic| diagnostic.related(rendering.call, "rendered here"))
            }
            Some(_) => None,
            None => context.with_exprs_around(*span, |exprs| {
                exprs
                    .last()
                    .filter(|template| is_inline_script(context, template))
                    .and_then(|template| check_interpolation(template, *span))
            }),
        });
    }
}

fn is_inline_script(context: &Context, template: &Expr) -> bool {
    let is_command = context.sources.file(template.span.file).is_some_and(|file| {
        let provisioner = file.blocks_around(template.span).into_iter().find(|block| block.kind.text == "provisioner");
        let is_for_sh = provisioner.is_some_and(|block| block.body.attribute("interpreter").is_none());
        is_for_sh
            && file
                .attribute_around(template.span)
                .is_some_and(|attribute| matches!(attribute.name.text.as_str(), "command" | "inline"))
    });
    matches!(template.kind, ExprKind::Template(_))
        && (is_command || matches!(leaves(template).first(), Some(TemplatePart::Text(text, _)) if is_script("", text)))
}

fn check_interpolation(template: &Expr, interpolation: Span) -> Option<Diagnostic> {
    let mut script = String::new();
    for part in leaves(template) {
        match part {
            TemplatePart::Text(text, _) => script.push_str(text),
            TemplatePart::Interpolation(inner, span) if *span == interpolation => {
                return report(quoting_after(&script), interpolation, inner.span, template);
            }
            _ => script.push('x'),
        }
    }
    None
}

fn report(quoting: Quoting, interpolation: Span, inner: Span, template: &Expr) -> Option<Diagnostic> {
    let is_quoted_string =
        matches!(&template.kind, ExprKind::Template(written) if !written.heredoc) && template.span.start > 0;
    let double = if is_quoted_string { "\\\"" } else { "\"" };
    let (message, outer) = match quoting {
        Quoting::Literal => return None,
        Quoting::Bare => ("this JSON is not quoted, so the shell strips its quotes and expands its braces", ""),
        Quoting::Double => {
            ("this JSON is in double quotes, which its own quotes end, so the shell strips them", double)
        }
    };
    let edits = [
        Edit::replace(interpolation.before(), format!("{outer}'")),
        Edit::replace(inner.before(), "replace("),
        Edit::replace(inner.after(), r#", "'", "'\\''")"#),
        Edit::replace(interpolation.after(), format!("'{outer}")),
    ];
    Some(Diagnostic::warning(interpolation, message).help("put it in single quotes or a here-document").fix(
        FixKind::Unsafe,
        "Put it in single quotes",
        edits,
    ))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn in_a_template_file() {
        check_fix(
            &RULE,
            r#"
            output "a" { value = templatefile("a.sh.tftpl", { json = jsonencode({ a = 1 }) }) }
            #- a.sh.tftpl
            echo ${json} > a.json
            #    ^ warning: is not quoted
            echo '${json}'
            cat <<END
            ${json}
            END
            "#,
            r#"
            #- a.sh.tftpl
            echo '${replace(json, "'", "'\\''")}' > a.json
            echo '${json}'
            cat <<END
            ${json}
            END
            "#,
        );
    }

    #[test]
    fn in_a_provisioners_command() {
        check(
            &RULE,
            r#"
            variable "tags" { type = map(string) }
            resource "terraform_data" "a" {
              provisioner "local-exec" {
                command = "tag \"${jsonencode(var.tags)}\""
            #                    ^ warning: in double quotes
              }
            }
            "#,
        );
    }
}
