//! From a value back to the `type` that declares it, and to the iterators around a read.

use smol_str::SmolStr;

use crate::config::iterator_name;
use crate::diagnostic::{Diagnostic, Edit, FixKind};
use crate::eval::placeholder_element;
use crate::model::{BodyValue, Existence};
use crate::rules::Context;
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::{Type, Value};

/// The type of an unknown object whose every attribute a variable declares.
pub fn declared_object(value: &Value) -> Option<&Type> {
    let ty = &value.as_unknown()?.ty;
    (!ty.fields().is_empty() && ty.fields().iter().all(|field| field.origin.is_in_a_file())).then_some(ty)
}

/// The type inside `optional(…)`, and whether a default follows it.
pub fn inside_optional(expr: &Expr) -> Option<(&Expr, bool)> {
    match &expr.kind {
        ExprKind::Call(call) if call.name.text == "optional" => {
            Some((call.arguments.first()?, call.arguments.len() > 1))
        }
        _ => None,
    }
}

impl Context<'_> {
    /// The part of a variable's `type` at `span`.
    pub fn type_expr_at(&self, span: Span) -> Option<Expr> {
        let is_type = self.attribute_around(span)?.name.text == "type" && self.is_in_declaration(span, &["variable"]);
        if is_type { self.expr_at(span) } else { None }
    }

    /// Where `base` is `each.value`, the iterator around it whose elements do have `attribute`.
    pub fn iterator_with(&self, base: Span, attribute: &str) -> Option<SmolStr> {
        fn search(body: &BodyValue, base: Span, attribute: &str) -> Option<Span> {
            let block = body.blocks.iter().find(|block| block.body.block.span.contains(base))?;
            let element = block.made_for.as_ref().map(|made_for| {
                if block.existence == Existence::Certain {
                    made_for.clone()
                } else {
                    placeholder_element(made_for, 0).1.0
                }
            });
            search(&block.body, base, attribute)
                .or(element.filter(|element| element.ty().field(attribute).is_some()).map(|_| block.header))
        }
        if self.text(base) != "each.value" {
            return None;
        }
        let header = self.run.resources.iter().find_map(|resource| search(&resource.body, base, attribute))?;
        Some(iterator_name(self.sources.file(header.file)?.blocks_around(header).last()?))
    }
}

impl Diagnostic {
    /// Offers the element of a `dynamic` block in the place of the `each.value` at `base`.
    pub fn offer_iterator(self, base: Span, iterator: &str) -> Diagnostic {
        let element = format!("{iterator}.value");
        let help = format!("`each` is the resource's instance; the element of this `dynamic` block is `{element}`");
        self.help(help).fix(FixKind::Unsafe, format!("Read `{element}`"), [Edit::replace(base, element)])
    }
}
