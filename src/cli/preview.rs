//! `tfsight preview`.

use std::io::Write;
use std::path::PathBuf;

use super::Outcome;
use super::inputs::{Audience, Inputs, existing_folder};
use crate::plan::render::{self, Format};
use crate::workspace::CompareWith;

#[derive(clap::Args)]
pub struct Arguments {
    /// The root module
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Compare with a state file, or the output of `terraform state pull` or `terraform show -json`
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Compare with the same root at a git revision
    #[arg(long, value_name = "REV", conflicts_with = "state")]
    since: Option<String>,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(clap::Args)]
pub struct Layout {
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Show the changes that are folded as noise
    #[arg(long)]
    noise: bool,
    /// As for Markdown: read no file outside the repository, and hide values from the environment
    #[arg(long)]
    confine: bool,
}

impl Layout {
    pub fn audience(&self) -> Audience {
        if self.confine || self.format == Format::Markdown { Audience::Public } else { Audience::Private }
    }

    /// The stream that it goes through takes the colours off where they do not belong.
    pub fn options(&self) -> render::Options {
        render::Options { unfolds_noise: self.noise, colored: true, verdicts: false }
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let dir = existing_folder(&arguments.dir)?;
    let workspace = arguments.inputs.workspace(vec![dir.clone()], arguments.layout.audience())?;
    let against = match (arguments.state, arguments.since) {
        (Some(file), _) => CompareWith::State(file),
        (_, Some(revision)) => CompareWith::Revision(revision),
        _ => CompareWith::Default,
    };
    match against {
        CompareWith::Revision(_) => workspace.load_cached_providers([dir.as_path()]),
        _ => workspace.load_providers([dir.as_path()]),
    };
    let plan = workspace.snapshot().preview(&dir, &against)?;
    let Layout { format, .. } = arguments.layout;
    anstream::stdout().write_all(render::preview(&plan, format, arguments.layout.options()).as_bytes())?;
    if !plan.errors.is_empty() && format != Format::Text {
        eprintln!("error: the configuration has errors, so this preview is incomplete; `tfsight check` shows them");
    }
    Ok(Outcome::reporting(!plan.errors.is_empty()))
}
