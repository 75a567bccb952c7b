//! Where in a resource a value stands, which decides what may count as noise there.

use crate::schema::{AttributeSchema, BlockSchema, Nesting};
use crate::value::Type;

#[derive(Clone, Copy)]
pub enum SchemaPlace<'s> {
    /// The top of a resource that has no schema here.
    NoSchema,
    /// The resource's own body, or that of one nested block.
    Body(&'s BlockSchema),
    /// All nested blocks of one type.
    Bodies(Nesting, &'s BlockSchema),
    /// An attribute, or a part of one, whose type the schema gives.
    Typed(&'s Type),
    /// Whatever reads it can tell null from empty, and one order from another.
    Free,
}

/// What the schema says about one name in an object.
#[derive(Clone, Copy, Default)]
pub struct Slot<'s> {
    /// The provider defines this name and its type, so it may take null and empty for the same. That is not so for
    /// a map's key, or for an attribute of any type, whose value it passes on as it is.
    pub is_defined_by_provider: bool,
    pub attribute: Option<&'s AttributeSchema>,
    /// It is a nested block that the provider fills in if none is written.
    pub is_computed_block: bool,
}

impl<'s> SchemaPlace<'s> {
    /// Steps to the attribute, the nested block or the map key `name`.
    pub fn member(self, name: &str) -> (SchemaPlace<'s>, Slot<'s>) {
        let own = Slot { is_defined_by_provider: true, ..Slot::default() };
        match self {
            SchemaPlace::NoSchema => (SchemaPlace::Free, own),
            SchemaPlace::Body(block) | SchemaPlace::Bodies(Nesting::Single | Nesting::Group, block) => {
                let attribute = block.attribute(name);
                let is_computed_block = block.block(name).is_some_and(|nested| {
                    matches!(nested.facts.when_unset, Some(crate::schema::Unset::KnownAfterApply))
                });
                match (block.inner(name), attribute) {
                    (Some((nesting, inner)), _) => (
                        SchemaPlace::Bodies(nesting, inner),
                        Slot { is_defined_by_provider: true, attribute, is_computed_block },
                    ),
                    (_, Some(declared)) => (
                        SchemaPlace::typed(&declared.ty),
                        Slot { is_defined_by_provider: !declared.ty.is_dynamic(), attribute, ..own },
                    ),
                    // Another version of the provider may have it.
                    _ => (SchemaPlace::Free, own),
                }
            }
            // The blocks are nested as a map, so `name` is the label of one.
            SchemaPlace::Bodies(_, block) => (SchemaPlace::Body(block), Slot::default()),
            SchemaPlace::Typed(ty) => match ty.field(name) {
                Some(field) => {
                    (SchemaPlace::typed(&field.ty), Slot { is_defined_by_provider: !field.ty.is_dynamic(), ..own })
                }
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
