//! `tfsight explain`.

use std::io::{IsTerminal, Write, stdin};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};

use super::Outcome;
use super::inputs::{Inputs, existing_folder};
use super::preview::Layout;
use crate::plan::render;
use crate::workspace::{read_printout, read_printout_file};

#[derive(clap::Args)]
pub struct Arguments {
    /// A plan as JSON or text, or a provider's error; without it, standard input
    file: Option<PathBuf>,
    /// The plan's root module, in which to find the lines to blame
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let dir = arguments.dir.as_deref().map(existing_folder).transpose()?;
    let workspace = arguments.inputs.workspace(Vec::from_iter(dir.clone()), arguments.layout.audience())?;
    if let Some(dir) = &dir {
        ensure!(!workspace.snapshot().module(dir).files.is_empty(), "{} has no Terraform files", dir.display());
        workspace.load_providers([dir.as_path()]);
    }
    let (name, text) = match arguments.file.filter(|file| file != "-") {
        Some(file) => (file.display().to_string(), read_printout_file(&file)),
        None if stdin().is_terminal() => bail!("name a file, or pipe a plan in: `terraform plan | tfsight explain`"),
        None => ("standard input".to_owned(), read_printout(stdin())),
    };
    let printout = text
        .and_then(|text| workspace.snapshot().explain(&text, dir.as_deref(), &std::env::current_dir()?))
        .with_context(|| format!("cannot read {name}"))?;
    let Layout { format, .. } = arguments.layout;
    anstream::stdout().write_all(render::explanation(&printout, format, arguments.layout.options()).as_bytes())?;
    Ok(Outcome::Clean)
}
