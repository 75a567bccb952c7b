use crate::address::{Mention, Name};
use crate::analysis::RunKind;
use crate::config::{BackendSchema, Dialect, Site};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::support::bodies::WrittenBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::builtin_block_since;
use crate::syntax::{ExprKind, Ident, Span};

pub static RULE: Rule = Rule {
    code: Code::new("required-version", Severity::Warning),
    summary: "Something newer than every Terraform that `required_version` allows",
    page: r#"No release that may run the module knows the block, the argument or the function. Raise
`required_version`, or do without. Modules for OpenTofu are not checked, as it reads the constraint
as one on Terraform. Where the dialect is not known, neither is what an allowed OpenTofu has.

In a module that others call, the first use of something that only the older of the allowed releases lack gets a hint,
with a fix that raises the lower bound."#,
    example: Some(Example {
        wrong: r#"
            terraform {
              required_version = "~> 1.5.0"
            }
            removed {
              from = aws_instance.old
              lifecycle {
                destroy = false
              }
            }
        "#,
        right: r#"
            terraform {
              required_version = "~> 1.7.0"
            }
            removed {
              from = aws_instance.old
              lifecycle {
                destroy = false
              }
            }
        "#,
    }),
    checks: &[Check::Body(in_body), Check::Site(in_expression), Check::Mention(in_validation)],
};

/// Each function that Terraform 1.0 lacks, with the minor version that brought it.
const FUNCTIONS: [(&str, u64); 10] = [
    ("endswith", 3),
    ("optional", 3),
    ("startswith", 3),
    ("timecmp", 3),
    ("plantimestamp", 5),
    ("strcontains", 5),
    ("issensitive", 8),
    ("templatestring", 9),
    ("ephemeralasnull", 10),
    ("convert", 15),
];
const PROVIDER_FUNCTIONS: u64 = 8;
const TERRAFORM_DATA: u64 = 4;

const REFERENCES_IN_VALIDATIONS: u64 = 9;

/// The minor version of OpenTofu that brought something, if it came there first.
fn earlier_in_opentofu(name: &str) -> Option<u64> {
    match name {
        "issensitive" | "templatestring" => Some(7),
        "deprecated" => Some(10),
        "const" | "destroy" => Some(12),
        "convert" => Some(13),
        _ if name.starts_with("provider::") => Some(7),
        _ => None,
    }
}

fn too_new(context: &Context, name: &Ident, since: u64, found: &mut Vec<Diagnostic>) {
    let module = context.module();
    if since == 0 {
        return;
    }
    if !module.predates(since) {
        let is_first = |hint: &Diagnostic| found.iter().all(|earlier| earlier.message != hint.message);
        return found.extend(lacking_in_older(context, name, since).filter(is_first));
    }
    let suits_opentofu = earlier_in_opentofu(&name.text).is_some_and(|minor| !module.predates(minor));
    if !suits_opentofu || context.dialect.is_some() {
        found.extend(ruled_out(context, name.span, &format!("`{}`", name.text), since));
    }
}

/// A root's owners know which release they run, but a library's callers go by what it allows.
fn lacking_in_older(context: &Context, name: &Ident, since: u64) -> Option<Diagnostic> {
    let module = context.module();
    let may_be_for_opentofu = context.dialect == Some(Dialect::OpenTofu) || earlier_in_opentofu(&name.text).is_some();
    if context.run.kind != RunKind::Library || may_be_for_opentofu {
        return None;
    }
    let (constraint, raised) = module.raised_required_version(since)?;
    let message = format!("`{}` needs Terraform 1.{since}, but `required_version` also allows older ones", name.text);
    let diagnostic = Diagnostic::hint(name.span, message).related(constraint, "the versions that are allowed");
    let edit = Edit::replace(constraint, raised);
    Some(diagnostic.help(format!("require `>= 1.{since}`")).fix(FixKind::Unsafe, format!("Require 1.{since}"), [edit]))
}

