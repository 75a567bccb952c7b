//! The settings that come from outside the workspace.

use smol_str::SmolStr;

use std::path::PathBuf;
use std::sync::Arc;

use super::EnvVars;
use crate::config::Dialect;
use crate::fetch::Cache;
use crate::schema::ProviderSchema;

/// What the command line or the editor's settings add to `tfsight.hcl`.
#[derive(Clone, Default)]
pub struct Options {
    /// These are in order of precedence, the strongest last.
    pub inputs: Vec<GivenInput>,
    pub schemas: Vec<Arc<ProviderSchema>>,
    pub dialect: Option<Dialect>,
    /// The environment that previews and values are for.
    pub environment: Option<SmolStr>,
    /// The other environments are not checked either.
    pub checks_one_environment: bool,
    /// Outside a repository, other roots are looked for under this folder.
    pub working_directory: Option<PathBuf>,
    /// `terraform.workspace`.
    pub workspace: Option<SmolStr>,
    pub env_vars: EnvVars,
    /// The editor lets tfsight run the providers under the workspace's folders.
    pub trusted: bool,
    /// A refactor is being tried, so `init` may have installed a module for another call than the one that has it now.
    pub finds_moved_calls: bool,
    /// Where `tfsight fetch` keeps what it downloads.
    pub cache: Option<Cache>,
}

impl Options {
    pub fn var_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().filter_map(|input| match input {
            GivenInput::File(path) => Some(path),
            GivenInput::Value(..) => None,
        })
    }

    pub fn chooses_var_file(&self) -> bool {
        self.var_files().next().is_some()
    }

    pub fn of_this_process() -> Options {
        Options { env_vars: EnvVars::of_this_process(), cache: Cache::of_this_user(), ..Options::default() }
    }
}

#[derive(Clone, Debug)]
pub enum GivenInput {
    /// `--var NAME=VALUE`.
    Value(SmolStr, String),
    /// A tfvars file. A relative path is an editor's choice, and is looked for in each root.
    File(PathBuf),
}
