//! What a run reads from outside: modules, schemas and files.

use smol_str::SmolStr;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::AppliedRoot;
use crate::address::{ModuleSource, ProviderAddress};
use crate::config::{Backend, Module};
use crate::eval::ParsedTemplate;
use crate::eval::functions::{FileContent, FileError};
use crate::schema::SelectedSchema;
use crate::value::Term;

/// A digest of each file's content, and of each folder's listing to some depth.
pub type FilesRead = BTreeMap<(PathBuf, Option<usize>), Term>;

/// All that a run reads from outside. Each answer must stay the same throughout the run.
pub trait Loader {
    fn resolve(&self, caller: &Module, request: &ModuleRequest) -> Result<Arc<Module>, Unresolved>;

    /// Follows the last of `calls`, which is in `caller`, without a run. Its `source` has to be a constant.
    fn child_module(&self, caller: &Module, calls: &[SmolStr]) -> Option<Arc<Module>> {
        self.resolve(caller, &ModuleRequest::as_written(caller, calls)?).ok()
    }

    /// Where `init` would put the module that `calls` lead to, which is its `path.module`. The files of a fetched
    /// module can be read there.
    fn installed_path(&self, module: &Module, calls: &[SmolStr]) -> PathBuf;

    fn provider(&self, source: &ProviderAddress) -> Option<SelectedSchema>;

    /// The root that writes the state in this backend and workspace, if there is just one.
    fn root_writing(&self, backend: &Backend, workspace: &str) -> Option<Arc<AppliedRoot>>;

    /// Gives `None` if nothing tells.
    fn dialect(&self) -> Option<crate::config::Dialect>;

    fn read(&self, path: &Path) -> Result<FileContent, FileError>;

    fn list(&self, directory: &Path, depth: usize) -> Result<Vec<String>, FileError>;

    /// True if `read` has given this file.
    fn has_read(&self, path: &Path) -> bool;

    /// What `read` and `list` have given so far.
    fn files_read(&self) -> FilesRead;

    fn template(&self, file: &FileContent, text: &str) -> Arc<ParsedTemplate>;

    /// The run then ends as soon as it can, with nothing of use in it.
    fn is_cancelled(&self) -> bool;
}

/// What a module call asks for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ModuleRequest {
    pub source: ModuleSource,
    /// The source as it is written, with any credentials.
    pub written: SmolStr,
    /// The version constraint, if the call has one and it is known.
    pub version: Option<SmolStr>,
    /// The names of the calls from the module that is run, this call last.
    pub calls: Vec<SmolStr>,
}

impl ModuleRequest {
    /// Gives `None` if `written` is no valid source.
    pub fn new(written: &str, version: Option<SmolStr>, calls: Vec<SmolStr>) -> Option<ModuleRequest> {
        Some(ModuleRequest { source: ModuleSource::parse(written)?, written: written.into(), version, calls })
    }

    /// The request of the last of `calls`, which is in `caller`, if its `source` is a valid constant.
    pub fn as_written(caller: &Module, calls: &[SmolStr]) -> Option<ModuleRequest> {
        let call = caller.calls.get(calls.last()?)?;
        ModuleRequest::new(call.source.as_ref()?, call.version.clone(), calls.to_vec())
    }
}

/// Why a call leads to no module.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unresolved {
    NoSuchFolder,
    /// The source is neither a local path nor the address of a remote module.
    NoAddress,
    CallsItself,
    NotInstalled,
    /// What `init` installed has another source or version.
    Outdated,
    /// The package was fetched, and lacks the subdirectory.
    NotInPackage,
    /// It is in a git submodule.
    NotCheckedOut,
    /// Its folder is off limits.
    Outside,
}

impl Unresolved {
    /// The cause in words, with what to do about it.
    pub fn with_remedy(self) -> &'static str {
        match self {
            Unresolved::NotInstalled => "the module is not installed; `tfsight fetch` or `terraform get` gets it",
            Unresolved::Outdated => {
                "another source or version of the module is installed; `tfsight fetch` or `terraform get` gets this one"
            }
            Unresolved::NotInPackage => {
                "what was fetched has no such subdirectory; `tfsight fetch --refresh` looks again"
            }
            Unresolved::NotCheckedOut => {
                "the module is in a git submodule that is not checked out; `git submodule update --init` does that"
            }
            Unresolved::Outside => "the module is outside the repository; `--allow-read` lets tfsight read its folder",
            Unresolved::NoSuchFolder | Unresolved::NoAddress | Unresolved::CallsItself => "the module cannot be read",
        }
    }

    /// Gives false if the configuration may be right, and the module is just not on this machine.
    pub fn is_mistake(self) -> bool {
        matches!(self, Unresolved::NoSuchFolder | Unresolved::NoAddress | Unresolved::CallsItself)
    }
}
