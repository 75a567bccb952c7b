//! Conversion of a value to a type.

use std::fmt;

use smol_str::SmolStr;

use super::{Data, Entry, Field, KnownParts, Number, Term, Type, Unknown, Value, unify};

#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    Key(SmolStr),
    Index(usize),
}

/// Boxed, as failed conversions are common inside `try`.
#[derive(Clone, Debug)]
pub struct ConversionError(Box<Mismatch>);

#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The path from the whole value to `found`.
    pub path: Vec<PathStep>,
    pub found: Value,
    pub wanted: Type,
    /// The attribute that `found` lacks, if that is the fault.
    pub missing: Option<SmolStr>,
}

impl std::ops::Deref for ConversionError {
    type Target = Mismatch;

    fn deref(&self) -> &Mismatch {
        &self.0
    }
}

impl ConversionError {
    fn new(found: &Value, wanted: &Type) -> ConversionError {
        let found = found.clone();
        let wanted = wanted.clone();
        ConversionError(Box::new(Mismatch { path: Vec::new(), found, wanted, missing: None }))
    }

    fn inside(mut self, parent: &Value, step: PathStep) -> ConversionError {
        self.0.path.insert(0, step);
        self.0.found.marks |= parent.marks;
        self
    }
}

impl fmt::Display for ConversionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = &self.found;
        let wanted = self.wanted.in_words();
        if !self.path.is_empty() && !found.is_secret() {
            write!(f, "at `{}`, ", super::path_text(&self.path))?;
        }
        let ty = found.ty();
        let same_family = ty.is_sequence() && self.wanted.is_sequence() || ty.is_mapping() && self.wanted.is_mapping();
        match &self.missing {
            Some(name) => write!(f, "the attribute `{name}` is required"),
            None if same_family && self.wanted.element().is_some_and(Type::has_dynamic) => {
                write!(f, "the elements of {wanted} must all have one type")
            }
            None if same_family && found.holds_secret() => {
                write!(f, "`{}` is needed, but this is {} of another shape", self.wanted, ty.in_words())
            }
            None if same_family => write!(f, "`{}` is needed, but this is `{ty}`", self.wanted),
            None if found.as_str().is_some() && self.wanted.is_primitive() => {
                write!(f, "{wanted} is needed, but this is {}", found.brief())
            }
            None => write!(f, "{wanted} is needed, but this is {}", ty.in_words()),
        }
    }
}

type Converted = Result<Value, ConversionError>;

/// True if some value of type `from` converts to `to`.
pub fn can_convert(from: &Type, to: &Type) -> bool {
    Converter::plain().accepts(from, to)
}

impl Value {
    /// Every attribute of an object type is required here.
    pub fn convert(&self, to: &Type) -> Converted {
        Converter::plain().convert(self, to)
    }

    /// Converts to a declared type: applies its defaults and honours `optional`.
    pub fn conform(&self, constraint: &Type) -> Converted {
        self.conform_noting_drops(constraint).0
    }

    /// Converts, and gives each entry that was dropped, with the object type that has no place for it.
    pub fn conform_noting_drops(&self, constraint: &Type) -> (Converted, Vec<Dropped>) {
        let mut converter = Converter { honours_optional: true, dropped: Vec::new() };
        let converted = converter.convert(&self.with_defaults(constraint), constraint);
        converter.dropped.iter_mut().for_each(|dropped| dropped.object.marks |= self.marks);
        (converted, converter.dropped)
    }
}

#[derive(Clone, Debug)]
pub struct Dropped {
    pub entry: Entry,
    pub object: Value,
    pub ty: Type,
}

struct Converter {
    honours_optional: bool,
    dropped: Vec<Dropped>,
}

impl Converter {
    fn plain() -> Converter {
        Converter { honours_optional: false, dropped: Vec::new() }
    }

    fn may_omit(&self, field: &Field) -> bool {
        self.honours_optional && field.optional
    }

