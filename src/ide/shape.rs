//! What a body may hold: the language's own arguments, and a provider's or a module's.

use std::borrow::Cow;
use std::sync::Arc;

use smol_str::SmolStr;

use super::Cursor;
use super::cursor::steps_of;
use crate::address::{Name, ResourceName, Target, implied_provider};
use crate::analysis::ResourceInstance;
use crate::config::language::{self, BlockSpec, ConstantType, Kind};
use crate::config::{FileKind, Module, Resource};
use crate::model::inner_schema;
use crate::schema::{BlockSchema, ResourceSchema, SelectedSchema};
use crate::syntax::{Block, Expr, ExprKind, StepKind};
use crate::workspace::Snapshot;

#[derive(Clone)]
pub(super) struct BodySpec {
    pub spec: &'static BlockSpec,
    /// The provider's block that this body is, or is inside.
    pub provided: Option<ProviderBody>,
    /// The nested blocks from there to here; absent in a block that is the language's own.
    path: Option<Vec<SmolStr>>,
    /// The module whose variables this body gives values to.
    pub inputs_of: Option<Arc<Module>>,
    only_constants: bool,
}

#[derive(Clone)]
pub(super) struct ProviderBody {
    pub selected: SelectedSchema,
    /// This is `None` for the provider's own configuration.
    pub name: Option<ResourceName>,
    schema: Root,
}

#[derive(Clone)]
enum Root {
    Resource(Arc<ResourceSchema>),
    Provider(Arc<BlockSchema>),
}

impl ProviderBody {
    pub fn resource(snapshot: &Snapshot, module: &Arc<Module>, resource: &Resource) -> Option<ProviderBody> {
        ProviderBody::named(snapshot, module, &resource.provider.name, &resource.name)
    }

    pub fn of_instance(instance: &ResourceInstance) -> Option<ProviderBody> {
        let schema = Root::Resource(instance.schema.clone()?);
        Some(ProviderBody { selected: instance.provider.clone()?, name: Some(instance.name.clone()), schema })
    }

    pub fn named(
        snapshot: &Snapshot,
        module: &Arc<Module>,
        provider: &str,
        name: &ResourceName,
    ) -> Option<ProviderBody> {
        let selected = snapshot.provider_in(module, provider)?;
        let schema = Root::Resource(snapshot.described_resource(
            module,
            &selected.schema,
            &module.provider_source(provider),
            (name.mode, &name.ty),
        )?);
        Some(ProviderBody { selected, name: Some(name.clone()), schema })
    }

    fn of_block(cursor: &Cursor, block: &Block) -> Option<ProviderBody> {
        let snapshot = cursor.snapshot;
        let module = &cursor.module;
        if block.kind.text == "provider" {
            let name = &block.labels.first()?.text;
            let selected = snapshot.provider_in(module, name)?;
            return Some(ProviderBody {
                schema: Root::Provider(snapshot.described_provider(
                    module,
                    &selected.schema,
                    &module.provider_source(name),
                )?),
                selected,
                name: None,
            });
        }
        let name = ResourceName::of(block)?;
        match module.resources.get(&name) {
            Some(resource) => ProviderBody::resource(snapshot, module, resource),
            None => ProviderBody::named(snapshot, module, implied_provider(&name.ty), &name),
        }
    }

    pub fn block(&self) -> &BlockSchema {
        match &self.schema {
            Root::Resource(resource) => &resource.block,
            Root::Provider(block) => block,
        }
    }

    pub fn identity(&self) -> &[crate::schema::IdentityAttribute] {
        match &self.schema {
            Root::Resource(resource) => resource.identity.as_deref().unwrap_or_default(),
            Root::Provider(_) => &[],
        }
    }

    /// The members of the nested block or attribute at `path`.
    pub fn at(&self, path: &[SmolStr]) -> Option<Cow<'_, BlockSchema>> {
        fn inner<'s>(schema: &'s BlockSchema, name: &str) -> Option<Cow<'s, BlockSchema>> {
            schema.inner(name).map(|(_, inner)| Cow::Borrowed(inner)).or_else(|| Some(inner_schema(schema, name)?.1))
        }
        path.iter().try_fold(Cow::Borrowed(self.block()), |schema, name| match schema {
            Cow::Borrowed(schema) => inner(schema, name),
            Cow::Owned(schema) => Some(Cow::Owned(inner(&schema, name)?.into_owned())),
        })
    }
}

