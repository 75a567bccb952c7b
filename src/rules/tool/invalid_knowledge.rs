use rustc_hash::FxHashSet;

use crate::address::Mode;
use crate::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::eval::constant;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{Constraint, ProviderSchema};
use crate::syntax::{Block, Expr, ExprKind, FileId, Span, Step, StepKind};
use crate::value::Type;

pub static RULE: Rule = Rule {
    code: Code::new("invalid-knowledge", Severity::Warning),
    summary: "A name in a knowledge file that its resource does not have",
    page: "An expression in a [knowledge file](knowledge.md) that fails says nothing, so a check with a misspelt name
would never fire. The names are held against the schema of each module that uses the type. A name is fine if any of
the block's types has it, if one of them has a `*`, or if it is inside `try` or `can`.",
    example: Some(Example {
        wrong: r#"
            #- tfsight.hcl
            knowledge = ["team.hcl"]
            #- main.tf
            resource "aws_sqs_queue" "jobs" {}
            #- team.hcl
            resource "aws_sqs_queue" {
              check "" {
                when    = self.delay_second > 60
                message = "our queues wait a minute at most"
              }
            }
        "#,
        right: r#"
            #- team.hcl
            resource "aws_sqs_queue" {
              check "" {
                when    = self.delay_seconds > 60
                message = "our queues wait a minute at most"
              }
            }
        "#,
    }),
    checks: &[Check::Module(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let mut seen = FxHashSet::default();
    for resource in context.module().managed_resources().filter(|resource| seen.insert(&resource.name.ty)) {
        for (file, block) in context.knowledge.naming(&resource.name.ty).filter(|(file, _)| *file != FileId::NONE) {
            let Some(selected) = context.provider(&resource.provider.name) else { continue };
            for unknown in unknown_names(block, &selected.schema) {
                let message = format!("`{}` has no attribute `{}`", unknown.owner, unknown.name);
                let mut diagnostic = Diagnostic::warning(Span { file, ..unknown.span }, message)
                    .note("so this part of the knowledge file never applies");
                diagnostic.help = unknown.meant.map(|meant| format!("did you mean `{meant}`?"));
                found.push(diagnostic.grade_by_schema(&selected));
            }
        }
    }
}

struct UnknownName {
    span: Span,
    /// The resource type or the nested block that lacks it.
    owner: String,
    name: String,
    meant: Option<String>,
}

/// The names in a `resource` block that none of its types has.
fn unknown_names(block: &Block, provider: &ProviderSchema) -> Vec<UnknownName> {
    let mut of_each_type = Vec::new();
    for label in &block.labels {
        // Nothing can be said of a pattern, or of a type of another provider.
        let Some(schema) = provider.resource(Mode::Managed, &label.text) else { return Vec::new() };
        let mut checker = NameChecker { provider, unknown: Vec::new() };
        checker.resource(block, Owner { name: &label.text, ty: schema.block.implied_type() });
        of_each_type.push(checker.unknown);
    }
    let mut unknown = of_each_type.remove(0);
    unknown.retain(|name| of_each_type.iter().all(|others| others.iter().any(|other| other.span == name.span)));
    unknown
}

/// A resource or a part of one, in which names are looked up.
#[derive(Clone, Copy)]
struct Owner<'a> {
    name: &'a str,
    ty: &'a Type,
}

struct NameChecker<'p> {
    provider: &'p ProviderSchema,
    unknown: Vec<UnknownName>,
}