    fn accepts(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Dynamic, _) | (_, Type::Dynamic) => true,
            _ if from == to => true,
            (Type::String, Type::Number | Type::Bool) | (Type::Number | Type::Bool, Type::String) => true,
            (Type::List(from) | Type::Set(from), Type::List(to) | Type::Set(to)) | (Type::Map(from), Type::Map(to)) => {
                self.accepts(from, to)
            }
            (Type::Tuple(_), Type::List(_) | Type::Set(_)) | (Type::Object(_), Type::Map(_)) => {
                element_target(from, to).is_some_and(|target| from.children().all(|child| self.accepts(child, &target)))
            }
            (Type::Tuple(from), Type::Tuple(to)) => {
                from.len() == to.len() && from.iter().zip(to.iter()).all(|(from, to)| self.accepts(from, to))
            }
            (Type::Object(_), Type::Object(fields)) => fields.iter().all(|field| match from.field(&field.name) {
                Some(given) => self.accepts(&given.ty, &field.ty),
                None => self.may_omit(field),
            }),
            (Type::Map(element), Type::Object(fields)) => {
                fields.iter().all(|field| self.may_omit(field) || self.accepts(element, &field.ty))
            }
            _ => false,
        }
    }

    fn convert(&mut self, value: &Value, to: &Type) -> Converted {
        let mismatch = || ConversionError::new(value, to);
        let data = match (&value.data, to) {
            (_, Type::Dynamic) | (Data::String(_), Type::String) | (Data::Number(_), Type::Number) => {
                return Ok(value.clone());
            }
            (Data::Null(_) | Data::Unknown(_), _) => return self.convert_by_type(value, to),
            _ if value.ty() == *to => return Ok(value.clone()),
            (Data::Number(number), Type::String) => Data::String(smol_str::format_smolstr!("{number}")),
            (Data::Bool(value), Type::String) => {
                Data::String(SmolStr::new_static(if *value { "true" } else { "false" }))
            }
            (Data::String(text), Type::Number) => Data::Number(Number::parse(text).map_err(|_| mismatch())?),
            (Data::String(text), Type::Bool) if matches!(text.as_str(), "true" | "1") => Data::Bool(true),
            (Data::String(text), Type::Bool) if matches!(text.as_str(), "false" | "0") => Data::Bool(false),
            (Data::List(_) | Data::Set(_) | Data::Tuple(_), Type::List(_) | Type::Set(_))
            | (Data::Map(_) | Data::Object(_), Type::Map(_)) => return self.convert_collection(value, to),
            (Data::Tuple(_), Type::Tuple(types)) if value.length() == Some(types.len()) => {
                Value::tuple(self.convert_children(value, types.iter())?).data
            }
            (Data::Map(_) | Data::Object(_), Type::Object(_)) => self.convert_object(value, to)?.data,
            _ => return Err(mismatch()),
        };
        Ok(value.with_data(data))
    }

    fn convert_by_type(&self, value: &Value, to: &Type) -> Converted {
        let from = value.ty();
        if from == *to {
            return Ok(value.clone());
        } else if !self.accepts(&from, to) {
            return Err(self.locate_mismatch(value, to));
        }
        let ty = resolve_dynamic(&from, to);
        let Some(unknown) = value.as_unknown() else {
            return Ok(value.with_data(Data::Null(ty)));
        };
        // A string stays the same text, whatever primitive it is read as.
        let term = if ty.is_primitive() { unknown.term } else { unknown.term.map(|term| Term::of((term, &ty))) };
        let prefix = if ty == Type::String { unknown.prefix.clone() } else { SmolStr::default() };
        let converted = Unknown { ty, term, prefix, parts: KnownParts::Nothing, ..unknown.clone() };
        // A set has another order than the list that it was.
        let converted = if matches!(to, Type::Set(_)) { converted.written_as(None) } else { converted };
        Ok(value.with_unknown(converted))
    }

    /// Narrows a mismatch of two types down to the attribute that causes it.
    fn locate_mismatch(&self, value: &Value, to: &Type) -> ConversionError {
        let from = value.ty();
        if let (Some(element), Some(wanted)) = (from.element(), to.element())
            && from.is_mapping() == to.is_mapping()
            && matches!(element, Type::Object(_))
        {
            return self.locate_mismatch(&Value::opaque(element.clone()).at(value.origin), wanted);
        }
        let mut error = ConversionError::new(value, to);
        if matches!(from, Type::Object(_)) {
            for field in to.fields().iter() {
                match from.field(&field.name) {
                    Some(given) if !self.accepts(&given.ty, &field.ty) => {
                        let part = Value::opaque(given.ty.clone()).at(given.origin).or_at(value.origin);
                        return self.locate_mismatch(&part, &field.ty).inside(value, PathStep::Key(field.name.clone()));
                    }
                    None if !self.may_omit(field) => error.0.missing = Some(field.name.clone()),
                    _ => {}
                }
            }
        }
        error
    }

    fn convert_children<'t>(
        &mut self,
        value: &Value,
        types: impl Iterator<Item = &'t Type>,
    ) -> Result<Vec<Value>, ConversionError> {
        let step = |index: usize| {
            value.entries().map_or(PathStep::Index(index), |entries| PathStep::Key(entries[index].key.clone()))
        };
        let children = value.children().zip(types).enumerate();
        children
            .map(|(index, (child, ty))| self.convert(child, ty).map_err(|error| error.inside(value, step(index))))
            .collect()
    }

    fn convert_collection(&mut self, value: &Value, to: &Type) -> Converted {
        let from = value.ty();
        let wanted = to.element().unwrap_or(to);
        let undecided = || Value::derived(("convert", to), to.clone(), [value]).at(value.origin);
        // The type that tfsight does not know may be the one that makes the elements agree.
        let no_common_type =
            || if value.has_untyped_gap() { Ok(undecided()) } else { Err(ConversionError::new(value, to)) };
        let Some(mut element) = element_target(&from, to) else {
            return no_common_type();
        };
        if wanted.is_dynamic() && value.has_untyped_gap() {
            return Ok(if to.is_mapping() || matches!(to, Type::List(_)) {
                value.clone()
            } else {
                self.loose_set(value, element)
            });
        }
        let mut children = self.convert_children(value, std::iter::repeat(&element))?;
        if children.is_empty() && !self.accepts(&from, to) {
            return Err(ConversionError::new(value, to));
        }
        if element.has_dynamic() && !children.is_empty() {
            let Some(agreeing) = agree(&children, may_unify_again(value, to, &element)) else {
                return no_common_type();
            };
            (element, children) = agreeing;
        }
        let converted = match (to, value.entries()) {
            (Type::Set(_), _) => Value::set(element, children),
            (_, Some(entries)) => Value::map(
                element,
                entries.iter().zip(children).map(|(entry, child)| entry.with_value(child)).collect(),
            ),
            _ if value.length().is_none() => Value::derived(("convert", to), Type::list(element), [value]),
            _ => Value::list(element, children),
        };
        Ok(converted.marked(value.marks).at(value.origin))
    }

    /// A set with elements of unknown type: the others keep theirs where they cannot agree.
    fn loose_set(&mut self, value: &Value, element: Type) -> Value {
        let items =
            value.children().map(|child| self.convert(child, &element).unwrap_or_else(|_| child.clone())).collect();
        Value::set(element, items).marked(value.marks).at(value.origin)
    }

    fn convert_object(&mut self, value: &Value, to: &Type) -> Converted {
        let convert_field = |field: &Field| match value.entry(&field.name) {
            Some(entry) => match self.convert(&entry.value, &field.ty) {
                Ok(converted) => Ok(entry.with_value(converted)),
                Err(error) => Err(error.inside(value, PathStep::Key(field.name.clone()))),
            },
            // The omission is the object's, so the null points there.
            None if self.may_omit(field) => {
                Ok(Entry::new(field.name.clone(), Value::null(field.ty.clone()).at(value.origin)))
            }
            None => {
                let mut error = ConversionError::new(value, to);
                error.0.missing = Some(field.name.clone());
                Err(error)
            }
        };
        let entries = to.fields().iter().map(convert_field).collect::<Result<_, _>>()?;
        if self.honours_optional {
            let extra = value.entries().unwrap_or_default().iter().filter(|entry| to.field(&entry.key).is_none());
            self.dropped.extend(extra.map(|entry| Dropped {
                entry: entry.clone(),
                object: value.clone(),
                ty: to.clone(),
            }));
        }
        Ok(Value::object(entries))
    }
}

