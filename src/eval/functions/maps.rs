//! Functions of maps and objects.

use std::collections::BTreeMap;

use super::prelude::*;

pub(super) fn functions() -> Vec<Function> {
    let map = || any("map").unknown().marked();
    let lists_by_key = Type::map(Type::list(Type::String));
    vec![
        function(
            "lookup",
            "Gives the value at a key, or the default if the key is absent. A null value is not absent.",
        )
        .takes([map(), string("key").unknown().marked()])
        .takes_many(any("default").whatever().marked())
        .gives(Type::Dynamic, lookup)
        .or_null(),
        function("merge", "Combines maps or objects; where keys collide the last wins, whole, with no deep merge.")
            .takes_many(any("maps").whatever().marked())
            .gives(Type::Dynamic, merge),
        function("keys", "Lists the keys of a map in order.").takes([map()]).gives(Type::Dynamic, keys),
        function("values", "Lists the values of a map in the order of their keys.")
            .takes([map()])
            .gives(Type::Dynamic, values),
        function("zipmap", "Makes a map from a list of keys and a list of values.")
            .takes([parameter("keys", Type::list(Type::String)).unknown().marked(), any("values").unknown().marked()])
            .gives(Type::Dynamic, zipmap),
        function(
            "transpose",
            "Turns a map of lists of strings inside out: each string becomes a key that lists its keys.",
        )
        .takes([parameter("map", lists_by_key.clone())])
        .gives(lists_by_key, transpose),
    ]
}

fn lookup(call: &Call) -> Outcome {
    if call.arguments.len() > 3 {
        let message = format!("`lookup` takes 2 or 3 arguments (map, key, default), not {}", call.arguments.len());
        return Err(CallError::Arity(message));
    }
    let map = &call[0];
    let key = call[1].as_str();
    let mut default = call.arguments.get(2).cloned();
    let marks = map.marks | call[1].marks;
    let missing = || invalid(0, format!("it has no key {}, and no default is given", call.shown(1)));
    if !matches!(map.data, Data::Object(_)) {
        match map.ty() {
            Type::Map(element) => {
                let mismatch = |error| invalid(2, format!("the default must fit the map's elements: {error}"));
                default = default.map(|default| default.convert(&element)).transpose().map_err(mismatch)?;
                if !call[0].is_known() || key.is_none() {
                    return Ok(call.unknown_lookup((*element).clone()));
                }
            }
            ty @ Type::Object(_) => {
                let Some(key) = key else { return Ok(call.unknown(Type::Dynamic)) };
                let found = ty.field(key).map(|field| field.ty.clone()).or(default.map(|default| default.ty()));
                return Ok(call.unknown_lookup(found.ok_or_else(missing)?));
            }
            _ => return Err(call.wrong_type(0, "a map or an object")),
        }
    }
    let Some(key) = key else { return Ok(call.unknown(Type::Dynamic)) };
    Ok(map.get(key).cloned().or(default).ok_or_else(missing)?.marked(marks))
}

impl Call<'_> {
    /// A lookup needs its map and key, but perhaps not its default.
    fn unknown_lookup(&self, ty: Type) -> Value {
        let needed = Unknown::strict("lookup", ty, &self.arguments[..2]);
        Unknown { term: self.pending(Type::Dynamic).term, ..needed }.into()
    }
}

fn merge(call: &Call) -> Outcome {
    let mut has_untyped = false;
    for (index, argument) in call.arguments.iter().enumerate().filter(|(_, argument)| argument.entries().is_none()) {
        let ty = argument.ty();
        has_untyped |= ty.is_dynamic();
        // Terraform stops checking at an untyped argument, and then fails only on real content.
        let is_overlooked = has_untyped && (!call.all_known() || argument.is_null() || argument.length() == Some(0));
        if !ty.is_mapping() && !is_overlooked {
            return Err(call.wrong_type(index, "a map or an object"));
        }
    }
    let is_map = |argument: &Value| !matches!(argument.data, Data::Object(_)) && argument.ty().kind() == "map";
    let map_type = call.arguments.first().filter(|first| is_map(first)).map(Value::ty);
    let map_type = map_type.filter(|ty| call.arguments.iter().all(|other| is_map(other) && other.ty() == *ty));
    if !call.all_known() {
        return Ok(call.unknown(map_type.or_else(|| merged_object_type(&call.arguments)).unwrap_or_default()));
    }
    let present = call.arguments.iter().filter(|argument| !argument.is_null());
    let marks = present.clone().fold(Marks::empty(), |marks, argument| marks | argument.marks);
    let entries = present.filter_map(Value::entries).flatten().cloned().collect();
    Ok(match map_type.as_ref().and_then(Type::element) {
        Some(element) => Value::map(element.clone(), entries),
        None => Value::object(entries),
    }
    .marked(marks))
}

