//! The providers' arguments that the value at the cursor ends up in, and what they accept.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Cursor;
use super::expected::Expected;
use super::shape::ProviderBody;
use super::values::Observer;
use crate::address::{Mode, implied_provider};
use crate::analysis::{Run, RunKind};
use crate::config::FileKind;
use crate::eval::{Basis, Evaluator, Event};
use crate::model::BodyValue;
use crate::schema::Knowledge;
use crate::schema::limits::{Identifier, Limit, limits_of};
use crate::syntax::{ExprKind, Span, UnaryOp};
use crate::value::{Entry, Type, Value};

/// One argument of one type.
pub(super) struct Destination {
    provided: ProviderBody,
    /// The names from the resource's block down to the argument.
    path: Vec<SmolStr>,
}

#[derive(Default)]
pub(super) struct Destinations {
    pub arguments: Vec<Destination>,
    /// The values that `contains` looks for it among, as a validation does.
    pub sought_among: Vec<String>,
}

impl Destination {
    fn limits(&self) -> impl Iterator<Item = &'static Limit> {
        let tables =
            self.provided.name.iter().flat_map(|name| limits_of(&self.provided.selected, &name.qualified_type()));
        tables.filter_map(|table| table.body.at(&self.path))
    }

    /// The list that a check goes by: the provider's own, or else a knowledge file's, or else the API's.
    pub fn allowed_values(&self, knowledge: &Knowledge) -> Vec<SmolStr> {
        let by_the_api = || self.limits().map(|limit| limit.values.clone()).find(|values| !values.is_empty());
        let values = self.allowed_by_the_provider().or_else(|| self.allowed_by(knowledge)).or_else(by_the_api);
        values.into_iter().flatten().filter(|value| !value.is_empty()).collect()
    }

    fn allowed_by_the_provider(&self) -> Option<Vec<SmolStr>> {
        let (name, outer) = self.path.split_last()?;
        Some(self.provided.at(outer)?.facts(name)?.allowed.as_ref()?.values.clone())
    }

    fn allowed_by(&self, knowledge: &Knowledge) -> Option<Vec<SmolStr>> {
        let (name, outer) = self.path.split_last()?;
        let resource = self.provided.name.as_ref().filter(|name| name.mode == Mode::Managed)?;
        let entry = knowledge.entries(&resource.ty, "allowed").find(|entry| {
            entry.label() == outer.join(".") && entry.text("argument", &[]).is_some_and(|argument| argument == *name)
        })?;
        Some(entry.get("values", &[])?.children().filter_map(Value::as_text).cloned().collect())
    }
}

impl Destinations {
    pub fn limits(&self) -> Vec<&'static Limit> {
        self.arguments.iter().flat_map(Destination::limits).collect()
    }

    /// Says whether an identifier of this kind is what they ask for. Gives `None` if they do not tell.
    pub fn take(&self, given: &Identifier) -> Option<bool> {
        let limits = self.limits();
        if limits.iter().any(|limit| !limit.may_take(given)) {
            return Some(false);
        }
        limits.iter().any(|limit| limit.asks_for(given)).then_some(true)
    }
}

