//! Has the user's `terraform` or `tofu` download one module or one provider, which brings their credentials,
//! mirrors and signature checks.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, bail};
use regex::Regex;
use semver::Version;

use super::scratch::{Patience, Scratch};
use crate::address::ModuleSource;
use crate::config::Dialect;
use crate::diagnostic::on_one_line;
use crate::provider::installed_in;
use crate::syntax::quote;

/// `get` would go on to download what a module calls, once for each module that calls it. Asked for this
/// subdirectory, which no package has, it stops as soon as the package is there.
const NO_SUBDIRECTORY: &str = "tfsight-stops-here";
/// What the two programs say, of modules and of providers, when a registry has no version that fits.
const NO_VERSION: [&str; 2] = ["Unresolvable module version constraint", "no available releases match"];

/// The registry has the package, but in no version that the constraint allows.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoVersion(String);

pub struct Download {
    pub folder: PathBuf,
    /// Only what comes from a registry has one.
    pub version: Option<Version>,
    pub subdirectory: String,
}

pub struct Terraform<'a> {
    program: PathBuf,
    scratch: &'a Scratch,
    patience: &'a Patience,
}

impl<'a> Terraform<'a> {
    /// Takes the program of the configuration's dialect if it is on the PATH, and otherwise the other one.
    pub fn find(dialect: Option<Dialect>, scratch: &'a Scratch, patience: &'a Patience) -> anyhow::Result<Self> {
        let names = if dialect == Some(Dialect::OpenTofu) { ["tofu", "terraform"] } else { ["terraform", "tofu"] };
        let program = names.iter().find_map(|name| program_on_path(name));
        let program =
            program.context("neither `terraform` nor `tofu` is on the PATH, and tfsight needs one to download")?;
        Ok(Terraform { program, scratch, patience })
    }

    pub fn get_module(&self, source: &str, constraint: &str) -> anyhow::Result<Download> {
        static VERSION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^Downloading \S+ (\S+) for m\b").unwrap());
        static FOLDER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!(r"(?m)^- m in \.terraform[/\\]modules[/\\]m[/\\](.*){NO_SUBDIRECTORY}")).unwrap()
        });
        let source = quote(&ModuleSource::with_subdirectory(source, NO_SUBDIRECTORY));
        let version = if constraint.is_empty() { String::new() } else { format!("version = {}", quote(constraint)) };
        let output = self.run(&format!("module \"m\" {{\nsource = {source}\n{version}\n}}\n"), &["get"])?.text;
        // A registry's module is announced once it is there. Any other gets as far as the subdirectory.
        let announced = FOLDER.captures(&output);
        if announced.is_none() && !output.contains(&format!("subdir \"{NO_SUBDIRECTORY}\" not found")) {
            return Err(failure(&output));
        }
        let folder = self.scratch.work().join(".terraform/modules/m");
        if folder.is_symlink() {
            bail!("it is a folder of this machine, which is not downloaded; call it by a relative path");
        }
        Ok(Download {
            folder,
            version: VERSION.captures(&output).and_then(|found| Version::parse(&found[1]).ok()),
            subdirectory: announced.map(|found| found[1].replace('\\', "/")).unwrap_or_default(),
        })
    }

    pub fn get_provider(&self, address: &str, constraint: &str) -> anyhow::Result<Download> {
        let version = if constraint.is_empty() { String::new() } else { format!("version = {}", quote(constraint)) };
        let required = format!("required_providers {{\np = {{\nsource = {}\n{version}\n}}\n}}", quote(address));
        let output = self.run(&format!("terraform {{\n{required}\n}}\n"), &["init", "-input=false"])?;
        if !output.succeeded {
            return Err(failure(&output.text));
        }
        let program = installed_in(&self.scratch.work().join(".terraform")).pop();
        let program = program.context("`init` installed no program for this platform; is it under `dev_overrides`?")?;
        let folder = program.path.parent().unwrap_or(&program.path).to_owned();
        Ok(Download { folder, version: Some(program.version), subdirectory: String::new() })
    }

    fn run(&self, configuration: &str, arguments: &[&str]) -> anyhow::Result<super::scratch::Output> {
        fs::write(self.scratch.work().join("main.tf"), configuration)?;
        let mut command = Command::new(&self.program);
        command.args(arguments).arg("-no-color").env("CHECKPOINT_DISABLE", "1");
        for (name, value) in std::env::vars_os() {
            let name = name.to_string_lossy();
            // These are meant for the user's own roots. A log would hold the credentials in a source.
            if ["TF_DATA_DIR", "TF_WORKSPACE", "TF_CLI_ARGS", "TF_LOG"].iter().any(|start| name.starts_with(start)) {
                command.env_remove(&*name);
            } else if ["TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"].contains(&&*name) && !value.is_empty() {
                command.env(&*name, std::path::absolute(Path::new(&value))?);
            }
        }
        self.scratch.run(command, self.patience)
    }
}

/// A relative entry of the PATH does not count, as it would let a workspace supply the program.
pub(super) fn program_on_path(name: &str) -> Option<PathBuf> {
    which::which_all_global(name).ok()?.find(|path| path.is_absolute())
}

/// The first error in `output` as one line, without what is only about the scratch configuration.
fn failure(output: &str) -> anyhow::Error {
    static OF_SCRATCH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r#"/*{NO_SUBDIRECTORY}| "m"| \((?:"m" )?(?:from )?main\.tf:\d+\)"#)).unwrap()
    });
    static SOURCE_AGAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"Could not download module source code from "[^"]*": (error downloading '[^']*': )?"#).unwrap()
    });
    let output = output.replace("\r\n", "\n");
    let error = output.split_once("Error: ").map_or(output.trim(), |(_, error)| error);
    let paragraphs = error.split("\n\n").filter(|paragraph| !paragraph.trim_start().starts_with("on main.tf"));
    let words = paragraphs.take(2).map(on_one_line);
    let message = words.collect::<Vec<_>>().join(": ");
    let message = SOURCE_AGAIN.replace(&OF_SCRATCH.replace_all(&message, ""), "").into_owned();
    if NO_VERSION.iter().any(|phrase| message.contains(phrase)) {
        NoVersion(message).into()
    } else if message.is_empty() {
        anyhow::anyhow!("the program ended without a download or a message")
    } else {
        anyhow::anyhow!(message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_one_line_about_the_package() {
        let output = format!(
            "Fetching...\n\nError: No luck\n\n  on main.tf line 1:\n   1: module \"m\" {{\n\nModule \"m\" (main.tf:1) \
             at\n\"a/b/c//{NO_SUBDIRECTORY}\" is gone.\n\nMore advice.\n"
        );
        assert_eq!(failure(&output).to_string(), "No luck: Module at \"a/b/c\" is gone.");
    }
}
