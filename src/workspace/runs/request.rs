//! The request for a run of a module, with the inputs of one of its environments.

use std::path::Path;

use crate::analysis::{Request, RunKind};
use crate::rules::VarFile;
use crate::value::Value;
use crate::workspace::project::Environment;
use crate::workspace::queries::Reader;
use crate::workspace::{Options, Snapshot};

impl Reader<'_> {
    /// Gives a request and the tfvars files that its inputs come from. A module that is run alone has no inputs.
    pub fn request<'p>(&self, dir: &Path, kind: RunKind, environment: &Environment) -> (Request<'p>, Vec<VarFile>) {
        if kind.is_alone() {
            return (Request::new(self.module(dir), kind), Vec::new());
        }
        self.request_given(dir, environment, &self.snapshot.options)
    }

    /// The request for a root, with what `given` adds to the files' own inputs.
    pub fn request_given<'p>(
        &self,
        dir: &Path,
        environment: &Environment,
        given: &Options,
    ) -> (Request<'p>, Vec<VarFile>) {
        let inputs = self.inputs_given(dir, environment, given);
        let request = Request {
            inputs: inputs.values,
            given_data: self.given_data(dir, environment, given),
            workspace: self.workspace(dir, environment, given),
            ..Request::new(self.root_module(dir), RunKind::Root)
        };
        (request, inputs.files)
    }
}

impl Snapshot {
    /// A request with the module's inputs in the chosen environment, for the caller to adjust and run.
    pub fn request<'p>(&self, dir: &Path, kind: RunKind) -> Request<'p> {
        let reader = self.reader();
        let environment = if kind.is_alone() { Environment::default() } else { reader.chosen_environment(dir) };
        reader.request(dir, kind, &environment).0
    }

    /// As `terraform plan` would run in the folder, on this machine.
    pub fn plan_request<'p>(&self, dir: &Path) -> Request<'p> {
        let request = self.request(dir, RunKind::Root);
        Request {
            on_this_machine: true,
            workspace: request.workspace.clone().or(Some(Value::string("default"))),
            ..request
        }
    }

    /// The same files with another environment chosen, for its preview. It shares this snapshot's caches, as no
    /// kept answer for one environment is asked for in another.
    pub fn in_environment(&self, environment: &Environment) -> Snapshot {
        let options = Options { environment: environment.name.clone(), ..Options::clone(&self.options) };
        Snapshot { options: options.into(), ..self.clone() }
    }
}
