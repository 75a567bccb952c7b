//! The type that a variable's or a local's uses ask of it.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::address::{Mention, Name, ResourceName};
use crate::analysis::Loader;
use crate::config::{Module, block_type, iterator_name};
use crate::eval::functions;
use crate::model::inner_schema;
use crate::rules::Context;
use crate::schema::BlockSchema;
use crate::syntax::{
    BinaryOp, Block, Body, Call, Expr, ExprKind, ForClause, Reference, Span, StepKind, TemplatePart, UnaryOp,
};
use crate::value::{Field, Type};

impl Context<'_> {
    pub fn type_wanted_of(&self, name: &Name) -> Type {
        uses_of(self.module(), name, self.sources.loader()).ty
    }
}

pub struct Uses {
    /// `any` wherever the uses say nothing.
    pub ty: Type,
    /// A use that may need attributes which an object in `ty` lacks.
    pub passed_whole: Option<Span>,
    pub guarded: Vec<GuardedRead>,
}

/// A call of `lookup`, `try` or `can` that reads an attribute which may be missing.
pub struct GuardedRead {
    pub function: SmolStr,
    pub call: Span,
    /// The call's first argument.
    pub subject: Span,
    /// The attributes on the way to the one that is read, with nothing for an element of a collection.
    pub path: Vec<Option<SmolStr>>,
    /// What the call gives otherwise, if that is one expression.
    pub fallback: Option<Expr>,
}

pub fn uses_of(module: &Module, name: &Name, loader: &dyn Loader) -> Uses {
    let mut inference = Inference {
        name,
        aliases: Vec::new(),
        ty: Type::Dynamic,
        optional: false,
        whole_uses: Vec::new(),
        guarded: Vec::new(),
    };
    let may_use_it = |block: &&Arc<Block>| {
        module
            .file(block.span.file)
            .is_some_and(|file| file.syntax.slice(block.span).contains(name.last_word().as_str()))
    };
    for block in module.blocks.iter().filter(may_use_it) {
        let resource = ResourceName::of(block).and_then(|name| module.resources.get(&name));
        let schema = resource.and_then(|resource| {
            loader
                .provider(&module.provider_source(&resource.provider.name))?
                .schema
                .resource(resource.name.mode, &resource.name.ty)
        });
        let child_module = match block.labels.first() {
            Some(name) if block.kind.text == "module" => loader.child_module(module, std::slice::from_ref(&name.text)),
            _ => None,
        };
        inference.aliases.clear();
        if let Some(for_each) = block.body.attribute("for_each") {
            inference.iterate("each".into(), &for_each.value, Type::map, true);
        }
        inference.body(&block.body, schema.as_ref().map(|schema| &schema.block), child_module.as_deref());
    }
    let Inference { ty, whole_uses, guarded, .. } = inference;
    let narrows = |path: &[Part]| {
        let part = path.iter().try_fold(&ty, |ty, part| match part {
            Part::Field(name, _) => ty.field(name).map(|field| &field.ty).or(ty.element()),
            Part::Element(_) => ty.element(),
        });
        // An object that is read by a computed key has no element type.
        part.is_none_or(Type::has_object)
    };
    let passed_whole = whole_uses.iter().find(|(path, _)| narrows(path)).map(|(_, span)| *span);
    Uses { ty, passed_whole, guarded }
}

#[derive(Clone)]
enum Part {
    Field(SmolStr, bool),
    Element(fn(Type) -> Type),
}

/// A name that stands for the elements of a part of the value.
struct Alias {
    name: SmolStr,
    /// This is `None` if it stands for something else, and only hides the names outside it.
    path: Option<Vec<Part>>,
    has_value_attribute: bool,
}

struct Inference<'a> {
    name: &'a Name,
    aliases: Vec<Alias>,
    ty: Type,
    /// True inside `try`, where the last attribute read may be missing.
    optional: bool,
    /// The parts that go where no type says which attributes they need.
    whole_uses: Vec<(Vec<Part>, Span)>,
    guarded: Vec<GuardedRead>,
}

fn merged(a: &Type, b: &Type) -> Type {
    match (a, b) {
        (Type::Dynamic, _) => b.clone(),
        (Type::Object(_), Type::Object(_)) => {
            let of_a = a.fields().iter().map(|field| match b.field(&field.name) {
                Some(other) => Field {
                    ty: merged(&field.ty, &other.ty),
                    optional: field.optional || other.optional,
                    ..field.clone()
                },
                None => field.clone(),
            });
            Type::object(of_a.chain(b.fields().iter().filter(|field| a.field(&field.name).is_none()).cloned()))
        }
        (Type::String, Type::Number | Type::Bool) => b.clone(),
        _ => a.element().zip(b.element()).map_or(a.clone(), |(ours, theirs)| a.with_element(merged(ours, theirs))),
    }
}

