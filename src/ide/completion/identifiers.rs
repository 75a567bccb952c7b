//! References to the kind of identifier that an argument takes.

use super::{Item, ItemKind, Rank};
use crate::config::{Repetition, Resource};
use crate::ide::Cursor;
use crate::ide::destinations::Destinations;
use crate::ide::expected::Expected;
use crate::schema::limits::{Identifier, identifiers_of};
use crate::value::Type;

/// A whole reference for each of the module's resources that has what is asked for.
pub(super) fn fitting(cursor: &Cursor, expected: &Expected, destinations: &Destinations) -> Vec<Item> {
    if !destinations.limits().iter().any(|limit| limit.is_about_text()) {
        return Vec::new();
    }
    let others = cursor.module.resources.values().filter(|resource| !cursor.is_on(resource.block.span));
    others.filter_map(|resource| reference_to(cursor, resource, &expected.ty, destinations)).collect()
}

fn reference_to(cursor: &Cursor, resource: &Resource, expected: &Type, destinations: &Destinations) -> Option<Item> {
    let qualified_type = resource.name.qualified_type();
    let all = identifiers_of(&cursor.module.provider_source(&resource.provider.name), &qualified_type);
    let taken = all.filter(|(_, identifier)| destinations.take(identifier) == Some(true));
    let in_this_version = taken.filter(|(attribute, _)| cursor.identifier(&qualified_type, attribute).is_some());
    let (attribute, identifier) =
        in_this_version.min_by_key(|(attribute, identifier)| identifier.rank_of(attribute))?;
    let name = &resource.name;
    let label = match (&resource.repetition, expected.is_sequence()) {
        (Repetition::Count(_), true) => format!("{name}[*].{attribute}"),
        (Repetition::Count(_), false) => format!("{name}[0].{attribute}"),
        (Repetition::ForEach(_), true) => format!("values({name})[*].{attribute}"),
        (Repetition::ForEach(_), false) => return None,
        (_, true) => format!("[{name}.{attribute}]"),
        (_, false) => format!("{name}.{attribute}"),
    };
    Some(Item::new(label, ItemKind::Resource).identifying(identifier, destinations))
}

impl Item {
    /// Names its kind, and ranks it by whether that is the one that is asked for.
    pub(super) fn identifying(self, identifier: &Identifier, destinations: &Destinations) -> Item {
        let rank = match destinations.take(identifier) {
            Some(true) => Rank::Required,
            Some(false) => Rank::Unlikely,
            None => self.rank,
        };
        Item { detail: identifier.to_string(), rank, ..self }
    }
}
