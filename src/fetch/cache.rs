//! The cache's folder. Readers take no lock: a release's folder and the index each appear by one rename.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::index::Record;
use super::package::as_folder_name;
use super::scratch::Patience;
use super::{Index, Package, Release};

const LOCK_POLL: Duration = Duration::from_millis(50);
/// A release's folder is `KIND/PACKAGE/RELEASE`.
const RELEASE_DEPTH: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Cache {
    pub top: PathBuf,
}

impl Cache {
    pub fn of_this_user() -> Option<Cache> {
        Some(Cache { top: dirs::cache_dir()?.join("tfsight").join("fetched") })
    }

    pub fn index_file(&self) -> PathBuf {
        self.top.join("index.json")
    }

    pub fn read_index(&self) -> Index {
        Index::parse(&fs::read_to_string(self.index_file()).unwrap_or_default())
    }

    pub fn folder_of(&self, release: &Release) -> PathBuf {
        self.top.join(&release.folder)
    }

    /// The folder of the release that `path` lies in.
    pub fn release_around<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let depth = path.strip_prefix(&self.top).ok()?.iter().count();
        path.ancestors().nth(depth.checked_sub(RELEASE_DEPTH)?)
    }

    /// Scratch folders here can be renamed into place.
    pub(super) fn scratch_folder(&self) -> PathBuf {
        self.top.join("scratch")
    }

    fn lock_file(&self, name: &str) -> anyhow::Result<File> {
        let folder = self.top.join("locks");
        let file = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(as_folder_name(name))));
        file.with_context(|| format!("cannot write in the cache {}", self.top.display()))
    }

    /// Waits until no other thread or process downloads `name`, and keeps [`Cache::clear`] waiting.
    pub(super) fn reserve(&self, name: &str, patience: &Patience) -> anyhow::Result<[File; 2]> {
        let in_use = self.lock_file("cache")?;
        in_use.lock_shared()?;
        let lock = self.lock_file(name)?;
        while let Err(error) = lock.try_lock() {
            if let fs::TryLockError::Error(error) = error {
                return Err(error.into());
            }
            patience.unless_cancelled()?;
            std::thread::sleep(LOCK_POLL);
        }
        Ok([in_use, lock])
    }

    pub(super) fn update(&self, package: &Package, change: impl FnOnce(&mut Record)) -> anyhow::Result<()> {
        let lock = self.lock_file("index")?;
        lock.lock()?;
        let mut index = self.read_index();
        change(index.record_mut(package));
        let write = || -> anyhow::Result<()> {
            let mut next = tempfile::NamedTempFile::new_in(&self.top)?;
            next.write_all(&serde_json::to_vec_pretty(&index)?)?;
            next.persist(self.index_file())?;
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", self.index_file().display()))
    }

    /// Moves the folder `files` into the cache, in place of any release with the same label.
    pub(super) fn add(&self, package: &Package, release: &Release, files: &Path) -> anyhow::Result<()> {
        let folder = self.folder_of(release);
        // A run that was killed may have left the folder without listing it.
        remove_folder(&folder)
            .and_then(|()| fs::create_dir_all(self.top.join(&package.folder)))
            .and_then(|()| fs::rename(files, &folder))
            .with_context(|| format!("cannot write {}", folder.display()))?;
        let mut replaced = Vec::new();
        self.update(package, |record| {
            replaced.extend(record.releases.extract_if(.., |other| other.label == release.label));
            record.releases.push(release.clone());
        })?;
        for old in replaced.iter().filter(|old| old.folder != release.folder) {
            remove_folder(&self.folder_of(old))?;
        }
        Ok(())
    }

    /// The bytes that a release takes.
    pub fn size_of(&self, release: &Release) -> u64 {
        size_of(&self.folder_of(release))
    }

    /// Waits for the downloads that are under way.
    pub fn clear(&self) -> anyhow::Result<()> {
        let lock = self.lock_file("cache")?;
        lock.lock()?;
        // The index goes first, so that it never lists what is gone.
        if self.index_file().exists() {
            fs::remove_file(self.index_file())?;
        }
        for name in ["modules", "providers", "docs", "scratch"] {
            let folder = self.top.join(name);
            remove_folder(&folder).with_context(|| format!("cannot delete {}", folder.display()))?;
        }
        Ok(())
    }
}

const MAX_MODULE_BYTES: u64 = 2 << 30;

fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

pub(super) fn size_of(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// Copies a download as read-only files, without `.git`, whose settings may hold credentials, and without the links
/// that lead out of it.
pub(super) fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    if size_of(from) > MAX_MODULE_BYTES {
        return Err(io::Error::other(format!("a module's download may have {} GiB at most", MAX_MODULE_BYTES >> 30)));
    }
    let top = dunce::canonicalize(from)?;
    let inside = |path: &Path| {
        let way = path.strip_prefix(&top).ok()?;
        way.iter().all(|name| name != ".git").then(|| to.join(way))
    };
    for entry in walkdir::WalkDir::new(&top).into_iter().filter_entry(|entry| inside(entry.path()).is_some()) {
        let entry = entry?;
        let Some(copy) = inside(entry.path()) else { continue };
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &copy)?;
            let mut permissions = copy.metadata()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(copy, permissions)?;
        } else if let Some(target) = dunce::canonicalize(entry.path()).ok().and_then(|real| inside(&real)) {
            copy_link(&copy, &target)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn copy_link(link: &Path, target: &Path) -> io::Result<()> {
    let way = pathdiff::diff_paths(target, link.parent().unwrap_or(link)).unwrap_or_default();
    std::os::unix::fs::symlink(Path::new(".").join(way), link)
}

/// Git makes no links on Windows, unless it is set up to.
#[cfg(not(unix))]
fn copy_link(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_huge_download_is_not_copied() {
        let [from, to] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        fs::File::create(from.path().join("huge")).unwrap().set_len(MAX_MODULE_BYTES + 1).unwrap();
        assert!(copy_files(from.path(), to.path()).unwrap_err().to_string().contains("2 GiB at most"));
        assert_eq!(size_of(to.path()), 0);
    }

    #[test]
    fn a_copy_has_nothing_from_git_or_from_outside() {
        let folder = tempfile::tempdir().unwrap();
        let [from, to] = ["from", "to"].map(|name| folder.path().join(name));
        fs::create_dir_all(from.join(".git")).unwrap();
        for file in ["outside", "from/main.tf", "from/.git/config"] {
            fs::write(folder.path().join(file), "").unwrap();
        }
        for (link, target) in [("a.tf", "main.tf"), ("b", "../outside"), ("c", ".git/config"), ("d", "."), ("e", "x")] {
            symlink(target, from.join(link)).unwrap();
        }
        copy_files(&from, &to).unwrap();
        let mut names: Vec<_> = fs::read_dir(&to).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, ["a.tf", "d", "main.tf"]);
        assert!(to.join("d/a.tf").is_file());
        assert!(to.join("main.tf").metadata().unwrap().permissions().readonly());
    }
}
