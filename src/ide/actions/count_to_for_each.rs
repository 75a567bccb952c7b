//! Turns `count = length(list)` into `for_each`, with a `moved` block for each instance.

use smol_str::SmolStr;

use super::{Action, ActionKind};
use crate::address::{Name, ResourceName};
use crate::analysis::Run;
use crate::config::language::Kind;
use crate::diagnostic::Edit;
use crate::ide::Cursor;
use crate::ide::cursor::steps_of;
use crate::ide::edit::{blocks_after, moved_block};
use crate::ide::occurrences::{Occurrence, Role, Symbol};
use crate::ide::reach::check_all_read;
use crate::ide::references::everywhere;
use crate::syntax::{Block, Expr, ExprKind, Span, StepKind, quote};
use crate::value::Value;

/// The attributes that may tell a list's objects apart, the likeliest first.
const KEY_ATTRIBUTES: [&str; 3] = ["name", "key", "id"];

struct Keyed<'a> {
    /// The list as it is written.
    list: &'a str,
    /// `.name`, or nothing for a list of strings.
    key_step: String,
    keys: Vec<SmolStr>,
}

pub(super) fn count_to_for_each(cursor: &Cursor) -> Option<Action> {
    let block = *cursor.blocks().first().filter(|block| !block.body.damaged)?;
    let count = block
        .body
        .attribute("count")
        .filter(|count| cursor.is_on(count.span) || cursor.offset() <= block.body.span.start)?;
    let name = match (block.kind.text.as_str(), &block.labels[..]) {
        ("module", [label]) => Name::Module(label.text.clone()),
        _ => Name::Resource(ResourceName::of(block)?),
    };
    let ExprKind::Call(call) = &count.value.kind else { return None };
    let ("length", [list @ Expr { kind: ExprKind::Reference(_), .. }]) = (call.name.text.as_str(), &call.arguments[..])
    else {
        return None;
    };
    let keyed = keyed(cursor, list)?;
    let (mut edits, needs_position) = body_edits(cursor, block, keyed.list)?;
    let Keyed { list, key_step, keys } = &keyed;
    let for_each = match (needs_position, key_step.is_empty()) {
        (false, true) => format!("toset({list})"),
        (false, false) => format!("{{ for item in {list} : item{key_step} => item }}"),
        (true, _) => format!("{{ for index, item in {list} : item{key_step} => index }}"),
    };
    edits.push(Edit::replace(count.span, format!("for_each = {for_each}")));
    for at in everywhere(cursor, &Symbol::Declared(cursor.module.dir.clone(), name.clone()))
        .iter()
        .filter(|at| at.role == Role::Reads)
    {
        edits.extend(use_edits(cursor, at, &keyed)?);
    }
    if matches!(block.kind.text.as_str(), "resource" | "module") {
        let moves = keys
            .iter()
            .enumerate()
            .map(|(index, key)| moved_block(format!("{name}[{index}]"), format!("{name}[{}]", quote(key))));
        edits.push(blocks_after(&cursor.file, block.span, &moves.collect::<String>()));
    }
    Some(Action::new(
        ActionKind::Rewrite,
        "Use `for_each` instead of `count`, and move the instances",
        check_all_read(cursor.snapshot, &cursor.module, &name).map(|()| edits),
    ))
}

/// The keys must be known, distinct, and the same for every caller and tfvars file.
fn keyed<'a>(cursor: &'a Cursor, list: &Expr) -> Option<Keyed<'a>> {
    let probed = |run: Run| run.probed.into_iter().filter(|probed| probed.span == list.span).map(|probed| probed.value);
    let runs = cursor.snapshot.in_every_environment(cursor.snapshot, &cursor.module.dir, Some(list.span), probed);
    let mut samples: Vec<Value> = runs.into_iter().flatten().collect();
    if samples.is_empty() {
        samples.extend(cursor.samples_of(list.span).into_iter().map(|sample| sample.value));
    }
    let keys_by = |attribute: Option<&str>| {
        let key = |item: &Value| attribute.map_or(Some(item), |name| item.get(name))?.as_text().cloned();
        let keys_of = |list: &Value| -> Option<Vec<SmolStr>> {
            if !list.deep_marks().is_empty() || list.ty().kind() == "set" {
                return None;
            }
            list.items()?.iter().map(key).collect()
        };
        let keys = keys_of(samples.first()?).filter(|keys| !keys.is_empty())?;
        let are_distinct = keys.iter().collect::<std::collections::BTreeSet<_>>().len() == keys.len();
        let are_shared = samples.iter().all(|sample| keys_of(sample).as_ref() == Some(&keys));
        let key_step = attribute.map(|name| format!(".{name}")).unwrap_or_default();
        (are_distinct && are_shared).then(|| Keyed { list: cursor.slice(list.span), key_step, keys })
    };
    [None].into_iter().chain(KEY_ATTRIBUTES.map(Some)).find_map(keys_by)
}

