//! The files and folders that answers rest on, for whoever watches the disk.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::changes::Dependency;
use super::{Snapshot, file_id, path_of};

/// The files that keep others out of the walk of a folder, in that folder or in any above it.
const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".git/info/exclude"];

pub fn is_ignore_file(path: &Path) -> bool {
    IGNORE_FILES.iter().any(|name| path.ends_with(name))
}

/// How much at a path is of interest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    File,
    /// What is directly in a folder.
    Entries,
    /// A folder and all under it.
    Tree,
}

/// When a file or a folder was last written to; absent if it is missing.
#[derive(PartialEq)]
pub(super) struct Stamp(Option<SystemTime>);

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        Stamp(path.metadata().and_then(|found| found.modified()).ok())
    }
}

impl Snapshot {
    /// All whose change on disk may change an answer, wherever it lies. Not all of it exists.
    pub fn watched_paths(&self) -> Vec<(PathBuf, Extent)> {
        let mut watched = Vec::new();
        for folder in self.folders.iter() {
            watched.push((folder.clone(), Extent::Tree));
            for above in folder.ancestors() {
                watched.extend(IGNORE_FILES.map(|name| (above.join(name), Extent::File)));
            }
        }
        watched.extend(self.signalling_folders().into_iter().map(|folder| (folder, Extent::Entries)));
        watched.extend(self.shared.changes.read.iter().map(|entry| match *entry.key() {
            Dependency::File(id) => (path_of(id).to_path_buf(), Extent::File),
            Dependency::Listing(id) | Dependency::Module(id) => (path_of(id).to_path_buf(), Extent::Entries),
        }));
        watched
    }

    /// True if a file or a listing is no longer as it was when it was first read.
    pub fn changed_since_read(&self, path: &Path) -> bool {
        let id = file_id(path);
        let differs = |dependency| self.shared.changes.read.get(dependency).is_some_and(|old| *old != Stamp::of(path));
        [Dependency::File(id), Dependency::Listing(id)].iter().any(differs)
    }
}
