//! The one type that several values take on together: in a conditional, or as `list(any)`.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::{Field, Type, can_convert};

/// Gives `None` if the types have nothing in common.
pub fn unify<'a>(types: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    let types: Vec<&Type> = types.into_iter().collect();
    if types.iter().all(|ty| *ty == types[0]) {
        return types.first().copied().cloned();
    }
    let distinct: IndexSet<&Type, rustc_hash::FxBuildHasher> = types.into_iter().collect();
    let types: Vec<&Type> = distinct.into_iter().collect();
    let typed: Vec<&Type> = types.iter().copied().filter(|ty| !ty.is_dynamic()).collect();
    let first = typed[0];
    if !first.is_primitive() && typed.iter().all(|ty| ty.kind() == first.kind()) {
        return if typed.len() < types.len() { Some(Type::Dynamic) } else { unify_one_kind(&types) };
    }
    let only = |kinds: [&str; 2]| typed.iter().all(|ty| kinds.contains(&ty.kind()));
    let as_collections = if only(["map", "object"]) {
        unify_with_structures(&types, Type::map)
    } else if only(["list", "tuple"]) {
        unify_with_structures(&types, Type::list)
    } else {
        None
    };
    as_collections.or_else(|| by_preference(&types).into_iter().find(|target| all_convert(&types, target)).cloned())
}

fn all_convert(types: &[&Type], target: &Type) -> bool {
    types.iter().all(|ty| can_convert(ty, target))
}

fn unify_one_kind(types: &[&Type]) -> Option<Type> {
    let first = types[0];
    let same_shape = types.iter().all(|ty| {
        ty.children().count() == first.children().count()
            && ty.fields().iter().zip(first.fields()).all(|(a, b)| a.name == b.name)
    });
    let collection = match first {
        Type::Tuple(_) | Type::List(_) => Type::list,
        Type::Set(_) => Type::set,
        _ => Type::map,
    };
    if same_shape && first.element().is_none() {
        let mut columns: Vec<_> = types.iter().map(|ty| ty.children()).collect();
        let next_column = |_| unify(columns.iter_mut().filter_map(Iterator::next));
        let unified: Vec<Type> = first.children().map(next_column).collect::<Option<_>>()?;
        let structure = match first {
            Type::Object(fields) => {
                Type::object(fields.iter().zip(unified).map(|(field, ty)| Field { ty, ..field.clone() }))
            }
            _ => Type::tuple(unified),
        };
        if all_convert(types, &structure) {
            return Some(structure);
        }
    }
    as_collection(types, collection)
}

fn as_collection(types: &[&Type], collection: fn(Type) -> Type) -> Option<Type> {
    let element = unify(types.iter().flat_map(|ty| ty.children()))?;
    Some(collection(element)).filter(|target| all_convert(types, target))
}

/// Tuples among lists become a list first, and objects among maps a map.
fn unify_with_structures(types: &[&Type], collection: fn(Type) -> Type) -> Option<Type> {
    let is_structure = |ty: &Type| matches!(ty, Type::Tuple(_) | Type::Object(_));
    let structures: Vec<&Type> = types.iter().copied().filter(|ty| is_structure(ty)).collect();
    let converted = as_collection(&structures, collection)?;
    unify(types.iter().map(|ty| if is_structure(ty) { &converted } else { ty })).filter(|ty| !ty.is_dynamic())
}

/// The most general types first; otherwise in the order given.
fn by_preference<'a>(types: &[&'a Type]) -> Vec<&'a Type> {
    let mut left = types.to_vec();
    let mut ordered = Vec::new();
    while !left.is_empty() {
        let is_best = |candidate: &&Type| left.iter().all(|other| preference(other, candidate).is_ge());
        ordered.push(left.remove(left.iter().position(is_best).unwrap_or(0)));
    }
    ordered
}

/// `Less` if `a` is the better target; `Equal` if neither is.
fn preference(a: &Type, b: &Type) -> Ordering {
    let rank = |ty: &Type| match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Bool | Type::Number | Type::Tuple(_) | Type::Object(_) => 1,
        Type::Set(_) => 2,
        Type::Dynamic => 3,
    };
    let family = |ty: &Type| (ty.is_sequence(), ty.is_mapping());
    if a.kind() == b.kind() && a.children().count() == b.children().count() {
        let parts: Vec<Ordering> = a.children().zip(b.children()).map(|(a, b)| preference(a, b)).collect();
        parts.contains(&Ordering::Greater).cmp(&parts.contains(&Ordering::Less))
    } else if a.is_dynamic() || b.is_dynamic() || family(a) == family(b) {
        rank(a).cmp(&rank(b))
    } else {
        Ordering::Equal
    }
}
