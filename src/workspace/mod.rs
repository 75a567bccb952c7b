//! Files, open documents, the module graph and the caches: all that turns a folder into runs.
//!
//! A [`Workspace`] takes changes. A [`Snapshot`] answers questions about one state of it, from any
//! thread; its answers are cached until something that they read changes.

mod blame;
mod changes;
mod confined;
mod destruction;
mod diagnose;
mod disk;
mod effects;
mod env_vars;
mod files;
mod given;
mod graph;
mod inputs;
mod line_diff;
mod loader;
mod modules;
mod paths;
mod preview;
mod probe;
mod providers;
mod revision;
mod secrets;
mod settings;
mod setup;
mod signals;
mod stops;
#[cfg(test)]
mod tests;
mod trust;
mod watched;
pub mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use changes::{Changes, Epoch};
pub use diagnose::{Job, merge};
pub use disk::{Disk, DiskEntry, MAX_FILE_BYTES, RealDisk};
pub use effects::Effect;
pub use env_vars::EnvVars;
pub use given::{read_printout, read_printout_file, read_schemas};
use parking_lot::RwLock;
pub use paths::{file_id, is_known, normalize, path_of};
pub use preview::Against;
use rustc_hash::{FxHashMap, FxHashSet};
pub use settings::SETTINGS_FILE;
pub use setup::Setup;
pub use signals::is_signal;
use smol_str::SmolStr;
pub use trust::TrustList;
pub use watched::{Extent, is_ignore_file};

use crate::config::Dialect;
use crate::schema::ProviderSchema;

/// What the command line or the editor's settings add to `tfsight.hcl`.
#[derive(Clone, Default)]
pub struct Options {
    /// In order of precedence, the strongest last.
    pub inputs: Vec<GivenInput>,
    pub schemas: Vec<Arc<ProviderSchema>>,
    pub dialect: Option<Dialect>,
    /// `terraform.workspace`.
    pub workspace: Option<SmolStr>,
    pub env_vars: EnvVars,
    /// The editor lets tfsight run the providers under the workspace's folders.
    pub trusted: bool,
}

#[derive(Clone, Debug)]
pub enum GivenInput {
    /// `--var NAME=VALUE`.
    Value(SmolStr, String),
    /// A tfvars file. A relative path is an editor's choice, and is looked for in each root.
    File(PathBuf),
}

/// The snapshot is out of date, so the work was dropped.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the workspace changed")]
pub struct Cancelled;

/// Paths given to a workspace are absolute and [`normalize`]d.
pub struct Workspace {
    current: RwLock<Snapshot>,
}

#[derive(Clone)]
pub struct Snapshot {
    shared: Arc<Shared>,
    epoch: Epoch,
    /// The text of each open document, which takes the place of the file on disk.
    documents: Arc<FxHashMap<PathBuf, Arc<str>>>,
    /// Where modules are looked for.
    pub folders: Arc<[PathBuf]>,
    pub options: Arc<Options>,
    providers: Arc<providers::Providers>,
}

struct Shared {
    disk: Arc<dyn Disk>,
    changes: Changes,
    files: files::Caches,
    graph: graph::Cache,
    settings: settings::Cache,
    diagnostics: diagnose::Cache,
    effects: effects::Cache,
    slow_jobs_finished: dashmap::DashMap<Job, Epoch>,
    /// Each piece of urgent work holds a clone.
    urgency: Arc<()>,
}

impl Workspace {
    pub fn new(folders: Vec<PathBuf>, options: Options) -> Workspace {
        Workspace::on_disk(Arc::new(RealDisk), folders, options)
    }

    pub fn on_disk(disk: Arc<dyn Disk>, folders: Vec<PathBuf>, options: Options) -> Workspace {
        let (changes, files, graph, settings, diagnostics) = Default::default();
        let shared = Arc::new(Shared {
            disk,
            changes,
            files,
            graph,
            settings,
            diagnostics,
            effects: Default::default(),
            slow_jobs_finished: Default::default(),
            urgency: Arc::default(),
        });
        let first = Snapshot {
            shared,
            epoch: 0,
            documents: Arc::default(),
            folders: folders.into(),
            options: Arc::new(options),
            providers: Arc::default(),
        };
        Workspace { current: RwLock::new(first) }
    }

    pub fn snapshot(&self) -> Snapshot {
        self.current.read().clone()
    }

    /// Opens or changes a document; with no text, closes it.
    pub fn set_text(&self, path: &Path, text: Option<Arc<str>>) {
        let current = &mut *self.current.write();
        let documents = Arc::make_mut(&mut current.documents);
        let stays_open = match text {
            Some(text) => documents.insert(path.to_owned(), text).is_some(),
            None => documents.remove(path).is_none(),
        };
        let comes_or_goes = !stays_open && current.comes_or_goes(path);
        current.epoch = current.shared.changes.record([(path, comes_or_goes)]);
    }

    /// Files or folders were created, changed or deleted.
    pub fn changed_on_disk(&self, paths: &[PathBuf]) {
        let current = &mut *self.current.write();
        // An edit to an ignore file makes other files come or go.
        let comes_or_goes = |path: &Path| is_ignore_file(path) || current.comes_or_goes(path);
        let changed: Vec<_> = paths.iter().map(|path| (path.as_path(), comes_or_goes(path))).collect();
        current.epoch = current.shared.changes.record(changed);
    }

    pub fn set_folders(&self, folders: Vec<PathBuf>) {
        self.change_everything(|current| current.folders = folders.into());
    }

    pub fn set_options(&self, options: Options) {
        self.change_everything(|current| current.options = Arc::new(options));
    }

    fn change_everything(&self, change: impl FnOnce(&mut Snapshot)) {
        let current = &mut *self.current.write();
        change(current);
        current.epoch = current.shared.changes.record_everything();
    }
}

impl Snapshot {
    /// Whether the workspace has changed since.
    pub fn is_stale(&self) -> bool {
        self.shared.changes.latest() > self.epoch
    }

    /// Work on a stale snapshot may have been cut short, so its result is of no use.
    pub fn unless_stale<T>(&self, result: T) -> Result<T, Cancelled> {
        if self.is_stale() { Err(Cancelled) } else { Ok(result) }
    }

    /// The files and folders in `folder` that may have been read, and were written to at `time` or later.
    pub fn modified_since(&self, folder: &Path, time: SystemTime) -> Vec<PathBuf> {
        let is_ours = self.folders.iter().any(|ours| ours == folder);
        let walked = if is_ours { self.shared.disk.walk(folder) } else { Vec::new() };
        let known: Vec<_> = paths::known_under(folder).into_iter().map(path_of).collect();
        let holders =
            walked.iter().flat_map(|file| file.ancestors().skip(1).take_while(|above| above.starts_with(folder)));
        let candidates: FxHashSet<&Path> = holders.chain(known.iter().map(Arc::as_ref)).collect();
        let is_recent = |path: &&Path| path.metadata().and_then(|found| found.modified()).is_ok_and(|at| at >= time);
        candidates.into_iter().filter(is_recent).map(Path::to_owned).collect()
    }

    /// While the result is held, somebody waits for an answer, and other work takes no second core.
    pub fn urgent(&self) -> impl Send + use<> {
        self.shared.urgency.clone()
    }

    fn has_urgent_work(&self) -> bool {
        Arc::strong_count(&self.shared.urgency) > 1
    }

    pub fn document(&self, path: &Path) -> Option<Arc<str>> {
        self.documents.get(path).cloned()
    }

    pub fn open_documents(&self) -> impl Iterator<Item = &Path> {
        self.documents.keys().map(PathBuf::as_path)
    }
}
