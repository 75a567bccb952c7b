//! Every body of a module as it is written, with what the language and the provider allow in it.

use std::sync::Arc;

use crate::address::{Mode, ResourceName};
use crate::config::language::{self, BlockSpec};
use crate::config::{Module, block_type, header};
use crate::diagnostic::Diagnostic;
use crate::model::inner_schema;
use crate::rules::Context;
use crate::schema::{BlockSchema, SelectedSchema, VersionFit};
use crate::syntax::{Attribute, Block, Body, Span};

#[derive(Clone, Copy)]
pub struct WrittenBody<'a> {
    pub body: &'a Body,
    /// This is `None` for a file's own body.
    pub block: Option<&'a Block>,
    pub header: Span,
    pub spec: &'static BlockSpec,
    pub schema: Option<(&'a BlockSchema, &'a SelectedSchema)>,
    /// The module that the block calls, if it is a module call.
    pub child_module: Option<&'a Module>,
    /// What messages call it: the resource's type, or the block's kind.
    pub name: &'a str,
    /// The resource's type, for its top level only.
    pub resource_type: Option<&'a str>,
}

impl WrittenBody<'_> {
    /// The arguments that a provider or a module defines.
    pub fn own_arguments(&self) -> impl Iterator<Item = &Arc<Attribute>> {
        self.body.attributes.iter().filter(|attribute| self.spec.argument(&attribute.name.text).is_none())
    }

    /// The blocks that a provider defines, each with the name that it is written under.
    pub fn own_blocks(&self) -> impl Iterator<Item = (&crate::syntax::Ident, &Arc<Block>)> {
        self.body.blocks.iter().filter_map(|block| match self.spec.block(&block.kind.text) {
            Some(spec) if spec.name == "dynamic" => Some((block.labels.first()?, block)),
            Some(_) => None,
            None => Some((&block.kind, block)),
        })
    }

    /// True if `name` is given in any way.
    pub fn has(&self, name: &str) -> bool {
        let escaped = || self.body.blocks_named("_").any(|escape| escape.body.attribute(name).is_some());
        self.body.attribute(name).is_some() || self.own_blocks().any(|(kind, _)| kind.text == name) || escaped()
    }

    /// Makes a finding as sure as the schema is. A borrowed schema supports none.
    pub fn grade_by_schema(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let (_, selected) = self.schema?;
        (selected.fit != VersionFit::Borrowed).then(|| diagnostic.grade_by_schema(selected))
    }

    fn visit(self, visit: &mut dyn FnMut(&WrittenBody)) {
        visit(&self);
        for block in &self.body.blocks {
            let Some(spec) = self.spec.inner(&block.kind.text) else {
                continue;
            };
            let name = if spec.name == "dynamic" { block_type(block) } else { &block.kind.text };
            let inner = if spec.name.is_empty() || spec.name == "dynamic" {
                self.schema.and_then(|(schema, selected)| Some((inner_schema(schema, name)?.1, selected)))
            } else {
                None
            };
            let schema = inner.as_ref().map(|(schema, selected)| (schema.as_ref(), *selected));
            let nested = WrittenBody { name, schema, ..WrittenBody::of(block, spec) };
            if spec.name != "dynamic" {
                nested.visit(visit);
                continue;
            }
            visit(&WrittenBody { schema: None, name: "dynamic", ..nested });
            for content in block.body.blocks_named("content") {
                WrittenBody { body: &content.body, block: Some(content), spec: &language::CONTENT, ..nested }
                    .visit(visit);
            }
        }
    }

    pub fn of<'a>(block: &'a Block, spec: &'static BlockSpec) -> WrittenBody<'a> {
        WrittenBody {
            body: &block.body,
            block: Some(block),
            header: header(block),
            spec,
            schema: None,
            child_module: None,
            name: &block.kind.text,
            resource_type: None,
        }
    }

    fn of_file<'a>(body: &'a Body, spec: &'static BlockSpec) -> WrittenBody<'a> {
        WrittenBody {
            body,
            block: None,
            header: body.span.before(),
            spec,
            schema: None,
            child_module: None,
            name: "this file",
            resource_type: None,
        }
    }
}

impl Context<'_> {
    pub fn visit_bodies(&self, visit: &mut dyn FnMut(&WrittenBody)) {
        let module = self.module();
        // A Stack's files are held against their own language, each by itself.
        if !module.is_stack() {
            for file in &module.files {
                visit(&WrittenBody::of_file(&file.syntax.body, &language::CONFIGURATION));
            }
        }
        for file in self.tests {
            WrittenBody::of_file(&file.syntax.body, file.kind.spec().unwrap_or(&language::UNCHECKED)).visit(visit);
        }
        module.blocks.iter().for_each(|block| self.visit_declaration(block, visit));
    }

    fn visit_declaration(&self, block: &Block, visit: &mut dyn FnMut(&WrittenBody)) {
        let Some(spec) = language::CONFIGURATION.block(&block.kind.text) else {
            return;
        };
        let written = WrittenBody::of(block, spec);
        let label = block.labels.first().map_or("", |label| &label.text);
        if let Some(resource) = ResourceName::of(block).and_then(|name| self.module().resources.get(&name)) {
            let found = self.schema_of(resource);
            let schema = found.as_ref().map(|(schema, selected)| (&schema.block, selected));
            if resource.name.mode == Mode::Action {
                visit(&written);
                block.body.blocks_named("config").for_each(|config| {
                    WrittenBody { schema, name: label, ..WrittenBody::of(config, &language::NESTED) }.visit(visit)
                });
            } else {
                WrittenBody { schema, name: label, resource_type: Some(label), ..written }.visit(visit);
            }
        } else if spec.name == "provider" {
            let selected = self.provider(label);
            let found = selected.as_ref().and_then(|selected| selected.schema.provider_block());
            WrittenBody { schema: found.as_deref().zip(selected.as_ref()), ..written }.visit(visit);
        } else if spec.name == "module" {
            WrittenBody { child_module: self.child_module(label).as_deref(), ..written }.visit(visit);
        } else if spec.name == "check" {
            visit(&written);
            block.body.blocks_named("data").for_each(|data| self.visit_declaration(data, visit));
            block
                .body
                .blocks_named("assert")
                .filter_map(|nested| Some(WrittenBody::of(nested, spec.block("assert")?)))
                .for_each(|nested| nested.visit(visit));
        } else {
            written.visit(visit);
        }
    }
}
