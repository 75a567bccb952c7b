//! `tfsight test`: a module's test files, run with no provider.
//!
//! Start with [`run`].

mod junit;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::check::{Places, render};
use super::inputs::{Audience, Inputs, existing_folder};
use super::roots::relative;
use super::{Format, Outcome};
use crate::diagnostic::Diagnostic;
use crate::rules::FAILED_TEST;
use crate::testing::{RunReport, Status};
use crate::workspace::{Snapshot, normalize};

#[derive(clap::Args)]
pub struct Arguments {
    /// The module to test
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Run only this test file, given by its path from the module
    #[arg(long, value_name = "FILE")]
    filter: Vec<PathBuf>,
    /// The folder of the test files that are not beside the module's own, by its path from the module
    #[arg(long, value_name = "DIR", default_value = "tests")]
    test_directory: PathBuf,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit_xml: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

struct FileReport {
    /// The path from the working directory.
    name: String,
    runs: Arc<[RunReport]>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let dir = existing_folder(&arguments.dir)?;
    let snapshot = arguments.inputs.workspace(vec![dir.clone()], Audience::Private)?.snapshot();
    let paths = chosen_files(&snapshot, &dir, &arguments)?;
    let places = Places::new(&snapshot)?;
    for path in &paths {
        // Without a run to fail, a file that cannot be read would look like one that passes.
        let file = snapshot.source(path);
        let has_runs = file.syntax.body.blocks_named("run").next().is_some();
        if !has_runs && let Some(error) = file.syntax.errors.first() {
            anyhow::bail!("{}: {}", places.label(error.span), error.message);
        }
    }
    let here = std::env::current_dir()?;
    let report = |path: &PathBuf| Ok(FileReport { name: relative(path, &here), runs: snapshot.run_tests(&dir, path)? });
    let files: Vec<FileReport> = paths.par_iter().map(report).collect::<anyhow::Result<_>>()?;
    if let Some(path) = &arguments.junit_xml {
        std::fs::write(path, junit::render(&files, &places))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    let count = |status: Status| files.iter().flat_map(|file| &*file.runs).filter(|run| run.status == status).count();
    let mut out = anstream::stdout().lock();
    match arguments.format {
        Format::Json => writeln!(out, "{:#}", to_json(&files, &places))?,
        Format::Text if files.is_empty() => eprintln!("note: there are no test files here"),
        Format::Text => {
            files.iter().try_for_each(|file| out.write_all(to_text(file, &places).as_bytes()))?;
            let [passed, failed, undecided] = [Status::Pass, Status::Fail, Status::Undecided].map(count);
            eprintln!("{passed} passed, {failed} failed, {undecided} undecided.");
        }
    }
    Ok(Outcome::reporting(count(Status::Fail) > 0))
}

fn chosen_files(snapshot: &Snapshot, dir: &Path, arguments: &Arguments) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = snapshot.test_files_in(dir, &normalize(&dir.join(&arguments.test_directory)));
    let chosen: Vec<PathBuf> = arguments.filter.iter().map(|path| normalize(&dir.join(path))).collect();
    for (path, written) in chosen.iter().zip(&arguments.filter) {
        ensure!(files.contains(path), "{} is no test file of the module or of its test directory", written.display());
    }
    files.retain(|path| chosen.is_empty() || chosen.contains(path));
    Ok(files)
}

/// A message with its place, for where there is no room to show the source.
fn located(message: &Diagnostic, places: &Places) -> String {
    if !message.span.is_in_a_file() {
        return message.full_message();
    }
    format!("{}: {}", places.label(message.span), message.full_message())
}

fn to_json(files: &[FileReport], places: &Places) -> Json {
    let runs = files.iter().flat_map(|file| {
        file.runs.iter().map(|run| {
            let messages: Vec<String> = run.messages.iter().map(|message| located(message, places)).collect();
            json!({ "file": file.name, "run": run.name, "status": run.status.word(), "messages": messages })
        })
    });
    json!({ "runs": runs.collect::<Json>() })
}

fn to_text(file: &FileReport, places: &Places) -> String {
    let mut text = format!("{}\n", file.name);
    for run in file.runs.iter() {
        text += &format!("  {:9}  {}\n", run.status.word(), run.name);
        if run.status == Status::Fail {
            let coded = run.messages.iter().map(|message| Diagnostic { code: FAILED_TEST, ..message.clone() });
            text += &format!("\n{}", render(&coded.collect::<Vec<_>>(), places));
        } else if let Some(reason) = run.messages.first() {
            text += &format!("  {:9}  {}: {}\n", "", places.label(reason.span), reason.message);
        }
    }
    text
}
