//! The run: a module evaluated as `terraform plan` would, leaving unknown what cannot be known.
//!
//! Variables, locals, outputs, resources and module calls are nodes. Each is evaluated on demand,
//! once for each module instance, so two modules may feed each other.
//!
//! Start with [`analyse`], which gives a [`Run`]. `engine.rs` has the nodes.

mod body;
mod calls;
mod conditions;
mod conversions;
mod cycles;
mod dependencies;
mod engine;
mod error;
mod first_addresses;
mod focus;
mod frame;
mod given_data;
mod ids;
mod imports;
mod kept;
mod loader;
mod named_values;
mod offline;
mod other_roots;
mod overrides;
mod placed;
mod providers;
mod repetition;
mod resources;
mod run;
mod scope;

use std::sync::Arc;

use engine::Engine;
pub use error::{ExpansionError, RunError, RunErrorKind};
pub use given_data::{GivenData, Misfit};
pub use ids::{ModuleInstanceId, ResourceInstanceId};
pub use kept::{KeptValues, Reuse};
pub use loader::{FilesRead, Loader, ModuleRequest, Unresolved};
pub use other_roots::{AppliedRoot, AssumedRead, applied_root, reads_a_state};
pub use overrides::{Inspected, Inspector, Overrides, analyse_and_inspect};
pub use placed::PlacedBody;

pub use run::*;
use smol_str::SmolStr;

use crate::config::Module;
use crate::syntax::{Expr, Span};
use crate::value::Value;

pub const MAX_CALL_DEPTH: usize = 64;
pub const MAX_INSTANCES: usize = 100_000;

/// Decides what references to an instance see. Without one, they see
/// [`ResourceInstance::estimate`].
pub trait Planner {
    /// Gives false if only the values are wanted. The run then need not work out what each instance depends on.
    fn makes_a_plan(&self) -> bool;

    /// What stands for a block of the module instance `within` in terms, whatever it is renamed to.
    fn identity(&self, within: &crate::address::Address, name: &crate::address::Name) -> String;

    /// All that the instance refers to or waits for has been planned before.
    fn plan(&self, instance: &ResourceInstance) -> Value;
}

/// A value for a root variable.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: SmolStr,
    pub value: Value,
}

/// The value that `inputs` give to a variable. The last for a name wins.
pub fn given_value<'i>(inputs: &'i [Input], name: &str) -> Option<&'i Value> {
    inputs.iter().rfind(|input| input.name == name).map(|input| &input.value)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RunKind {
    /// A module that others call: its variables are unknown, and so is the folder it runs in.
    Library,
    /// A root with unknown variables. Its calls are checked but not entered.
    RootAlone,
    /// A root with its defaults and the given inputs.
    Root,
}

impl RunKind {
    pub fn is_alone(self) -> bool {
        self != RunKind::Root
    }
}

pub struct Request<'a> {
    pub module: Arc<Module>,
    pub kind: RunKind,
    /// The last for a name wins.
    pub inputs: Vec<Input>,
    /// What data sources return. The last for an attribute wins.
    pub given_data: Vec<Arc<GivenData>>,
    /// `terraform.workspace`; absent where it is not known.
    pub workspace: Option<Value>,
    /// Terraform is taken to run in the module's folder on this machine, which settles `path.cwd`.
    pub on_this_machine: bool,
    pub planner: Option<&'a dyn Planner>,
    /// Only a test's run has them.
    pub overrides: Option<&'a dyn Overrides>,
    /// Evaluates only what overlaps this, and records its values in [`Run::probed`].
    pub probe: Option<Span>,
    /// The probe is in a template file, so everything is evaluated.
    pub probes_template: bool,
    /// Notes what the value that was written here is looked for in, in [`Observations::searched`].
    pub follows: Option<Span>,
    /// Evaluates only the resources and calls that overlap this, and what they need.
    pub plans_only: Option<Span>,
    pub reuse: Option<Reuse<'a>>,
}

impl Request<'_> {
    fn makes_a_plan(&self) -> bool {
        self.planner.is_some_and(Planner::makes_a_plan)
    }

    fn probes(&self, span: Span) -> bool {
        self.probe.is_some_and(|probe| probe.overlaps(span))
    }

    /// Makes the variables that `is_meant` picks unknown, whatever their inputs and defaults.
    pub fn leave_unknown(&mut self, is_meant: impl Fn(&SmolStr) -> bool) {
        for (name, variable) in self.module.variables.iter().filter(|(name, _)| is_meant(name)) {
            let label = crate::address::Name::Variable(name.clone()).to_string().into();
            let unknown =
                named_values::not_known_here(label, variable.ty.clone(), crate::config::header(&variable.block));
            self.inputs.push(Input { name: name.clone(), value: unknown.into() });
        }
    }

    pub fn new(module: Arc<Module>, kind: RunKind) -> Self {
        Request {
            module,
            kind,
            inputs: Vec::new(),
            given_data: Vec::new(),
            workspace: None,
            on_this_machine: false,
            planner: None,
            overrides: None,
            probe: None,
            probes_template: false,
            follows: None,
            plans_only: None,
            reuse: None,
        }
    }
}

pub fn analyse(request: &Request, loader: &dyn Loader) -> Run {
    let engine = Engine::new(request, loader);
    engine.run_request();
    engine.finish()
}

/// Gives `session` a function that evaluates expressions in the module, and only what they need.
pub fn console<T>(
    request: &Request,
    loader: &dyn Loader,
    session: impl FnOnce(&dyn Fn(&Expr) -> Result<Value, Box<RunError>>) -> T,
) -> T {
    let engine = Engine::new(request, loader);
    session(&|expr| engine.evaluate_for_console(expr))
}
