//! `tfsight fmt`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use rayon::prelude::*;

use super::inputs::{existing, folders_of};
use super::{Outcome, diff};
use crate::config::SourceFile;
use crate::syntax::{self, Encoding, FileId, LineIndex};
use crate::workspace::write::Replacement;
use crate::workspace::{MAX_FILE_BYTES, Options, Snapshot, Workspace};

const SUFFIXES: [&str; 7] = [".tf", ".tofu", ".tfvars", ".tftest.hcl", ".tofutest.hcl", ".tfmock.hcl", ".tfquery.hcl"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders to search; `-` formats standard input to standard output
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing, and exit with 1 if a file is not formatted
    #[arg(long)]
    check: bool,
    /// Write nothing, and show what would change
    #[arg(long)]
    diff: bool,
}

/// What to print for one file, and whether it was not yet formatted.
struct Report {
    output: String,
    differs: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let files: Vec<anyhow::Result<PathBuf>> = arguments.paths.iter().flat_map(|path| files_under(path)).collect();
    // Only a diff reads the workspace, to learn which values are sensitive.
    let asked: Vec<PathBuf> = arguments.paths.iter().filter_map(|path| existing(path).ok()).collect();
    let snapshot = Workspace::new(folders_of(&asked), Options::default()).snapshot();
    let reports: Vec<anyhow::Result<Report>> =
        files.into_par_iter().map(|path| format_file(&path?, &arguments, &snapshot)).collect();
    let mut differs = false;
    let mut failures = 0;
    for report in reports {
        match report {
            Ok(report) => {
                differs |= report.differs;
                std::io::stdout().write_all(report.output.as_bytes())?;
            }
            Err(error) => {
                failures += 1;
                eprintln!("error: {error:#}");
            }
        }
    }
    ensure!(failures == 0, "{failures} {} left unformatted", if failures == 1 { "file was" } else { "files were" });
    Ok(Outcome::reporting(differs && arguments.check))
}

fn files_under(path: &Path) -> Vec<anyhow::Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let walk = ignore::WalkBuilder::new(path).standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp).build();
    let is_wanted =
        |path: &Path| SUFFIXES.iter().any(|suffix| path.to_string_lossy().ends_with(suffix)) && !path.is_dir();
    walk.map(|entry| Ok(entry?.into_path()))
        .filter(|path| path.as_deref().map_or(true, is_wanted))
        .map(|path| path.map(|path| path.strip_prefix(".").map_or(path.clone(), Path::to_owned)))
        .collect()
}

fn format_file(path: &Path, arguments: &Arguments, snapshot: &Snapshot) -> anyhow::Result<Report> {
    let is_piped = path == "-";
    let name = if is_piped { "<stdin>".into() } else { path.display().to_string() };
    let text = if is_piped { read(std::io::stdin()) } else { open(path).and_then(read) };
    let text = text.with_context(|| format!("cannot read {name}"))?;
    let file = SourceFile::parse(FileId::NONE, path.to_owned(), text.into()).syntax;
    let formatted = syntax::format(&file).map_err(|error| {
        let at = LineIndex::new(file.text.clone()).position(error.span.start, Encoding::Characters);
        anyhow!("{name}:{}:{}: {}", at.line + 1, at.column + 1, error.message)
    })?;
    let differs = formatted != *file.text;
    let output = if arguments.diff {
        let secrets = if differs && !is_piped { diff::secrets_of(snapshot, &existing(path)?) } else { Vec::new() };
        diff::unified([&file.text, &formatted], [&name, &name], &secrets)
    } else if is_piped && !arguments.check {
        formatted
    } else if differs {
        if !arguments.check {
            Replacement::prepare(path, &file.text, &formatted)
                .and_then(Replacement::commit)
                .with_context(|| format!("cannot write {name}"))?;
        }
        name + "\n"
    } else {
        String::new()
    };
    Ok(Report { output, differs })
}

fn open(path: &Path) -> anyhow::Result<std::fs::File> {
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    if path.extension().is_some_and(|extension| extension == "json") {
        bail!("only the native syntax is formatted, not JSON");
    }
    Ok(std::fs::File::open(path)?)
}

fn read(source: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is past the limit of {} MiB", MAX_FILE_BYTES >> 20);
    String::from_utf8(bytes).map_err(|_| anyhow!("it is not UTF-8 text"))
}
