use linkme::distributed_slice;

use crate::address::Mode;
use crate::diagnostic::{Code, Diagnostic, Severity, SuggestionBudget, closest};
use crate::rules::{Check, Context, Example, REGISTRY, Rule};
use crate::schema::VersionFit;
use crate::syntax::quote;

#[distributed_slice(REGISTRY)]
pub static RULE: Rule = Rule {
    code: Code::new("unknown-type", Severity::Error),
    summary: "A resource type that its provider does not have",
    page: "The fix takes the closest type. Only providers with a schema are checked; `--schema` and
`tfsight.hcl` add more.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_buckt" "logs" {}
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {}
        "#,
    }),
    checks: &[Check::Module(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for resource in context.module().resources.values() {
        let mode = resource.name.mode;
        let ty = &resource.name.ty;
        let label = resource.block.labels[0].span;
        let Some(selected) =
            context.provider(&resource.provider.name).filter(|selected| selected.fit != VersionFit::Borrowed)
        else {
            continue;
        };
        if selected.schema.resource(mode, ty).is_some() {
            continue;
        }
        let kind = match mode {
            Mode::Managed => "resource type",
            Mode::Data => "data source",
            Mode::Ephemeral => "ephemeral resource",
            Mode::Action => "action",
        };
        let mut diagnostic =
            Diagnostic::error(label, format!("the provider `{}` has no {kind} `{ty}`", selected.schema.name()));
        if let Some(meant) = closest(ty, SuggestionBudget::after(found).allows(selected.schema.type_names(mode))) {
            diagnostic = diagnostic.suggest(label, meant, &quote(meant));
        }
        found.push(diagnostic.grade_by_schema(&selected, selected.fit));
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check_fix;

    #[test]
    fn a_misspelt_type() {
        check_fix(
            &RULE,
            r#"
            resource "random_pett" "a" {}
            #        ^ warning: did you mean `random_pet`
            "#,
            r#"
            resource "random_pet" "a" {}
            "#,
        );
    }
}
