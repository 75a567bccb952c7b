//! A git revision as a [`Disk`]. It reads the repository's objects and runs no program.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use dashmap::DashMap;
use gix::object::tree::EntryKind;

use super::disk::{DiskEntry, Metadata, is_hidden, too_large};
use super::{Disk, MAX_FILE_BYTES, normalize};
use crate::eval::functions::FileError;
use crate::workspace::SETTINGS_FILE;
use crate::workspace::project::DEFAULT_DATA_DIR;

const MAX_LINKS: usize = 16;
const SHALLOW: &str = "this clone is shallow; run `git fetch --unshallow`, or check out with `fetch-depth: 0` \
                       in GitHub Actions or `GIT_DEPTH: 0` in GitLab";

thread_local! {
/// A repository cannot pass between threads.
static OPENED: RefCell<Option<Rc<gix::Repository>>> = const { RefCell::new(None) };
}

pub struct RevisionDisk {
    git_dir: PathBuf,
    pub tree: gix::ObjectId,
    /// The working tree's top, spelled as the workspace's paths are.
    top: PathBuf,
    working_tree: Arc<dyn Disk>,
    /// Files and folders that count as they are now if the revision lacks them, as a given `--var-file` does.
    borrowed: BTreeSet<PathBuf>,
    /// For each folder of the working tree, the entries that git does not ignore.
    unignored: DashMap<PathBuf, Arc<[PathBuf]>>,
    /// Each path leads through the same few trees, which would otherwise be unpacked again.
    trees: DashMap<gix::ObjectId, Arc<[TreeEntry]>>,
}

struct TreeEntry {
    name: String,
    kind: EntryKind,
    id: gix::ObjectId,
}

enum GitEntry {
    File(gix::ObjectId),
    Folder(gix::ObjectId),
    Missing,
    /// The path is in a submodule, or outside the repository.
    Elsewhere,
}

/// The tree of a revision. `A...B` is where the two branch off from each other, and either defaults to `HEAD`.
fn tree_named(repository: &gix::Repository, name: &str) -> anyhow::Result<gix::ObjectId> {
    let is_shallow = repository.common_dir().join("shallow").exists();
    let find = |name: &str| {
        let name = if name.is_empty() { "HEAD" } else { name };
        let object = repository.rev_parse_single(name).ok().and_then(|id| id.object().ok());
        object.with_context(|| match is_shallow {
            true => format!("the revision `{name}` is unknown, and {SHALLOW}"),
            false => format!(
                "the revision `{name}` is unknown; `git log --oneline --all` lists the revisions, \
                 and `git fetch` brings missing ones"
            ),
        })
    };
    let object = match name.split_once("...") {
        None => find(name)?,
        Some((one, other)) => {
            let [one, other] = [find(one)?.peel_to_commit()?.id, find(other)?.peel_to_commit()?.id];
            let base = repository.merge_base(one, other).ok().flatten().with_context(|| match is_shallow {
                true => format!("`{name}` has no merge base here, as {SHALLOW}"),
                false => format!("`{name}` has no merge base, as the two share no history"),
            })?;
            base.object()?
        }
    };
    Ok(object.peel_to_tree().with_context(|| format!("`{name}` is no revision"))?.id)
}

impl RevisionDisk {
    pub fn open(
        dir: &Path,
        name: &str,
        working_tree: Arc<dyn Disk>,
        borrowed: BTreeSet<PathBuf>,
    ) -> anyhow::Result<RevisionDisk> {
        let local = gix::discover_opts(dir, Default::default(), gix::open::Options::isolated()).map_err(|_| {
            anyhow!(
                "{} is in no git repository, so it has no revision `{name}`; use --state, or `git init` and commit",
                dir.display()
            )
        })?;

        let tree = tree_named(&local, name)?;
        let real_top = dunce::canonicalize(local.workdir().context("the repository has no working tree")?)?;
        let top = dir.ancestors().find(|above| dunce::canonicalize(above).is_ok_and(|real| real == real_top));
        let top = top.with_context(|| {
            format!("{} leads into the repository through a link; give its real path", dir.display())
        })?;
        let revision = RevisionDisk {
            tree,
            top: top.to_owned(),
            git_dir: local.git_dir().to_owned(),
            working_tree,
            borrowed,
            unignored: DashMap::new(),
            trees: DashMap::new(),
        };
        OPENED.set(Some(Rc::new(local)));
        Ok(revision)
    }

