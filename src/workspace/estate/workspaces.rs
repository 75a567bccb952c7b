//! The workspaces that a root's code names, as the keys of the maps that it reads with `terraform.workspace`.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use crate::address::{Name, Target};
use crate::config::Module;
use crate::eval::constant;
use crate::syntax::{Expr, ExprKind, Reference, Span, StepKind};

/// How many locals are followed to get to a map, or to `terraform.workspace`.
const MAX_LOCALS: usize = 4;

type Keys = BTreeSet<SmolStr>;

/// A root runs only in a workspace that every map has which it needs. If each read has a fallback, any key may be one.
pub(super) fn keyed_workspaces(module: &Module) -> Keys {
    if !module.files.iter().any(|file| file.syntax.text.contains("terraform.workspace")) {
        return Keys::new();
    }
    let mut needed: Vec<Keys> = Vec::new();
    let mut optional = Keys::new();
    module.visit_sites(&mut |site| {
        let mut guarded: Vec<Span> = Vec::new();
        site.attribute.value.walk(&mut |expr| {
            let has_fallback = match &expr.kind {
                ExprKind::Call(call) => call.absorbs_errors() || call.name.text == "lookup" && call.arguments.len() > 2,
                ExprKind::Conditional(_) => true,
                _ => false,
            };
            guarded.extend(has_fallback.then_some(expr.span));
            match keys_read_by(module, expr) {
                Some(keys) if guarded.iter().any(|guard| guard.contains(expr.span)) => optional.extend(keys),
                keys => needed.extend(keys),
            }
        });
    });
    needed.into_iter().reduce(|all, keys| &all & &keys).unwrap_or(optional)
}

/// The keys of the map, if `expr` is `map[terraform.workspace]` or such a `lookup`.
fn keys_read_by(module: &Module, expr: &Expr) -> Option<Keys> {
    let is_workspace = |key: &Expr| {
        let ExprKind::Reference(reference) = &followed(module, key).kind else { return false };
        matches!(Target::of(reference), Ok((Target::Builtin(object, attribute), _)) if object == "terraform" && attribute == "workspace")
    };
    let is_keyed = |step: &crate::syntax::Step| matches!(&step.kind, StepKind::Index(key) if is_workspace(key));
    let map = match &expr.kind {
        ExprKind::Reference(reference) if reference.steps.get(1).is_some_and(is_keyed) => {
            definition(module, reference)?
        }
        ExprKind::Access(base, steps) if steps.first().is_some_and(is_keyed) => base,
        ExprKind::Call(call) if call.name.text == "lookup" && call.arguments.get(1).is_some_and(is_workspace) => {
            &call.arguments[0]
        }
        _ => return None,
    };
    let ExprKind::Object(items) = &followed(module, map).kind else { return None };
    let keys: Keys = items.iter().map(|item| constant(&item.key).0.as_text().cloned()).collect::<Option<_>>()?;
    (!keys.is_empty()).then_some(keys)
}

/// What a local or a variable's default is written as.
fn definition<'m>(module: &'m Module, reference: &Reference) -> Option<&'m Expr> {
    match Target::of(reference).ok()?.0 {
        Target::Declared(Name::Local(name)) => Some(&module.locals.get(&name)?.value),
        Target::Declared(Name::Variable(name)) => {
            Some(&module.variables.get(&name)?.block.body.attribute("default")?.value)
        }
        _ => None,
    }
}

fn followed<'m>(module: &'m Module, expr: &'m Expr) -> &'m Expr {
    let next = |expr: &&'m Expr| match &expr.kind {
        ExprKind::Reference(reference) if reference.steps.len() == 1 => definition(module, reference),
        _ => None,
    };
    std::iter::successors(Some(expr), next).take(MAX_LOCALS).last().unwrap_or(expr)
}
