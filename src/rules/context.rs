//! What a rule looks at, and how sure it may sound.

use std::path::Path;
use std::sync::Arc;

use crate::address::{Mode, ProviderAddress};
use crate::analysis::{Loader, ModuleInstanceId, ResourceInstance, Run, RunError, RunErrorKind, RunKind};
use crate::config::{Dialect, Module, Resource, SourceFile, header};
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::{Basis, EvalError};
use crate::model::{BodyValue, Existence};
use crate::schema::{BlockSchema, Knowledge, ResourceSchema, SelectedSchema};
use crate::syntax::{Attribute, Expr, ExprKind, FileId, Span};
use crate::value::Value;

pub const ONCE_GENERATED: &str = "it fails as soon as the `dynamic` block has an element";

pub const MAX_CHECKED_INSTANCES: usize = 10_000;

pub trait SourceFiles {
    /// Gives `None` for a file that is not HCL, such as a template.
    fn file(&self, id: FileId) -> Option<Arc<SourceFile>>;
    fn text(&self, id: FileId) -> Option<Arc<str>>;
    fn path(&self, id: FileId) -> Arc<Path>;
    fn loader(&self) -> &dyn Loader;
    /// The `.tfquery.hcl` files beside the module.
    fn query_files(&self) -> Vec<Arc<SourceFile>>;
    /// The version that is locked, or else that `init` would most likely pick.
    fn provider_version(&self, source: &ProviderAddress) -> Option<semver::Version>;
    /// True if `init` has installed the provider for a root of the module.
    fn is_installed(&self, source: &ProviderAddress) -> bool;
}

pub struct VarFile {
    pub source: Arc<SourceFile>,
    /// Terraform loads it without being told to.
    pub automatic: bool,
    /// It serves other roots too, so it may set what this one lacks.
    pub is_shared: bool,
}

pub struct Context<'a> {
    pub run: &'a Run,
    pub sources: &'a dyn SourceFiles,
    pub dialect: Option<Dialect>,
    pub knowledge: &'a Knowledge,
    pub style: &'a super::Style,
    pub var_files: &'a [VarFile],
    /// The run is of a named environment, or of a Terragrunt unit.
    pub is_named_environment: bool,
    /// The files of the Terragrunt unit or of the Stack's deployment that is run, which give its inputs.
    pub unit_files: &'a [FileId],
    pub tests: &'a [Arc<SourceFile>],
}

/// A place where Terraform refuses something, and what that rests on.
#[derive(Clone, Copy)]
pub struct ErrorSite {
    pub module_instance: ModuleInstanceId,
    pub existence: Existence,
    pub span: Span,
    pub basis: Basis,
}

impl From<&RunError> for ErrorSite {
    fn from(&RunError { module_instance, existence, span, basis, .. }: &RunError) -> ErrorSite {
        ErrorSite { module_instance, existence, span, basis }
    }
}

