//! What each kind of block declares. Reading is lenient: the rules report what is malformed.

use std::fmt;
use std::sync::Arc;

use smol_str::SmolStr;

use super::Declared;
use crate::address::{ProviderAddress, ResourceName, WrittenPath, as_expression, implied_provider, list_items};
use crate::eval::{constant, type_constraint};
use crate::schema::provider_address;
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Span, StepKind};
use crate::value::{Marks, Type, Value};

fn constant_of(body: &Body, name: &str, ty: &Type) -> Option<Value> {
    constant(&body.attribute(name)?.value).0.convert(ty).ok()
}

/// The argument `name`, if it is a constant string.
pub fn text(body: &Body, name: &str) -> Option<SmolStr> {
    constant_of(body, name, &Type::String)?.as_text().cloned()
}

/// The bare word that the argument `name` is set to.
pub fn keyword(body: &Body, name: &str) -> Option<SmolStr> {
    let expr = as_expression(&body.attribute(name)?.value);
    let ExprKind::Reference(word) = &expr.kind else { return None };
    Some(word.root.text.clone())
}

fn flag(body: &Body, name: &str) -> Option<bool> {
    constant_of(body, name, &Type::Bool)?.as_bool()
}

fn marks(body: &Body) -> Marks {
    let mut marks = Marks::empty();
    marks.set(Marks::SENSITIVE, flag(body, "sensitive") == Some(true));
    marks.set(Marks::EPHEMERAL, flag(body, "ephemeral") == Some(true));
    marks
}

fn declared_type(body: &Body) -> Type {
    let Some(attribute) = body.attribute("type") else {
        return Type::Dynamic;
    };
    let expr = as_expression(&attribute.value);
    match &expr.kind {
        ExprKind::Reference(word) if word.root.text == "list" => Type::list(Type::Dynamic),
        ExprKind::Reference(word) if word.root.text == "map" => Type::map(Type::Dynamic),
        _ => type_constraint(&expr).0,
    }
}

/// True if a block is a provisioner that may read only `self`, `count.index` and `each.key`.
pub fn runs_at_destroy(block: &Block) -> bool {
    block.kind.text == "provisioner" && keyword(&block.body, "when").is_some_and(|when| when == "destroy")
}

pub struct Variable {
    pub block: Arc<Block>,
    pub ty: Type,
    /// The default as it is written, not yet converted to the type.
    pub default: Option<Value>,
    pub marks: Marks,
    pub nullable: bool,
}

impl Variable {
    pub(super) fn new(block: &Arc<Block>) -> Variable {
        let body = &block.body;
        let ty = declared_type(body);
        let default = body.attribute("default").map(|default| constant(&default.value).0);
        Variable {
            block: block.clone(),
            ty,
            default,
            marks: marks(body),
            nullable: flag(body, "nullable") != Some(false),
        }
    }

    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.block.body.damaged
    }

    pub fn description(&self) -> Option<SmolStr> {
        text(&self.block.body, "description")
    }

    /// The `type` argument's expression, or else the header.
    pub fn type_span(&self) -> Span {
        self.block.body.attribute("type").map_or(super::header(&self.block), |ty| ty.value.span)
    }
}

pub struct Output {
    pub block: Arc<Block>,
    pub ty: Type,
    pub marks: Marks,
}

impl Output {
    pub(super) fn new(block: &Arc<Block>) -> Output {
        Output { block: block.clone(), ty: declared_type(&block.body), marks: marks(&block.body) }
    }

    pub fn description(&self) -> Option<SmolStr> {
        text(&self.block.body, "description")
    }
}

#[derive(Clone)]
pub enum Repetition {
    Single,
    Count(Arc<Attribute>),
    ForEach(Arc<Attribute>),
    /// OpenTofu's `lifecycle { enabled = … }`.
    Enabled(Arc<Attribute>),
}

