//! The list of a workspace's roots.

use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use crate::workspace::Snapshot;
use crate::workspace::project::Root;

#[derive(Clone)]
pub struct RootSummary {
    pub root: Root,
    /// Every tfvars file that applies, the strongest last.
    pub var_files: Vec<PathBuf>,
    pub workspace: SmolStr,
    pub is_unit: bool,
}

impl Snapshot {
    /// The roots in and under `folders`. With a chosen environment, a module that has others is left out.
    pub fn roots_under(&self, folders: &[PathBuf]) -> Vec<RootSummary> {
        let dirs = self.modules_under(folders).into_iter().filter(|dir| self.setup(dir).is_root());
        dirs.flat_map(|dir| self.roots_in(&dir)).collect()
    }

    pub fn roots_in(&self, dir: &Path) -> Vec<RootSummary> {
        let reader = self.reader();
        let mut environments = reader.real_environments(dir);
        let chosen = &self.options.environment;
        environments.retain(|environment| chosen.is_none() || environment.name == *chosen);
        let summary = |environment| {
            let (request, files) = reader.request_given(dir, &environment, &self.options);
            RootSummary {
                var_files: files.iter().map(|file| file.source.path.clone()).collect(),
                workspace: request.workspace.and_then(|name| name.as_text().cloned()).unwrap_or("default".into()),
                is_unit: reader.unit(dir).is_some(),
                root: Root { dir: dir.to_owned(), environment },
            }
        };
        environments.into_iter().map(summary).collect()
    }
}
