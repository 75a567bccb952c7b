//! `tfsight trust`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};

use super::Outcome;
use crate::workspace::{TrustList, normalize};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder, with all that is under it
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Take the folder off the list
    #[arg(long)]
    revoke: bool,
    /// Print the trusted folders
    #[arg(long, conflicts_with_all = ["revoke", "dir"])]
    list: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut out = std::io::stdout();
    let real = dunce::canonicalize(&arguments.dir);
    if arguments.list {
        TrustList::load()?.folders.iter().try_for_each(|folder| writeln!(out, "{}", folder.display()))?;
    } else if arguments.revoke {
        // A folder that is gone can still be taken off.
        let dir = real.or_else(|_| std::path::absolute(&arguments.dir).map(|path| normalize(&path)))?;
        let above = TrustList::update(|list| {
            list.folders.retain(|folder| !folder.starts_with(&dir));
            list.covering(&dir).map(PathBuf::from)
        })?;
        if let Some(above) = above {
            bail!("{} is still trusted, as it lies in {}; revoke that folder", dir.display(), above.display());
        }
        writeln!(out, "{} is not trusted.", dir.display())?;
    } else {
        let dir = real.with_context(|| format!("cannot trust {}", arguments.dir.display()))?;
        ensure!(dir.is_dir(), "cannot trust {}: it is not a folder", arguments.dir.display());
        TrustList::update(|list| {
            if !list.folders.contains(&dir) {
                list.folders.push(dir.clone());
            }
        })?;
        writeln!(out, "tfsight may now run the providers installed under {}.", dir.display())?;
    }
    Ok(Outcome::Clean)
}