impl Context<'_> {
    pub fn module(&self) -> &Module {
        self.run.module()
    }

    pub fn text(&self, span: Span) -> String {
        self.sources.text(span.file).and_then(|text| text.get(span.range()).map(str::to_owned)).unwrap_or_default()
    }

    /// Gives `work` the expressions around `span`, outermost first.
    pub fn with_exprs_around<T>(&self, span: Span, work: impl FnOnce(&[&Expr]) -> Option<T>) -> Option<T> {
        work(&self.sources.file(span.file)?.exprs_around(span))
    }

    pub fn expr_at(&self, span: Span) -> Option<Expr> {
        self.sources.file(span.file)?.expr_at(span).cloned()
    }

    /// True if `span` is in a top-level block of one of these kinds.
    pub fn is_in_declaration(&self, span: Span, kinds: &[&str]) -> bool {
        let Some(file) = self.sources.file(span.file) else { return false };
        file.syntax.body.block_around(span).is_some_and(|block| kinds.contains(&block.kind.text.as_str()))
    }

    /// The argument whose name or value has `span` in it.
    pub fn attribute_around(&self, span: Span) -> Option<Arc<Attribute>> {
        self.sources.file(span.file)?.attribute_around(span).cloned()
    }

    /// The item of an object, from its key at `key` to the end of its value.
    pub fn item_with_key(&self, key: Span) -> Option<Span> {
        self.with_exprs_around(key, |exprs| {
            let [.., Expr { kind: ExprKind::Object(items), .. }, _] = exprs else { return None };
            items.iter().find(|item| item.key.span == key).map(|item| key.to(item.value.span))
        })
    }

    /// The schema of the provider that the module calls `name`.
    pub fn provider(&self, name: &str) -> Option<SelectedSchema> {
        self.sources.loader().provider(&self.module().provider_source(name))
    }

    /// The schema of a resource's type, and that of the provider which it is from.
    pub fn schema_of(&self, resource: &Resource) -> Option<(Arc<ResourceSchema>, SelectedSchema)> {
        let selected = self.provider(&resource.provider.name)?;
        Some((selected.schema.resource(resource.name.mode, &resource.name.ty)?, selected))
    }

    /// The module that a call of the module that was run leads to.
    pub fn child_module(&self, call: &str) -> Option<Arc<Module>> {
        self.sources.loader().child_module(self.module(), &[call.into()])
    }

    /// The managed instances that the knowledge files' checks look at. Each costs its whole value.
    pub fn instances_for_knowledge(&self) -> impl Iterator<Item = &ResourceInstance> {
        self.managed_instances().take(MAX_CHECKED_INSTANCES)
    }

    /// Each body that surely exists and has a schema, nested ones included.
    pub fn certain_bodies(&self) -> impl Iterator<Item = (&ResourceInstance, &BodyValue, &BlockSchema)> {
        self.run.certain_resources().flat_map(|resource| {
            resource.certain_bodies().into_iter().map(move |(body, schema)| (&**resource, body, schema))
        })
    }

    pub fn managed_instances(&self) -> impl Iterator<Item = &ResourceInstance> {
        self.run.resources.iter().map(Arc::as_ref).filter(|resource| resource.name.mode == Mode::Managed)
    }

    pub fn eval_errors(&self) -> impl Iterator<Item = (&RunError, &EvalError)> {
        self.run.errors.iter().filter_map(|error| match &error.kind {
            RunErrorKind::Expression(eval_error) => Some((error, eval_error)),
            _ => None,
        })
    }

    /// True if a module instance is evaluated for all inputs at once.
    pub fn is_alone(&self, module_instance: ModuleInstanceId) -> bool {
        module_instance.is_outermost() && self.run.kind.is_alone()
    }

    /// A module instance, its caller, and so on up to the module that was run.
    pub fn with_callers(&self, module_instance: ModuleInstanceId) -> impl Iterator<Item = ModuleInstanceId> {
        std::iter::successors(Some(module_instance), |id| self.run[*id].parent)
    }

    /// A diagnostic for something that Terraform refuses, as sure as the site allows; absent
    /// where it may never happen. `follows_from_types` says that no guard on values could prevent it.
    pub fn diagnostic_for_error(
        &self,
        site: impl Into<ErrorSite>,
        follows_from_types: bool,
        message: impl Into<String>,
    ) -> Option<Diagnostic> {
        let ErrorSite { module_instance, existence, span, basis } = site.into();
        let is_alone = self.is_alone(module_instance);
        let is_certain = existence == Existence::Certain && !basis.contains(Basis::PLACEHOLDER);
        let validate_sees_it = !basis.intersects(Basis::PLANNED | Basis::PLACEHOLDER);
        let mut diagnostic = Diagnostic::error(span, message).caused_at(span);
        diagnostic.is_inherent = is_alone;
        let diagnostic = match (is_alone, is_certain) {
            _ if basis.contains(Basis::LOOSE_TYPE) => return None,
            (true, _) if is_certain || validate_sees_it => diagnostic,
            (true, _) if follows_from_types && existence != Existence::Absent => {
                diagnostic.latent("it fails as soon as there is an element to evaluate it for")
            }
            (false, true) => self.name_the_inputs(diagnostic.at_most(Severity::Warning), module_instance),
            _ => return None,
        };
        Some(diagnostic.grade_by_basis(basis))
    }

    /// For what a provider's validation refuses at `span`. `within` is how surely the nested block there exists.
    pub fn diagnostic_for_provider_error(
        &self,
        resource: &ResourceInstance,
        (span, basis, within): (Span, Basis, Existence),
        message: String,
    ) -> Option<Diagnostic> {
        let site = ErrorSite {
            module_instance: resource.module_instance,
            existence: resource.existence.max(within),
            span,
            // `validate` does not show a provider the blocks that it cannot count.
            basis: if within == Existence::Certain { basis } else { basis | Basis::PLACEHOLDER },
        };
        self.diagnostic_for_error(site, basis.is_empty(), message)
    }

    /// For a finding about evaluated values: as it is if it holds for any inputs, and otherwise a
    /// warning that names them.
    pub fn grade_by_inputs(&self, diagnostic: Diagnostic, module_instance: ModuleInstanceId) -> Diagnostic {
        let cause = diagnostic.cause.unwrap_or(diagnostic.span);
        let diagnostic = diagnostic.caused_at(cause);
        if self.is_alone(module_instance) {
            diagnostic.inherent()
        } else {
            self.name_the_inputs(diagnostic.at_most(Severity::Warning), module_instance)
        }
    }

    /// Names the call and the inputs under which a finding holds.
    pub fn name_the_inputs(&self, diagnostic: Diagnostic, module_instance: ModuleInstanceId) -> Diagnostic {
        let name = |file: &VarFile| format!("`{}`", file.source.name());
        let inputs = match (self.run.kind, self.var_files) {
            // An environment is named once all of them have been run.
            _ if self.is_named_environment => String::new(),
            (RunKind::Root, []) if !self.module().variables.is_empty() => " with the variables' defaults".into(),
            (RunKind::Root, [.., last]) => format!(" with {}", name(last)),
            _ => String::new(),
        };
        match self.run.call_of(module_instance) {
            Some(call) => diagnostic
                .note(format!("this happens in {}{inputs}", self.run[module_instance].label))
                .related(header(&call.block), "called here"),
            None if inputs.is_empty() => diagnostic,
            None => diagnostic.note(format!("this happens{inputs}")),
        }
    }

    /// True for a tfvars file of the run, and for a file of its Terragrunt unit.
    pub fn gives_inputs(&self, file: FileId) -> bool {
        self.var_files.iter().any(|given| given.source.syntax.id == file) || self.unit_files.contains(&file)
    }

    /// Moves a finding to where `value` was written, if a caller or a tfvars file gave it.
    pub fn move_to_origin(
        &self,
        mut diagnostic: Diagnostic,
        module_instance: ModuleInstanceId,
        value: Option<&Value>,
    ) -> Diagnostic {
        let Some(value) = value else { return diagnostic };
        let origin = value.origin;
        if !origin.is_in_a_file() || diagnostic.span.contains(origin) {
            return diagnostic;
        }
        let mut callers = self.with_callers(module_instance).skip(1).map(|id| &self.run[id]);
        let is_a_callers = callers.any(|caller| !caller.is_remote() && caller.module.file(origin.file).is_some());
        if !is_a_callers && !self.gives_inputs(origin.file) {
            return diagnostic.related(origin, "the value comes from here");
        }
        let effect = std::mem::replace(&mut diagnostic.span, origin);
        diagnostic.related(effect, "the value is used here").hide_if_sensitive(value)
    }

    /// What lies in an installed module is reported at the call, or not at all.
    pub fn move_into_users_files(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        let installed = |span: Span| {
            let path = self.sources.path(span.file);
            self.run.module_ids().find(|&id| self.run[id].is_remote() && path.starts_with(&self.run[id].module.dir))
        };
        diagnostic.fixes.retain(|fix| fix.edits.iter().all(|edit| installed(edit.span).is_none()));
        diagnostic.fixes = diagnostic.fixes.into_iter().filter_map(|fix| self.in_the_files_syntax(fix)).collect();
        if !diagnostic.span.is_in_a_file() {
            diagnostic.span = diagnostic.related.first()?.span;
        }
        let Some(instance) = installed(diagnostic.span) else {
            return Some(diagnostic);
        };
        let outermost = self.with_callers(instance).take_while(|id| self.run[*id].is_remote()).last()?;
        if diagnostic.cause.is_none() || diagnostic.severity > Severity::Warning {
            return None;
        }
        let call = self.run.call_of(outermost)?;
        let inside = std::mem::replace(&mut diagnostic.span, header(&call.block));
        Some(diagnostic.distinct().related(inside, "in the module, here"))
    }
}

