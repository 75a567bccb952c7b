//! `tfsight rules`.

use std::io::Write;

use anyhow::ensure;

use super::Outcome;
use crate::rules::pages;
use crate::workspace::{Options, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule to explain; without it, all are listed
    code: Option<String>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut out = std::io::stdout().lock();
    let here = std::env::current_dir()?;
    let settings = Workspace::new(vec![here.clone()], Options::default()).snapshot().settings(&here);
    let mut pages = pages([&settings.knowledge]);
    match arguments.code {
        Some(code) => {
            pages.retain(|page| page.code.name == code);
            ensure!(!pages.is_empty(), "there is no rule `{code}`; `tfsight rules` lists them");
            pages.iter().try_for_each(|page| writeln!(out, "{}: {}\n\n{}", page.code, page.summary, page.text))?;
        }
        None => {
            let width = pages.iter().map(|page| page.code.name.len()).max().unwrap_or(0);
            pages.iter().try_for_each(|page| writeln!(out, "{:width$}  {}", page.code, page.summary))?;
        }
    }
    Ok(Outcome::Clean)
}
