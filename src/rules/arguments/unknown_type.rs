use crate::address::Mode;
use crate::diagnostic::{Code, Diagnostic, Severity, SuggestionBudget};
use crate::rules::support::versions::UnknownName;
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("unknown-type", Severity::Error),
    summary: "A resource type that its provider does not have",
    page: "A type of another version of the provider is told as such, with the version that adds or removes it. Where
the version in use may be one that tfsight does not know, a typo is a warning and any other name a hint. Only
providers with a schema are checked.

The fix takes the closest type.",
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
        let Some(selected) = context.provider(&resource.provider.name) else { continue };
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
        let absence = selected.schema.absence(mode, ty);
        let budget = SuggestionBudget::after(found);
        let unknown = UnknownName::new(ty, absence.as_ref(), budget, selected.schema.type_names(mode));
        if let Some(meant) = unknown.meant {
            diagnostic = diagnostic.suggest_quoted(label, meant);
        }
        found.extend(unknown.grade(diagnostic, &selected));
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
