//! The values that resources have in one plan or apply of a test.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::computed::{Computed, RandomStrings, fill, given_at, with_computed};
use super::doubt;
use super::mocks::{MockValues, Mocks};
use super::stops::Problem;
use super::update::{as_stored, updated};
use super::variables::FileScope;
use crate::address::{Address, Mode, Name, value_at};
use crate::analysis::{Overrides, Planner, ResourceInstance, schema_basis};
use crate::config::language::PROVIDER;
use crate::config::{ProviderRef, Site, header};
use crate::diagnostic::Diagnostic;
use crate::eval::{Basis, Binding};
use crate::model::secrets::mark_by_schema;
use crate::model::values::{has_after_apply_part, is_legacy, rebuild, settled, with_attributes};
use crate::model::{Comparer, Estimate, Existence, Proposer, StoredAs, data_source_model};
use crate::schema::limits::has_probed_validators;
use crate::schema::{BlockSchema, CONVENTIONS, ResourceSchema};
use crate::syntax::Block;
use crate::value::{PathStep, Term, Type, Unknown, UnknownKind, Value};

pub(super) type State = FxHashMap<Address, Stored>;

#[derive(Clone)]
pub(super) struct Stored {
    value: Value,
    /// The arguments that made it.
    config: Value,
}

/// What the plan and the apply of one run share.
pub(super) struct Stage<'a> {
    pub working_dir: &'a Path,
    pub mocks: &'a Mocks,
    pub scope: &'a FileScope<'a>,
    pub prior: &'a State,
    /// What `plan_options` asks to replace.
    pub replaced: Vec<Address>,
    pub random: &'a RandomStrings,
    /// This tells the values that this run makes up from those of other runs.
    pub seed: Term,
    pub is_opentofu: bool,
}

pub(super) struct TestPlanner<'a> {
    stage: &'a Stage<'a>,
    is_applying: bool,
    /// There is one for each instance of the run so far.
    changes: RefCell<Vec<Change>>,
    pub state: RefCell<State>,
    pub problems: RefCell<Vec<Problem>>,
}

#[derive(Default)]
struct Change {
    /// This is `None` for an object that is created.
    before: Option<Value>,
    /// This is `None` if nothing happens to the object.
    after: Option<Value>,
}

