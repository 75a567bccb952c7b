//! Where in a resource a value stands, which decides what may count as noise there.

use crate::schema::{AttributeSchema, BlockSchema, Nesting};
use crate::value::Type;

#[derive(Clone, Copy)]
pub enum Place<'s> {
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

impl<'s> Place<'s> {
    pub fn member(self, name: &str) -> (Place<'s>, Slot<'s>) {
        let own = Slot { is_own: true, ..Slot::default() };
        match self {
            Place::NoSchema => (Place::Free, own),
            Place::Body(block) | Place::Bodies(Nesting::Single | Nesting::Group, block) => {
                let attribute = block.attribute(name);
                let is_computed_block = block.block(name).is_some_and(|nested| {
                    matches!(nested.facts.when_unset, Some(crate::schema::Unset::KnownAfterApply))
                });
                match (block.inner(name), attribute) {
                    (Some((nesting, inner)), _) => {
                        (Place::Bodies(nesting, inner), Slot { is_own: true, attribute, is_computed_block })
                    }
                    (_, Some(declared)) => {
                        (Place::typed(&declared.ty), Slot { is_own: !declared.ty.is_dynamic(), attribute, ..own })
                    }
                    // Another version of the provider may have it.
                    _ => (Place::Free, own),
                }
            }
            Place::Bodies(_, block) => (Place::Body(block), Slot::default()),
            Place::Typed(ty) => match ty.field(name) {
                Some(field) => (Place::typed(&field.ty), Slot { is_own: !field.ty.is_dynamic(), ..own }),
                None => (self.element(), Slot::default()),
            },
            Place::Free => (Place::Free, Slot::default()),
        }
    }

    pub fn element(self) -> Place<'s> {
        match self {
            Place::Bodies(_, block) => Place::Body(block),
            Place::Typed(ty) => ty.element().map_or(Place::Free, Place::typed),
            _ => Place::Free,
        }
    }

    pub fn is_set(self) -> bool {
        matches!(self, Place::Bodies(Nesting::Set, _) | Place::Typed(Type::Set(_)))
    }

    fn typed(ty: &'s Type) -> Place<'s> {
        if ty.is_dynamic() { Place::Free } else { Place::Typed(ty) }
    }
}
