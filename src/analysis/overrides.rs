//! What a test puts in the place of modules and providers, and how it looks into its run.

use std::path::Path;
use std::sync::Arc;

use super::engine::{Engine, InstanceState};
use super::{Loader, ModuleInstanceId, Request, Run};
use crate::address::Address;
use crate::config::ProviderRef;
use crate::eval::{Basis, Binding, EvalError};
use crate::syntax::{Block, Expr, Span};
use crate::value::{Entry, Value};

pub trait Overrides {
    /// The folder that Terraform runs in. A test may run another module than the one there.
    fn working_dir(&self) -> &Path;

    /// The outputs of a module instance that is not run.
    fn outputs_of(&self, module: &Address) -> Option<Value>;

    /// The block that configures one of the root's providers instead of the root's own, with the names that it reads.
    fn provider_block(&self, provider: &ProviderRef) -> Option<(Arc<Block>, Vec<Binding>)>;
}

/// Evaluates expressions in the module that is run.
pub struct Inspector<'a> {
    engine: &'a Engine<'a>,
    root: &'a InstanceState,
}

pub struct Inspected {
    pub value: Value,
    pub basis: Basis,
    pub errors: Vec<EvalError>,
}

impl Inspector<'_> {
    /// `bindings` hide the module's names. The values of what overlaps `probe` go into [`Run::probed`].
    pub fn evaluate(&self, expr: &Expr, bindings: &[Binding], probe: Option<Span>) -> Inspected {
        self.engine.frame(self.root, |frame| {
            frame.evaluator.bindings = bindings.to_vec();
            frame.evaluator.probe = probe;
            frame.with_evaluator(|evaluator| {
                let (value, basis) = evaluator.evaluate(expr);
                Inspected { value, basis, errors: evaluator.take_errors() }
            })
        })
    }

    pub fn variables(&self) -> Vec<Entry> {
        let names = self.root.module().variables.keys().enumerate();
        names.map(|(index, name)| Entry::new(name.clone(), self.engine.variable(self.root, index).0)).collect()
    }

    pub fn outputs(&self) -> Vec<Entry> {
        let names = self.root.module().outputs.keys().enumerate();
        names.map(|(index, name)| Entry::new(name.clone(), self.engine.output(self.root, index).0)).collect()
    }
}

/// As [`analyse`](super::analyse), and lets `inspect` look into the finished run.
pub fn analyse_and_inspect<T>(
    request: &Request,
    loader: &dyn Loader,
    inspect: impl FnOnce(&Inspector) -> T,
) -> (Run, T) {
    let engine = Engine::new(request, loader);
    engine.run_request();
    let seen = inspect(&Inspector { engine: &engine, root: &engine.instance(ModuleInstanceId::OUTERMOST) });
    (engine.finish(), seen)
}

impl Engine<'_> {
    pub(super) fn overridden_outputs(&self, module: &Address) -> Option<Value> {
        self.request.overrides?.outputs_of(module)
    }

    pub(super) fn working_dir(&self) -> &Path {
        self.request.overrides.map_or(&self.request.module.dir, Overrides::working_dir)
    }
}
