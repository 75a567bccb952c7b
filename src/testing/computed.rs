//! The values that a mock or an override gives to computed attributes.
//!
//! The behaviour is that of `internal/moduletest/mocking` in Terraform 1.15.5.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};
use smol_str::SmolStr;

use crate::diagnostic::Diagnostic;
use crate::model::values::{map_bodies, rebuild};
use crate::schema::{AttributeSchema, BlockSchema};
use crate::value::{Entry, PathStep, Term, Type, Value};

/// In the order of their code points.
const CHARACTERS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const RANDOM_LENGTH: u8 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Draw {
    /// Each string starts with a letter and ends in a digit.
    First,
    /// Each character is the opposite one of the alphabet, so digits become letters and strings sort the other way.
    Mirrored,
}

/// Stands for the random strings of mocks. A place gets the same one each time.
pub(super) struct RandomStrings {
    draw: Draw,
    drawn: RefCell<FxHashSet<SmolStr>>,
}

impl RandomStrings {
    pub fn new(draw: Draw) -> RandomStrings {
        RandomStrings { draw, drawn: RefCell::default() }
    }

    pub fn at(&self, place: Term) -> Value {
        let mut bits = FxBuildHasher.hash_one(place) as usize;
        let mut character = |position: u8| {
            let index = match position {
                0 => 26 + bits % 10,
                _ if position == RANDOM_LENGTH - 1 => bits % 10,
                _ => bits % CHARACTERS.len(),
            };
            bits /= CHARACTERS.len();
            char::from(CHARACTERS[if self.draw == Draw::First { index } else { CHARACTERS.len() - 1 - index }])
        };
        let text: SmolStr = (0..RANDOM_LENGTH).map(&mut character).collect();
        self.drawn.borrow_mut().insert(text.clone());
        Value::string(text)
    }

    pub fn were_drawn(&self) -> bool {
        !self.drawn.borrow().is_empty()
    }

    /// True if `text` quotes one of the strings.
    pub fn is_quoted_in(&self, text: &str) -> bool {
        text.split('"').any(|quoted| self.drawn.borrow().contains(quoted))
    }

    pub fn has(&self, value: &Value) -> bool {
        value.as_str().is_some_and(|text| self.drawn.borrow().contains(text))
    }
}

/// An attribute that the configuration leaves to the provider.
pub(super) struct Computed<'a> {
    pub schema: &'a AttributeSchema,
    /// The names of the blocks around it, and then its own.
    pub path: &'a [SmolStr],
    /// This tells it from all others, in the same list of blocks too.
    pub place: Term,
}

/// Gives `config` with what `compute` makes for each computed attribute that is null.
pub(super) fn with_computed(
    config: &Value,
    schema: &BlockSchema,
    around: (&[SmolStr], Term),
    compute: &mut dyn FnMut(Computed) -> Value,
) -> Value {
    rebuild(config, |step, value| {
        let PathStep::Key(name) = step else { return value.clone() };
        let place = Term::of((around.1, &name));
        let path = [around.0, std::slice::from_ref(&name)].concat();
        match (schema.attribute(&name), schema.inner(&name)) {
            (Some(attribute), _) if attribute.write_only => Value::null(attribute.value_type()),
            (Some(schema), _) if schema.computed && value.is_null() => compute(Computed { schema, path: &path, place }),
            (_, Some((nesting, inner))) => map_bodies(value, nesting, |step, body| {
                with_computed(body, inner, (&path, Term::of((place, format!("{step:?}")))), compute)
            }),
            _ => value.clone(),
        }
    })
}

/// What `values` has for the attribute at `path`. One object stands for all the blocks of a type.
pub(super) fn given_at<'v>(values: &'v Value, path: &[SmolStr]) -> Result<Option<&'v Value>, Box<Diagnostic>> {
    let mut given = values;
    for name in path {
        if !matches!(given.ty(), Type::Object(_)) {
            return Err(misfit(given, format!("this must be an object, but it is {}", given.public_type().in_words())));
        }
        let Some(inner) = given.get(name) else { return Ok(None) };
        given = inner;
    }
    Ok(Some(given))
}

/// Fits what is given to an attribute's type. `string` makes up the strings that it leaves out.
pub fn fill(
    attribute: &AttributeSchema,
    given: Option<&Value>,
    place: Term,
    string: &dyn Fn(Term) -> Value,
) -> Result<Value, Box<Diagnostic>> {
    let Some(nested) = &attribute.nested else {
        return fill_type(&attribute.value_type(), given, place, string);
    };
    if let Some(given) = given.filter(|given| !matches!(given.ty(), Type::Object(_))) {
        return Err(misfit(given, format!("a mock of `{}` must be an object", attribute.name)));
    }
    if !nested.nesting.is_single() {
        return Ok(made_up(&attribute.value_type(), place, string));
    }
    let member = |member: &AttributeSchema| {
        let given = given.and_then(|given| given.get(&member.name));
        Ok(Entry::new(member.name.clone(), fill(member, given, inside(place, &member.name), string)?))
    };
    nested.block.attributes.iter().map(member).collect::<Result<_, _>>().map(Value::object)
}

fn fill_type(
    ty: &Type,
    given: Option<&Value>,
    place: Term,
    string: &dyn Fn(Term) -> Value,
) -> Result<Value, Box<Diagnostic>> {
    let Some(given) = given else { return Ok(made_up(ty, place, string)) };
    let has_objects = |element: &Type| matches!(element, Type::Object(_));
    let filled = match (ty, given.entries(), given.items()) {
        (Type::Object(fields), Some(_), _) => {
            let entries = fields.iter().map(|field| {
                let value = fill_type(&field.ty, given.get(&field.name), inside(place, &field.name), string);
                value.map(|value| Entry::new(field.name.clone(), value))
            });
            Value::object(entries.collect::<Result<_, _>>()?)
        }
        (Type::Map(element), Some(entries), _) if has_objects(element) => {
            let entries = entries.iter().map(|entry| {
                fill_type(element, Some(&entry.value), inside(place, &entry.key), string).map(|it| entry.with_value(it))
            });
            Value::object(entries.collect::<Result<_, _>>()?)
        }
        (Type::List(element) | Type::Set(element), _, Some(items)) if has_objects(element) => {
            let items = items.iter().enumerate();
            let items = items.map(|(index, item)| fill_type(element, Some(item), inside(place, index), string));
            Value::tuple(items.collect::<Result<_, _>>()?)
        }
        _ => given.clone(),
    };
    filled.convert(ty).map_err(|error| misfit(given, format!("this does not fit the attribute: {error}")))
}

fn made_up(ty: &Type, place: Term, string: &dyn Fn(Term) -> Value) -> Value {
    match ty {
        Type::String => string(place),
        Type::Number => Value::int(0),
        Type::Bool => Value::bool(false),
        Type::List(element) => Value::list(Type::clone(element), Vec::new()),
        Type::Set(element) => Value::set(Type::clone(element), Vec::new()),
        Type::Map(element) => Value::map(Type::clone(element), Vec::new()),
        Type::Object(fields) => {
            let fields = fields.iter();
            let values = fields.map(|it| Entry::new(it.name.clone(), made_up(&it.ty, inside(place, &it.name), string)));
            Value::object(values.collect())
        }
        Type::Dynamic | Type::Tuple(_) => Value::null(ty.clone()),
    }
}

fn inside(place: Term, step: impl Hash) -> Term {
    Term::of((place, step))
}

fn misfit(given: &Value, message: String) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(given.origin, message))
}
