//! Writes the `import` block for a resource, in the root module that has it.

use std::sync::Arc;

use super::{Action, ActionKind};
use crate::address::{InstanceKey, Mode, ResourceName};
use crate::analysis::{ResourceInstance, Run, RunKind};
use crate::config::Repetition;
use crate::eval::free_references;
use crate::ide::Cursor;
use crate::ide::edit::{blocks_after, escaped};
use crate::model::Existence;
use crate::schema::Knowledge;
use crate::syntax::{ExprKind, quote};
use crate::value::{Type, Unknown, Value, key};

pub(super) fn import_resource(cursor: &Cursor) -> Option<Action> {
    if cursor.blocks().len() != 1 {
        return None;
    }
    let block = cursor.header()?;
    let name = ResourceName::of(block).filter(|name| name.mode == Mode::Managed)?;
    let snapshot = cursor.snapshot;
    let own = || (snapshot.setup_at_once(&cursor.module.dir), RunKind::Root);
    let (setup, _) =
        snapshot.concrete_runs(&cursor.module.dir).find(|(_, kind)| *kind == RunKind::Root).unwrap_or_else(own);
    let run = snapshot.run_of_block(&setup, block.span);
    let is_of_the_block =
        |resource: &&ResourceInstance| resource.name == name && resource.module.dir == cursor.module.dir;
    let all = run.resources.iter().map(Arc::as_ref).filter(is_of_the_block);
    let (instances, imported): (Vec<&ResourceInstance>, Vec<_>) = all.partition(|resource| resource.import.is_none());
    let first = *instances.first()?;
    let certain: Vec<_> = instances.into_iter().filter(|instance| instance.existence == Existence::Certain).collect();
    let writer = Writer { cursor, run: &run, knowledge: &snapshot.settings(&setup.dir).knowledge, stored: None };
    let after = match first.address.modules.first() {
        Some((outermost, _)) => run.module().calls.get(outermost)?.block.span,
        None => block.span,
    };
    let blocks = match &certain[..] {
        _ if first.address.modules.is_empty() && imported.is_empty() => writer.beside(first),
        [] => return None,
        [_, _, ..]
            if imported.is_empty() && certain.iter().all(|other| other.module_instance == first.module_instance) =>
        {
            writer.for_all(&certain)
        }
        _ => certain.iter().map(|instance| writer.for_one(instance)).collect(),
    };
    let edit = blocks_after(run.module().file(after.file).filter(|file| !file.syntax.body.json)?, after, &blocks);
    Some(Action::new(ActionKind::Rewrite, "Import this resource", Ok(vec![edit])))
}

/// The `id` or `identity` argument that imports an instance of a root; absent if a part of it is not known.
/// `stored` is what a state has of the instance.
pub(in crate::ide) fn identify(
    cursor: &Cursor,
    run: &Run,
    resource: &ResourceInstance,
    stored: Option<&Value>,
) -> Option<String> {
    let writer = Writer { cursor, run, knowledge: &cursor.snapshot.settings(&cursor.module.dir).knowledge, stored };
    let (argument, value) = writer.by_values(resource);
    (!value.contains('<')).then(|| format!("{argument} = {value}"))
}

/// A part of an ID or an identity.
enum Piece {
    Text(String),
    Expression(String),
}

struct Writer<'a> {
    cursor: &'a Cursor<'a>,
    run: &'a Run,
    knowledge: &'a Knowledge,
    stored: Option<&'a Value>,
}