fn merged_object_type(arguments: &[Value]) -> Option<Type> {
    let mut fields = BTreeMap::new();
    for argument in arguments {
        let ty = argument.ty();
        match argument.entries() {
            Some(entries) => fields.extend(
                entries.iter().map(|entry| (entry.key.clone(), Field::inferred(entry.key.clone(), entry.value.ty()))),
            ),
            None if argument.is_null() && !ty.is_dynamic() => {}
            None if matches!(ty, Type::Object(_)) => {
                fields.extend(ty.fields().iter().map(|field| (field.name.clone(), field.clone())))
            }
            None => return None,
        }
    }
    Some(Type::object(fields.into_values()))
}

fn keys(call: &Call) -> Outcome {
    let known = || call[0].entries().unwrap_or_default().iter().map(Entry::key_value).collect();
    Ok(match &call[0].data {
        Data::Object(_) => Value::tuple(known()),
        Data::Map(_) => Value::list(Type::String, known()),
        _ => match call[0].ty() {
            Type::Object(fields) => {
                Value::tuple(fields.iter().map(|field| Value::string(field.name.clone())).collect())
            }
            Type::Map(_) => call.unknown(Type::list(Type::String)),
            _ => return Err(call.wrong_type(0, "a map or an object")),
        },
    }
    .marked(call[0].marks))
}

fn values(call: &Call) -> Outcome {
    let known = || call[0].children().cloned().collect();
    Ok(match &call[0].data {
        Data::Object(_) => Value::tuple(known()).marked(call[0].marks),
        Data::Map(_) => Value::list(call.element(0), known()).marked(call[0].marks),
        _ => match call[0].ty() {
            ty @ Type::Object(_) => call.unknown(Type::tuple(ty.children().cloned())),
            Type::Map(element) => call.unknown(Type::List(element)),
            _ => return Err(call.wrong_type(0, "a map or an object")),
        },
    })
}

fn zipmap(call: &Call) -> Outcome {
    let keys = call.items(0);
    let ty = call[1].ty();
    let count = match &ty {
        Type::Tuple(types) => Some(types.len()),
        Type::List(_) => call[1].length(),
        _ => return Err(call.wrong_type(1, "a list")),
    };
    let count = if call[0].is_wholly_known() { count } else { None };
    let Some(count) = count else {
        let unknown = call.unknown(ty.element().cloned().map_or(Type::Dynamic, Type::map));
        return Ok(if call.all_known() { unknown.marked(call.outer_marks()) } else { unknown });
    };
    if keys.len() != count {
        return Err(failed(format!("there are {} keys but {count} values", keys.len())));
    }
    let names: Option<Vec<_>> = keys.iter().map(Value::as_text).collect();
    let names = names.ok_or_else(|| invalid(0, "a key must not be null"))?;
    if !call[1].is_known() {
        let fields: BTreeMap<_, _> = names.into_iter().zip(ty.children()).collect();
        return Ok(
            call.unknown(Type::object(fields.into_iter().map(|(name, ty)| Field::inferred(name.clone(), ty.clone()))))
        );
    }
    let pairs = names.into_iter().zip(keys).zip(call.items(1));
    let entries =
        pairs.map(|((name, key), value)| Entry { key: name.clone(), key_origin: key.origin, value: value.clone() });
    let map = match ty.element() {
        Some(element) => Value::map(element.clone(), entries.collect()),
        None => Value::object(entries.collect()),
    };
    Ok(map.marked(call[0].deep_marks() | call[1].marks))
}

fn transpose(call: &Call) -> Outcome {
    if !call.all_wholly_known() {
        return Ok(call.unknown_result());
    }
    let mut keys_by_item: BTreeMap<_, Vec<Value>> = BTreeMap::new();
    for entry in call[0].entries().unwrap_or_default() {
        for item in entry.value.items().ok_or_else(|| invalid(0, "none of its lists may be null"))? {
            let item = item.as_text().ok_or_else(|| invalid(0, "its lists must not hold null"))?;
            keys_by_item.entry(item).or_default().push(entry.key_value());
        }
    }
    let entries =
        keys_by_item.into_iter().map(|(item, keys)| Entry::new(item.clone(), Value::list(Type::String, keys)));
    Ok(Value::map(Type::list(Type::String), entries.collect()))
}
