//! Hover on the name of an argument, or on a key of an object that has a type.

use super::samples::describe;
use super::{Hover, facts};
use crate::config::FileKind;
use crate::config::language::Kind;
use crate::ide::Cursor;
use crate::ide::markup::Part;
use crate::syntax::Expr;
use crate::value::{Marks, Type};

/// The value is left out, as it may be a credential.
pub(super) fn backend_member(cursor: &Cursor) -> Option<Hover> {
    let name = cursor.header().map(|block| &block.kind).or(cursor.attribute().map(|attribute| &attribute.name))?;
    if !cursor.is_on(name.span) {
        return None;
    }
    let schema = cursor.backend_schema()?;
    let member = *schema.meanings(&name.text).first()?;
    let heading = member.ty().map_or(name.text.to_string(), |ty| format!("{}: {}", name.text, ty.to_multiline()));
    let facts = cursor.backend_facts(&schema, &name.text, member);
    Some(Hover { span: name.span, parts: [vec![Part::Code(heading)], facts].concat() })
}

pub(super) fn argument_name(cursor: &Cursor) -> Option<Hover> {
    let attribute = cursor.attribute().filter(|attribute| cursor.is_on(attribute.name.span))?;
    if cursor.file.kind == FileKind::OtherHcl {
        return None;
    }
    let name = &attribute.name.text;
    let shape = cursor.shape();
    let value = |ty: Option<&Type>, marks: Marks| valued(cursor, name, ty, marks, &attribute.value);
    let parts = if let Some(own) = shape.spec.argument(name) {
        let heading =
            if own.kind == Kind::Expression { value(None, Marks::empty()) } else { vec![Part::Code(name.to_string())] };
        [heading, vec![Part::Prose(own.summary.to_owned())]].concat()
    } else if let Some(variable) = shape.inputs_of.as_ref().and_then(|module| module.variables.get(name)) {
        [value(Some(&variable.ty), variable.marks), facts::of_variable(variable)].concat()
    } else if let Some(body) = shape.schema()
        && let Some(schema) = body.attribute(name)
        && let Some(provided) = &shape.provided
    {
        let marks = if schema.sensitive || schema.write_only { Marks::SENSITIVE } else { Marks::empty() };
        [value(Some(&schema.ty), marks), facts::of_attribute(schema, provided)].concat()
    } else {
        value(None, Marks::empty())
    };
    Some(Hover { span: attribute.name.span, parts })
}

/// The value as an argument of type `ty` takes it.
fn valued(cursor: &Cursor, name: &str, ty: Option<&Type>, marks: Marks, value: &Expr) -> Vec<Part> {
    let mut samples = cursor.samples_of(value.span);
    for sample in &mut samples {
        let conformed = ty.and_then(|ty| sample.value.conform(ty).ok());
        sample.value = conformed.unwrap_or_else(|| sample.value.clone()).marked(marks);
    }
    describe(name, ty, &samples, value.span)
}

pub(super) fn typed_key(cursor: &Cursor) -> Option<Hover> {
    let (items, expected) = cursor.object_for_key()?;
    let item = items.iter().find(|item| cursor.is_on(item.key.span))?;
    let name = item.name()?;
    if cursor.value_kind() == Kind::Type {
        return None;
    }
    let field = expected.ty.field(name);
    let shape = cursor.shape();
    let members = shape.members_at(&expected.schema_path);
    let in_schema = members.as_ref().and_then(|(members, provided)| Some((members.attribute(name)?, provided)));
    let is_secret = in_schema.is_some_and(|(attribute, _)| attribute.sensitive)
        || expected.input(name).is_some_and(|variable| !variable.marks.is_empty())
        || cursor.feeds_secret();
    let facts = match in_schema {
        Some((attribute, provided)) => facts::of_attribute(attribute, provided),
        None if let Some(variable) = expected.input(name) => facts::of_variable(variable),
        None => field.map(|field| facts::of_field(field, is_secret)).unwrap_or_default(),
    };
    let marks = if is_secret { Marks::SENSITIVE } else { Marks::empty() };
    Some(Hover {
        span: item.key.span,
        parts: [valued(cursor, name, field.map(|field| &field.ty), marks, &item.value), facts].concat(),
    })
}
