//! The `environment` blocks of `tfsight.hcl`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use smol_str::SmolStr;

use super::Environments;
use crate::paths::file_name;
use crate::workspace::normalize;
use crate::workspace::project::{Environment, Pattern};
use crate::workspace::queries::Reader;

/// In a path or a workspace, this stands for the name of the root's folder.
const ROOT: &str = "{root}";

#[derive(Clone)]
pub struct DeclaredEnvironment {
    name: SmolStr,
    /// The folder of the file that has the block.
    base: PathBuf,
    roots: Option<Vec<Pattern>>,
    var_files: Vec<String>,
    workspace: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    roots: Option<Vec<String>>,
    #[serde(default)]
    var_files: Vec<String>,
    workspace: Option<String>,
}

impl DeclaredEnvironment {
    pub fn new(name: &str, body: serde_json::Value, base: &Path) -> anyhow::Result<DeclaredEnvironment> {
        anyhow::ensure!(body.is_object(), "an `environment` block has the environment's name as its label");
        let Written { roots, var_files, workspace } = serde_json::from_value(body)?;
        let roots = roots.map(|texts| texts.iter().map(|text| Pattern::new(base, text)).collect()).transpose()?;
        Ok(DeclaredEnvironment { name: name.into(), base: base.to_owned(), roots, var_files, workspace })
    }

    /// The files that are the same for every root.
    pub fn fixed_files(&self) -> impl Iterator<Item = &Path> {
        self.var_files.iter().filter(|path| !path.contains(ROOT)).map(Path::new)
    }
}

impl Reader<'_> {
    /// Of two blocks with one name, the nearer or later one wins.
    pub(super) fn declared_environments(&self, dir: &Path) -> Environments {
        let root = file_name(dir);
        let mut found = Environments::default();
        for declared in &self.settings(dir).environments {
            let locate = |path: &String| normalize(&declared.base.join(path.replace(ROOT, root)));
            let (own, fixed): (Vec<&String>, Vec<&String>) =
                declared.var_files.iter().partition(|path| path.contains(ROOT));
            let has_own_file = own.iter().any(|path| self.has_file(&locate(path)));
            let applies = match &declared.roots {
                Some(patterns) => patterns.iter().any(|pattern| pattern.matches(dir)),
                None => own.is_empty() || has_own_file,
            };
            if !applies {
                continue;
            }
            let present = declared.var_files.iter().filter(|path| fixed.contains(path) || self.has_file(&locate(path)));
            let is_for_one_root = declared.roots.is_none() && declared.base == dir;
            found.is_named_as_root |= declared.roots.is_some() || has_own_file || is_for_one_root;
            found.named.retain(|earlier| earlier.name.as_ref() != Some(&declared.name));
            found.named.push(Environment {
                name: Some(declared.name.clone()),
                var_files: present.map(locate).collect(),
                shared_files: fixed
                    .into_iter()
                    .map(locate)
                    .filter(|path| !path.starts_with(dir) || !is_for_one_root)
                    .collect(),
                workspace: declared.workspace.as_ref().map(|name| name.replace(ROOT, root).into()),
            });
        }
        found
    }
}
