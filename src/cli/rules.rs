//! `tfsight rules`.

use std::io::Write;

use anyhow::Context;

use super::Outcome;
use crate::rules::{RULES, find};

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule to explain; without it, all are listed
    code: Option<String>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut out = std::io::stdout().lock();
    match arguments.code {
        Some(code) => {
            let rule = find(&code).with_context(|| format!("there is no rule `{code}`; `tfsight rules` lists them"))?;
            writeln!(out, "{}: {}\n\n{}", rule.code, rule.summary, rule.full_page())?;
        }
        None => {
            let width = RULES.iter().map(|rule| rule.code.name.len()).max().unwrap_or(0);
            RULES.iter().try_for_each(|rule| writeln!(out, "{:width$}  {}", rule.code, rule.summary))?;
        }
    }
    Ok(Outcome::Clean)
}
