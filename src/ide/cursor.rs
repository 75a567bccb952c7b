//! A place in a file, and the syntax around it.

use std::sync::Arc;

use super::shape::{BodySpec, file_spec};
use crate::config::language::Kind;
use crate::config::{FileKind, Module, Site, SourceFile, runs_at_destroy};
use crate::eval::ParsedTemplate;
use crate::syntax::{Attribute, Block, Expr, ExprKind, Span, Step, StepKind};
use crate::workspace::Snapshot;

#[derive(Clone)]
pub struct Cursor<'a> {
    pub snapshot: &'a Snapshot,
    pub file: Arc<SourceFile>,
    /// The module that the file is part of, gives values to or tests; otherwise an empty one.
    pub module: Arc<Module>,
    /// Empty unless something is selected.
    pub selection: Span,
    /// The file as a template, if it is no kind of HCL.
    pub(super) template: Option<Arc<ParsedTemplate>>,
}

/// A step, with the expression that it is a step of.
#[derive(Clone, Copy)]
pub(super) struct StepAt<'a> {
    pub expr: &'a Expr,
    pub step: &'a Step,
    /// The end of the expression that the step applies to.
    pub base_end: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(snapshot: &'a Snapshot, file: Arc<SourceFile>, start: u32, end: u32) -> Cursor<'a> {
        let id = file.syntax.id;
        let template = (file.kind == FileKind::Other).then(|| ParsedTemplate::new(id, &file.syntax.text));
        Cursor {
            snapshot,
            module: snapshot.module_near(&file.path).unwrap_or_default(),
            selection: Span::new(id, start, end),
            file,
            template,
        }
    }

    pub(super) fn moved_to(&self, selection: Span) -> Cursor<'a> {
        Cursor { selection, ..self.clone() }
    }

    pub fn offset(&self) -> u32 {
        self.selection.start
    }

    pub(super) fn text(&self) -> &str {
        &self.file.syntax.text
    }

    pub(super) fn slice(&self, span: Span) -> &str {
        self.file.syntax.slice(span)
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.selection.file, start as u32, end as u32)
    }

    /// A name without the quotes that a label, a key or a string inside a JSON string has.
    pub(super) fn unquoted(&self, span: Span) -> Span {
        let text = self.slice(span);
        let quote = if text.starts_with("\\\"") { "\\\"" } else { "\"" };
        let opened = text.strip_prefix(quote).unwrap_or(text);
        let start = span.start as usize + text.len() - opened.len();
        Span {
            start: start as u32,
            end: span.end - if opened.ends_with(quote) { quote.len() as u32 } else { 0 },
            ..span
        }
    }

    pub(super) fn is_on(&self, span: Span) -> bool {
        span.contains(self.selection)
    }

    /// The blocks around the cursor, outermost first. It may be in the header of the last.
    pub(super) fn blocks(&self) -> Vec<&Arc<Block>> {
        self.file.blocks_around(self.selection)
    }

    /// The block whose kind or labels the cursor is among.
    pub(super) fn header(&self) -> Option<&Arc<Block>> {
        self.blocks().pop().filter(|block| self.offset() <= block.body.span.start)
    }

    /// The blocks in whose bodies the cursor is.
    pub(super) fn bodies(&self) -> Vec<&Arc<Block>> {
        let mut blocks = self.blocks();
        blocks.pop_if(|block| self.offset() <= block.body.span.start);
        blocks
    }

    pub(super) fn runs_at_destroy(&self) -> bool {
        self.bodies().iter().any(|block| runs_at_destroy(block))
    }

    /// Visits each argument of the file, at any depth.
    pub(super) fn visit_sites(&self, visit: &mut dyn FnMut(&Site)) {
        Site::visit_body(&self.file.syntax.body, file_spec(self.file.kind), visit);
    }

    pub(super) fn shape(&self) -> BodySpec {
        BodySpec::of(self, &self.bodies())
    }

    pub(super) fn attribute(&self) -> Option<&Arc<Attribute>> {
        self.file.attribute_around(self.selection)
    }

    /// How the value that the cursor is in is read.
    pub(super) fn value_kind(&self) -> Kind {
        self.attribute().map_or(Kind::Expression, |attribute| self.shape().kind_of(&attribute.name.text))
    }

    /// The expressions around the cursor, outermost first.
    pub(super) fn exprs(&self) -> Vec<&Expr> {
        let Some(template) = &self.template else { return self.file.exprs_around(self.selection) };
        let inner = |expr: &&'_ Expr| expr.children().into_iter().position(|child| self.is_on(child.span));
        std::iter::successors(Some(&template.expr), |expr| Some(expr.children()[inner(expr)?])).collect()
    }

    /// The innermost step that the cursor is on, past its dot or bracket.
    pub(super) fn step(&self) -> Option<StepAt<'_>> {
        let is_here = |at: &StepAt| at.step.span.start < self.offset() && self.is_on(at.step.span);
        self.exprs().into_iter().rev().find_map(|expr| steps_of(expr).into_iter().rfind(is_here))
    }
}

/// The steps of a reference or an access, those inside splats too, in source order.
pub(super) fn steps_of(expr: &Expr) -> Vec<StepAt<'_>> {
    fn collect<'a>(expr: &'a Expr, mut base_end: u32, steps: &'a [Step], found: &mut Vec<StepAt<'a>>) {
        for step in steps {
            found.push(StepAt { expr, step, base_end });
            if let StepKind::Splat(inner) = &step.kind {
                collect(expr, inner.first().map_or(step.span.end, |first| first.span.start), inner, found);
            }
            base_end = step.span.end;
        }
    }
    let mut found = Vec::new();
    match &expr.kind {
        ExprKind::Reference(reference) => collect(expr, reference.root.span.end, &reference.steps, &mut found),
        ExprKind::Access(base, steps) => collect(expr, base.span.end, steps, &mut found),
        _ => {}
    }
    found
}

impl StepAt<'_> {
    /// What the step applies to.
    pub fn base(&self) -> Span {
        Span { end: self.base_end, ..self.expr.span }
    }

    /// The attribute or constant key that it reads, and where that is written.
    pub fn name(&self) -> Option<(&str, Span)> {
        match &self.step.kind {
            StepKind::Attribute(name) => Some((&name.text, name.span)),
            StepKind::Index(key) if let ExprKind::String(text) = &key.kind => Some((text, key.span)),
            _ => None,
        }
    }
}
