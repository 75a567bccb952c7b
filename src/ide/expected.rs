//! The type that the place of an expression asks for.

use smol_str::SmolStr;

use super::Cursor;
use super::shape::{BodySpec, ProviderBody};
use crate::address::Address;
use crate::config::language::{ConstantType, Kind};
use crate::config::{FileKind, Variable};
use crate::eval::functions;
use crate::syntax::{Attribute, BinaryOp, Expr, ExprKind, UnaryOp};
use crate::value::{Field, Type};

/// Functions whose arguments have the type of their result.
pub(super) const TRANSPARENT: [&str; 11] = [
    "merge",
    "concat",
    "try",
    "coalesce",
    "coalescelist",
    "distinct",
    "tolist",
    "toset",
    "tomap",
    "sensitive",
    "nonsensitive",
];

#[derive(Default)]
pub(super) struct Expected {
    pub ty: Type,
    /// The names from the provider's block down to the argument that takes the value.
    pub schema_path: Vec<SmolStr>,
    /// The variable that takes the value as a whole.
    pub variable: Option<(std::sync::Arc<crate::config::Module>, SmolStr)>,
    /// The module whose variables the value's keys are, as in Terragrunt's `inputs`.
    pub inputs_of: Option<std::sync::Arc<crate::config::Module>>,
}

impl Expected {
    fn of_type(ty: Type) -> Expected {
        Expected { ty, ..Expected::default() }
    }

    /// An object with a key for each of the module's variables.
    pub fn of_inputs(module: std::sync::Arc<crate::config::Module>) -> Expected {
        let field = |(name, variable): (&SmolStr, &Variable)| Field {
            optional: !variable.is_required(),
            ..Field::new(name.clone(), variable.ty.clone())
        };
        let ty = Type::object(module.variables.iter().map(field));
        Expected { inputs_of: Some(module), ..Expected::of_type(ty) }
    }

    pub fn variable(&self) -> Option<&Variable> {
        self.variable.as_ref().and_then(|(module, name)| module.variables.get(name))
    }

    /// The variable that the key `name` of the value sets.
    pub fn input(&self, name: &str) -> Option<&Variable> {
        self.inputs_of.as_ref()?.variables.get(name)
    }

    fn element(self) -> Expected {
        Expected { ty: self.ty.element().cloned().unwrap_or_default(), variable: None, ..self }
    }

    fn member(mut self, key: &Expr) -> Expected {
        let (Type::Object(_), ExprKind::String(name)) = (&self.ty, &key.kind) else { return self.element() };
        self.schema_path.push(name.clone());
        let variable = self.inputs_of.take().map(|module| (module, name.clone()));
        Expected { ty: self.ty.field(name).map(|field| field.ty.clone()).unwrap_or_default(), variable, ..self }
    }

    /// What `outer`, of which this is expected, expects of its child `inner`.
    fn inside(self, outer: &Expr, inner: &Expr) -> Expected {
        let is = |expr: &Expr| std::ptr::eq(expr, inner);
        match &outer.kind {
            ExprKind::Parens(_) => self,
            ExprKind::Tuple(items) => match (&self.ty, items.iter().position(is)) {
                (Type::Tuple(types), Some(index)) => Expected::of_type(types.get(index).cloned().unwrap_or_default()),
                _ => self.element(),
            },
            ExprKind::Object(items) => {
                items.iter().find(|item| is(&item.value)).map_or_else(Expected::default, |item| self.member(&item.key))
            }
            ExprKind::Conditional(conditional) if is(&conditional.condition) => Expected::of_type(Type::Bool),
            ExprKind::Conditional(_) => self,
            ExprKind::For(each) if is(&each.value) && !each.groups => self.element(),
            ExprKind::For(each) if each.filter.as_ref().is_some_and(is) => Expected::of_type(Type::Bool),
            ExprKind::Call(call) => self.argument(call, call.arguments.iter().position(is).unwrap_or(0)),
            ExprKind::Unary(UnaryOp::Not, _) => Expected::of_type(Type::Bool),
            ExprKind::Unary(UnaryOp::Negate, _) => Expected::of_type(Type::Number),
            ExprKind::Binary(_, rest) => Expected::of_type(match rest[0].0 {
                BinaryOp::And | BinaryOp::Or => Type::Bool,
                BinaryOp::Equal | BinaryOp::NotEqual => Type::Dynamic,
                _ => Type::Number,
            }),
            ExprKind::Template(_) => Expected::of_type(Type::String),
            _ => Expected::default(),
        }
    }

    fn argument(self, call: &crate::syntax::Call, index: usize) -> Expected {
        if TRANSPARENT.contains(&call.name.text.as_str()) {
            return self;
        }
        let parameter = functions::find(&call.name.text).and_then(|function| function.parameter(index));
        Expected::of_type(parameter.map(|parameter| parameter.ty.clone()).unwrap_or_default())
    }
}

