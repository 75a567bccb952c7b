//! What a run leaves behind, for rules, editors and plans to read.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{Misfit, ModuleInstanceId, ResourceInstanceId, RunError, RunKind};
use crate::address::{Address, AttributePath, InstanceKey, Mode, Name, ProviderAddress, ResourceName};
use crate::config::{Module, ModuleCall, ModuleOrigin, ProviderRef, Resource, header};
use crate::eval::{Basis, ParsedTemplate};
use crate::model::values::has_after_apply_part;
use crate::model::{BodyValue, Estimate, Existence, Foreseen, ResourceConfig};
use crate::schema::{BlockSchema, ResourceSchema, SelectedSchema, VersionFit};
use crate::syntax::{Block, FileId, Span};
use crate::value::{Dropped, Entry, Source, Term, Value};

pub struct Run {
    pub kind: RunKind,
    /// The first is the module that was run; a parent comes before its children.
    pub modules: Vec<ModuleInstance>,
    /// Each comes after those that it depends on.
    pub resources: Vec<Arc<ResourceInstance>>,
    pub expansions: Vec<Expansion>,
    /// Only a run that makes a plan has these.
    pub opaque_calls: Vec<OpaqueCall>,
    pub providers: Vec<Arc<BodyValue>>,
    pub variables: Vec<NamedValue>,
    /// The outputs of the module that was run.
    pub outputs: Vec<NamedValue>,
    pub imports: Vec<Import>,
    pub conditions: Vec<Condition>,
    pub errors: Vec<RunError>,
    pub observations: Observations,
    pub probed: Vec<Probed>,
    /// The resources and calls, without their own keys, that a plan of some blocks has no need of.
    pub skipped: FxHashSet<Address>,
}

#[derive(Clone)]
pub struct ModuleInstance {
    pub module: Arc<Module>,
    pub address: Address,
    /// The address as text, with `[*]` for a placeholder instance; empty for the module that was run.
    pub label: SmolStr,
    pub parent: Option<ModuleInstanceId>,
    /// This is no surer than the existence of its caller.
    pub existence: Existence,
}

impl ModuleInstance {
    pub(super) fn outermost(module: Arc<Module>) -> ModuleInstance {
        let (address, label) = Default::default();
        ModuleInstance { module, address, label, parent: None, existence: Existence::Certain }
    }

    /// True if the user cannot edit this module, so that what is wrong in it is reported at its call.
    pub fn is_remote(&self) -> bool {
        self.parent.is_some() && self.module.origin != ModuleOrigin::Local
    }
}

impl Run {
    pub(super) fn empty(kind: RunKind) -> Run {
        Run {
            kind,
            modules: Vec::new(),
            resources: Vec::new(),
            expansions: Vec::new(),
            opaque_calls: Vec::new(),
            providers: Vec::new(),
            variables: Vec::new(),
            outputs: Vec::new(),
            imports: Vec::new(),
            conditions: Vec::new(),
            errors: Vec::new(),
            observations: Observations::default(),
            probed: Vec::new(),
            skipped: FxHashSet::default(),
        }
    }

    /// A run with nothing evaluated, for the rules that look only at a module's text.
    pub fn unevaluated(module: Arc<Module>, kind: RunKind) -> Run {
        Run { modules: vec![ModuleInstance::outermost(module)], ..Run::empty(kind) }
    }

    pub fn module_ids(&self) -> impl DoubleEndedIterator<Item = ModuleInstanceId> {
        (0..self.modules.len()).map(ModuleInstanceId)
    }

    pub fn resources_with_ids(&self) -> impl Iterator<Item = (ResourceInstanceId, &ResourceInstance)> {
        self.resources.iter().enumerate().map(|(index, resource)| (ResourceInstanceId(index), &**resource))
    }

    pub fn module(&self) -> &Arc<Module> {
        &self.modules[0].module
    }

    /// The call that made a module instance.
    pub fn call_of(&self, instance: ModuleInstanceId) -> Option<&ModuleCall> {
        let instance = &self[instance];
        self[instance.parent?].module.calls.get(&instance.address.modules.last()?.0)
    }

    /// True if the run has left out the block of `address`, or a call on the way to it.
    pub fn has_skipped(&self, address: &Address) -> bool {
        !self.skipped.is_empty() && address.enclosing().any(|around| self.skipped.contains(&around.with_last_key(None)))
    }

    pub fn by_address(&self) -> ByAddress<'_> {
        let last_first = || self.resources.iter().rev().map(Arc::as_ref);
        let of_blocks = last_first().map(|resource| (resource.address.without_keys(), resource));
        ByAddress(of_blocks.chain(last_first().map(|resource| (resource.address.clone(), resource))).collect())
    }

    /// The first error for each limit that was reached.
    pub fn limits_reached(&self) -> impl Iterator<Item = &RunError> {
        let mut named = FxHashSet::default();
        self.errors.iter().filter(move |error| error.kind.limit().is_some_and(|limit| named.insert(limit)))
    }

    /// The expressions at which Terraform would stop. A failed `assert` only warns.
    pub fn stops(&self) -> impl Iterator<Item = Span> {
        let errors = self.errors.iter().filter(|error| error.stops_terraform());
        let failed = self.conditions.iter().filter(|condition| {
            condition.holds == Some(false) && condition.existence == Existence::Certain && !condition.is_a_check()
        });
        errors.map(|error| error.span).chain(failed.map(Condition::place))
    }

    /// The instances that surely exist.
    pub fn certain_resources(&self) -> impl Iterator<Item = &Arc<ResourceInstance>> {
        self.resources.iter().filter(|resource| resource.existence == Existence::Certain)
    }
}

