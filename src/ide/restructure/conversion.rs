//! Writes out what a variable's type does to a value, for when the variable is gone.

use crate::value::{Data, Field, Type, Unknown, UnknownKind, Value, key, step};

/// A known value as an expression of the very same type.
pub fn literal(value: &Value) -> String {
    let items = || value.children().map(literal).collect::<Vec<_>>().join(", ");
    let entries = || {
        let entries = value.entries().unwrap_or_default().iter();
        let lines: String = entries.map(|entry| format!("{} = {}\n", key(&entry.key), literal(&entry.value))).collect();
        if lines.is_empty() { "{}".to_owned() } else { format!("{{\n{lines}}}") }
    };
    match &value.data {
        Data::List(_) => format!("tolist([{}])", items()),
        Data::Set(_) => format!("toset([{}])", items()),
        Data::Tuple(_) => format!("[{}]", items()),
        Data::Map(_) => format!("tomap({})", entries()),
        Data::Object(_) => entries(),
        _ => value.without_marks().to_string(),
    }
}

/// `expression`, whose value is like `given`, as a variable of the type `to` takes it. It may be read several times.
pub fn converted(expression: &str, given: &Value, to: &Type) -> String {
    convert(expression, given, to, 0)
}

/// True if a variable of the type `to` takes any value like `given` as it is.
pub fn is_taken_as_it_is(given: &Value, to: &Type) -> bool {
    to.is_dynamic() || given.is_null() || given.ty() == *to && !has_defaults(to)
}

fn has_defaults(ty: &Type) -> bool {
    ty.fields().iter().any(|field| field.default.is_some()) || ty.children().any(has_defaults)
}

/// `depth` keeps the names of nested loops apart.
fn convert(expression: &str, given: &Value, to: &Type, depth: usize) -> String {
    if is_taken_as_it_is(given, to) {
        return expression.to_owned();
    }
    let unless_null = |text: String| {
        let may_be_null = given.as_unknown().is_some_and(|unknown| !unknown.not_null);
        if may_be_null { format!("({expression} == null ? null : {text})") } else { text }
    };
    let item = format!("item{}", "_".repeat(depth));
    let element = |to: &Type| convert(&item, &element_of(given), to, depth + 1);
    match to {
        Type::List(inner) | Type::Set(inner) if element(inner) != item => {
            unless_null(format!("to{}([for {item} in {expression} : {}])", to.kind(), element(inner)))
        }
        Type::Map(inner) if element(inner) != item => unless_null(format!(
            "tomap({{ for {item}_key, {item} in {expression} : {item}_key => {} }})",
            element(inner)
        )),
        Type::Object(fields) => {
            let line =
                |field: &Field| format!("{} = {}\n", key(&field.name), attribute(expression, given, field, depth));
            unless_null(format!("{{\n{}}}", fields.iter().map(line).collect::<String>()))
        }
        Type::Tuple(_) => expression.to_owned(),
        _ => format!("to{}({expression})", to.kind()),
    }
}

/// Stands for any element of a collection.
fn element_of(given: &Value) -> Value {
    let ty = given.ty();
    let first = ty.children().next().filter(|first| ty.children().all(|other| other == *first));
    let not_null = given.is_known() && given.children().all(|element| element.is_known() && !element.is_null());
    Unknown { not_null, ..Unknown::new(first.cloned().unwrap_or_default(), UnknownKind::NotHere, None) }.into()
}

fn attribute(object: &str, given: &Value, field: &Field, depth: usize) -> String {
    let default = field
        .default
        .as_deref()
        .map_or("null".to_owned(), |default| literal(&default.conform(&field.ty).unwrap_or_else(|_| default.clone())));
    let read = format!("{object}{}", step(&field.name));
    let declared = given.ty().field(&field.name).map(|own| Value::opaque(own.ty.clone()));
    let (read, value) = match given.get(&field.name).cloned().or(declared) {
        Some(value) if value.is_null() => return default,
        Some(value) => (read, value),
        None if matches!(given.ty(), Type::Object(_)) => return default,
        None if field.optional => (format!("try({read}, null)"), Value::opaque(Type::Dynamic)),
        None => (read, Value::opaque(Type::Dynamic)),
    };
    let text = convert(&read, &value, &field.ty, depth);
    if field.default.is_some() && !value.is_known() { format!("{read} == null ? {default} : {text}") } else { text }
}
