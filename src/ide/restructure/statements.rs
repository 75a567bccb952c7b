//! The `moved` and `import` blocks, and the sources of calls, that follow blocks to another module.

use std::path::Path;

use super::text::removals_in;
use crate::address::{Address, Mention, ModuleSource, Name};
use crate::config::{Module, ModuleCall};
use crate::diagnostic::{Edit, with_comments};
use crate::ide::edit::{local_source, moved_block};
use crate::syntax::{Expr, ExprKind, Span, quote};
use crate::workspace::normalize;

// The minor versions of Terraform 1 that brought what the refactors write.
pub const MOVED_SINCE: u64 = 1;
pub const OPTIONAL_SINCE: u64 = 3;
pub const IMPORT_SINCE: u64 = 5;
pub const REMOVED_SINCE: u64 = 7;

/// Keeps `required_version` from allowing a release that could no longer read the module.
pub fn require_release(module: &Module, minor: u64) -> Option<Edit> {
    module.raised_required_version(minor).map(|(span, text)| Edit::replace(span, text))
}

/// The address of a block as a module writes it, before and after a refactor.
pub struct Move {
    pub from: String,
    pub to: String,
}

pub fn moved_blocks(moves: &[Move]) -> String {
    moves.iter().map(|each| moved_block(&each.from, &each.to)).collect()
}

/// Makes the `import` blocks and `required_version` follow the moves.
/// Earlier `moved` blocks that these undo are removed, as
/// Terraform refuses a move away from something that is declared.
pub fn follow(module: &Module, moves: &[Move]) -> Vec<Edit> {
    let mut edits = Vec::new();
    if !moves.is_empty() {
        edits.extend(require_release(module, MOVED_SINCE));
    }
    let mut gone: Vec<Span> = Vec::new();
    for block in module.blocks_named("moved") {
        let from = Address::given_in(block, "from").map(|from| from.to_string());
        if let Some(file) = module.file(block.span.file)
            && moves.iter().any(|each| Some(&each.to) == from.as_ref())
        {
            gone.push(with_comments(file, block.span));
        }
    }
    for block in module.blocks_named("import") {
        let Some(to) = block.body.attribute("to") else { continue };
        let Some(edit) = moves.iter().find_map(|each| redirected(module, &to.value, each)) else { continue };
        // The target's own block says which provider it has.
        gone.extend(block.body.attribute("provider").map(|provider| provider.span));
        edits.push(edit);
    }
    edits.extend(removals_in(module, &gone));
    edits
}

fn redirected(module: &Module, address: &Expr, moved: &Move) -> Option<Edit> {
    let rest = module.file(address.span.file)?.syntax.slice(address.span).strip_prefix(&moved.from)?;
    let start = Span { end: address.span.start + moved.from.len() as u32, ..address.span };
    (rest.is_empty() || rest.starts_with(['.', '['])).then(|| Edit::replace(start, &moved.to))
}

/// The block that an address starts with, and where its name is written.
pub fn first_block_of(address: &Expr) -> Option<(Name, Span)> {
    let ExprKind::Reference(reference) = &address.kind else { return None };
    Mention::of(reference).map(|mention| (mention.name, mention.span))
}

/// Keeps a local `source` leading to its folder when the call moves from the module in `from` to that in `to`.
pub fn source_from(call: &ModuleCall, from: &Path, to: &Path) -> Option<Edit> {
    let ModuleSource::Local(path) = ModuleSource::parse(call.source.as_ref()?)? else { return None };
    let written = call.block.body.attribute("source")?.value.span;
    Some(Edit::replace(written, quote(&local_source(to, &normalize(&from.join(path))))))
}