impl<'a> TestPlanner<'a> {
    pub fn new(stage: &'a Stage<'a>, is_applying: bool) -> TestPlanner<'a> {
        let (changes, state, problems) = Default::default();
        TestPlanner { stage, is_applying, changes, state, problems }
    }

    fn report(&self, resource: &ResourceInstance, message: Diagnostic) {
        let place = header(&resource.body.block);
        self.problems.borrow_mut().push(Problem { module_instance: resource.module_instance, place, message });
    }

    fn doubt(&self, resource: &ResourceInstance, reason: &str) {
        self.report(resource, doubt(header(&resource.body.block), format!("`{}` {reason}", resource.label)));
    }

    fn managed(&self, resource: &ResourceInstance, schema: &ResourceSchema) -> (Value, Change) {
        let config = resource.body.to_value(&schema.block);
        let stored = self.stage.prior.get(&resource.address);
        let kept = if self.is_replaced(resource) { None } else { stored };
        let is_as_stored = kept.is_some_and(|kept| kept.config == as_stored(&config, &schema.block));
        let value = match (self.stage.mocks.of(resource), kept) {
            // OpenTofu asks its mock anew in each plan.
            (Some(mock), _) if self.stage.is_opentofu => self.mocked(resource, &config, &schema.block, &mock),
            (_, Some(kept)) if is_as_stored => kept.value.clone(),
            (Some(_), Some(kept)) => {
                updated(&config, &kept.value, &schema.block, &resource.declaration().lifecycle.ignore_changes)
            }
            (Some(mock), None) if !self.is_applying && !mock.during_plan => {
                self.pending(resource, &config, &schema.block)
            }
            (Some(mock), None) => self.mocked(resource, &config, &schema.block, &mock),
            (None, _) => self.provided(resource, &config, schema, kept.is_some()),
        };
        if self.is_applying && kept.is_none() && resource.body.block.body.blocks_named("provisioner").next().is_some() {
            self.doubt(resource, "has a provisioner, which tfsight does not run");
        }
        if resource.import.is_some() {
            self.doubt(resource, "is imported, which tfsight does not do in a test");
        }
        let value = mark_by_schema(&value, &schema.block);
        if self.is_applying && resource.existence == Existence::Certain {
            let stored =
                Stored { value: settled(&value, self.place(resource)), config: as_stored(&config, &schema.block) };
            self.state.borrow_mut().insert(resource.address.clone(), stored);
        }
        let is_changed = kept.is_none_or(|kept| !is_as_stored && kept.value != value);
        let change = Change { before: stored.map(|it| it.value.clone()), after: is_changed.then(|| value.clone()) };
        (value, change)
    }

    fn is_replaced(&self, resource: &ResourceInstance) -> bool {
        let changes = self.changes.borrow();
        let is_triggered = resource.triggers.iter().any(|trigger| {
            trigger.instances.iter().any(|id| match &changes[id.index()] {
                Change { before: Some(before), after: Some(after) } => {
                    trigger.path.is_empty() || value_at(before, &trigger.path) != value_at(after, &trigger.path)
                }
                _ => false,
            })
        });
        is_triggered || self.stage.replaced.contains(&resource.address)
    }

    fn data(&self, resource: &ResourceInstance, schema: &BlockSchema) -> Value {
        let config = resource.body.to_value(schema);
        let waits = resource.waits_for.iter().any(|id| self.changes.borrow()[id.index()].after.is_some());
        let is_deferred = !self.is_applying && (waits || has_after_apply_part(&config));
        let value = match self.stage.mocks.of(resource) {
            _ if is_deferred => self.pending(resource, &config, schema),
            Some(mock) => self.mocked(resource, &config, schema, &mock),
            None => {
                if data_source_model(&resource.name).is_none() {
                    self.doubt(resource, "is read by the real provider; mock that, or add an `override_data` block");
                }
                self.estimate(resource)
            }
        };
        mark_by_schema(&value, schema)
    }

    fn place(&self, resource: &ResourceInstance) -> Term {
        Term::of((self.stage.seed, &resource.label))
    }

    fn estimate(&self, resource: &ResourceInstance) -> Value {
        let estimate = Estimate {
            resource: resource.config(),
            source: resource.source(),
            is_deferred: false,
            is_imported: true,
            foreseen: &resource.foreseen,
        };
        estimate.value()
    }

    /// The configuration, with the computed attributes known only after apply.
    fn pending(&self, resource: &ResourceInstance, config: &Value, schema: &BlockSchema) -> Value {
        let source = resource.source();
        with_computed(config, schema, (&[], self.place(resource)), &mut |Computed { schema, path, place }| {
            let unknown = Unknown::from_source(&source, &path[0], schema.value_type(), UnknownKind::AfterApply);
            Unknown { term: Some(place), ..unknown }.into()
        })
    }

    /// The configuration, with the computed attributes as the mock gives them or makes them up.
    fn mocked(&self, resource: &ResourceInstance, config: &Value, schema: &BlockSchema, mock: &MockValues) -> Value {
        let string = |place: Term| match self.stage.is_opentofu {
            // Its strings vary in length, and two of them may be equal.
            true => Unknown::new(Type::String, UnknownKind::NotHere, Some(place)).not_null().into(),
            false => self.stage.random.at(place),
        };
        if self.stage.is_opentofu {
            let is_left_open =
                |name: &str| schema.attribute(name).is_some_and(|it| it.computed) && resource.body.get(name).is_none();
            if !mock.values.entries().unwrap_or_default().iter().all(|entry| is_left_open(&entry.key)) {
                self.doubt(resource, "has a mock for more than its computed attributes, which OpenTofu may refuse");
            }
        }
        with_computed(config, schema, (&[], self.place(resource)), &mut |Computed { schema, path, place }| {
            let filled = given_at(&mock.values, path).and_then(|given| fill(schema, given, place, &string));
            filled.unwrap_or_else(|misfit| {
                self.report(resource, *misfit);
                Value::opaque(schema.value_type())
            })
        })
    }

    /// What the real provider makes of a resource, as far as its model tells.
    fn provided(&self, resource: &ResourceInstance, config: &Value, schema: &ResourceSchema, exists: bool) -> Value {
        if !self.is_applying && !exists {
            let proposer = Proposer {
                resource: resource.config(),
                source: resource.source(),
                comparer: Comparer { is_legacy: is_legacy(schema), stored_as: StoredAs::StateFile },
                generation: self.place(resource),
            };
            return proposer.propose(&schema.block, config, None);
        }
        if self.is_applying && !CONVENTIONS.self_contained.contains(&resource.name.ty) {
            self.doubt(resource, "is applied by the real provider; mock that, or set `command = plan`");
        }
        // What `ignore_changes` keeps is up to the provider's idea of a change.
        let ignored = &resource.declaration().lifecycle.ignore_changes;
        let unless_ignored = |step: PathStep, value: &Value| match step {
            PathStep::Key(name) if exists && ignored.touches(&name) => {
                Value::opaque(value.ty()).marked(value.deep_marks())
            }
            _ => value.clone(),
        };
        let [estimate, config] = [&self.estimate(resource), config].map(|object| rebuild(object, unless_ignored));
        // The object may be a new one, so what it computes equals nothing that an earlier run has seen.
        let value = rebuild(&estimate, |_, value| match value.as_unknown() {
            Some(unknown) if unknown.is_source() => {
                let term = Some(Term::of((self.stage.seed, unknown.term)));
                let not_null = self.is_applying && unknown.attribute == "id";
                value.with_unknown(Unknown { term, not_null, ..unknown.clone() })
            }
            _ => value.clone(),
        });
        if !self.is_applying {
            return value;
        }
        with_attributes(&value, resource.config().model().apply(&resource.name.ty, &config))
    }

    /// A configuration with an alias does not exist unless a block declares it.
    fn check_provider(&self, resource: &ResourceInstance) {
        let Some(name) = resource.root_provider.as_ref().filter(|name| name.alias.is_some()) else { return };
        if resource.configured_by.is_none() && !self.stage.mocks.has_provider(name) {
            let message = format!("neither the module nor the test has a `provider` or a `mock_provider` for `{name}`");
            self.report(resource, Diagnostic::error(header(&resource.body.block), message));
        }
    }

    /// The real provider validates the arguments even if it is mocked, and a random string suits few validators.
    fn check_random_arguments(&self, resource: &ResourceInstance) {
        if has_probed_validators(&resource.provider_source) || CONVENTIONS.self_contained.contains(&resource.name.ty) {
            return;
        }
        resource.body.visit_arguments(&mut |argument| {
            if self.stage.random.has(&argument.value) {
                let name = argument.name();
                self.doubt(
                    resource,
                    &format!("gets a mock's random string for `{name}`, which its provider may refuse"),
                );
            }
        });
    }
}