/// True if elements that still differ after their conversion to `element` get a second chance.
fn may_unify_again(value: &Value, to: &Type, element: &Type) -> bool {
    match (&value.data, to) {
        _ if !value.is_wholly_known() => true,
        (Data::Tuple(_), Type::List(_)) => true,
        (_, Type::Map(_)) => element.element().is_some() || element.is_mapping(),
        _ => false,
    }
}

/// The elements with the one type they share. An untyped null or unknown fits any.
fn agree(elements: &[Value], may_unify: bool) -> Option<(Type, Vec<Value>)> {
    let convert_all = |elements: &[Value], ty: &Type| -> Option<Vec<Value>> {
        elements.iter().map(|element| element.convert(ty).ok()).collect()
    };
    let types: Vec<Type> = elements.iter().map(Value::ty).filter(|ty| !ty.is_dynamic()).collect();
    let first = types.first().cloned().unwrap_or_default();
    if types.iter().all(|ty| *ty == first) {
        return Some((first.clone(), convert_all(elements, &first)?));
    }
    if !may_unify {
        return None;
    }
    let unified = unify(&types)?;
    let converted = convert_all(elements, &unified)?;
    let is_open = !elements.iter().all(Value::is_wholly_known);
    agree(&converted, false).or(is_open.then_some((unified, converted)))
}

/// The type that the elements of `from` take in the collection type `to`.
fn element_target(from: &Type, to: &Type) -> Option<Type> {
    let wanted = to.element()?;
    if !wanted.is_dynamic() || from.children().next().is_none() {
        return Some(wanted.clone());
    }
    unify(from.children())
        .filter(|unified| !unified.is_dynamic() || to.is_mapping() || from.children().all(Type::is_dynamic))
}

/// `to`, with each `any` replaced by what `from` has in its place.
fn resolve_dynamic(from: &Type, to: &Type) -> Type {
    match to {
        Type::Dynamic => from.clone(),
        _ if from.is_dynamic() || !to.has_dynamic() => to.clone(),
        Type::Object(fields) => Type::object(fields.iter().map(|field| {
            let given = from.field(&field.name).map(|given| &given.ty).or(from.element());
            Field { ty: resolve_dynamic(given.unwrap_or(&Type::Dynamic), &field.ty), ..field.clone() }
        })),
        Type::Tuple(items) => {
            Type::tuple(from.children().zip(items.iter()).map(|(from, to)| resolve_dynamic(from, to)))
        }
        _ => to.with_element(resolve_dynamic(&unify(from.children()).unwrap_or_default(), to.element().unwrap_or(to))),
    }
}
