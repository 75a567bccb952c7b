use super::bodies::WrittenBody;
use super::{Check, Context, Diagnostic, Rule};
use crate::config::Dialect;
use crate::syntax::Ident;

pub static RULE: Rule = Rule {
    code: "other-dialect",
    summary: "Something that only Terraform, or only OpenTofu, has",
    page: "The dialect comes from the `dialect` setting, or else from the lock file or any `.tofu` file. Where
it is not known, what only OpenTofu has gets a hint.",
    checks: &[Check::Body(check)],
};

fn check(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    let mut report = |name: &Ident, only: Option<Dialect>| {
        let Some(only) = only.filter(|only| context.dialect != Some(*only)) else {
            return;
        };
        let message = format!("only {} has `{}` here", only.name(), name.text);
        match context.dialect {
            Some(dialect) => found.push(Diagnostic::warning(name.span, message).note(format!(
                "this module is taken to be for {}; `dialect` in tfsight.hcl can say otherwise",
                dialect.name()
            ))),
            None if only == Dialect::OpenTofu => found.push(Diagnostic::hint(name.span, message)),
            None => {}
        }
    };

    for attribute in &written.body.attributes {
        report(&attribute.name, written.spec.argument(&attribute.name.text).and_then(|spec| spec.dialect));
    }
    for block in &written.body.blocks {
        report(&block.kind, written.spec.block(&block.kind.text).and_then(|spec| spec.dialect));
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
}