/// Gives the edits, and whether the body needs an instance's position for more than finding its element.
fn body_edits(cursor: &Cursor, block: &Block, list: &str) -> Option<(Vec<Edit>, bool)> {
    let mut elements: Vec<Span> = Vec::new();
    let mut positions: Vec<Span> = Vec::new();
    cursor.visit_sites(&mut |site| {
        if block.span.contains(site.attribute.span) {
            site.attribute.value.walk(&mut |expr| {
                positions.extend(is_position(cursor, expr).then_some(expr.span));
                elements.extend(own_element(cursor, expr, list));
            });
        }
    });
    // Neither such a provisioner nor `replace_triggered_by` may read `each.value`.
    let refuses_the_value = |place: Cursor| place.runs_at_destroy() || place.value_kind() != Kind::Expression;
    if positions.iter().any(|&position| refuses_the_value(cursor.moved_to(position))) {
        return None;
    }
    let is_for_element = |position: &Span| elements.iter().any(|element| element.contains(*position));
    let needs_position = !positions.iter().all(is_for_element);
    let replaced = if needs_position { positions } else { elements };
    Some((replaced.into_iter().map(|span| Edit::replace(span, "each.value")).collect(), needs_position))
}

fn is_position(cursor: &Cursor, expr: &Expr) -> bool {
    cursor.slice(expr.span) == "count.index"
}

/// Finds `list[count.index]` or `element(list, count.index)` at the start of `expr`.
fn own_element(cursor: &Cursor, expr: &Expr, list: &str) -> Option<Span> {
    let picks = |from: Span, index: &Expr| cursor.slice(from) == list && is_position(cursor, index);
    if let ExprKind::Call(call) = &expr.kind
        && let [from, index] = &call.arguments[..]
    {
        return (call.name.text == "element" && picks(from.span, index)).then_some(expr.span);
    }
    steps_of(expr).into_iter().find_map(|at| match &at.step.kind {
        StepKind::Index(index) if picks(at.base(), index) => Some(at.base().to(at.step.span)),
        _ => None,
    })
}

/// What keeps a use of the block meaning the same; absent if nothing can.
fn use_edits(cursor: &Cursor, at: &Occurrence, keyed: &Keyed) -> Option<Vec<Edit>> {
    let file = cursor.snapshot.source_of(at.whole.file).filter(|file| !file.syntax.body.json)?;
    let place = Cursor::new(cursor.snapshot, file, at.whole.start, at.whole.end);
    let Keyed { list, key_step, keys } = keyed;
    let next = steps_of(place.exprs().pop()?).into_iter().find(|step| step.base_end == at.whole.end);
    let is_evaluated_here = place.value_kind() == Kind::Expression && place.module.dir == cursor.module.dir;
    Some(match next.map(|next| (&next.step.kind, next.step.span)) {
        Some((StepKind::Index(index), step)) if let ExprKind::Number(digits) = &index.kind => {
            vec![Edit::replace(step, format!("[{}]", quote(keys.get(digits.parse::<usize>().ok()?)?)))]
        }
        None if place.value_kind() == Kind::References => Vec::new(),
        _ if !is_evaluated_here => return None,
        Some((StepKind::Index(index), _)) => vec![
            Edit::replace(index.span.before(), format!("{list}[")),
            Edit::replace(index.span.after(), format!("]{key_step}")),
        ],
        _ => vec![Edit::replace(at.whole, format!("[for item in {list} : {}[item{key_step}]]", place.slice(at.whole)))],
    })
}
