use crate::address::ModuleSource;
use crate::analysis::{ModuleInstanceId, ModuleRequest, RunError, RunErrorKind, Unresolved};
use crate::config::ModuleCall;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::Constraint;
use crate::syntax::ExprKind;

pub static RULE: Rule = Rule {
    code: Code::new("module-source", Severity::Error),
    summary: "A call that leads to no module",
    page: "A local path with no folder behind it is an error, and so are a source that is no address and a
module that calls itself.

A module that is just not on this machine gets a hint, and its outputs are unknown. That is a remote
module which neither `tfsight fetch` nor `terraform init` has got at a version that the call allows, or a
folder in a git submodule that is not checked out. A fetched package that lacks the source's subdirectory
gets a warning.",
    example: Some(Example {
        wrong: r#"
            #- main.tf
            module "network" {
              source = "modules/network"
            }
            #- modules/network/main.tf
            resource "aws_vpc" "main" {}
        "#,
        right: r#"
            #- main.tf
            module "network" {
              source = "./modules/network"
            }
        "#,
    }),
    checks: &[Check::Run(unresolved), Check::Module(in_calls)],
};

const REGISTRY_FORM: &str = "a registry's address is `namespace/name/provider`, with a host in front or without";

fn unresolved(context: &Context, found: &mut Vec<Diagnostic>) {
    for error in &context.run.errors {
        let RunErrorKind::Unresolved { source, why } = &error.kind else { continue };
        let diagnostic = Diagnostic::error(error.span, error.kind.to_string());
        let is_alone = context.is_alone(error.module_instance);
        found.push(match why {
            Unresolved::CallsItself => diagnostic,
            // A source may be made from variables, and then only a run with their values shows it.
            Unresolved::NoSuchFolder | Unresolved::NoAddress if !is_alone => {
                context.grade_by_inputs(diagnostic, error.module_instance)
            }
            _ if !is_alone => continue,
            Unresolved::NoSuchFolder => context.grade_by_inputs(diagnostic, ModuleInstanceId::OUTERMOST),
            Unresolved::NoAddress => context.grade_by_inputs(
                lacking_dot(context, error, source).unwrap_or(diagnostic.help(REGISTRY_FORM)),
                ModuleInstanceId::OUTERMOST,
            ),
            Unresolved::NotInstalled | Unresolved::Outdated => {
                diagnostic.at_most(Severity::Hint).help("run `tfsight fetch`, or `terraform init`")
            }
            Unresolved::NotInPackage => {
                diagnostic.at_most(Severity::Warning).help("if it has been added since, run `tfsight fetch --refresh`")
            }
            Unresolved::Outside => diagnostic.at_most(Severity::Hint),
            Unresolved::NotCheckedOut => diagnostic.at_most(Severity::Hint).help("run `git submodule update --init`"),
        });
    }
}

/// Offers `./` for a source that names a folder of this module, but not as a path.
fn lacking_dot(context: &Context, error: &RunError, source: &str) -> Option<Diagnostic> {
    let local = format!("./{source}");
    let request = ModuleRequest::new(&local, None, Vec::new())?;
    if source.is_empty() || context.sources.loader().resolve(context.module(), &request).is_err() {
        return None;
    }
    let diagnostic = Diagnostic::error(error.span, "a local path must start with `./` or `../`");
    Some(diagnostic.suggest_quoted(error.span, &local))
}

fn in_calls(context: &Context, found: &mut Vec<Diagnostic>) {
    found.extend(context.module().calls.values().filter_map(malformed));
}

fn malformed(call: &ModuleCall) -> Option<Diagnostic> {
    let written = &call.block.body.attribute("source")?.value;
    if matches!(written.kind, ExprKind::Null | ExprKind::Tuple(_) | ExprKind::Object(_)) {
        return Some(Diagnostic::error(written.span, "a source must be a string"));
    }
    let version = call.block.body.attribute("version")?;
    match ModuleSource::parse(call.source.as_ref()?)? {
        ModuleSource::Local(_) | ModuleSource::Remote { .. } if call.version.is_some() => {
            Some(Diagnostic::error(version.span, "only a module from a registry has a `version`"))
        }
        ModuleSource::Registry { .. } => {
            let mistake = Constraint::parse(call.version.as_ref().filter(|text| !text.is_empty())?).err()?;
            Some(Diagnostic::error(version.value.span, mistake))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn missing_remote_and_endless() {
        check(
            &RULE,
            r#"
            module "a" { source = "./gone" }
            #                     ^ error: there is no module at `./gone`
            module "b" { source = "acme/network/aws" }
            #                     ^ hint: not installed
            module "d" { source = true }
            #                     ^ error: a source is a path
            module "e" { source = "acme/network_/aws" }
            #                     ^ error: `namespace/name/provider`
            module "f" {
              source  = "acme/network/aws"
            #           ^ hint
              version = "latest"
            #           ^ error
            }
            module "c" { source = "./" }
            #                     ^ error: calls itself
            "#,
        );
    }

    #[test]
    fn only_an_install_that_suits_the_call_is_read() {
        check(
            &RULE,
            r#"
            locals { pinned = "2.0.0" }
            module "same" {
              source  = "acme/net/aws"
              version = "~> 1.0"
            }
            module "raised" {
              source  = "acme/net/aws"
            #           ^ hint: another source or version
              version = local.pinned
            }
            module "ref" { source = "github.com/acme/net?ref=v2" }
            #                       ^ hint: another source or version
            module "child" { source = "./child" }
            #- child/main.tf
            module "net" { source = "acme/net/aws" }
            #- .terraform/modules/net/main.tf
            variable "a" { default = 1 }
            #- .terraform/modules/modules.json
            {"Modules": [
              {"Key": "same", "Source": "registry.terraform.io/acme/net/aws", "Version": "1.2.0", "Dir": ".terraform/modules/net"},
              {"Key": "raised", "Source": "registry.terraform.io/acme/net/aws", "Version": "1.2.0", "Dir": ".terraform/modules/net"},
              {"Key": "ref", "Source": "git::https://github.com/acme/net.git?ref=v1", "Dir": ".terraform/modules/net"},
              {"Key": "child", "Source": "./child", "Dir": "child"},
              {"Key": "child.net", "Source": "registry.terraform.io/acme/net/aws", "Version": "1.2.0", "Dir": ".terraform/modules/net"}
            ]}
            "#,
        );
    }

    #[test]
    fn in_a_submodule() {
        check(
            &RULE,
            r#"
            module "a" { source = "./vendor/absent/net" }
            #                     ^ hint: not checked out
            module "b" { source = "./vendor/present/gone" }
            #                     ^ error: there is no module
            module "c" { source = "vendor/present" }
            #                     ^ error: must start with `./`
            #- vendor/present/main.tf
            locals {}
            #- .gitmodules
            [submodule "a"]
              path = vendor/absent
            [submodule "b"]
              path = "vendor/present"
            "#,
        );
    }
}