impl Repetition {
    pub fn of(body: &Body) -> Repetition {
        let enabled = || body.blocks_named("lifecycle").find_map(|lifecycle| lifecycle.body.attribute("enabled"));
        let found = body.attribute("count").cloned().map(Repetition::Count);
        let found = found.or_else(|| body.attribute("for_each").cloned().map(Repetition::ForEach));
        found.or_else(|| enabled().cloned().map(Repetition::Enabled)).unwrap_or(Repetition::Single)
    }

    pub fn attribute(&self) -> Option<&Arc<Attribute>> {
        match self {
            Repetition::Single => None,
            Repetition::Count(attribute) | Repetition::ForEach(attribute) | Repetition::Enabled(attribute) => {
                Some(attribute)
            }
        }
    }

    pub fn has_keys(&self) -> bool {
        matches!(self, Repetition::Count(_) | Repetition::ForEach(_))
    }
}

/// A provider's configuration as a module names it: `aws` or `aws.west`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderRef {
    pub name: SmolStr,
    pub alias: Option<SmolStr>,
}

impl ProviderRef {
    pub fn parse(expr: &Expr) -> Option<ProviderRef> {
        let reference = match as_expression(expr).into_owned().kind {
            ExprKind::Reference(reference) => reference,
            // One provider's name is a keyword.
            ExprKind::Null => return Some(ProviderRef { name: "null".into(), alias: None }),
            _ => return None,
        };
        let alias = match reference.steps.iter().map(|step| &step.kind).collect::<Vec<_>>()[..] {
            [] => None,
            // OpenTofu picks one instance of a provider that has `for_each`.
            [StepKind::Attribute(alias)] | [StepKind::Attribute(alias), StepKind::Index(_)] => Some(alias.text.clone()),
            _ => return None,
        };
        Some(ProviderRef { name: reference.root.text.clone(), alias })
    }

    /// The entries of a body's `providers`: each name in the module that is run, with the one where the body stands.
    pub fn passed_by(body: &Body) -> Option<Vec<(ProviderRef, ProviderRef)>> {
        let ExprKind::Object(items) = &body.attribute("providers")?.value.kind else { return Some(Vec::new()) };
        Some(
            items
                .iter()
                .filter_map(|item| ProviderRef::parse(&item.key).zip(ProviderRef::parse(&item.value)))
                .collect(),
        )
    }
}

impl fmt::Display for ProviderRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}

pub struct ProviderBlock {
    pub name: ProviderRef,
    pub block: Arc<Block>,
    pub version: Option<SmolStr>,
}

impl ProviderBlock {
    /// False for an empty block, which in a child module only stands for the one that its caller passes.
    pub fn has_settings(&self) -> bool {
        let body = &self.block.body;
        !body.blocks.is_empty()
            || body
                .attributes
                .iter()
                .any(|attribute| super::language::PROVIDER.argument(&attribute.name.text).is_none())
    }

    pub(super) fn new(block: &Arc<Block>) -> ProviderBlock {
        let name = ProviderRef { name: block.labels[0].text.clone(), alias: text(&block.body, "alias") };
        ProviderBlock { name, block: block.clone(), version: text(&block.body, "version") }
    }
}

/// An entry of `required_providers`.
pub struct Requirement {
    pub entry: Arc<Attribute>,
    /// Normalized.
    pub source: ProviderAddress,
    pub version: Option<SmolStr>,
    pub aliases: Vec<ProviderRef>,
}

impl Requirement {
    pub(super) fn new(entry: &Arc<Attribute>) -> Requirement {
        let items = if let ExprKind::Object(items) = &entry.value.kind { items.as_slice() } else { &[] };
        let field = |name: &str| items.iter().find(|item| item.is_named(name)).map(|item| &item.value);
        let text = |expr: &Expr| constant(expr).0.as_text().cloned();
        let source = field("source").and_then(text).unwrap_or(entry.name.text.clone());
        Requirement {
            entry: entry.clone(),
            source: provider_address(&source),
            version: text(field("version").unwrap_or(&entry.value)),
            aliases: field("configuration_aliases")
                .into_iter()
                .flat_map(list_items)
                .filter_map(|alias| ProviderRef::parse(&alias))
                .collect(),
        }
    }
}

