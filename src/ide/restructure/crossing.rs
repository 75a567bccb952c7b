//! A value that has to pass between a module and its caller: what is passed, under which name, and as which type.

use std::sync::Arc;

use super::mentions::Use;
use crate::address::{Mention, Name};
use crate::config::{Module, Repetition};
use crate::diagnostic::Edit;
use crate::ide::Cursor;
use crate::ide::shape::{BodySpec, ProviderBody};
use crate::syntax::{Call, ExprKind, Ident, Span, Step, StepKind};
use crate::value::{Type, Value};

/// These names say nothing without their type.
const PLAIN_NAMES: [&str; 6] = ["this", "main", "default", "current", "self", "selected"];
/// These functions do the same with a list as with a tuple, and with a map as with an object.
const TAKE_EITHER: [&str; 9] = ["concat", "contains", "element", "join", "keys", "length", "merge", "toset", "values"];

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// A block with instances is passed with all its attributes, and no type converts a value.
    Whole,
    /// Only the attribute that is read is passed, and a variable has the type that its uses need.
    Narrow,
}

pub struct Crossing {
    /// The expression that is passed, as the module that has the value writes it.
    pub expression: String,
    /// The same in short, for a description.
    pub subject: String,
    /// What to call the variable or the output.
    pub name: String,
    /// The part of the reference that the variable or the output takes the place of.
    replaced: Span,
    /// The steps further on that the expression has already taken.
    dropped: Option<Span>,
    /// The type that a provider's schema gives it.
    ty: Option<Type>,
}

/// A word for a block, such as `vpc` for `aws_vpc.this`.
pub fn word_for(name: &Name) -> String {
    let Name::Resource(resource) = name else { return name.last_word().to_string() };
    let kind = resource.ty.split_once('_').map_or(resource.ty.as_str(), |(_, kind)| kind);
    let noun = kind.rsplit('_').next().unwrap_or(kind);
    match resource.name.as_str() {
        // The types `null_resource` and `terraform_data` do not say what they are for.
        plain if PLAIN_NAMES.contains(&plain) && matches!(kind, "resource" | "data") => resource.ty.to_string(),
        own if matches!(kind, "resource" | "data") => own.to_owned(),
        plain if PLAIN_NAMES.contains(&plain) => kind.to_owned(),
        own if own.ends_with(noun) => own.to_owned(),
        own => format!("{own}_{noun}"),
    }
}

impl Crossing {
    /// `written` is the name that the mentioned block has in the module that will pass the value.
    pub fn of(cursor: &Cursor, used: &Use, mention: &Mention, written: &Name, passing: Passing) -> Crossing {
        let whole = Crossing {
            expression: written.to_string(),
            subject: written.to_string(),
            name: word_for(&mention.name),
            replaced: if used.is_listed { used.span() } else { mention.span },
            dropped: None,
            ty: None,
        };
        let Some(block) = cursor.module.block_of(&mention.name) else { return whole };
        if used.is_listed || matches!(mention.name, Name::Variable(_)) {
            return whole;
        }
        let repetition = Repetition::of(&block.body);
        if repetition.has_keys() && passing == Passing::Whole {
            return whole;
        }
        let Some((attribute, step)) = attribute_read(&repetition, mention.rest) else { return whole };
        let ty = type_in_schema(cursor, &mention.name, &attribute.text);
        // What `try` guards may be missing, and would then fail where it is passed.
        let may_be_missing = ty.is_none() && !has_output(cursor, &mention.name, &attribute.text);
        if may_be_missing && used.is_in_call(Call::absorbs_errors) {
            return whole;
        }
        let attribute = &attribute.text;
        let name = if attribute.starts_with(&whole.name) {
            attribute.to_string()
        } else {
            format!("{}_{attribute}", whole.name)
        };
        let plural = if name.ends_with(['s', 'x']) { name.clone() } else { format!("{name}s") };
        // Every instance is passed, as the one that is read may not exist while the reader has none either.
        match repetition {
            Repetition::Count(_) => Crossing {
                expression: format!("{written}[*].{attribute}"),
                subject: format!("{written}[*].{attribute}"),
                name: plural,
                dropped: Some(step),
                ty: ty.map(Type::list),
                ..whole
            },
            Repetition::ForEach(_) => Crossing {
                expression: format!("{{ for key, instance in {written} : key => instance.{attribute} }}"),
                subject: format!("{written}[key].{attribute}"),
                name: plural,
                dropped: Some(step),
                ty: ty.map(Type::map),
                ..whole
            },
            _ => Crossing {
                expression: format!("{written}.{attribute}"),
                subject: format!("{written}.{attribute}"),
                name,
                replaced: mention.span.to(step),
                ty,
                ..whole
            },
        }
    }

