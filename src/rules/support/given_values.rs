//! Values that a test or a deployment writes out for a variable, held against its type.

use crate::config::Variable;
use crate::diagnostic::{Diagnostic, closest};
use crate::syntax::Span;
use crate::value::Value;

/// An error if `value` cannot be converted, or else a warning for each misspelt attribute that the conversion drops.
pub fn misfits(value: &Value, written: Span, name: &str, variable: &Variable) -> Vec<Diagnostic> {
    let value = value.clone().marked(variable.marks);
    let (converted, dropped) = value.conform_noting_drops(&variable.ty);
    if let Err(error) = converted {
        let span = if written.contains(error.found.origin) { error.found.origin } else { written };
        let diagnostic = Diagnostic::error(span, format!("this does not fit `var.{name}`: {error}"));
        return vec![diagnostic.related(variable.type_span(), "the type is declared here").hide_if_sensitive(&value)];
    }
    let misspelt = dropped.iter().filter(|dropped| written.contains(dropped.entry.key_origin)).filter_map(|dropped| {
        let (key, span) = (&dropped.entry.key, dropped.entry.key_origin);
        let meant = closest(key, dropped.ty.fields().iter().map(|field| &field.name))?;
        let message = format!("the type of `var.{name}` has no attribute `{key}` here, so it is dropped");
        Some(Diagnostic::warning(span, message).suggest(span, meant, meant).hide_if_sensitive(&value))
    });
    misspelt.collect()
}
