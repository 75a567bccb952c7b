//! Finds a run's policies, and follows each to where it was written.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::document::{Document, Statement};
use super::{data_source, json};
use crate::address::Mode;
use crate::analysis::{ModuleInstanceId, PlacedBody, ResourceInstance, TextSource};
use crate::diagnostic::Diagnostic;
use crate::model::Existence;
use crate::policy::{ANY, Arn, Service, VERSION, WORD, with_holes};
use crate::rules::Context;
use crate::rules::support::instances::Instances;
use crate::schema::KnowledgeBlock;
use crate::syntax::Span;
use crate::value::{Term, Unknown, Value};

const DATA_SOURCE: &str = "aws_iam_policy_document";
/// How many documents are read for one policy. Each may merge in others, and one of those many times.
const MAX_DOCUMENTS: usize = 100;

/// How many data sources with one text are told apart. Past that, a finding may stand in one that is alike.
const MAX_ALIKE: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Identity,
    Trust,
    Resource,
    ServiceControl,
    Other,
}

pub struct Policy<'a> {
    pub document: Document,
    pub module_instance: ModuleInstanceId,
    /// A document that is looked at apart from its uses has none.
    pub attachment: Option<Attachment<'a>>,
}

/// An argument that takes a policy.
pub struct Attachment<'a> {
    pub resource: &'a ResourceInstance,
    pub place: Span,
    pub text: &'a Value,
    pub kind: Kind,
    pub facts: KnowledgeBlock<'a>,
    /// What the facts call `self`.
    pub own: Value,
}

pub struct Finder<'a> {
    pub context: &'a Context<'a>,
    pub instances: Instances<'a>,
    /// The data sources, by the terms of their results.
    by_result: OnceCell<FxHashMap<Term, Vec<&'a ResourceInstance>>>,
}

