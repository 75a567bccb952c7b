//! What references to a resource see when no planner says: only what is sure.

use std::sync::Arc;

use super::{BodyValue, ResourceInstance};
use crate::address::Mode;
use crate::config::header;
use crate::schema::{AttributeSchema, BlockSchema, Unset};
use crate::value::{Entry, Marks, Source, Term, Type, Unknown, UnknownKind, Value};

impl ResourceInstance {
    /// Whether a data source is read only at apply, in a first plan.
    pub fn is_deferred(&self) -> bool {
        let mut pending = false;
        self.body
            .visit_arguments(&mut |argument| pending |= argument.value.find_unknown(Unknown::is_after_apply).is_some());
        self.name.mode == Mode::Data && (pending || !self.waits_for.is_empty())
    }

    /// Configured values as they are written, and an unknown for everything else.
    pub fn estimate(&self) -> Value {
        let source = Source::new(self.label.clone(), self.waits_because.unwrap_or(header(&self.body.block)));
        let marks = if self.name.mode == Mode::Ephemeral { Marks::EPHEMERAL } else { Marks::empty() };
        let Some(schema) = self.block_schema() else {
            return Value::from(Unknown::from_source(&source, "", Type::Dynamic, UnknownKind::NotHere).not_null())
                .marked(marks);
        };
        let estimate = Estimate { instance: self, source, deferred: self.is_deferred() };
        estimate.object(&self.body, schema, None).marked(marks).at(header(&self.body.block))
    }
}

struct Estimate<'a> {
    instance: &'a ResourceInstance,
    source: Arc<Source>,
    deferred: bool,
}

impl Estimate<'_> {
    /// `within` is the top-level block that a nested body is in.
    fn object(&self, body: &BodyValue, schema: &BlockSchema, within: Option<&str>) -> Value {
        let unknown = |name: &str, ty: Type, kind: UnknownKind| {
            let unknown = Unknown::from_source(&self.source, within.unwrap_or(name), ty, kind);
            // Blocks of one name have nothing but their place in memory to tell them apart.
            let term = within
                .map_or(unknown.term, |_| unknown.term.map(|term| Term::of((term, name, std::ptr::from_ref(body)))));
            Value::from(Unknown { term, ..unknown })
        };
        let blocks = |name: &str| {
            body.blocks_named(name).next()?;
            body.blocks_value(schema, name, &|inner, schema| self.object(inner, schema, within.or(Some(name))))
        };
        let offline = |name: &str| {
            self.instance.read_offline.iter().find(|entry| entry.key == name && within.is_none() && !self.deferred)
        };
        let attributes = schema.attributes.iter().map(|attribute| {
            let name = attribute.name.as_str();
            let given = body.get(name).filter(|_| attribute.is_configurable() && !attribute.write_only);
            let value = match given {
                // The provider fills in what the configuration leaves out or spells otherwise.
                Some(value) if attribute.nested.is_some() || attribute.facts.rewrite.is_some() && value.is_known() => {
                    unknown(name, attribute.value_type(), UnknownKind::NotHere).marked(value.marks)
                }
                // Whether it changes in every run is this resource's affair, and not its readers'.
                Some(value) if value.find_unknown(Unknown::is_impure).is_some() => {
                    unknown(name, value.ty(), UnknownKind::NotHere).marked(value.marks)
                }
                Some(value) => value.clone(),
                None => match offline(name) {
                    Some(entry) => entry.value.clone(),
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
                .unwrap_or_else(|| unknown(&nested.name, nested.implied_type(), UnknownKind::NotHere));
            Entry::new(nested.name.clone(), value)
        });
        Value::object(attributes.chain(nested).collect())
    }

    fn kind_when_unset(&self, attribute: &AttributeSchema, is_nested: bool) -> UnknownKind {
        let facts = &attribute.facts;
        let pending = match (self.instance.name.mode, &facts.when_unset) {
            (Mode::Data, _) => self.deferred && attribute.computed,
            (Mode::Managed, _) if self.instance.import.is_some() => false,
            (Mode::Managed, Some(Unset::KnownAfterApply)) => !self.instance.body.sets_any(&facts.unset_depends_on),
            // A provider may plan any other attribute ahead, so only a probe can tell.
            (Mode::Managed, None) => !is_nested && attribute.is_computed_id(),
            _ => false,
        };
        if pending { UnknownKind::AfterApply } else { UnknownKind::NotHere }
    }
}
