use crate::address::Mode;
use crate::config::{FileKind, Module, ModuleOrigin, ProviderRef};
use crate::diagnostic::{Code, Diagnostic, Severity, typo_of};
use crate::rules::{Check, Example, OwnLanguageEvent, Rule, WorkspaceEvent};
use crate::syntax::Block;

pub static RULE: Rule = Rule {
    code: Code::new("invalid-query", Severity::Error),
    summary: "A `list` block with a misspelt type, or a provider that is not configured",
    page: "A `list` block of a [query file](stacks.md#query-files) names a type of resource, and a provider
configuration of the query files or of the module beside them.",
    example: Some(Example {
        wrong: r#"
            #- search.tfquery.hcl
            list "aws_instanse" "all" {
              provider = aws
            }
        "#,
        right: r#"
            #- search.tfquery.hcl
            list "aws_instance" "all" {
              provider = aws
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::OwnLanguage(event) = event else { return };
    if event.file.kind == FileKind::Query {
        let queries = Module::new(event.module.dir.clone(), ModuleOrigin::Local, event.files.to_vec());
        found.extend(event.file.syntax.body.blocks_named("list").filter_map(|list| check_list(event, &queries, list)));
    }
}

fn check_list(event: &OwnLanguageEvent, queries: &Module, list: &Block) -> Option<Diagnostic> {
    let written = &list.body.attribute("provider")?.value;
    let provider = ProviderRef::parse(written)?;
    let may_configure = |module: &Module| !module.is_intact() || module.providers.iter().any(|it| it.name == provider);
    if provider.alias.is_some() && !may_configure(queries) && !may_configure(event.module) {
        return Some(Diagnostic::error(written.span, format!("there is no `provider` block for `{provider}`")));
    }
    let schema = event.loader.provider(&event.module.provider_source(&provider.name))?.schema;
    let ty = list.labels.first().filter(|ty| schema.resource(Mode::Managed, &ty.text).is_none())?;
    let meant = typo_of(&ty.text, schema.type_names(Mode::Managed))?;
    let diagnostic = Diagnostic::warning(ty.span, format!("the provider has no type `{}`", ty.text));
    Some(diagnostic.suggest_quoted(ty.span, meant))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn a_configuration_may_be_the_modules_or_another_query_files() {
        check(
            &RULE,
            r#"
            provider "aws" { alias = "east" }
            #- providers.tfquery.hcl
            provider "aws" { alias = "west" }
            #- lists.tfquery.hcl
            list "aws_vpc" "a" { provider = aws.east }
            list "aws_vpc" "b" { provider = aws.west }
            list "aws_vpc" "c" { provider = aws.north }
            #                               ^ error: no `provider` block for `aws.north`
            "#,
        );
    }
}
