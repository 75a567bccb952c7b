use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::model::Existence;
use crate::rules::support::bodies::WrittenBody;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{Declaration, NestedBlock, Nesting, VersionFit};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    code: Code::new("block-count", Severity::Error),
    summary: "Too few or too many nested blocks of one kind",
    page: "A provider's schema says how many blocks of each kind a resource takes. Blocks that `dynamic` makes
are counted where its collection is known.",
    example: Some(Example {
        wrong: r#"
            resource "google_storage_bucket" "logs" {
              name     = "logs"
              location = "EU"
              versioning {
                enabled = true
              }
              versioning {
                enabled = false
              }
            }
        "#,
        right: r#"
            resource "google_storage_bucket" "logs" {
              name     = "logs"
              location = "EU"
              versioning {
                enabled = true
              }
            }
        "#,
    }),
    checks: &[Check::Body(of_the_language), Check::Body(as_written), Check::Run(as_expanded)],
};

/// Counts the blocks that `dynamic` makes.
fn as_expanded(context: &Context, found: &mut Vec<Diagnostic>) {
    for (resource, body, schema) in context.certain_bodies() {
        let Some(selected) = resource.provider.as_ref().filter(|selected| selected.fit != VersionFit::Borrowed) else {
            continue;
        };
        for dynamic in body.block.body.blocks_named("dynamic") {
            let Some(nested) = dynamic.labels.first().and_then(|label| schema.block(&label.text)) else { continue };
            let blocks = || body.blocks_named(&nested.name);
            // Equal blocks of a set become one.
            let may_merge = nested.nesting == Nesting::Set && blocks().next().is_some();
            if may_merge || blocks().any(|block| block.existence != Existence::Certain) {
                continue;
            }
            let headers: Vec<Span> = blocks().map(|block| block.header).collect();
            if let Some(diagnostic) = miscount(nested, &headers, header(dynamic)) {
                found.push(context.grade_by_inputs(diagnostic, resource.module_instance).grade_by_schema(selected));
            }
        }
    }
}

fn miscount(nested: &NestedBlock, blocks: &[Span], parent: Span) -> Option<Diagnostic> {
    let name = &nested.name;
    let count = blocks.len();
    let diagnostic = if let Some(most) = nested.most()
        && let Some(extra) = blocks.get(most as usize)
    {
        Diagnostic::error(*extra, format!("there may be {most} `{name}` at most, but there are {count}"))
    } else if count < nested.min_items as usize {
        Diagnostic::error(parent, format!("at least {} `{name}` block is needed here", nested.min_items)).distinct()
    } else {
        return None;
    };
    let accepts = |other: &Declaration| match other.block() {
        Some(other) => count >= other.min_items as usize && other.most().is_none_or(|most| count <= most as usize),
        None => count == 0 || !other.is_absent(),
    };
    Some(diagnostic.grade_by_alternatives(&nested.block.versions, accepts))
}

/// Finds a second of the language's own blocks of which there may be one, such as `lifecycle`.
fn of_the_language(_: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    if written.block.is_none() {
        return;
    }
    for single in written.spec.blocks.iter().filter(|spec| spec.single) {
        let mut blocks = written.body.blocks_named(single.name);
        let Some(first) = blocks.next() else { continue };
        for again in blocks {
            let message = format!("there may be only one `{}` block here", single.name);
            found.push(Diagnostic::error(header(again), message).related(header(first), "the first"));
        }
    }
}

/// Counts a provider's blocks of which none is `dynamic`.
fn as_written(_: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    let Some((schema, _)) = written.schema else { return };
    // Terraform checks a provider's own configuration only if something uses it.
    let is_provider = written.spec.name == "provider";
    if written.body.damaged || written.body.json || is_provider && written.body.attributes.is_empty() {
        return;
    }
    for nested in schema.blocks.iter().filter(|nested| written.body.attribute(&nested.name).is_none()) {
        let blocks: Vec<_> =
            written.own_blocks().filter(|(name, _)| name.text == nested.name).map(|(_, block)| block).collect();
        if blocks.iter().any(|block| block.kind.text == "dynamic") || is_provider && blocks.is_empty() {
            continue;
        }
        let headers: Vec<Span> = blocks.iter().map(|block| header(block)).collect();
        found.extend(
            miscount(nested, &headers, written.header).and_then(|diagnostic| written.grade_by_schema(diagnostic)),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn written_and_generated_blocks() {
        check(
            &RULE,
            r#"
            variable "flags" { default = [true, false] }
            resource "google_storage_bucket" "a" {
              lifecycle_rule {
            # ^ warning: at least 1 `condition`
                action { type = "Delete" }
              }
              dynamic "versioning" {
            # ^ warning: there are 2
                for_each = var.flags
                content { enabled = versioning.value }
              }
              lifecycle {}
              lifecycle {}
            # ^ error: only one
            }
            "#,
        );
    }
}
