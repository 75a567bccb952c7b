//! Ways through the tree.

use std::sync::Arc;

use super::Span;
use super::ast::*;

impl Body {
    /// The first attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<&Arc<Attribute>> {
        self.attributes.iter().find(|attribute| attribute.name.text == name)
    }

    pub fn blocks_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Arc<Block>> {
        self.blocks.iter().filter(move |block| block.kind.text == name)
    }

    /// For a body as it was parsed, whose items are in source order.
    pub fn block_around(&self, span: Span) -> Option<&Arc<Block>> {
        first_around(&self.blocks, span, |block| block.span)
    }

    /// The attribute that `span` lies in.
    pub fn attribute_around(&self, span: Span) -> Option<&Arc<Attribute>> {
        first_around(&self.attributes, span, |attribute| attribute.span)
    }

    /// As [`Body::attribute_around`], in nested blocks too.
    pub fn nested_attribute_around(&self, span: Span) -> Option<&Arc<Attribute>> {
        match self.block_around(span) {
            Some(block) => block.body.nested_attribute_around(span),
            None => self.attribute_around(span),
        }
    }
}

fn first_around<T>(items: &[T], inner: Span, span_of: fn(&T) -> Span) -> Option<&T> {
    items.get(items.partition_point(|item| span_of(item).end < inner.end)).filter(|item| span_of(item).contains(inner))
}

impl Expr {
    /// The expressions directly inside this one, in source order.
    pub fn children(&self) -> Vec<&Expr> {
        let mut children = Vec::new();
        self.for_each_child(&mut |child| children.push(child));
        children
    }

    /// This expression and those inside it that contain `span`, outermost first.
    pub fn around(&self, span: Span) -> impl Iterator<Item = &Expr> {
        std::iter::successors(self.span.contains(span).then_some(self), move |outer| outer.child_around(span))
    }

    fn child_around(&self, span: Span) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Tuple(elements) => first_around(elements, span, |element| element.span),
            ExprKind::Object(items) => {
                let item = first_around(items, span, |item| item.key.span.to(item.value.span))?;
                [&item.key, &item.value].into_iter().find(|part| part.span.contains(span))
            }
            _ => self.children().into_iter().find(|child| child.span.contains(span)),
        }
    }

    /// As [`Expr::children`], without allocating.
    pub fn for_each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Invalid | ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
            ExprKind::Template(template) => visit_parts(&template.parts, visit),
            ExprKind::Tuple(elements) => elements.iter().for_each(visit),
            ExprKind::Object(items) => {
                for item in items {
                    visit(&item.key);
                    visit(&item.value);
                }
            }
            ExprKind::Reference(reference) => visit_steps(&reference.steps, visit),
            ExprKind::Access(base, steps) => {
                visit(base);
                visit_steps(steps, visit);
            }
            ExprKind::Call(call) => call.arguments.iter().for_each(visit),
            ExprKind::Unary(_, inner) | ExprKind::Parens(inner) => visit(inner),
            ExprKind::Binary(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, operand)| visit(operand));
            }
            ExprKind::Conditional(conditional) => {
                visit(&conditional.condition);
                visit(&conditional.then);
                visit(&conditional.otherwise);
            }
            ExprKind::For(for_) => {
                visit(&for_.clause.collection);
                for_.key.iter().chain([&for_.value]).chain(&for_.filter).for_each(visit);
            }
        }
    }

    /// Visits this expression and all inside it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.for_each_child(&mut |child| child.walk(visit));
    }
}

fn visit_steps<'a>(steps: &'a [Step], visit: &mut dyn FnMut(&'a Expr)) {
    for step in steps {
        match &step.kind {
            StepKind::Attribute(_) => {}
            StepKind::Index(key) => visit(key),
            StepKind::Splat(steps) => visit_steps(steps, visit),
        }
    }
}

fn visit_parts<'a>(parts: &'a [TemplatePart], visit: &mut dyn FnMut(&'a Expr)) {
    for part in parts {
        match part {
            TemplatePart::Text(..) => {}
            TemplatePart::Interpolation(expr, _) => visit(expr),
            TemplatePart::If(if_) => {
                visit(&if_.condition);
                visit_parts(&if_.then, visit);
                visit_parts(&if_.otherwise, visit);
            }
            TemplatePart::For(for_) => {
                visit(&for_.clause.collection);
                visit_parts(&for_.body, visit);
            }
        }
    }
}
