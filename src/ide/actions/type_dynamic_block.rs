//! Gives a `dynamic` block a typed variable, and a `content` that passes on all of it.

use super::{Action, ActionKind};
use crate::config::{Name, Target, iterator_name};
use crate::ide::Cursor;
use crate::ide::edit::{blocks_after, formatted, unused_name};
use crate::ide::shape::Shape;
use crate::rules::{Edit, addition_in, indentation};
use crate::schema::{BlockSchema, NestedBlock};
use crate::syntax::{Block, ExprKind};
use crate::value::{Field, Type};

/// A few schemas nest so deep that all of one would be megabytes.
const MAX_DEPTH: usize = 4;

pub(super) fn type_dynamic_block(cursor: &Cursor) -> Option<Action> {
    let blocks = cursor.blocks();
    let dynamic = cursor.header().filter(|block| block.kind.text == "dynamic")?;
    let (name, iterator) = (&dynamic.labels.first()?.text, iterator_name(dynamic));
    let around = Shape::of(cursor, &blocks[..blocks.len() - 1]);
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
    Some(Action {
        title: format!("Write a typed `var.{variable}` and the whole `content`"),
        kind: ActionKind::Rewrite,
        edits,
    })
}

/// Types the untyped variable that the block goes over, or declares a new one.
fn declare(cursor: &Cursor, dynamic: &Block, name: &str, ty: &Type) -> Option<(String, Edit)> {
    let used = dynamic.body.attribute("for_each").and_then(|for_each| match &for_each.value.kind {
        ExprKind::Reference(reference)
            if let (Ok((Target::Declared(Name::Variable(name)), _)), 1) =
                (Target::of(reference), reference.steps.len()) =>
        {
            Some(name)
        }
        _ => None,
    });
    if let Some((name, variable)) = used.as_ref().and_then(|name| cursor.module.variables.get_key_value(name)) {
        let file = cursor
            .module
            .file(variable.block.span.file)
            .filter(|_| variable.ty.has_dynamic() && !variable.ty.is_mapping())?;
        let edit = match variable.block.body.attribute("type") {
            Some(old) => Edit::replace(old.value.span, ty.to_multiline().replace('\n', "\n  ")),
            None => addition_in(
                &file.syntax.text,
                variable.block.body.span,
                false,
                &format!("type = {}", ty.to_multiline()),
            )?,
        };
        return Some((name.to_string(), edit));
    }
    let name = used.map_or_else(
        || unused_name(&format!("{name}s"), |name| cursor.module.variables.contains_key(name)),
        String::from,
    );
    let last =
        cursor.module.variables.values().last().map_or(cursor.blocks().first()?.span, |variable| variable.block.span);
    let block = format!("variable \"{name}\" {{\ntype = {}\ndefault = []\n}}\n", ty.to_multiline());
    Some((name, blocks_after(cursor.module.file(last.file)?, last, &block)))
}

fn is_single(nested: &NestedBlock) -> bool {
    nested.max_items == Some(1) || !nested.implied_type().is_sequence()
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
            ..Field::new(nested.name.clone(), if is_single(nested) { object } else { Type::list(object) })
        }
    });
    Type::object(attributes.chain(blocks))
}

fn content(schema: &BlockSchema, iterator: &str, depth: usize) -> String {
    let attributes = schema.attributes.iter().filter(|attribute| attribute.is_configurable() && !attribute.deprecated);
    let arguments = attributes.map(|attribute| format!("{0} = {iterator}.value.{0}\n", attribute.name));
    let blocks = inner_blocks(schema, depth).map(|nested| {
        let (name, value) = (&nested.name, format!("{iterator}.value.{}", nested.name));
        let elements = if is_single(nested) { format!("{value}[*]") } else { format!("coalesce({value}, [])") };
        format!("dynamic \"{name}\" {{\nfor_each = {elements}\n{}}}\n", content(&nested.block, name, depth + 1))
    });
    format!("content {{\n{}}}\n", arguments.chain(blocks).collect::<String>())
}
