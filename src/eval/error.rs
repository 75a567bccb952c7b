//! What can go wrong in an expression. Most errors are absorbed by `try`, so a problem holds
//! its values and is put into words only when it is reported.

use std::fmt;

use smol_str::SmolStr;

use super::Basis;
use super::functions::{CallError, FileError};
use crate::syntax::Span;
use crate::value::{ConversionError, Type, Value};

#[derive(Clone, Debug)]
pub struct EvalError {
    pub span: Span,
    pub kind: EvalErrorKind,
    pub basis: Basis,
    /// The call that renders the template in which this happened.
    pub rendered_by: Option<Span>,
}

#[derive(Clone, Debug)]
pub enum EvalErrorKind {
    Undeclared(String),
    /// An attribute or element that `on` does not have; `base` is the expression that gave `on`.
    Access {
        base: Span,
        on: Value,
        key: Value,
    },
    NotIterable(Value),
    /// `elements` are the two that gave the key.
    DuplicateKey {
        key: Value,
        elements: [Span; 2],
    },
    AmbiguousKey,
    Null {
        role: &'static str,
        value: Value,
    },
    WrongType {
        role: &'static str,
        error: ConversionError,
    },
    Interpolation(Value),
    Branches([Value; 2]),
    UnknownFunction(SmolStr),
    Call {
        name: SmolStr,
        error: CallError,
        arguments: Vec<Value>,
    },
    TemplateVariable {
        name: SmolStr,
        given: Value,
    },
    TemplateSyntax(String),
    PastLimit(String),
    Other(String),
}

impl EvalErrorKind {
    /// The value at fault, whose origin is often the place to mend.
    pub fn value_at_fault(&self) -> Option<&Value> {
        match self {
            EvalErrorKind::Access { on, key, .. }
                if on.is_null() || on.length() == Some(0) || !key.origin.is_in_a_file() =>
            {
                Some(on)
            }
            EvalErrorKind::Access { key: value, .. }
            | EvalErrorKind::NotIterable(value)
            | EvalErrorKind::Null { value, .. }
            | EvalErrorKind::Interpolation(value) => Some(value),
            EvalErrorKind::WrongType { error, .. } => Some(&error.found),
            EvalErrorKind::Call { error: CallError::Argument(index, _), arguments, .. } => arguments.get(*index),
            _ => None,
        }
    }

    /// True if it follows from types alone, so that no guard on values can prevent it.
    pub fn follows_from_types(&self) -> bool {
        match self {
            EvalErrorKind::Access { on, .. } => !on.is_known() || !on.is_null() && on.ty().is_primitive(),
            EvalErrorKind::NotIterable(value) | EvalErrorKind::Interpolation(value) => !value.is_null(),
            EvalErrorKind::WrongType { error, .. } => !error.found.is_known(),
            EvalErrorKind::Call { error: CallError::Arity(_), .. } => true,
            EvalErrorKind::Call { error: CallError::Argument(index, _), arguments, .. } => {
                arguments.get(*index).is_some_and(|argument| !argument.is_known())
            }
            EvalErrorKind::Call { .. }
            | EvalErrorKind::Null { .. }
            | EvalErrorKind::DuplicateKey { .. }
            | EvalErrorKind::Other(_) => false,
            _ => true,
        }
    }
}

fn describe_access(on: &Value, key: &Value, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let ty = on.ty();
    let wanted = match key.as_str() {
        Some(name) if key.marks.is_empty() => format!("`{name}`"),
        _ => key.brief(),
    };
    match (&ty, on.length()) {
        _ if on.is_null() => write!(f, "this value is null, so {wanted} cannot be read from it"),
        _ if key.is_null() => f.write_str("an index cannot be null"),
        (Type::Set(_), _) if key.as_str().is_none() => f.write_str("the elements of a set have no index"),
        (Type::Object(_) | Type::Map(_), _) if !key.ty().is_primitive() => {
            write!(f, "a key must be a string, but this is {}", key.ty().in_words())
        }
        (Type::Object(_), _) => write!(f, "this object has no attribute {wanted}"),
        (Type::Map(_), _) => write!(f, "this map has no key {wanted}"),
        (Type::List(_) | Type::Tuple(_), Some(length)) if key.as_number().is_some() && on.marks.is_empty() => {
            match length {
                0 => write!(f, "there is no element {wanted}: the {} is empty", ty.kind()),
                _ => write!(f, "there is no element {wanted}: the {}'s last index is {}", ty.kind(), length - 1),
            }
        }
        _ if key.as_str().is_some() => write!(f, "this is {}, which has no attribute {wanted}", ty.in_words()),
        _ => write!(f, "this is {}, which has no element {wanted}", ty.in_words()),
    }
}

fn describe_call(name: &str, error: &CallError, arguments: &[Value], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match error {
        CallError::Arity(text) => write!(f, "wrong number of arguments for `{name}`: {text}"),
        _ if arguments.iter().any(Value::holds_secret) => {
            write!(f, "`{name}` fails on arguments that are sensitive")
        }
        CallError::Argument(index, text) => write!(f, "argument {} of `{name}` is invalid: {text}", index + 1),
        CallError::Failed(text)
        | CallError::PastLimit(text)
        | CallError::File(FileError::Unreadable(text) | FileError::PastLimit(text)) => {
            write!(f, "`{name}` fails: {text}")
        }
        CallError::File(_) => {
            write!(f, "there is no file at {}", arguments.first().map_or_else(String::new, |path| path.one_line(200)))
        }
    }
}

impl fmt::Display for EvalErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EvalErrorKind::Undeclared(text) | EvalErrorKind::Other(text) => f.write_str(text),
            EvalErrorKind::Access { on, key, .. } => describe_access(on, key, f),
            EvalErrorKind::NotIterable(value) if value.is_null() => f.write_str("`for` cannot go over null"),
            EvalErrorKind::NotIterable(value) => {
                write!(f, "`for` needs a collection, but this is {}", value.ty().in_words())
            }
            EvalErrorKind::DuplicateKey { key, .. } => write!(f, "two elements give the key {}", key.brief()),
            EvalErrorKind::AmbiguousKey => {
                f.write_str("this key is ambiguous: put it in parentheses to evaluate it, or in quotes")
            }
            EvalErrorKind::Null { role, .. } => write!(f, "{role} cannot be null"),
            EvalErrorKind::WrongType { role, error } => write!(f, "this cannot be {role}: {error}"),
            EvalErrorKind::Interpolation(value) if value.is_null() => {
                f.write_str("null cannot be interpolated into a string")
            }
            EvalErrorKind::Interpolation(value) => {
                write!(f, "{} cannot be interpolated into a string", value.ty().in_words())
            }
            EvalErrorKind::Branches(values) => {
                let [then, otherwise] = values.each_ref().map(Value::ty);
                if then.kind() == otherwise.kind() {
                    write!(f, "the two branches are {}s whose contents have no common type", then.kind())
                } else {
                    write!(f, "the two branches have no common type: {} and {}", then.in_words(), otherwise.in_words())
                }
            }
            EvalErrorKind::UnknownFunction(name) => write!(f, "there is no function named `{name}`"),
            EvalErrorKind::Call { name, error, arguments } => describe_call(name, error, arguments, f),
            EvalErrorKind::TemplateVariable { name, .. } => {
                write!(f, "the template uses `{name}`, which is not passed to it")
            }
            EvalErrorKind::TemplateSyntax(text) => write!(f, "the template does not parse: {text}"),
            EvalErrorKind::PastLimit(limit) => write!(f, "not evaluated: {limit}"),
        }
    }
}
