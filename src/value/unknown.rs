//! What stands for a value that is not known, and what can still be said of it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use smol_str::SmolStr;
use unicode_segmentation::UnicodeSegmentation;

use super::pieces::Pieces;
use super::{Data, Entry, Marks, Type, Value};
use crate::syntax::Span;

const MAX_EXPRESSION_BYTES: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnknownKind {
    /// Terraform does not know it either, in a first plan.
    AfterApply,
    /// Terraform may well know it: an unset variable, a data source, a missing module.
    NotHere,
}

/// A digest of an unknown's source and of the operations applied to it. Equal terms are equal
/// values; different terms say nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term(u64);

impl Term {
    pub fn of(what: impl Hash) -> Term {
        let mut hasher = DefaultHasher::new();
        what.hash(&mut hasher);
        Term(hasher.finish())
    }

    pub(super) fn combine<'a>(operation: impl Hash, inputs: impl IntoIterator<Item = &'a Value>) -> Option<Term> {
        let mut hasher = DefaultHasher::new();
        operation.hash(&mut hasher);
        for input in inputs {
            input.term()?.hash(&mut hasher);
        }
        Some(Term(hasher.finish()))
    }
}

/// The place where an unknown starts, for messages.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// `aws_vpc.main`, `var.region` or `timestamp()`.
    pub name: SmolStr,
    pub span: Span,
    /// For an instance, its type as a reference starts with it. This tells which kind of identifier an attribute is.
    pub qualified_type: Option<SmolStr>,
    /// A function that gives a new result in each run.
    pub impure: bool,
    /// A variable that is sensitive as a whole, as is then all that is made from it.
    pub sensitive: bool,
}

impl Source {
    pub fn new(name: impl Into<SmolStr>, span: Span) -> Arc<Source> {
        Arc::new(Source { name: name.into(), span, qualified_type: None, impure: false, sensitive: false })
    }

    pub fn instance(label: SmolStr, qualified_type: SmolStr, span: Span) -> Arc<Source> {
        Arc::new(Source { name: label, span, qualified_type: Some(qualified_type), impure: false, sensitive: false })
    }
}

/// What is certain of an unknown's content, beyond what Terraform keeps.
#[derive(Clone, Debug, Default)]
pub enum KnownParts {
    #[default]
    Nothing,
    /// Some of the text of a string. [`Value::pieces`] gives it.
    Pieces(Arc<Pieces>),
    /// Some of the attributes of an object.
    Attributes(Arc<[Entry]>),
    /// It is a hash or a compressed form of known content, of which this is the digest.
    PackedFrom(Term),
}

/// How the configuration could write an unknown.
#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    None,
    /// It is the very attribute of its source.
    Source,
    Expression(SmolStr),
}

#[derive(Clone, Debug)]
pub struct Unknown {
    pub ty: Type,
    pub kind: UnknownKind,
    /// This is `None` if the value equals nothing, not even itself: impure calls and failures.
    pub term: Option<Term>,
    pub source: Option<Arc<Source>>,
    /// The attribute of the source that was read; may be empty.
    pub attribute: SmolStr,
    pub spelling: Spelling,
    pub not_null: bool,
    /// What Terraform too knows a string to start with.
    pub prefix: SmolStr,
    /// The length of a string, where its form fixes that.
    pub characters: Option<u8>,
    /// For a collection whose exact type is not known, the type that its elements would have.
    pub element: Option<Type>,
    pub parts: KnownParts,
    /// A value that this one probably resembles. No finding may rely on so little.
    pub likeness: Option<Box<Value>>,
}

impl Unknown {
    pub fn new(ty: Type, kind: UnknownKind, term: Option<Term>) -> Unknown {
        let (attribute, prefix) = Default::default();
        Unknown {
            ty,
            kind,
            term,
            source: None,
            attribute,
            spelling: Spelling::None,
            not_null: false,
            prefix,
            characters: None,
            element: None,
            parts: KnownParts::Nothing,
            likeness: None,
        }
    }

    /// A variable, or an attribute of an instance, as it is before any operation.
    pub fn from_source(source: &Arc<Source>, attribute: &str, ty: Type, kind: UnknownKind) -> Unknown {
        let term = Some(Term::of((source.name.as_str(), attribute)));
        let source = Some(source.clone());
        Unknown { source, attribute: attribute.into(), spelling: Spelling::Source, ..Unknown::new(ty, kind, term) }
    }

