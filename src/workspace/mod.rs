//! All that turns a folder into runs: files, open documents, the module graph and the caches.
//!
//! Start with [`Workspace`], which takes changes, and [`Snapshot`], which answers questions about one moment
//! from any thread. Each folder here adds its own questions to `Snapshot`.

mod diagnostics;
mod estate;
mod fetching;
mod files;
mod previews;
mod project;
mod queries;
mod runs;
mod testing;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use diagnostics::{Job, merge};
pub use fetching::{FetchEvent, FetchReport, FetchRequest};
pub use files::{
    Disk, Extent, MAX_FILE_BYTES, RealDisk, file_id, is_ignore_file, is_known, is_signal, normalize, path_of,
    read_printout, read_printout_file, read_schemas, repository_of, write,
};
#[cfg(test)]
pub use files::{DiskEntry, Metadata};
use parking_lot::RwLock;
pub use previews::{CompareWith, EditEffect, ListedRoot, Trial, TriedRoot};
pub use project::{Environment, GivenInput, ModuleSetup, Options, SETTINGS_FILE, TrustList};
pub use queries::in_background;
use rustc_hash::FxHashMap;
#[cfg(test)]
pub use tests::seeded;

use self::diagnostics::JobMemos;
use self::estate::EstateMemos;
use self::files::FileMemos;
use self::previews::{EffectMemos, RevisionMemo};
use self::project::{DescribedSchemas, Graph, Providers, Settings};
use self::queries::{Changes, Epoch, Memo, Urgency};
use crate::analysis::KeptValues;
use crate::syntax::FileId;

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
    providers: Arc<Providers>,
}

struct Shared {
    disk: Arc<dyn Disk>,
    changes: Changes,
    files: FileMemos,
    graph: Memo<(), Arc<Graph>>,
    settings: Memo<FileId, Arc<Settings>>,
    jobs: JobMemos,
    effects: EffectMemos,
    revisions: RevisionMemo,
    estate: EstateMemos,
    described: DescribedSchemas,
    tests: testing::TestMemos,
    kept: KeptValues,
    urgency: Urgency,
}

impl Workspace {
    pub fn new(folders: Vec<PathBuf>, options: Options) -> Workspace {
        Workspace::on_disk(Arc::new(RealDisk), folders, options)
    }

    pub fn on_disk(disk: Arc<dyn Disk>, folders: Vec<PathBuf>, options: Options) -> Workspace {
        let shared = Arc::new(Shared {
            disk,
            changes: Changes::default(),
            files: FileMemos::default(),
            graph: Memo::default(),
            settings: Memo::default(),
            jobs: JobMemos::default(),
            effects: EffectMemos::default(),
            revisions: Memo::default(),
            estate: EstateMemos::default(),
            described: DescribedSchemas::default(),
            tests: testing::TestMemos::default(),
            kept: KeptValues::default(),
            urgency: Urgency::default(),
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
    /// True if the workspace has changed since.
    pub fn is_stale(&self) -> bool {
        self.shared.changes.latest() > self.epoch
    }

    /// Work on a stale snapshot may have been cut short, so its result is of no use.
    pub fn unless_stale<T>(&self, result: T) -> Result<T, Cancelled> {
        if self.is_stale() { Err(Cancelled) } else { Ok(result) }
    }

    pub fn document(&self, path: &Path) -> Option<Arc<str>> {
        self.documents.get(path).cloned()
    }

    pub fn open_documents(&self) -> impl Iterator<Item = &Path> {
        self.documents.keys().map(PathBuf::as_path)
    }
}
