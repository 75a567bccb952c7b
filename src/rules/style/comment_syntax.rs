use super::Preset;
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("comment-syntax", Severity::Warning),
    summary: "A comment that does not start with `#`",
    page: r#"A `/* … */` comment on one line is left alone, as it may stand inside an expression. The fix is safe."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              comment-syntax = "warning"
            }
            #- main.tf
            // The name of the site.
            output "name" {
              value = "shop"
            }
        "#,
        right: r#"
            # The name of the site.
            output "name" {
              value = "shop"
            }
        "#,
    }),
    checks: &[Check::Style(Preset::All, check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for file in context.module().files.iter().map(|file| &file.syntax) {
        for span in file.comments() {
            let text = file.slice(span);
            let edit = if text.starts_with("//") {
                Some(Edit::replace(Span { end: span.start + 2, ..span }, "#"))
            } else if text.starts_with("/*") && text.contains('\n') {
                // Code after it on the last line would become a part of the comment.
                let ends_its_line = file.text[span.end as usize..].lines().next().is_none_or(|it| it.trim().is_empty());
                ends_its_line.then(|| Edit::replace(span, with_hashes(text)))
            } else {
                continue;
            };
            found.push(Diagnostic::warning(span, "a comment starts with `#`").fix(FixKind::Safe, "Use `#`", edit));
        }
    }
}

/// A row of stars and the stars down the left side go. The text keeps its indentation.
fn with_hashes(comment: &str) -> String {
    let inner = comment.trim_start_matches(['/', '*']).trim_end_matches(['/', '*']).trim();
    let hashed = |line: &str| {
        let undecorated = line.trim_start().strip_prefix('*').filter(|rest| rest.is_empty() || rest.starts_with(' '));
        let text = undecorated.unwrap_or(line);
        format!("# {}", text.strip_prefix(' ').unwrap_or(text)).trim_end().to_owned()
    };
    inner.lines().map(hashed).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check_fix;

    #[test]
    fn only_decoration_is_lost() {
        assert_eq!(super::with_hashes("/**\n * One.\n *\n*two*\n */"), "# One.\n#\n# *two*");
    }

    #[test]
    fn lines_and_blocks() {
        check_fix(
            &RULE,
            r#"
            /* One.
            #^ warning
             * Two. */
            locals {
              a = 1 /* fine */ + 2 // three
            #                      ^ warning
            }
            "#,
            r#"
            # One.
            # Two.
            locals {
              a = 1 /* fine */ + 2 // three
            }
            "#,
        );
    }
}
