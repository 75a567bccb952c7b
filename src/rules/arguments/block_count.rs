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
    checks: &[Check::Body(as_written), Check::Run(as_expanded)],
};

fn as_expanded(context: &Context, found: &mut Vec<Diagnostic>) {
    for (resource, body, schema) in context.certain_bodies() {
        for dynamic in body.block.body.blocks_named("dynamic") {
            let Some(nested) = dynamic.labels.first().and_then(|label| schema.block(&label.text)) else {
                continue;
            };
            // Equal blocks of a set become one.
            let is_countable = nested.nesting != Nesting::Set || body.blocks_named(&nested.name).next().is_none();
            if is_countable && body.blocks_named(&nested.name).all(|block| block.existence == Existence::Certain) {
                let headers: Vec<Span> = body.blocks_named(&nested.name).map(|block| block.header).collect();
                let selected = resource.provider.iter().filter(|selected| selected.fit != VersionFit::Borrowed);
                for (diagnostic, selected) in miscount(nested, &headers, header(dynamic)).into_iter().zip(selected) {
                    found.push(context.grade_by_inputs(diagnostic, resource.module_instance).grade_by_schema(selected));
                }
            }
        }
    }
}

fn miscount(nested: &NestedBlock, blocks: &[Span], parent: Span) -> Option<Diagnostic> {
    let most = nested.most();
    let name = &nested.name;
    let count = blocks.len();
    let diagnostic = match most.and_then(|most| blocks.get(most as usize)) {
        Some(extra) => {
            Some(Diagnostic::error(*extra, format!("there may be {} `{name}` at most, but there are {count}", most?)))
        }
        None => (count < nested.min_items as usize).then(|| {
            Diagnostic::error(parent, format!("at least {} `{name}` block is needed here", nested.min_items)).distinct()
        }),
    };
    let accepts = |other: &Declaration| match other.block() {
        Some(other) => count >= other.min_items as usize && other.most().is_none_or(|most| count <= most as usize),
        None => count == 0 || !other.is_absent(),
    };
    Some(diagnostic?.grade_by_alternatives(&nested.block.versions, accepts))
}

fn as_written(_: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    for single in written.spec.blocks.iter().filter(|spec| spec.single && written.block.is_some()) {
        let mut blocks = written.body.blocks_named(single.name);
        let Some(first) = blocks.next() else { continue };
        found.extend(blocks.map(|again| {
            Diagnostic::error(header(again), format!("there may be only one `{}` block here", single.name))
                .related(header(first), "the first")
        }));
    }
    // A provider's own configuration is checked only if something uses it.
    let schema = if !written.body.damaged
        && !written.body.json
        && (written.spec.name != "provider" || !written.body.attributes.is_empty())
    {
        written.schema
    } else {
        None
    };
    for nested in schema
        .iter()
        .flat_map(|(schema, _)| &schema.blocks)
        .filter(|nested| written.body.attribute(&nested.name).is_none())
    {
        let blocks: Vec<_> =
            written.own_blocks().filter(|(name, _)| name.text == nested.name).map(|(_, block)| block).collect();
        if blocks.iter().all(|block| block.kind.text != "dynamic")
            && (written.spec.name != "provider" || !blocks.is_empty())
        {
            let headers: Vec<Span> = blocks.iter().map(|block| header(block)).collect();
            found.extend(
                miscount(nested, &headers, written.header).and_then(|diagnostic| written.grade_by_schema(diagnostic)),
            );
        }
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