impl NameChecker<'_> {
    fn resource(&mut self, block: &Block, resource: Owner) {
        self.arguments(block, resource);
        for entry in &block.body.blocks {
            if self.is_for_other_versions(entry) {
                continue;
            }
            let label = &entry.labels[0];
            // These have free text for a label, and the others the path of a nested block.
            let is_free = matches!(entry.kind.text.as_str(), "owner" | "unique" | "network" | "subnet");
            let path = if is_free { "" } else { label.text.as_str() };
            let mut names = path.split('.').filter(|name| !name.is_empty());
            if let Some(body) = names.try_fold(resource, |owner, name| self.member(owner, name, label.span)) {
                self.arguments(entry, body);
            }
        }
    }

    fn is_for_other_versions(&self, entry: &Block) -> bool {
        let Some(versions) = entry.body.attribute("versions") else { return false };
        let constraint = constant(&versions.value).0.as_str().and_then(|text| Constraint::parse(text).ok());
        match (constraint, &self.provider.version) {
            (Some(constraint), Some(version)) => !constraint.allows(version),
            _ => true,
        }
    }

    fn arguments(&mut self, block: &Block, owner: Owner) {
        for argument in &block.body.attributes {
            self.references(&argument.value, owner);
            let names = match (argument.name.text.as_str(), &argument.value.kind) {
                ("argument" | "remove" | "same_as_id", _) => vec![&argument.value],
                ("arguments", ExprKind::Tuple(items)) => items.iter().collect(),
                ("add", ExprKind::Object(items)) => items.iter().map(|item| &item.key).collect(),
                ("twins", ExprKind::Object(items)) => items.iter().flat_map(|item| [&item.key, &item.value]).collect(),
                _ => Vec::new(),
            };
            for name in names {
                if let ExprKind::String(text) = &name.kind {
                    self.member(owner, text, name.span);
                }
            }
        }
    }

    fn references(&mut self, expr: &Expr, owner: Owner) {
        match &expr.kind {
            ExprKind::Call(call) if call.absorbs_errors() => return,
            ExprKind::Reference(reference) if matches!(reference.root.text.as_str(), "self" | "planned") => {
                self.steps(&reference.steps, owner);
            }
            _ => {}
        }
        for child in expr.children() {
            self.references(child, owner);
        }
    }

    fn steps<'a>(&mut self, steps: &'a [Step], start: Owner<'a>) -> Option<Owner<'a>> {
        steps.iter().try_fold(start, |owner, step| match &step.kind {
            StepKind::Attribute(name) => self.member(owner, &name.text, name.span),
            StepKind::Index(_) if owner.ty.is_sequence() => Some(owner),
            StepKind::Index(_) => None,
            StepKind::Splat(each) => self.steps(each, owner),
        })
    }

    /// Looks `name` up in an object, or in the elements of a list or a set of objects.
    fn member<'a>(&mut self, owner: Owner<'a>, name: &'a str, span: Span) -> Option<Owner<'a>> {
        let object = match owner.ty {
            Type::List(element) | Type::Set(element) => element,
            other => other,
        };
        if let Some(field) = object.field(name) {
            return Some(Owner { name, ty: &field.ty });
        }
        if matches!(object, Type::Object(_)) {
            let meant = closest(name, object.fields().iter().map(|field| field.name.to_string()));
            self.unknown.push(UnknownName { span, owner: owner.name.to_owned(), name: name.to_owned(), meant });
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::fixture::check;
    use crate::schema::{Knowledge, bundled, bundled_sources};

    #[test]
    fn labels_arguments_and_references() {
        check(
            &RULE,
            r#"
            resource "google_storage_bucket" "a" {}
            #- tfsight.hcl
            knowledge = ["team.hcl"]
            #- team.hcl
            resource "google_storage_bucket" "google_storage_bucket_object" {
              same_as_id = "location"
            }
            resource "google_storage_bucket" {
              twins = { effective_labels = "label" }
            #                              ^ warning: did you mean `labels`
              allowed "lifecycle_rule.actoin" {
            #         ^ warning: `lifecycle_rule` has no attribute `actoin`
                argument = "type"
                values   = ["Delete"]
              }
              check "" {
                when    = self.labels.team == "" || self.versioning[0].enable || try(self.newer, false)
            #                                                          ^ warning: did you mean `enabled`
                message = "no"
              }
              check "" {
                versions = "< 2"
                when     = self.older
                message  = "no"
              }
            }
            "#,
        );
    }

    #[test]
    fn the_bundled_files_have_no_unknown_name() {
        let knowledge = Knowledge::default();
        let mut checked = 0;
        for provider in bundled_sources().filter_map(|source| bundled(&source)) {
            for (_, block) in provider.type_names(Mode::Managed).flat_map(|ty| knowledge.naming(ty)) {
                let names: Vec<_> = unknown_names(block, &provider).into_iter().map(|u| (u.owner, u.name)).collect();
                assert_eq!(names, []);
                checked += 1;
            }
        }
        assert!(checked > 0);
    }
}
