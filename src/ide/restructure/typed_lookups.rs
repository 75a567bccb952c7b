//! Gives an `any` variable an object type, and turns the defaults of its lookups into `optional` defaults.

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::check::{self, Proof};
use super::statements::{OPTIONAL_SINCE, require_release};
use super::text::edited_in;
use super::{Refusal, Rewrite};
use crate::address::{Mention, Name};
use crate::config::Module;
use crate::diagnostic::Edit;
use crate::eval::{constant, free_references};
use crate::ide::Cursor;
use crate::ide::actions::fitted;
use crate::ide::edit::{formatted_expression, with_type};
use crate::ide::values::is_literal;
use crate::rules::{GuardedRead, Uses, uses_of};
use crate::syntax::{Expr, ExprKind};
use crate::value::{Field, Type, Value, key, step};

/// The attributes on the way to a part of the variable, with nothing for an element of a collection.
type PartPath = Vec<Option<SmolStr>>;

/// The untyped variable whose block, or a lookup on which, has the cursor, with its uses.
pub fn variable_at(cursor: &Cursor) -> Option<(SmolStr, Uses)> {
    let is_lookup = |expr: &&Expr| matches!(&expr.kind, ExprKind::Call(call) if call.name.text == "lookup");
    let name = match cursor.blocks().first().filter(|block| block.kind.text == "variable") {
        Some(block) => block.labels.first()?.text.clone(),
        None => match Mention::of(free_references(cursor.exprs().into_iter().find(is_lookup)?).first()?)?.name {
            Name::Variable(name) => name,
            _ => return None,
        },
    };
    let module = &cursor.module;
    let ty = &module.variables.get(&name)?.ty;
    if !ty.has_dynamic() || ty.has_object() {
        return None;
    }
    let setup = cursor.snapshot.setup_at_once(&module.dir);
    let uses = cursor.snapshot.with_loader(&setup, |loader| uses_of(module, &Name::Variable(name.clone()), loader));
    uses.guarded.iter().any(|read| read.function == "lookup").then_some((name, uses))
}

pub fn type_lookups(cursor: &Cursor) -> Result<Rewrite, Refusal> {
    let snapshot = cursor.snapshot;
    let module = &cursor.module;
    let (name, uses) = variable_at(cursor).ok_or("Put the cursor on an `any` variable, or on a lookup on one.")?;
    check::has_no_override(snapshot, module, |word| word == name)?;
    let variable = &module.variables[&name];
    if let Some(place) = uses.passed_whole {
        return Err(format!(
            "At {} an object is used whole, so it may need other attributes too.",
            snapshot.label(place)
        ));
    }

    let mut reads: IndexMap<&PartPath, Vec<&GuardedRead>> = IndexMap::new();
    uses.guarded.iter().for_each(|read| reads.entry(&read.path).or_default().push(read));
    let mut defaults = Defaults(IndexMap::new());
    for (path, reads) in &reads {
        let shared = shared_default(reads);
        // An attribute that is always there makes `try` and `can` succeed where they failed.
        if let Some(read) = reads.iter().find(|read| read.function != "lookup" && shared.is_none()) {
            return Err(format!("`{}` at {} would no longer fail.", read.function, snapshot.label(read.call)));
        }
        defaults.0.extend(shared.map(|default| ((*path).clone(), default)));
    }

    let default = variable.default.as_ref().filter(|default| !default.is_null());
    let ty = fitted(defaults.with_types(&uses.ty, &mut Vec::new()), default, &variable.ty);
    let ty = ty.ok_or(format!("The default of `var.{name}` lacks an attribute that is read with no fallback."))?;
    let mut edits = rewritten_lookups(module, &uses.guarded, &defaults);
    let constraint = formatted_expression(&defaults.constraint(module, &ty, &mut Vec::new()));
    edits.extend(with_type(module, variable, &constraint));
    edits.extend(require_release(module, OPTIONAL_SINCE));
    check::keeps_the_plan(snapshot, module, &module.dir, &edits, Proof::ForKnownInputs)?;
    let notice = format!("`var.{name}` has a type now. No plan in this workspace changes.");
    Ok(Rewrite { edits, notice })
}

