//! Functions that change a value's type or marks, and the signatures of the evaluator's own forms.

use super::prelude::*;

pub(super) fn functions() -> Vec<Function> {
    let value = || any("value").whatever().marked();
    let to = |name, summary, ty| function(name, summary).takes([value()]).gives(ty, convert).or_null();
    vec![
        to("tobool", "Converts \"true\" or \"false\" to a bool.", Type::Bool),
        to("tonumber", "Converts a string of digits to a number.", Type::Number),
        to("tostring", "Converts a number or a bool to a string.", Type::String),
        to("tolist", "Converts to a list, whose elements all take one type.", Type::list(Type::Dynamic)),
        to("toset", "Converts to a set, which drops duplicates and forgets the order.", Type::set(Type::Dynamic)),
        to("tomap", "Converts to a map, whose values all take one type.", Type::map(Type::Dynamic)),
        function("sensitive", "Marks a value so that plans and logs hide it.")
            .takes([value()])
            .gives(Type::Dynamic, |call| Ok(call[0].clone().marked(Marks::SENSITIVE))),
        function("nonsensitive", "Takes the sensitive mark off a value, but not off what it holds.")
            .takes([value()])
            .gives(Type::Dynamic, |call| Ok(Value { marks: call[0].marks - Marks::SENSITIVE, ..call[0].clone() })),
        function("issensitive", "Tells whether a value as a whole is marked sensitive.")
            .takes([value()])
            .gives(Type::Bool, issensitive),
        function("ephemeralasnull", "Replaces each ephemeral part of a value by null.")
            .takes([value()])
            .gives(Type::Dynamic, |call| Ok(without_ephemeral(&call[0]))),
        function("try", "Gives the first argument that evaluates without an error.")
            .takes_many(any("expressions").whatever()),
        function("can", "Tells whether an expression evaluates without an error.")
            .takes([any("expression").whatever()])
            .gives_unknown(Type::Bool),
        function("convert", "Converts a value to a type, written as for a variable.").takes([value(), any("type")]),
        function("templatefile", "Renders a template file with the given variables.")
            .takes([string("path"), any("vars")]),
        function(
            "templatestring",
            "Renders a template held in a variable, local or attribute with the given variables.",
        )
        .takes([string("template"), any("vars")])
        .gives_unknown(Type::String),
    ]
}

fn convert(call: &Call) -> Outcome {
    call[0].convert(call.returns()).map_err(|error| invalid(0, error))
}

fn issensitive(call: &Call) -> Outcome {
    let is_marked = call[0].marks.contains(Marks::SENSITIVE);
    Ok(if is_marked || call[0].is_known() { Value::bool(is_marked) } else { call.unknown_result() })
}

fn without_ephemeral(value: &Value) -> Value {
    if !value.deep_marks().contains(Marks::EPHEMERAL) {
        value.clone()
    } else if value.marks.contains(Marks::EPHEMERAL) {
        Value::null(value.ty()).marked(value.marks - Marks::EPHEMERAL)
    } else {
        value.map_children(without_ephemeral)
    }
}
