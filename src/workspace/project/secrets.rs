//! Where a file's text spells out a sensitive or ephemeral value or a credential, so that reports can leave it out.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::address::{ResourceName, credentials_in};
use crate::config::{FileKind, Module, SourceFile, block_type};
use crate::schema::BlockSchema;
use crate::syntax::{Block, Body, Expr, ExprKind, Span};
use crate::workspace::Snapshot;

impl Snapshot {
    pub fn secret_spans(&self, file: &SourceFile) -> Vec<Span> {
        match (file.kind, file.path.parent()) {
            (FileKind::Variables, _) => self.secrets_of_tfvars(file),
            (FileKind::Configuration, Some(dir)) => {
                let module = self.module(dir);
                let secrets = file.syntax.body.blocks.iter().flat_map(|block| self.secrets_of_block(&module, block));
                spelled_out(secrets).into_iter().chain(credentials_in_sources(file, "module")).collect()
            }
            (FileKind::OtherHcl, _) => self.secrets_of_unit(file),
            (FileKind::Component, Some(dir)) => {
                let stack = self.module(dir);
                let own = stack.blocks.iter().filter(|block| block.span.file == file.syntax.id);
                let secrets = own.flat_map(|block| self.secrets_of_block(&stack, block));
                spelled_out(secrets).into_iter().chain(credentials_in_sources(file, "component")).collect()
            }
            (FileKind::Deployment, Some(dir)) => secrets_of_deployments(file, &self.module(dir)),
            (FileKind::Test, _) => self.secrets_of_test(file),
            _ => Vec::new(),
        }
    }

    /// The values in `variables` of the module's sensitive variables, and the defaults of the file's own.
    fn secrets_of_test(&self, file: &SourceFile) -> Vec<Span> {
        let Some(module) = self.graph().module_of(&file.path).map(|dir| self.module(dir)) else { return Vec::new() };
        let body = &file.syntax.body;
        let mut secrets = Vec::new();
        find_sensitive_calls(body, &mut secrets);
        let lists = body.blocks_named("run").map(|run| &run.body).chain([body]);
        let given = lists.flat_map(|body| body.blocks_named("variables")).flat_map(|list| &list.body.attributes);
        secrets.extend(given.filter(|given| module.has_secret_variable(&given.name.text)).map(|given| &given.value));
        for provider in body.blocks_named("provider") {
            self.find_secrets_of_provider(&module, provider, &mut secrets);
        }
        let own = body.blocks_named("variable").filter(|variable| variable.body.attribute("sensitive").is_some());
        secrets.extend(own.filter_map(|variable| variable.body.attribute("default")).map(|default| &default.value));
        spelled_out(secrets)
    }

    /// The values in `inputs` of the sensitive variables of the units that the file is part of.
    fn secrets_of_unit(&self, file: &SourceFile) -> Vec<Span> {
        let modules: Vec<_> =
            self.graph().roots_served_by(&file.path).iter().map(|unit| self.root_module(unit)).collect();
        let is_secret = |name: &str| modules.iter().any(|module| module.has_secret_variable(name));
        let inputs = file.syntax.body.attribute("inputs").into_iter();
        let mut secrets = spelled_out(inputs.flat_map(|inputs| entries_named(&inputs.value, &is_secret)));
        secrets.extend(credentials_in_sources(file, "terraform"));
        secrets
    }

    fn secrets_of_tfvars(&self, file: &SourceFile) -> Vec<Span> {
        let graph = self.graph();
        // A file that is in no module's folder may be given to any of them.
        let modules: Vec<Arc<Module>> = match graph.module_of(&file.path) {
            Some(dir) => graph
                .roots_served_by(&file.path)
                .iter()
                .map(|root| &**root)
                .chain([dir])
                .map(|root| self.root_module(root))
                .collect(),
            None => graph.modules().map(|dir| self.module(dir)).collect(),
        };
        let variables = modules.iter().flat_map(|module| &module.variables);
        let secret: FxHashSet<&SmolStr> =
            variables.filter(|(_, variable)| !variable.marks.is_empty()).map(|(name, _)| name).collect();
        let syntax = &file.syntax;
        if !syntax.errors.is_empty() && secret.iter().any(|name| syntax.text.contains(name.as_str())) {
            // In broken text there is no telling where a value ends.
            return vec![Span::new(syntax.id, 0, syntax.text.len() as u32)];
        }
        let is_declared = |name: &SmolStr| modules.iter().any(|module| module.variables.contains_key(name));
        // A name that is not declared may be a secret one that is misspelt.
        let may_be_secret = |name: &SmolStr| secret.contains(name) || !secret.is_empty() && !is_declared(name);
        let assignments = syntax.body.attributes.iter().filter(|assignment| may_be_secret(&assignment.name.text));
        assignments.map(|assignment| assignment.value.span).collect()
    }

