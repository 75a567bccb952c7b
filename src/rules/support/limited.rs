//! Pairs the bodies and values of a run with the limits that the tables have for them.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::address::{Mention, Name};
use crate::analysis::{ResourceInstance, RunKind};
use crate::config::header;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::free_references;
use crate::model::{Argument, BodyValue, Existence};
use crate::rules::Context;
use crate::schema::SelectedSchema;
use crate::schema::limits::{Authority, Limit, TypeLimits, limits_of};
use crate::syntax::{ExprKind, Span, Step};
use crate::value::{Unknown, Value, step};

/// A body that one table has limits for.
#[derive(Clone, Copy)]
pub struct LimitedBody<'a> {
    pub context: &'a Context<'a>,
    pub resource: &'a ResourceInstance,
    pub selected: &'a SelectedSchema,
    pub table: TypeLimits,
    pub body: &'a BodyValue,
    pub header: Span,
    existence: Existence,
    pub limit: &'static Limit,
}

/// A string or a number in an argument of such a body.
pub struct LimitedValue<'a> {
    pub within: LimitedBody<'a>,
    pub argument: &'a Argument,
    /// What messages call it: "`name`", "`dimensions.QueueName`" or "a key of `tags`".
    pub name: &'a dyn Fn() -> String,
    /// It has the marks of the whole argument, and an origin if anything around it has one.
    pub value: Value,
    pub limit: &'static Limit,
}

/// An attribute of a resource or a data source.
pub struct Attribute {
    pub qualified_type: SmolStr,
    pub name: SmolStr,
}

impl Context<'_> {
    pub fn visit_limited_bodies(&self, visit: &mut dyn FnMut(LimitedBody)) {
        for resource in &self.run.resources {
            let existence = resource.existence;
            let Some(selected) = &resource.provider else { continue };
            if existence == Existence::Absent {
                continue;
            }
            for table in limits_of(selected, &resource.name.qualified_type()) {
                // An object that exists already may be older than the service's limits.
                if table.authority == Authority::Service && resource.import.is_some() {
                    continue;
                }
                let body = &resource.body;
                let header = header(&body.block);
                let limit = table.body;
                LimitedBody { context: self, resource, selected, table, body, header, existence, limit }.visit(visit);
            }
        }
    }

    /// Instances often share a value, such as a map of tags, and that is visited once.
    pub fn visit_limited_values(&self, visit: &mut dyn FnMut(&LimitedValue)) {
        let mut seen = FxHashSet::default();
        self.visit_limited_bodies(&mut |within| {
            for argument in &within.body.arguments {
                let Some(limit) = within.limit.members.get(argument.name()) else { continue };
                let value = &argument.value;
                let place = (argument.attribute.span, within.existence == Existence::Certain);
                if seen.insert((place, value.origin, value.term(), std::ptr::from_ref(limit))) {
                    let name = &|| format!("`{}`", argument.name());
                    LimitedValue { within, argument, name, value: value.clone(), limit }.visit(visit);
                }
            }
        });
    }
}

impl LimitedBody<'_> {
    fn visit(self, visit: &mut dyn FnMut(LimitedBody)) {
        visit(self);
        for block in self.body.blocks.iter().filter(|block| block.existence != Existence::Absent) {
            if let Some(limit) = self.limit.members.get(&block.name) {
                let existence = self.existence.max(block.existence);
                LimitedBody { body: &block.body, header: block.header, existence, limit, ..self }.visit(visit);
            }
        }
    }

    pub fn exists_surely_enough(&self) -> bool {
        self.existence <= self.context.least_sure(self.resource.module_instance)
    }

    /// True if what is null or empty here may well be left for a caller to set. A module whose variables all have
    /// defaults is run as a root when no caller is in sight, though nothing else says that it is one.
    pub fn may_be_left_to_a_caller(&self) -> bool {
        let context = self.context;
        let module = context.module();
        let has_inputs = !context.var_files.is_empty() || context.is_named_environment;
        let is_surely_a_root = has_inputs || module.has_backend() || !module.providers.is_empty();
        context.run.kind == RunKind::Root
            && self.resource.module_instance.is_outermost()
            && !module.variables.is_empty()
            && !is_surely_a_root
    }

    /// A warning that says who refuses the code, or a hint if that may not hold for the version in use.
    pub fn report(&self, span: Span, message: String) -> Diagnostic {
        let is_left_to_the_service = self.table.authority.major().is_none();
        let diagnostic = Diagnostic { is_left_to_the_service, ..Diagnostic::warning(span, message).distinct() };
        let source = self.table.source;
        let diagnostic = match self.table.authority {
            Authority::Provider { major } if Some(major) == self.selected.major() => {
                diagnostic.note(format!("{source} refuses this in a plan"))
            }
            Authority::Provider { .. } => {
                diagnostic.at_most(Severity::Hint).note(format!("this goes by {source}, which is not the one in use"))
            }
            Authority::Service => diagnostic.note("the plan passes, and the service refuses this at apply"),
            Authority::Identifiers => diagnostic,
        };
        self.context.grade_by_inputs(diagnostic, self.resource.module_instance)
    }
}

