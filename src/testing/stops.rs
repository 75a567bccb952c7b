//! What stops a plan or an apply, held against a run's `expect_failures`.

use super::dependencies::{Dependencies, declaration_at};
use super::file::RunBlock;
use super::variables::message_for;
use super::{Host, doubt};
use crate::address::{Address, Name};
use crate::analysis::{Condition, ModuleInstanceId, Overrides, Run, RunError, RunErrorKind};
use crate::config::header;
use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::Basis;
use crate::model::Existence;
use crate::syntax::{Expr, ExprKind, Span};
use crate::value::{Marks, Value};

/// An error or a doubt, which counts only if Terraform gets to `place`.
pub(super) struct Problem {
    pub module_instance: ModuleInstanceId,
    pub place: Span,
    pub message: Diagnostic,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    /// The plan of a run that only plans.
    Plan,
    /// Nothing may fail here, expected or not, and `check` blocks do not count yet.
    PlanToApply,
    Apply,
}

pub(super) struct Stops<'a> {
    /// Errors, and doubts about whether there are any.
    pub messages: Vec<Diagnostic>,
    /// The entries of `expect_failures` that did not fail.
    pub missing: Vec<Diagnostic>,
    pub dependencies: Dependencies<'a>,
}

impl<'a> Stops<'a> {
    /// `problems` are those that the planner has found.
    pub fn of(
        run: &'a Run,
        block: RunBlock,
        phase: Phase,
        mut problems: Vec<Problem>,
        (host, overrides): (&dyn Host, &dyn Overrides),
    ) -> Stops<'a> {
        let expected: Vec<(String, Span)> = block.expected_failures().map(|it| (owner_named(&it), it.span)).collect();
        let is_expected = |condition: &Condition| expected.iter().any(|(name, _)| owns(name, condition));
        let counts = |condition: &&Condition| {
            condition.existence == Existence::Certain && (phase != Phase::PlanToApply || !condition.is_a_check())
        };
        let (mut failed, mut open): (Vec<&Condition>, Vec<&Condition>) =
            run.conditions.iter().filter(counts).partition(|condition| has_failed(condition, phase));
        open.retain(|condition| condition.holds.is_none() && (!condition.is_deferred || phase == Phase::Apply));

        let stopping = failed.iter().filter(|condition| is_expected(condition) && !condition.is_a_check());
        let owners = stopping.filter_map(|condition| declaration_at(run.module(), condition.block.span));
        let dependencies = Dependencies { run, failed: owners.collect() };
        failed.retain(|condition| !dependencies.is_left_out(condition.module_instance, condition.block.span));

        problems.extend(run.errors.iter().filter_map(|error| problem_of(error, run, overrides)));
        problems.extend(open_expansions(run).chain(unmarked_outputs(run)).chain(refusals(run, host)));
        problems.extend(open.iter().map(|condition| {
            let reason = format!("whether this condition of `{}` holds is not known here", condition.owner);
            problem_at(condition, doubt(condition.place(), reason))
        }));
        problems.retain(|problem| !dependencies.is_left_out(problem.module_instance, problem.place));
        let mut messages: Vec<_> =
            problems.into_iter().filter_map(|it| after_preconditions(it, run, &failed)).collect();
        for condition in &failed {
            if !is_expected(condition) {
                messages.push(failure_of(condition));
            } else if condition.block.kind.text == "validation" && condition.message.marks.contains(Marks::SENSITIVE) {
                let message = "Terraform refuses a validation's message that holds a sensitive value, expected or not";
                messages.push(Diagnostic::error(condition.place(), message));
            } else if phase == Phase::PlanToApply {
                messages.push(failure_of(condition).help("this stops the plan, so the run needs `command = plan`"));
            }
        }

        if phase == Phase::PlanToApply {
            return Stops { messages, missing: Vec::new(), dependencies };
        }
        let mut missing = Vec::new();
        for (name, span) in &expected {
            let may_fail = run.conditions.iter().any(|it| owns(name, it) && it.existence != Existence::Certain)
                || open.iter().any(|condition| owns(name, condition));
            if !may_fail && !failed.iter().any(|condition| owns(name, condition)) {
                missing.push(Diagnostic::error(*span, format!("`{name}` is expected to fail, but it does not")));
            }
        }
        Stops { messages, missing, dependencies }
    }
}

/// An entry of `expect_failures`, in the form of a condition's owner.
fn owner_named(entry: &Expr) -> String {
    match &entry.kind {
        ExprKind::Reference(reference)
            if matches!(reference.root.text.as_str(), "var" | "output" | "check")
                && let Some(name) = reference.steps.first().and_then(|step| step.attribute_name()) =>
        {
            format!("{}.{}", reference.root.text, name.text)
        }
        _ => Address::constant(entry).map(|address| address.to_string()).unwrap_or_default(),
    }
}

/// A resource stands for all its instances.
fn owns(name: &str, condition: &Condition) -> bool {
    let rest = condition.owner.strip_prefix(name);
    condition.module_instance.is_outermost() && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}

/// Of a `check` that a plan cannot decide Terraform warns, and a test takes any warning of one for a failure.
fn has_failed(condition: &Condition, phase: Phase) -> bool {
    condition.holds == Some(false) || condition.is_deferred && condition.is_a_check() && phase == Phase::Plan
}

