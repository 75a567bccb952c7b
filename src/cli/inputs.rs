//! The options and the handling of paths that the commands share.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::config::FileKind;
use crate::paths::in_real_case;
use crate::workspace::{GivenInput, Options, Snapshot, Workspace, normalize, read_schemas};

#[derive(clap::Args)]
struct Flags {
    /// Set a root variable; of several `--var` and `--var-file`, the last wins
    #[arg(long, value_name = "NAME=VALUE")]
    var: Vec<String>,
    /// Read root variables from a tfvars file
    #[arg(long, value_name = "FILE")]
    var_file: Vec<PathBuf>,
    /// Use one of the root's environments, which `tfsight roots` lists
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// The value of `terraform.workspace`
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// Let `check`, Markdown and --confine read files in this folder, though it is outside the repository
    #[arg(long, value_name = "DIR")]
    allow_read: Vec<PathBuf>,
    /// Add the output of `terraform providers schema -json`
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
}

/// [`Flags`], with the order in which `--var` and `--var-file` were given.
pub struct Inputs {
    flags: Flags,
    positions: [Vec<usize>; 2],
}

impl clap::FromArgMatches for Inputs {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Inputs, clap::Error> {
        let positions = ["var", "var_file"].map(|flag| matches.indices_of(flag).into_iter().flatten().collect());
        Ok(Inputs { flags: Flags::from_arg_matches(matches)?, positions })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Inputs::from_arg_matches(matches).map(|inputs| *self = inputs)
    }
}

impl clap::Args for Inputs {
    fn augment_args(command: clap::Command) -> clap::Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Flags::augment_args_for_update(command)
    }
}

/// The path as a workspace wants it; an error if there is nothing there.
pub fn existing(path: &Path) -> anyhow::Result<PathBuf> {
    path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(in_real_case(normalize(&std::path::absolute(path)?)))
}

pub fn all_existing(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    paths.iter().map(|path| existing(path)).collect()
}

pub fn existing_folder(path: &Path) -> anyhow::Result<PathBuf> {
    let folder = existing(path)?;
    ensure!(folder.is_dir(), "{} is not a folder", path.display());
    Ok(folder)
}

/// As [`existing_folder`], but a unit that a stack is yet to generate counts too.
pub fn root_folder(path: &Path) -> anyhow::Result<PathBuf> {
    let dir = in_real_case(normalize(&std::path::absolute(path)?));
    let is_unit = || {
        Workspace::new(Vec::from_iter(std::env::current_dir().ok()), Options::default()).snapshot().unit(&dir).is_some()
    };
    if !dir.exists() && is_unit() { Ok(dir) } else { existing_folder(path) }
}

/// Fails if `--env` names an environment that none of the modules in `dirs` has.
pub fn check_environment(snapshot: &Snapshot, dirs: &[PathBuf]) -> anyhow::Result<()> {
    let Some(name) = &snapshot.options.environment else { return Ok(()) };
    let known: BTreeSet<_> = dirs.iter().flat_map(|dir| snapshot.environment_names(dir)).collect();
    ensure!(!known.is_empty(), "there is no environment `{name}`, nor any other; `tfsight.hcl` can declare one");
    ensure!(known.contains(name), "there is no environment `{name}`, only {}", Vec::from_iter(known).join(", "));
    Ok(())
}

/// The folders that hold the modules of `paths`.
pub fn folders_of(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> =
        paths.iter().filter_map(|path| path.ancestors().find(|folder| folder.is_dir()).map(PathBuf::from)).collect();
    // A tfvars or test file may belong to a module further up.
    let is_module = |dir: &&Path| {
        let mut entries = dir.read_dir().into_iter().flatten().flatten();
        entries.any(|entry| FileKind::of(&entry.path()).declares())
    };
    let beside_modules = paths.iter().filter(|path| matches!(FileKind::of(path), FileKind::Variables | FileKind::Test));
    folders.extend(beside_modules.filter_map(|path| path.parent()?.parent()).filter(is_module).map(Path::to_owned));
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    folders
}

/// Who will read a command's output.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// Whoever runs it, who can read the machine's files and environment anyway.
    Private,
    /// Others, as in a pull request. They see nothing of files outside the repository, or of the environment.
    Public,
}

impl Inputs {
    pub fn workspace(&self, folders: Vec<PathBuf>, audience: Audience) -> anyhow::Result<Workspace> {
        let options = self.options()?;
        if audience == Audience::Private {
            return Ok(Workspace::new(folders, options));
        }
        let allowed = all_existing(&self.flags.allow_read)?;
        Ok(Workspace::confined(folders, Options { env_vars: options.env_vars.hidden(), ..options }, &allowed))
    }

    fn options(&self) -> anyhow::Result<Options> {
        let values = self.flags.var.iter().map(|assignment| {
            // The value may be a secret, so the message does not repeat it.
            let (name, value) = assignment.split_once('=').context("--var needs NAME=VALUE")?;
            Ok(GivenInput::Value(name.into(), value.to_owned()))
        });
        let files = self.flags.var_file.iter().map(|path| existing(path).map(GivenInput::File));
        let mut inputs: Vec<_> = self.positions.iter().flatten().zip(values.chain(files)).collect();
        inputs.sort_by_key(|(position, _)| **position);
        let mut options = Options {
            inputs: inputs.into_iter().map(|(_, input)| input).collect::<anyhow::Result<_>>()?,
            workspace: self.flags.workspace.as_deref().map(Into::into),
            environment: self.flags.env.as_deref().map(Into::into),
            checks_one_environment: self.flags.env.is_some(),
            // From the home folder or above, that would be the whole machine.
            working_directory: std::env::current_dir().ok().filter(|dir| {
                dirs::home_dir().is_none_or(|home| !home.starts_with(dir))
                    && dir.parent().is_some()
                    && *dir != std::env::temp_dir()
            }),
            ..Options::of_this_process()
        };
        for path in &self.flags.schema {
            options
                .schemas
                .extend(read_schemas(path).with_context(|| format!("cannot read the schema {}", path.display()))?);
        }
        Ok(options)
    }
}
