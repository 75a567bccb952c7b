//! The runs of one file, one after another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::assertions::{Asserter, Verdict};
use super::computed::RandomStrings;
use super::file::{RunBlock, TestFile};
use super::mocks::Mocks;
use super::planner::{Stage, State, TestPlanner};
use super::stops::{Phase, Stops};
use super::variables::{FileScope, binding};
use super::{Host, MAX_RUNS, RunReport, Status, doubt, is_doubt};
use crate::address::{Address, list_items};
use crate::analysis::{Input, Inspector, Probed, Request, Run, RunKind, Unresolved, analyse_and_inspect};
use crate::config::{Dialect, Module, ModuleOrigin, header, keyword};
use crate::diagnostic::{Diagnostic, Severity};
use crate::model::values::settled;
use crate::syntax::Span;
use crate::value::{Entry, Marks, Term, Type, Value};

/// One mistake can fail in many places.
const MAX_MESSAGES: usize = 20;

pub(super) struct Session<'a> {
    tested: &'a Arc<Module>,
    file: &'a TestFile,
    host: &'a dyn Host,
    random: &'a RandomStrings,
    scope: FileScope<'a>,
    /// By their keys. Where one is not known, there is the name of the run that left it so.
    states: FxHashMap<SmolStr, Result<State, SmolStr>>,
    /// The run that has ended in an error.
    stopped_by: Option<&'a SmolStr>,
}

/// How one plan or apply has come out.
#[derive(Default)]
struct Outcome {
    /// Errors, after which Terraform skips the later runs, and doubts.
    problems: Vec<Diagnostic>,
    /// What fails the run, but lets the later ones go on.
    failures: Vec<Diagnostic>,
    outputs: Option<Value>,
    /// This is `None` unless the run has surely been applied to its end.
    state: Option<State>,
}

impl Outcome {
    fn of(problems: impl IntoIterator<Item = Diagnostic>) -> Outcome {
        Outcome { problems: problems.into_iter().collect(), ..Outcome::default() }
    }

    fn has_error(&self) -> bool {
        !self.problems.iter().all(is_doubt)
    }
}

impl<'a> Session<'a> {
    pub fn new(tested: &'a Arc<Module>, file: &'a TestFile, host: &'a dyn Host, random: &'a RandomStrings) -> Self {
        let scope = FileScope::new(tested, file, host);
        Session { tested, file, host, random, scope, states: FxHashMap::default(), stopped_by: None }
    }

    pub fn run_all(mut self) -> Vec<RunReport> {
        self.file.runs().map(|run| self.next(run)).collect()
    }

    pub fn probe(mut self, span: Span) -> Vec<Probed> {
        self.scope.probe = Some(span);
        let mut probed = Vec::new();
        for run in self.file.runs() {
            // Values are worth showing in a run that Terraform would skip too.
            self.stopped_by = None;
            self.next(run);
            probed = self.scope.probed.take();
            if !probed.is_empty() || run.block.span.contains(span) {
                break;
            }
        }
        probed
    }

    fn next(&mut self, run: RunBlock<'a>) -> RunReport {
        let header = header(run.block);
        let mut outcome = match self.stopped_by {
            Some(earlier) => Outcome::of([doubt(header, format!("it is skipped, as `{earlier}` ends in an error"))]),
            None if self.scope.runs.len() >= MAX_RUNS => {
                Outcome::of([doubt(header, format!("a file's first {MAX_RUNS} runs are evaluated, and no more"))])
            }
            None => self.evaluate(run).unwrap_or_else(Outcome::of),
        };
        if outcome.has_error() {
            self.stopped_by = Some(run.name);
        }
        if run.applies() {
            self.states.insert(run.state_key(), outcome.state.take().ok_or(run.name.clone()));
        }
        self.scope.runs.push(Entry::new(run.name.clone(), outcome.outputs.unwrap_or(Value::opaque(Type::Dynamic))));
        let (doubts, errors): (Vec<_>, Vec<_>) = outcome.problems.into_iter().partition(is_doubt);
        let mut failures = [errors, outcome.failures].concat();
        for failure in failures.iter_mut().filter(|failure| self.random.is_quoted_in(&failure.full_message())) {
            failure.help.get_or_insert("a mock made that string up; give a value in `defaults` or an override".into());
        }
        let (status, messages) = match (failures.is_empty(), doubts.is_empty()) {
            (false, _) => (Status::Fail, failures),
            (true, false) => (Status::Undecided, doubts),
            (true, true) => (Status::Pass, Vec::new()),
        };
        // The instances of a block often fail alike.
        let mut places = BTreeSet::new();
        let messages = messages.into_iter().filter(|message| places.insert(message.span)).take(MAX_MESSAGES).collect();
        RunReport { name: run.name.clone(), header, status, messages }
    }

