//! Gives a `dynamic` block a typed variable, and a `content` that passes on all of it.

use super::{Action, ActionKind};
use crate::address::{Name, Target};
use crate::config::iterator_name;
use crate::config::language::Kind;
use crate::diagnostic::{Edit, indentation};
use crate::ide::Cursor;
use crate::ide::edit::{after_variables, blocks_after, formatted, unused_name, with_type};
use crate::ide::shape::BodySpec;
use crate::schema::{BlockSchema, NestedBlock};
use crate::syntax::{Block, ExprKind, quote};
use crate::value::{Field, Type};

/// A few schemas nest so deep that all of one would be megabytes.
const MAX_DEPTH: usize = 4;

pub(super) fn type_dynamic_block(cursor: &Cursor) -> Option<Action> {
    let blocks = cursor.blocks();
    let dynamic = cursor.header().filter(|block| block.kind.text == "dynamic")?;
    let name = &dynamic.labels.first()?.text;
    let iterator = iterator_name(dynamic);
    let around = BodySpec::of(cursor, &blocks[..blocks.len() - 1]);
    let nested = around.schema()?.block(name)?.clone();
    let ty = Type::list(object_type(&nested.block, 0));
    let (variable, declaration) = declare(cursor, dynamic, name, &ty)?;
    let named = dynamic
        .body
        .attribute("iterator")
        .map(|iterator| format!("{}\n", cursor.slice(iterator.span)))
        .unwrap_or_default();
    let rewritten = formatted(&format!(
        "dynamic \"{name}\" {{\nfor_each = var.{variable}\n{named}{}}}\n",
        content(&nested.block, &iterator, 0)
    ));
    let indented: Vec<String> =
        rewritten.lines().map(|line| format!("{}{line}", indentation(cursor.text(), dynamic.span.start))).collect();
    let edits = vec![Edit::replace(dynamic.span, indented.join("\n").trim_start()), declaration];
    let edits = if only_passes_on(cursor, dynamic, &iterator) {
        Ok(edits)
    } else {
        Err("Its `for_each` or its `content` does more than pass a variable on, and that would be lost.".into())
    };
    let title = format!("Write a typed `var.{variable}` and the whole `content`");
    Some(Action { needs_a_trial: true, ..Action::new(ActionKind::Rewrite, title, edits) })
}

/// True if writing the block anew loses nothing.
fn only_passes_on(cursor: &Cursor, dynamic: &Block, iterator: &str) -> bool {
    let is_written = dynamic.body.attribute("for_each").is_some_and(|for_each| match &for_each.value.kind {
        ExprKind::Invalid => false,
        ExprKind::Tuple(items) => !items.is_empty(),
        _ => true,
    });
    let mut passes_on = !is_written || variable_gone_over(dynamic).is_some();
    cursor.visit_sites(&mut |site| {
        let is_inside = dynamic.body.blocks.iter().any(|content| content.span.contains(site.attribute.span));
        if is_inside && site.kind == Kind::Expression {
            let name = match site.blocks.last() {
                Some(block) if block.kind.text == "dynamic" => block.labels.first().map(|label| &label.text),
                _ => Some(&site.attribute.name.text),
            };
            let source = site.iterators.last().map_or(iterator, |(name, _)| name.as_str());
            let written: String = cursor.slice(site.attribute.value.span).split_whitespace().collect();
            passes_on &= name.is_some_and(|name| {
                let read = format!("{source}.value.{name}");
                [format!("try({read},null)"), format!("lookup({source}.value,\"{name}\",null)"), read]
                    .contains(&written)
            });
        }
    });
    passes_on
}

/// Types the untyped variable that the block goes over, or declares a new one.
fn declare(cursor: &Cursor, dynamic: &Block, name: &str, ty: &Type) -> Option<(String, Edit)> {
    let module = &cursor.module;
    let used = variable_gone_over(dynamic);
    if let Some((name, variable)) = used.as_ref().and_then(|name| module.variables.get_key_value(name.as_str())) {
        let is_untyped = variable.ty.has_dynamic() && !variable.ty.is_mapping();
        if !is_untyped {
            return None;
        }
        return Some((name.to_string(), with_type(module, variable, &ty.to_multiline())?));
    }
    let plural = format!("{}s", name.strip_suffix('s').unwrap_or(name));
    let name = used.unwrap_or_else(|| unused_name(&plural, |name| module.variables.contains_key(name)));
    let block = format!("variable {} {{\ntype = {}\ndefault = []\n}}\n", quote(&name), ty.to_multiline());
    let resource = cursor.blocks().first()?.span;
    Some((name, after_variables(module, &block).unwrap_or_else(|| blocks_after(&cursor.file, resource, &block))))
}

fn variable_gone_over(dynamic: &Block) -> Option<String> {
    let ExprKind::Reference(reference) = &dynamic.body.attribute("for_each")?.value.kind else { return None };
    match Target::of(reference) {
        Ok((Target::Declared(Name::Variable(name)), used)) if used == reference.steps.len() => Some(name.into()),
        _ => None,
    }
}

fn inner_blocks(schema: &BlockSchema, depth: usize) -> impl Iterator<Item = &NestedBlock> {
    schema.blocks.iter().filter(move |nested| !nested.block.deprecated && (depth < MAX_DEPTH || nested.min_items > 0))
}

fn object_type(schema: &BlockSchema, depth: usize) -> Type {
    let attributes = schema.attributes.iter().filter(|attribute| attribute.is_configurable() && !attribute.deprecated);
    let attributes = attributes.map(|attribute| Field {
        optional: !attribute.required,
        ..Field::new(attribute.name.clone(), attribute.ty.clone())
    });
    let blocks = inner_blocks(schema, depth).map(|nested| {
        let object = object_type(&nested.block, depth + 1);
        Field {
            optional: nested.min_items == 0,
            ..Field::new(nested.name.clone(), if nested.most() == Some(1) { object } else { Type::list(object) })
        }
    });
    Type::object(attributes.chain(blocks))
}

fn content(schema: &BlockSchema, iterator: &str, depth: usize) -> String {
    let attributes = schema.attributes.iter().filter(|attribute| attribute.is_configurable() && !attribute.deprecated);
    let arguments = attributes.map(|attribute| format!("{0} = {iterator}.value.{0}\n", attribute.name));
    let blocks = inner_blocks(schema, depth).map(|nested| {
        let name = &nested.name;
        let value = format!("{iterator}.value.{}", nested.name);
        let elements = if nested.most() == Some(1) { format!("{value}[*]") } else { format!("coalesce({value}, [])") };
        format!("dynamic \"{name}\" {{\nfor_each = {elements}\n{}}}\n", content(&nested.block, name, depth + 1))
    });
    format!("content {{\n{}}}\n", arguments.chain(blocks).collect::<String>())
}