    /// The caller passes its own folder, so that paths stay the same to the letter.
    pub fn of_path_module(used: &Use) -> Crossing {
        Crossing {
            expression: "path.module".into(),
            subject: "path.module".into(),
            name: "caller_path".into(),
            replaced: used.span(),
            dropped: None,
            ty: Some(Type::String),
        }
    }

    /// Makes the reference read `new`, which is the variable or the output.
    pub fn edits(&self, new: &str) -> impl Iterator<Item = Edit> + use<> {
        [Edit::replace(self.replaced, new)].into_iter().chain(self.dropped.map(|steps| Edit::replace(steps, "")))
    }
}

/// The attribute that `steps` read of an instance, and the steps that go if only that attribute is passed.
fn attribute_read<'s>(repetition: &Repetition, steps: &'s [Step]) -> Option<(&'s Ident, Span)> {
    let step = match (repetition, steps) {
        (Repetition::Single, [first, ..]) => first,
        (Repetition::Count(_), [splat @ Step { kind: StepKind::Splat(each), .. }, ..]) => match &each[..] {
            [only] => return Some((only.attribute_name()?, splat.span.to(only.span))),
            _ => each.first()?,
        },
        (Repetition::Count(_) | Repetition::ForEach(_), [Step { kind: StepKind::Index(_), .. }, second, ..]) => second,
        _ => return None,
    };
    Some((step.attribute_name()?, step.span))
}

fn type_in_schema(cursor: &Cursor, name: &Name, attribute: &str) -> Option<Type> {
    let Name::Resource(name) = name else { return None };
    let provided = ProviderBody::resource(cursor.snapshot, &cursor.module, cursor.module.resources.get(name)?)?;
    Some(provided.block().implied_type().field(attribute)?.ty.clone())
}

fn has_output(cursor: &Cursor, name: &Name, output: &str) -> bool {
    let called: Option<Arc<Module>> = match name {
        Name::Module(call) => cursor.snapshot.child_module(&cursor.module, call),
        _ => None,
    };
    called.is_some_and(|module| module.outputs.contains_key(output))
}

/// The narrowest type that leaves the value as all its `uses` need it. `value` is what it is for any inputs.
pub fn variable_type(cursor: &Cursor, uses: &[(&Use, Crossing)], value: Option<&Value>, passing: Passing) -> Type {
    let own = uses[0].1.ty.clone().or(value.map(Value::ty)).unwrap_or_default();
    // What is gathered from instances is a tuple or an object, whatever type is wanted for it.
    let is_gathered = uses[0].1.dropped.is_some();
    if is_simple(&own) && !is_gathered {
        return own;
    }
    if passing == Passing::Whole {
        return Type::Dynamic;
    }
    let wanted: Vec<Option<Type>> = uses.iter().map(|(used, crossing)| argument_type(cursor, used, crossing)).collect();
    if let Some(ty) = wanted[0].clone().filter(is_simple)
        && wanted.iter().all(|other| other.as_ref() == Some(&ty))
    {
        return ty;
    }
    let mut each = uses.iter().zip(&wanted);
    if !each.all(|((used, crossing), wanted)| wanted.is_some() || takes_either(used, crossing)) {
        return Type::Dynamic;
    }
    match own.children().next() {
        Some(element) if is_simple(element) && own.children().all(|other| other == element) => {
            if own.is_mapping() {
                Type::map(element.clone())
            } else {
                Type::list(element.clone())
            }
        }
        _ => Type::Dynamic,
    }
}

/// True if a reference does the same with a list as with a tuple, and with a map as with an object.
fn takes_either(used: &Use, crossing: &Crossing) -> bool {
    let next = used.reference.steps.iter().find(|step| step.span.start >= crossing.replaced.end);
    if next.is_some_and(|step| !matches!(step.kind, StepKind::Splat(_))) {
        return true;
    }
    match used.outer_exprs().first().map(|outer| &outer.kind) {
        Some(ExprKind::Call(call)) => TAKE_EITHER.contains(&call.name.text.as_str()),
        Some(ExprKind::For(each)) => each.clause.collection.span == used.span(),
        Some(_) => false,
        None => used.attribute.name.text == "for_each",
    }
}

/// True for a primitive, and for a collection of such types.
fn is_simple(ty: &Type) -> bool {
    ty.is_primitive() || ty.element().is_some_and(is_simple)
}

/// The type of the provider's argument that the passed value is all of.
fn argument_type(cursor: &Cursor, used: &Use, crossing: &Crossing) -> Option<Type> {
    let splat = crossing.dropped.filter(|steps| steps.start == crossing.replaced.end);
    if used.attribute.value.span != crossing.replaced.to(splat.unwrap_or(crossing.replaced)) {
        return None;
    }
    let shape = BodySpec::of(cursor, &used.blocks.iter().collect::<Vec<_>>());
    Some(shape.schema()?.attribute(&used.attribute.name.text)?.ty.clone()).filter(|ty| !ty.has_dynamic())
}
