//! A root is what one `terraform plan` runs on: a module in one of its environments, or a Terragrunt unit.

use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::Options;
use crate::paths::file_name;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Root {
    /// The folder of the root module, or of the unit.
    pub dir: PathBuf,
    pub environment: Environment,
}

/// What tells the roots of one module apart. The default has no name, and only the inputs that always apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Environment {
    pub name: Option<SmolStr>,
    /// The tfvars files that Terraform reads only when they are named, the strongest last.
    pub var_files: Vec<PathBuf>,
    /// Those of them that serve other roots too.
    pub shared_files: Vec<PathBuf>,
    pub workspace: Option<SmolStr>,
}

impl Environment {
    /// True if its files are only there to be copied. They are checked, but nothing is planned with them.
    pub fn is_example(&self) -> bool {
        let mut words = self.name.iter().flat_map(|name| name.split(['.', '-', '_', '/']));
        words.any(|word| matches!(word, "example" | "examples" | "sample" | "template" | "dist"))
    }

    /// Gives false if the user has chosen another workspace than its own.
    pub fn suits(&self, options: &Options) -> bool {
        self.workspace.as_ref().zip(options.workspace.as_ref()).is_none_or(|(own, chosen)| own == chosen)
    }
}

/// The name of a tfvars file without its endings.
pub fn stem_of(path: &Path) -> &str {
    file_name(path).trim_end_matches(".json").trim_end_matches(".tfvars").trim_end_matches(".auto")
}

impl Root {
    /// The module in `dir`, in its default environment.
    pub fn at(dir: &Path) -> Root {
        Root { dir: dir.to_owned(), environment: Environment::default() }
    }
}

/// Why a module is taken for a root module, or for a child module that others call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// `tfsight.hcl` lists it under `roots`.
    NamedAsRoot,
    /// It has a `terragrunt.hcl`, or a stack generates it.
    Unit,
    Stack,
    HasBackend,
    ConfiguresProvider,
    HasVarFiles,
    HasLockFile,
    /// Nothing calls it, and it needs no input.
    Complete,
    /// `tfsight.hcl` lists it under `libraries`.
    NamedAsLibrary,
    Called,
    SourceOfUnits,
    UnderModulesFolder,
    NeedsInputs,
}

impl Role {
    pub fn is_root(self) -> bool {
        !matches!(
            self,
            Role::NamedAsLibrary | Role::Called | Role::SourceOfUnits | Role::UnderModulesFolder | Role::NeedsInputs
        )
    }

    /// The reason, worded to follow "because".
    pub fn reason(self) -> &'static str {
        match self {
            Role::NamedAsRoot => "`tfsight.hcl` lists it under `roots`",
            Role::Unit => "it is a Terragrunt unit",
            Role::Stack => "it is a Stack with deployments",
            Role::SourceOfUnits => "Terragrunt's units have it as their source",
            Role::HasBackend => "it has a backend",
            Role::ConfiguresProvider => "it configures a provider",
            Role::HasVarFiles => "it has tfvars files",
            Role::HasLockFile => "it has a lock file",
            Role::Complete => "nothing calls it and it has no required variable",
            Role::NamedAsLibrary => "`tfsight.hcl` lists it under `libraries`",
            Role::Called => "another module calls it",
            Role::UnderModulesFolder => "it is under a folder named `modules`",
            Role::NeedsInputs => "it has required variables, and no backend, provider block, tfvars file or lock file",
        }
    }
}
