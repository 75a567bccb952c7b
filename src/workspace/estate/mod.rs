//! What ties a repository's roots together: their environments, Terragrunt's units, and the states that they read.
//!
//! Start with `environments.rs`, `units.rs` or `states.rs`. None of them needs the module graph, so each also
//! works for one root alone, and on a git revision.

mod atlantis;
mod declared;
mod environments;
mod finding_units;
mod layouts;
mod other_roots;
mod roots;
mod stacks;
mod states;
#[cfg(test)]
mod tests;
mod unit_inputs;
mod units;
mod workspaces;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::declared::DeclaredEnvironment;
pub use self::environments::Environments;
pub use self::roots::RootSummary;
pub use self::states::StateIndex;
pub use self::unit_inputs::{as_environment, inputs_of_unit, unknown_arguments_of_unit};
pub use self::units::remote_request;
use super::project::Root;
use super::queries::{Dependency, Memo, Reader};
use super::{ModuleSetup, file_id, repository_of};
use crate::analysis::AppliedRoot;
use crate::config::{FileKind, Module};
use crate::syntax::FileId;
use crate::terragrunt::{Stack, Unit};

#[derive(Default)]
pub struct EstateMemos {
    tops: Memo<FileId, Arc<Path>>,
    files: Memo<FileId, Arc<[PathBuf]>>,
    environments: Memo<FileId, Arc<Environments>>,
    var_files_below: Memo<FileId, Arc<[PathBuf]>>,
    projects: Memo<FileId, Arc<[Root]>>,
    stacks: Memo<FileId, Arc<Stack>>,
    /// The number says how many roots deep the unit is read from, if its dependencies' outputs are.
    units: Memo<(FileId, Option<usize>), Option<Arc<Unit>>>,
    unit_modules: Memo<FileId, Option<Arc<Module>>>,
    states: Memo<FileId, Arc<StateIndex>>,
    applied: Memo<(Root, usize), Option<Arc<AppliedRoot>>, Arc<ModuleSetup>>,
}

impl Reader<'_> {
    fn estate(&self) -> &EstateMemos {
        &self.snapshot.shared.estate
    }

    /// The folder that holds all the roots that one in `dir` may have to do with: its repository; or else the
    /// working directory or the workspace's folder that it is in.
    pub fn estate_top(&self, dir: &Path) -> Arc<Path> {
        self.memoized(&self.estate().tops, file_id(dir), |reader| {
            let folders = reader.snapshot.options.working_directory.iter().chain(reader.snapshot.folders.iter());
            let around = folders.filter(|folder| dir.starts_with(folder)).min().map_or(dir, PathBuf::as_path);
            repository_of(dir).unwrap_or(around.to_owned()).into()
        })
    }

    /// The HCL files under `top`, in sorted order.
    pub fn estate_files(&self, top: &Path) -> Arc<[PathBuf]> {
        self.memoized(&self.estate().files, file_id(top), |reader| {
            reader.depend_on(Dependency::Listing(file_id(top)));
            let open = reader.snapshot.open_documents().filter(|path| path.starts_with(top)).map(Path::to_owned);
            let mut files: Vec<PathBuf> = reader.snapshot.shared.disk.walk(top).into_iter().chain(open).collect();
            files.retain(|path| FileKind::of(path) != FileKind::Other);
            files.sort();
            files.dedup();
            files.into()
        })
    }

    fn has_file(&self, path: &Path) -> bool {
        path.parent().is_some_and(|dir| self.listing(dir).iter().any(|entry| entry.path == path && !entry.is_folder))
    }
}
