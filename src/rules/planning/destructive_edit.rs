use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, listed, moved_block};
use crate::rules::{Check, DestructiveEdit, Example, MovedBlocks, Rule, WorkspaceEvent};
use crate::syntax::Span;
use crate::value::path_text;

pub static RULE: Rule = Rule {
    code: Code::new("destructive-edit", Severity::Info),
    summary: "An edit since the last commit destroys or replaces something",
    page: "Editors show this on the line that causes it, going by `tfsight preview --since HEAD`; `tfsight
check` does not report it. Where an instance has only changed its address, the fix adds the `moved`
block that keeps it.",
    example: Some(Example {
        wrong: r#"
            # In the last commit, this resource was named "old".
            resource "terraform_data" "new" {}
        "#,
        right: r#"
            # In the last commit, this resource was named "old".
            resource "terraform_data" "new" {}
            moved {
              from = terraform_data.old
              to   = terraform_data.new
            }
        "#,
    }),
    checks: &[Check::Event(check)],
};

fn check(event: &WorkspaceEvent, found: &mut Vec<Diagnostic>) {
    let WorkspaceEvent::DestructiveEdit(DestructiveEdit { place, changes, root, offer }) = event else { return };
    let clause = |verb: &str, replaces: bool| {
        let addresses = changes
            .iter()
            .filter(|change| change.action.replaces() == replaces)
            .map(|change| change.address.to_string());
        Some(listed(addresses, "and")).filter(|list| !list.is_empty()).map(|list| format!("{verb} {list}"))
    };
    let effect: Vec<String> = [clause("replaces", true), clause("destroys", false)].into_iter().flatten().collect();
    let root = root.map(|root| format!(" in {}", crate::paths::slashed(root))).unwrap_or_default();
    let mut diagnostic =
        Diagnostic::info(*place, format!("since the last commit, this {}{root}", effect.join(", and ")));
    if let Some(path) = changes.iter().find_map(|change| change.replace_paths.first()) {
        diagnostic = diagnostic.note(format!("a change of `{}` forces replacement", path_text(path)));
    }
    if let Some(offer) = offer
        && !offer.file.syntax.body.json
    {
        diagnostic = offer_moved_blocks(diagnostic, offer);
    }
    found.push(diagnostic);
}

fn offer_moved_blocks(diagnostic: Diagnostic, MovedBlocks { file, after, moves }: &MovedBlocks) -> Diagnostic {
    let rest = &file.syntax.text[after.end as usize..];
    let line_end = after.end + rest.find(['\r', '\n']).unwrap_or(rest.len()) as u32;
    let blocks: String = moves.iter().map(|(from, to)| format!("\n\n{}", moved_block(from, to))).collect();
    let title = match moves {
        [(from, _)] => format!("Add a `moved` block from `{from}`"),
        _ => format!("Add {} `moved` blocks", moves.len()),
    };
    let edit = Edit::replace(Span::new(after.file, line_end, line_end), blocks);
    diagnostic.help("if only its address changed, a `moved` block keeps it").fix(FixKind::Unsafe, title, [edit])
}