pub struct ByAddress<'r>(FxHashMap<Address, &'r ResourceInstance>);

impl<'r> ByAddress<'r> {
    /// The instance, or the first of its block if the keys are wrong.
    pub fn nearest(&self, address: &Address) -> Option<&'r ResourceInstance> {
        self.0.get(address).or_else(|| self.0.get(&address.without_keys())).copied()
    }
}

pub struct ResourceInstance {
    pub module_instance: ModuleInstanceId,
    pub module: Arc<Module>,
    pub name: ResourceName,
    pub address: Address,
    /// The address as text, with `[*]` for a placeholder instance.
    pub label: SmolStr,
    pub existence: Existence,
    pub provider_source: ProviderAddress,
    pub provider: Option<SelectedSchema>,
    pub schema: Option<Arc<ResourceSchema>>,
    /// The module instance and the position of the `provider` block that configures it.
    pub configured_by: Option<(ModuleInstanceId, usize)>,
    /// What the root calls that configuration. This is `None` if a child module has a `provider` block for it.
    pub root_provider: Option<ProviderRef>,
    /// The block's values. They are there in a run that plans, and for a data source that needs them.
    pub provider_body: Option<Arc<BodyValue>>,
    pub body: BodyValue,
    /// The `import` block's instance that adopts it.
    pub import: Option<Import>,
    /// Managed instances that a data source waits for: those
    /// in its own or a caller's `depends_on`, and those it refers to directly.
    pub waits_for: Vec<ResourceInstanceId>,
    /// The first `depends_on` entry that makes it wait.
    pub waits_because: Option<Span>,
    /// The nearest instances that it depends on in any way. Only a run with a planner has them.
    pub depends_on: Vec<ResourceInstanceId>,
    pub triggers: Vec<Trigger>,
    pub foreseen: Foreseen,
    pub(super) value: OnceLock<Value>,
}

impl ResourceInstance {
    pub fn declaration(&self) -> &Resource {
        &self.module.resources[&self.name]
    }

    pub fn key(&self) -> Option<&InstanceKey> {
        self.address.resource.as_ref()?.1.as_ref()
    }

    pub fn block_schema(&self) -> Option<&BlockSchema> {
        self.schema.as_ref().map(|schema| &schema.block)
    }

    pub fn config(&self) -> ResourceConfig<'_> {
        ResourceConfig {
            name: &self.name,
            provider: &self.provider_source,
            schema: self.schema.as_deref(),
            body: &self.body,
            settings: self.provider_body.as_deref(),
        }
    }

    /// What its unknown values name as their source.
    pub fn source(&self) -> Arc<Source> {
        let span = self.waits_because.unwrap_or(header(&self.body.block));
        Source::instance(self.label.clone(), self.name.qualified_type(), span)
    }

    /// True for a data source that a first plan reads only at apply.
    pub fn is_deferred(&self) -> bool {
        let mut is_pending = false;
        self.body.visit_arguments(&mut |argument| is_pending |= has_after_apply_part(&argument.value));
        self.name.mode == Mode::Data && (is_pending || !self.waits_for.is_empty())
    }

    /// Its value as far as that holds whatever the state is.
    pub fn estimate(&self) -> Value {
        let estimate = Estimate {
            resource: self.config(),
            source: self.source(),
            is_deferred: self.is_deferred(),
            is_imported: self.import.is_some(),
            foreseen: &self.foreseen,
        };
        estimate.value()
    }

    /// What references to it see.
    pub fn value(&self) -> &Value {
        self.value.get_or_init(|| self.estimate())
    }
}

/// How sure a finding may be that rests on a schema.
pub fn schema_basis(selected: Option<&SelectedSchema>) -> Basis {
    match selected.map(|selected| selected.fit) {
        None | Some(VersionFit::Exact) => Basis::empty(),
        Some(VersionFit::Allowed | VersionFit::Near) => Basis::LIKELY_SCHEMA,
        Some(VersionFit::Mismatched | VersionFit::Borrowed) => Basis::DOUBTFUL_SCHEMA,
    }
}

/// An entry of `replace_triggered_by`.
pub struct Trigger {
    pub instances: Vec<ResourceInstanceId>,
    /// This is empty for the whole instance, and ends before any key that is not known.
    pub path: AttributePath,
    pub span: Span,
}

/// How many instances a resource or a call has.
pub struct Expansion {
    pub module_instance: ModuleInstanceId,
    pub name: Name,
    /// The number of instances, or else the value that leaves it open.
    pub count: Result<usize, Value>,
}