    fn repository(&self) -> Option<Rc<gix::Repository>> {
        OPENED.with_borrow_mut(|opened| {
            if opened.as_ref().is_none_or(|repository| repository.git_dir() != self.git_dir) {
                *opened = gix::open_opts(&self.git_dir, gix::open::Options::isolated()).ok().map(Rc::new);
            }
            opened.clone()
        })
    }

    fn tree_entries(&self, id: gix::ObjectId) -> Arc<[TreeEntry]> {
        let read = || {
            let Some(repository) = self.repository() else { return Arc::default() };
            let Ok(tree) = repository.find_tree(id) else { return Arc::default() };
            let entries = tree.iter().flatten();
            entries
                .map(|it| TreeEntry { name: it.filename().to_string(), kind: it.mode().kind(), id: it.object_id() })
                .collect()
        };
        self.trees.entry(id).or_insert_with(read).clone()
    }

    /// Gives what the revision has at `path`, and the path that links lead to.
    fn find(&self, path: &Path) -> (GitEntry, PathBuf) {
        let Some(repository) = self.repository() else { return (GitEntry::Missing, path.to_owned()) };
        let mut path = path.to_owned();
        'links: for _ in 0..MAX_LINKS {
            let Ok(relative) = path.strip_prefix(&self.top) else {
                return (GitEntry::Elsewhere, path);
            };
            let mut found = GitEntry::Folder(self.tree);
            let mut here = self.top.clone();
            let mut steps = relative.iter();
            while let (GitEntry::Folder(folder), Some(name)) = (&found, steps.clone().next()) {
                steps.next();
                let entries = self.tree_entries(*folder);
                found = match entries.iter().find(|entry| *entry.name == *name).map(|entry| (entry.kind, entry.id)) {
                    None => return (GitEntry::Missing, path),
                    Some((EntryKind::Commit, _)) => return (GitEntry::Elsewhere, path),
                    Some((EntryKind::Tree, id)) => GitEntry::Folder(id),
                    Some((EntryKind::Link, id)) => {
                        let target =
                            repository.find_blob(id).map(|blob| String::from_utf8_lossy(&blob.data).into_owned());
                        path = normalize(&here.join(target.unwrap_or_default()).join(steps.as_path()));
                        continue 'links;
                    }
                    Some((_, id)) => GitEntry::File(id),
                };
                here.push(name);
            }
            return (if steps.next().is_some() { GitEntry::Missing } else { found }, path);
        }
        (GitEntry::Missing, path)
    }

    /// True if the content at `path` is, or would be, that of the working tree.
    pub fn borrows(&self, path: &Path) -> bool {
        path.ends_with(SETTINGS_FILE) || !matches!(self.find(path).0, GitEntry::File(_))
    }

    fn leads_to_a_folder(&self, link: &Path) -> bool {
        match self.find(link) {
            (GitEntry::Folder(_), _) => true,
            (GitEntry::File(_), _) => false,
            (GitEntry::Missing, target) => {
                self.is_in_every_revision(&target) && self.working_tree.metadata(&target).is_folder
            }
            (GitEntry::Elsewhere, target) => self.working_tree.metadata(&target).is_folder,
        }
    }

    /// What git ignores, such as tfvars with secrets and `.terraform`, belongs to every revision.
    fn is_in_every_revision(&self, path: &Path) -> bool {
        let is_ignored = |path: &Path| {
            let Some(parent) = path.parent() else { return false };
            let list = || {
                let walk = ignore::WalkBuilder::new(parent).max_depth(Some(1)).hidden(false).ignore(false).build();
                walk.flatten().map(ignore::DirEntry::into_path).collect()
            };
            !self.unignored.entry(parent.to_owned()).or_insert_with(list).iter().any(|other| other == path)
        };
        path.ancestors().any(|above| self.borrowed.contains(above))
            || path
                .ancestors()
                .take_while(|above| *above != self.top)
                .any(|above| above.ends_with(DEFAULT_DATA_DIR) || is_ignored(above))
    }

    /// A file that has been deleted or renamed goes by the nearest one of its kind.
    fn is_checked_out_with_crlf(&self, path: &Path) -> bool {
        let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.top));
        let others = folders.flat_map(|folder| self.working_tree.entries(folder)).map(|entry| entry.path);
        let alike = others.filter(|other| other.extension() == path.extension());
        let now = std::iter::once(path.to_owned()).chain(alike).find_map(|file| self.working_tree.read(&file).ok());
        now.is_some_and(|now| now.windows(2).any(|pair| pair == b"\r\n"))
    }

    fn blob(&self, id: gix::ObjectId, path: &Path) -> Result<Vec<u8>, FileError> {
        let repository = self.repository().ok_or(FileError::Missing)?;
        let unreadable = |_| FileError::Unreadable("the repository lacks its content; `git fetch` may bring it".into());
        if repository.find_header(id).map_err(unreadable)?.size() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let bytes = repository.find_blob(id).map_err(unreadable)?.take_data();
        // Git may store with LF what it checks out with CRLF, which is no edit.
        match std::str::from_utf8(&bytes) {
            Ok(text) if !text.contains('\r') && self.is_checked_out_with_crlf(path) => {
                Ok(text.replace('\n', "\r\n").into())
            }
            _ => Ok(bytes),
        }
    }
}

