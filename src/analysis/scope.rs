//! What names mean in a module instance, and what is kept of its evaluation.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use smol_str::SmolStr;

use super::engine::{Engine, Evaluated, InstanceState};
use super::kept::{Read, Reads};
use super::named_values::not_known_here;
use super::{Fallback, Observations, Probed, Rendering, RunKind, TextComparison, TextSource, schema_basis};
use crate::address::{Name, Target};
use crate::diagnostic::is_typo;
use crate::eval::functions::{CallError, FileContent, FileError, Files, provided};
use crate::eval::{Basis, Event, Features, ParsedTemplate, ProviderFunction, Resolved, Scope};
use crate::paths::{slashed, slashed_or_dot};
use crate::syntax::{Reference, Span, Step};
use crate::value::{Type, Value};

/// A probe inside nested loops could otherwise record without end.
const MAX_PROBED: usize = 50_000;

pub(super) struct ModuleScope<'a> {
    engine: &'a Engine<'a>,
    instance: &'a InstanceState,
    owner: RefCell<SmolStr>,
    /// It is there while a value is evaluated that may be kept.
    pub reads: RefCell<Option<Reads>>,
}

impl<'a> ModuleScope<'a> {
    pub fn new(engine: &'a Engine<'a>, instance: &'a InstanceState) -> ModuleScope<'a> {
        ModuleScope { engine, instance, owner: RefCell::new(instance.about.label.clone()), reads: RefCell::default() }
    }

    fn note_read(&self, read: impl FnOnce() -> Read) {
        if let Some(reads) = &mut *self.reads.borrow_mut() {
            reads.add(read());
        }
    }

    /// Names the instance that probed values belong to from now on.
    pub fn evaluating_for(&self, owner: &SmolStr) {
        self.owner.replace(owner.clone());
    }

    fn root(&self) -> &Path {
        self.engine.working_dir()
    }

    fn is_library(&self) -> bool {
        self.engine.request.kind == RunKind::Library
    }

    fn declared(&self, name: &Name, rest: &[Step]) -> Option<Evaluated> {
        let engine = self.engine;
        let instance = self.instance;
        let module = self.instance.module();
        Some(match name {
            Name::Variable(name) => engine.variable(instance, module.variables.get_index_of(name)?),
            Name::Local(name) => engine.local(instance, module.locals.get_index_of(name)?),
            Name::Module(name) => engine.call_value(instance, module.calls.get_index_of(name)?, rest),
            Name::Resource(name) => {
                let (value, basis) = engine.resource_value(instance, module.resources.get_index_of(name)?);
                (value, basis.throughout())
            }
            Name::Output(_) => return None,
        })
    }

    fn builtin(&self, object: &str, attribute: &str) -> Option<Value> {
        let request = self.engine.request;
        let dir = &self.instance.module().dir;
        let path = |path: &Path| Value::string(slashed_or_dot(path));
        let unknown =
            |ty: Type| Value::from(not_known_here(format!("{object}.{attribute}").into(), ty, Span::NONE).not_null());
        Some(match (object, attribute) {
            // Only the full path still leads to the module's files when the root is not known.
            ("path", "module") if self.is_library() => path(dir),
            ("path", "module") => {
                let calls = self.instance.about.address.call_names();
                path(&pathdiff::diff_paths(
                    self.engine.loader.installed_path(self.instance.module(), &calls),
                    self.root(),
                )?)
            }
            ("path", "root") if !self.is_library() => path(&pathdiff::diff_paths(&request.module.dir, self.root())?),
            ("path", "cwd") if request.on_this_machine => path(self.root()),
            ("path", "root" | "cwd") => unknown(Type::String),
            ("terraform", "workspace") => request.workspace.clone().unwrap_or_else(|| unknown(Type::String)),
            ("terraform", "applying") => unknown(Type::Bool),
            _ => return None,
        })
    }

    /// A path outside the configuration belongs to whichever machine runs Terraform.
    fn locate(&self, path: &str) -> Result<PathBuf, FileError> {
        let given = Path::new(path);
        let is_ours = match given.has_root() {
            true => {
                self.engine.request.on_this_machine
                    || self.engine.run.borrow().modules.iter().any(|about| given.starts_with(&about.module.dir))
            }
            false => !self.is_library() && !path.starts_with('~'),
        };
        if is_ours { Ok(self.root().join(given)) } else { Err(FileError::NotKnownHere) }
    }

    /// True the first time that an expression of the module run alone is evaluated.
    fn is_first_evaluation(&self, span: Span) -> bool {
        self.instance.id.is_outermost()
            && self.engine.request.kind.is_alone()
            && self.engine.observed.borrow_mut().insert(span)
    }

    /// A text that may be a JSON document, and what it was made from.
    fn source_of_text<'e>(&self, event: &Event<'e>) -> Option<(&'e Value, TextSource)> {
        let &Event::Called { call, arguments, result, .. } = event else { return None };
        let source = match (call.name.text.as_str(), arguments) {
            ("jsonencode", [value]) if value.length().is_some() => TextSource::Encoded(value.clone()),
            ("file", _) if result.is_known() => TextSource::File(self.engine.files_read.borrow().last()?.id),
            _ => return None,
        };
        Some((result, source))
    }

