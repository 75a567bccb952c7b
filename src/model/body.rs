//! The evaluated arguments and nested blocks of a block that belongs to a provider.

use smol_str::SmolStr;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::eval::Basis;
use crate::schema::{AttributeSchema, BlockSchema, Nesting};
use crate::syntax::{Attribute, Block, Span};
use crate::value::{Entry, Type, Value};

/// Whether an instance or a nested block exists. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Existence {
    Certain,
    /// It stands for however many instances an unknown `count` or `for_each` gives.
    Possible,
    /// There are no instances; the body is evaluated only to check it.
    Absent,
}

#[derive(Clone)]
pub struct BodyValue {
    /// The block as it is written. For a dynamic block, this is its `content`.
    pub block: Arc<Block>,
    pub arguments: Vec<Argument>,
    pub blocks: Vec<BlockValue>,
}

#[derive(Clone)]
pub struct Argument {
    pub attribute: Arc<Attribute>,
    /// Converted to the schema's type, and marked where the schema says sensitive.
    pub value: Value,
    pub basis: Basis,
}

#[derive(Clone)]
pub struct BlockValue {
    pub name: SmolStr,
    /// The key of a block that is nested as a map.
    pub label: Option<SmolStr>,
    pub header: Span,
    pub body: BodyValue,
    /// This assumes that the block around it exists.
    pub existence: Existence,
    /// For a dynamic block, the element that it was made for; or the whole collection, where
    /// the elements are not known.
    pub made_for: Option<Value>,
}

impl Argument {
    pub fn name(&self) -> &SmolStr {
        &self.attribute.name.text
    }
}

/// The schema of the nested block `name`. A list of objects may be written as blocks too.
pub fn inner_schema<'s>(schema: &'s BlockSchema, name: &str) -> Option<(Nesting, Cow<'s, BlockSchema>)> {
    if let Some(nested) = schema.block(name) {
        return Some((nested.nesting, Cow::Borrowed(&nested.block)));
    }
    let (nesting, element) = match &schema.attribute(name).filter(|attribute| attribute.nested.is_none())?.ty {
        Type::List(element) => (Nesting::List, element),
        Type::Set(element) => (Nesting::Set, element),
        _ => return None,
    };
    let members = element
        .fields()
        .iter()
        .map(|field| AttributeSchema { optional: true, ..AttributeSchema::new(field.name.clone(), field.ty.clone()) });
    matches!(**element, Type::Object(_)).then(|| (nesting, Cow::Owned(BlockSchema::new(members.collect(), Vec::new()))))
}

impl BodyValue {
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name() == name)
    }

    /// The argument's value, unless it is unset or null.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.argument(name).map(|argument| &argument.value).filter(|value| !value.is_null())
    }

    /// True if any of these arguments or blocks is set.
    pub fn sets_any(&self, names: &[SmolStr]) -> bool {
        names.iter().any(|name| self.get(name).is_some() || self.blocks_named(name).next().is_some())
    }

    /// The nested blocks of one type that exist or may exist.
    pub fn blocks_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a BlockValue> {
        self.blocks.iter().filter(move |block| block.name == name && block.existence != Existence::Absent)
    }

    /// Every argument, in nested blocks too.
    pub fn visit_arguments<'a>(&'a self, visit: &mut dyn FnMut(&'a Argument)) {
        self.arguments.iter().for_each(&mut *visit);
        self.blocks.iter().for_each(|block| block.body.visit_arguments(visit));
    }

    /// This body and then each one within it that the schema has, with how surely it exists if this one has `existence`.
    pub fn visit_with_schemas(
        &self,
        schema: &BlockSchema,
        existence: Existence,
        visit: &mut dyn FnMut(&BodyValue, &BlockSchema, Existence),
    ) {
        visit(self, schema, existence);
        for block in &self.blocks {
            if let Some((_, inner)) = inner_schema(schema, &block.name) {
                block.body.visit_with_schemas(&inner, existence.max(block.existence), visit);
            }
        }
    }

    /// The arguments and blocks as they are written, without those that are null. It needs no schema.
    pub fn written(&self) -> Value {
        let set = self.arguments.iter().filter(|argument| !argument.value.is_null());
        let arguments = set.map(|argument| Entry::new(argument.name().clone(), argument.value.clone()));
        let kinds: BTreeSet<&str> = self.blocks.iter().map(|block| block.name.as_str()).collect();
        let blocks = kinds.into_iter().map(|kind| {
            let bodies: Vec<Value> = self.blocks_named(kind).map(|block| block.body.written()).collect();
            let value = match self.blocks_named(kind).find(|block| block.existence == Existence::Possible) {
                Some(open) => Value::derived("dynamic", Type::Dynamic, bodies.iter().chain(&open.made_for)),
                None => Value::tuple(bodies),
            };
            Entry::new(kind, value)
        });
        Value::object(arguments.chain(blocks).collect())
    }

    /// The configuration as a provider gets it: what is unset is null, or has no blocks.
    pub fn to_value(&self, schema: &BlockSchema) -> Value {
        let attributes = schema.attributes.iter().map(|attribute| {
            let given = self.argument(&attribute.name).map(|argument| argument.value.clone());
            let as_blocks = || {
                self.blocks_named(&attribute.name).next().and(self.blocks_value(
                    schema,
                    &attribute.name,
                    &BodyValue::to_value,
                ))
            };
            Entry::new(
                attribute.name.clone(),
                given.or_else(as_blocks).unwrap_or_else(|| Value::null(attribute.value_type())),
            )
        });
        let blocks = schema.blocks.iter().filter_map(|nested| {
            Some(Entry::new(nested.name.clone(), self.blocks_value(schema, &nested.name, &BodyValue::to_value)?))
        });
        Value::object(attributes.chain(blocks).collect())
    }

    /// The nested blocks `name` as one value, each body turned into an object by `convert`.
    pub fn blocks_value(
        &self,
        schema: &BlockSchema,
        name: &str,
        convert: &dyn Fn(&BodyValue, &BlockSchema) -> Value,
    ) -> Option<Value> {
        let (nesting, inner) = inner_schema(schema, name)?;
        let whole_type = || schema.implied_type().field(name).map(|field| field.ty.clone()).unwrap_or_default();
        let element = inner.implied_type().clone();
        let mut objects: Vec<Value> = self.blocks_named(name).map(|block| convert(&block.body, &inner)).collect();
        if let Some(open) = self.blocks_named(name).find(|block| block.existence == Existence::Possible) {
            let causes: Vec<Value> = open.made_for.iter().cloned().collect();
            return Some(
                Value::decided_by(&causes, "dynamic", &objects, None)
                    .convert(&whole_type())
                    .unwrap_or_else(|_| Value::opaque(Type::Dynamic)),
            );
        }
        let labelled = |objects: Vec<Value>| {
            self.blocks_named(name)
                .zip(objects)
                .map(|(block, object)| Entry::new(block.label.clone().unwrap_or_default(), object))
                .collect()
        };
        Some(match nesting {
            Nesting::Single => objects.pop().unwrap_or(Value::null(element)),
            Nesting::Group => objects.pop().unwrap_or_else(|| {
                convert(&BodyValue { arguments: Vec::new(), blocks: Vec::new(), block: self.block.clone() }, &inner)
            }),
            Nesting::List if element.has_dynamic() => Value::tuple(objects),
            Nesting::List => Value::list(element, objects),
            Nesting::Set => Value::set(element, objects),
            Nesting::Map if element.has_dynamic() => Value::object(labelled(objects)),
            Nesting::Map => Value::map(element, labelled(objects)),
        })
    }
}
