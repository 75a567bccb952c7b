//! The one place where a user's file is written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// The new text of a file, written out beside it. Dropping it leaves the file as it is.
pub struct Replacement<'a> {
    target: PathBuf,
    old: &'a str,
    written: TempPath,
}

impl<'a> Replacement<'a> {
    /// Writes out the new text of the file at `path`, or of the one that it links to. A read-only file is refused.
    pub fn prepare(path: &Path, old: &'a str, new: &str) -> io::Result<Replacement<'a>> {
        let target = dunce::canonicalize(path)?;
        let metadata = fs::metadata(&target)?;
        if metadata.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        still_holds(&target, old)?;
        let mut file = tempfile::Builder::new().prefix(".tfsight").tempfile_in(target.parent().unwrap_or(&target))?;
        file.as_file_mut().write_all(new.as_bytes())?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
        file.as_file().sync_all()?;
        Ok(Replacement { target, old, written: file.into_temp_path() })
    }

    /// The file is at every moment wholly old or wholly new. One that has changed is left alone.
    pub fn commit(self) -> io::Result<()> {
        still_holds(&self.target, self.old)?;
        Ok(self.written.persist(&self.target)?)
    }
}

fn still_holds(file: &Path, text: &str) -> io::Result<()> {
    if fs::read_to_string(file)? == text { Ok(()) } else { Err(io::Error::other("the file changed after it was read")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("main.tf");
        fs::write(&path, "old").unwrap();
        let replacement = Replacement::prepare(&path, "old", "new").unwrap();
        fs::write(&path, "theirs").unwrap();
        assert!(replacement.commit().unwrap_err().to_string().contains("changed"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_stay() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("shared.tf");
        let link = folder.path().join("link.tf");
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        Replacement::prepare(&link, "old", "new").and_then(Replacement::commit).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
