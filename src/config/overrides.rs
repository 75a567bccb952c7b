//! Override files, whose blocks change those of the other files.

use std::sync::Arc;

use super::declarations::text;
use super::{SourceFile, block_type, header};
use crate::syntax::{Attribute, Block, ExprKind, Span};

/// The top-level blocks with overrides applied, and the overrides that found no base.
pub(super) fn merge(files: &[Arc<SourceFile>]) -> (Vec<Arc<Block>>, Vec<Span>) {
    let blocks_of = |overriding: bool| {
        files.iter().filter(move |file| file.is_override() == overriding).flat_map(|file| &file.syntax.body.blocks)
    };
    let mut blocks: Vec<Arc<Block>> = blocks_of(false).cloned().collect();
    let mut baseless = Vec::new();
    for change in blocks_of(true) {
        if change.kind.text == "locals" {
            for local in &change.body.attributes {
                let declares = |block: &&mut Arc<Block>| {
                    block.kind.text == "locals" && block.body.attribute(&local.name.text).is_some()
                };
                match blocks.iter_mut().find(declares) {
                    Some(base) => {
                        let attributes = &mut Arc::make_mut(base).body.attributes;
                        attributes
                            .iter_mut()
                            .filter(|old| old.name.text == local.name.text)
                            .for_each(|old| *old = local.clone());
                    }
                    None => baseless.push(local.name.span),
                }
            }
        } else if let Some(base) = blocks.iter_mut().find(|base| is_same_declaration(base, change)) {
            apply(Arc::make_mut(base), change);
        } else if matches!(change.kind.text.as_str(), "terraform" | "provider") {
            blocks.push(change.clone());
        } else {
            baseless.push(header(change));
        }
    }
    (blocks, baseless)
}

fn is_same_declaration(base: &Block, change: &Block) -> bool {
    base.kind.text == change.kind.text
        && base.labels.iter().map(|label| &label.text).eq(change.labels.iter().map(|label| &label.text))
        // Settings are read in order, so the later block wins without a merge.
        && base.kind.text != "terraform"
        && (base.kind.text != "provider" || text(&base.body, "alias") == text(&change.body, "alias"))
}

/// Terraform passes over this in an override, and keeps the original list.
fn is_empty_depends_on(attribute: &Attribute) -> bool {
    attribute.name.text == "depends_on" && matches!(&attribute.value.kind, ExprKind::Tuple(items) if items.is_empty())
}

fn apply(base: &mut Block, change: &Block) {
    let body = &mut base.body;
    let changes = &change.body;
    let attributes = || changes.attributes.iter().filter(|new| !is_empty_depends_on(new));
    let replaces = |name: &str| {
        attributes().any(|new| new.name.text == name) || changes.blocks.iter().any(|new| block_type(new) == name)
    };
    body.attributes.retain(|old| !replaces(&old.name.text));
    body.attributes.extend(attributes().cloned());
    body.blocks.retain(|old| old.kind.text == "lifecycle" || !replaces(block_type(old)));
    for new in &changes.blocks {
        match body.blocks.iter_mut().find(|old| old.kind.text == "lifecycle" && new.kind.text == "lifecycle") {
            Some(old) => apply(Arc::make_mut(old), new),
            None => body.blocks.push(new.clone()),
        }
    }
    body.damaged |= changes.damaged;
    body.json |= changes.json;
}