    fn is_json(&self, value: &Value) -> bool {
        match value.as_str() {
            Some(text) => {
                text.starts_with(['{', '['])
                    && text.contains('"')
                    && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
            }
            None => self.engine.encoders.borrow().contains(&value.origin),
        }
    }
}

fn note_text_comparison(seen: &mut Observations, [left, right]: &[(Span, &Value); 2]) {
    let is_written =
        |(span, value): &(Span, &Value)| value.origin == *span && value.as_str().is_some() && !value.is_secret();
    let ((_, literal), (other_side, other)) = match (is_written(left), is_written(right)) {
        (false, true) => (right, left),
        (true, false) => (left, right),
        _ => return,
    };
    let new = || TextComparison { literal: Value::clone(literal), other_side: *other_side, others: Vec::new() };
    let comparison = seen.text_comparisons.entry(left.0.to(right.0)).or_insert_with(new);
    if comparison.others.len() <= TextComparison::MAX_KEPT {
        comparison.others.push(Value::clone(other));
    }
}

impl Files for ModuleScope<'_> {
    fn read(&self, path: &str) -> Result<FileContent, FileError> {
        let file = self.locate(path).and_then(|path| self.engine.loader.read(&path));
        self.note_read(|| Read::File(path.to_owned(), file.clone()));
        file.inspect(|file| self.engine.files_read.borrow_mut().push(file.clone()))
    }

    fn list(&self, directory: &str, depth: usize) -> Result<Vec<String>, FileError> {
        let names = self.locate(directory).and_then(|path| self.engine.loader.list(&path, depth));
        self.note_read(|| Read::Listing(directory.to_owned(), depth, names.clone()));
        names
    }

    fn absolute(&self, path: &str) -> Option<String> {
        self.note_read(|| Read::Other);
        (self.engine.request.on_this_machine || Path::new(path).has_root()).then(|| slashed(&self.root().join(path)))
    }
}

