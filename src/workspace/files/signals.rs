//! Changes that no run reads but that call for another look: a commit, `tfsight trust`, `init`.

use std::path::{Path, PathBuf};

use super::normalize;
use crate::workspace::Snapshot;
use crate::workspace::project::{DEFAULT_DATA_DIR, trust_file};

pub fn is_signal(path: &Path) -> bool {
    let is_under = |folder: &str| path.components().any(|part| part.as_os_str() == folder);
    let is_trust = || trust_file().is_ok_and(|list| list.ancestors().take(2).any(|own| own == path));
    is_under(".git") && path.ends_with("HEAD") || is_under(DEFAULT_DATA_DIR) || is_trust()
}

impl Snapshot {
    /// The folders that signals may come from, besides the workspace's own. They need not exist.
    pub fn signalling_folders(&self) -> Vec<PathBuf> {
        let repositories = self.open_documents().filter_map(|path| gix::discover::upwards(path.parent()?).ok());
        let of_git = repositories.map(|(found, _)| found.into_repository_and_work_tree_directories().0);
        // The list's own folder is made by the first `tfsight trust`, so its parent is watched too.
        let of_trust = trust_file()
            .into_iter()
            .flat_map(|list| list.ancestors().skip(1).take(2).map(Path::to_owned).collect::<Vec<_>>());
        of_git.flat_map(|git| [git.join("logs"), git]).chain(of_trust).map(|folder| normalize(&folder)).collect()
    }
}