fn problem_at(condition: &Condition, message: Diagnostic) -> Problem {
    Problem { module_instance: condition.module_instance, place: condition.block.span, message }
}

fn failure_of(condition: &Condition) -> Diagnostic {
    let owner = &condition.owner;
    let message = match shown_text(&condition.message) {
        _ if condition.is_deferred => format!("`{owner}` can be decided only at apply, which fails a test's plan"),
        Some(text) => format!("a condition of `{owner}` fails: {text}"),
        None => format!("a condition of `{owner}` fails"),
    };
    Diagnostic::error(condition.place(), message)
}

/// The text of an `error_message`, unless it is sensitive.
pub(super) fn shown_text(message: &Value) -> Option<&str> {
    message.as_str().filter(|_| !message.is_secret()).map(str::trim)
}

fn problem_of(error: &RunError, run: &Run, overrides: &dyn Overrides) -> Option<Problem> {
    let caller = &run[error.module_instance];
    let is_unsure = error.basis.intersects(Basis::DOUBTFUL_SCHEMA | Basis::LOOSE_TYPE) || !error.stops_terraform();
    let in_a_provider = caller.module.providers.iter().any(|provider| provider.block.span.contains(error.span));
    let message = match &error.kind {
        RunErrorKind::Unresolved { why, .. } if !why.is_mistake() => {
            let call = declaration_at(&caller.module, error.span)?;
            if overrides.outputs_of(&caller.address.child(&call)).is_some() {
                return None;
            }
            doubt(error.span, why.with_remedy())
        }
        RunErrorKind::PastLimit(_) => doubt(error.span, error.kind.to_string()),
        // A test may well configure the provider itself.
        kind if is_unsure || in_a_provider => doubt(error.span, format!("this may fail: {kind}")),
        RunErrorKind::Expression(error) => message_for(error),
        kind => Diagnostic::error(error.span, kind.to_string()),
    };
    let place = match &error.kind {
        RunErrorKind::Expression(inner) => inner.rendered_by.unwrap_or(error.span),
        _ => error.span,
    };
    Some(Problem { module_instance: error.module_instance, place, message })
}

fn open_expansions(run: &Run) -> impl Iterator<Item = Problem> {
    run.expansions.iter().filter(|expansion| expansion.count.is_err()).filter_map(|expansion| {
        let place = run[expansion.module_instance].module.declaration(&expansion.name)?;
        let message = doubt(place, format!("how many instances `{}` has is not known here", expansion.name));
        Some(Problem { module_instance: expansion.module_instance, place, message })
    })
}

fn unmarked_outputs(run: &Run) -> impl Iterator<Item = Problem> {
    run.outputs.iter().filter_map(|named| {
        let output = &run.module().outputs[&named.name];
        if !output.marks.is_empty() {
            return None;
        }
        let secret = named.value.find(&|part| part.marks.contains(Marks::SENSITIVE))?;
        let place = header(&output.block);
        let message = match secret.marks_are_certain() {
            true => Diagnostic::error(place, "this output holds a sensitive value, and is not marked as sensitive"),
            false => doubt(place, "this output may hold a sensitive value, and is not marked as sensitive"),
        };
        Some(Problem { module_instance: named.module_instance, place, message })
    })
}

fn refusals(run: &Run, host: &dyn Host) -> impl Iterator<Item = Problem> {
    host.refusals(run).into_iter().map(|found| {
        let place = found.cause.unwrap_or(found.span);
        let owner = run.module_ids().find(|id| run[*id].module.file(place.file).is_some());
        let message = match found.severity <= Severity::Warning {
            true => Diagnostic::error(place, format!("the provider refuses this, mocked or not: {}", found.message)),
            false => doubt(place, format!("the provider may refuse this: {}", found.message)),
        };
        let message = Diagnostic { notes: found.notes, hides_source: found.hides_source, ..message };
        Problem { module_instance: owner.unwrap_or(ModuleInstanceId::OUTERMOST), place, message }
    })
}

/// Terraform does not evaluate the rest of an output or an instance whose precondition has failed.
fn after_preconditions(problem: Problem, run: &Run, failed: &[&Condition]) -> Option<Diagnostic> {
    let module = &run[problem.module_instance].module;
    let Some(owner) = declaration_at(module, problem.place) else { return Some(problem.message) };
    let Some(block) = module.block_of(&owner) else { return Some(problem.message) };
    let is_own_precondition = |condition: &Condition| {
        condition.module_instance == problem.module_instance
            && condition.block.kind.text == "precondition"
            && block.span.contains(condition.block.span)
    };
    let is_in_one = run.conditions.iter().any(|it| is_own_precondition(it) && it.block.span.contains(problem.place));
    if is_in_one || !failed.iter().any(|condition| is_own_precondition(condition)) {
        return Some(problem.message);
    }
    let mut instances = run.resources.iter().filter(|resource| {
        resource.module_instance == problem.module_instance && owner == Name::Resource(resource.name.clone())
    });
    let all_have_failed = instances.all(|resource| failed.iter().any(|condition| condition.owner == resource.label));
    (!all_have_failed).then(|| doubt(problem.place, format!("this may fail: {}", problem.message.message)))
}