impl Scope for ModuleScope<'_> {
    fn features(&self) -> Features {
        self.instance.features
    }

    fn resolve(&self, reference: &Reference) -> Result<Resolved, String> {
        let (target, steps) = Target::of(reference)?;
        let (value, basis) = match &target {
            Target::Declared(name) => {
                self.declared(name, &reference.steps[steps..]).ok_or_else(|| format!("`{name}` is not declared"))?
            }
            Target::Builtin(object, attribute) => (
                self.builtin(object, attribute).ok_or_else(|| format!("there is no `{object}.{attribute}` here"))?,
                Basis::empty(),
            ),
            // Each resource that triggers an action is its `caller` in turn.
            Target::Caller => (Value::opaque(Type::Dynamic), Basis::empty()),
            Target::SelfObject => return Err("there is no `self` here".into()),
        };
        self.note_read(|| Read::Reference(reference.root.span, value.clone()));
        Ok(Resolved { value, steps, basis })
    }

    fn provider_function(&self, provider: &str, name: &str) -> ProviderFunction {
        self.note_read(|| Read::Other);
        let module = self.instance.module();
        if !module.requirements.contains_key(provider) && !module.may_hide(provider) && !module.files.is_empty() {
            return ProviderFunction::Missing(
                format!("`{provider}` is not in this module's `required_providers`"),
                Basis::empty(),
            );
        }
        let source = module.provider_source(provider);
        let Some(selected) = self.engine.loader.provider(&source) else {
            return ProviderFunction::Untyped;
        };
        let basis = schema_basis(Some(&selected));
        match selected.schema.function(name) {
            Some(function) => ProviderFunction::Typed {
                parameters: function.parameters.iter().map(|parameter| parameter.ty.clone()).collect(),
                variadic: function.variadic.as_ref().map(|parameter| parameter.ty.clone()),
                result: function.return_type.clone(),
                basis,
                model: provided::find(source.as_str(), name),
            },
            None => {
                let is_misspelt = selected.schema.function_names().any(|known| is_typo(name, known));
                let basis = if selected.may_lack_names && !is_misspelt { Basis::DOUBTFUL_SCHEMA } else { basis };
                ProviderFunction::Missing("the provider has no such function".into(), basis)
            }
        }
    }

    fn parse_template(&self, file: &FileContent, text: &str) -> Arc<ParsedTemplate> {
        self.engine.loader.template(file, text)
    }

    fn decode(
        &self,
        call: Span,
        text: &Value,
        work: &dyn Fn() -> Result<Value, CallError>,
    ) -> Result<Value, CallError> {
        // The module that is run has only one instance.
        if text.is_secret() || self.instance.id.is_outermost() {
            return work();
        }
        let Some(text) = text.as_text() else { return work() };
        let key = (call, text.clone());
        if let Some(value) = self.engine.decoded.borrow().get(&key) {
            return Ok(value.clone());
        }
        work().inspect(|value| _ = self.engine.decoded.borrow_mut().insert(key, value.clone()))
    }

    fn doubts_of_entry(&self, key: Span) -> Basis {
        self.engine.doubtful_entries.borrow().get(&key).copied().unwrap_or_default()
    }

    fn is_cancelled(&self) -> bool {
        self.engine.loader.is_cancelled()
    }

    fn observe(&self, event: Event) {
        let module_instance = self.instance.id;
        let run = &mut *self.engine.run.borrow_mut();
        let seen = &mut run.observations;
        if let Some((text, source)) = self.source_of_text(&event) {
            seen.texts.entry((text.origin, text.term())).or_default().push((module_instance, source));
        }
        match &event {
            Event::Compared { operands, .. } if module_instance.is_outermost() => note_text_comparison(seen, operands),
            Event::Called { call, arguments: [map, key, ..], .. } if call.name.text == "lookup" => match key.as_str() {
                Some(key) => seen.keys_read.extend(map.entry(key).map(|entry| entry.key_origin)),
                None => seen.iterated.extend(map.entries().map(|_| map.clone())),
            },
            _ => {}
        }
        match event {
            Event::Called { call, span, arguments, .. } => match call.name.text.as_str() {
                "lookup" | "try" if self.is_first_evaluation(span) => {
                    seen.fallbacks.push(Fallback { span, arguments: arguments.to_vec() })
                }
                "contains" => {
                    if let [list, sought] = arguments
                        && Some(sought.origin) == self.engine.request.follows
                    {
                        seen.searched.push((span, list.clone()));
                    }
                }
                "keys" | "values" | "length" | "transpose" => {
                    seen.iterated.extend(arguments.iter().filter(|value| value.entries().is_some()).cloned())
                }
                "jsonencode" | "yamlencode" | "templatefile" | "templatestring" | "format" => {
                    seen.consumed.extend(arguments.iter().filter(|value| value.length().is_some()).cloned());
                    if call.name.text == "jsonencode"
                        && arguments.iter().all(|value| !value.ty().is_primitive() && !value.ty().is_dynamic())
                    {
                        self.engine.encoders.borrow_mut().insert(span);
                    }
                }
                name if name.starts_with("provider::") => seen.consumed.extend_from_slice(arguments),
                _ => {}
            },
            Event::Absorbed(eval_error)
                if eval_error.kind.follows_from_types() && self.is_first_evaluation(eval_error.span) =>
            {
                seen.absorbed.push(eval_error.clone())
            }
            Event::FailsIfTaken(eval_error) if self.is_first_evaluation(eval_error.span) => {
                seen.failing_if_taken.push(eval_error.clone())
            }
            Event::DoubtfulEntry(key, doubts) => {
                *self.engine.doubtful_entries.borrow_mut().entry(key).or_default() |= doubts
            }
            Event::Compared { operands, basis }
                if !basis.intersects(Basis::LOOSE_TYPE | Basis::DOUBTFUL_SCHEMA)
                    && self.is_first_evaluation(operands[0].0.to(operands[1].0)) =>
            {
                seen.comparisons.push(operands.map(|(span, value)| (span, value.clone())));
            }
            Event::Interpolated { span, value } if self.is_json(value) => {
                seen.interpolated_json.push((span, value.clone()))
            }
            Event::Rendered { call, template, variables, result, guarded } => {
                seen.renderings.push(Rendering {
                    module_instance,
                    call,
                    template: template.clone(),
                    variables: variables.clone(),
                    result: result.clone(),
                    guarded,
                });
            }
            Event::KeyRead(origin) if origin.is_in_a_file() => _ = seen.keys_read.insert(origin),
            Event::Iterated(value) if value.entries().is_some() => seen.iterated.push(value.clone()),
            Event::Consumed(value) => seen.consumed.push(value.clone()),
            Event::Probed { span, value } if run.probed.len() < MAX_PROBED => {
                run.probed.push(Probed { owner: self.owner.borrow().clone(), span, value: value.clone() });
            }
            _ => {}
        }
    }
}
