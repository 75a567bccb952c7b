//! The names that an expression can start with.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{BLANK, Completions, Item, ItemKind, Rank, identifiers, values};
use crate::address::Name;
use crate::config::language::Kind;
use crate::config::{Dialect, FileKind, Module, Repetition, iterator_name};
use crate::eval::functions;
use crate::ide::Cursor;
use crate::ide::cursor::{StepAt, steps_of};
use crate::ide::hover::facts;
use crate::ide::markup::Part;
use crate::ide::scopes::{bound_at, loops_in};
use crate::ide::signature::Signature;
use crate::syntax::{ExprKind, FileId, Span, parse_expression};
use crate::value::Type;

pub(super) fn name(cursor: &Cursor) -> Option<Completions> {
    let innermost = cursor.exprs().pop()?;
    let function_name = match &innermost.kind {
        ExprKind::Call(call) if cursor.is_on(call.name.span) => Some(call.name.span),
        _ => None,
    };
    let expected = cursor.expected_here();
    // Following a value takes a run, which is too slow for each word of a longer expression.
    let is_whole_value = cursor.exprs().iter().all(|expr| match &expr.kind {
        ExprKind::Reference(reference) => reference.steps.is_empty(),
        kind => matches!(kind, ExprKind::Invalid | ExprKind::Tuple(_) | ExprKind::Object(_)),
    });
    let destinations =
        if is_whole_value { cursor.destinations(&expected) } else { cursor.own_destinations(&expected.schema_path) };
    let mut items = values::literals(cursor, &expected, &destinations);
    if !matches!(cursor.value_kind(), Kind::Constant(_)) {
        let has_parentheses = function_name.is_some() && cursor.slice(innermost.span).contains('(');
        items.extend(identifiers::fitting(cursor, &expected, &destinations));
        items.extend(in_scope(cursor, &expected.ty));
        items.extend(callable(cursor, &expected.ty, has_parentheses));
    }
    cursor.offer_for(function_name.map_or(cursor.word(), |name| Span { end: cursor.offset(), ..name }), items)
}

/// The names that loops, `dynamic` blocks and a template's callers bring into scope.
fn bound(cursor: &Cursor) -> Vec<String> {
    let loops = cursor.exprs().first().map(|outermost| loops_in(outermost)).unwrap_or_default();
    let looped = bound_at(&loops, cursor.selection).map(|(name, _)| name.text.to_string());
    let is_iterating = |block: &Arc<crate::syntax::Block>| {
        block.kind.text == "dynamic"
            && block.body.attribute("for_each").is_none_or(|for_each| !cursor.is_on(for_each.span))
    };
    let iterators = cursor
        .bodies()
        .into_iter()
        .rev()
        .filter(|block| is_iterating(block))
        .map(|block| iterator_name(block).to_string());
    looped.chain(iterators).collect()
}

pub(super) fn in_scope(cursor: &Cursor, expected: &Type) -> Vec<Item> {
    let mut items: Vec<Item> =
        bound(cursor).into_iter().map(|name| Item::new(name, ItemKind::Variable).ranked(Rank::Fits)).collect();
    if cursor.template.is_none() {
        items.extend(references(cursor, expected, ""));
        return items;
    }
    for (name, value, _) in cursor
        .snapshot
        .template_variables(&cursor.file)
        .iter()
        .flat_map(|(_, variables)| cursor.public_members(variables))
    {
        if items.iter().all(|item| item.label != name) {
            items.push(
                Item::new(name.as_str(), ItemKind::Variable)
                    .typed(&value.public_type(), &Type::Dynamic)
                    .ranked(Rank::Fits),
            );
        }
    }
    items
}

/// The next word of a declared or built-in name, as after `var.` or `data.aws_ami.`.
pub(super) fn after_keyword(cursor: &Cursor, at: &StepAt, expected: &Type) -> Option<Vec<Item>> {
    let ExprKind::Reference(reference) = &at.expr.kind else { return None };
    if cursor.template.is_some() || bound(cursor).iter().any(|name| *name == reference.root.text) {
        return None;
    }
    let earlier = steps_of(at.expr).into_iter().take_while(|step| step.step.span.end <= at.base_end);
    let words: Vec<String> = earlier.map(|step| Some(format!("{}.", step.name()?.0))).collect::<Option<_>>()?;
    let prefix = format!("{}.{}", reference.root.text, words.concat());
    let mut seen = BTreeSet::new();
    let next_words = references(cursor, expected, &prefix).into_iter().filter_map(|item| {
        let rest = item.label.strip_prefix(&prefix)?;
        let word = rest.split('.').next().filter(|word| seen.insert((*word).to_owned()))?.to_owned();
        Some(if word == rest {
            Item { text: word.clone(), label: word, ..item }
        } else {
            Item::new(word, ItemKind::Resource)
        })
    });
    Some(next_words.collect::<Vec<_>>()).filter(|items| !items.is_empty())
}

