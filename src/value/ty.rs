use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;

use super::Value;
use crate::syntax::Span;

/// Cheap to clone. Equality looks at names and types only, not at what is optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// `any` in a constraint; in a value, a type that is not known.
    #[default]
    Dynamic,
    Bool,
    Number,
    String,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<Vec<Type>>),
    /// The fields are sorted by name.
    Object(Arc<Vec<Field>>),
}

/// An attribute of an object type.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: SmolStr,
    pub ty: Type,
    pub optional: bool,
    pub default: Option<Box<Value>>,
    /// Where a variable declares it: the whole of `optional(string)`.
    pub origin: Span,
    /// True if the name is a key of some value, and false if a variable or a schema declares it.
    pub is_inferred: bool,
}

impl Field {
    pub fn new(name: impl Into<SmolStr>, ty: Type) -> Field {
        Field { name: name.into(), ty, optional: false, default: None, origin: Span::NONE, is_inferred: false }
    }

    /// A field whose name is a key of some value, and so is not declared anywhere.
    pub fn inferred(name: impl Into<SmolStr>, ty: Type) -> Field {
        Field { is_inferred: true, ..Field::new(name, ty) }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Field) -> bool {
        self.name == other.name && self.ty == other.ty
    }
}

impl Eq for Field {}

impl Hash for Field {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.ty).hash(state);
    }
}

impl Type {
    pub fn list(element: Type) -> Type {
        Type::List(Arc::new(element))
    }

    pub fn set(element: Type) -> Type {
        Type::Set(Arc::new(element))
    }

    pub fn map(element: Type) -> Type {
        Type::Map(Arc::new(element))
    }

    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Type {
        Type::Tuple(Arc::new(elements.into_iter().collect()))
    }

    pub fn object(fields: impl IntoIterator<Item = Field>) -> Type {
        let mut fields: Vec<Field> = fields.into_iter().collect();
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        Type::Object(Arc::new(fields))
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self, Type::Dynamic)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::Bool | Type::Number | Type::String)
    }

    /// A list, a set or a tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Type::List(_) | Type::Set(_) | Type::Tuple(_))
    }

    /// A map or an object.
    pub fn is_mapping(&self) -> bool {
        matches!(self, Type::Map(_) | Type::Object(_))
    }

    /// The element type of a list, a set or a map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The same kind of collection with another element type.
    pub fn with_element(&self, element: Type) -> Type {
        match self {
            Type::Set(_) => Type::set(element),
            Type::Map(_) => Type::map(element),
            _ => Type::list(element),
        }
    }

    pub fn fields(&self) -> &[Field] {
        if let Type::Object(fields) = self { fields } else { &[] }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        let fields = self.fields();
        let found = fields.binary_search_by(|field| field.name.as_str().cmp(name));
        found.ok().map(|index| &fields[index])
    }

    /// The types directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = &Type> {
        let items: &[Type] = if let Type::Tuple(items) = self { items } else { &[] };
        let fields = self.fields().iter().map(|field| &field.ty);
        self.element().into_iter().chain(items).chain(fields)
    }

    pub fn has_object(&self) -> bool {
        matches!(self, Type::Object(_)) || self.children().any(Type::has_object)
    }

    pub fn has_dynamic(&self) -> bool {
        self.is_dynamic() || self.children().any(Type::has_dynamic)
    }

    /// Each object type whose names come from a value becomes `any`.
    pub(super) fn without_inferred_names(&self) -> Type {
        match self {
            Type::Object(fields) if fields.iter().any(|field| field.is_inferred) => Type::Dynamic,
            Type::Object(fields) => Type::object(
                fields.iter().map(|field| Field { ty: field.ty.without_inferred_names(), ..field.clone() }),
            ),
            Type::Tuple(items) => Type::tuple(items.iter().map(Type::without_inferred_names)),
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                self.with_element(element.without_inferred_names())
            }
            _ => self.clone(),
        }
    }

    /// Short words for a message: "a list of strings".
    pub fn in_words(&self) -> String {
        let article = if matches!(self, Type::Object(_)) { "an" } else { "a" };
        match self.element().filter(|element| !element.is_dynamic()) {
            Some(element) => format!("a {} of {}s", self.kind(), element.kind()),
            None => format!("{article} {}", self.kind()),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Type::Dynamic => "value",
            Type::Bool => "bool",
            Type::Number => "number",
            Type::String => "string",
            Type::List(_) => "list",
            Type::Set(_) => "set",
            Type::Map(_) => "map",
            Type::Tuple(_) => "tuple",
            Type::Object(_) => "object",
        }
    }

    /// Writes a type constraint with one attribute to a line, for a declaration or a hover.
    pub fn to_multiline(&self) -> String {
        format!("{self:#}")
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        match self {
            Type::Dynamic => f.write_str("any"),
            Type::Bool | Type::Number | Type::String => f.write_str(self.kind()),
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                write!(f, "{}(", self.kind())?;
                element.write(f, depth)?;
                f.write_str(")")
            }
            Type::Tuple(items) => {
                f.write_str("tuple([")?;
                for (index, item) in items.iter().enumerate() {
                    f.write_str(if index > 0 { ", " } else { "" })?;
                    item.write(f, depth)?;
                }
                f.write_str("])")
            }
            Type::Object(fields) if fields.is_empty() => f.write_str("object({})"),
            Type::Object(fields) => {
                f.write_str("object({")?;
                for (index, field) in fields.iter().enumerate() {
                    match (f.alternate(), index) {
                        (true, _) => write!(f, "\n{}", "  ".repeat(depth + 1))?,
                        (false, 0) => f.write_str(" ")?,
                        (false, _) => f.write_str(", ")?,
                    }
                    field.write(f, depth + 1)?;
                }
                if f.alternate() { write!(f, "\n{}}})", "  ".repeat(depth)) } else { f.write_str(" })") }
            }
        }
    }
}

impl Field {
    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        write!(f, "{} = ", super::render::key(&self.name))?;
        if !self.optional {
            return self.ty.write(f, depth);
        }
        f.write_str("optional(")?;
        self.ty.write(f, depth)?;
        f.write_str(")")
    }
}

/// Writes a type constraint, without defaults.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}