    /// The error has what keeps the run from starting.
    fn evaluate(&self, run: RunBlock) -> Result<Outcome, Vec<Diagnostic>> {
        let module = run.module(self.tested, self.host.loader()).map_err(|why| vec![unresolved(run, why)])?;
        let mistakes = self.validate(run, &module);
        // A module with a mistake is still worth a hover.
        if !mistakes.iter().all(is_doubt) && self.scope.probe.is_none() {
            return Err(mistakes);
        }
        let mocks = Mocks::read(self.file, run, [self.tested, &module], &self.scope, self.host)?;
        let inputs = self.scope.inputs(run, &module).map_err(|problem| vec![*problem])?;
        let nothing = State::default();
        let prior = match self.states.get(&run.state_key()) {
            Some(Err(earlier)) => {
                return Err(vec![doubt(header(run.block), format!("the state after `{earlier}` is not known here"))]);
            }
            Some(Ok(state)) => state,
            None => &nothing,
        };
        let stage = Stage {
            working_dir: &self.tested.dir,
            mocks: &mocks,
            scope: &self.scope,
            prior,
            replaced: replaced_by(run).map_err(|doubt| vec![*doubt])?,
            random: self.random,
            seed: Term::of(run.name),
            is_opentofu: self.file.source.is_opentofu() || self.host.loader().dialect() == Some(Dialect::OpenTofu),
        };
        let mut outcome =
            self.perform(run, &module, &inputs, &stage, if run.applies() { Phase::PlanToApply } else { Phase::Plan });
        if run.applies() && !outcome.has_error() {
            let planned = std::mem::replace(&mut outcome, self.perform(run, &module, &inputs, &stage, Phase::Apply));
            outcome.state.take_if(|_| !planned.problems.is_empty());
            outcome.problems.extend(planned.problems);
        }
        outcome.problems.extend(mistakes.into_iter().chain(unset_ephemeral(run, &module, &inputs)));
        Ok(outcome)
    }

    /// What Terraform finds in the file and the module before it plans.
    fn validate(&self, run: RunBlock, module: &Module) -> Vec<Diagnostic> {
        let file = &self.file.source.syntax;
        let is_in_another_run =
            |span: Span| self.file.runs().any(|it| it.name != run.name && it.block.span.contains(span));
        let of_tested = self.host.mistakes(self.tested);
        let in_file = of_tested.iter().filter(|it| it.span.file == file.id && !is_in_another_run(it.span)).cloned();
        let of_syntax = file.errors.iter().map(|error| Diagnostic::error(error.span, &error.message));
        of_syntax.chain(in_file).map(as_problem).chain(self.mistakes_in(module)).collect()
    }

    fn mistakes_in(&self, module: &Module) -> Vec<Diagnostic> {
        if module.origin != ModuleOrigin::Local {
            return Vec::new();
        }
        let mistakes = self.host.mistakes(module);
        mistakes.iter().filter(|mistake| module.file(mistake.span.file).is_some()).cloned().map(as_problem).collect()
    }

    fn perform(&self, block: RunBlock, module: &Arc<Module>, inputs: &[Input], stage: &Stage, phase: Phase) -> Outcome {
        let planner = TestPlanner::new(stage, phase == Phase::Apply);
        let request = Request {
            inputs: inputs.to_vec(),
            workspace: Some(Value::string("default")),
            on_this_machine: true,
            planner: Some(&planner),
            overrides: Some(stage),
            ..Request::new(module.clone(), RunKind::Root)
        };
        let (mut run, (outputs, verdicts)) = analyse_and_inspect(&request, self.host.loader(), |module| {
            let verdicts = if phase == Phase::PlanToApply { Vec::new() } else { self.assert(block, module, inputs) };
            (Value::object(module.outputs()), verdicts)
        });
        self.scope.probed.borrow_mut().append(&mut run.probed);
        if let Some(doubt) = unfollowed_changes(&run, stage.prior) {
            return Outcome::of([doubt]);
        }
        let stops = Stops::of(&run, block, phase, planner.problems.take(), (self.host, stage));
        let mut outcome = Outcome::of(stops.messages);
        let called: BTreeMap<_, _> = run.modules[1..].iter().map(|it| (&it.module.dir, &it.module)).collect();
        outcome.problems.extend(called.values().flat_map(|module| self.mistakes_in(module)));
        if outcome.has_error() {
            return outcome;
        }
        if stops.dependencies.failed.is_empty() {
            outcome.state = outcome.problems.is_empty().then(|| planner.state.take());
            outcome.outputs = Some(if phase == Phase::Apply { settled(&outputs, stage.seed) } else { outputs });
        }
        // A missing failure is an error in a plan, and a mere failure in an apply.
        match phase {
            Phase::Plan => outcome.problems.extend(stops.missing),
            Phase::PlanToApply | Phase::Apply => outcome.failures.extend(stops.missing),
        }
        if outcome.has_error() {
            return outcome;
        }
        for (assertion, verdict) in block.assertions().zip(verdicts) {
            match verdict {
                _ if assertion.body.attributes.iter().any(|it| stops.dependencies.is_needed_by(&it.value)) => {
                    outcome.problems.push(doubt(header(assertion), "this reads what the expected failure cuts short"));
                }
                Verdict::Holds => {}
                Verdict::Fails(failure) => outcome.failures.push(failure),
                Verdict::Problem(problem) => outcome.problems.push(problem),
            }
        }
        outcome
    }

