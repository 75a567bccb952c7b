//! Paths as numbers, the same in every workspace of the process.

use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Arc, LazyLock};

use indexmap::IndexSet;
use parking_lot::RwLock;
use rustc_hash::FxBuildHasher;

use crate::syntax::FileId;

/// The first entry stands for [`FileId::NONE`].
static PATHS: LazyLock<RwLock<IndexSet<Arc<Path>, FxBuildHasher>>> =
    LazyLock::new(|| RwLock::new([Path::new("").into()].into_iter().collect()));

pub fn file_id(path: &Path) -> FileId {
    let known = PATHS.read().get_index_of(path);
    FileId(known.unwrap_or_else(|| PATHS.write().insert_full(path.into()).0) as u32)
}

/// True if anything has asked for this path.
pub fn is_known(path: &Path) -> bool {
    PATHS.read().contains(path)
}

pub fn path_of(id: FileId) -> Arc<Path> {
    PATHS.read()[id.0 as usize].clone()
}

/// Every path seen so far that is `folder` or lies under it.
pub fn known_under(folder: &Path) -> Vec<FileId> {
    let paths = PATHS.read();
    (0..paths.len()).filter(|&index| paths[index].starts_with(folder)).map(|index| FileId(index as u32)).collect()
}

/// Resolves `.` and `..` without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            // Editors and shells disagree on the case of a drive letter.
            Component::Prefix(prefix) if let Prefix::Disk(letter) = prefix.kind() => {
                normal.push(format!("{}:", char::from(letter)))
            }
            other => normal.push(other),
        }
    }
    normal
}
