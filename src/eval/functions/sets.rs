//! Functions of sets.

use rustc_hash::FxHashSet;

use super::prelude::*;

pub(super) fn functions() -> Vec<Function> {
    let any_set = || Type::set(Type::Dynamic);
    let set = |name| parameter(name, any_set()).untyped();
    vec![
        function("setunion", "Gives the elements that are in any of the sets.")
            .takes([set("first")])
            .takes_many(set("others"))
            .gives(any_set(), setunion),
        function("setintersection", "Gives the elements that are in all of the sets.")
            .takes([set("first")])
            .takes_many(set("others"))
            .gives(any_set(), |call| filter_first(call, true)),
        function("setsubtract", "Gives the elements of the first set that are not in the second.")
            .takes([set("first"), set("second")])
            .gives(any_set(), |call| filter_first(call, false)),
        function("setproduct", "Gives every combination of one element from each list or set.")
            .takes_many(any("sets").unknown().marked())
            .gives(Type::Dynamic, setproduct),
    ]
}

fn common_element(call: &Call) -> Result<Type, CallError> {
    let says_something = |&index: &usize| call[index].length() != Some(0) || !call.element(index).is_dynamic();
    let types: Vec<Type> = (0..call.arguments.len()).filter(says_something).map(|index| call.element(index)).collect();
    if types.is_empty() {
        return Ok(Type::Dynamic);
    }
    call.common_type(&types).ok_or_else(|| failed("the sets' elements must have one type"))
}

fn converted(call: &Call, element: &Type) -> Result<Vec<Value>, CallError> {
    let ty = Type::set(element.clone());
    let convert =
        |(index, set): (usize, &Value)| set.convert(&ty).map_err(|error| invalid(index, call.unless_secret(error)));
    call.arguments.iter().enumerate().map(convert).collect()
}

fn setunion(call: &Call) -> Outcome {
    let element = common_element(call)?;
    if !call.all_known() || call.arguments.iter().any(Value::has_untyped_gap) {
        return Ok(call.unknown(Type::set(element)));
    }
    let items = converted(call, &element)?.iter().flat_map(Value::children).cloned().collect();
    Ok(Value::set(element, items))
}

/// The elements of the first set that each other set has, or that none has.
fn filter_first(call: &Call, in_others: bool) -> Outcome {
    let element = common_element(call)?;
    if !call.all_wholly_known() {
        return Ok(call.unknown(Type::set(element)));
    }
    let sets = converted(call, &element)?;
    let others: Vec<FxHashSet<_>> = sets[1..].iter().map(|set| set.children().map(Value::term).collect()).collect();
    let kept = sets[0].children().filter(|item| others.iter().all(|other| other.contains(&item.term()) == in_others));
    Ok(Value::set(element, kept.cloned().collect()))
}

fn setproduct(call: &Call) -> Outcome {
    if call.arguments.len() < 2 {
        return Err(CallError::Arity("`setproduct` takes at least 2 arguments".into()));
    }
    let types = (0..call.arguments.len()).map(|index| factor_type(call, index)).collect::<Result<Vec<_>, _>>()?;
    let combination = Type::tuple(types.iter().cloned());
    let is_list = call.arguments.iter().all(|factor| !matches!(factor.ty(), Type::Set(_)));
    let lengths: Option<Vec<usize>> = call.arguments.iter().map(Value::length).collect();
    let Some(lengths) = lengths else {
        let ty = if is_list { Type::list(combination) } else { Type::set(combination) };
        return Ok(call.unknown(ty).marked(call.outer_marks()));
    };
    let count = lengths.iter().fold(1, |count: usize, &length| count.saturating_mul(length));
    let average_bytes = call.arguments.iter().zip(&lengths).map(|(factor, length)| factor.bytes() / length.max(&1));
    within_size_limit(count.saturating_mul(average_bytes.sum::<usize>() + size_of::<Value>()))?;
    let mut rows = if count == 0 { Vec::new() } else { vec![Vec::new()] };
    if count > 0 {
        for (index, ty) in types.iter().enumerate() {
            let items: Result<Vec<_>, _> = call.items(index).iter().map(|item| item.convert(ty)).collect();
            let items = items.map_err(|error| invalid(index, call.unless_secret(error)))?;
            let extended =
                |row: Vec<Value>| items.iter().map(move |item| [&row[..], std::slice::from_ref(item)].concat());
            rows = rows.into_iter().flat_map(extended).collect();
        }
    }
    let rows = rows.into_iter().map(Value::tuple).collect();
    Ok(if is_list { Value::list(combination, rows) } else { Value::set(combination, rows) }.marked(call.outer_marks()))
}

fn factor_type(call: &Call, index: usize) -> Result<Type, CallError> {
    match call[index].ty() {
        Type::Tuple(types) if types.is_empty() => Ok(Type::Dynamic),
        Type::Tuple(types) => call.common_type(&types).ok_or_else(|| invalid(index, "its elements must have one type")),
        Type::List(_) | Type::Set(_) => Ok(call.element(index)),
        _ => Err(call.wrong_type(index, "a list or a set")),
    }
}