impl<'a> Finder<'a> {
    pub fn new(context: &'a Context<'a>) -> Finder<'a> {
        Finder { context, instances: Instances::of(context.run), by_result: OnceCell::new() }
    }

    /// The policies that resources are given.
    pub fn attached(&self) -> impl Iterator<Item = Policy<'a>> {
        let context = self.context;
        context.instances_for_knowledge().flat_map(move |resource| {
            let places = context.bodies_with_entries(resource, "policy");
            places.filter_map(move |(placed, facts)| self.attached_at(resource, &placed, facts))
        })
    }

    /// Each data source and each encoded value that is a policy, whatever becomes of it. It may well go to
    /// a module that is not at hand.
    pub fn written(&self) -> impl Iterator<Item = Policy<'a>> {
        let context = self.context;
        let read = self.data_sources().map(|resource| {
            (resource.module_instance, data_source::read(resource, context.least_sure(resource.module_instance)))
        });
        let encoded = context.run.observations.texts.values().flatten().filter_map(move |(instance, source)| {
            let TextSource::Encoded(value) = source else { return None };
            if value.get("Version")?.as_str() != Some(VERSION) || value.get("Statement").is_none() {
                return None;
            }
            Some((*instance, json::read(context, &value.without_secrets())?))
        });
        read.chain(encoded).map(|(module_instance, document)| Policy { document, module_instance, attachment: None })
    }

    fn data_sources(&self) -> impl Iterator<Item = &'a ResourceInstance> + use<'a> {
        let all = self.context.run.resources.iter().map(|resource| &**resource);
        all.filter(|resource| {
            resource.name.mode == Mode::Data
                && resource.name.ty == DATA_SOURCE
                && resource.existence != Existence::Absent
        })
    }

    fn attached_at(
        &self,
        resource: &'a ResourceInstance,
        placed: &PlacedBody<'a>,
        facts: KnowledgeBlock<'a>,
    ) -> Option<Policy<'a>> {
        let argument = placed.body.argument(&facts.text("argument", &[])?)?;
        let document = self.document(&argument.value, resource.module_instance)?;
        let own = placed.value();
        if facts.flag("when", &[("self", &own)]) == Some(false) {
            return None;
        }
        let kind = match facts.text("kind", &[])?.as_str() {
            "identity" => Kind::Identity,
            "trust" => Kind::Trust,
            "resource" => Kind::Resource,
            "service control" => Kind::ServiceControl,
            _ => Kind::Other,
        };
        let place = argument.attribute.value.span;
        let attachment = Attachment { resource, place, text: &argument.value, kind, facts, own };
        Some(Policy { document, module_instance: resource.module_instance, attachment: Some(attachment) })
    }

    /// The policy that `text` holds. `reader` is where it is used.
    pub fn document(&self, text: &Value, reader: ModuleInstanceId) -> Option<Document> {
        let mut budget = MAX_DOCUMENTS;
        self.document_within(text, reader, &mut budget)
    }

    fn document_within(&self, text: &Value, reader: ModuleInstanceId, budget: &mut usize) -> Option<Document> {
        *budget = budget.checked_sub(1)?;
        let is_encoded = self.context.run.observations.texts.contains_key(&(text.origin, text.term()));
        match self.data_source_of(text, reader) {
            Some(resource) if !is_encoded => Some(self.merged(resource, budget)),
            _ => json::read(self.context, &self.context.json_document(text, reader)?),
        }
    }

    fn data_source_of(&self, text: &Value, reader: ModuleInstanceId) -> Option<&'a ResourceInstance> {
        let by_result = self.by_result.get_or_init(|| {
            let mut by_result: FxHashMap<Term, Vec<_>> = FxHashMap::default();
            for resource in self.data_sources() {
                for term in ["json", "minified_json"].iter().filter_map(|name| resource.value().get(name)?.term()) {
                    by_result.entry(term).or_default().push(resource);
                }
            }
            by_result
        });
        // Several may give the same text, as may one that only passes another on.
        let candidates = by_result.get(&text.term()?)?;
        let reference = if text.origin.is_in_a_file() { self.context.text(text.origin) } else { String::new() };
        let is_named = |resource: &ResourceInstance| reference.split(['.', '[']).any(|word| word == resource.name.name);
        let candidates = candidates.iter().copied().take(MAX_ALIKE);
        candidates.min_by_key(|resource| (!is_named(resource), resource.module_instance != reader))
    }

    /// A data source's statements, with those of its sources and its overrides.
    fn merged(&self, resource: &ResourceInstance, budget: &mut usize) -> Document {
        let instance = resource.module_instance;
        let mut own = data_source::read(resource, self.context.least_sure(instance));
        let mut others = |names: [&str; 2]| -> Vec<Document> {
            let lists = names.iter().filter_map(|name| data_source::argument(&resource.body, name));
            let texts: Vec<Value> = lists.flat_map(|list| list.one_or_many().to_vec()).collect();
            let given = texts.iter().filter(|text| !text.is_null() && text.as_str() != Some(""));
            let unread = || Document { is_open: true, ..Document::default() };
            given.map(|text| self.document_within(text, instance, budget).unwrap_or_else(unread)).collect()
        };
        let sources = others(["source_json", "source_policy_documents"]);
        let overrides = others(["override_policy_documents", "override_json"]);
        let mut merged = Document { place: own.place, version: own.version.take(), ..Document::default() };
        // The provider decodes the others leniently, so their grammar is not held against them.
        for part in sources.into_iter().chain([own]).chain(overrides) {
            let count = merged.statements.len();
            let mut kept = Vec::with_capacity(count);
            for earlier in merged.statements {
                match is_replaced(&earlier, &part) {
                    Some(true) => {}
                    Some(false) => kept.push(earlier),
                    None => merged.is_open = true,
                }
            }
            merged.is_open |= part.is_open;
            kept.extend(part.statements);
            merged.statements = kept;
        }
        merged
    }

    /// A string with holes for its unknown pieces and its policy variables. Anything else is one hole.
    pub fn pattern(&self, value: &Value) -> String {
        let mut pattern = with_holes(value, |unknown| self.form_of(unknown));
        if pattern.is_empty() && value.as_str().is_none() {
            pattern.push(ANY);
        }
        Arn::pattern_of(&pattern.replace("&{", "${"))
    }

    /// The pattern of an attribute whose form is known.
    fn form_of(&self, unknown: &Unknown) -> Option<String> {
        let ty = &self.instances.owner_of(unknown)?.name.ty;
        match (ty.as_str(), unknown.attribute.as_str()) {
            ("aws_caller_identity", "account_id" | "id")
            | ("aws_region", "id" | "name" | "region")
            | ("aws_partition", "id" | "partition")
            | ("aws_s3_bucket", "id" | "bucket") => Some(WORD.to_string()),
            (_, "arn") => {
                let arn_type = self.context.knowledge.fact(ty, "arn_type")?;
                let (prefix, name) = arn_type.as_str()?.split_once(':')?;
                Some(Arn::pattern_of(Service::named(prefix)?.resource_type(name)?.forms.first()?))
            }
            _ => None,
        }
    }
}

/// A statement gives way to a later one with the same `Sid`. Gives `None` if that is not decided.
fn is_replaced(earlier: &Statement, later: &Document) -> Option<bool> {
    let has_sid = |statement: &Statement| statement.sid.clone().filter(|sid| sid.as_str() != Some(""));
    let Some(sid) = has_sid(earlier) else { return Some(false) };
    let mut verdicts = later.statements.iter().filter_map(has_sid).map(|other| sid.equals(&other));
    match verdicts.find(|verdict| *verdict != Some(false)) {
        Some(verdict) => verdict,
        None if later.is_open => None,
        None => Some(false),
    }
}

impl Policy<'_> {
    pub fn kind(&self) -> Option<Kind> {
        self.attachment.as_ref().map(|attachment| attachment.kind)
    }

    /// Says where the policy is used, and under which inputs the finding holds.
    pub fn placed(&self, context: &Context, mut diagnostic: Diagnostic) -> Diagnostic {
        if !diagnostic.span.is_in_a_file() {
            diagnostic.span = self.attachment.as_ref().map_or(self.document.place, |attachment| attachment.place);
        }
        if let Some(attachment) = self.attachment.as_ref().filter(|own| !own.place.contains(diagnostic.span)) {
            let message = format!("it is a policy of `{}`", attachment.resource.name);
            diagnostic = diagnostic.related(attachment.place, message);
        }
        let severity = diagnostic.severity;
        context.grade_by_inputs(diagnostic, self.module_instance).at_most(severity).distinct()
    }
}
