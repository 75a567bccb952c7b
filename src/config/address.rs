//! What references and addresses name.

use std::borrow::Cow;
use std::fmt;

use smol_str::SmolStr;

use crate::schema::Mode;
use crate::syntax::{Block, Expr, ExprKind, Reference, Span, Step, StepKind, parse_expression_at, quote};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceName {
    pub mode: Mode,
    pub ty: SmolStr,
    pub name: SmolStr,
}

impl ResourceName {
    pub fn of(block: &Block) -> Option<ResourceName> {
        let [ty, name] = block.labels.as_slice() else {
            return None;
        };
        Some(ResourceName { mode: mode_named(&block.kind.text)?, ty: ty.text.clone(), name: name.text.clone() })
    }
}

fn mode_named(word: &str) -> Option<Mode> {
    match word {
        "resource" => Some(Mode::Managed),
        "data" => Some(Mode::Data),
        "ephemeral" => Some(Mode::Ephemeral),
        "action" => Some(Mode::Action),
        _ => None,
    }
}

impl fmt::Display for ResourceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.mode {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
            Mode::Action => "action.",
        };
        write!(f, "{prefix}{}.{}", self.ty, self.name)
    }
}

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

fn name_at(steps: &[Step], index: usize) -> Option<SmolStr> {
    match &steps.get(index)?.kind {
        StepKind::Attribute(name) => Some(name.text.clone()),
        StepKind::Index(key) if let ExprKind::String(name) = &key.kind => Some(name.clone()),
        _ => None,
    }
}

impl Target {
    /// Also gives how many steps the name takes. The error says what form was expected.
    pub fn of(reference: &Reference) -> Result<(Target, usize), String> {
        Target::parse(&reference.root.text, &reference.steps)
    }

    fn parse(root: &SmolStr, steps: &[Step]) -> Result<(Target, usize), String> {
        let word = |index: usize, form: &str| {
            name_at(steps, index).ok_or_else(|| format!("this reference is incomplete: write `{root}.{form}`"))
        };
        let declared = |name: Name, steps: usize| Ok((Target::Declared(name), steps));
        let builtin = |object: &'static str, form: &str| Ok((Target::Builtin(object, word(0, form)?), 1));
        match (root.as_str(), mode_named(root)) {
            ("var", _) => declared(Name::Variable(word(0, "NAME")?), 1),
            ("local", _) => declared(Name::Local(word(0, "NAME")?), 1),
            ("module", _) => declared(Name::Module(word(0, "NAME")?), 1),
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
    /// Of the name alone.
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

/// Tells an instance from the others of its block.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Index(u64),
    Name(SmolStr),
}

impl Key {
    pub fn of(value: &Value) -> Option<Key> {
        value.as_text().cloned().map(Key::Name).or_else(|| value.as_i64()?.try_into().ok().map(Key::Index))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Index(index) => write!(f, "[{index}]"),
            Key::Name(name) => write!(f, "[{}]", quote(name)),
        }
    }
}

/// A module or a resource, or one instance of it, as `moved`, `import` and a state name it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub modules: Vec<(SmolStr, Option<Key>)>,
    pub resource: Option<(ResourceName, Option<Key>)>,
}

impl Address {
    /// `key` turns the expression between brackets into a key.
    pub fn parse(expr: &Expr, mut key: impl FnMut(&Expr) -> Option<Key>) -> Option<Address> {
        let ExprKind::Reference(reference) = &expr.kind else {
            return None;
        };
        let mut address = Address { modules: Vec::new(), resource: None };
        let (mut root, mut steps) = (reference.root.text.clone(), reference.steps.as_slice());
        loop {
            let (target, used) = Target::parse(&root, steps).ok()?;
            steps = &steps[used..];
            let mut instance = None;
            if let [Step { kind: StepKind::Index(index), .. }, rest @ ..] = steps {
                (instance, steps) = (Some(key(index)?), rest);
            }
            match target {
                Target::Declared(Name::Module(name)) => address.modules.push((name, instance)),
                Target::Declared(Name::Resource(name)) if steps.is_empty() => address.resource = Some((name, instance)),
                _ => return None,
            }
            if steps.is_empty() {
                return Some(address);
            }
            (root, steps) = (name_at(steps, 0)?, &steps[1..]);
        }
    }

    pub fn without_keys(&self) -> Address {
        let modules = self.modules.iter().map(|(name, _)| (name.clone(), None)).collect();
        Address { modules, resource: self.resource.as_ref().map(|(name, _)| (name.clone(), None)) }
    }

    /// An address whose keys are written out.
    pub fn constant(expr: &Expr) -> Option<Address> {
        Address::parse(&as_expression(expr), |key| Key::of(&crate::eval::constant(key).0))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modules = self.modules.iter().map(|(name, key)| (format!("module.{name}"), key));
        let resource = self.resource.iter().map(|(name, key)| (name.to_string(), key));
        for (index, (name, key)) in modules.chain(resource).enumerate() {
            write!(f, "{}{name}", if index > 0 { "." } else { "" })?;
            key.iter().try_for_each(|key| key.fmt(f))?;
        }
        Ok(())
    }
}

/// JSON, and old native code, put references and keywords in quotes.
pub fn as_expression(expr: &Expr) -> Cow<'_, Expr> {
    match &expr.kind {
        ExprKind::String(text)
            if let (inner, errors) = parse_expression_at(expr.span, text)
                && errors.is_empty() =>
        {
            Cow::Owned(inner)
        }
        _ => Cow::Borrowed(expr),
    }
}

/// The items of a list that is written out, as in `depends_on`.
pub fn list_items(expr: &Expr) -> impl Iterator<Item = Cow<'_, Expr>> {
    let items: &[Expr] = if let ExprKind::Tuple(items) = &expr.kind { items } else { &[] };
    items.iter().map(as_expression)
}

/// The steps of a path such as `tags["Name"]`, as strings and numbers with their origins.
pub fn attribute_path(expr: &Expr) -> Option<Vec<Value>> {
    let ExprKind::Reference(reference) = &expr.kind else {
        return None;
    };
    let step = |step: &Step| match &step.kind {
        StepKind::Attribute(name) => Some(Value::string(name.text.clone()).at(name.span)),
        StepKind::Index(key) => Some(crate::eval::constant(key).0).filter(Value::is_known),
        StepKind::Splat(_) => None,
    };
    let root = Value::string(reference.root.text.clone()).at(reference.root.span);
    std::iter::once(Some(root)).chain(reference.steps.iter().map(step)).collect()
}