impl Planner for TestPlanner<'_> {
    fn makes_a_plan(&self) -> bool {
        false
    }

    fn identity(&self, within: &Address, name: &Name) -> String {
        within.child(name).to_string()
    }

    fn plan(&self, resource: &ResourceInstance) -> Value {
        if schema_basis(resource.provider.as_ref()).contains(Basis::DOUBTFUL_SCHEMA) {
            self.doubt(resource, "is known only from another version of its provider; `tfsight fetch` gets this one");
        }
        self.check_provider(resource);
        self.check_random_arguments(resource);
        let (value, change) = match (resource.schema.as_deref(), resource.name.mode) {
            (Some(schema), Mode::Managed) => self.managed(resource, schema),
            (Some(schema), Mode::Data) => (self.data(resource, &schema.block), Change::default()),
            (schema, _) => {
                let no_schema = "has no schema here; `tfsight fetch` and `tfsight trust` get its provider's";
                self.doubt(resource, if schema.is_some() { "needs the real provider" } else { no_schema });
                let value = self.estimate(resource);
                (value.clone(), Change { before: None, after: Some(value) })
            }
        };
        self.changes.borrow_mut().push(change);
        value.or_at(header(&resource.body.block))
    }
}

impl Overrides for Stage<'_> {
    fn working_dir(&self) -> &Path {
        self.working_dir
    }

    fn outputs_of(&self, module: &Address) -> Option<Value> {
        self.mocks.outputs_of(module)
    }

    fn provider_block(&self, provider: &ProviderRef) -> Option<(Arc<Block>, Vec<Binding>)> {
        let block = self.mocks.real_provider(provider)?;
        let mut exprs = Vec::new();
        Site::visit_body(&block.body, &PROVIDER, &mut |site| exprs.push(site.attribute.clone()));
        // A variable that has no value is then reported as the block is evaluated.
        Some((block.clone(), self.scope.bindings(exprs.iter().map(|argument| &argument.value)).unwrap_or_default()))
    }
}
