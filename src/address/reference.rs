//! What the start of a reference names, as in `var.x` or `aws_vpc.main`.

use std::fmt;

use smol_str::SmolStr;

use super::resource::mode_named;
use super::{Mode, ResourceName};
use crate::syntax::{ExprKind, Reference, Span, Step, StepKind};

/// Something that a module declares.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Variable(SmolStr),
    Local(SmolStr),
    Output(SmolStr),
    Module(SmolStr),
    Resource(ResourceName),
}

impl Name {
    /// The name without what kind of thing it is.
    pub fn last_word(&self) -> &SmolStr {
        match self {
            Name::Variable(name) | Name::Local(name) | Name::Output(name) | Name::Module(name) => name,
            Name::Resource(resource) => &resource.name,
        }
    }

    /// The same kind of thing under another name.
    pub fn with_last_word(&self, word: &str) -> Name {
        match self {
            Name::Variable(_) => Name::Variable(word.into()),
            Name::Local(_) => Name::Local(word.into()),
            Name::Output(_) => Name::Output(word.into()),
            Name::Module(_) => Name::Module(word.into()),
            Name::Resource(resource) => Name::Resource(ResourceName { name: word.into(), ..resource.clone() }),
        }
    }

    /// True if the two differ in nothing but their last words.
    pub fn is_sibling_of(&self, other: &Name) -> bool {
        match (self, other) {
            (Name::Resource(ours), Name::Resource(theirs)) => ours.mode == theirs.mode && ours.ty == theirs.ty,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Variable(name) => write!(f, "var.{name}"),
            Name::Local(name) => write!(f, "local.{name}"),
            Name::Output(name) => write!(f, "output.{name}"),
            Name::Module(name) => write!(f, "module.{name}"),
            Name::Resource(name) => name.fmt(f),
        }
    }
}

/// What the start of a reference names.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Declared(Name),
    /// `path`, `terraform`, `count` or `each`, with its attribute.
    Builtin(&'static str, SmolStr),
    SelfObject,
    /// In an action, the resource that triggers it.
    Caller,
}

/// The name of the call that a `stack` block is read as. It differs from that of a component with the same label.
pub fn embedded_stack(label: &str) -> SmolStr {
    smol_str::format_smolstr!("stack.{label}")
}

pub(super) fn name_at(steps: &[Step], index: usize) -> Option<SmolStr> {
    match &steps.get(index)?.kind {
        StepKind::Attribute(name) => Some(name.text.clone()),
        StepKind::Index(key) if let ExprKind::String(name) = &key.kind => Some(name.clone()),
        _ => None,
    }
}

impl Target {
    /// Gives the target and how many steps its name takes. The error says what form was expected.
    pub fn of(reference: &Reference) -> Result<(Target, usize), String> {
        Target::parse(&reference.root.text, &reference.steps)
    }

    pub(super) fn parse(root: &SmolStr, steps: &[Step]) -> Result<(Target, usize), String> {
        let word = |index: usize, form: &str| {
            name_at(steps, index).ok_or_else(|| format!("this reference is incomplete: write `{root}.{form}`"))
        };
        let declared = |name: Name, steps: usize| Ok((Target::Declared(name), steps));
        let builtin = |object: &'static str, form: &str| Ok((Target::Builtin(object, word(0, form)?), 1));
        match (root.as_str(), mode_named(root)) {
            ("var", _) => declared(Name::Variable(word(0, "NAME")?), 1),
            ("local", _) => declared(Name::Local(word(0, "NAME")?), 1),
            // A Stack is read as a module, whose calls are its components and its embedded Stacks.
            ("module" | "component", _) => declared(Name::Module(word(0, "NAME")?), 1),
            ("stack", _) => declared(Name::Module(embedded_stack(&word(0, "NAME")?)), 1),
            ("self", _) => Ok((Target::SelfObject, 0)),
            ("caller", _) => Ok((Target::Caller, 0)),
            ("path", _) => builtin("path", "module"),
            ("terraform" | "tofu", _) => builtin("terraform", "workspace"),
            ("count", _) => builtin("count", "index"),
            ("each", _) => builtin("each", "value"),
            (_, Some(mode)) => declared(
                Name::Resource(ResourceName { mode, ty: word(0, "TYPE.NAME")?, name: word(1, "TYPE.NAME")? }),
                2,
            ),
            (_, None) => match name_at(steps, 0) {
                Some(name) => declared(Name::Resource(ResourceName { mode: Mode::Managed, ty: root.clone(), name }), 1),
                None => Err(format!("nothing here is named `{root}`")),
            },
        }
    }
}

/// A reference in the form of a declaration's name, which need not be declared.
pub struct Mention<'a> {
    pub name: Name,
    /// This covers the name alone, without the steps after it.
    pub span: Span,
    /// The steps that look inside it.
    pub rest: &'a [Step],
}

impl Mention<'_> {
    pub fn of(reference: &Reference) -> Option<Mention<'_>> {
        let (Target::Declared(name), used) = Target::of(reference).ok()? else { return None };
        let (naming, rest) = reference.steps.split_at(used);
        Some(Mention { name, span: reference.root.span.to(naming.last()?.span), rest })
    }
}