impl Inference<'_> {
    /// The part of the value that an expression reads, if it does nothing else.
    fn path(&self, expr: &Expr) -> Option<Vec<Part>> {
        let reference = match &expr.kind {
            ExprKind::Reference(reference) => reference,
            ExprKind::Parens(inner) => return self.path(inner),
            ExprKind::Call(call) => {
                return match (call.name.text.as_str(), call.arguments.as_slice()) {
                    ("lookup", [map, Expr { kind: ExprKind::String(key), .. }, rest @ ..]) => {
                        Some([self.path(map)?, vec![Part::Field(key.clone(), !rest.is_empty())]].concat())
                    }
                    ("try", [first, ..]) => self.path(first).map(with_optional_end),
                    _ => None,
                };
            }
            _ => return None,
        };
        let (mut path, steps) = match self.aliases.iter().rfind(|alias| alias.name == reference.root.text) {
            Some(alias) if alias.has_value_attribute => match reference.steps.split_first()? {
                (first, rest) if first.attribute_name()?.text == "value" => (alias.path.clone()?, rest),
                _ => return None,
            },
            Some(alias) => (alias.path.clone()?, &reference.steps[..]),
            None => (Vec::new(), Mention::of(reference).filter(|mention| mention.name == *self.name)?.rest),
        };
        for step in steps {
            path.push(match &step.kind {
                StepKind::Attribute(name) => Part::Field(name.text.clone(), false),
                StepKind::Index(key) => match &key.kind {
                    ExprKind::String(name) => Part::Field(name.clone(), false),
                    ExprKind::Number(_) => Part::Element(Type::list),
                    ExprKind::Reference(key) if key.root.text == "count" => Part::Element(Type::list),
                    _ => Part::Element(Type::map),
                },
                StepKind::Splat(_) => return None,
            });
        }
        Some(path)
    }

    fn note(&mut self, path: &[Part], leaf: &Type) {
        let wrap = |inner: Type, part: &Part| match part {
            Part::Field(name, optional) => {
                Type::object([Field { optional: *optional, ..Field::new(name.clone(), inner) }])
            }
            Part::Element(collection) => collection(inner),
        };
        self.ty = merged(&self.ty, &path.iter().rev().fold(leaf.clone(), wrap));
    }

    /// Notes each `lookup` and `try` in a chain that has a [`Inference::path`], and what their fallbacks read.
    fn note_guards(&mut self, expr: &Expr, wanted: &Type) {
        match &expr.kind {
            ExprKind::Parens(inner) => self.note_guards(inner, wanted),
            ExprKind::Call(call) => {
                let fallbacks = &call.arguments[if call.name.text == "lookup" { 2 } else { 1 }..];
                self.note_guard(call, expr.span, self.path(expr), fallbacks);
                self.note_guards(&call.arguments[0], &Type::Dynamic);
                fallbacks.iter().for_each(|fallback| self.expr(fallback, wanted));
            }
            _ => {}
        }
    }

    fn note_guard(&mut self, call: &Call, span: Span, path: Option<Vec<Part>>, fallbacks: &[Expr]) {
        let Some(path @ [.., Part::Field(..)]) = path.as_deref() else { return };
        let name = |part: &Part| if let Part::Field(name, _) = part { Some(name.clone()) } else { None };
        self.guarded.push(GuardedRead {
            function: call.name.text.clone(),
            call: span,
            subject: call.arguments[0].span,
            path: path.iter().map(name).collect(),
            fallback: if let [only] = fallbacks { Some(only.clone()) } else { None },
        });
    }

    fn iterate(&mut self, name: SmolStr, collection: &Expr, kind: fn(Type) -> Type, has_value_attribute: bool) {
        let path = self.path(collection).map(|path| [path, vec![Part::Element(kind)]].concat());
        match &path {
            Some(path) => {
                self.note(path, &Type::Dynamic);
                self.note_guards(collection, &Type::Dynamic);
            }
            None => self.expr(collection, &Type::Dynamic),
        }
        self.aliases.push(Alias { name, path, has_value_attribute });
    }

    fn body(&mut self, body: &Body, schema: Option<&BlockSchema>, child_module: Option<&Module>) {
        for attribute in body.attributes.iter().filter(|attribute| attribute.name.text != "for_each") {
            let name = &attribute.name.text;
            let declared = schema
                .and_then(|schema| schema.attribute(name))
                .map(|declared| &declared.ty)
                .or(child_module.and_then(|child_module| Some(&child_module.variables.get(name)?.ty)));
            self.expr(
                &attribute.value,
                declared.unwrap_or(if name == "count" { &Type::Number } else { &Type::Dynamic }),
            );
        }
        for block in &body.blocks {
            let outer = self.aliases.len();
            let for_each = if block.kind.text == "dynamic" { block.body.attribute("for_each") } else { None };
            let name = if for_each.is_some() { block_type(block) } else { &block.kind.text };
            let inner = schema.and_then(|schema| inner_schema(schema, name)).map(|(_, inner)| inner);
            if let Some(for_each) = for_each {
                self.iterate(iterator_name(block), &for_each.value, Type::list, true);
            }
            self.body(&block.body, if name == "content" { schema } else { inner.as_deref() }, None);
            self.aliases.truncate(outer);
        }
    }

    fn within(&mut self, clause: &ForClause, body: impl FnOnce(&mut Self)) {
        let outer = self.aliases.len();
        let is_indexed = clause.key.as_ref().is_none_or(|key| matches!(key.text.as_str(), "i" | "idx" | "index"));
        self.iterate(
            clause.value.text.clone(),
            &clause.collection,
            if is_indexed { Type::list } else { Type::map },
            false,
        );
        body(self);
        self.aliases.truncate(outer);
    }

    fn expr(&mut self, expr: &Expr, wanted: &Type) {
        if let Some(path) = self.path(expr) {
            if !wanted.has_object() {
                self.whole_uses.push((path.clone(), expr.span));
            }
            self.note(&if self.optional { with_optional_end(path) } else { path }, wanted);
            return self.note_guards(expr, wanted);
        }
        let element = wanted.element().unwrap_or(&Type::Dynamic);
        match &expr.kind {
            ExprKind::Template(template) => match template.parts.as_slice() {
                [TemplatePart::Interpolation(only, _)] => self.expr(only, wanted),
                parts => self.template(parts),
            },
            ExprKind::Tuple(items) => items.iter().for_each(|item| self.expr(item, element)),
            ExprKind::Object(items) => items.iter().for_each(|item| self.expr(&item.value, element)),
            ExprKind::Unary(operator, operand) => {
                self.expr(operand, if *operator == UnaryOp::Not { &Type::Bool } else { &Type::Number })
            }
            ExprKind::Binary(first, rest) => {
                let ty = match rest[0].0 {
                    BinaryOp::And | BinaryOp::Or => Type::Bool,
                    BinaryOp::Equal | BinaryOp::NotEqual => {
                        Some(crate::eval::constant(&rest[0].1).0.ty()).filter(Type::is_primitive).unwrap_or_default()
                    }
                    _ => Type::Number,
                };
                if let [(_, Expr { kind: ExprKind::Null, .. })] = rest[..] {
                    return self.tested(first);
                }
                expr.for_each_child(&mut |operand| self.expr(operand, &ty));
            }
            ExprKind::Conditional(branches) => {
                self.expr(&branches.condition, &Type::Bool);
                [&branches.then, &branches.otherwise].into_iter().for_each(|branch| self.expr(branch, wanted));
            }
            ExprKind::For(each) => self.within(&each.clause, |inference| {
                if let Some(key) = &each.key {
                    inference.expr(key, &Type::String);
                }
                inference.expr(&each.value, element);
                if let Some(filter) = &each.filter {
                    inference.expr(filter, &Type::Bool);
                }
            }),
            ExprKind::Call(call) => {
                if let ("can", [tested]) = (call.name.text.as_str(), &call.arguments[..]) {
                    self.note_guard(call, expr.span, self.path(tested), &[]);
                }
                self.call(call, wanted);
            }
            ExprKind::Reference(reference)
                if let Some(splat) =
                    reference.steps.iter().position(|step| matches!(step.kind, StepKind::Splat(_))) =>
            {
                let before = Reference { root: reference.root.clone(), steps: reference.steps[..splat].to_vec() };
                self.expr(&Expr { kind: ExprKind::Reference(before.into()), span: expr.span }, &Type::Dynamic);
            }
            _ => expr.children().into_iter().for_each(|child| self.expr(child, &Type::Dynamic)),
        }
    }

    fn template(&mut self, parts: &[TemplatePart]) {
        for part in parts {
            match part {
                TemplatePart::Text(..) => {}
                TemplatePart::Interpolation(inner, _) => self.expr(inner, &Type::String),
                TemplatePart::If(branches) => {
                    self.expr(&branches.condition, &Type::Bool);
                    self.template(&branches.then);
                    self.template(&branches.otherwise);
                }
                TemplatePart::For(each) => self.within(&each.clause, |inference| inference.template(&each.body)),
            }
        }
    }

    /// Notes a use that asks only whether the value is there, or how many elements it has.
    fn tested(&mut self, expr: &Expr) {
        self.expr(expr, &Type::Dynamic);
        self.whole_uses.retain(|(_, span)| *span != expr.span);
    }

    fn call(&mut self, call: &Call, wanted: &Type) {
        let name = call.name.text.as_str();
        let outer = std::mem::replace(&mut self.optional, call.absorbs_errors());
        for (index, argument) in call.arguments.iter().enumerate() {
            let parameter = functions::find(name).and_then(|function| function.parameter(index));
            match name {
                "try" | "coalesce" | "merge" | "concat" => self.expr(argument, wanted),
                "length" | "can" => self.tested(argument),
                "toset" => self.expr(argument, &Type::list(Type::String)),
                _ => self.expr(argument, parameter.map_or(&Type::Dynamic, |parameter| &parameter.ty)),
            }
        }
        self.optional = outer;
    }
}

fn with_optional_end(mut path: Vec<Part>) -> Vec<Part> {
    if let Some(Part::Field(_, optional)) = path.last_mut() {
        *optional = true;
    }
    path
}
