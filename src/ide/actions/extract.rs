//! Gives an expression a name of its own.

use super::{Action, ActionKind, check_read_keeps_its_time};
use crate::address::{Mention, Name, Target};
use crate::config::Repetition;
use crate::config::language::{Kind, RESERVED_INPUTS};
use crate::diagnostic::{Edit, indentation, with_comments};
use crate::eval::{constant, free_references};
use crate::ide::Cursor;
use crate::ide::edit::{after_variables, formatted, unused_name};
use crate::ide::expected::TRANSPARENT;

use crate::ide::occurrences::Symbol;
use crate::ide::references::spelled_out;
use crate::ide::values::is_literal;
use crate::syntax::{BinaryOp, Expr, ExprKind, Reference, Span, StepKind, TemplatePart, is_identifier};
use crate::value::{Type, Value};

/// The expressions down to the one that is selected, or with no selection the one at the cursor.
fn selected<'a>(cursor: &'a Cursor) -> Option<Vec<&'a Expr>> {
    let exprs = cursor.exprs();
    let expr = *exprs.last()?;
    let is_whole =
        cursor.slice(cursor.selection).trim() == cursor.slice(expr.span) || cursor.selection.range().len() <= 1;
    let is_key = exprs.iter().any(
        |outer| matches!(&outer.kind, ExprKind::Object(items) if items.iter().any(|item| item.key.span == expr.span)),
    );
    let is_static =
        matches!(cursor.attribute()?.name.text.as_str(), "source" | "version") && cursor.shape().spec.name == "module";
    let is_broken = cursor.file.syntax.errors.iter().any(|error| error.span.overlaps(exprs[0].span));
    let takes_references = cursor.value_kind() == Kind::Expression && !is_static && !cursor.runs_at_destroy();
    (is_whole && takes_references && !is_key && !is_broken).then_some(exprs)
}

/// The nearest key, or else the argument, names what the value is.
fn suggested_name(cursor: &Cursor, exprs: &[&Expr]) -> String {
    let key = exprs.iter().rev().find_map(|outer| match &outer.kind {
        ExprKind::Object(items) => {
            items.iter().find(|item| cursor.is_on(item.value.span)).map(|item| cursor.slice(item.key.span))
        }
        _ => None,
    });
    let name =
        key.filter(|key| is_identifier(key)).or(cursor.attribute().map(|attribute| attribute.name.text.as_str()));
    match name.unwrap_or_default() {
        "count" => "instance_count".into(),
        "for_each" => "instances".into(),
        name if RESERVED_INPUTS.contains(&name) => format!("{name}_value"),
        name => name.into(),
    }
}

pub(super) fn to_local(cursor: &Cursor) -> Option<Action> {
    let exprs = selected(cursor)?;
    let (expr, outer) = exprs.split_last()?;
    let is_local = matches!(
        &expr.kind,
        ExprKind::Reference(reference) if reference.root.text == "local" && reference.steps.len() == 1
    );
    let block = *cursor.blocks().first()?;
    if is_local || block.kind.text == "variable" || needs_its_place(cursor, expr) || is_guarded(cursor, outer, expr) {
        return None;
    }
    let name = unused_name(&suggested_name(cursor, &exprs), |name| cursor.module.locals.contains_key(name));
    let text = cursor.slice(expr.span);
    let is_loose = matches!(expr.kind, ExprKind::Binary(..) | ExprKind::Conditional(_)) && text.contains('\n');
    let definition = if is_loose { format!("{name} = (\n{text}\n)\n") } else { format!("{name} = {text}\n") };
    // A block that is written as `locals { a = … }` can have no second argument.
    let starts_a_line = |local: Span| cursor.slice(block.body.span.before().to(local.before())).contains('\n');
    let (before, added) = match cursor.attribute() {
        Some(local) if block.kind.text == "locals" && starts_a_line(local.span) => {
            (local.span, definition + indentation(cursor.text(), local.span.start))
        }
        _ => (with_comments(&cursor.file, block.span), formatted(&format!("locals {{\n{definition}}}\n\n"))),
    };
    let edits = vec![Edit::replace(before.before(), &added), Edit::replace(expr.span, format!("local.{name}"))];
    let edits = check_read_keeps_its_time(cursor, expr).map(|()| edits);
    Some(Action::new(ActionKind::Extract, format!("Extract to `local.{name}`"), edits))
}

/// True if it reads something that a local cannot.
fn needs_its_place(cursor: &Cursor, expr: &Expr) -> bool {
    let is_in_a_check = cursor.blocks().first().is_some_and(|block| block.kind.text == "check");
    let is_scoped = |reference: &&Reference| match reference.root.text.as_str() {
        "each" | "count" | "self" => true,
        "data" => is_in_a_check,
        _ => false,
    };
    let binds_outside =
        |symbol: &Symbol| matches!(symbol, Symbol::Bound { declaration, .. } if !expr.span.contains(*declaration));
    free_references(expr).iter().any(is_scoped)
        || cursor.occurrences().iter().any(|at| expr.span.contains(at.word) && binds_outside(&at.symbol))
}

