//! OpenTofu's `assume…` functions, with which an author says what an unknown value will be like.

use super::prelude::*;

pub(super) fn functions() -> Vec<Function> {
    let value = |ty: Type| parameter("value", ty).whatever();
    let mut all = vec![
        function("assumeequal", "Gives the expected value, and fails once the actual one turns out to differ.")
            .takes([any("actual").whatever().marked(), any("expected").whatever().marked()])
            .gives(Type::Dynamic, equal),
        function("assumenotnull", "Gives the value, and promises that it is not null.")
            .takes([value(Type::Dynamic)])
            .gives(Type::Dynamic, not_null),
        function("assumestringprefix", "Gives the string, and promises what it starts with.")
            .takes([value(Type::String), string("prefix")])
            .gives(Type::String, prefixed),
    ];
    let collections = [
        (Type::list(Type::Dynamic), ["assumelistlength", "assumelistlengthmin", "assumelistlengthmax"]),
        (Type::set(Type::Dynamic), ["assumesetlength", "assumesetlengthmin", "assumesetlengthmax"]),
        (Type::map(Type::Dynamic), ["assumemaplength", "assumemaplengthmin", "assumemaplengthmax"]),
    ];
    for (ty, [both, min, max]) in collections {
        all.extend([
            function(both, "Gives the collection, and promises that its length is within these bounds.")
                .takes([value(ty.clone()), number("min_length"), number("max_length")])
                .gives(ty.clone(), |call| with_length(call, call.integer(1)?, call.integer(2)?)),
            function(min, "Gives the collection, and promises that it has at least so many elements.")
                .takes([value(ty.clone()), number("min_length")])
                .gives(ty.clone(), |call| with_length(call, call.integer(1)?, i64::MAX)),
            function(max, "Gives the collection, and promises that it has at most so many elements.")
                .takes([value(ty.clone()), number("max_length")])
                .gives(ty, |call| with_length(call, 0, call.integer(1)?)),
        ]);
    }
    all.into_iter().map(|function| function.or_null().in_opentofu()).collect()
}

fn broken() -> Outcome {
    Err(invalid(0, "the assumption does not hold"))
}

fn equal(call: &Call) -> Outcome {
    let actual = call[0].convert(&call[1].ty()).map_err(|error| invalid(0, call.unless_secret(error)))?;
    if actual.equals(&call[1]) == Some(false) { broken() } else { Ok(call[1].clone()) }
}

fn not_null(call: &Call) -> Outcome {
    match call[0].as_unknown() {
        Some(unknown) => Ok(unknown.clone().not_null().into()),
        None if call[0].is_null() => broken(),
        None => Ok(call[0].clone()),
    }
}

fn prefixed(call: &Call) -> Outcome {
    let prefix = call.text(1);
    match &call[0].data {
        Data::Unknown(unknown) if unknown.prefix.len() < prefix.len() => {
            Ok(Unknown { prefix: prefix.into(), ..Unknown::clone(unknown) }.into())
        }
        Data::String(text) if !text.starts_with(prefix) => broken(),
        _ => Ok(call[0].clone()),
    }
}

fn with_length(call: &Call, least: i64, most: i64) -> Outcome {
    match (call[0].length(), call[0].as_unknown()) {
        (Some(length), _) if !(least..=most).contains(&(length as i64)) => broken(),
        // Unknowns here have no bounds on their length, so OpenTofu's plan may know more than tfsight.
        (_, Some(unknown)) => Ok(Unknown { kind: crate::value::UnknownKind::NotHere, ..unknown.clone() }.into()),
        _ => Ok(call[0].clone()),
    }
}