impl Cursor<'_> {
    /// What is expected of the last of `exprs`, which lead down from the cursor's attribute.
    pub(super) fn expected_of(&self, exprs: &[&Expr]) -> Expected {
        let outermost =
            self.attribute().map(|attribute| self.expected_of_argument(&self.shape(), attribute)).unwrap_or_default();
        exprs.windows(2).fold(outermost, |expected, pair| expected.inside(pair[0], pair[1]))
    }

    /// What is expected of something typed at the cursor.
    pub(super) fn expected_here(&self) -> Expected {
        let exprs = self.exprs();
        let expected = self.expected_of(&exprs);
        match exprs.last().map(|expr| &expr.kind) {
            Some(ExprKind::Tuple(_)) => expected.element(),
            Some(ExprKind::Call(call)) if self.offset() > call.name.span.end => {
                expected.argument(call, self.argument_index(call))
            }
            _ => expected,
        }
    }

    /// Which of a call's arguments the cursor is at.
    pub(super) fn argument_index(&self, call: &crate::syntax::Call) -> usize {
        let is_passed = |argument: &&Expr| {
            self.text()
                .get(argument.span.end as usize..self.offset() as usize)
                .is_some_and(|between| between.contains(','))
        };
        call.arguments.iter().take_while(is_passed).count()
    }

    fn expected_of_argument(&self, shape: &BodySpec, attribute: &Attribute) -> Expected {
        let name = &attribute.name.text;
        if self.file.kind == FileKind::OtherHcl && name == "inputs" && self.bodies().is_empty() {
            return Expected::of_inputs(self.module.clone());
        }
        if let Some(expected) = self.expected_of_object(attribute) {
            return expected;
        }
        if let Some(argument) = shape.spec.argument(name) {
            return Expected::of_type(match (shape.spec.name, argument.name, argument.kind) {
                ("variable", "default", _) => self.declared_type().unwrap_or_default(),
                ("import", "identity", _) => self.identity_type().unwrap_or_default(),
                (_, "count", _) => Type::Number,
                (_, "condition" | "enabled" | "prevent_destroy", _) | (.., Kind::Constant(ConstantType::Flag)) => {
                    Type::Bool
                }
                (_, "error_message" | "id", _) | (.., Kind::Constant(ConstantType::Text)) => Type::String,
                _ => Type::Dynamic,
            });
        }
        if let Some(backend) = self.backend_schema() {
            return Expected::of_type(backend.meanings(name).first().and_then(|it| it.ty()).unwrap_or_default());
        }
        if let Some(module) = &shape.inputs_of {
            let ty = module.variables.get(name).map(|variable| variable.ty.clone()).unwrap_or_default();
            return Expected { variable: Some((module.clone(), name.clone())), ..Expected::of_type(ty) };
        }
        match shape.schema().as_ref().and_then(|schema| schema.attribute(name)) {
            Some(schema) => Expected {
                schema_path: [shape.path(), std::slice::from_ref(name)].concat(),
                ..Expected::of_type(schema.ty.clone())
            },
            None => Expected::default(),
        }
    }

    fn declared_type(&self) -> Option<Type> {
        Some(self.module.variables.get(&self.blocks().first()?.labels.first()?.text)?.ty.clone())
    }

    fn identity_type(&self) -> Option<Type> {
        let target = Address::parse(&self.blocks().first()?.body.attribute("to")?.value, |_| {
            Some(crate::address::InstanceKey::Index(0))
        })?;
        let module = self.snapshot.descend(&self.module, target.modules.iter().map(|(name, _)| name.as_str()))?;
        let provided = ProviderBody::resource(self.snapshot, &module, module.resources.get(&target.resource?.0)?)?;
        let fields = provided
            .identity()
            .iter()
            .map(|part| Field { optional: !part.required, ..Field::new(part.name.clone(), part.ty.clone()) });
        Some(Type::object(fields))
    }

    /// The object literal whose key the cursor is at, or where it could start one, with its type.
    pub(super) fn object_for_key(&self) -> Option<(&[crate::syntax::ObjectItem], Expected)> {
        let mut exprs = self.exprs();
        let last = *exprs.last()?;
        let is_key = |outer: &Expr| match &outer.kind {
            ExprKind::Object(items) => items.iter().any(|item| std::ptr::eq(&item.key, last)),
            _ => false,
        };
        if matches!(last.kind, ExprKind::String(_)) && exprs.len() > 1 && is_key(exprs[exprs.len() - 2]) {
            exprs.pop();
        }
        let object = *exprs.last()?;
        let ExprKind::Object(items) = &object.kind else { return None };
        let is_past_braces = self.offset() == object.span.start
            || (self.offset() == object.span.end && self.slice(object.span).ends_with('}'));
        (!is_past_braces).then(|| (items.as_slice(), self.expected_of(&exprs)))
    }
}
