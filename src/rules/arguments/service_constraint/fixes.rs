//! The fixes that a knowledge file offers with `add` and `remove`.

use super::CheckedBody;
use crate::diagnostic::{Diagnostic, Edit, FixKind};
use crate::rules::Context;
use crate::schema::KnowledgeBlock;
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::{Type, Value, key};

impl CheckedBody<'_> {
    pub(super) fn with_fixes(
        &self,
        mut diagnostic: Diagnostic,
        entry: KnowledgeBlock,
        names: &[(&str, &Value)],
        blamed: Option<&Value>,
    ) -> Diagnostic {
        for added in entry.get("add", names).iter().flat_map(|added| added.entries().unwrap_or_default()) {
            let (choices, kind) = added
                .value
                .items()
                .map_or((std::slice::from_ref(&added.value), FixKind::Unsafe), |choices| (choices, FixKind::Choice));
            for choice in choices {
                diagnostic = diagnostic.fix(
                    kind,
                    format!("Set `{} = {choice}`", added.key),
                    self.setting(&added.key, choice, blamed),
                );
            }
        }
        if let Some(name) = entry.text("remove", names)
            && let Some(argument) = self.placed.body.argument(&name)
            && argument.value.origin == argument.attribute.value.span
        {
            diagnostic = diagnostic.fix(
                FixKind::Unsafe,
                format!("Remove `{name}`"),
                self.context.remove_item(argument.attribute.span),
            );
        }
        diagnostic
    }

    /// Sets an argument in its block, or in the object that the block reads it from.
    fn setting(&self, name: &str, value: &Value, blamed: Option<&Value>) -> Option<Edit> {
        let context = self.context;
        let body = self.placed.body;
        let Some(argument) = body.argument(name) else {
            // The provider's version in use may be older than the argument.
            self.placed.value().get(name)?;
            return context.add_item(body.block.body.span, &format!("{name} = {value}"));
        };
        let origin = argument.value.origin;
        let written = &argument.attribute.value;
        let is_literal = |span: Span| {
            context.expr_at(span).is_some_and(|expr| {
                matches!(expr.kind, ExprKind::Null | ExprKind::Bool(_) | ExprKind::String(_) | ExprKind::Number(_))
            })
        };
        let in_declaration = context.type_expr_at(origin).is_some();
        if is_literal(origin) && !in_declaration && (origin == written.span || !written.span.contains(origin)) {
            return Some(Edit::replace(origin, value.to_string()));
        }
        let object_around = |span: Span| {
            context.with_exprs_around(span, |exprs| {
                exprs.iter().rfind(|expr| matches!(expr.kind, ExprKind::Object(_))).map(|object| object.span)
            })
        };
        let (source, read) = attribute_read(context, written)?;
        // An attribute that is left out has the origin of its object.
        let is_omitted = argument.value.is_null() && !in_declaration && !written.span.contains(origin);
        let object = match object_around(origin) {
            Some(object) if is_omitted => object,
            _ if self.is_beside(blamed?, &source, read) => object_around(blamed?.origin)?,
            _ => return None,
        };
        if gives_key(&context.expr_at(object)?, read) {
            return None;
        }
        context.add_item(object, &format!("{} = {value}", key(read)))
    }

    /// True if `name` would reach the expression `source`, were it written beside `blamed`.
    fn is_beside(&self, blamed: &Value, source: &str, name: &str) -> bool {
        let mut arguments = self.placed.body.arguments.iter();
        let Some(sibling) = arguments.find(|argument| argument.value.origin == blamed.origin) else { return false };
        let Some((its_source, its_name)) = attribute_read(self.context, &sibling.attribute.value) else { return false };
        let mut variables = self.resource.module.variables.values();
        its_source == source && !variables.any(|variable| keeps_only(&variable.ty, its_name, name))
    }
}

/// The text of the object that an expression reads one attribute of, and that attribute.
fn attribute_read<'e>(context: &Context, expr: &'e Expr) -> Option<(String, &'e str)> {
    match &expr.kind {
        ExprKind::Reference(reference) => {
            let (last, before) = reference.steps.split_last()?;
            if before.is_empty() && matches!(reference.root.text.as_str(), "var" | "local") {
                return None;
            }
            Some((context.text(Span { end: last.span.start, ..expr.span }), &last.attribute_name()?.text))
        }
        ExprKind::Call(call) if call.name.text == "try" => attribute_read(context, call.arguments.first()?),
        ExprKind::Call(call)
            if call.name.text == "lookup"
                && let ExprKind::String(name) = &call.arguments.get(1)?.kind =>
        {
            Some((context.text(call.arguments[0].span), name))
        }
        _ => None,
    }
}

fn gives_key(object: &Expr, name: &str) -> bool {
    let ExprKind::Object(items) = &object.kind else { return false };
    items.iter().any(|item| item.is_named(name))
}

/// True if an object type in `ty` has the attribute `kept`, and drops `other`.
fn keeps_only(ty: &Type, kept: &str, other: &str) -> bool {
    ty.field(kept).is_some() && ty.field(other).is_none() || ty.children().any(|child| keeps_only(child, kept, other))
}
