//! The arguments and nested blocks of a provider's block, with `dynamic` blocks expanded.

use std::borrow::Cow;
use std::sync::Arc;

use smol_str::SmolStr;

use super::frame::Frame;
use super::repetition::{RepetitionData, iterator};
use super::{Existence, ExpansionError, RunErrorKind};
use crate::config::language::{self, BlockSpec};
use crate::config::{header, iterator_name, json_blocks};
use crate::eval::{Basis, Event, Scope, placeholder_element};
use crate::schema::{AttributeSchema, BlockSchema, Nesting};
use crate::syntax::{Attribute, Block, Body, Span};
use crate::value::{Entry, Marks, Type, Value};

#[derive(Clone)]
pub struct BodyValue {
    /// For a dynamic block, its `content`.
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
    /// Given that the parent exists.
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

    /// Those that exist or may exist.
    pub fn blocks_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a BlockValue> {
        self.blocks.iter().filter(move |block| block.name == name && block.existence != Existence::Absent)
    }

    /// Every argument, in nested blocks too.
    pub fn visit_arguments<'a>(&'a self, visit: &mut dyn FnMut(&'a Argument)) {
        self.arguments.iter().for_each(&mut *visit);
        self.blocks.iter().for_each(|block| block.body.visit_arguments(visit));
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

/// A body's schema, if there is one, and how far it can be trusted.
#[derive(Clone, Copy, Default)]
pub(super) struct BodySchema<'s> {
    pub schema: Option<&'s BlockSchema>,
    pub basis: Basis,
}

impl Frame<'_> {
    /// Leaves out what `spec` says is the language's own.
    pub fn body(&mut self, block: &Arc<Block>, spec: &BlockSpec, shape: BodySchema) -> BodyValue {
        let mut value = BodyValue { block: block.clone(), arguments: Vec::new(), blocks: Vec::new() };
        self.fill(&mut value, &block.body, spec, shape);
        value
    }

    fn fill(&mut self, value: &mut BodyValue, body: &Body, spec: &BlockSpec, shape: BodySchema) {
        for attribute in body.attributes.iter().filter(|attribute| spec.argument(&attribute.name.text).is_none()) {
            match shape.schema.filter(|_| body.json).and_then(|schema| schema.block(&attribute.name.text)) {
                Some(nested) => {
                    for block in json_blocks(attribute, usize::from(nested.nesting == Nesting::Map)) {
                        value.blocks.push(self.nested(&block, &block, None, shape));
                    }
                }
                None => value.arguments.push(self.argument(attribute, shape)),
            }
        }
        for block in &body.blocks {
            match block.kind.text.as_str() {
                "dynamic" => self.dynamic(block, shape, &mut value.blocks),
                "_" => self.fill(value, &block.body, &language::NESTED, shape),
                kind if spec.block(kind).is_none() => value.blocks.push(self.nested(block, block, None, shape)),
                _ => {}
            }
        }
    }

    fn argument(&mut self, attribute: &Arc<Attribute>, shape: BodySchema) -> Argument {
        let (mut value, basis) = self.evaluate(&attribute.value);
        if let Some(schema) = shape.schema.and_then(|schema| schema.attribute(&attribute.name.text)) {
            let marks = if schema.sensitive { Marks::SENSITIVE } else { Marks::empty() };
            let given = value.marked(marks);
            value = self.conform(&given, &schema.ty, attribute.value.span).0.unwrap_or_else(|error| {
                let kind = RunErrorKind::Argument { name: schema.name.clone(), error };
                self.report(attribute.value.span, basis | shape.basis, kind);
                match (&schema.ty, given.entries()) {
                    // The keys of a map are still good, and a template needs only those to be checked.
                    (Type::Map(element), Some(_)) => given.map_children(|_| Value::opaque(Type::clone(element))),
                    _ => Value::opaque(schema.value_type()).marked(marks),
                }
            });
        }
        Argument { attribute: attribute.clone(), value, basis }
    }

    /// `written` is the block itself, or the `dynamic` block around its `content`.
    fn nested(
        &mut self,
        written: &Block,
        content: &Arc<Block>,
        made_for: Option<Value>,
        shape: BodySchema,
    ) -> BlockValue {
        let is_dynamic = made_for.is_some();
        let name = written.labels.first().filter(|_| is_dynamic).unwrap_or(&written.kind).text.clone();
        let label = match written.body.attribute("labels").filter(|_| is_dynamic) {
            Some(labels) => self.evaluate(&labels.value).0.children().next().and_then(|label| label.as_text().cloned()),
            None => content.labels.first().map(|label| label.text.clone()),
        };
        let inner = shape.schema.and_then(|schema| inner_schema(schema, &name));
        let shape = BodySchema { schema: inner.as_ref().map(|(_, inner)| inner.as_ref()), ..shape };
        let body = self.body(content, &language::NESTED, shape);
        BlockValue { name, label, header: header(written), body, existence: Existence::Certain, made_for }
    }

    fn dynamic(&mut self, block: &Block, shape: BodySchema, out: &mut Vec<BlockValue>) {
        let Some(for_each) = block.body.attribute("for_each") else {
            return;
        };
        let (mut collection, basis) = self.evaluate(&for_each.value);
        if !collection.may_be_iterated() {
            let kind = if collection.is_null() {
                ExpansionError::Null
            } else {
                ExpansionError::Unfit("a list, a set or a map")
            };
            self.report(
                for_each.value.span,
                basis,
                RunErrorKind::Repetition { attribute: for_each.clone(), value: collection, kind },
            );
            collection = Value::opaque(Type::Dynamic);
        }
        self.scope.observe(Event::Iterated(&collection));
        let Some(content) = block.body.blocks_named("content").next() else {
            return;
        };
        let name = iterator_name(block);
        let mut make = |frame: &mut Self, (key, element): (Value, Value), basis: Basis, existence: Existence| {
            let made_for = if existence == Existence::Certain { element.clone() } else { collection.clone() };
            let binding = iterator(name.clone(), key.marked(collection.marks), element.marked(collection.marks), basis);
            let repeat = RepetitionData { key: None, binding: Some(binding), existence };
            let outer = frame.in_placeholder_block;
            frame.in_placeholder_block |= existence != Existence::Certain;
            out.push(BlockValue {
                existence,
                ..frame.repeating(&repeat, |frame| frame.nested(block, content, Some(made_for), shape))
            });
            frame.in_placeholder_block = outer;
        };
        let count = collection.length();
        if count.is_none() || count == Some(0) && self.checks_absent() {
            let (key, (element, _)) = placeholder_element(&collection, self.evaluator.bindings.len());
            let existence = if count.is_none() { Existence::Possible } else { Existence::Absent };
            return make(self, (key, element), basis | Basis::PLACEHOLDER, existence);
        }
        for (index, element) in collection.children().enumerate() {
            let key = collection.key_at(index);
            if !self.spend(DYNAMIC_BLOCK_STEPS, for_each.value.span) {
                return make(self, (key, element.clone()), basis, Existence::Possible);
            }
            make(self, (key, element.clone()), basis, Existence::Certain);
        }
    }
}

/// What a generated block counts against the run's steps, as it stays in memory.
const DYNAMIC_BLOCK_STEPS: usize = 100;
