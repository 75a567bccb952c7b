//! The environment variables that Terraform reads: `TF_VAR_*`, `TF_WORKSPACE` and `TF_DATA_DIR`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use crate::value::Marks;
use crate::workspace::normalize;

pub const DEFAULT_DATA_DIR: &str = ".terraform";

/// It has no `Debug`, as the values are often secrets.
#[derive(Clone, Default)]
pub struct EnvVars {
    /// The text of each `TF_VAR_*`, by the name of the root variable.
    pub variables: BTreeMap<SmolStr, String>,
    pub workspace: Option<String>,
    data_dir: Option<PathBuf>,
    /// What the values are marked with, so that they can be kept out of what is posted.
    pub marks: Marks,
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

    /// True if `path` is in a folder in which `init` keeps what it installs, for any root.
    pub fn is_installed(&self, path: &Path) -> bool {
        let modules = self.data_dir.as_ref().map(|dir| normalize(&dir.join("modules")));
        let is_data_dir = |dir: &Path| {
            dir.ends_with(DEFAULT_DATA_DIR) || modules.as_ref().is_some_and(|modules| dir.ends_with(modules))
        };
        path.ancestors().any(is_data_dir)
    }

    /// The folder in which `init` keeps what it installs for `root`.
    pub fn data_dir(&self, root: &Path) -> PathBuf {
        normalize(&root.join(self.data_dir.as_deref().unwrap_or(Path::new(DEFAULT_DATA_DIR))))
    }
}
