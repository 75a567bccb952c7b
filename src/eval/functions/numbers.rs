//! Functions of numbers.

mod double;

use std::cmp::Ordering;

use dashu_int::IBig;

use super::prelude::*;
use crate::value::NumberError;

const MAX_RANGE: usize = 1024;
const MAX_PARSED_DIGITS: usize = 10_000;

pub(super) fn functions() -> Vec<Function> {
    let of_number = |name, summary, body| function(name, summary).takes([number("number")]).gives(Type::Number, body);
    vec![
        of_number("abs", "Drops the sign of a number.", abs),
        of_number("ceil", "Rounds up to a whole number.", |call| round(call, Ordering::Greater)),
        of_number("floor", "Rounds down to a whole number.", |call| round(call, Ordering::Less)),
        of_number("signum", "Gives -1, 0 or 1 for the sign of a whole number.", |call| {
            Ok(Value::int(call.integer(0)?.signum()))
        }),
        function("max", "Gives the greatest of its arguments; spread a list with `...`.")
            .takes_many(number("numbers"))
            .gives(Type::Number, |call| extreme(call, Ordering::Greater)),
        function("min", "Gives the least of its arguments; spread a list with `...`.")
            .takes_many(number("numbers"))
            .gives(Type::Number, |call| extreme(call, Ordering::Less)),
        function("log", "Gives the logarithm of a number in a base.")
            .takes([number("number"), number("base")])
            .gives(Type::Number, |call| of_doubles(call, |number, base| double::ln(number) / double::ln(base))),
        function("pow", "Raises a number to a power.")
            .takes([number("number"), number("power")])
            .gives(Type::Number, |call| of_doubles(call, double::pow)),
        function("parseint", "Reads a string as a whole number in a base from 2 to 62.")
            .takes([any("text").unknown(), number("base").unknown()])
            .gives(Type::Number, parseint),
        function("sum", "Adds up a list or set of numbers, which must not be empty.")
            .takes([any("list")])
            .gives(Type::Number, sum),
        function("range", "Lists the numbers from a start (0) up to but not including a limit, by a step (1).")
            .takes_many(number("start_limit_step"))
            .gives(Type::list(Type::Number), range),
    ]
}

impl From<NumberError> for CallError {
    fn from(error: NumberError) -> CallError {
        if error == NumberError::PastLimit { CallError::PastLimit(error.to_string()) } else { failed(error) }
    }
}

fn abs(call: &Call) -> Outcome {
    let number = call.number(0);
    Ok(Value::number(if number.is_negative() { number.negated() } else { number }))
}

fn round(call: &Call, direction: Ordering) -> Outcome {
    let number = call.number(0);
    let Some(mut whole) = number.truncated() else { return Ok(Value::number(number)) };
    if number.compare(&Number::from_integer(whole.clone())) == direction {
        whole += direction as i8;
    }
    Ok(Value::number(Number::from_integer(whole).with_precision(number.precision())))
}

fn extreme(call: &Call, direction: Ordering) -> Outcome {
    let numbers = call.arguments.iter().filter_map(Value::as_number);
    let best = numbers.reduce(|best, next| if next.compare(best) == direction { next } else { best });
    Ok(Value::number(best.ok_or_else(|| failed("it needs at least one number"))?.clone()))
}

fn of_doubles(call: &Call, operation: fn(f64, f64) -> f64) -> Outcome {
    let double = |index| match call.number(index).to_f64() {
        double if double.is_infinite() && !call.number(index).is_infinite() => Err(invalid(index, "it is too large")),
        double => Ok(double),
    };
    Ok(Value::number(Number::from_f64(operation(double(0)?, double(1)?))?))
}

fn parseint(call: &Call) -> Outcome {
    if call[0].ty() != Type::String {
        return Err(call.wrong_type(0, "a string"));
    }
    if !call.all_known() {
        return Ok(call.unknown_result());
    }
    let base @ 2..=62 = call.integer(1)? else { return Err(invalid(1, "the base must be from 2 to 62")) };
    let text = call.text(0);
    if text.len() > MAX_PARSED_DIGITS {
        return Err(CallError::PastLimit(format!("the number is past the limit of {MAX_PARSED_DIGITS} digits")));
    }
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digit = |c: char| Some(i64::from(c.to_digit(36)?) + if base > 36 && c.is_ascii_uppercase() { 26 } else { 0 });
    let magnitude =
        digits.chars().try_fold(IBig::ZERO, |sum, c| Some(sum * base + digit(c).filter(|&digit| digit < base)?));
    let malformed = || invalid(0, format!("{} is not a whole number in base {}", call.shown(0), call.shown(1)));
    if digits.is_empty() {
        return Err(malformed());
    }
    let magnitude = magnitude.ok_or_else(malformed)?;
    Ok(Value::number(Number::from_integer(if text.starts_with('-') { -magnitude } else { magnitude })))
}

fn sum(call: &Call) -> Outcome {
    let items = call[0].items().ok_or_else(|| call.wrong_type(0, "a list or a set"))?;
    if !call.all_wholly_known() {
        return Ok(call.unknown_result());
    }
    let mut total: Option<Number> = None;
    for (position, item) in items.iter().enumerate() {
        let item = item.convert(&Type::Number).ok();
        let item = item.as_ref().and_then(Value::as_number);
        let item = item.ok_or_else(|| invalid(0, format!("element {position} is not a number")))?;
        total = Some(total.map_or(Ok(item.clone()), |total| total.plus(item))?);
    }
    total.map(Value::number).ok_or_else(|| invalid(0, "the list is empty"))
}

fn range(call: &Call) -> Outcome {
    let (mut next, limit) = match call.arguments.len() {
        1 => (Number::from(0).with_precision(53), call.number(0)),
        2 | 3 => (call.number(0), call.number(1)),
        given => {
            return Err(CallError::Arity(format!("`range` takes 1 to 3 arguments (start, limit, step), not {given}")));
        }
    };
    let towards_limit = || Number::from(if limit.compare(&next).is_lt() { -1 } else { 1 });
    let step = if call.arguments.len() == 3 { call.number(2) } else { towards_limit() };
    let before_limit = if step.is_negative() && !step.is_zero() { Ordering::Greater } else { Ordering::Less };
    if next.compare(&limit) == before_limit.reverse() {
        return Err(invalid(1, "the step leads away from the limit"));
    }
    let mut numbers = Vec::new();
    while next.compare(&limit) == before_limit && next != limit {
        if numbers.len() == MAX_RANGE {
            return Err(failed(format!("Terraform allows a range at most {MAX_RANGE} numbers")));
        }
        numbers.push(Value::number(next.clone()));
        next = next.plus(&step)?;
    }
    Ok(Value::list(Type::Number, numbers))
}