/// An instance of a call whose module is not at hand.
pub struct OpaqueCall {
    /// A placeholder instance has no key.
    pub address: Address,
    pub existence: Existence,
    /// Its `source`, its `version` and its inputs.
    pub arguments: Vec<Entry>,
}

pub struct NamedValue {
    pub module_instance: ModuleInstanceId,
    pub name: SmolStr,
    /// An output's value lacks the marks that its block adds.
    pub value: Value,
    pub basis: Basis,
}

#[derive(Clone)]
pub struct Import {
    /// The one that has the block.
    pub module_instance: ModuleInstanceId,
    pub block: Arc<Block>,
    /// The target, as seen from the root. This is `None` if a key is not known.
    pub to: Option<Address>,
    pub id: Option<Value>,
    pub identity: Option<Value>,
    pub existence: Existence,
}

pub struct Condition {
    pub module_instance: ModuleInstanceId,
    /// What it belongs to: `var.x`, `aws_instance.web[0]`, `check.health`.
    pub owner: SmolStr,
    /// A `validation`, `precondition`, `postcondition` or `assert`.
    pub block: Arc<Block>,
    /// This is `None` if it is not decided.
    pub holds: Option<bool>,
    /// Terraform too can tell only at apply.
    pub is_deferred: bool,
    pub message: Value,
    /// The value of the variable that is validated.
    pub subject: Option<Value>,
    pub existence: Existence,
    pub basis: Basis,
}

impl Condition {
    /// The expression that decides it.
    pub fn place(&self) -> Span {
        self.block.body.attribute("condition").map_or(header(&self.block), |argument| argument.value.span)
    }

    /// True for the `assert` of a `check` block.
    pub fn is_a_check(&self) -> bool {
        self.block.kind.text == "assert"
    }
}

/// What happened inside expressions, for the rules.
#[derive(Default)]
pub struct Observations {
    pub assumed: Vec<super::AssumedRead>,
    /// The first evaluation of each `lookup` and `try` in a module run alone.
    pub fallbacks: Vec<Fallback>,
    /// The operands of the first evaluation of each `==` and `!=` in a module run alone.
    pub comparisons: Vec<[(Span, Value); 2]>,
    /// Each `==` and `!=` with a written string in the module that was run, by its place.
    pub text_comparisons: FxHashMap<Span, TextComparison>,
    /// The errors that `try` absorbs in a module run alone, if they follow from types.
    pub absorbed: Vec<crate::eval::EvalError>,
    /// The reads of a missing name in a branch that is not decided, in a module run alone.
    pub failing_if_taken: Vec<crate::eval::EvalError>,
    pub renderings: Vec<Rendering>,
    /// Every interpolation that gave JSON text, or the result of `jsonencode` if unknown.
    pub interpolated_json: Vec<(Span, Value)>,
    /// What the results of `jsonencode` and `file` were made from, by their origins and terms.
    pub texts: FxHashMap<(Span, Option<Term>), TextSources>,
    pub dropped: Vec<DroppedInput>,
    /// Each call of `contains` that looks for the value which the request follows, with its list.
    pub searched: Vec<(Span, Value)>,
    /// Where each key that was read by name was written.
    pub keys_read: FxHashSet<Span>,
    /// Maps and objects whose keys were gone over.
    pub iterated: Vec<Value>,
    /// Values that were used whole, as by `jsonencode`.
    pub consumed: Vec<Value>,
    /// The collections that called modules give as outputs.
    pub inner_outputs: Vec<Value>,
    /// What `tfsight.hcl` gives a data source that its schema has no place for.
    pub misfits: Vec<Misfit>,
}

pub struct TextComparison {
    pub literal: Value,
    pub other_side: Span,
    /// What the other side was in each evaluation. There is one more than [`Self::MAX_KEPT`] if some are left out.
    pub others: Vec<Value>,
}

impl TextComparison {
    pub const MAX_KEPT: usize = 100;
}

/// Each module instance that made a text, with what it made it from.
pub type TextSources = Vec<(ModuleInstanceId, TextSource)>;

pub enum TextSource {
    Encoded(Value),
    File(FileId),
}

pub struct Fallback {
    pub span: Span,
    /// For `try`, this has only the first argument.
    pub arguments: Vec<Value>,
}

pub struct Rendering {
    pub module_instance: ModuleInstanceId,
    /// The call, or the `template` argument of a `template_file`.
    pub call: Span,
    pub template: Arc<ParsedTemplate>,
    pub variables: Value,
    pub result: Value,
    /// It is in a branch that may not be taken, or in `try`.
    pub guarded: bool,
}

pub struct DroppedInput {
    pub module_instance: ModuleInstanceId,
    pub variable: SmolStr,
    pub dropped: Dropped,
}

/// One value of an expression that a probe overlaps, or of a prefix of a reference.
#[derive(Clone)]
pub struct Probed {
    /// The instance that it was evaluated for: `module.a.aws_vpc.b[0]`, or the module's label.
    pub owner: SmolStr,
    pub span: Span,
    pub value: Value,
}