impl Cursor<'_> {
    /// The argument that the cursor is in, if that is a provider's.
    pub(super) fn own_destinations(&self, path: &[SmolStr]) -> Destinations {
        if path.is_empty() {
            return Destinations::default();
        }
        let own = self.shape().provided.map(|provided| Destination { provided, path: path.to_vec() });
        Destinations { arguments: Vec::from_iter(own), sought_among: Vec::new() }
    }

    /// Outside a provider's block this takes a whole run, which follows the value through variables and calls.
    pub(super) fn destinations(&self, expected: &Expected) -> Destinations {
        if self.shape().provided.is_some() {
            return self.own_destinations(&expected.schema_path);
        }
        let Some(span) = self.exprs().last().map(|expr| expr.span) else { return Destinations::default() };
        let Some(run) = self.run_following(span) else { return Destinations::default() };
        let mut found =
            Destinations { arguments: Vec::new(), sought_among: self.listed_values(&run.observations.searched) };
        let mut seen = FxHashSet::default();
        for resource in &run.resources {
            paths_to(&resource.body, span, &mut Vec::new(), &mut |path| {
                if seen.insert((&resource.name.ty, path.to_vec())) {
                    let provided = ProviderBody::of_instance(resource);
                    found.arguments.extend(provided.map(|provided| Destination { provided, path: path.to_vec() }));
                }
            });
        }
        found
    }

    fn run_following(&self, span: Span) -> Option<Run> {
        let snapshot = self.snapshot;
        let own = || self.module.dir.to_path_buf();
        let outermost = self.blocks().first().map(|block| block.kind.text.as_str());
        let (dir, kind) = match (self.file.kind, outermost) {
            (FileKind::Configuration, Some("module" | "locals")) => (own(), RunKind::Library),
            (FileKind::Configuration, Some("variable")) | (FileKind::Variables, _) => (own(), RunKind::Root),
            (FileKind::OtherHcl, _) => (snapshot.units_with(&self.file).first()?.clone(), RunKind::Root),
            _ => return None,
        };
        snapshot.follow(&dir, kind, span).ok()
    }

    /// The values that the validations of the expected variable look for it among. It takes no run, so it also works
    /// where none follows the value, as in a test file.
    pub(super) fn listed_by_validations(&self, expected: &Expected) -> Vec<String> {
        let Some(variable) = expected.variable() else { return Vec::new() };
        let label = &variable.block.labels[0];
        let searched = RefCell::new(Vec::new());
        let scope = Observer(|event: Event| {
            if let Event::Called { call, span, arguments: [list, sought], .. } = event
                && call.name.text == "contains"
                && sought.origin == label.span
            {
                searched.borrow_mut().push((span, list.clone()));
            }
        });
        let mut evaluator = Evaluator::new(&scope);
        let unknown = Entry::new(label.text.clone(), Value::opaque(variable.ty.clone()).at(label.span));
        evaluator.bind("var".into(), Value::object(vec![unknown]), Basis::empty());
        let validations = variable.block.body.blocks_named("validation");
        for condition in validations.filter_map(|validation| validation.body.attribute("condition")) {
            evaluator.value_of(&condition.value);
        }
        self.listed_values(&searched.take())
    }

    /// The values in the lists of some calls of `contains`. A negated call lists what a value must not be.
    fn listed_values(&self, searched: &[(Span, Value)]) -> Vec<String> {
        let is_negated = |call: Span| {
            let Some(file) = self.snapshot.source_of(call.file) else { return true };
            file.exprs_around(call).iter().any(|expr| matches!(expr.kind, ExprKind::Unary(UnaryOp::Not, _)))
        };
        let lists = searched.iter().filter(|(call, list)| !is_negated(*call) && !list.holds_secret());
        let text = |value: &Value| Some(value.convert(&Type::String).ok()?.as_str()?.to_owned());
        lists.flat_map(|(_, list)| list.children().filter_map(text)).collect()
    }

    /// The kind of identifier that an attribute of a type is.
    pub(super) fn identifier(&self, qualified_type: &str, attribute: &str) -> Option<&'static Identifier> {
        let provider = implied_provider(qualified_type.trim_start_matches("data."));
        self.snapshot.provider_in(&self.module, provider)?.identifier(qualified_type, attribute)
    }

    /// The kind of identifier that a value has kept from the attribute that it is.
    pub(super) fn identifier_of(&self, value: &Value) -> Option<&'static Identifier> {
        let (qualified_type, attribute) = value.as_unknown()?.instance_attribute()?;
        self.identifier(qualified_type, attribute)
    }
}

/// Gives `visit` the path of each argument that is, or has as an element, the value that was written at `span`.
fn paths_to(body: &BodyValue, span: Span, path: &mut Vec<SmolStr>, visit: &mut dyn FnMut(&[SmolStr])) {
    for argument in &body.arguments {
        let elements = argument.value.items().unwrap_or_default();
        if argument.value.origin == span || elements.iter().any(|element| element.origin == span) {
            visit(&[&path[..], std::slice::from_ref(argument.name())].concat());
        }
    }
    for block in &body.blocks {
        path.push(block.name.clone());
        paths_to(&block.body, span, path, visit);
        path.pop();
    }
}
