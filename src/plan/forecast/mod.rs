//! Works out what Terraform would plan, from a run and what there is before it.
//!
//! Start with [`forecast`]. `planner.rs` decides on each instance as the run reaches it.

mod data_sources;
mod differences;
mod doubts;
mod edits;
mod footprint;
mod identity;
pub mod ignore;
mod imports;
mod instance;
mod local_files;
mod moves;
mod opaque_calls;
mod outcome;
mod planner;
mod possible_reads;
mod reach;
mod references;
mod removals;
mod ripple;
mod sameness;
mod schemaless;
#[cfg(test)]
mod tests;
mod tree;
mod unexpanded;
mod usable_schema;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::footprint::{Digest, Footprint};
use self::local_files::LocalFiles;
pub use self::opaque_calls::compare_call;
use self::opaque_calls::{OpaqueCalls, opaque_calls};
use self::planner::Forecaster;
use self::reach::{Reach, RunEdits};
use self::references::Revisions;
pub use self::sameness::{Difference, DifferenceKind, difference_between, differences};
pub use self::tree::ModuleTree;
use super::Plan;
use super::state::{Applied, Instance, State};
use crate::address::Address;
use crate::analysis::{self, Loader, Request, Run};
use crate::config::{Dialect, Module};
use crate::model::{Existence, StoredAs, values};
use crate::value::{Term, Value};

/// What a plan is made against.
#[derive(Default)]
pub struct Baseline {
    state: State,
    revision: Option<EarlierRun>,
}

/// What is known of an earlier revision besides its instances.
struct EarlierRun {
    tree: ModuleTree,
    /// Blocks whose instances could not be listed, each with the term of its `count` or `for_each`.
    open: Vec<(Address, Option<Term>)>,
    /// The instances that stand for those, by identity.
    placeholders: BTreeMap<String, Instance>,
    /// Those of the open blocks whose `count` or `for_each` is not known.
    unexpanded: Vec<Address>,
    opaque_calls: OpaqueCalls,
    footprint: Footprint,
    provider_settings: Option<Term>,
}

impl From<State> for Baseline {
    fn from(state: State) -> Baseline {
        Baseline { state, revision: None }
    }
}

impl Baseline {
    /// The modules of the earlier revision, if it is one.
    pub fn tree(&self) -> Option<&ModuleTree> {
        Some(&self.revision.as_ref()?.tree)
    }

    /// The modules of the earlier revision, if it is one, and all else that its run read.
    pub fn into_sources(self) -> Option<(Vec<Arc<Module>>, Footprint)> {
        let EarlierRun { tree, footprint, .. } = self.revision?;
        Some((tree.modules().map(|(_, module)| module.clone()).collect(), footprint))
    }

    /// The state that applying a configuration would leave. What only the apply would tell is
    /// unknown in it, with a term that stays the same for as long as the object does.
    pub fn applying(request: Request, loader: &dyn Loader) -> (Baseline, Run) {
        let tree = ModuleTree::of(&request.module, loader);
        let forecaster = Forecaster::applying(LocalFiles::new(&request, loader));
        let request = Request { planner: Some(&forecaster), ..request };
        let run = analysis::analyse(&request, loader);
        let footprint = Footprint::of(&request, &run, loader);
        let mut state = State::default();
        let mut placeholders = BTreeMap::new();
        let (planned, inputs) = forecaster.finish();
        let is_opentofu = loader.dialect() == Some(Dialect::OpenTofu);
        for ((resource, planned), inputs) in run.resources.iter().zip(planned).zip(inputs) {
            let Some(value) = planned.change.and_then(|change| change.after) else { continue };
            let instance = Instance {
                value,
                stored_as: StoredAs::Forecast,
                provider: resource.provider_source.clone(),
                is_tainted: false,
                skips_destroy: is_opentofu && removals::destroy_setting(&resource.body.block) == Some(false),
                applied: Some(Applied { inputs, value: planned.value }),
            };
            match resource.existence {
                Existence::Certain => drop(state.instances.insert(resource.address.clone(), instance)),
                _ => drop(placeholders.insert(planner::identity_of(None, resource), instance)),
            }
        }
        let outputs = outcome::output_values(&run).filter(|(_, value)| !value.is_null());
        state.outputs = outputs.map(|(name, value)| (name.clone(), values::settled(&value, Term::of(name)))).collect();
        let open = unexpanded::unexpanded_blocks(&run);
        let revision = EarlierRun {
            tree,
            open: open.iter().map(|open| (open.address.clone(), open.cause.as_ref().and_then(Value::term))).collect(),
            placeholders,
            unexpanded: open.into_iter().filter(|open| open.cause.is_some()).map(|open| open.address).collect(),
            opaque_calls: opaque_calls(&run),
            footprint,
            provider_settings: provider_settings(&run),
        };
        (Baseline { state, revision: Some(revision) }, run)
    }
}

/// A digest of the values in all `provider` blocks, unless one of them equals nothing.
fn provider_settings(run: &Run) -> Option<Term> {
    let terms: Option<Vec<Term>> = run.providers.iter().map(|body| body.written().term()).collect();
    terms.map(Term::of)
}

/// Gives `work` the request with a planner, so that references see what a first plan would show.
pub fn with_planned_values<T>(request: Request, work: impl FnOnce(&Request) -> T) -> T {
    let prior = moves::Prior::new();
    let baseline = Baseline::default();
    work(&Request { planner: Some(&Forecaster::for_values(&prior, &baseline)), ..request })
}

pub fn forecast(request: Request, loader: &dyn Loader, baseline: &Baseline) -> (Plan, Run) {
    let tree = ModuleTree::of(&request.module, loader);
    let is_whole = request.plans_only.is_none();
    let prior = moves::apply(&baseline.state.instances, &tree);
    let forecaster = Forecaster::planning(&prior, baseline, &tree, LocalFiles::new(&request, loader));
    let request = Request { planner: Some(&forecaster), ..request };
    let run = analysis::analyse(&request, loader);
    let doubts = [doubts::unset_variables(&request), doubts::doubtful_providers(&run)].concat();
    let earlier = baseline.revision.as_ref().map(|revision| (revision, Footprint::of(&request, &run, loader)));
    let reading_other_files = forecaster.reading_other_files.take();
    let builder = outcome::PlanBuilder { run: &run, tree: &tree, prior: &prior, baseline, loader };
    let (mut plan, unchanged_calls) = builder.plan(forecaster.finish().0, doubts);
    if let Some((revision, footprint)) = earlier {
        let revisions = Revisions {
            trees: [&revision.tree, &tree],
            footprints: [&revision.footprint, &footprint],
            unchanged_calls: &unchanged_calls,
        };
        let providers_may_differ = provider_settings(&run).is_none_or(|now| Some(now) != revision.provider_settings);
        let edits = RunEdits { reading_other_files: &reading_other_files, providers_may_differ };
        // A plan of some blocks needs the reach only to judge what is undecided, and that costs more than the rest.
        if is_whole || plan.undecided.iter().any(|item| item.address().is_some()) {
            let reach = Reach::of(&plan, &run, &revisions, edits);
            reach.judge(&mut plan, &run);
            if is_whole {
                plan.ripple = ripple::ripple(&plan, &reach, &tree);
            }
        }
        plan.undecided.extend(footprint.doubts_about_files(&revision.footprint));
        plan.is_since_a_revision = true;
    }
    (plan, run)
}
