//! `tfsight roots`: what each `terraform plan` of a repository runs on.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::inputs::{Audience, Inputs, all_existing, check_environment, folders_of};
use super::{Format, Outcome};
use crate::paths::{slashed_or_dot, way_to};
use crate::plan::RootStatus;
use crate::plan::render::columns;
use crate::workspace::ListedRoot;

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders to search for roots
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// List only the roots that the changes since a git revision can reach; `main...` is the merge base with main
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let folders = folders_of(&all_existing(&arguments.paths)?);
    let snapshot = arguments.inputs.workspace(folders.clone(), Audience::Public)?.snapshot();
    check_environment(&snapshot, &snapshot.modules_under(&folders))?;
    let roots: Vec<ListedRoot> = match &arguments.since {
        Some(revision) => snapshot.compared_with(revision)?.reached_roots(),
        None => snapshot.roots_under(&folders).into_iter().map(ListedRoot::from).collect(),
    };
    let here = std::env::current_dir()?;
    let text = match arguments.format {
        Format::Text => {
            let rows: Vec<_> = roots.iter().map(|root| row(root, &here)).collect();
            columns(&rows).iter().map(|line| format!("{line}\n")).collect()
        }
        Format::Json => {
            format!("{:#}\n", json!({ "roots": roots.iter().map(|it| to_json(it, &here)).collect::<Json>() }))
        }
    };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(Outcome::Clean)
}

pub fn relative(path: &Path, here: &Path) -> String {
    slashed_or_dot(&way_to(path, here))
}

fn row(ListedRoot { summary, status, .. }: &ListedRoot, here: &Path) -> [String; 3] {
    let mut details = Vec::from_iter((*status != RootStatus::Existing).then(|| status.word().to_owned()));
    details.extend(summary.is_unit.then(|| "Terragrunt unit".to_owned()));
    details.extend((summary.workspace != "default").then(|| format!("workspace {}", summary.workspace)));
    details.extend(summary.var_files.iter().map(|path| relative(path, here)));
    let name = summary.root.environment.name.as_deref().unwrap_or_default();
    [relative(&summary.root.dir, here), name.to_owned(), details.join(", ")]
}

pub fn to_json(ListedRoot { summary, status, .. }: &ListedRoot, here: &Path) -> Json {
    let mut object = json!({
        "dir": relative(&summary.root.dir, here),
        "environment": summary.root.environment.name,
        "var_files": summary.var_files.iter().map(|path| relative(path, here)).collect::<Json>(),
        "workspace": summary.workspace,
        "terragrunt": summary.is_unit,
    });
    if *status != RootStatus::Existing {
        object["status"] = json!(status.word());
    }
    object
}