impl BodySpec {
    /// The shape of the body of the last of `blocks`, or of the file's if there are none.
    pub fn of(cursor: &Cursor, blocks: &[&Arc<Block>]) -> BodySpec {
        let kind = cursor.file.kind;
        let mut shape = BodySpec {
            spec: file_spec(kind),
            provided: None,
            path: None,
            inputs_of: (kind == FileKind::Variables).then(|| cursor.module.clone()),
            only_constants: kind == FileKind::Variables,
        };
        for (depth, block) in blocks.iter().enumerate() {
            shape.enter(cursor, block, blocks[..depth].last().copied());
        }
        shape
    }

    fn enter(&mut self, cursor: &Cursor, block: &Block, parent: Option<&Arc<Block>>) {
        let kind = &block.kind.text;
        let listed = self.spec.block(kind);
        self.spec = self.spec.inner(kind).unwrap_or(&language::UNCHECKED);
        self.inputs_of = match listed.map(|spec| spec.name) {
            Some("module") if parent.is_none() => cursor.snapshot.called_by_block(&cursor.module, block),
            Some("variables") => Some(cursor.snapshot.tested_in(&cursor.module, parent.map(|run| &**run))),
            Some("_") => self.inputs_of.take(),
            _ => None,
        };
        let nested = match listed.map(|spec| spec.name) {
            Some("resource" | "data" | "ephemeral" | "action" | "provider") => {
                self.provided = ProviderBody::of_block(cursor, block);
                self.path = Some(Vec::new());
                return;
            }
            Some("content" | "config" | "_") => return,
            Some("dynamic") => block.labels.first().map(|label| &label.text),
            Some(_) => None,
            None => Some(kind),
        };
        self.path = self.path.take().zip(nested).map(|(path, name)| [&path[..], std::slice::from_ref(name)].concat());
    }

    /// The provider's arguments and blocks that may stand here.
    pub fn schema(&self) -> Option<Cow<'_, BlockSchema>> {
        if !self.spec.open {
            return None;
        }
        self.provided.as_ref()?.at(self.path.as_ref()?)
    }

    /// The members of the provider's nested attribute at `path`.
    pub fn members_at(&self, path: &[SmolStr]) -> Option<(Cow<'_, BlockSchema>, &ProviderBody)> {
        if path.is_empty() {
            return None;
        }
        let provided = self.provided.as_ref()?;
        Some((provided.at(path)?, provided))
    }

    pub fn path(&self) -> &[SmolStr] {
        self.path.as_deref().unwrap_or_default()
    }

    pub fn kind_of(&self, argument: &str) -> Kind {
        if self.only_constants { Kind::Constant(ConstantType::Anything) } else { self.spec.kind_of(argument) }
    }
}

pub(super) fn file_spec(kind: FileKind) -> &'static BlockSpec {
    kind.spec().unwrap_or(&language::UNCHECKED)
}

impl Cursor<'_> {
    /// The resource that a reference starts with, and the attributes that it reads up to `end`.
    pub(super) fn schema_path(&self, expr: &Expr, end: u32) -> Option<(ProviderBody, Vec<SmolStr>)> {
        let ExprKind::Reference(reference) = &expr.kind else { return None };
        let (name, used) = match Target::of(reference).ok()? {
            (Target::Declared(Name::Resource(name)), used) => (name, used),
            (Target::SelfObject, used) => (ResourceName::of(self.blocks().first()?)?, used),
            _ => return None,
        };
        let provided = ProviderBody::resource(self.snapshot, &self.module, self.module.resources.get(&name)?)?;
        let names = steps_of(expr).into_iter().skip(used).filter_map(|at| match &at.step.kind {
            StepKind::Attribute(name) if name.span.end <= end => Some(name.text.clone()),
            _ => None,
        });
        Some((provided, names.collect()))
    }

    /// True if the cursor is in the value of a sensitive variable, where nothing marks it yet.
    pub(super) fn feeds_secret(&self) -> bool {
        let Some(attribute) = self.attribute() else { return false };
        if matches!(self.file.kind, FileKind::Component | FileKind::Deployment) {
            return self.snapshot.secret_spans(&self.file).iter().any(|secret| secret.overlaps(self.selection))
                || self.expected_of(&self.exprs()).variable().is_some_and(|variable| !variable.marks.is_empty());
        }
        let shape = self.shape();
        let blocks = self.blocks();
        let variable = match (&shape.inputs_of, blocks.first().and_then(|block| block.labels.first())) {
            (Some(module), _) => module.variables.get(&attribute.name.text),
            (_, Some(label)) if shape.spec.name == "variable" => self.module.variables.get(&label.text),
            _ => None,
        };
        variable.is_some_and(|variable| !variable.marks.is_empty())
    }
}
