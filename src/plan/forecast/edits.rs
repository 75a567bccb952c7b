//! Whether a declaration is written differently in two revisions. Comments and layout do not count.

use std::path::Path;
use std::sync::Arc;

use crate::config::Module;
use crate::eval::free_references;
use crate::syntax::{Attribute, Block, Body, Call, ExprKind, Reference, Span, TemplatePart, TokenKind};

/// One module, as it was and as it is.
#[derive(Clone, Copy)]
pub struct Versions<'m> {
    before: Option<&'m Module>,
    now: &'m Module,
    has_same_text: bool,
}

impl<'m> Versions<'m> {
    pub fn new(before: Option<&'m Module>, now: &'m Module) -> Versions<'m> {
        let texts = |module: &'m Module| module.files.iter().map(|file| &file.syntax.text);
        Versions { before, now, has_same_text: before.is_some_and(|before| texts(before).eq(texts(now))) }
    }

    /// True if the argument that `find` gives has come, gone or changed.
    pub fn argument_differs(self, find: impl Fn(&'m Module) -> Option<&'m Attribute>) -> bool {
        if self.has_same_text {
            return false;
        }
        match (self.before.and_then(&find), find(self.now)) {
            (Some(old), Some(new)) => !self.is_same_text(old.value.span, new.value.span),
            (old, new) => old.is_some() != new.is_some(),
        }
    }

    /// True if the block that `find` gives is new or has changed in more than its description.
    pub fn block_differs(self, find: impl Fn(&'m Module) -> Option<&'m Block>) -> bool {
        if self.has_same_text {
            return false;
        }
        let Some((old, new)) = self.before.and_then(&find).zip(find(self.now)) else { return true };
        let is_for_people = matches!(new.kind.text.as_str(), "variable" | "output");
        !self.is_same_body(&old.body, &new.body, is_for_people.then_some("description"))
    }

    /// The blocks of a kind that has no names, such as `moved`, which the module did not have before.
    pub fn new_blocks(self, kind: &'m str) -> impl Iterator<Item = &'m Block> {
        let was_there = move |new: &Block| {
            let mut earlier = self.before.into_iter().flat_map(|module| module.blocks_named(kind));
            self.has_same_text || earlier.any(|old| self.is_same_body(&old.body, &new.body, None))
        };
        self.now.blocks_named(kind).map(|block| &**block).filter(move |block| !was_there(block))
    }

    /// An override file puts parts of a body outside its span, so this goes argument by argument.
    fn is_same_body(self, old: &Body, new: &Body, skipped: Option<&str>) -> bool {
        let counts = |attribute: &&Arc<Attribute>| Some(attribute.name.text.as_str()) != skipped;
        let is_same_block = |(old, new): (&Arc<Block>, &Arc<Block>)| {
            old.kind.text == new.kind.text
                && old.labels.iter().map(|label| &label.text).eq(new.labels.iter().map(|label| &label.text))
                && self.is_same_body(&old.body, &new.body, None)
        };
        old.attributes.iter().filter(counts).count() == new.attributes.iter().filter(counts).count()
            && new.attributes.iter().filter(counts).all(|new| {
                old.attribute(&new.name.text).is_some_and(|old| self.is_same_text(old.value.span, new.value.span))
            })
            && old.blocks.len() == new.blocks.len()
            && old.blocks.iter().zip(&new.blocks).all(is_same_block)
    }

    fn is_same_text(self, old: Span, new: Span) -> bool {
        let files = self.before.and_then(|module| module.file(old.file)).zip(self.now.file(new.file));
        let Some((old_file, new_file)) = files else { return false };
        let (old_file, new_file) = (&old_file.syntax, &new_file.syntax);
        old_file.slice(old) == new_file.slice(new)
            || !new_file.body.json && !old_file.body.json && words(old_file, old).eq(words(new_file, new))
    }
}

fn words(file: &crate::syntax::File, span: Span) -> impl Iterator<Item = &str> {
    let tokens = file.tokens_from(span.start).take_while(move |(_, token)| token.start < span.end);
    let is_layout = |kind: TokenKind| kind.is_comment() || matches!(kind, TokenKind::Space | TokenKind::Newline);
    tokens.filter(move |(kind, _)| !is_layout(*kind)).map(|(_, token)| file.slice(token))
}

/// The arguments of a body, and those of the blocks in it.
pub fn arguments_in(body: &Body) -> Vec<&Attribute> {
    let nested = body.blocks.iter().flat_map(|block| arguments_in(&block.body));
    body.attributes.iter().map(|attribute| &**attribute).chain(nested).collect()
}

pub fn references_in(body: &Body) -> Vec<&Reference> {
    arguments_in(body).into_iter().flat_map(|argument| free_references(&argument.value)).collect()
}

/// The calls of functions whose first argument is a path.
pub fn file_calls(argument: &Attribute) -> Vec<&Call> {
    let mut calls = Vec::new();
    argument.value.walk(&mut |expr| {
        let ExprKind::Call(call) = &expr.kind else { return };
        if call.reads_a_path() {
            calls.push(&**call);
        }
    });
    calls
}

/// Gives false only if the end of the call's path, as it is written, rules out each of `paths`.
pub fn may_read(call: &Call, paths: &[&Path]) -> bool {
    let written = match call.arguments.first().map(|path| &path.kind) {
        // A template may read any other file.
        _ if call.function() == "templatefile" => "",
        Some(ExprKind::String(text)) => text,
        Some(ExprKind::Template(template)) if let Some(TemplatePart::Text(text, ..)) = template.parts.last() => text,
        _ => "",
    };
    let name = written.rsplit(['/', '\\']).next().unwrap_or_default().trim_matches('.');
    // For `fileset`, what has changed may be a folder under the one that is named.
    paths.iter().any(|path| path.to_string_lossy().contains(name))
}
