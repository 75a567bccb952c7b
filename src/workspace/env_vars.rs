//! The environment variables that Terraform reads: `TF_VAR_*`, `TF_WORKSPACE` and `TF_DATA_DIR`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::normalize;
use crate::value::Marks;

pub(super) const DEFAULT_DATA_DIR: &str = ".terraform";

/// It has no `Debug`, as the values are often secrets.
#[derive(Clone, Default)]
pub struct EnvVars {
    /// By the name of the root variable.
    pub(super) variables: BTreeMap<SmolStr, String>,
    pub(super) workspace: Option<String>,
    data_dir: Option<PathBuf>,
    /// What the values are marked with, so that they can be kept out of what is posted.
    pub(super) marks: Marks,
}

impl EnvVars {
    pub fn of_this_process() -> EnvVars {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.to_str()?.strip_prefix("TF_VAR_")?.into(), value.to_string_lossy().into_owned()))
        });
        EnvVars {
            variables: variables.collect(),
            workspace: std::env::var("TF_WORKSPACE").ok().filter(|name| !name.is_empty()),
            data_dir: std::env::var_os("TF_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from),
            marks: Marks::empty(),
        }
    }

    /// The values still count, but they are not shown, nor is anything that is made from them.
    pub fn hidden(self) -> EnvVars {
        EnvVars { marks: Marks::ENVIRONMENT, ..self }
    }

    /// The folder in which `init` keeps what it installs for `root`.
    pub(super) fn data_dir(&self, root: &Path) -> PathBuf {
        normalize(&root.join(self.data_dir.as_deref().unwrap_or(Path::new(DEFAULT_DATA_DIR))))
    }
}