impl Writer<'_> {
    /// Writes the block for the resource's own module, where its arguments' expressions mean the same.
    fn beside(&self, resource: &ResourceInstance) -> String {
        let repetition = &resource.declaration().repetition;
        let text = |attribute: &crate::syntax::Attribute| self.cursor.slice(attribute.value.span);
        let (for_each, index) = match repetition {
            Repetition::ForEach(each) => (format!("for_each = {}\n", text(each)), "[each.key]"),
            Repetition::Count(count) => (format!("for_each = range({})\n", text(count)), "[each.key]"),
            _ => Default::default(),
        };
        let piece = |name: &str| {
            if self.is_derived(resource, name) {
                // One instance's value does not stand for the others.
                return if repetition.has_keys() { None } else { self.known(resource, name) };
            }
            let argument = resource.body.argument(name).filter(|argument| {
                argument.value.find_unknown(Unknown::is_after_apply).is_none() && !argument.value.is_null()
            });
            let Some(expr) =
                argument.filter(|argument| !argument.value.holds_secret()).map(|argument| &argument.attribute.value)
            else {
                return self.known(resource, name);
            };
            let counts = free_references(expr).iter().any(|reference| reference.root.text == "count");
            let written = self.cursor.slice(expr.span);
            Some(match &expr.kind {
                ExprKind::String(text) => Piece::Text(text.to_string()),
                _ => Piece::Expression(if counts {
                    written.replace("count.index", "each.key")
                } else {
                    written.to_owned()
                }),
            })
        };
        let (argument, value) = self.identification(resource, &piece);
        let provider = resource
            .body
            .block
            .body
            .attribute("provider")
            .map(|provider| format!("provider = {}\n", text(provider)))
            .unwrap_or_default();
        format!("import {{\n{for_each}{provider}to = {}{index}\n{argument} = {value}\n}}\n", resource.name)
    }

    /// Writes the block with values in place of expressions, as only values carry over to a caller.
    fn for_one(&self, resource: &ResourceInstance) -> String {
        let (argument, value) = self.by_values(resource);
        format!("import {{\nto = {}\n{argument} = {value}\n}}\n\n", resource.label)
    }

    /// As [`Writer::for_one`], for all the instances of one block.
    fn for_all(&self, instances: &[&ResourceInstance]) -> String {
        let first = instances[0];
        let entry = |resource: &&ResourceInstance| match resource.key() {
            Some(InstanceKey::Name(name)) => format!("{} = {}\n", key(name), self.by_values(resource).1),
            _ => format!("{},\n", self.by_values(resource).1),
        };
        let entries: String = instances.iter().map(entry).collect();
        let (open, close) = if matches!(first.key(), Some(InstanceKey::Index(_))) { ('[', ']') } else { ('{', '}') };
        let to = first.address.with_last_key(None);
        let argument = self.by_values(first).0;
        format!("import {{\nfor_each = {open}\n{entries}{close}\nto = {to}[each.key]\n{argument} = each.value\n}}\n")
    }

    fn by_values(&self, resource: &ResourceInstance) -> (&'static str, String) {
        self.identification(resource, &|name| self.known(resource, name))
    }

    /// The value of a part of the ID; absent if the resource does not set it.
    fn part(&self, resource: &ResourceInstance, name: &str) -> Option<Value> {
        self.knowledge.import_ids(&resource.name.ty).part(name, &resource.arguments())
    }

    /// True if a part is not simply the argument of its name.
    fn is_derived(&self, resource: &ResourceInstance, name: &str) -> bool {
        self.part(resource, name).is_some_and(|part| Some(&part) != resource.body.get(name))
    }

    /// The part's value, or that of the provider's argument of the same name.
    fn known(&self, resource: &ResourceInstance, name: &str) -> Option<Piece> {
        let configuration =
            resource.configured_by.map(|(instance, index)| &self.run[instance].module.providers[index].block);
        let of_provider = || {
            self.run
                .providers
                .iter()
                .find(|provider| configuration.is_some_and(|block| Arc::ptr_eq(block, &provider.block)))?
                .get(name)
        };
        let written = self.part(resource, name).or_else(|| of_provider().cloned());
        let stored = self.stored.and_then(|stored| stored.get(name)).filter(|value| !value.is_null());
        let value = written.filter(Value::is_known).or(stored.cloned()).filter(|value| value.marks.is_empty())?;
        Some(Piece::Text(value.convert(&Type::String).ok()?.as_str()?.to_owned()))
    }

    /// `identity` or `id`, with its value. What only the user knows stands as `<name>`.
    fn identification(
        &self,
        resource: &ResourceInstance,
        piece: &dyn Fn(&str) -> Option<Piece>,
    ) -> (&'static str, String) {
        let blank = |name: &str| Piece::Text(format!("<{name}>"));
        let is_current =
            resource.provider.as_ref().is_some_and(|selected| selected.fit <= crate::schema::VersionFit::Near);
        if let Some(attributes) = resource.schema.as_ref().and_then(|schema| schema.identity.as_ref())
            && is_current
        {
            let given = attributes.iter().filter_map(|attribute| {
                let name = &attribute.name;
                let is_needed = attribute.required || self.part(resource, name).is_some();
                Some((name, piece(name).or(is_needed.then(|| blank(name)))?))
            });
            let line = |(name, piece): (&smol_str::SmolStr, Piece)| match piece {
                Piece::Text(text) => format!("{name} = {}\n", quote(&text)),
                Piece::Expression(text) => format!("{name} = {text}\n"),
            };
            return ("identity", format!("{{\n{}}}", given.map(line).collect::<String>()));
        }

        let inside = |piece: Piece| match piece {
            Piece::Text(text) => escaped(&text),
            Piece::Expression(text) => format!("${{{text}}}"),
        };
        let forms = self.knowledge.import_ids(&resource.name.ty).fitting(&resource.arguments());
        let complete = forms.iter().find_map(|form| form.fill(escaped, |name| piece(name).map(inside)));
        let partial = || forms.first()?.fill(escaped, |name| Some(inside(piece(name).unwrap_or_else(|| blank(name)))));
        let by_name = || Some(inside(piece(self.knowledge.fact(&resource.name.ty, "same_as_id")?.as_str()?)?));
        let id = complete.or_else(partial).or_else(by_name);
        let stored = || Some(escaped(self.stored?.get("id")?.as_str()?));
        ("id", format!("\"{}\"", id.or_else(stored).unwrap_or_else(|| "<id>".into())))
    }
}