/// A local is always evaluated, so a failure that the expression's place hides would come out.
fn is_guarded(cursor: &Cursor, outer: &[&Expr], expr: &Expr) -> bool {
    let references = free_references(expr);
    if !is_literal(expr) && outer.iter().any(|outer| absorbs_errors(outer, expr.span)) {
        return true;
    }
    // With no element, a loop's body is not evaluated: `a.b[0]` is often there just when `count` is 1.
    let repetitions: Vec<Repetition> = cursor.bodies().iter().map(|block| Repetition::of(&block.body)).collect();
    let mut guards: Vec<&Expr> = repetitions.iter().filter_map(|each| Some(&each.attribute()?.value)).collect();
    for outer in outer {
        if let ExprKind::For(each) = &outer.kind
            && !each.clause.collection.span.contains(expr.span)
        {
            guards.extend(each.filter.iter().chain([&each.clause.collection]));
        }
    }
    guards.retain(|guard| !guard.span.contains(expr.span));
    let tested: Vec<_> = guards.iter().flat_map(|guard| free_references(guard)).map(Target::of).collect();
    let may_fail = |reference: &&Reference| {
        let picks_an_element = reference.steps.iter().any(|step| matches!(step.kind, StepKind::Index(_)));
        picks_an_element || tested.contains(&Target::of(reference))
    };
    !guards.is_empty() && (references.iter().any(may_fail) || needs_optional_input(cursor, expr))
}

/// True if it reads a file, or works on a variable that is null by default. Either is often there
/// only where the block has instances.
fn needs_optional_input(cursor: &Cursor, expr: &Expr) -> bool {
    let mut needs = false;
    expr.walk(&mut |part| match &part.kind {
        ExprKind::Call(call) => needs |= call.reads_a_path(),
        ExprKind::Reference(reference)
            if let Some(Mention { name: Name::Variable(name), rest, .. }) = Mention::of(reference) =>
        {
            let default = cursor.module.variables.get(&name).and_then(|variable| variable.default.as_ref());
            let is_all_of_it = part.span == expr.span && rest.is_empty();
            needs |= !is_all_of_it && default.is_some_and(Value::is_null);
        }
        _ => {}
    });
    needs
}

fn absorbs_errors(outer: &Expr, inner: Span) -> bool {
    match &outer.kind {
        ExprKind::Call(call) => call.absorbs_errors(),
        ExprKind::Conditional(conditional) => !conditional.condition.span.contains(inner),
        ExprKind::Binary(_, rest) => matches!(rest[0].0, BinaryOp::And | BinaryOp::Or),
        // It is inside a directive.
        ExprKind::Template(template) => !template
            .parts
            .iter()
            .any(|part| matches!(part, TemplatePart::Interpolation(_, span) if span.contains(inner))),
        _ => false,
    }
}

pub(super) fn to_variable(cursor: &Cursor) -> Option<Action> {
    let exprs = selected(cursor)?;
    let expr = *exprs.last()?;
    let (value, failures) = constant(expr);
    if !is_literal(expr) || !failures.is_empty() {
        return None;
    }
    // A spare entry of a tfvars file would take the place of the default.
    let given = cursor.snapshot.settings(&cursor.module.dir).var_files.clone();
    let is_taken = |name: &str| {
        !spelled_out(cursor, &Symbol::Declared(cursor.module.dir.clone(), Name::Variable(name.into()))).is_empty()
            || given.iter().any(|path| cursor.snapshot.source(path).syntax.body.attribute(name).is_some())
    };
    let name = unused_name(&suggested_name(cursor, &exprs), is_taken);
    let ty = match converted_to(cursor, &exprs) {
        Some(ty) if !ty.to_string().contains("object") && value.convert(&ty).is_ok() => ty,
        _ if is_declarable(&value.ty()) => value.ty(),
        _ => Type::Dynamic,
    };
    let block =
        format!("variable \"{name}\" {{\ntype = {}\ndefault = {}\n}}\n\n", ty.to_multiline(), cursor.slice(expr.span));
    let above = with_comments(&cursor.file, cursor.blocks().first()?.span).before();
    let declaration =
        after_variables(&cursor.module, &block).unwrap_or_else(|| Edit::replace(above, formatted(&block)));
    let edits = vec![declaration, Edit::replace(expr.span, format!("var.{name}"))];
    Some(Action::new(ActionKind::Extract, format!("Extract to `var.{name}`"), Ok(edits)))
}

/// The type that the last of `exprs` is converted to before anything can tell what it was.
fn converted_to(cursor: &Cursor, exprs: &[&Expr]) -> Option<Type> {
    let (_, outer) = exprs.split_last()?;
    let only_holds =
        |expr: &&&Expr| matches!(expr.kind, ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::Parens(_));
    let ty = match outer.iter().rfind(|expr| !only_holds(expr)).map(|expr| &expr.kind) {
        None => cursor.expected_of(exprs).ty,
        // These functions pass on what is expected of their result.
        Some(ExprKind::Call(call)) if !TRANSPARENT.contains(&call.name.text.as_str()) && !call.expands_last => {
            cursor.expected_of(exprs).ty
        }
        Some(_) => return None,
    };
    (!ty.has_dynamic()).then_some(ty)
}

/// True if a type constraint can spell out the very type.
fn is_declarable(ty: &Type) -> bool {
    let is_named = |name: &str| is_identifier(name) && name != "for";
    let is_empty = !ty.is_primitive() && ty.children().next().is_none();
    !is_empty && ty.fields().iter().all(|field| is_named(&field.name)) && ty.children().all(is_declarable)
}