/// Every whole reference that may stand here, or at least those that start with `prefix`.
fn references(cursor: &Cursor, expected: &Type, prefix: &str) -> Vec<Item> {
    let own = cursor.own_names().into_iter().filter(|name| !cursor.is_on(name.declaration));
    let own = own.map(|name| Item::new(name.text, ItemKind::Variable));
    if cursor.file.kind == FileKind::Deployment {
        return own.collect();
    }
    let bodies = cursor.bodies();
    let module = cursor.snapshot.tested_in(&cursor.module, bodies.first().map(|block| &***block));
    let is_own = |name: &Name| match name {
        Name::Local(local) => cursor.is_on(module.locals[local].span),
        Name::Variable(_) => false,
        _ => module.block_of(name).is_some_and(|block| cursor.is_on(block.span)),
    };
    let names = module
        .names()
        .filter(|name| !is_own(name))
        .map(|name| (as_referred_to(&module, &name), name))
        .filter(|(label, _)| label.starts_with(prefix));
    let mut items: Vec<Item> = names
        .map(|(label, name)| match &name {
            Name::Variable(name) => Item::new(label, ItemKind::Variable)
                .typed(&module.variables[name].ty, expected)
                .documented(if prefix.is_empty() { Vec::new() } else { facts::of_variable(&module.variables[name]) }),
            Name::Module(_) => Item::new(label, ItemKind::Module),
            Name::Resource(_) => Item::new(label, ItemKind::Resource),
            _ => Item::new(label, ItemKind::Variable),
        })
        .collect();
    if prefix == "local." {
        items = with_types(cursor, &module, items, expected);
    }
    let repeated: &[&str] = match bodies.first().map(|block| Repetition::of(&block.body)) {
        Some(Repetition::Count(count)) if !cursor.is_on(count.span) => &["count.index"],
        Some(Repetition::ForEach(for_each)) if !cursor.is_on(for_each.span) => &["each.key", "each.value"],
        _ => &[],
    };
    let has_self =
        bodies.iter().any(|block| matches!(block.kind.text.as_str(), "provisioner" | "connection" | "postcondition"));
    items.extend(
        repeated
            .iter()
            .copied()
            .chain(has_self.then_some("self"))
            .map(|name| Item::new(name, ItemKind::Variable).ranked(Rank::Fits)),
    );
    let built_in = ["path.module", "path.root", "path.cwd", "terraform.workspace", "terraform.applying"];
    items.extend(built_in.map(|name| Item::new(name, ItemKind::Variable).ranked(Rank::Unlikely)));
    if cursor.file.kind == FileKind::Test {
        items.extend(test_results(cursor, &module).map(|name| Item::new(name, ItemKind::Variable).ranked(Rank::Fits)));
    }
    // A run is offered with each of its outputs.
    let own: Vec<Item> =
        own.filter(|own| !own.label.starts_with("run.") && items.iter().all(|item| item.label != own.label)).collect();
    items.extend(own);
    items
}

pub(super) fn as_referred_to(module: &Module, name: &Name) -> String {
    match name {
        Name::Module(call) if module.is_stack() => crate::config::stacks::reference_to(call),
        _ => name.to_string(),
    }
}

fn with_types(cursor: &Cursor, module: &Arc<Module>, items: Vec<Item>, expected: &Type) -> Vec<Item> {
    let exprs: Vec<_> = items.iter().map(|item| parse_expression(FileId::NONE, &item.label).0).collect();
    let typed = |(item, value): (Item, Option<crate::value::Value>)| match value {
        Some(value) => item
            .typed(&value.public_type(), expected)
            .documented(Vec::from_iter(value.is_known().then(|| Part::Code(value.brief())))),
        None => item,
    };
    items.into_iter().zip(cursor.snapshot.evaluate_alone(module, &exprs)).map(typed).collect()
}

/// The outputs under test, and those of earlier runs.
fn test_results(cursor: &Cursor, tested: &Module) -> impl Iterator<Item = String> {
    let earlier = cursor.file.syntax.body.blocks_named("run").filter(|run| run.span.end < cursor.offset());
    let of_runs = earlier
        .filter_map(|run| Some((&run.labels.first()?.text, cursor.snapshot.tested_in(&cursor.module, Some(run)))));
    let of_runs = of_runs.flat_map(|(run, module)| {
        module.outputs.keys().map(|output| format!("run.{run}.{output}")).collect::<Vec<_>>()
    });
    tested.outputs.keys().map(|output| format!("output.{output}")).chain(of_runs)
}

fn callable(cursor: &Cursor, expected: &Type, has_parentheses: bool) -> Vec<Item> {
    let speaks_opentofu = cursor.speaks(Some(Dialect::OpenTofu));
    let built_in = functions::all()
        .filter(|function| speaks_opentofu || !function.opentofu_only)
        .map(|function| (function.name.to_owned(), function.returns.clone()));
    let mut names: Vec<(String, Type)> = built_in.collect();
    for provider in cursor.module.requirements.keys() {
        let selected = cursor.snapshot.provider_in(&cursor.module, provider);
        names.extend(
            selected
                .iter()
                .flat_map(|selected| selected.schema.function_names())
                .map(|name| (format!("provider::{provider}::{name}"), Type::Dynamic)),
        );
    }
    names.sort_by(|a, b| a.0.cmp(&b.0));
    let item = |(name, returns): (String, Type)| {
        let signature = Signature::of(cursor, &name)?;
        let text = if has_parentheses { name.clone() } else { format!("{name}({BLANK})") };
        let item = Item::new(name, ItemKind::Function).typed(&returns, expected).inserting(text);
        // Functions come after the module's own names.
        let rank = if item.rank == Rank::Fits { Rank::Unlikely } else { Rank::Last };
        Some(Item { detail: signature.label, ..item.ranked(rank).documented(vec![Part::Quoted(signature.summary)]) })
    };
    names.into_iter().filter_map(item).collect()
}
