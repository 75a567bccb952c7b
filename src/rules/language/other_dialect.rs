use crate::config::{Dialect, Site};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::eval::{free_references, functions};
use crate::rules::support::bodies::WrittenBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::builtin_block_since;
use crate::syntax::{ExprKind, Ident, Span};

pub static RULE: Rule = Rule {
    code: Code::new("other-dialect", Severity::Warning),
    summary: "Something that only Terraform, or only OpenTofu, has",
    page: "A block, an argument, a function, or an expression in `prevent_destroy`. The dialect comes from the
`dialect` setting, or else from the lock file or any `.tofu` file. Where it is not known, what only
OpenTofu has gets a hint.",
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            dialect = "terraform"
            #- main.tf
            resource "aws_s3_bucket" "logs" {
              lifecycle {
                enabled = false
              }
            }
        "#,
        right: r#"
            #- main.tf
            resource "aws_s3_bucket" "logs" {
              count = 0
            }
        "#,
    }),
    checks: &[Check::Body(in_body), Check::Site(in_expression)],
};

/// `what` is something that just the dialect `only` has.
fn report(context: &Context, only: Dialect, span: Span, what: &str) -> Option<Diagnostic> {
    only_in(context, only, span, format!("only {} has {what}", only.name()))
}

/// A finding that holds unless the module is for the dialect `only`, as sure as the module's dialect is.
pub(super) fn only_in(context: &Context, only: Dialect, span: Span, message: String) -> Option<Diagnostic> {
    match context.dialect {
        Some(dialect) if dialect != only => Some(Diagnostic::warning(span, message).note(format!(
            "this module is taken to be for {}; `dialect` in tfsight.hcl can say otherwise",
            dialect.name()
        ))),
        None if only == Dialect::OpenTofu => Some(Diagnostic::hint(span, message)),
        _ => None,
    }
}

fn in_body(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    let named =
        |name: &Ident, only: Option<Dialect>| report(context, only?, name.span, &format!("`{}` here", name.text));
    for attribute in &written.body.attributes {
        found.extend(named(&attribute.name, written.spec.argument(&attribute.name.text).and_then(|spec| spec.dialect)));
    }
    for block in &written.body.blocks {
        let is_terraforms_own =
            written.resource_type.is_some_and(|ty| builtin_block_since(ty, &block.kind.text).is_some());
        let only = written.spec.block(&block.kind.text).and_then(|spec| spec.dialect);
        found.extend(named(&block.kind, if is_terraforms_own { Some(Dialect::Terraform) } else { only }));
    }
}

fn in_expression(context: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    let value = &site.attribute.value;
    let mut has_call = false;
    value.walk(&mut |expr| {
        let ExprKind::Call(call) = &expr.kind else { return };
        has_call = true;
        if functions::find(&call.name.text).is_some_and(|function| function.opentofu_only) {
            found.extend(report(
                context,
                Dialect::OpenTofu,
                call.name.span,
                &format!("the function `{}`", call.name.text),
            ));
        }
    });
    let is_in_lifecycle = site.blocks.last().is_some_and(|block| block.kind.text == "lifecycle");
    if is_in_lifecycle
        && site.attribute.name.text == "prevent_destroy"
        && (has_call || !free_references(value).is_empty())
    {
        found.extend(report(context, Dialect::OpenTofu, value.span, "references and calls in `prevent_destroy`"));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn a_hint_until_the_dialect_is_known() {
        check(
            &RULE,
            r#"
            provider "acme" { for_each = {} }
            #                 ^ hint: only OpenTofu
            #- tofu/main.tofu
            provider "acme" { for_each = {} }
            #- locked/main.tf
            provider "acme" { for_each = {} }
            #                 ^ warning: taken to be for Terraform
            #- locked/.terraform.lock.hcl
            provider "registry.terraform.io/hashicorp/acme" { version = "1.0.0" }
            "#,
        );
    }

    #[test]
    fn functions_and_prevent_destroy() {
        check(
            &RULE,
            r#"
            variable "keep" {}
            resource "terraform_data" "a" {
              input = urldecode("a")
            #         ^ warning: only OpenTofu has the function `urldecode`
              lifecycle {
                destroy         = false
                prevent_destroy = var.keep
            #                     ^ warning: in `prevent_destroy`
              }
            }
            #- tfsight.hcl
            dialect = "terraform"
            "#,
        );
    }
}
