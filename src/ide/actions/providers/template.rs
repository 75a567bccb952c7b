//! Moves the `template_file` data source to a local that calls `templatefile`.

use crate::address::{Name, ResourceName, Target};
use crate::config::Repetition;
use crate::config::language::Kind;
use crate::diagnostic::{Edit, wrapping};
use crate::eval::free_references;
use crate::ide::Cursor;
use crate::ide::actions::{Action, ActionKind};
use crate::ide::edit::{edited, formatted, unused_name};
use crate::ide::reach::check_all_read;
use crate::ide::scopes::{bound_at, loops_in};
use crate::syntax::{Block, Expr, ExprKind, Reference, StepKind};
use crate::value::Type;

pub fn to_templatefile(cursor: &Cursor) -> Option<Action> {
    let block = *cursor.blocks().first()?;
    let name = ResourceName::of(block).filter(|name| name.ty == "template_file" && block.kind.text == "data")?;
    let local = unused_name(&name.name, |word| cursor.module.locals.contains_key(word));
    let mut edits = vec![Edit::replace(
        block.span,
        formatted(&format!("locals {{\n{local} = {}\n}}", value(cursor, block)?)).trim_end(),
    )];
    let mut is_complete = true;
    cursor.module.visit_references(&mut |site, reference| {
        if Target::of(reference).is_ok_and(|(target, _)| target == Target::Declared(Name::Resource(name.clone()))) {
            match redirected(reference, &local) {
                Some(redirection) if site.kind == Kind::Expression => edits.extend(redirection),
                _ => is_complete = false,
            }
        }
    });
    if !is_complete {
        return None;
    }
    let vars = block.body.attribute("vars").map(|vars| cursor.samples_of(vars.value.span)).unwrap_or_default();
    let edits = if vars.iter().any(|sample| !sample.value.deep_marks().is_empty()) {
        Err("`templatefile` would make the text sensitive, which the data source does not.".into())
    } else {
        check_all_read(cursor.snapshot, &cursor.module, &Name::Resource(name)).map(|()| edits)
    };
    Some(Action::new(ActionKind::Rewrite, "Use `templatefile` instead", edits))
}

/// The call, inside a `for` expression if the block has instances.
fn value(cursor: &Cursor, block: &Block) -> Option<String> {
    let mut template = &block.body.attribute("template")?.value;
    if let ExprKind::Template(old) = &template.kind
        && let [crate::syntax::TemplatePart::Interpolation(only, _)] = &old.parts[..]
    {
        template = only;
    }
    let path = match &template.kind {
        ExprKind::Call(call) if call.name.text == "file" && block.body.attribute("depends_on").is_none() => {
            call.arguments.first()?
        }
        _ => return None,
    };
    let variables = block.body.attribute("vars").map_or(Some("{}".into()), |vars| as_strings(cursor, &vars.value))?;
    let call = format!("templatefile({}, {variables})", looped(cursor, path, Vec::new())?);
    Some(match Repetition::of(&block.body) {
        Repetition::Single => call,
        Repetition::Count(count) => format!("[for index in range({}) : {call}]", cursor.slice(count.value.span)),
        Repetition::ForEach(each) => {
            format!("{{ for key, value in {} : key => {call} }}", cursor.slice(each.value.span))
        }
        Repetition::Enabled(_) => return None,
    })
}

/// The data source makes strings of its `vars`, and a template may count on that.
fn as_strings(cursor: &Cursor, vars: &Expr) -> Option<String> {
    let always = |expr: &Expr, test: fn(&Type) -> bool| {
        let samples = cursor.samples_of(expr.span);
        !samples.is_empty() && samples.iter().all(|sample| test(&sample.value.ty()))
    };
    if always(vars, |ty| !ty.is_dynamic() && ty.children().all(|child| *child == Type::String)) {
        return looped(cursor, vars, Vec::new());
    }
    let ExprKind::Object(items) = &vars.kind else {
        return Some(format!(
            "{{ for name, given in {} : name => tostring(given) }}",
            looped(cursor, vars, Vec::new())?
        ));
    };
    let others = items.iter().filter(|item| !always(&item.value, |ty| *ty == Type::String));
    looped(cursor, vars, others.flat_map(|item| wrapping(item.value.span, "tostring(", ")")).collect())
}

/// The expression's text after `edits`, with the variables of the `for` in place of `count` and `each`; absent
/// where a loop of its own has taken their names.
fn looped(cursor: &Cursor, expr: &Expr, mut edits: Vec<Edit>) -> Option<String> {
    let loops = loops_in(expr);
    for reference in free_references(expr) {
        if matches!(reference.root.text.as_str(), "count" | "each") {
            let name = reference.steps.first()?.attribute_name()?;
            if bound_at(&loops, name.span).any(|(bound, _)| bound.text == name.text) {
                return None;
            }
            edits.push(Edit::replace(reference.root.span.to(name.span), name.text.as_str()));
        }
    }

    Some(edited(&cursor.file, expr.span, &edits))
}

/// Gives `None` unless the reference reads `rendered`, the one thing that the local will hold.
fn redirected(reference: &Reference, local: &str) -> Option<[Edit; 2]> {
    let (name, rest) = reference.steps.split_at_checked(2)?;
    let read = match &rest.first()?.kind {
        StepKind::Attribute(_) => &rest[0],
        StepKind::Index(_) => rest.get(1)?,
        StepKind::Splat(each) => each.first()?,
    };
    read.attribute_name().filter(|attribute| attribute.text == "rendered")?;
    Some([Edit::replace(reference.root.span.to(name[1].span), format!("local.{local}")), Edit::replace(read.span, "")])
}