    /// An expression that has this value, for people to read. Only a run that is shown spells out operations.
    pub fn expression(&self) -> Option<String> {
        match &self.spelling {
            Spelling::None => None,
            Spelling::Source => self.source_name(),
            Spelling::Expression(text) => Some(text.to_string()),
        }
    }

    pub fn written_as(self, expression: Option<String>) -> Unknown {
        let short = expression.filter(|text| text.len() <= MAX_EXPRESSION_BYTES);
        Unknown { spelling: short.map_or(Spelling::None, |text| Spelling::Expression(text.into())), ..self }
    }

    /// Gives `None` if it holds no text that a value went into.
    pub(super) fn without_text(&self) -> Option<Unknown> {
        let has_text = matches!(self.parts, KnownParts::Pieces(_)) || matches!(self.spelling, Spelling::Expression(_));
        has_text.then(|| Unknown { parts: KnownParts::Nothing, spelling: Spelling::None, ..self.clone() })
    }

    pub fn is_source(&self) -> bool {
        self.source
            .as_ref()
            .is_some_and(|source| self.term == Some(Term::of((source.name.as_str(), self.attribute.as_str()))))
    }

    /// The qualified type and the attribute, if it is the very attribute of an instance.
    pub fn instance_attribute(&self) -> Option<(&SmolStr, &SmolStr)> {
        let qualified_type = self.source.as_ref()?.qualified_type.as_ref()?;
        matches!(self.spelling, Spelling::Source).then_some((qualified_type, &self.attribute))
    }

    /// The result of `operation` on inputs that are not all known. It is known after apply only
    /// if every unknown among them is, since the operation might not need that one.
    pub fn derived<'a>(operation: impl Hash, ty: Type, inputs: impl IntoIterator<Item = &'a Value> + Clone) -> Unknown {
        let mut result = Unknown::new(ty, UnknownKind::NotHere, Term::combine(operation, inputs.clone()));
        let unknowns =
            |test: fn(&Unknown) -> bool| inputs.clone().into_iter().find_map(|input| input.find_unknown(test));
        let cause = unknowns(|unknown| unknown.kind == UnknownKind::NotHere)
            .or_else(|| unknowns(Unknown::is_impure))
            .or_else(|| unknowns(|_| true));
        if let Some(cause) = cause {
            result.blame(cause);
        }
        result
    }

    /// As [`Unknown::derived`], for an operation that needs each of its inputs.
    pub fn strict<'a>(operation: impl Hash, ty: Type, inputs: impl IntoIterator<Item = &'a Value> + Clone) -> Unknown {
        let mut result = Unknown::derived(operation, ty, inputs.clone());
        let pending = inputs.into_iter().filter_map(Value::as_unknown).filter(|input| input.is_after_apply());
        if let Some(cause) = pending.min_by_key(|input| !input.is_impure()) {
            result.blame(cause);
        }
        result
    }

    fn blame(&mut self, cause: &Unknown) {
        self.kind = cause.kind;
        self.source = cause.source.clone();
        self.attribute = cause.attribute.clone();
    }

    pub fn not_null(self) -> Unknown {
        Unknown { not_null: true, ..self }
    }

    pub fn is_after_apply(&self) -> bool {
        self.kind == UnknownKind::AfterApply
    }

    /// What Terraform counts on the string to start with. Of a value that it does not know, it drops
    /// the last character of the prefix unless that is a delimiter, as an accent may yet combine with it.
    pub fn usable_prefix(&self) -> &str {
        let ends_in_a_delimiter = self.prefix.ends_with(|c| "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'".contains(c));
        match self.prefix.grapheme_indices(true).next_back() {
            Some((last, _)) if self.is_after_apply() && !ends_in_a_delimiter => &self.prefix[..last],
            _ => &self.prefix,
        }
    }

    pub fn known_attribute(&self, name: &str) -> Option<&Value> {
        let KnownParts::Attributes(entries) = &self.parts else { return None };
        entries.iter().rfind(|entry| entry.key == name).map(|entry| &entry.value)
    }

    pub fn is_impure(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.impure)
    }

    /// `aws_vpc.main.id`, if the source is known.
    pub fn source_name(&self) -> Option<String> {
        let name = &self.source.as_ref()?.name;
        Some(if self.attribute.is_empty() { name.to_string() } else { format!("{name}.{}", self.attribute) })
    }
}

