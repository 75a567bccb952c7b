//! Files, folders and modules as a snapshot has them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::DiskEntry;
use super::{file_id, path_of};
use crate::config::{Dialect, FileKind, Module, SourceFile, active_files};
use crate::eval::ParsedTemplate;
use crate::eval::functions::FileError;
use crate::fetch::Index;
use crate::schema::LockFile;
use crate::syntax::FileId;
use crate::workspace::Snapshot;
use crate::workspace::project::Manifest;
use crate::workspace::queries::{Dependency, Memo, Reader};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

#[derive(Default)]
pub struct FileMemos {
    listings: Memo<FileId, Arc<[DiskEntry]>>,
    sources: Memo<FileId, Arc<SourceFile>>,
    modules: Memo<FileId, Arc<Module>>,
    templates: Memo<FileId, Arc<ParsedTemplate>>,
    locks: Memo<FileId, Option<Arc<LockFile>>>,
    pub manifests: Memo<FileId, Arc<Manifest>>,
    pub fetched: Memo<(), Arc<Index>>,
}

impl Reader<'_> {
    fn memos(&self) -> &FileMemos {
        &self.snapshot.shared.files
    }

    pub fn bytes(&self, path: &Path) -> Result<Arc<[u8]>, FileError> {
        if let Some(text) = self.generated_text(path) {
            return Ok(text.into());
        }
        self.depend_on(Dependency::File(file_id(path)));
        match self.snapshot.documents.get(path) {
            Some(text) => Ok(text.clone().into()),
            None => self.snapshot.shared.disk.read(path).map(Arc::from),
        }
    }

    pub fn text(&self, path: &Path) -> Result<Arc<str>, FileError> {
        let bytes = self.bytes(path)?;
        Ok(self
            .snapshot
            .document(path)
            .unwrap_or_else(|| encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0.into()))
    }

    /// The entries of a folder in sorted order, with the open documents that are not on disk.
    pub fn listing(&self, folder: &Path) -> Arc<[DiskEntry]> {
        let id = file_id(folder);
        self.memoized(&self.memos().listings, id, |reader| {
            reader.depend_on(Dependency::Listing(id));
            let mut entries = self.snapshot.shared.disk.entries(folder);
            for document in self.snapshot.open_documents() {
                let child = document.ancestors().find(|ancestor| ancestor.parent() == Some(folder));
                if let Some(child) = child.filter(|child| entries.iter().all(|entry| entry.path != *child)) {
                    entries.push(DiskEntry { path: child.to_owned(), is_folder: child != document, is_link: false });
                }
            }
            entries.sort();
            entries.into()
        })
    }

    pub fn files_in(&self, folder: &Path, kind: FileKind) -> Vec<PathBuf> {
        let listing = self.listing(folder);
        listing
            .iter()
            .filter(|entry| !entry.is_folder && FileKind::of(&entry.path) == kind)
            .map(|entry| entry.path.clone())
            .collect()
    }

    pub fn source(&self, path: &Path) -> Arc<SourceFile> {
        let id = file_id(path);
        self.memoized(&self.memos().sources, id, |reader| {
            Arc::new(match reader.text(path) {
                Ok(text) => match self.memos().sources.last(&id) {
                    Some((_, earlier)) => earlier.edited(text),
                    None => SourceFile::parse(id, path.to_owned(), text),
                },
                Err(FileError::Unreadable(why) | FileError::PastLimit(why)) => {
                    SourceFile::unreadable(id, path.to_owned(), format!("this file cannot be read: {why}"))
                }
                Err(FileError::Missing) => SourceFile::missing(id, path.to_owned()),
                Err(FileError::NotKnownHere) => SourceFile::outside(id, path.to_owned()),
            })
        })
    }

    pub fn module(&self, dir: &Path) -> Arc<Module> {
        self.memoized(&self.memos().modules, file_id(dir), |reader| {
            let mut paths = reader.files_in(dir, FileKind::Configuration);
            if paths.is_empty() {
                paths = reader.files_in(dir, FileKind::Component);
            }
            let files = active_files(&paths, reader.chosen_dialect(dir)).map(|path| reader.source(path));
            Arc::new(Module::new(dir.to_owned(), self.snapshot.origin_of(dir), files.collect()))
        })
    }

    /// The dialect that the user has set for a folder.
    pub fn chosen_dialect(&self, dir: &Path) -> Option<Dialect> {
        self.snapshot.options.dialect.or(self.settings(dir).dialect)
    }

    pub fn template(&self, id: FileId, text: &str) -> Arc<ParsedTemplate> {
        let cached = self.memoized(&self.memos().templates, id, |reader| {
            reader.depend_on(Dependency::File(id));
            ParsedTemplate::new(id, text)
        });
        // The disk may be ahead of the notice that it changed.
        if *cached.text == *text { cached } else { ParsedTemplate::new(id, text) }
    }

    /// Gives `None` if the folder has no lock file, or one that cannot be read.
    pub fn lock_file(&self, dir: &Path) -> Option<Arc<LockFile>> {
        self.memoized(&self.memos().locks, file_id(dir), |reader| {
            LockFile::parse(&reader.text(&dir.join(LOCK_FILE)).ok()?).ok().map(Arc::new)
        })
    }
}

impl Snapshot {
    /// The open document, or else the file; for HCL, the very text that spans refer to.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        let parsed = (FileKind::of(path) != FileKind::Other).then(|| self.source(path).syntax.text.clone());
        parsed.filter(|text| !text.is_empty()).or_else(|| self.reader().text(path).ok())
    }

    pub fn text_of(&self, file: FileId) -> Option<Arc<str>> {
        self.text(&path_of(file))
    }

    /// The file parsed as HCL, whatever its name.
    pub fn source(&self, path: &Path) -> Arc<SourceFile> {
        self.reader().source(path)
    }

    /// The module in a folder, which is empty if the folder has no configuration files.
    pub fn module(&self, dir: &Path) -> Arc<Module> {
        self.reader().module(dir)
    }

    pub fn listing(&self, folder: &Path) -> Arc<[DiskEntry]> {
        self.reader().listing(folder)
    }

    /// True if `path` may have been created or deleted since its folder was listed or the graph was built.
    pub fn comes_or_goes(&self, path: &Path) -> bool {
        let listing = path.parent().and_then(|parent| self.cached(&self.shared.files.listings, &file_id(parent)));
        let was_file =
            listing.is_some_and(|listing| listing.iter().any(|entry| entry.path == path && !entry.is_folder));
        !(was_file
            && self.shared.disk.metadata(path).is_file
            && (FileKind::of(path) == FileKind::Other || self.was_walked(path)))
    }
}