#[derive(Default)]
pub struct Lifecycle {
    pub create_before_destroy: bool,
    pub prevent_destroy: bool,
    pub ignore_changes: IgnoreChanges,
    pub replace_triggered_by: Vec<Expr>,
}

#[derive(Default)]
pub struct IgnoreChanges {
    pub all: bool,
    pub paths: Vec<WrittenPath>,
}

impl IgnoreChanges {
    /// True if the argument `name`, or a part of it, is ignored.
    pub fn touches(&self, name: &str) -> bool {
        self.all || self.paths.iter().any(|path| path.starts_with(name))
    }
}

impl Lifecycle {
    fn new(body: &Body) -> Lifecycle {
        let value = |name: &str| body.attribute(name).map(|attribute| &attribute.value);
        let items = |name: &str| value(name).into_iter().flat_map(list_items);
        let all =
            value("ignore_changes").is_some_and(|expr| matches!(as_expression(expr).kind, ExprKind::Reference(_)));
        Lifecycle {
            create_before_destroy: flag(body, "create_before_destroy") == Some(true),
            prevent_destroy: flag(body, "prevent_destroy") == Some(true),
            ignore_changes: IgnoreChanges {
                all,
                paths: items("ignore_changes").filter_map(|item| WrittenPath::parse(&item)).collect(),
            },
            replace_triggered_by: items("replace_triggered_by").map(|item| item.into_owned()).collect(),
        }
    }
}

/// A `resource`, `data`, `ephemeral` or `action` block.
pub struct Resource {
    pub name: ResourceName,
    pub block: Arc<Block>,
    pub repetition: Repetition,
    pub provider: ProviderRef,
    pub lifecycle: Lifecycle,
}

impl Resource {
    pub(super) fn new(name: ResourceName, block: &Arc<Block>) -> Resource {
        let body = &block.body;
        let implied = || ProviderRef { name: implied_provider(&name.ty).into(), alias: None };
        Resource {
            block: block.clone(),
            repetition: Repetition::of(body),
            provider: body
                .attribute("provider")
                .and_then(|provider| ProviderRef::parse(&provider.value))
                .unwrap_or_else(implied),
            lifecycle: body
                .blocks_named("lifecycle")
                .next()
                .map(|lifecycle| Lifecycle::new(&lifecycle.body))
                .unwrap_or_default(),
            name,
        }
    }
}

pub struct ModuleCall {
    pub block: Arc<Block>,
    /// This is `None` if it is missing or not a constant.
    pub source: Option<SmolStr>,
    pub version: Option<SmolStr>,
    pub repetition: Repetition,
    /// The child's name for each provider, with the caller's. Absent where defaults are inherited.
    pub providers: Option<Vec<(ProviderRef, ProviderRef)>>,
    inputs: Declared<SmolStr, Arc<Attribute>>,
}

impl ModuleCall {
    pub(super) fn new(block: &Arc<Block>) -> ModuleCall {
        let body = &block.body;

        let direct =
            body.attributes.iter().filter(|input| super::language::MODULE.argument(&input.name.text).is_none());
        let mut inputs = Declared::default();
        for input in direct.chain(body.blocks_named("_").flat_map(|escape| &escape.body.attributes)) {
            inputs.entry(input.name.text.clone()).or_insert_with(|| input.clone());
        }
        ModuleCall {
            block: block.clone(),
            inputs,
            source: text(body, "source"),
            version: text(body, "version"),
            repetition: Repetition::of(body),
            providers: ProviderRef::passed_by(body),
        }
    }

    /// Gives false if it takes a run to tell the call's source or its version.
    pub fn has_constant_source(&self) -> bool {
        self.source.is_some() && (self.version.is_some() || self.block.body.attribute("version").is_none())
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Arc<Attribute>> {
        self.inputs.values()
    }

    pub fn input(&self, name: &str) -> Option<&Arc<Attribute>> {
        self.inputs.get(name)
    }
}
