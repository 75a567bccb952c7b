use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("duplicate-declaration", Severity::Error),
    summary: "A name that a module declares twice",
    page: "Also an override with nothing to override, and a second `required_providers` block or backend.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {}
            resource "aws_s3_bucket" "logs" {}
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {}
            resource "aws_s3_bucket" "audit_logs" {}
        "#,
    }),
    checks: &[Check::Module(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    for duplicate in &module.duplicates {
        found.push(
            Diagnostic::error(duplicate.again, format!("`{}` is declared twice", duplicate.name))
                .related(duplicate.first, "the first"),
        );
    }
    // A syntax error may be hiding what an override is for.
    let overrides = if module.is_intact() { &module.baseless_overrides[..] } else { &[] }.iter();
    found.extend(
        overrides.map(|span| Diagnostic::error(*span, "no other file declares this, so there is nothing to override")),
    );
    let primary = module
        .files
        .iter()
        .filter(|file| !file.is_override())
        .flat_map(|file| file.syntax.body.blocks_named("terraform"));
    let settings: Vec<_> =
        primary.flat_map(|block| block.body.blocks.iter().map(move |nested| (block.span, nested))).collect();
    for (kinds, what) in
        [(&["required_providers"][..], "`required_providers` block"), (&["backend", "cloud"], "backend")]
    {
        let mut blocks = settings.iter().filter(|(_, nested)| kinds.contains(&nested.kind.text.as_str()));
        if let Some((_, first)) = blocks.next() {
            found.extend(blocks.map(|(_, again)| {
                Diagnostic::error(header(again), format!("a module may have only one {what}"))
                    .related(header(first), "the first")
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn across_files() {
        check(
            &RULE,
            r#"
            variable "a" {}
            locals { b = 1 }
            #- other.tf
            variable "a" {}
            #^ error: `var.a` is declared twice
            #- override.tf
            locals {
              b = 2
              c = 3
            # ^ error: nothing to override
            }
            "#,
        );
    }
}
