//! Type constraints, which are written as expressions.

use std::collections::BTreeMap;

use super::{EvalErrorKind, Evaluator};
use crate::syntax::{Call, Expr, ExprKind, ObjectItem, Span};
use crate::value::{Field, Type};

impl Evaluator<'_> {
    /// Whatever is invalid becomes `any`.
    pub(super) fn constraint(&mut self, expr: &Expr) -> Type {
        match &expr.kind {
            ExprKind::Invalid => Type::Dynamic,
            ExprKind::Parens(inner) => self.constraint(inner),
            ExprKind::Reference(reference) if reference.steps.is_empty() => match reference.root.text.as_str() {
                "string" => Type::String,
                "number" => Type::Number,
                "bool" => Type::Bool,
                "any" => Type::Dynamic,
                name @ ("list" | "set" | "map") => {
                    self.invalid_type(expr.span, format!("`{name}` needs its element type, as in `{name}(string)`"))
                }
                name => self.invalid_type(expr.span, format!("`{name}` is not a type")),
            },
            ExprKind::Call(call) => self.constructor(call, expr.span),
            ExprKind::String(_) => self.invalid_type(expr.span, "a type is written without quotes".into()),
            _ => self.invalid_type(expr.span, "a type is needed here, such as `string` or `list(number)`".into()),
        }
    }

    fn invalid_type(&mut self, span: Span, message: String) -> Type {
        self.fail(span, EvalErrorKind::Other(message));
        Type::Dynamic
    }

    fn constructor(&mut self, call: &Call, span: Span) -> Type {
        let name = call.name.text.as_str();
        let argument = match call.arguments.as_slice() {
            [only] => Some((only, &only.kind)),
            _ => None,
        };
        match (name, argument) {
            ("list", Some((element, _))) => Type::list(self.constraint(element)),
            ("set", Some((element, _))) => Type::set(self.constraint(element)),
            ("map", Some((element, _))) => Type::map(self.constraint(element)),
            ("tuple", Some((_, ExprKind::Tuple(items)))) => Type::tuple(items.iter().map(|item| self.constraint(item))),
            ("object", Some((_, ExprKind::Object(items)))) => self.object_type(items),
            ("list" | "set" | "map", _) => {
                self.invalid_type(span, format!("`{name}` takes one argument, its element type"))
            }
            ("tuple", _) => {
                self.invalid_type(span, "`tuple` takes a list of types, as in `tuple([string, number])`".into())
            }
            ("object", _) => {
                self.invalid_type(span, "`object` takes its attributes, as in `object({ name = string })`".into())
            }
            ("optional", _) => {
                self.invalid_type(span, "`optional` is only for the attributes of an object type".into())
            }
            _ => self.invalid_type(call.name.span, format!("`{name}` is not a kind of type")),
        }
    }

    fn object_type(&mut self, items: &[ObjectItem]) -> Type {
        let mut fields = BTreeMap::new();
        for item in items {
            match &item.key.kind {
                ExprKind::String(name) => {
                    let field = Field { origin: item.value.span, ..self.field(name, &item.value) };
                    fields.insert(name, field);
                }
                _ => _ = self.invalid_type(item.key.span, "an attribute's name must be a plain word".into()),
            }
        }
        Type::object(fields.into_values())
    }

    fn field(&mut self, name: &str, expr: &Expr) -> Field {
        let arguments = match &expr.kind {
            ExprKind::Call(call) if call.name.text == "optional" => call.arguments.as_slice(),
            _ => return Field::new(name, self.constraint(expr)),
        };
        let ty = match arguments {
            [ty] | [ty, _] => self.constraint(ty),
            _ => self.invalid_type(expr.span, "`optional` takes a type, and may take a default".into()),
        };
        let default = arguments.get(1).and_then(|default| {
            let conformed = self.value_of(default).conform(&ty);
            conformed
                .map_err(|error| {
                    self.fail(default.span, EvalErrorKind::WrongType { role: "the attribute's default", error })
                })
                .ok()
        });
        Field { optional: true, default: default.map(Box::new), ..Field::new(name, ty) }
    }
}