/// The fallback that all reads of one attribute have, if it is a constant.
fn shared_default<'r>(reads: &[&'r GuardedRead]) -> Option<&'r Expr> {
    let value = |read: &GuardedRead| Some(constant(read.fallback.as_ref().filter(|it| is_literal(it))?).0);
    let first = value(reads[0])?;
    if reads.iter().all(|read| value(read).as_ref() == Some(&first)) { reads[0].fallback.as_ref() } else { None }
}

struct Defaults<'r>(IndexMap<PartPath, &'r Expr>);

impl Defaults<'_> {
    /// Where the uses do not tell an attribute's type, a default that is no collection does.
    fn with_types(&self, ty: &Type, path: &mut PartPath) -> Type {
        let default = self.0.get(path).map(|default| constant(default).0);
        let mut inner = |name: Option<&SmolStr>, ty: &Type| {
            path.push(name.cloned());
            let typed = self.with_types(ty, path);
            path.pop();
            typed
        };
        match (ty, ty.element()) {
            (Type::Dynamic, _) => default.map(|it| it.ty()).filter(Type::is_primitive).unwrap_or_default(),
            (Type::Object(fields), _) => {
                Type::object(fields.iter().map(|it| Field { ty: inner(Some(&it.name), &it.ty), ..it.clone() }))
            }
            // A loop does not tell a list from a map.
            (_, Some(element)) => match default.as_ref().map(Value::ty) {
                Some(Type::Object(_)) => Type::map(inner(None, element)),
                Some(Type::Tuple(_)) if ty.is_mapping() => Type::list(inner(None, element)),
                _ => ty.with_element(inner(None, element)),
            },
            _ => ty.clone(),
        }
    }

    fn constraint(&self, module: &Module, ty: &Type, path: &mut PartPath) -> String {
        if let Some(element) = ty.element() {
            path.push(None);
            let inner = self.constraint(module, element, path);
            path.pop();
            return format!("{}({inner})", ty.kind());
        }
        if ty.fields().is_empty() {
            return ty.to_string();
        }
        let mut lines = String::new();
        for field in ty.fields() {
            path.push(Some(field.name.clone()));
            let inner = self.constraint(module, &field.ty, path);
            let constraint = match self.0.get(path).filter(|default| !matches!(default.kind, ExprKind::Null)) {
                Some(default) => format!("optional({inner}, {})", edited_in(module, default.span, &[])),
                None if field.optional => format!("optional({inner})"),
                None => inner,
            };
            lines += &format!("{} = {constraint}\n", key(&field.name));
            path.pop();
        }
        format!("object({{\n{lines}}})")
    }
}

/// Reads the attribute in the place of each lookup. A fallback that is no default of the type stays, behind a test.
fn rewritten_lookups(module: &Module, reads: &[GuardedRead], defaults: &Defaults) -> Vec<Edit> {
    let mut lookups: Vec<&GuardedRead> = reads.iter().filter(|read| read.function == "lookup").collect();
    // An outer lookup takes over the edits of those inside it.
    lookups.sort_by_key(|read| (read.call.range().len(), read.call));
    lookups.dedup_by_key(|read| read.call);
    let mut edits: Vec<Edit> = Vec::new();
    for read in lookups {
        let Some(Some(name)) = read.path.last() else { continue };
        let mut text = edited_in(module, read.subject, &edits) + &step(name);
        if let Some(fallback) = &read.fallback
            && !defaults.0.contains_key(&read.path)
            && !matches!(fallback.kind, ExprKind::Null)
        {
            text = format!("({text} != null ? {text} : {})", edited_in(module, fallback.span, &edits));
        }
        edits.retain(|inner| !read.call.contains(inner.span));
        edits.push(Edit::replace(read.call, text));
    }
    edits
}