    /// The expressions in a block whose values become sensitive or ephemeral, though they have no mark there yet.
    pub(crate) fn secrets_of_block<'a>(&self, module: &Module, block: &'a Block) -> Vec<&'a Expr> {
        let mut secrets = Vec::new();
        find_sensitive_calls(&block.body, &mut secrets);
        let label = block.labels.first().map_or("", |label| &label.text);
        match block.kind.text.as_str() {
            "output" if module.outputs.get(label).is_some_and(|output| !output.marks.is_empty()) => {
                secrets.extend(block.body.attribute("value").map(|value| &value.value));
            }
            "provider" => self.find_secrets_of_provider(module, block, &mut secrets),
            "variable" if module.has_secret_variable(label) => {
                secrets.extend(block.body.attribute("default").map(|default| &default.value));
            }
            "module" => {
                if let Some(child) = self.child_module(module, label) {
                    let inputs =
                        block.body.attributes.iter().filter(|input| child.has_secret_variable(&input.name.text));
                    secrets.extend(inputs.map(|input| &input.value));
                }
            }
            _ => {
                if let Some(resource) = ResourceName::of(block).and_then(|name| module.resources.get(&name))
                    && let Some(provider) = self.provider_in(module, &resource.provider.name)
                    && let Some(schema) = provider.schema.resource(resource.name.mode, &resource.name.ty)
                {
                    find_sensitive_arguments(&block.body, &schema.block, &mut secrets);
                }
            }
        }
        secrets
    }

    fn find_secrets_of_provider<'a>(&self, module: &Module, block: &'a Block, found: &mut Vec<&'a Expr>) {
        if let Some(name) = block.labels.first()
            && let Some(provider) = self.provider_in(module, &name.text)
            && let Some(schema) = provider.schema.provider_block()
        {
            find_sensitive_arguments(&block.body, &schema, found);
        }
    }
}

/// The values that any object has for a name of one of the Stack's sensitive variables, as locals may hold inputs.
fn secrets_of_deployments(file: &SourceFile, stack: &Module) -> Vec<Span> {
    let arguments = file.syntax.body.blocks.iter().flat_map(|block| &block.body.attributes);
    spelled_out(arguments.flat_map(|argument| entries_named(&argument.value, &|name| stack.has_secret_variable(name))))
}

/// The values that the objects in `expr` have for the keys that `is_meant` picks.
fn entries_named<'a>(expr: &'a Expr, is_meant: &dyn Fn(&str) -> bool) -> Vec<&'a Expr> {
    let mut values = Vec::new();
    expr.walk(&mut |expr| {
        let ExprKind::Object(items) = &expr.kind else { return };
        let meant = items.iter().filter(|item| item.name().is_some_and(|name| is_meant(name)));
        values.extend(meant.map(|item| &item.value));
    });
    values
}

fn credentials_in_sources<'f>(file: &'f SourceFile, block_type: &'f str) -> impl Iterator<Item = Span> {
    let sources = file.syntax.body.blocks_named(block_type).filter_map(|call| call.body.attribute("source"));
    sources.map(|source| source.value.span).flat_map(|span| {
        let ranges = credentials_in(&file.syntax.text[span.range()]);
        ranges.map(move |range| Span::new(span.file, span.start + range.start as u32, span.start + range.end as u32))
    })
}

fn find_sensitive_calls<'a>(body: &'a Body, found: &mut Vec<&'a Expr>) {
    for attribute in &body.attributes {
        attribute.value.walk(&mut |expr| match &expr.kind {
            ExprKind::Call(call) if call.name.text == "sensitive" => found.extend(&call.arguments),
            _ => {}
        });
    }
    body.blocks.iter().for_each(|block| find_sensitive_calls(&block.body, found));
}

fn find_sensitive_arguments<'a>(body: &'a Body, schema: &BlockSchema, found: &mut Vec<&'a Expr>) {
    let is_sensitive = |name: &str| schema.attribute(name).is_some_and(|attribute| attribute.sensitive);
    found.extend(body.attributes.iter().filter(|given| is_sensitive(&given.name.text)).map(|given| &given.value));
    for block in &body.blocks {
        let Some(nested) = schema.block(block_type(block)) else { continue };
        let content = if block.kind.text == "dynamic" { block.body.blocks_named("content").next() } else { None };
        find_sensitive_arguments(&content.unwrap_or(block).body, &nested.block, found);
    }
}

fn spelled_out<'a>(secrets: impl IntoIterator<Item = &'a Expr>) -> Vec<Span> {
    secrets.into_iter().filter(|expr| spells_out_a_value(expr)).map(|expr| expr.span).collect()
}

/// Gives false for a bare reference, such as `var.password`, and for what is null or empty.
fn spells_out_a_value(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Reference(_) | ExprKind::Null | ExprKind::Bool(_) => false,
        ExprKind::String(text) => !text.is_empty(),
        ExprKind::Number(_) | ExprKind::Template(_) => true,
        _ => expr.children().into_iter().any(spells_out_a_value),
    }
}
