//! Turns the objects of a JSON file into the blocks that they stand for.

use std::sync::Arc;

use super::language::{self, BlockSpec, Kind};
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, File, Ident, ObjectItem, Span, SyntaxError};

pub(super) fn lower(file: &mut File, spec: &'static BlockSpec) {
    let mut lowering = Lowering { file: Some(file), errors: Vec::new(), constants: Vec::new() };
    let properties = file.body.attributes.iter().map(|property| (property.name.clone(), &property.value));
    let body = Body { damaged: file.body.damaged, ..lowering.body(properties.collect(), file.body.span, spec) };
    let Lowering { errors, constants, .. } = lowering;
    let evaluated = |error: &&SyntaxError| !constants.iter().any(|constant| constant.contains(error.span));
    file.errors.extend(file.template_errors.iter().filter(evaluated).cloned().chain(errors));
    file.body = body;
}

/// The blocks that an attribute of a JSON body stands for, where a schema says it is a block.
pub fn json_blocks(attribute: &Attribute, labels: usize) -> Vec<Arc<Block>> {
    let mut blocks = Vec::new();
    let mut lowering = Lowering { file: None, errors: Vec::new(), constants: Vec::new() };
    lowering.blocks(&attribute.name, Vec::new(), labels, &attribute.value, &language::NESTED, &mut blocks);
    blocks
}

struct Lowering<'a> {
    file: Option<&'a File>,
    errors: Vec<SyntaxError>,
    /// Values whose strings are plain text.
    constants: Vec<Span>,
}

fn properties(items: &[ObjectItem]) -> Vec<(Ident, &Expr)> {
    let name = |item: &ObjectItem| match &item.key.kind {
        ExprKind::String(text) => Ident { text: text.clone(), span: item.key.span },
        _ => Ident { text: "${…}".into(), span: item.key.span },
    };
    items.iter().map(|item| (name(item), &item.value)).collect()
}

/// Only a block can hold `dynamic`, whose iterator must be seen to be bound.
fn holds_dynamic_block(value: &Expr) -> bool {
    let has_key = |expr: &Expr, key: &str, test: &dyn Fn(&Expr) -> bool| match &expr.kind {
        ExprKind::Object(items) => properties(items).iter().any(|(name, value)| name.text == key && test(value)),
        _ => false,
    };
    let has_content = |labelled: &Expr| labelled.children().iter().any(|block| has_key(block, "content", &|_| true));
    has_key(value, "dynamic", &has_content) || value.children().into_iter().any(holds_dynamic_block)
}

impl Lowering<'_> {
    fn body(&mut self, properties: Vec<(Ident, &Expr)>, span: Span, spec: &'static BlockSpec) -> Body {
        let mut body = Body { span, json: true, ..Body::default() };
        for (name, value) in properties {
            let nested =
                spec.block(&name.text).or((spec.open && holds_dynamic_block(value)).then_some(&language::NESTED));
            let is_constant =
                spec.argument(&name.text).is_some_and(|argument| matches!(argument.kind, Kind::Constant(_)));
            match nested {
                _ if name.text == "//" => self.constants.push(value.span),
                Some(nested) => self.blocks(&name, Vec::new(), nested.labels.len(), value, nested, &mut body.blocks),
                None => {
                    let literal = if is_constant { self.file.map(|file| file.literal_json(value)) } else { None };
                    self.constants.extend(literal.as_ref().map(|literal| literal.span));
                    let span = name.span.to(value.span);
                    let value = literal.unwrap_or_else(|| value.clone());
                    body.attributes.push(Arc::new(Attribute { name, value, span }));
                }
            }
        }
        body
    }

    fn blocks(
        &mut self,
        kind: &Ident,
        labels: Vec<Ident>,
        wanted: usize,
        value: &Expr,
        spec: &'static BlockSpec,
        out: &mut Vec<Arc<Block>>,
    ) {
        match &value.kind {
            ExprKind::Null | ExprKind::Invalid => {}
            ExprKind::Tuple(items) => {
                items.iter().for_each(|item| self.blocks(kind, labels.clone(), wanted, item, spec, out))
            }
            ExprKind::Object(items) if labels.len() < wanted => {
                for (label, inner) in properties(items).into_iter().filter(|(label, _)| label.text != "//") {
                    self.blocks(kind, [labels.clone(), vec![label]].concat(), wanted, inner, spec, out);
                }
            }
            ExprKind::Object(items) => {
                let span = labels.last().unwrap_or(kind).span.to(value.span);
                let body = self.body(properties(items), value.span, spec);
                out.push(Arc::new(Block { kind: kind.clone(), labels, body, span }));
            }
            _ => {
                let message = format!("`{}` is a block, so it needs an object or an array of objects", kind.text);
                self.errors.push(SyntaxError { span: value.span, message });
            }
        }
    }
}
