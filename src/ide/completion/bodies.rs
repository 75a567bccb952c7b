//! The arguments and blocks that a body may still take.

use super::{Completions, Item, ItemKind, Rank};
use crate::config::Dialect;
use crate::config::language::{ArgumentSpec, BlockSpec, ConstantType, Kind};
use crate::ide::Cursor;
use crate::ide::hover::facts;
use crate::ide::shape::BodySpec;
use crate::ide::snippets::{assignment, braced, empty_value, language_block, required_by_schema};
use crate::schema::AttributeSchema;
use crate::syntax::Body;
use crate::value::Type;

pub(super) fn body(cursor: &Cursor) -> Option<Completions> {
    let before = cursor.text()[..cursor.word().start as usize].trim_end_matches([' ', '\t', '\u{feff}']);
    let starts_item = before.is_empty() || before.ends_with(['\n', '{']);
    if cursor.template.is_some() || !starts_item || !cursor.exprs().is_empty() {
        return None;
    }
    let shape = cursor.shape();
    let bodies = cursor.bodies();
    let body = bodies.last().map_or(&cursor.file.syntax.body, |block| &block.body);
    let mut items = [
        of_provider(cursor, &shape, body),
        of_module(cursor, &shape, body),
        of_backend(cursor, body),
        of_language(cursor, &shape, body),
        requirements(cursor, &shape, body),
    ]
    .into_iter()
    .flatten()
    .collect::<Vec<_>>();
    // Where the rest of the item is already there, only its name is completed.
    if cursor.attribute().is_some() || cursor.header().is_some() {
        items.iter_mut().for_each(|item| item.text = item.label.clone());
    }
    cursor.offer(items)
}

fn is_unset(cursor: &Cursor, body: &Body, name: &str) -> bool {
    body.attribute(name).is_none_or(|attribute| cursor.is_on(attribute.name.span))
}

fn of_provider(cursor: &Cursor, shape: &BodySpec, body: &Body) -> Vec<Item> {
    let Some((schema, provided)) = shape.schema().zip(shape.provided.as_ref()) else { return Vec::new() };
    // The old SDK lists `id` as optional, though setting it does nothing.
    let is_id = |attribute: &AttributeSchema| {
        attribute.name == "id" && attribute.computed && shape.path().is_empty() && shape.spec.name == "resource"
    };
    let attributes = schema.attributes.iter().filter(|attribute| {
        attribute.is_configurable() && !is_id(attribute) && is_unset(cursor, body, &attribute.name)
    });
    let attributes = attributes.map(|attribute| Item {
        is_deprecated: attribute.deprecated,
        ..Item::argument(&attribute.name, &attribute.ty, attribute.required)
            .documented(facts::of_attribute(attribute, provided))
    });
    let blocks = schema.blocks.iter().filter_map(|nested| {
        let written = body.blocks_named(&nested.name).filter(|block| !cursor.is_on(block.kind.span)).count() as u32;
        let text = format!("{} {}", nested.name, braced(&required_by_schema(&nested.block, None, empty_value)));
        let item = Item::new(nested.name.as_str(), ItemKind::Block)
            .inserting(text)
            .documented(facts::of_block(nested, provided));
        let item = item.ranked(if written < nested.min_items { Rank::Required } else { Rank::Usual });
        nested.most().is_none_or(|most| written < most).then_some(Item {
            detail: "block".into(),
            is_deprecated: nested.block.deprecated,
            ..item
        })
    });
    attributes.chain(blocks).collect()
}

fn of_module(cursor: &Cursor, shape: &BodySpec, body: &Body) -> Vec<Item> {
    let variables =
        shape.inputs_of.iter().flat_map(|module| &module.variables).filter(|(name, _)| is_unset(cursor, body, name));
    variables
        .map(|(name, variable)| {
            Item::argument(name, &variable.ty, variable.is_required()).documented(facts::of_variable(variable))
        })
        .collect()
}

fn of_backend(cursor: &Cursor, body: &Body) -> Vec<Item> {
    let dialect = cursor.snapshot.dialect_of(&cursor.module).unwrap_or(Dialect::Terraform);
    let Some(schema) = cursor.backend_schema_in(Some(dialect)) else { return Vec::new() };
    let is_written = |name: &str| body.blocks_named(name).any(|block| !cursor.is_on(block.kind.span));
    let members = schema.members().into_iter().filter(|(name, _)| is_unset(cursor, body, name) && !is_written(name));
    let items = members.map(|(name, member)| {
        let item = match member.ty() {
            Some(ty) => Item::argument(name, &ty, false).inserting(assignment(name, &empty_value(&ty))),
            None => Item::new(name, ItemKind::Block).inserting(format!("{name} {}", braced(&[]))),
        };
        item.documented(cursor.backend_facts(&schema, name, member))
    });
    items.collect()
}

fn of_language(cursor: &Cursor, shape: &BodySpec, body: &Body) -> Vec<Item> {
    let spec = shape.spec;
    let usual = if spec.open { Rank::Last } else { Rank::Usual };
    let excludes = |name: &str| {
        matches!(name, "count" | "for_each") && !(is_unset(cursor, body, "count") && is_unset(cursor, body, "for_each"))
    };
    let arguments = spec
        .arguments
        .iter()
        .filter(|own| is_unset(cursor, body, own.name) && !excludes(own.name) && cursor.speaks(own.dialect));
    let arguments = arguments.map(|own| {
        let item =
            Item::new(own.name, ItemKind::Keyword).inserting(assignment(own.name, &empty_value(&shape_of_value(own))));
        item.summarized(own.summary).ranked(if own.required { Rank::Required } else { usual })
    });
    let has_room =
        |own: &&&BlockSpec| !own.single || body.blocks_named(own.name).all(|block| cursor.is_on(block.kind.span));
    let blocks = spec.blocks.iter().filter(|own| own.name != "_" && cursor.speaks(own.dialect)).filter(has_room);
    let blocks = blocks.map(|own| {
        Item::new(own.name, ItemKind::Block).inserting(language_block(own)).summarized(own.summary).ranked(usual)
    });
    arguments.chain(blocks).collect()
}

/// In `required_providers`, an entry for each bundled provider.
fn requirements(cursor: &Cursor, shape: &BodySpec, body: &Body) -> Vec<Item> {
    if shape.spec.name != "required_providers" {
        return Vec::new();
    }
    let missing = crate::schema::bundled_sources().filter(|source| is_unset(cursor, body, source.name()));
    let items = missing.map(|source| {
        let entry = braced(&[
            assignment("source", &crate::syntax::quote(source.as_str())),
            assignment("version", &empty_value(&Type::String)),
        ]);
        Item::new(source.name(), ItemKind::Module).inserting(assignment(source.name(), &entry))
    });
    items.collect()
}

fn shape_of_value(argument: &ArgumentSpec) -> Type {
    match (argument.kind, argument.name) {
        (Kind::References | Kind::AttributePaths, _) => Type::list(Type::Dynamic),
        (Kind::ProviderMap, _) => Type::map(Type::Dynamic),
        (Kind::Constant(ConstantType::Text), _) | (_, "source" | "version" | "error_message") => Type::String,
        _ => Type::Dynamic,
    }
}
