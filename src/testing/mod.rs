//! Test files, run as `terraform test` would run them. Each run is a root, and its mocks and overrides stand
//! above the model of the provider.
//!
//! Start with [`run_file`]. `run.rs` has the steps of one run, and `planner.rs` the values that resources get.

mod assertions;
mod computed;
mod dependencies;
mod file;
mod first_test;
mod mocks;
mod planner;
mod run;
mod stops;
mod update;
mod variables;

use std::sync::Arc;

pub use computed::fill;
use computed::{Draw, RandomStrings};
pub use file::{RunBlock, TestFile};
pub use first_test::first_test;
use run::Session;
use smol_str::SmolStr;

use crate::analysis::{Input, Loader, Probed, Run};
use crate::config::{Module, SourceFile};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::Span;

/// Each is an evaluation of its own.
const MAX_RUNS: usize = 500;

/// What a test needs from outside.
pub trait Host {
    fn loader(&self) -> &dyn Loader;

    /// What the environment, tfvars files and the command line offer to a module. The last for a name wins.
    fn inputs(&self, module: &Module) -> Vec<Input>;

    /// The files that a `mock_provider` names with `source`. Gives `None` if there is no such file or folder.
    fn mock_files(&self, source: &str) -> Option<Vec<Arc<SourceFile>>>;

    /// What the providers' validators refuse in a run, or may refuse if it is only a hint.
    fn refusals(&self, run: &Run) -> Vec<Diagnostic>;

    /// What `terraform validate` finds in a module's own files and its test files, or may find if it is only a warning.
    fn mistakes(&self, module: &Module) -> Arc<[Diagnostic]>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Pass,
    Fail,
    Undecided,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Status::Pass => "pass",
            Status::Fail => "fail",
            Status::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunReport {
    pub name: SmolStr,
    pub header: Span,
    pub status: Status,
    /// Why it fails or is undecided. Those that an editor need not underline are silenced.
    pub messages: Vec<Diagnostic>,
}

/// Gives the verdict of each run of a test file of `module`.
pub fn run_file(module: &Arc<Module>, file: &TestFile, host: &dyn Host) -> Vec<RunReport> {
    let random = RandomStrings::new(Draw::First);
    let reports = Session::new(module, file, host, &random).run_all();
    if !random.were_drawn() {
        return reports;
    }
    // Mocks make up random strings, and a verdict counts only if quite different ones give it too.
    let others = Session::new(module, file, host, &RandomStrings::new(Draw::Mirrored)).run_all();
    let confirmed = |(report, other): (RunReport, RunReport)| {
        if report.status == other.status {
            return report;
        }
        let doubt = doubt(report.header, "the verdict depends on the random strings that mocks make up");
        let messages = vec![doubt.help("give those attributes values, with `mock_resource` or `override_resource`")];
        RunReport { status: Status::Undecided, messages, ..report }
    };
    reports.into_iter().zip(others).map(confirmed).collect()
}

/// The values that the text at `span` of a test file has in the first run that evaluates it.
pub fn probe(module: &Arc<Module>, file: &TestFile, host: &dyn Host, span: Span) -> Vec<Probed> {
    Session::new(module, file, host, &RandomStrings::new(Draw::First)).probe(span)
}

/// A reason why a run is undecided.
fn doubt(span: Span, reason: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Severity::Info, span, reason)
}

fn is_doubt(message: &Diagnostic) -> bool {
    message.severity > Severity::Warning
}
