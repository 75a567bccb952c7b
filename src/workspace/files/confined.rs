//! A [`Disk`] that reads nothing outside the repository, for output that is posted where others read it.
//!
//! Whoever can open a pull request writes the configuration, and could otherwise print any file of
//! the machine that runs tfsight.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;

use super::disk::{DiskEntry, Metadata};
use super::{Disk, RealDisk};
use crate::config::FileKind;
use crate::eval::functions::FileError;
use crate::workspace::{Options, SETTINGS_FILE, Snapshot, Workspace};

struct ConfinedDisk {
    /// The folders that were asked about, as they were spelled.
    folders: Vec<PathBuf>,
    /// The real paths of the files and folders that may be read.
    allowed: RwLock<Vec<PathBuf>>,
    /// With no repository, there is no pull request either, so a call may lead anywhere.
    reads_any_module: bool,
}

/// The top of the working tree. The path as it is spelled comes first, as a link in it may be a stranger's.
pub fn repository_of(folder: &Path) -> Option<PathBuf> {
    let top = |folder: &Path| Some(folder.ancestors().find(|above| above.join(".git").exists())?.to_owned());
    top(folder).or_else(|| top(&real_path(folder)))
}

/// The path without links, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    let resolve = |existing: &Path| Some(dunce::canonicalize(existing).ok()?.join(path.strip_prefix(existing).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

impl ConfinedDisk {
    fn is_inside(&self, real: &Path) -> bool {
        let allowed = self.allowed.read();
        let mut ways = allowed.iter().filter_map(|top| real.strip_prefix(top).ok());
        // CI systems keep their access token in `.git/config`.
        ways.any(|way| way.iter().all(|name| !name.eq_ignore_ascii_case(".git")))
    }

    /// Such a file is the machine's own, and applies to all that is under its folder.
    fn is_settings_file_above(&self, path: &Path) -> bool {
        let is_above = |dir: &Path| self.folders.iter().any(|folder| folder.starts_with(dir)) && !self.allows(dir);
        path.ends_with(SETTINGS_FILE) && path.parent().is_some_and(is_above)
    }
}

impl Disk for ConfinedDisk {
    fn read_printout(&self, path: &Path) -> anyhow::Result<String> {
        RealDisk.read_printout(path)
    }

    fn metadata(&self, path: &Path) -> Metadata {
        RealDisk.metadata(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        RealDisk.real_path(path)
    }

    fn allows(&self, path: &Path) -> bool {
        let real = real_path(path);
        self.is_inside(&real)
            || self.is_settings_file_above(path)
            || self.reads_any_module && FileKind::of(&real) == FileKind::Configuration
    }

    fn allow_named_by(&self, settings_file: &Path, path: &Path) {
        if self.is_settings_file_above(settings_file) {
            self.allowed.write().push(real_path(path));
        }
    }

    fn allow_fetched(&self, release: &Path) {
        let real = real_path(release);
        if !self.is_inside(&real) {
            self.allowed.write().push(real);
        }
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        if self.allows(path) { RealDisk.read(path) } else { Err(FileError::NotKnownHere) }
    }

    fn entries(&self, folder: &Path) -> Vec<DiskEntry> {
        if self.reads_any_module || self.allows(folder) { RealDisk.entries(folder) } else { Vec::new() }
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        RealDisk.link_target(path)
    }

    fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        match self.allows(folder) {
            true => RealDisk.walk(folder),
            false if self.reads_any_module => {
                RealDisk.walk(folder).into_iter().filter(|path| self.allows(path)).collect()
            }
            false => Vec::new(),
        }
    }
}

impl Workspace {
    /// It reads only the repositories of `folders`; or, where there is none, the folders and the modules that they
    /// call. Besides, it reads what is in `allowed` and what `options` name.
    pub fn confined(folders: Vec<PathBuf>, options: Options, allowed: &[PathBuf]) -> Workspace {
        let repositories: Vec<Option<PathBuf>> = folders.iter().map(|folder| repository_of(folder)).collect();
        let tops: Vec<&PathBuf> = repositories
            .iter()
            .zip(&folders)
            .map(|(repository, folder)| repository.as_ref().unwrap_or(folder))
            .collect();
        let var_files = options.var_files().filter(|path| path.is_absolute()).cloned();
        let data_dirs = folders.iter().map(|folder| options.env_vars.data_dir(folder));
        let installed = data_dirs.flat_map(|dir| ["modules", "environment"].map(|name| dir.join(name)));
        // What is named inside a repository gets no leave of its own, as it may be a link to anywhere.
        let is_outside = |path: &PathBuf| repositories.iter().flatten().all(|top| !path.starts_with(top));
        let named: Vec<PathBuf> = var_files.chain(installed).filter(is_outside).collect();
        let disk = Arc::new(ConfinedDisk {
            allowed: RwLock::new(tops.into_iter().chain(allowed).chain(&named).map(|path| real_path(path)).collect()),
            reads_any_module: repositories.iter().all(Option::is_none),
            folders: folders.clone(),
        });
        let workspace = Workspace::on_disk(disk.clone(), folders, options);
        if disk.reads_any_module {
            let snapshot = workspace.snapshot();
            let graph = snapshot.graph();
            let outside: Vec<PathBuf> = graph.modules().filter(|dir| !disk.allows(dir)).map(real_path).collect();
            if !outside.is_empty() {
                disk.allowed.write().extend(outside);
                workspace.change_everything(|_| {});
            }
        }
        workspace
    }
}

impl Snapshot {
    /// The same documents, for output about `dir` that may be posted: confined, and with the environment hidden.
    pub fn for_posting(&self, dir: Option<&Path>) -> Snapshot {
        let options = Options { env_vars: self.options.env_vars.clone().hidden(), ..Options::clone(&self.options) };
        let workspace = Workspace::confined(Vec::from_iter(dir.map(Path::to_owned)), options, &self.folders);
        self.documents.iter().for_each(|(path, text)| workspace.set_text(path, Some(text.clone())));
        Snapshot { providers: self.providers.clone(), ..workspace.snapshot() }
    }
}