impl LimitedValue<'_> {
    fn visit(&self, visit: &mut dyn FnMut(&LimitedValue)) {
        let mut visit_part = |name: &dyn Fn() -> String, part: &Value, limit: &'static Limit| {
            let value = part.clone().marked(self.value.marks).or_at(self.value.origin);
            LimitedValue { within: self.within, argument: self.argument, name, value, limit }.visit(visit);
        };
        if let Some(items) = self.value.items() {
            items.iter().for_each(|item| visit_part(self.name, item, self.limit));
        } else if let Some(entries) = self.value.entries() {
            for entry in entries {
                if let Some(keys) = &self.limit.keys {
                    let key = Value::string(entry.key.clone()).at(entry.key_origin);
                    visit_part(&|| format!("a key of {}", (self.name)()), &key, keys);
                }
                match self.limit.members.get(&entry.key) {
                    Some(member) => {
                        let name = || format!("`{}{}`", (self.name)().trim_matches('`'), step(&entry.key));
                        visit_part(&name, &entry.value, member);
                    }
                    None => visit_part(&|| format!("a value in {}", (self.name)()), &entry.value, self.limit),
                }
            }
        } else if !self.value.is_known() || !self.value.is_null() && self.within.exists_surely_enough() {
            // A known value may be a dummy for a body that is switched off, but one that is put together is meant.
            visit(self);
        }
    }

    /// The attribute that the value is. An unknown knows that itself, and an identifier that the configuration
    /// sets, such as a name, has the reference to it as its origin.
    pub fn attribute(&self) -> Option<Attribute> {
        if let Some((qualified_type, name)) = self.value.as_unknown().and_then(Unknown::instance_attribute) {
            return Some(Attribute { qualified_type: qualified_type.clone(), name: name.clone() });
        }
        self.within.context.with_exprs_around(self.value.origin, |exprs| {
            let ExprKind::Reference(reference) = &exprs.last()?.kind else { return None };
            let Mention { name: Name::Resource(resource), rest, .. } = Mention::of(reference)? else { return None };
            let names: Vec<_> = rest.iter().filter_map(Step::attribute_name).collect();
            let [name] = names[..] else { return None };
            Some(Attribute { qualified_type: resource.qualified_type(), name: name.text.clone() })
        })
    }

    /// The finding stands in the argument, or in the caller that gave the value. Unlike [`Context::finding_at_origin`],
    /// this does not follow a value to a local or a default, which may suit its other readers.
    pub fn report(&self, message: String) -> Diagnostic {
        let LimitedBody { context, resource, .. } = self.within;
        let written = self.argument.attribute.value.span;
        let span = if written.contains(self.value.origin) { self.value.origin } else { written };
        let diagnostic = self.within.report(written, message).grade_by_basis(self.argument.basis);
        let blamed = self.value.clone().at(self.sole_input().unwrap_or(self.value.origin));
        context
            .move_to_origin(Diagnostic { span, ..diagnostic }, resource.module_instance, Some(&blamed))
            .hide_if_sensitive(&self.value)
    }

    /// The one input of the call that the module makes the value of. What is wrong whatever the inputs are is found
    /// in the module alone, so here that input is at fault.
    fn sole_input(&self) -> Option<Span> {
        let LimitedBody { context, resource, .. } = self.within;
        let call = context.run.call_of(resource.module_instance)?;
        resource.module.file(self.value.origin.file)?;
        let made_by = context.expr_at(self.value.origin)?;
        let mut inputs = BTreeSet::new();
        for reference in free_references(&made_by) {
            match Mention::of(reference)?.name {
                Name::Variable(name) => inputs.extend(call.block.body.attribute(&name).map(|input| input.value.span)),
                Name::Resource(_) => {}
                _ => return None,
            }
        }
        if inputs.len() == 1 { inputs.pop_first() } else { None }
    }
}
