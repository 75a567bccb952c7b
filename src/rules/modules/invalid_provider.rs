use crate::config::language::Kind;
use crate::config::{Module, ModuleCall, ProviderRef, Site, header};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Expr, ExprKind};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-provider", Severity::Error),
    summary: "A provider configuration that is not there to be used",
    page: "An alias needs a `provider` block in the module, or an entry in `configuration_aliases` that each
caller fills through `providers`. A module that configures its own provider cannot be called with
`count`, `for_each` or `depends_on`.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              provider = aws.us
            }
        "#,
        right: r#"
            provider "aws" {
              alias  = "us"
              region = "us-east-1"
            }
            resource "aws_s3_bucket" "logs" {
              provider = aws.us
            }
        "#,
    }),
    checks: &[Check::Site(in_site), Check::Module(in_calls)],
};

fn in_site(context: &Context, site: &Site, found: &mut Vec<Diagnostic>) {
    match (site.kind, &site.attribute.value.kind) {
        (Kind::Provider, _) => found.extend(unconfigured(context, &site.attribute.value)),
        (Kind::ProviderMap, ExprKind::Object(items)) => {
            found.extend(items.iter().filter_map(|item| unconfigured(context, &item.value)))
        }
        _ => {}
    }
}

fn in_calls(context: &Context, found: &mut Vec<Diagnostic>) {
    for (name, call) in &context.module().calls {
        if let Some(child_module) = context.child_module(name) {
            of_call(call, &child_module, found);
        }
    }
}

fn configurations(module: &Module) -> impl Iterator<Item = &ProviderRef> {
    module
        .providers
        .iter()
        .map(|provider| &provider.name)
        .chain(module.requirements.values().flat_map(|required| &required.aliases))
}

fn unconfigured(context: &Context, expr: &Expr) -> Option<Diagnostic> {
    let module = context.module();
    let wanted = ProviderRef::parse(expr)?;
    if module.may_hide(wanted.alias.as_ref()?) || configurations(module).any(|known| *known == wanted) {
        return None;
    }
    let diagnostic = Diagnostic::error(expr.span, format!("there is no provider configuration `{wanted}`"));
    // A caller can pass an alias that the module does not declare; Terraform only warns.
    let diagnostic = if context.run.kind == crate::analysis::RunKind::Library {
        diagnostic.at_most(crate::diagnostic::Severity::Hint)
    } else {
        diagnostic
    };
    Some(diagnostic.suggest_closest(expr.span, &wanted.to_string(), configurations(module).map(ProviderRef::to_string)))
}

fn of_call(call: &ModuleCall, child_module: &Module, found: &mut Vec<Diagnostic>) {
    let is_passed = |alias: &ProviderRef| call.providers.iter().flatten().any(|(inner, _)| inner == alias);
    for alias in child_module
        .requirements
        .values()
        .flat_map(|required| &required.aliases)
        .filter(|alias| alias.alias.is_some() && !is_passed(alias) && !call.block.body.damaged)
    {
        found.push(
            Diagnostic::error(header(&call.block), format!("the module needs `{alias}` in `providers`")).distinct(),
        );
    }
    let configured = child_module.providers.iter().find(|provider| provider.has_settings());
    let limited = ["count", "for_each", "depends_on"].into_iter().find_map(|name| call.block.body.attribute(name));
    if let Some((provider, argument)) = configured.zip(limited) {
        let message =
            format!("a module that configures its own provider cannot be called with `{}`", argument.name.text);
        found.push(Diagnostic::error(argument.name.span, message).related(header(&provider.block), "configured here"));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn aliases() {
        check(
            &RULE,
            r#"
            provider "acme" { alias = "west" }
            resource "acme_a" "a" { provider = acme.wets }
            #                                  ^ error: did you mean `acme.west`
            module "a" { source = "./a" }
            #^ error: needs `acme.east`
            #- a/main.tf
            terraform {
              required_providers {
                acme = { configuration_aliases = [acme.east] }
              }
            }
            "#,
        );
    }
}