    fn assert(&self, run: RunBlock, module: &Inspector, inputs: &[Input]) -> Vec<Verdict> {
        // Of two entries the later counts, and the module's own are converted to their types.
        let given = inputs.iter().map(|input| Entry::new(input.name.clone(), input.value.clone()));
        let bindings = vec![
            binding("var", given.chain(module.variables()).collect()),
            binding("output", module.outputs()),
            binding("run", self.scope.runs.clone()),
        ];
        let probe = self.scope.probe;
        let asserter = Asserter { module, bindings, file: &self.file.source, has_applied: run.applies(), probe };
        run.assertions().map(|assertion| asserter.verdict_of(assertion)).collect()
    }
}

fn unresolved(run: RunBlock, why: Unresolved) -> Diagnostic {
    let place = header(run.module_block().unwrap_or(run.block));
    match why {
        _ if why.is_mistake() => Diagnostic::error(place, "there is no module at this `source`"),
        Unresolved::NotInstalled => doubt(place, "the module that it runs is not installed, and only a test names it"),
        _ => doubt(place, why.with_remedy()),
    }
}

/// An editor underlines the mistake already, so it need not say that a run fails for it.
fn as_problem(mistake: Diagnostic) -> Diagnostic {
    match mistake.severity {
        Severity::Error => Diagnostic { silenced: true, ..mistake },
        _ => doubt(mistake.span, format!("Terraform may refuse this: {}", mistake.message)),
    }
}

/// Terraform 1.15.5 does not take the default of such a variable in a test's apply, which it does anywhere else.
fn unset_ephemeral(run: RunBlock, module: &Module, inputs: &[Input]) -> Option<Diagnostic> {
    let mut ephemeral = module.variables.iter().filter(|(_, variable)| variable.marks.contains(Marks::EPHEMERAL));
    let (name, _) = ephemeral.find(|(name, _)| run.applies() && inputs.iter().all(|input| input.name != **name))?;
    Some(doubt(header(run.block), format!("some releases of Terraform need a value for the ephemeral `var.{name}`")))
}

/// The instances that `plan_options` replaces. The error is about an option that tfsight does not follow.
fn replaced_by(run: RunBlock) -> Result<Vec<Address>, Box<Diagnostic>> {
    let Some(options) = run.plan_options() else { return Ok(Vec::new()) };
    let listed = |name: &str| options.attribute(name).into_iter().flat_map(|list| list_items(&list.value));
    if let Some(target) = listed("target").next() {
        return Err(doubt(target.span, "tfsight does not work out a plan with targets").into());
    }
    if keyword(options, "mode").is_some_and(|mode| mode != "normal") {
        return Err(doubt(options.span.before(), "tfsight does not work out a plan that only refreshes").into());
    }
    Ok(listed("replace").filter_map(|entry| Address::constant(&entry)).collect())
}

/// An object whose address the run no longer has may be moved, or may refuse to be destroyed.
fn unfollowed_changes(run: &Run, prior: &State) -> Option<Diagnostic> {
    let now: BTreeSet<&Address> = run.resources.iter().map(|resource| &resource.address).collect();
    let gone = prior.keys().filter(|address| !now.contains(address)).min()?;
    let modules = || run.modules.iter().map(|about| &about.module);
    let moved = modules().find_map(|module| module.blocks_named("moved").next());
    let protected = modules().flat_map(|module| module.managed_resources()).find(|it| it.lifecycle.prevent_destroy);
    let block = moved.or(protected.map(|resource| &resource.block))?;
    Some(doubt(header(block), format!("what becomes of `{gone}`, which an earlier run made, is not worked out")))
}
