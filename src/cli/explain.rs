//! `tfsight explain`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::Outcome;
use super::inputs::{Inputs, existing_folder};
use super::preview::Layout;
use crate::plan::{advise, real, render};
use crate::schema::Catalog;
use crate::workspace::{Workspace, read_printout};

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
    let options = arguments.inputs.options()?;
    let mut catalog = Catalog { given: options.schemas.clone(), installed: Vec::new() };
    let dir = arguments.dir.as_deref().map(existing_folder).transpose()?;
    let configuration = dir.map(|dir| (Workspace::new(vec![dir.clone()], options), dir));
    if let Some((workspace, dir)) = &configuration {
        ensure!(!workspace.snapshot().module(dir).files.is_empty(), "{} has no Terraform files", dir.display());
        workspace.load_providers([dir.as_path()]);
        catalog.given.splice(..0, workspace.snapshot().schemas_beside_the_bundle(dir));
    }
    let (name, text) = match arguments.file.filter(|file| file != "-") {
        Some(file) => {
            (file.display().to_string(), std::fs::File::open(&file).map_err(Into::into).and_then(read_printout))
        }
        None => {
            ensure!(
                !std::io::stdin().is_terminal(),
                "name a file, or pipe a plan in: `terraform plan | tfsight explain`"
            );
            ("standard input".to_owned(), read_printout(std::io::stdin()))
        }
    };
    let mut printout =
        text.and_then(|text| real::read(&text, &catalog)).with_context(|| format!("cannot read {name}"))?;
    printout.plan.changes.iter_mut().for_each(|change| change.advice = advise(change));
    if let Some((workspace, dir)) = &configuration {
        workspace.snapshot().blame(dir, &mut printout.plan, &std::env::current_dir()?)?;
    }
    let Layout { format, .. } = arguments.layout;
    anstream::stdout().write_all(render::explanation(&printout, format, arguments.layout.options()).as_bytes())?;
    Ok(Outcome::Clean)
}
