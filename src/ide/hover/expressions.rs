//! Hover on a reference, a call or any other expression.

use super::samples::{describe, why_unknown};
use super::{Hover, facts, limits};
use crate::address::{Name, Target};
use crate::config::FileKind;
use crate::config::language::Kind;
use crate::ide::Cursor;
use crate::ide::cursor::steps_of;
use crate::ide::markup::Part;
use crate::ide::occurrences::{Role, Symbol};
use crate::ide::signature::Signature;
use crate::ide::values::Sample;
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::Marks;

const MAX_NAME_CHARACTERS: usize = 60;
const MAX_RENDERED_BYTES: usize = 4000;

fn samples(cursor: &Cursor, span: Span) -> Vec<Sample> {
    let mut samples = cursor.samples_of(span);
    if cursor.feeds_secret() {
        samples.iter_mut().for_each(|sample| sample.value.marks |= Marks::SENSITIVE);
    }
    samples
}

pub(super) fn function_name(cursor: &Cursor) -> Option<Hover> {
    if cursor.value_kind() == Kind::Type {
        return None;
    }
    let expr = cursor.exprs().pop()?;
    let ExprKind::Call(call) = &expr.kind else { return None };
    if !cursor.is_on(call.name.span) {
        return None;
    }
    let signature = Signature::of(cursor, &call.name.text)?;
    let summary = if call.name.text.starts_with("provider::") { Part::Quoted } else { Part::Prose };
    let result = text_or_value(&format!("{}(…)", call.name.text), &samples(cursor, expr.span), expr.span);
    Some(Hover {
        span: call.name.span,
        parts: [result, vec![Part::Code(signature.label), summary(signature.summary)]].concat(),
    })
}

/// Text of several lines, such as a rendered template, is shown as it will be written.
fn text_or_value(name: &str, samples: &[Sample], here: Span) -> Vec<Part> {
    let shown = |sample: &Sample| sample.value.heredoc_text().filter(|text| text.contains('\n'));
    let Some((first, text)) = samples.first().and_then(|first| Some((first, shown(first)?))) else {
        return describe(name, None, samples, here);
    };
    let cut = &text[..text.floor_char_boundary(MAX_RENDERED_BYTES)];
    let mut parts = describe(name, Some(&crate::value::Type::String), &[], here);
    parts.push(Part::Preformatted(if cut.len() < text.len() { format!("{cut}…") } else { cut.to_owned() }));
    parts.extend(first.value.as_unknown().map(|unknown| Part::Prose(why_unknown(unknown, name))));
    if samples.iter().any(|other| other.value.heredoc_text().as_ref() != Some(&text)) {
        let owner = if first.owner.is_empty() {
            "the first element".to_owned()
        } else {
            crate::ide::markup::code(&first.owner)
        };
        parts.push(Part::Prose(format!("That is the text for {owner}; it differs for others.")));
    }
    parts
}

/// The name that a `for` clause declares.
pub(super) fn loop_name(cursor: &Cursor) -> Option<Hover> {
    let at = cursor.occurrence().filter(|at| at.role == Role::Declares && matches!(at.symbol, Symbol::Bound { .. }))?;
    let samples = samples(cursor, at.word);
    let value = describe(cursor.slice(at.word), None, &samples, at.word);
    Some(Hover { span: at.word, parts: [value, limits::kind(cursor, at.word, &samples)].concat() })
}

pub(super) fn expression(cursor: &Cursor) -> Option<Hover> {
    let expr = cursor.exprs().pop()?;
    let is_terragrunts = cursor.file.kind == FileKind::OtherHcl && !cursor.snapshot.units_with(&cursor.file).is_empty();
    let is_evaluated =
        is_terragrunts || matches!(cursor.value_kind(), Kind::Expression | Kind::References | Kind::Address);
    let says_itself = match expr.kind {
        ExprKind::Invalid | ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => true,
        // Blank space between items is no question.
        ExprKind::Object(_) | ExprKind::Tuple(_) => {
            cursor.offset() > expr.span.start && cursor.offset() + 1 < expr.span.end
        }
        _ => cursor.template.as_ref().is_some_and(|template| template.expr.span == expr.span),
    };
    if !is_evaluated || says_itself {
        return None;
    }
    let span = prefix_at(cursor, expr);
    let name = Some(cursor.slice(span)).filter(|text| {
        text.len() <= MAX_NAME_CHARACTERS && !text.contains('\n') && !steps_of(expr).is_empty()
            || crate::syntax::is_identifier(text)
    });
    let samples = samples(cursor, span);
    // Terragrunt's names are not those of the unit's module.
    let declared = if is_terragrunts { Vec::new() } else { declaration(cursor, expr, span) };
    if samples.is_empty() && declared.is_empty() {
        return None;
    }
    let value = text_or_value(name.unwrap_or_default(), &samples, span);
    Some(Hover { span, parts: [value, declared, limits::kind(cursor, span, &samples)].concat() })
}

/// A reference up to the step that the cursor is on, and at least as far as it names something.
fn prefix_at(cursor: &Cursor, expr: &Expr) -> Span {
    let steps = steps_of(expr);
    let is_bound = |root: Span| {
        cursor.template.is_some()
            || cursor.moved_to(root.after()).occurrence().is_some_and(|at| matches!(at.symbol, Symbol::Bound { .. }))
    };
    let (root, naming) = match &expr.kind {
        ExprKind::Reference(reference) if is_bound(reference.root.span) => (reference.root.span, 0),
        ExprKind::Reference(reference) => (reference.root.span, Target::of(reference).map_or(0, |(_, used)| used)),
        _ => (expr.span, 0),
    };
    let reached =
        steps.iter().enumerate().take_while(|(index, at)| *index < naming || at.step.span.start < cursor.offset());
    reached.last().map_or(root, |(_, at)| expr.span.before().to(at.step.span))
}

/// What the declaration or the schema says of what `prefix` names.
fn declaration(cursor: &Cursor, expr: &Expr, prefix: Span) -> Vec<Part> {
    if let Some(Symbol::Declared(dir, name)) = cursor.moved_to(prefix.after()).occurrence().map(|at| at.symbol) {
        let module = cursor.snapshot.module(&dir);
        return match &name {
            Name::Variable(name) => module.variables.get(name).map(facts::of_variable).unwrap_or_default(),
            Name::Output(name) => Vec::from_iter(
                module.outputs.get(name).and_then(|output| Some(Part::Quoted(output.description()?.to_string()))),
            ),
            _ => Vec::new(),
        };
    }
    let described = cursor.schema_path(expr, prefix.end).and_then(|(provided, path)| {
        let (name, outer) = path.split_last()?;
        let schema = provided.at(outer)?;
        facts::of_member(&schema, name, &provided)
    });
    described.unwrap_or_default()
}
