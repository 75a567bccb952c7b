//! Comparisons with a written string that the other side can never be, whatever the inputs.

use rustc_hash::FxHashSet;

use super::operator_at;
use crate::address::{Mention, Name};
use crate::analysis::TextComparison;
use crate::diagnostic::{Diagnostic, closest};
use crate::policy::may_overlap;
use crate::rules::Context;
use crate::rules::support::validations::{conditions, lets_through, variable_behind, written_strings};
use crate::syntax::{BinaryOp, ExprKind, Span, TemplatePart};
use crate::value::{Type, Value};

pub fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for (whole, comparison) in &context.run.observations.text_comparisons {
        found.extend(check_comparison(context, *whole, comparison));
    }
}

fn check_comparison(context: &Context, whole: Span, comparison: &TextComparison) -> Option<Diagnostic> {
    // A test for the empty string is only a precaution.
    let text = comparison.literal.as_str().filter(|text| !text.is_empty())?;
    let values = &comparison.others;
    if values.len() > TextComparison::MAX_KEPT
        || values.iter().any(|value| value.is_secret() || value.as_str() == Some(text))
    {
        return None;
    }
    let report = |reason: String| {
        let ExprKind::String(_) = context.expr_at(comparison.literal.origin)?.kind else { return None };
        let outcome = operator_at(context, whole)? != BinaryOp::Equal;
        let diagnostic = Diagnostic::warning(whole, format!("this is always {outcome}: {reason}"));
        let holds_for_any_inputs = context.run.kind.is_alone() || is_made_of_outputs(context, comparison.other_side)?;
        holds_for_any_inputs.then_some(diagnostic)
    };
    if is_meant_as_a_pattern(text, values) {
        let diagnostic = report("a comparison takes `*` as it is, not as a wildcard".into())?;
        return Some(diagnostic.help("use `startswith`, `endswith` or `regexall`"));
    }
    let forms: Option<Vec<Value>> = values.iter().map(|value| form(context, value)).collect();
    if forms.is_some_and(|forms| forms.iter().all(|form| !form.may_be_text(text))) {
        let first = values.first()?;
        let diagnostic =
            report(format!("the other side is made from a template that never gives {}", comparison.literal.brief()))?;
        return Some(diagnostic.related(first.origin, "it comes from here"));
    }
    let path = variable_path(context, comparison)?;
    let path: Vec<&str> = path.iter().map(String::as_str).collect();
    let variable = context.module().variables.get(path[0])?;
    let is_in_a_validation = || context.module().variables.values().any(|variable| variable.block.span.contains(whole));
    if lets_through(context.module(), &path, text)? || is_in_a_validation() {
        return None;
    }
    let reason = format!("the validation of `var.{}` refuses {}", path[0], comparison.literal.brief());
    let diagnostic = report(reason)?.related(conditions(variable).next()?.span, "the validation");
    let mut allowed: Vec<&str> = written_strings(variable).into_iter().map(|(own, _)| own).collect();
    allowed.retain(|own| lets_through(context.module(), &path, own) != Some(false));
    let meant = closest(text, &allowed).or_else(|| allowed.iter().find(|own| own.starts_with(text)));
    Some(match meant {
        Some(meant) => diagnostic.suggest_quoted(comparison.literal.origin, meant),
        None => diagnostic,
    })
}

/// A root that is run alone does not enter its modules, so what comes from their outputs is judged in its runs with
/// inputs. There it must not be something that other inputs would choose otherwise.
fn is_made_of_outputs(context: &Context, side: Span) -> Option<bool> {
    let file = context.sources.file(side.file)?;
    let for_each = file.blocks_around(side).first()?.body.attribute("for_each");
    let mut waiting = vec![file.expr_at(side)?];
    let mut seen = FxHashSet::default();
    while let Some(expr) = waiting.pop() {
        match &expr.kind {
            _ if !seen.insert(expr.span) => {}
            ExprKind::Conditional(_) | ExprKind::For(_) => return Some(false),
            ExprKind::Reference(reference) if reference.root.text == "each" => waiting.push(&for_each?.value),
            ExprKind::Reference(reference) => match Mention::of(reference)?.name {
                Name::Local(name) => waiting.push(&context.module().locals.get(&name)?.value),
                Name::Module(_) => waiting.extend(expr.children()),
                _ => return Some(false),
            },
            _ => waiting.extend(expr.children()),
        }
    }
    Some(true)
}

/// Actions, paths and domains do have a `*` in them, and so may an input. A plain name that a resource has does not.
fn is_meant_as_a_pattern(text: &str, values: &[Value]) -> bool {
    let name = text.trim_matches('*');
    let is_plain = name.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '_'));
    if name == text || name.is_empty() || !is_plain {
        return false;
    }
    let is_no_input = |value: &Value| value.as_unknown().is_none_or(|unknown| unknown.is_after_apply());
    let would_match = |value: &Value| value.as_str().is_none_or(|own| !own.contains('*') && may_overlap(text, own));
    values.iter().all(is_no_input) && values.iter().any(would_match)
}

/// What a string's own template fixes of it. A string that is written out has no such form, as it is there to be changed.
fn form(context: &Context, value: &Value) -> Option<Value> {
    if value.is_partly_known() {
        return Some(value.clone());
    }
    value.as_str()?;
    let written = |value: &Value| if value.origin.is_in_a_file() { context.expr_at(value.origin) } else { None };
    let mut expr = written(value)?;
    // A resource's name has the reference for its origin, so its template is looked up in the resource.
    if let ExprKind::Reference(reference) = &expr.kind
        && let Mention { name: Name::Resource(name), rest: [.., last], .. } = Mention::of(reference)?
    {
        let attribute = &last.attribute_name()?.text;
        let instances = context.managed_instances().filter(|resource| resource.name == name);
        let mut arguments = instances.filter_map(|resource| resource.body.get(attribute));
        expr = written(arguments.find(|argument| *argument == value)?)?;
    }
    let ExprKind::Template(template) = &expr.kind else { return None };
    let part = |part: &TemplatePart| match part {
        TemplatePart::Text(text, _) => Value::string(text.clone()),
        _ => Value::opaque(Type::String),
    };
    Some(Value::concatenation(&template.parts.iter().map(part).collect::<Vec<_>>())).filter(Value::is_partly_known)
}

/// The variable's name and the attributes after it, if the other side is a variable or an attribute of one.
fn variable_path(context: &Context, comparison: &TextComparison) -> Option<Vec<String>> {
    let first = comparison.others.first()?;
    if comparison.others.iter().any(|value| value != first) {
        return None;
    }
    let unknown = first.as_unknown()?;
    if let Some(name) = variable_behind(unknown) {
        return Some(vec![name.to_owned()]);
    }
    let name = unknown.source.as_ref()?.name.strip_prefix("var.")?;
    conditions(context.module().variables.get(name)?).next()?;
    let ExprKind::Reference(reference) = context.expr_at(comparison.other_side)?.kind else { return None };
    let names = reference.steps.iter().map(|step| Some(step.attribute_name()?.text.to_string()));
    names.collect::<Option<Vec<_>>>().filter(|path| reference.root.text == "var" && !path.is_empty())
}
