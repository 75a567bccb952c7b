//! Every expression and reference of a module, with what is in scope around it.

use std::sync::Arc;

use smol_str::SmolStr;

use super::language::{self, BlockSpec, Kind};
use super::{Module, keyword};
use crate::address::{as_expression, list_items};
use crate::eval::visit_references;
use crate::syntax::{Attribute, Block, Body, Expr, Reference};

/// An argument in its place.
pub struct Site<'a> {
    /// The blocks around it, outermost first.
    pub blocks: &'a [&'a Arc<Block>],
    pub attribute: &'a Arc<Attribute>,
    pub kind: Kind,
    /// The `dynamic` blocks whose iterators are in scope, outermost first.
    pub iterators: &'a [(SmolStr, &'a Arc<Block>)],
}

/// The name that a `dynamic` block gives its iterator.
pub fn iterator_name(dynamic: &Block) -> SmolStr {
    keyword(&dynamic.body, "iterator").or(dynamic.labels.first().map(|label| label.text.clone())).unwrap_or_default()
}

impl Site<'_> {
    /// Visits the references that name declarations or built-in objects.
    pub fn references(&self, visit: &mut impl FnMut(&Reference)) {
        let mut free = |expr: &Expr| {
            let mut bound = self.iterators.iter().map(|(name, _)| name.as_str()).collect();
            visit_references(expr, &mut bound, &mut |reference| visit(reference));
        };
        let value = &self.attribute.value;
        match self.kind {
            Kind::Expression => free(value),
            Kind::References => list_items(value).for_each(|item| free(&item)),
            // Only their keys are expressions.
            Kind::Address | Kind::Provider => as_expression(value).children().into_iter().for_each(free),
            Kind::ProviderMap => value.children().into_iter().flat_map(Expr::children).for_each(free),
            Kind::Constant(_) | Kind::Type | Kind::Keyword(_) | Kind::AttributePaths | Kind::Unchecked => {}
        }
    }

    pub fn visit_body(body: &Body, spec: &'static BlockSpec, visit: &mut dyn FnMut(&Site)) {
        Walk { blocks: Vec::new(), iterators: Vec::new(), visit }.body(body, spec);
    }
}

impl Module {
    pub fn visit_sites(&self, visit: &mut dyn FnMut(&Site)) {
        let mut walk = Walk { blocks: Vec::new(), iterators: Vec::new(), visit };
        self.blocks.iter().for_each(|block| walk.block(block, &language::CONFIGURATION));
    }

    pub fn visit_references(&self, visit: &mut dyn FnMut(&Site, &Reference)) {
        self.visit_sites(&mut |site| site.references(&mut |reference| visit(site, reference)));
    }
}

struct Walk<'a, 'v> {
    blocks: Vec<&'a Arc<Block>>,
    iterators: Vec<(SmolStr, &'a Arc<Block>)>,
    visit: &'v mut dyn FnMut(&Site),
}

impl<'a> Walk<'a, '_> {
    fn block(&mut self, block: &'a Arc<Block>, parent: &'static BlockSpec) {
        let Some(spec) = parent.inner(&block.kind.text) else {
            return;
        };
        let outer = self.iterators.len();
        if spec.name == "dynamic" {
            self.iterators.push((iterator_name(block), block));
        }
        self.blocks.push(block);
        self.body(&block.body, spec);
        self.blocks.pop();
        self.iterators.truncate(outer);
    }

    fn body(&mut self, body: &'a Body, spec: &'static BlockSpec) {
        for attribute in &body.attributes {
            let kind = spec.kind_of(&attribute.name.text);
            let own_iterator = usize::from(spec.name == "dynamic" && attribute.name.text == "for_each");
            let iterators = &self.iterators[..self.iterators.len() - own_iterator];
            (self.visit)(&Site { blocks: &self.blocks, attribute, kind, iterators });
        }
        body.blocks.iter().for_each(|block| self.block(block, spec));
    }
}
