use crate::address::{Mention, Mode, Name, ResourceName};
use crate::config::{Repetition, Resource, Site, header, runs_at_destroy};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity};
use crate::rules::support::versions::no_such_attribute;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{BlockSchema, Nesting, SelectedSchema};
use crate::syntax::{Span, Step, StepKind};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-reference", Severity::Error),
    summary: "A reference that its target cannot answer",
    page: "An attribute that the resource type lacks, an output that the module lacks, a missing or needless
instance key, or a reference where the language allows none of its kind. Terraform checks these
before it evaluates anything, so `try` does not absorb them.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              count = 1
            }
            output "arn" {
              value = aws_s3_bucket.logs.arn
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {
              count = 1
            }
            output "arn" {
              value = aws_s3_bucket.logs[0].arn
            }
        "#,
    }),
    checks: &[Check::Mention(check)],
};

fn check(context: &Context, site: &Site, mention: &Mention, found: &mut Vec<Diagnostic>) {
    let Mention { name, span, rest } = mention;
    let mistake = misplaced(site, name, *span, rest).or_else(|| match name {
        Name::Resource(name) => of_resource(context, context.module().resources.get(name)?, *span, rest),
        _ => None,
    });
    found.extend(mistake.map(|diagnostic| diagnostic.grade_by_site(site)));
}

fn misplaced(site: &Site, name: &Name, base: Span, rest: &[Step]) -> Option<Diagnostic> {
    let owner = site.blocks.first()?;
    let innermost = site.blocks.last()?;
    let is_resource = matches!(name, Name::Resource(_));
    let message = match (site.attribute.name.text.as_str(), innermost.kind.text.as_str()) {
        _ if site.blocks.iter().any(|block| runs_at_destroy(block)) => {
            "a provisioner that runs at destroy can refer only to `self`, `count.index` and `each.key`"
        }
        ("depends_on", _)
            if site.blocks.len() == 1 && is_resource && rest.iter().any(|step| step.attribute_name().is_some()) =>
        {
            "`depends_on` takes a whole resource, not one of its attributes"
        }
        ("replace_triggered_by", "lifecycle") if !matches!(name, Name::Resource(name) if name.mode == Mode::Managed) => {
            "`replace_triggered_by` can refer only to managed resources"
        }
        (_, "precondition" | "postcondition") if ResourceName::of(owner).map(Name::Resource).as_ref() == Some(name) => {
            "a condition cannot refer to its own block; a postcondition has `self` for that"
        }
        _ => return None,
    };
    Some(Diagnostic::error(base, message))
}

fn of_resource(context: &Context, resource: &Resource, base: Span, steps: &[Step]) -> Option<Diagnostic> {
    let first = steps.first()?;
    let name = &resource.name;
    let steps = match (&resource.repetition, &first.kind) {
        (Repetition::Count(_), StepKind::Attribute(attribute)) if !attribute.text.is_empty() => {
            let diagnostic = Diagnostic::error(
                attribute.span,
                format!("`{name}` has `count`, so `{}` must be read from one of its instances", attribute.text),
            );
            return Some(diagnostic.caused_at(attribute.span).inherent().fix(
                FixKind::Choice,
                "Read the first instance",
                [Edit::replace(base.after(), "[0]")],
            ));
        }
        // A dot may pick an instance of `for_each` by its key.
        (Repetition::ForEach(_), StepKind::Attribute(_)) | (_, StepKind::Splat(_)) => return None,
        (Repetition::Count(_) | Repetition::ForEach(_), _) => &steps[1..],
        _ => steps,
    };
    let (schema, selected) = context.schema_of(resource)?;
    Some(within(&selected, &schema.block, &name.ty, steps)?.related(header(&resource.block), "declared here"))
}

fn within(selected: &SelectedSchema, schema: &BlockSchema, owner: &str, steps: &[Step]) -> Option<Diagnostic> {
    let name = steps.first()?.attribute_name().filter(|name| !name.text.is_empty())?;
    if schema.attribute(&name.text).is_some() {
        return None;
    }
    let Some(nested) = schema.block(&name.text) else {
        let diagnostic = no_such_attribute(selected, schema, owner, &name.text, name.span)?;
        return Some(diagnostic.caused_at(name.span).inherent());
    };
    match (nested.nesting, &steps.get(1)?.kind) {
        (Nesting::Single | Nesting::Group, _) => within(selected, &nested.block, &name.text, &steps[1..]),
        (Nesting::List, StepKind::Index(_)) => within(selected, &nested.block, &name.text, &steps[2..]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn an_attribute_that_the_type_lacks() {
        check_fix(
            &RULE,
            r#"
            resource "terraform_data" "a" {}
            output "a" { value = try(terraform_data.a.outptu, 1) }
            #                                         ^ error: has no attribute `outptu`
            "#,
            r#"
            resource "terraform_data" "a" {}
            output "a" { value = try(terraform_data.a.output, 1) }
            "#,
        );
    }

    #[test]
    fn instance_keys_and_depends_on() {
        check(
            &RULE,
            r#"
            resource "acme_a" "a" { count = 1 }
            output "a" {
              value      = acme_a.a.id
            #                       ^ error: one of its instances
              depends_on = [acme_a.a[0].id]
            #               ^ error: a whole resource
            }
            "#,
        );
    }
}
