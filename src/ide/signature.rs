//! A function's parameters, while its arguments are typed.

use std::ops::Range;

use super::Cursor;
use crate::eval::functions;
use crate::syntax::ExprKind;
use crate::value::Type;

pub struct Signature {
    pub label: String,
    /// Ranges of bytes in the label.
    pub parameters: Vec<Range<usize>>,
    pub summary: String,
}

impl Signature {
    fn new<'a>(
        name: &str,
        fixed: Vec<(&'a str, &'a Type)>,
        variadic: Option<(&'a str, &'a Type)>,
        returns: &Type,
        summary: &str,
    ) -> Signature {
        let mut label = format!("{name}(");
        let mut parameters = Vec::new();
        for ((name, ty), dots) in fixed.into_iter().map(|one| (one, "")).chain(variadic.map(|many| (many, "..."))) {
            label.push_str(if parameters.is_empty() { "" } else { ", " });
            let start = label.len();
            label += &format!("{name}: {ty}{dots}");
            parameters.push(start..label.len());
        }
        Signature { label: format!("{label}) → {returns}"), parameters, summary: summary.to_owned() }
    }

    pub(super) fn of(cursor: &Cursor, name: &str) -> Option<Signature> {
        if let Some((provider, function)) = name.strip_prefix("provider::").and_then(|rest| rest.split_once("::")) {
            let schema = cursor.snapshot.provider_in(&cursor.module, provider)?.schema.function(function)?;
            let fixed = schema.parameters.iter().map(|one| (one.name.as_str(), &one.ty)).collect();
            let variadic = schema.variadic.as_ref().map(|many| (many.name.as_str(), &many.ty));
            return Some(Signature::new(
                name,
                fixed,
                variadic,
                &schema.return_type,
                schema.description.as_deref().unwrap_or_default(),
            ));
        }
        let function = functions::find(name.trim_start_matches("core::"))?;
        let fixed = function.parameters.iter().map(|one| (one.name, &one.ty)).collect();
        let variadic = function.variadic.as_ref().map(|many| (many.name, &many.ty));
        Some(Signature::new(name, fixed, variadic, &function.returns, function.summary))
    }
}

/// The call whose parentheses the cursor is in, and the parameter that it is at.
pub fn signature_help(cursor: &Cursor) -> Option<(Signature, usize)> {
    let call = cursor.exprs().into_iter().rev().find_map(|expr| {
        let ExprKind::Call(call) = &expr.kind else { return None };
        let is_closed_before = cursor.offset() == expr.span.end
            && cursor.slice(expr.span).ends_with(')')
            && call.arguments.last().is_none_or(|last| last.span.end < expr.span.end);
        (cursor.offset() > call.name.span.end && !is_closed_before).then_some(call)
    })?;
    let signature = Signature::of(cursor, &call.name.text)?;
    let active = cursor.argument_index(call).min(signature.parameters.len().saturating_sub(1));
    Some((signature, active))
}