impl Diagnostic {
    /// Lowers an error about a reference to a warning inside a `dynamic` block, which Terraform may never evaluate.
    pub fn grade_by_site(self, site: &crate::config::Site) -> Diagnostic {
        if site.iterators.is_empty() { self } else { self.at_most(Severity::Warning).note(ONCE_GENERATED) }
    }

    /// Makes this a warning about what fails only with some inputs. `note` says which.
    pub fn latent(self, note: &str) -> Diagnostic {
        Diagnostic { is_latent: true, ..self }.at_most(Severity::Warning).note(note)
    }

    /// Says that this holds whoever calls the module, so that the same `cause` is not reported again at each call.
    /// A finding with no cause does not need it.
    pub fn inherent(self) -> Diagnostic {
        Diagnostic { is_inherent: true, ..self }
    }

    /// Keeps the source out of the report if it may spell out `value`, and that is sensitive.
    pub fn hide_if_sensitive(self, value: &Value) -> Diagnostic {
        Diagnostic { hides_source: self.hides_source || value.is_known() && value.holds_secret(), ..self }
    }

    pub fn at_most(self, severity: Severity) -> Diagnostic {
        let lowered = Diagnostic { severity: self.severity.max(severity), ..self };
        // What is only a hint because it may be wrong must not be fixed unasked.
        if severity == Severity::Hint { lowered.without_automatic_fixes() } else { lowered }
    }

    /// Lowers the severity if the value rests on a schema whose version may not be the one in use.
    pub fn grade_by_basis(self, basis: Basis) -> Diagnostic {
        if basis.contains(Basis::DOUBTFUL_SCHEMA) {
            self.at_most(Severity::Hint).note("this goes by the schema of another version of the provider")
        } else if basis.contains(Basis::ASSUMED) {
            self.at_most(Severity::Warning).note("this assumes that the other root is applied as it is written")
        } else if basis.contains(Basis::LIKELY_SCHEMA) {
            self.at_most(Severity::Warning)
        } else {
            self
        }
    }
}
