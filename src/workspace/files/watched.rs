//! The files and folders that answers rest on, for whoever watches the disk.

use rustc_hash::FxHashSet;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::{file_id, is_known, known_under, path_of};
use crate::workspace::Snapshot;
use crate::workspace::queries::Dependency;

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

impl Snapshot {
    /// The files and folders in `folder` that may have been read, and were written to at `time` or later.
    pub fn modified_since(&self, folder: &Path, time: SystemTime) -> Vec<PathBuf> {
        let is_ours = self.folders.iter().any(|ours| ours == folder);
        let walked = if is_ours { self.shared.disk.walk(folder) } else { Vec::new() };
        let known: Vec<_> = known_under(folder).into_iter().map(path_of).collect();
        let holders =
            walked.iter().flat_map(|file| file.ancestors().skip(1).take_while(|above| above.starts_with(folder)));
        let candidates: FxHashSet<&Path> = holders.chain(known.iter().map(Arc::as_ref)).collect();
        let is_recent = |path: &&Path| self.shared.disk.metadata(path).modified.is_some_and(|at| at >= time);
        candidates.into_iter().filter(is_recent).map(Path::to_owned).collect()
    }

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
        watched.extend(self.options.cache.iter().map(|cache| (cache.index_file(), Extent::File)));
        for entry in &self.shared.changes.read {
            match *entry.key() {
                Dependency::File(id) => watched.push((path_of(id).to_path_buf(), Extent::File)),
                Dependency::Listing(id) | Dependency::Module(id) => {
                    watched.push((path_of(id).to_path_buf(), Extent::Entries))
                }
                Dependency::Anything => {}
            }
        }
        watched
    }

    /// The files that any answer has asked for, whether or not they exist.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let files = self.shared.changes.read.iter().filter_map(|entry| match *entry.key() {
            Dependency::File(id) => Some(path_of(id).to_path_buf()),
            _ => None,
        });
        files.collect()
    }

    pub fn has_read(&self, file: &Path) -> bool {
        is_known(file) && self.shared.changes.read.contains_key(&Dependency::File(file_id(file)))
    }

    /// True if a file or a listing is no longer as it was when it was first read.
    pub fn changed_since_read(&self, path: &Path) -> bool {
        let id = file_id(path);
        let differs = |dependency| {
            self.shared.changes.read.get(dependency).is_some_and(|old| *old != self.shared.disk.metadata(path).modified)
        };
        [Dependency::File(id), Dependency::Listing(id)].iter().any(differs)
    }
}
