//! Where files come from when no document is open for them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::read_printout_file;
use crate::eval::functions::FileError;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DiskEntry {
    pub path: PathBuf,
    /// For a link, this says whether it leads to a folder.
    pub is_folder: bool,
    pub is_link: bool,
}

/// What is at a path, after following links.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Metadata {
    pub is_file: bool,
    pub is_folder: bool,
    pub modified: Option<SystemTime>,
}

/// All that a workspace reads comes through this, so that it can run on a git revision or be confined.
pub trait Disk: Send + Sync {
    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError>;

    /// Reads a state or a schema, which may be far larger than other files. It does not ask [`Disk::allows`],
    /// because the command line may name any file.
    fn read_printout(&self, path: &Path) -> anyhow::Result<String>;

    /// Gives the default for a path that is missing.
    fn metadata(&self, path: &Path) -> Metadata;

    /// The path without any links, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// Gives false for a file or a folder that is off limits. Reading it gives [`FileError::NotKnownHere`].
    fn allows(&self, _path: &Path) -> bool {
        true
    }

    /// Tells the disk that a `tfsight.hcl` names `path`, which may be reason enough to allow it.
    fn allow_named_by(&self, _settings_file: &Path, _path: &Path) {}

    /// Tells the disk that a call leads to this release in the cache, which is then as good as installed.
    fn allow_fetched(&self, _release: &Path) {}

    /// Gives nothing for a folder that is missing.
    fn entries(&self, folder: &Path) -> Vec<DiskEntry>;

    /// Where `path` leads, if it is a link.
    fn link_target(&self, path: &Path) -> Option<PathBuf>;

    /// The files that may be HCL in and under `folder`, but for hidden ones and those that git ignores.
    fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        let visible = self
            .entries(folder)
            .into_iter()
            .filter(|entry| !(is_hidden(&entry.path) || entry.is_folder && entry.is_link));
        visible.flat_map(|entry| if entry.is_folder { self.walk(&entry.path) } else { vec![entry.path] }).collect()
    }
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
}

pub fn too_large() -> FileError {
    FileError::PastLimit(format!("a file may have {} MiB at most", MAX_FILE_BYTES >> 20))
}

pub struct RealDisk;

impl Disk for RealDisk {
    fn read_printout(&self, path: &Path) -> anyhow::Result<String> {
        read_printout_file(path)
    }

    fn metadata(&self, path: &Path) -> Metadata {
        let Ok(found) = fs::metadata(path) else { return Metadata::default() };
        Metadata { is_file: found.is_file(), is_folder: found.is_dir(), modified: found.modified().ok() }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(path).ok()
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        let failure = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => FileError::Missing,
            _ => FileError::Unreadable(error.to_string()),
        };
        let metadata = fs::metadata(path).map_err(failure)?;
        if metadata.is_dir() {
            return Err(FileError::Unreadable("it is a folder, not a file".into()));
        } else if !metadata.is_file() {
            return Err(FileError::PastLimit("only regular files are read, not devices or pipes".into()));
        } else if metadata.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        fs::read(path).map_err(failure)
    }

    fn entries(&self, folder: &Path) -> Vec<DiskEntry> {
        let describe = |entry: fs::DirEntry| {
            let path = entry.path();
            let kind = entry.file_type().ok()?;
            Some(DiskEntry {
                is_folder: kind.is_dir() || kind.is_symlink() && path.is_dir(),
                is_link: kind.is_symlink(),
                path,
            })
        };
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect()
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        path.is_symlink().then(|| dunce::canonicalize(path).ok())?
    }

    fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = ignore::WalkBuilder::new(folder)
            .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()))
            .build()
            .flatten();
        entries
            .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
            .map(ignore::DirEntry::into_path)
            .collect()
    }
}
