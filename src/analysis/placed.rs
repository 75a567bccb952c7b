//! The bodies that a path of block names leads to in an instance.

use std::borrow::Cow;

use super::ResourceInstance;
use crate::config::header;
use crate::model::{Argument, BlockValue, BodyValue, Existence, inner_schema};
use crate::schema::BlockSchema;
use crate::syntax::Span;
use crate::value::{Entry, Value};

pub struct PlacedBody<'a> {
    pub body: &'a BodyValue,
    schema: Cow<'a, BlockSchema>,
    pub header: Span,
    /// This assumes that the instance itself exists.
    pub existence: Existence,
    /// The element of the nearest `dynamic` block around it.
    pub made_for: Option<&'a Value>,
}

impl<'a> PlacedBody<'a> {
    /// With null for what is unset.
    pub fn value(&self) -> Value {
        self.body.to_value(&self.schema)
    }

    fn inner(&self, name: &str) -> Vec<PlacedBody<'a>> {
        let schema = match &self.schema {
            Cow::Borrowed(schema) => inner_schema(schema, name).map(|(_, inner)| inner),
            Cow::Owned(schema) => inner_schema(schema, name).map(|(_, inner)| Cow::Owned(inner.into_owned())),
        };
        let blocks = self.body.blocks.iter().filter(|block| block.name == name);
        let place = |block: &'a BlockValue| {
            let existence = self.existence.max(block.existence);
            let made_for = block.made_for.as_ref().or(self.made_for);
            Some(PlacedBody { body: &block.body, schema: schema.clone()?, header: block.header, existence, made_for })
        };
        blocks.filter_map(place).collect()
    }
}

impl ResourceInstance {
    /// Its arguments as an object. With a schema, that has its nested blocks too.
    pub fn arguments(&self) -> Value {
        let Some(schema) = self.block_schema() else {
            let entry = |argument: &Argument| Entry::new(argument.name().clone(), argument.value.clone());
            return Value::object(self.body.arguments.iter().map(entry).collect());
        };
        self.body.to_value(schema)
    }

    /// Its own body and each nested one that surely exists, with their schemas. None without a schema.
    pub fn certain_bodies(&self) -> Vec<(&BodyValue, &BlockSchema)> {
        let mut bodies: Vec<_> = self.block_schema().map(|schema| (&self.body, schema)).into_iter().collect();
        let mut next = 0;
        while let Some(&(body, schema)) = bodies.get(next) {
            let certain = body.blocks.iter().filter(|block| block.existence == Existence::Certain);
            bodies.extend(certain.filter_map(|block| Some((&block.body, &schema.block(&block.name)?.block))));
            next += 1;
        }
        bodies
    }

    /// `path` is like `rule.filter`, or empty for the instance's own body. None without a schema.
    pub fn bodies_at(&self, path: &str) -> Vec<PlacedBody<'_>> {
        let own = |schema| PlacedBody {
            body: &self.body,
            schema: Cow::Borrowed(schema),
            header: header(&self.body.block),
            existence: Existence::Certain,
            made_for: None,
        };
        let names = path.split('.').filter(|name| !name.is_empty());
        names.fold(self.block_schema().map(own).into_iter().collect(), |bodies: Vec<PlacedBody>, name| {
            bodies.iter().flat_map(|body| body.inner(name)).collect()
        })
    }
}
