//! A Stack is read as a root module. Its components are module calls, and its deployments are its environments.
//!
//! Start with [`as_module_block`]. `deployments.rs` evaluates the deployments' inputs.

mod deployments;

use std::sync::Arc;

pub use deployments::Deployments;

use smol_str::SmolStr;

use super::language;
use crate::address::embedded_stack;
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Ident, ObjectItem, Reference};

/// The block of a module that means the same as a top-level block of a component file. Every part keeps its place.
pub(super) fn as_module_block(block: &Arc<Block>) -> Option<Arc<Block>> {
    let lowered = match block.kind.text.as_str() {
        "variable" | "locals" | "output" => return Some(block.clone()),
        "component" | "stack" => as_call(block),
        "provider" => as_provider(block)?,
        "required_providers" => Block {
            kind: word("terraform", &block.kind),
            labels: Vec::new(),
            body: Body { blocks: vec![block.clone()], span: block.span, ..Body::default() },
            span: block.span,
        },
        _ => return None,
    };
    Some(Arc::new(lowered))
}

fn word(text: &str, place: &Ident) -> Ident {
    Ident { text: text.into(), span: place.span }
}

/// The entries of a block's `inputs`, as arguments. Gives `None` unless it is an object whose keys are written out.
pub fn written_inputs(block: &Block) -> Option<Vec<Arc<Attribute>>> {
    let Some(inputs) = block.body.attribute("inputs") else { return Some(Vec::new()) };
    let ExprKind::Object(items) = &inputs.value.kind else { return None };
    let as_argument = |ObjectItem { key, value }: &ObjectItem| {
        let ExprKind::String(text) = &key.kind else { return None };
        let name = Ident { text: text.clone(), span: key.span };
        Some(Arc::new(Attribute { name, value: value.clone(), span: key.span.to(value.span) }))
    };
    items.iter().map(as_argument).collect()
}

/// The name of the call that a `module`, `component` or `stack` block is.
pub fn call_name(block: &Block) -> Option<SmolStr> {
    let label = &block.labels.first()?.text;
    Some(if block.kind.text == "stack" { embedded_stack(label) } else { label.clone() })
}

/// How a Stack refers to one of its calls.
pub fn reference_to(call: &str) -> String {
    if is_embedded_stack(call) { call.to_owned() } else { format!("component.{call}") }
}

pub fn is_embedded_stack(call: &str) -> bool {
    call.starts_with(embedded_stack("").as_str())
}

fn as_call(component: &Block) -> Block {
    let written = &component.body;
    let own = ["source", "version", "for_each", "depends_on"].into_iter().filter_map(|name| written.attribute(name));
    let providers = written.attribute("providers").and_then(|providers| as_provider_map(providers));
    let mut body = Body { attributes: own.cloned().chain(providers).collect(), blocks: Vec::new(), ..written.clone() };
    match (written_inputs(component), written.attribute("inputs")) {
        (Some(inputs), Some(object)) => {
            body.attributes.extend(inputs.into_iter().filter(|it| language::MODULE.argument(&it.name.text).is_none()));
            // A fix adds a missing input here.
            body.span = object.value.span;
        }
        (Some(_), None) => {}
        // Which variables get a value is not known, so the module is not entered.
        (None, inputs) => {
            body.attributes.retain(|argument| !matches!(argument.name.text.as_str(), "source" | "version"));
            body.attributes.extend(inputs.cloned());
            body.damaged = true;
        }
    }
    let labels = component.labels.iter().map(|label| word(&call_name(component).unwrap_or_default(), label));
    Block { kind: word("module", &component.kind), labels: labels.collect(), body, span: component.span }
}

/// `provider.aws.main` becomes `aws.main`.
fn as_provider_map(providers: &Attribute) -> Option<Arc<Attribute>> {
    let ExprKind::Object(items) = &providers.value.kind else { return None };
    let as_item = |item: &ObjectItem| {
        let ExprKind::Reference(reference) = &item.value.kind else { return None };
        let (first, steps) = reference.steps.split_first().filter(|_| reference.root.text == "provider")?;
        let inner = Reference { root: first.attribute_name()?.clone(), steps: steps.to_vec() };
        let value = Expr { kind: ExprKind::Reference(Box::new(inner)), span: item.value.span };
        let key = match &item.key.kind {
            ExprKind::String(name) => {
                let root = Ident { text: name.clone(), span: item.key.span };
                Expr { kind: ExprKind::Reference(Box::new(Reference { root, steps: Vec::new() })), span: item.key.span }
            }
            _ => item.key.clone(),
        };
        Some(ObjectItem { key, value })
    };
    let value = Expr { kind: ExprKind::Object(items.iter().filter_map(as_item).collect()), span: providers.value.span };
    Some(Arc::new(Attribute { value, ..providers.clone() }))
}

/// The second label becomes the alias, and `config` the body.
fn as_provider(provider: &Block) -> Option<Block> {
    let [ty, name] = &provider.labels[..] else { return None };
    let config = provider.body.blocks_named("config").next();
    let mut body = config.map_or(Body { span: provider.body.span, ..Body::default() }, |config| config.body.clone());
    let alias = Expr { kind: ExprKind::String(name.text.clone()), span: name.span };
    body.attributes.push(Arc::new(Attribute { name: word("alias", name), value: alias, span: name.span }));
    body.attributes.extend(provider.body.attribute("for_each").cloned());
    Some(Block { labels: vec![ty.clone()], body, ..provider.clone() })
}
