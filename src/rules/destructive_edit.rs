use std::path::Path;
use std::sync::Arc;

use super::spelling::listed;
use super::{Diagnostic, Edit, FixKind, Rule, Severity};
use crate::address::Address;
use crate::config::SourceFile;
use crate::plan::Change;
use crate::syntax::Span;
use crate::value::path_text;

pub static RULE: Rule = Rule {
    code: "destructive-edit",
    summary: "An edit since the last commit destroys or replaces something",
    page: "Editors show this on the line that causes it, going by `tfsight preview --since HEAD`; `tfsight
check` does not report it. Where an instance has only changed its address, the fix adds the `moved`
block that keeps it.",
    // The workspace finds these by comparing two runs.
    checks: &[],
};

/// A file, the block after which `moved` blocks would go, and their addresses.
type Offer<'a> = (Arc<SourceFile>, Span, &'a [(Address, Address)]);

/// `root` is the way to the root, where that is another module.
pub fn destructive_edit(place: Span, changes: &[&Change], root: Option<&Path>, offer: Option<Offer>) -> Diagnostic {
    let clause = |verb: &str, replaces: bool| {
        let addresses = changes
            .iter()
            .filter(|change| change.action.replaces() == replaces)
            .map(|change| change.address.to_string());
        Some(listed(addresses, "and")).filter(|list| !list.is_empty()).map(|list| format!("{verb} {list}"))
    };
    let effect: Vec<String> = [clause("replaces", true), clause("destroys", false)].into_iter().flatten().collect();
    let root = root.map(|root| format!(" in {}", root.display())).unwrap_or_default();
    let mut diagnostic =
        Diagnostic::new(Severity::Info, place, format!("since the last commit, this {}{root}", effect.join(", and ")));
    if let Some(path) = changes.iter().find_map(|change| change.replace_paths.first()) {
        diagnostic = diagnostic.note(format!("a change of `{}` forces replacement", path_text(path)));
    }
    if let Some((file, block, moves)) = offer.filter(|(file, ..)| !file.syntax.body.json) {
        let rest = &file.syntax.text[block.end as usize..];
        let line_end = block.end + rest.find(['\r', '\n']).unwrap_or(rest.len()) as u32;
        let blocks: String =
            moves.iter().map(|(from, to)| format!("\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}")).collect();
        let title = match moves {
            [(from, _)] => format!("Add a `moved` block from `{from}`"),
            _ => format!("Add {} `moved` blocks", moves.len()),
        };
        let edit = Edit::replace(Span::new(block.file, line_end, line_end), blocks);
        diagnostic = diagnostic.help("if only its address changed, a `moved` block keeps it").fix(
            FixKind::Unsafe,
            title,
            [edit],
        );
    }
    Diagnostic { code: RULE.code, ..diagnostic }
}
