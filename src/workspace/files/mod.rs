//! Where text comes from: the disk, a git revision, or a document that is open in the editor.
//!
//! Start with [`Disk`], through which all input comes. `contents.rs` reads and parses files on top of it.

mod confined;
mod contents;
mod disk;
mod given;
mod paths;
mod revision;
mod signals;
mod watched;
pub mod write;

pub use confined::repository_of;
pub use contents::{FileMemos, LOCK_FILE};
pub use disk::{Disk, MAX_FILE_BYTES, RealDisk};
#[cfg(test)]
pub use disk::{DiskEntry, Metadata};
pub use given::{read_printout, read_printout_file, read_schemas};
pub use paths::{file_id, is_known, known_under, normalize, path_of};
pub use revision::RevisionDisk;
pub use signals::is_signal;
pub use watched::{Extent, is_ignore_file};
