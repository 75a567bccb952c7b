//! The scope of a test file, in which `var` has its variables and `run` the outputs of earlier runs.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::file::{RunBlock, TestFile};
use super::{Host, doubt};
use crate::analysis::{Input, Probed, Request, RunKind, analyse_and_inspect, given_value};
use crate::config::{Module, header};
use crate::diagnostic::Diagnostic;
use crate::eval::{Basis, Binding, EvalError, EvalErrorKind, free_references};
use crate::model::values::settled;
use crate::syntax::{Expr, Reference, Span};
use crate::value::{Entry, Term, Value};

/// A chain of variables that refer to each other is followed by recursion.
const MAX_CHAIN: usize = 64;

type Evaluated = Result<Value, Box<Diagnostic>>;

pub(super) struct FileScope<'a> {
    file: &'a TestFile,
    host: &'a dyn Host,
    /// It declares nothing, and is there for functions that read files.
    empty_module: Arc<Module>,
    given: Vec<Input>,
    /// The outputs of each run so far.
    pub runs: Vec<Entry>,
    known: RefCell<FxHashMap<SmolStr, Value>>,
    evaluating: RefCell<Vec<SmolStr>>,
    pub probe: Option<Span>,
    pub probed: RefCell<Vec<Probed>>,
}

pub(super) fn binding(name: &str, entries: Vec<Entry>) -> Binding {
    Binding { name: name.into(), value: Value::object(entries), basis: Basis::empty() }
}

/// The variables that an expression names, each with the reference.
fn variables_named(expr: &Expr) -> impl Iterator<Item = (&SmolStr, &Reference)> {
    let references = free_references(expr).into_iter().filter(|reference| reference.root.text == "var");
    references.filter_map(|reference| Some((&reference.steps.first()?.attribute_name()?.text, reference)))
}

/// An error is a doubt if it may be tfsight's own.
pub(super) fn message_for(error: &EvalError) -> Diagnostic {
    let is_unsure = error.basis.intersects(Basis::DOUBTFUL_SCHEMA | Basis::LOOSE_TYPE | Basis::PLACEHOLDER);
    match &error.kind {
        EvalErrorKind::PastLimit(limit) => doubt(error.span, format!("not evaluated: {limit}")),
        kind if is_unsure => doubt(error.span, format!("this may fail: {kind}")),
        kind => Diagnostic::error(error.span, kind.to_string()),
    }
}

impl<'a> FileScope<'a> {
    pub fn new(tested: &Module, file: &'a TestFile, host: &'a dyn Host) -> FileScope<'a> {
        FileScope {
            file,
            host,
            empty_module: Arc::new(Module::new(tested.dir.clone(), tested.origin, Vec::new())),
            given: host.inputs(if file.declared.variables.is_empty() { tested } else { &file.declared }),
            runs: Vec::new(),
            known: RefCell::default(),
            evaluating: RefCell::default(),
            probe: None,
            probed: RefCell::default(),
        }
    }

    /// Values for the module's variables, and for those that only the run's assertions read.
    pub fn inputs(&self, run: RunBlock, module: &Module) -> Result<Vec<Input>, Box<Diagnostic>> {
        let mut inputs = Vec::new();
        for own in run.variables() {
            inputs.push(Input { name: own.name.text.clone(), value: self.evaluate(&own.value)?.or_at(own.value.span) });
        }
        let given = self.host.inputs(module);
        let asserted = run.assertions().flat_map(|assertion| &assertion.body.attributes);
        let asserted = asserted.flat_map(|argument| variables_named(&argument.value)).map(|(name, _)| name);
        for name in module.variables.keys().chain(asserted) {
            if inputs.iter().all(|input| input.name != *name)
                && let Some(value) = self.variable(name, &given)?
            {
                inputs.push(Input { name: name.clone(), value });
            }
        }
        let is_set = |name: &SmolStr| inputs.iter().any(|input| input.name == *name);
        match module.variables.iter().find(|(name, variable)| variable.is_required() && !is_set(name)) {
            Some((name, _)) => Err(unset(name, header(run.block))),
            None => Ok(inputs),
        }
    }

    /// What the expressions need of `var` and `run`.
    pub fn bindings<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Binding>, Box<Diagnostic>> {
        let mut variables = Vec::new();
        for (name, reference) in exprs.into_iter().flat_map(variables_named) {
            let place = reference.span_through(1);
            variables
                .push(Entry::new(name.clone(), self.variable(name, &self.given)?.ok_or_else(|| unset(name, place))?));
        }
        Ok(vec![binding("var", variables), binding("run", self.runs.clone())])
    }

    pub fn evaluate(&self, expr: &Expr) -> Evaluated {
        let references = free_references(expr);
        if let Some(other) = references.iter().find(|it| !matches!(it.root.text.as_str(), "var" | "run")) {
            return Err(Diagnostic::error(other.root.span, "only `var` and `run` can be referred to here").into());
        }
        let bindings = self.bindings([expr])?;
        let request = Request { on_this_machine: true, ..Request::new(self.empty_module.clone(), RunKind::Root) };
        let (run, result) =
            analyse_and_inspect(&request, self.host.loader(), |module| module.evaluate(expr, &bindings, self.probe));
        self.probed.borrow_mut().extend(run.probed);
        if let Some(error) = result.errors.first() {
            return Err(message_for(error).into());
        }
        if result.value.find_unknown(|unknown| unknown.is_after_apply() && !unknown.is_impure()).is_some() {
            let message = "this is known only after apply, and the run that it comes from only plans";
            return Err(Diagnostic::error(expr.span, message).into());
        }
        // Here `timestamp()` and the like are called at once.
        Ok(settled(&result.value, Term::of(expr.span)))
    }

    /// The file's own value for a variable, or else the one that is given from outside.
    fn variable(&self, name: &SmolStr, given: &[Input]) -> Result<Option<Value>, Box<Diagnostic>> {
        let from_outside = |given: &[Input]| given_value(given, name).cloned();
        if let Some(declared) = self.file.declared.variables.get(name) {
            let place = header(&declared.block);
            let value = from_outside(&self.given).or(declared.default.clone()).ok_or_else(|| unset(name, place))?;
            let misfit = |error| Diagnostic::error(place, format!("the value does not fit `var.{name}`: {error}"));
            return Ok(Some(value.marked(declared.marks).conform(&declared.ty).map_err(misfit)?));
        }
        let is_being_evaluated = self.evaluating.borrow().contains(name);
        let Some(own) = self.file.variables().find(|own| own.name.text == *name && !is_being_evaluated) else {
            return Ok(from_outside(given));
        };
        if let Some(value) = self.known.borrow().get(name) {
            return Ok(Some(value.clone()));
        }
        if self.evaluating.borrow().len() >= MAX_CHAIN {
            return Err(doubt(own.span, format!("a chain of variables may be {MAX_CHAIN} long at most")).into());
        }
        self.evaluating.borrow_mut().push(name.clone());
        let evaluated = self.evaluate(&own.value);
        self.evaluating.borrow_mut().pop();
        let value = evaluated?.or_at(own.value.span);
        self.known.borrow_mut().insert(name.clone(), value.clone());
        Ok(Some(value))
    }
}

/// An editor does not underline this, as whoever runs the tests may well give the value.
fn unset(name: &str, place: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(place, format!("`var.{name}` has no value"));
    Box::new(Diagnostic { silenced: true, ..error.help("set it in a `variables` block, or with `--var`") })
}