fn ruled_out(context: &Context, span: Span, what: &str, since: u64) -> Option<Diagnostic> {
    if context.dialect == Some(Dialect::OpenTofu) {
        return None;
    }
    let message = format!("Terraform has {what} from 1.{since} on, which `required_version` rules out");
    let constraint = context.module().setting("required_version")?;
    Some(Diagnostic::warning(span, message).related(constraint.value.span, "the versions that are allowed"))
}

fn in_validation(context: &Context, site: &Site, mention: &Mention, found: &mut Vec<Diagnostic>) {
    let [variable, _] = site.blocks else { return };
    let is_own =
        matches!(&mention.name, Name::Variable(name) if variable.labels.iter().any(|label| label.text == *name));
    if variable.kind.text == "variable" && !is_own && context.module().predates(REFERENCES_IN_VALIDATIONS) {
        let what = "validations that refer to more than their variable";
        found.extend(ruled_out(context, mention.span, what, REFERENCES_IN_VALIDATIONS));
    }
}

fn in_body(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    let backend = written.block.and_then(|block| BackendSchema::of(block, context.dialect));
    for name in written.body.attributes.iter().map(|attribute| &attribute.name) {
        let of_backend = backend.as_ref().map(|backend| backend.since(&name.text));
        let since = of_backend.or(written.spec.argument(&name.text).map(|spec| spec.since)).unwrap_or(0);
        too_new(context, name, since, found);
    }
    for kind in written.body.blocks.iter().map(|block| &block.kind) {
        let builtin = written.resource_type.and_then(|ty| builtin_block_since(ty, &kind.text));
        let since = builtin.or(written.spec.block(&kind.text).map(|spec| spec.since)).unwrap_or(0);
        too_new(context, kind, since, found);
    }
    if let (Some("terraform_data"), Some(block)) = (written.resource_type, written.block) {
        too_new(context, &block.labels[0], TERRAFORM_DATA, found);
    }
}

fn in_expression(context: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    site.attribute.value.walk(&mut |expr| {
        let ExprKind::Call(call) = &expr.kind else { return };
        let since = match call.name.text.as_str() {
            // It was an experiment before it was released.
            "optional" if context.module().predates(3) && context.module().setting("experiments").is_some() => 0,
            name if name.starts_with("provider::") => PROVIDER_FUNCTIONS,
            name => FUNCTIONS.iter().find(|(listed, _)| *listed == name).map_or(0, |(_, since)| *since),
        };
        too_new(context, &call.name, since, found);
    });
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn a_lower_bound_that_is_too_low_and_a_backends_argument() {
        check(
            &RULE,
            r#"
            terraform {
              required_version = "~> 1.9.0"
              backend "s3" { use_lockfile = true }
            #                ^ warning: from 1.10 on
            }
            #- modules/a/main.tf
            terraform { required_version = ">= 1.0, < 2.0" }
            variable "a" { type = object({ b = optional(string), c = optional(bool) }) }
            #                                  ^ hint: needs Terraform 1.3
            "#,
        );
    }

    #[test]
    fn only_what_no_allowed_release_has() {
        check(
            &RULE,
            r#"
            terraform { required_version = "~> 1.5.0" }
            removed { from = terraform_data.old }
            #^ warning: from 1.7 on
            resource "terraform_data" "a" {
              input = [strcontains("a", "b"), issensitive(1)]
            #                                 ^ warning: from 1.8 on
              lifecycle { destroy = false }
            #             ^ warning: from 1.16 on
            }
            variable "a" {
              validation {
                condition     = var.a != var.b
            #                            ^ warning: from 1.9 on
                error_message = "No."
              }
            }
            #- either/main.tf
            terraform { required_version = "~> 1.10.0" }
            variable "a" { deprecated = "Use b." }
            #- open/main.tf
            terraform { required_version = "~> 1.5" }
            removed { from = terraform_data.old }
            #- candidate/main.tf
            terraform { required_version = "1.7.0-rc1" }
            removed { from = terraform_data.old }
            #- tofu/main.tofu
            terraform { required_version = "< 1.7" }
            removed { from = terraform_data.old }
            "#,
        );
    }
}
