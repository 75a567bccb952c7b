//! When each file and folder last changed.

use std::hash::Hash;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::SystemTime;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::config::FileKind;
use crate::syntax::FileId;
use crate::workspace::file_id;
use crate::workspace::files::known_under;

/// Counts the changes of a workspace. Each snapshot has the number of the last change before it.
pub type Epoch = u64;

/// Something that an answer was worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dependency {
    /// A file's content, or that it is missing.
    File(FileId),
    /// The content of any HCL file directly in a folder.
    Module(FileId),
    /// The names directly in a folder.
    Listing(FileId),
    /// Any change at all, for an answer that does not record what it reads.
    Anything,
}

#[derive(Default)]
pub struct Changes {
    latest: AtomicU64,
    everything: AtomicU64,
    /// When any listing last changed.
    structure: AtomicU64,
    /// When any file last changed that is not a module's configuration.
    other_files: AtomicU64,
    changed: DashMap<Dependency, Epoch, FxBuildHasher>,
    /// All that was ever read, and when it had last been written to before the first time.
    pub read: DashMap<Dependency, Option<SystemTime>, FxBuildHasher>,
}

impl Changes {
    pub fn latest(&self) -> Epoch {
        self.latest.load(SeqCst)
    }

    /// Each path comes with whether it appeared or vanished. Gives the new revision.
    pub fn record<'a>(&self, paths: impl IntoIterator<Item = (&'a Path, bool)>) -> Epoch {
        let epoch = self.latest.fetch_add(1, SeqCst) + 1;
        let touch = |dependency: Dependency| _ = self.changed.insert(dependency, epoch);
        for (path, comes_or_goes) in paths {
            touch(Dependency::File(file_id(path)));
            if let Some(parent) = path.parent()
                && FileKind::of(path) != FileKind::Other
            {
                touch(Dependency::Module(file_id(parent)));
            }
            if FileKind::of(path) != FileKind::Configuration {
                self.other_files.store(epoch, SeqCst);
            }
            if comes_or_goes {
                self.structure.store(epoch, SeqCst);
                // Folders may have come or gone with it, and it may be a folder itself.
                path.ancestors().for_each(|folder| touch(Dependency::Listing(file_id(folder))));
                let inside = if FileKind::of(path) == FileKind::Other { known_under(path) } else { Vec::new() };
                inside
                    .into_iter()
                    .flat_map(|id| [Dependency::File(id), Dependency::Module(id), Dependency::Listing(id)])
                    .for_each(touch);
            }
        }
        epoch
    }

    pub fn record_everything(&self) -> Epoch {
        let epoch = self.latest.fetch_add(1, SeqCst) + 1;
        self.everything.store(epoch, SeqCst);
        epoch
    }

    /// True if none of the dependencies has changed after `since`.
    pub fn still_holds<'d>(&self, since: Epoch, dependencies: impl IntoIterator<Item = &'d Dependency>) -> bool {
        let unchanged = |dependency: &Dependency| {
            *dependency != Dependency::Anything && self.changed.get(dependency).is_none_or(|changed| *changed <= since)
        };
        self.latest() == since || self.everything.load(SeqCst) <= since && dependencies.into_iter().all(unchanged)
    }

    /// The folders whose HCL files changed; absent if files also came or went.
    pub fn modules_edited(&self, since: Epoch) -> Option<Vec<FileId>> {
        let edited = self.changed.iter().filter_map(|entry| match *entry.key() {
            Dependency::Module(folder) if *entry.value() > since => Some(folder),
            _ => None,
        });
        self.has_the_same_files(since).then(|| edited.collect())
    }

    /// As [`Changes::modules_edited`], but absent if any other kind of file changed too.
    pub fn only_modules_edited(&self, since: Epoch) -> Option<Vec<FileId>> {
        if self.other_files.load(SeqCst) > since { None } else { self.modules_edited(since) }
    }

    pub fn when_files_came_or_went(&self) -> Epoch {
        self.structure.load(SeqCst)
    }

    pub fn has_the_same_files(&self, since: Epoch) -> bool {
        self.everything.load(SeqCst).max(self.structure.load(SeqCst)) <= since
    }
}