impl Disk for RevisionDisk {
    // These three serve the settings and the caches, for which the working tree counts.
    fn read_printout(&self, path: &Path) -> anyhow::Result<String> {
        self.working_tree.read_printout(path)
    }

    fn metadata(&self, path: &Path) -> Metadata {
        self.working_tree.metadata(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.working_tree.real_path(path)
    }

    fn allows(&self, path: &Path) -> bool {
        match self.find(path) {
            (GitEntry::File(_) | GitEntry::Folder(_), _) => true,
            (GitEntry::Missing | GitEntry::Elsewhere, target) => self.working_tree.allows(&target),
        }
    }

    fn allow_fetched(&self, release: &Path) {
        self.working_tree.allow_fetched(release);
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        match self.find(path) {
            // Both revisions are run with today's settings.
            _ if path.ends_with(SETTINGS_FILE) => self.working_tree.read(path),
            (GitEntry::File(id), target) => self.blob(id, &target),
            (GitEntry::Folder(_), _) => Err(FileError::Unreadable("it is a folder, not a file".into())),
            (GitEntry::Missing, target) if !self.is_in_every_revision(&target) => Err(FileError::Missing),
            (_, target) => self.working_tree.read(&target),
        }
    }

    fn entries(&self, folder: &Path) -> Vec<DiskEntry> {
        let mut entries = Vec::new();
        let tree = match self.find(folder).0 {
            GitEntry::Elsewhere => return self.working_tree.entries(folder),
            GitEntry::Folder(id) => self.tree_entries(id),
            _ => Arc::default(),
        };
        for &TreeEntry { ref name, kind, .. } in tree.iter() {
            let path = folder.join(name);
            let is_link = kind == EntryKind::Link;
            let is_folder =
                matches!(kind, EntryKind::Tree | EntryKind::Commit) || is_link && self.leads_to_a_folder(&path);
            entries.push(DiskEntry { path, is_folder, is_link });
        }
        let mut shared = self.working_tree.entries(folder);
        shared.retain(|now| entries.iter().all(|then| then.path != now.path) && self.is_in_every_revision(&now.path));
        [entries, shared].concat()
    }

    fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        let id = match self.find(folder).0 {
            GitEntry::Elsewhere => return self.working_tree.walk(folder),
            GitEntry::Folder(id) => id,
            _ => return Vec::new(),
        };
        let mut files = Vec::new();
        for entry in self.tree_entries(id).iter() {
            let path = folder.join(&entry.name);
            match entry.kind {
                _ if is_hidden(&path) => {}
                EntryKind::Tree | EntryKind::Commit => files.extend(self.walk(&path)),
                _ => files.push(path),
            }
        }
        files
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        Some(self.find(path).1).filter(|target| target != path)
    }
}
