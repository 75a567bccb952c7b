//! Replaces each use of a local by its expression, and removes it.

use super::{Action, ActionKind, check_read_keeps_its_time};
use crate::address::Name;
use crate::config::iterator_name;
use crate::config::language::Kind;
use crate::diagnostic::{Edit, remove_item_in};
use crate::eval::free_references;
use crate::ide::Cursor;
use crate::ide::occurrences::{Role, Symbol};
use crate::ide::reach::check_all_read;
use crate::ide::references::everywhere;
use crate::ide::scopes::{bound_at, loops_in};
use crate::syntax::{Expr, ExprKind};

pub(super) fn inline_local(cursor: &Cursor) -> Option<Action> {
    let symbol = cursor.occurrence()?.symbol;
    let Symbol::Declared(_, declared @ Name::Local(name)) = &symbol else { return None };
    let local = cursor.module.locals.get(name)?;
    let home =
        cursor.module.file(local.span.file).filter(|file| !file.syntax.body.json && file.syntax.errors.is_empty())?;
    let (declarations, uses): (Vec<_>, Vec<_>) =
        everywhere(cursor, &symbol).into_iter().partition(|at| at.role == Role::Declares);
    let is_circular = uses.iter().any(|at| local.span.contains(at.word));
    if declarations.len() != 1 || uses.is_empty() || is_circular || is_new_each_time(&local.value) {
        return None;
    }
    let mut edits = Vec::new();
    let mut verdict = check_all_read(cursor.snapshot, &cursor.module, declared);
    for at in uses {
        let file = cursor.module.file(at.whole.file).filter(|file| !file.syntax.body.json)?;
        let place = Cursor::new(cursor.snapshot, file.clone(), at.whole.start, at.whole.end);
        verdict = verdict.and(check_read_keeps_its_time(&place, &local.value));
        edits.push(Edit::replace(at.whole, &inlined(&place, &local.value, home.syntax.slice(local.value.span))?));
    }
    let block = home.blocks_around(local.span).pop()?;
    edits.push(remove_item_in(
        &home.syntax.text,
        if block.body.attributes.len() == 1 { block.span } else { local.span },
    ));
    Some(Action::new(ActionKind::Inline, format!("Inline `local.{name}`"), verdict.map(|()| edits)))
}

/// Each copy of such an expression, and each instance that reads one, would get another value.
fn is_new_each_time(value: &Expr) -> bool {
    let mut found = false;
    value.walk(&mut |expr| {
        if let ExprKind::Call(call) = &expr.kind {
            found |= matches!(call.name.text.trim_start_matches("core::"), "uuid" | "bcrypt" | "timestamp");
        }
    });
    found
}

/// The text to stand at `place`; absent if it would mean something else there.
fn inlined(place: &Cursor, value: &Expr, text: &str) -> Option<String> {
    let exprs = place.exprs();
    let here = place.selection;
    let loops = loops_in(exprs.first()?);
    let is_captured = free_references(value).iter().any(|reference| {
        bound_at(&loops, here).any(|(name, _)| name.text == reference.root.text)
            || place
                .bodies()
                .iter()
                .any(|block| block.kind.text == "dynamic" && iterator_name(block) == reference.root.text)
    });
    let has_steps = exprs.last()?.span != here;
    let rest_of_line = place.text()[here.end as usize..].lines().next().unwrap_or_default();
    let takes_a_heredoc = exprs.len() == 1 && !has_steps && rest_of_line.is_empty();
    let needs_a_reference =
        exprs.iter().any(|outer| matches!(&outer.kind, ExprKind::Call(call) if call.name.text == "templatestring"));
    if is_captured
        || needs_a_reference
        || place.value_kind() != Kind::Expression
        || (text.starts_with("<<") && !takes_a_heredoc)
    {
        return None;
    }
    let is_operand = exprs.len() > 1
        && matches!(exprs[exprs.len() - 2].kind, ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Conditional(_));
    let is_loose = matches!(value.kind, ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Conditional(_));
    // A later step would otherwise go inside a splat.
    let takes_in_steps = has_steps && (text.contains('*') || matches!(value.kind, ExprKind::Number(_)));
    Some(if takes_in_steps || (is_loose && (is_operand || has_steps)) { format!("({text})") } else { text.to_owned() })
}
