//! The references in an expression that none of its own `for` clauses binds.

use crate::syntax::{Expr, ExprKind, ForClause, Reference, TemplatePart};

pub fn free_references(expr: &Expr) -> Vec<&Reference> {
    let mut found = Vec::new();
    visit_references(expr, &mut Vec::new(), &mut |reference| found.push(reference));
    found
}

/// Skips references to the names in `bound`.
pub fn visit_references<'a>(expr: &'a Expr, bound: &mut Vec<&'a str>, visit: &mut impl FnMut(&'a Reference)) {
    match &expr.kind {
        ExprKind::For(each) => within(&each.clause, bound, visit, |bound, visit| {
            for part in each.key.iter().chain([&each.value]).chain(&each.filter) {
                visit_references(part, bound, visit);
            }
        }),
        ExprKind::Call(call) if call.function() == "convert" => {
            // The second argument is a type, whose words name nothing.
            call.arguments.iter().take(1).for_each(|value| visit_references(value, bound, visit));
        }
        ExprKind::Template(template) => visit_parts(&template.parts, bound, visit),
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => {}
        kind => {
            if let ExprKind::Reference(reference) = kind
                && !bound.contains(&reference.root.text.as_str())
            {
                visit(reference);
            }
            expr.for_each_child(&mut |child| visit_references(child, bound, visit));
        }
    }
}

fn visit_parts<'a>(parts: &'a [TemplatePart], bound: &mut Vec<&'a str>, visit: &mut impl FnMut(&'a Reference)) {
    for part in parts {
        match part {
            TemplatePart::Text(..) => {}
            TemplatePart::Interpolation(expr, _) => visit_references(expr, bound, visit),
            TemplatePart::If(branch) => {
                visit_references(&branch.condition, bound, visit);
                visit_parts(&branch.then, bound, visit);
                visit_parts(&branch.otherwise, bound, visit);
            }
            TemplatePart::For(each) => {
                within(&each.clause, bound, visit, |bound, visit| visit_parts(&each.body, bound, visit))
            }
        }
    }
}

fn within<'a, V: FnMut(&'a Reference)>(
    clause: &'a ForClause,
    bound: &mut Vec<&'a str>,
    visit: &mut V,
    body: impl FnOnce(&mut Vec<&'a str>, &mut V),
) {
    visit_references(&clause.collection, bound, visit);
    let outer = bound.len();
    bound.extend(clause.key.iter().chain([&clause.value]).map(|name| name.text.as_str()));
    body(bound, visit);
    bound.truncate(outer);
}
