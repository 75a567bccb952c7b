use crate::config::{Module, header};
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
        let message = format!("`{}` is declared twice", duplicate.name);
        found.push(Diagnostic::error(duplicate.again, message).related(duplicate.first, "the first"));
    }
    // A syntax error may be hiding what an override is for.
    if module.is_intact() {
        let message = "no other file declares this, so there is nothing to override";
        found.extend(module.baseless_overrides.iter().map(|span| Diagnostic::error(*span, message)));
    }
    only_one(module, &["required_providers"], "`required_providers` block", found);
    only_one(module, &["backend", "cloud"], "backend", found);
}

/// Reports all but the first of the blocks of these kinds within `terraform` blocks.
fn only_one(module: &Module, kinds: &[&str], what: &str, found: &mut Vec<Diagnostic>) {
    let files = module.files.iter().filter(|file| !file.is_override());
    let settings = files.flat_map(|file| file.syntax.body.blocks_named("terraform"));
    let mut blocks =
        settings.flat_map(|block| &block.body.blocks).filter(|block| kinds.contains(&block.kind.text.as_str()));
    let Some(first) = blocks.next() else { return };
    for again in blocks {
        let message = format!("a module may have only one {what}");
        found.push(Diagnostic::error(header(again), message).related(header(first), "the first"));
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
