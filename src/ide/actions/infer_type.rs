//! Writes the type of an untyped variable, from its uses and the providers' schemas.

use super::{Action, ActionKind};
use crate::address::Name;
use crate::ide::Cursor;
use crate::ide::edit::with_type;
use crate::rules::uses_of;
use crate::value::{Type, Value, unify};

pub(super) fn infer_type(cursor: &Cursor) -> Option<Action> {
    let block = *cursor.blocks().first().filter(|block| block.kind.text == "variable")?;
    let name = &block.labels.first()?.text;
    let variable = cursor
        .module
        .variables
        .get(name)
        .filter(|variable| variable.ty.has_dynamic() && variable.ty.children().all(Type::is_dynamic))?;
    let setup = cursor.snapshot.setup_at_once(&cursor.module.dir);
    let uses =
        cursor.snapshot.with_loader(&setup, |loader| uses_of(&cursor.module, &Name::Variable(name.clone()), loader));
    let default = variable.default.as_ref().filter(|default| !default.is_null());
    let ty = fitted(uses.ty, default, &variable.ty).filter(|ty| *ty != variable.ty)?;
    let edit = with_type(&cursor.module, variable, &ty.to_multiline())?;
    let edits = match uses.passed_whole {
        Some(place) => Err(format!(
            "At {} an object is used whole, so its uses do not tell all of its attributes.",
            cursor.snapshot.label(place)
        )),
        None => Ok(vec![edit]),
    };
    Some(Action { needs_a_trial: true, ..Action::new(ActionKind::Rewrite, "Write the type from its uses", edits) })
}

/// The uses cannot always tell a list from a map, but the default and the old type can.
pub(in crate::ide) fn fitted(used_as: Type, default: Option<&Value>, declared: &Type) -> Option<Type> {
    let shape = Some(declared.clone()).filter(|declared| !declared.is_dynamic()).or(default.map(Value::ty));
    let ty = match (used_as.element(), &shape) {
        (Some(element), Some(shape)) if shape.is_mapping() => Type::map(element.clone()),
        (Some(element), Some(shape @ (Type::List(_) | Type::Set(_)))) => shape.with_element(element.clone()),
        (None, Some(shape)) if used_as.is_dynamic() => generalized(shape),
        _ => used_as,
    };
    default.is_none_or(|default| default.conform(&ty).is_ok()).then_some(ty)
}

fn generalized(ty: &Type) -> Type {
    let element = || unify(ty.children()).map(|element| generalized(&element));
    match ty {
        Type::Tuple(_) => Type::list(element().unwrap_or_default()),
        Type::Object(fields) if fields.iter().all(|field| field.ty == fields[0].ty) => {
            Type::map(element().unwrap_or_default())
        }
        _ => ty.clone(),
    }
}
