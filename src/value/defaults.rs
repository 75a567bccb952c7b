//! The defaults of `optional(type, default)`, which are filled in before conversion.

use super::{Entry, Type, Value};

impl Value {
    /// Collections that change become tuples and objects, for conversion to settle their type.
    pub(super) fn with_defaults(&self, constraint: &Type) -> Value {
        if self.items().is_none() && self.entries().is_none() || !has_defaults(constraint) {
            return self.clone();
        }
        let filled = match (constraint, self.items(), self.entries()) {
            (Type::List(element) | Type::Set(element), Some(items), _) if self.length().is_some() => {
                Value::tuple(items.iter().map(|item| item.with_defaults(element)).collect())
            }
            (Type::Tuple(types), Some(items), _) if types.len() == items.len() => {
                Value::tuple(items.iter().zip(types.iter()).map(|(item, ty)| item.with_defaults(ty)).collect())
            }
            (Type::Map(element), _, Some(entries)) => Value::object(
                entries.iter().map(|entry| entry.with_value(entry.value.with_defaults(element))).collect(),
            ),
            (Type::Object(fields), _, Some(entries)) => {
                let mut entries = entries.to_vec();
                for field in fields.iter() {
                    let given = self.entry(&field.name);
                    let value = match (given.map(|entry| &entry.value), &field.default) {
                        (Some(value), _) if !value.is_null() => value,
                        (_, Some(default)) => default,
                        _ => continue,
                    };
                    let value = value.with_defaults(&field.ty);
                    entries.push(given.map_or_else(
                        || Entry::new(field.name.clone(), value.clone()),
                        |entry| entry.with_value(value.clone()),
                    ));
                }
                Value::object(entries)
            }
            _ => return self.clone(),
        };
        self.with_data(filled.data)
    }
}

fn has_defaults(ty: &Type) -> bool {
    ty.fields().iter().any(|field| field.default.is_some()) || ty.children().any(has_defaults)
}
