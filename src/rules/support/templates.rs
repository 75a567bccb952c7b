//! What the rules about templates share.

use rustc_hash::FxHashSet;

use crate::analysis::Rendering;
use crate::diagnostic::{Diagnostic, Edit, FixKind, Severity};
use crate::eval::free_references;
use crate::paths::file_name;
use crate::rules::Context;
use crate::syntax::{Expr, ExprKind, Span, TemplatePart};
use crate::value::Entry;

/// The text and the interpolations of a template in order, in its directives too.
pub fn leaves(template: &Expr) -> Vec<&TemplatePart> {
    fn collect<'e>(parts: &'e [TemplatePart], into: &mut Vec<&'e TemplatePart>) {
        for part in parts {
            match part {
                TemplatePart::If(branch) => {
                    [&branch.then, &branch.otherwise].into_iter().for_each(|parts| collect(parts, into))
                }
                TemplatePart::For(each) => collect(&each.body, into),
                leaf => into.push(leaf),
            }
        }
    }
    let mut found = Vec::new();
    if let ExprKind::Template(template) = &template.kind {
        collect(&template.parts, &mut found);
    }
    found
}

/// The `x` of `"${x}"`.
pub fn only_interpolation(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Template(template) = &expr.kind else { return None };
    let [TemplatePart::Interpolation(inner, _)] = &template.parts[..] else { return None };
    Some(inner)
}

/// The spans of a template's literal text.
pub fn text_spans(template: &Expr) -> Vec<Span> {
    let texts = leaves(template)
        .into_iter()
        .filter_map(|part| if let TemplatePart::Text(_, span) = part { Some(*span) } else { None });
    if matches!(template.kind, ExprKind::String(_)) { vec![template.span] } else { texts.collect() }
}

/// The variables that a call passes and its template never uses.
pub fn unused_variables(rendering: &Rendering) -> impl Iterator<Item = &Entry> {
    let used: FxHashSet<_> =
        free_references(&rendering.template.expr).into_iter().map(|reference| &reference.root.text).collect();
    rendering.variables.entries().into_iter().flatten().filter(move |entry| !used.contains(&entry.key))
}

impl Context<'_> {
    /// One rendering for each pair of a call and a template that parses.
    pub fn distinct_renderings(&self) -> impl Iterator<Item = &Rendering> {
        let mut seen = FxHashSet::default();
        let renderings = self.run.observations.renderings.iter();
        renderings.filter(move |rendering| {
            rendering.template.errors.is_empty() && seen.insert((rendering.call, rendering.template.expr.span.file))
        })
    }

    pub fn file_name(&self, span: Span) -> String {
        file_name(&self.sources.path(span.file)).to_owned()
    }

    /// The finding about a template that is only an interpolation. The fix writes `unwrapped` in its place.
    pub fn needless_template(&self, severity: Severity, template: &Expr, unwrapped: String) -> Diagnostic {
        let whole = self.text(template.span);
        // A comment would be lost, and a line end may end the argument.
        let is_simple = !whole.contains(['\n', '#']) && !whole.contains("/*");
        let edit = is_simple.then(|| Edit::replace(template.span, unwrapped));
        let diagnostic =
            Diagnostic::new(severity, template.span, "an expression on its own needs no `\"${…}\"` around it");
        diagnostic.fix(FixKind::Safe, "Unwrap the expression", edit)
    }
}
