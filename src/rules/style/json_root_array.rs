use super::Preset;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{ExprKind, Span, parse_json_value};

pub static RULE: Rule = Rule {
    code: Code::new("json-root-array", Severity::Warning),
    summary: "A JSON file that holds an array, and not one object",
    page: r#"Terraform takes an array of objects, but its documentation describes only one object. The fix joins them, and is safe."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              json-root-array = "warning"
            }
            #- main.tf.json
            [{"output": {"a": {"value": 1}}}]
        "#,
        right: r#"
            #- main.tf.json
            {"output": {"a": {"value": 1}}}
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for file in context.module().files.iter().map(|file| &file.syntax).filter(|file| file.body.json) {
        let text = file.text.trim_start_matches('\u{feff}');
        if !text.trim_start().starts_with('[') {
            continue;
        }
        let Ok(root) = parse_json_value(text) else { continue };
        let objects = root.children();
        // A key may come twice in a file of Terraform's, so the members need no merging.
        let members = objects.iter().filter(|it| matches!(it.kind, ExprKind::Object(_))).map(|object| {
            let braced = &text[object.span.range()];
            braced[1..braced.len() - 1].trim_end()
        });
        let members: Vec<&str> = members.filter(|members| !members.is_empty()).collect();
        let shift = (file.text.len() - text.len()) as u32;
        let span = Span::new(file.id, root.span.start + shift, root.span.end + shift);
        let end = if text.trim_end().contains('\n') { "\n" } else { "" };
        let joined = Edit::replace(span, format!("{{{}{end}}}", members.join(",")));
        let diagnostic = Diagnostic::warning(Span { end: span.start + 1, ..span }, "this file should hold one object");
        found.push(diagnostic.fix(FixKind::Safe, "Join the objects", [joined]));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn objects_are_joined() {
        check_fix(
            &RULE,
            r#"
            #- a.tf.json
            [{"locals": {"a": 1}}, {}, {"output": {"a": {"value": 1}}}]
            #^ warning
            "#,
            r#"
            #- a.tf.json
            {"locals": {"a": 1},"output": {"a": {"value": 1}}}
            "#,
        );
    }
}
