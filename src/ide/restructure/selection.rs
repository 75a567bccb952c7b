//! The blocks that a refactor moves.

use std::sync::Arc;

use crate::address::{Name, ResourceName};
use crate::config::{SourceFile, header};
use crate::diagnostic::{Edit, removals, with_comments};
use crate::ide::Cursor;
use crate::ide::edit::edited;
use crate::ide::names::is_managed;
use crate::syntax::{Block, Span};

pub struct Selection {
    pub file: Arc<SourceFile>,
    pub blocks: Vec<Arc<Block>>,
    /// What the blocks declare, in order.
    pub names: Vec<Name>,
}

/// What a block declares that can move to another module.
pub fn declared_by(block: &Block) -> Vec<Name> {
    match (block.kind.text.as_str(), &block.labels[..]) {
        ("locals", []) => block.body.attributes.iter().map(|local| Name::Local(local.name.text.clone())).collect(),
        ("module", [name]) => vec![Name::Module(name.text.clone())],
        _ => ResourceName::of(block).map(Name::Resource).into_iter().collect(),
    }
}

/// True for what has objects in the state, and so needs a `moved` block.
pub fn is_in_the_state(name: &Name) -> bool {
    matches!(name, Name::Module(_)) || is_managed(name)
}

impl Selection {
    /// The blocks whose headers the cursor touches. Variables, outputs and the like stay where they are.
    pub fn at(cursor: &Cursor) -> Option<Selection> {
        let touched = cursor.file.syntax.body.blocks.iter().filter(|block| {
            let header = header(block);
            // A selection of whole lines ends where the next block starts.
            let ends_before_it = cursor.selection.range().len() > 1 && cursor.selection.end == header.start;
            header.overlaps(cursor.selection) && !ends_before_it
        });
        let blocks: Vec<Arc<Block>> = touched.filter(|block| !declared_by(block).is_empty()).cloned().collect();
        let names: Vec<Name> = blocks.iter().flat_map(|block| declared_by(block)).collect();
        let has_more_than_locals = names.iter().any(|name| !matches!(name, Name::Local(_)));
        has_more_than_locals.then(|| Selection { file: cursor.file.clone(), blocks, names })
    }

    pub fn declares(&self, name: &Name) -> bool {
        self.names.contains(name)
    }

    pub fn contains(&self, span: Span) -> bool {
        self.blocks.iter().any(|block| block.span.contains(span))
    }

    /// Each stretch of the file that has only selected blocks, with their comments.
    pub fn stretches(&self) -> Vec<Span> {
        let is_selected = |block: &Arc<Block>| self.contains(block.span);
        let alike = self.file.syntax.body.blocks.chunk_by(|a, b| is_selected(a) == is_selected(b));
        let selected = alike.filter(|blocks| is_selected(&blocks[0]));
        selected.map(|blocks| with_comments(&self.file, blocks[0].span.to(blocks[blocks.len() - 1].span))).collect()
    }

    /// The text of the blocks, after those of `edits` that lie in them.
    pub fn text(&self, edits: &[Edit]) -> String {
        let texts = self.stretches().into_iter().map(|span| edited(&self.file, span, edits));
        texts.collect::<Vec<_>>().join("\n\n")
    }

    /// Puts `text` where the first block is, and removes the others.
    pub fn replace_with(&self, text: &str) -> Vec<Edit> {
        let mut stretches = self.stretches();
        let first = if text.is_empty() { None } else { Some(Edit::replace(stretches.remove(0), text.trim_end())) };
        first.into_iter().chain(removals(&self.file, stretches)).collect()
    }
}
