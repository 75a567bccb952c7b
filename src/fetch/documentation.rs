//! Gets a provider's documentation from its repository, with git.
//!
//! The public registries take providers only from GitHub repositories named `terraform-provider-NAME`, with a tag
//! `vVERSION` for each release and the pages in one of two layouts.
//! Source: developer.hashicorp.com/terraform/registry/providers/publishing and …/docs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail, ensure};

use super::scratch::{Patience, Scratch};
use super::terraform::program_on_path;
use crate::address::{Mode, ProviderAddress};

/// For each kind of page, its folder under `docs` and under the older `website/docs`. The cache uses the first.
const FOLDERS: [(Option<Mode>, &str, &str); 5] = [
    (None, "", ""),
    (Some(Mode::Managed), "resources", "r"),
    (Some(Mode::Data), "data-sources", "d"),
    (Some(Mode::Ephemeral), "ephemeral-resources", "ephemeral-resources"),
    (Some(Mode::Action), "actions", "actions"),
];

/// The folder and the name of a type's page, which are the same in the cache and in the registry's addresses.
pub fn page_name(mode: Mode, type_name: &str) -> (&'static str, &str) {
    let folder = FOLDERS.iter().find(|(of, ..)| *of == Some(mode)).map_or("", |(_, folder, _)| folder);
    (folder, type_name.split_once('_').map_or(type_name, |(_, rest)| rest))
}

/// Where a type's page is in a release's folder. Without a type, it is the page of the provider's own block.
pub fn page_path(type_name: Option<(Mode, &str)>) -> PathBuf {
    let Some((mode, type_name)) = type_name else { return "index.md".into() };
    let (folder, name) = page_name(mode, type_name);
    Path::new(folder).join(format!("{name}.md"))
}

/// Puts the pages of a provider from a public registry into the folder `to`.
pub(super) fn download(
    address: &ProviderAddress,
    version: &str,
    to: &Path,
    scratch: &Scratch,
    patience: &Patience,
) -> anyhow::Result<()> {
    let Some((namespace, name)) = address.in_public_registry() else { bail!("its repository is not known") };
    let program = program_on_path("git").context("`git` is not on the PATH")?;
    let git = |arguments: &[&str]| {
        let mut command = Command::new(&program);
        command.args(arguments);
        let output = scratch.run(command, patience)?;
        ensure!(output.succeeded, "git failed: {}", output.text.lines().last().unwrap_or_default());
        Ok(())
    };
    // A provider's repository can take gigabytes, so only the pages of the one commit are asked for.
    let url = format!("https://github.com/{namespace}/terraform-provider-{name}.git");
    let tag = format!("--branch=v{version}");
    git(&["clone", "--progress", "--depth=1", "--filter=blob:none", "--no-checkout", &tag, &url, "."])?;
    git(&["sparse-checkout", "set", "--no-cone", "/docs/", "/website/docs/", "!cdktf/"])?;
    git(&["checkout", "--progress"])?;
    for (_, folder, older) in FOLDERS {
        fs::create_dir_all(to.join(folder))?;
        copy_pages(&scratch.work().join("docs").join(folder), &to.join(folder), name)?;
        // Where both exist, `docs` is for the provider's contributors.
        copy_pages(&scratch.work().join("website/docs").join(older), &to.join(folder), name)?;
    }
    Ok(())
}

/// Pages have several extensions, and some have the provider's name in front of the type's.
fn copy_pages(from: &Path, to: &Path, provider_name: &str) -> std::io::Result<()> {
    let prefix = format!("{}_", provider_name.split('-').next().unwrap_or_default());
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        let file_name = entry.file_name().to_string_lossy().into_owned();
        let stem = file_name.split('.').next().unwrap_or_default();
        if entry.file_type()?.is_file() && (file_name.ends_with(".md") || file_name.ends_with(".markdown")) {
            fs::copy(entry.path(), to.join(format!("{}.md", stem.strip_prefix(&prefix).unwrap_or(stem))))?;
        }
    }
    Ok(())
}