impl From<Unknown> for Value {
    fn from(unknown: Unknown) -> Value {
        Data::Unknown(Arc::new(unknown)).into()
    }
}

impl Value {
    /// A value of which nothing is known but its type, such as the result of a failure.
    pub fn opaque(ty: Type) -> Value {
        Unknown::new(ty, UnknownKind::NotHere, None).into()
    }

    /// The result of a function such as `timestamp`, called at `call`.
    pub fn impure(function: &str, ty: Type, call: Span) -> Value {
        let name = format!("{function}()").into();
        let source = Source { name, span: call, qualified_type: None, impure: true, sensitive: false };
        let unknown = Unknown::new(ty, UnknownKind::AfterApply, None).not_null();
        Unknown { source: Some(Arc::new(source)), spelling: Spelling::Source, ..unknown }.into()
    }

    /// [`Unknown::derived`] as a value, with the marks of all its inputs.
    pub fn derived<'a>(operation: impl Hash, ty: Type, inputs: impl IntoIterator<Item = &'a Value> + Clone) -> Value {
        let marks = inputs.clone().into_iter().fold(Marks::empty(), |marks, input| marks | input.deep_marks());
        Value::from(Unknown::derived(operation, ty, inputs)).marked(marks)
    }

    /// An unknown that is so because of `causes`, and whose term also covers `rest`.
    pub fn decided_by<'a>(
        causes: &[Value],
        operation: &str,
        rest: impl IntoIterator<Item = &'a Value>,
        element: Option<Type>,
    ) -> Value {
        let unknown = Unknown::strict(operation, Type::Dynamic, causes);
        let term = unknown.term.zip(Term::combine((), rest)).map(Term::of);
        Unknown { term, element: element.filter(|ty| !ty.is_dynamic()), ..unknown }.into()
    }

    /// Says of an unknown that has no source yet that it is this attribute of `source`.
    pub fn or_from(&self, source: &Arc<Source>, attribute: &str) -> Value {
        match self.as_unknown() {
            Some(unknown) if unknown.source.is_none() => {
                let source = Some(source.clone());
                let named =
                    Unknown { source, attribute: attribute.into(), spelling: Spelling::Source, ..unknown.clone() };
                self.with_unknown(named)
            }
            _ => self.clone(),
        }
    }

    /// An unknown takes the marks of all it may come from, and Terraform, knowing more, may see fewer.
    pub fn marks_are_certain(&self) -> bool {
        self.as_unknown().is_none_or(|unknown| {
            unknown.is_after_apply()
                || unknown.source.as_ref().is_some_and(|source| source.sensitive)
                || unknown.is_source()
                || unknown.ty == Type::String && unknown.not_null
        })
    }

    pub fn find_unknown(&self, test: fn(&Unknown) -> bool) -> Option<&Unknown> {
        match &self.data {
            Data::Unknown(unknown) => test(unknown).then_some(unknown),
            _ if self.is_wholly_known() => None,
            _ => self.children().find_map(|child| child.find_unknown(test)),
        }
    }

    /// A digest of the value, known or not. Absent if it holds something that equals nothing.
    pub fn term(&self) -> Option<Term> {
        let kind = std::mem::discriminant(&self.data);
        match &self.data {
            Data::Null(_) => Some(Term::of(kind)),
            Data::Unknown(unknown) => unknown.term,
            Data::Bool(value) => Some(Term::of((kind, value))),
            Data::Number(number)
                if let Some(whole) = number.to_i64()
                    && !number.is_negative() =>
            {
                Some(Term::of((kind, whole)))
            }
            Data::Number(number) => Some(Term::of((kind, number.to_string()))),
            Data::String(text) => Some(Term::of((kind, text))),
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                *items.term.get_or_init(|| Term::combine(kind, self.children()))
            }
            Data::Map(entries) | Data::Object(entries) => *entries.term.get_or_init(|| {
                let keys: Vec<&str> = self.entries()?.iter().map(|entry| entry.key.as_str()).collect();
                Term::combine((kind, keys), self.children())
            }),
        }
    }
}
