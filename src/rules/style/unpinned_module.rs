use super::Preset;
use crate::address::ModuleSource;
use crate::config::{ModuleCall, header};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::Constraint;

pub static RULE: Rule = Rule {
    code: Code::new("unpinned-module", Severity::Warning),
    summary: "A remote module whose version can change by itself",
    page: r#"A module from a registry needs a `version`, and one from git or Mercurial a `ref` or a `rev` that is not `main`, `master`,
`default` or `develop`. In the `style` block, `branches` adds to those names, `semver_refs` asks for a version as the
`ref`, and `exact_module_versions` for one version in the place of a range. Only you know the version, so there is no fix."#,
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            rules {
              unpinned-module = "warning"
            }
            #- main.tf
            module "vpc" {
              source = "terraform-aws-modules/vpc/aws"
            }
        "#,
        right: r#"
            module "vpc" {
              source  = "terraform-aws-modules/vpc/aws"
              version = "~> 6.0"
            }
        "#,
    }),
    checks: &[Check::Style(Preset::Recommended, check)],
};

const BRANCHES: [&str; 4] = ["default", "develop", "main", "master"];

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for call in context.module().calls.values() {
        found.extend(match call.source.as_deref().and_then(ModuleSource::parse) {
            Some(ModuleSource::Registry { .. }) => in_registry(context, call),
            Some(ModuleSource::Remote { url, query, .. }) if is_repository(&url) => {
                in_repository(context, call, &query)
            }
            _ => None,
        });
    }
}

fn is_repository(url: &str) -> bool {
    ["git::", "hg::", "::git://"].iter().any(|start| url.starts_with(start))
}

fn in_registry(context: &Context, call: &ModuleCall) -> Option<Diagnostic> {
    let Some(version) = call.block.body.attribute("version") else {
        let diagnostic = Diagnostic::warning(header(&call.block), "each `init` takes this module's newest version");
        return Some(diagnostic.help("add `version`"));
    };
    let text = call.version.as_ref()?;
    let is_range = text.contains(',') || Constraint::parse(text).ok()?.pinned().is_none();
    let diagnostic = Diagnostic::warning(version.span, "this allows more than one version").help("name just one");
    (is_range && context.style.needs_exact_module_versions).then_some(diagnostic)
}

fn in_repository(context: &Context, call: &ModuleCall, query: &[(String, String)]) -> Option<Diagnostic> {
    let style = context.style;
    let revision = query.iter().find(|(key, value)| matches!(key.as_str(), "ref" | "rev") && !value.is_empty());
    let message = match revision.map(|(_, value)| value) {
        None => "this source follows the repository's default branch".to_owned(),
        Some(name) if BRANCHES.contains(&name.as_str()) || style.branches.contains(name) => {
            format!("this source follows the branch `{name}`")
        }
        Some(name) if style.needs_semver_refs && !is_version(name) => format!("`{name}` is not a version"),
        Some(_) => return None,
    };
    let source = call.block.body.attribute("source")?.value.span;
    Some(Diagnostic::warning(source, message).help("pin it to a tag, as in `?ref=v1.2.0`"))
}

fn is_version(name: &str) -> bool {
    let numbers = name.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
    numbers.split('.').count() <= 3 && numbers.split('.').all(|number| number.parse::<u64>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::style::check;

    #[test]
    fn registries_and_repositories() {
        check(
            &RULE,
            r#"
            module "a" { source = "acme/net/aws" }
            #^ warning: newest version
            module "b" { source = "github.com/acme/net" }
            #                     ^ warning: default branch
            module "c" { source = "git::https://example.com/net.git?ref=main" }
            #                     ^ warning: the branch `main`
            module "d" { source = "git::https://example.com/net.git?ref=topic" }
            module "e" { source = "https://example.com/net.zip" }
            #- strict/tfsight.hcl
            style {
              semver_refs           = true
              exact_module_versions = true
            }
            #- strict/main.tf
            module "a" { source = "git::https://example.com/net.git?ref=topic" }
            #                     ^ warning: not a version
            module "b" { source = "git::https://example.com/net.git?ref=v1.2" }
            module "c" {
              source  = "acme/net/aws"
              version = "~> 1.0"
            # ^ warning: more than one
            }
            "#,
        );
    }
}
