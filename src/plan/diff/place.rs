//! Where in a resource a value stands, which decides what may count as noise there.

use crate::schema::{AttributeSchema, BlockSchema, Nesting};
use crate::value::Type;

#[derive(Clone, Copy)]
pub enum SchemaPlace<'s> {
    /// The top of a resource that has no schema here.
    NoSchema,
    Body(&'s BlockSchema),
    Bodies(Nesting, &'s BlockSchema),
    Typed(&'s Type),
    /// Whatever reads it can tell null from empty, and one order from another.
    Free,
}

/// A name in a body or a typed object: one of the provider's own attributes.
#[derive(Clone, Copy, Default)]
pub struct Slot<'s> {
    pub is_own: bool,
    pub attribute: Option<&'s AttributeSchema>,
    pub is_computed_block: bool,
}

impl<'s> SchemaPlace<'s> {
    pub fn member(self, name: &str) -> (SchemaPlace<'s>, Slot<'s>) {
        let own = Slot { is_own: true, ..Slot::default() };
        match self {
            SchemaPlace::NoSchema => (SchemaPlace::Free, own),
            SchemaPlace::Body(block) | SchemaPlace::Bodies(Nesting::Single | Nesting::Group, block) => {
                let attribute = block.attribute(name);
                let is_computed_block = block.block(name).is_some_and(|nested| {
                    matches!(nested.facts.when_unset, Some(crate::schema::Unset::KnownAfterApply))
                });
                match (block.inner(name), attribute) {
                    (Some((nesting, inner)), _) => {
                        (SchemaPlace::Bodies(nesting, inner), Slot { is_own: true, attribute, is_computed_block })
                    }
                    (_, Some(declared)) => {
                        (SchemaPlace::typed(&declared.ty), Slot { is_own: !declared.ty.is_dynamic(), attribute, ..own })
                    }
                    // Another version of the provider may have it.
                    _ => (SchemaPlace::Free, own),
                }
            }
            SchemaPlace::Bodies(_, block) => (SchemaPlace::Body(block), Slot::default()),
            SchemaPlace::Typed(ty) => match ty.field(name) {
                Some(field) => (SchemaPlace::typed(&field.ty), Slot { is_own: !field.ty.is_dynamic(), ..own }),
                None => (self.element(), Slot::default()),
            },
            SchemaPlace::Free => (SchemaPlace::Free, Slot::default()),
        }
    }

    pub fn element(self) -> SchemaPlace<'s> {
        match self {
            SchemaPlace::Bodies(_, block) => SchemaPlace::Body(block),
            SchemaPlace::Typed(ty) => ty.element().map_or(SchemaPlace::Free, SchemaPlace::typed),
            _ => SchemaPlace::Free,
        }
    }

    pub fn is_set(self) -> bool {
        matches!(self, SchemaPlace::Bodies(Nesting::Set, _) | SchemaPlace::Typed(Type::Set(_)))
    }

    fn typed(ty: &'s Type) -> SchemaPlace<'s> {
        if ty.is_dynamic() { SchemaPlace::Free } else { SchemaPlace::Typed(ty) }
    }
}
