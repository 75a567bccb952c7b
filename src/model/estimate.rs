//! What references to a resource see in a check: only what holds whatever the state is.

use std::cell::Cell;
use std::sync::Arc;

use super::{BodyValue, Foreseen, ResourceConfig};
use crate::address::Mode;
use crate::config::header;
use crate::schema::limits::identifiers_of;
use crate::schema::{AttributeSchema, BlockSchema, Unset};
use crate::syntax::Span;
use crate::value::{Entry, KnownParts, Marks, Source, Term, Type, Unknown, UnknownKind, Value};

pub struct Estimate<'a> {
    pub resource: ResourceConfig<'a>,
    /// Where the unknown values come from.
    pub source: Arc<Source>,
    /// It is a data source that a first plan reads only at apply.
    pub is_deferred: bool,
    pub is_imported: bool,
    pub foreseen: &'a Foreseen,
}

impl Estimate<'_> {
    /// Configured values as they are written, and an unknown for everything else.
    pub fn value(&self) -> Value {
        let ResourceConfig { name, body, .. } = self.resource;
        let marks = if name.mode == Mode::Ephemeral { Marks::EPHEMERAL } else { Marks::empty() };
        let value = match self.resource.block_schema() {
            Some(schema) => self.object(body, schema, None, &Cell::new(0)).at(header(&body.block)),
            None => {
                let unknown = Unknown::from_source(&self.source, "", Type::Dynamic, UnknownKind::NotHere).not_null();
                let given = if self.is_deferred { Vec::new() } else { self.foreseen.without_a_schema() };
                Unknown { parts: KnownParts::Attributes(given.into()), ..unknown }.into()
            }
        };
        value.marked(marks)
    }

    /// `within` is the top-level block that a nested body is in. `bodies` counts those that came before.
    fn object(&self, body: &BodyValue, schema: &BlockSchema, within: Option<&str>, bodies: &Cell<usize>) -> Value {
        let position = bodies.replace(bodies.get() + 1);
        let unknown = |name: &str, ty: Type, kind: UnknownKind| {
            let unknown = Unknown::from_source(&self.source, within.unwrap_or(name), ty, kind);
            if within.is_none() {
                return unknown.into();
            }
            // Blocks of one name have nothing but their position to tell them apart.
            let term = unknown.term.map(|term| Term::of((term, name, position)));
            Value::from(Unknown { term, ..unknown.written_as(None) })
        };
        let blocks = |name: &str| {
            body.blocks_named(name).next()?;
            body.blocks_value(schema, name, &|inner, schema| self.object(inner, schema, within.or(Some(name)), bodies))
        };
        let foreseen = |name: &str| if within.is_none() { self.foreseen(name) } else { None };
        let attributes = schema.attributes.iter().map(|attribute| {
            let name = attribute.name.as_str();
            let given = if attribute.is_configurable() && !attribute.write_only { body.get(name) } else { None };
            let value = match given {
                // The provider fills in what the configuration leaves out or spells otherwise.
                Some(value) if attribute.nested.is_some() || attribute.facts.rewrite.is_some() && value.is_known() => {
                    unknown(name, attribute.value_type(), UnknownKind::NotHere).marked(value.marks)
                }
                // Whether it changes in every run is this resource's affair, and not its readers'.
                Some(value) if value.find_unknown(Unknown::is_impure).is_some() => {
                    unknown(name, value.ty(), UnknownKind::NotHere).marked(value.marks)
                }
                // Without an origin it takes that of the reference, which says whose identifier it is.
                Some(value) if within.is_none() && self.is_identifier(name) => value.clone().at(Span::NONE),
                Some(value) => value.clone(),
                None => match foreseen(name) {
                    Some(value) => value,
                    None if body.blocks_named(name).next().is_some() => {
                        unknown(name, attribute.value_type(), UnknownKind::NotHere)
                    }
                    None => unknown(name, attribute.value_type(), self.kind_when_unset(attribute, within.is_some())),
                },
            };
            Entry::new(
                attribute.name.clone(),
                value.marked(if attribute.sensitive { Marks::SENSITIVE } else { Marks::empty() }),
            )
        });
        let nested = schema.blocks.iter().map(|nested| {
            let value = blocks(&nested.name)
                .or_else(|| foreseen(&nested.name))
                .unwrap_or_else(|| unknown(&nested.name, nested.implied_type(), UnknownKind::NotHere));
            Entry::new(nested.name.clone(), value)
        });
        Value::object(attributes.chain(nested).collect())
    }

    fn is_identifier(&self, attribute: &str) -> bool {
        identifiers_of(self.resource.provider, &self.resource.name.qualified_type()).any(|(name, _)| name == attribute)
    }

    /// A result that is hidden here is not sensitive to Terraform, so no finding may rest on its marks.
    fn foreseen(&self, name: &str) -> Option<Value> {
        let value = self.foreseen.get(name)?;
        let is_hidden = value.deep_marks().intersects(Marks::SENSITIVE | Marks::EPHEMERAL);
        (!self.is_deferred && !is_hidden).then(|| value.or_from(&self.source, name))
    }

    fn kind_when_unset(&self, attribute: &AttributeSchema, is_nested: bool) -> UnknownKind {
        let facts = &attribute.facts;
        let pending = match (self.resource.name.mode, &facts.when_unset) {
            (Mode::Data, _) => self.is_deferred && attribute.computed,
            (Mode::Managed, _) if self.is_imported => false,
            (Mode::Managed, Some(Unset::KnownAfterApply)) => !self.resource.body.sets_any(&facts.unset_depends_on),
            // A provider may plan any other attribute ahead, so only a probe can tell.
            (Mode::Managed, None) => !is_nested && attribute.is_computed_id(),
            _ => false,
        };
        if pending { UnknownKind::AfterApply } else { UnknownKind::NotHere }
    }
}
