//! The folders whose providers may be run. The list lives with the user, never in a workspace.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct TrustList {
    /// These are real paths, without links.
    pub folders: Vec<PathBuf>,
    /// What a later release has added stays in the file.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

pub fn trust_file() -> anyhow::Result<PathBuf> {
    Ok(dirs::config_dir().context("this user has no folder for settings")?.join("tfsight").join("trust.json"))
}

impl TrustList {
    pub fn load() -> anyhow::Result<TrustList> {
        let file = trust_file()?;
        let list = match fs::read_to_string(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(TrustList::default()),
            text => text
                .map_err(anyhow::Error::from)
                .and_then(|text| Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)),
        };
        list.with_context(|| format!("cannot read the trust list {}; mend or delete it", file.display()))
    }

    /// Two processes that change the list at once both get their way.
    pub fn update<T>(change: impl FnOnce(&mut TrustList) -> T) -> anyhow::Result<T> {
        let file = trust_file()?;
        let folder = file.parent().unwrap_or(&file);
        let cannot_write = || format!("cannot write the trust list {}", file.display());
        let lock = fs::create_dir_all(folder)
            .and_then(|()| File::create(file.with_extension("lock")))
            .with_context(cannot_write)?;
        lock.lock().with_context(cannot_write)?;
        let mut list = TrustList::load()?;
        let result = change(&mut list);
        let write = || -> anyhow::Result<()> {
            let mut next = tempfile::NamedTempFile::new_in(folder)?;
            writeln!(next, "{}", serde_json::to_string_pretty(&list)?)?;
            next.persist(&file)?;
            Ok(())
        };
        write().with_context(cannot_write)?;
        Ok(result)
    }

    /// The trusted folder that `dir` is or lies in.
    pub fn covering(&self, dir: &Path) -> Option<&Path> {
        let real = dunce::canonicalize(dir).ok()?;
        self.folders.iter().map(PathBuf::as_path).find(|folder| folder.is_absolute() && real.starts_with(folder))
    }
}
