//! `tfsight check`: the editor's diagnostics, for CI and hooks.
//!
//! Start with [`run`].

mod baseline;
mod fix;
mod machine;
mod places;
mod text;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
pub use places::Places;
use rayon::prelude::*;
pub use text::render;

use self::baseline::Baseline;
use super::Outcome;
use super::inputs::{Audience, Inputs, all_existing, check_environment, folders_of};
use crate::config::{FileKind, ModuleOrigin};
use crate::diagnostic::{Diagnostic, Fix, Severity, ignore_fix};
use crate::workspace::{Job, Snapshot, merge, path_of};

/// A run that ends sooner shows no progress bar.
const QUIET_TIME: std::time::Duration = std::time::Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders to search for modules; a file stands for its module
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Report only what a git revision does not have; `main...` is the merge base with main
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Leave out what is less grave. Without it, a terminal only counts infos and hints
    #[arg(long, value_enum, value_name = "SEVERITY")]
    min_severity: Option<Severity>,
    /// Write an ignore comment for each error and warning, or for all that --min-severity leaves
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes"])]
    add_ignores: bool,
    /// Apply the fixes that keep the plan as it is, or that are an error's only meaning
    #[arg(long)]
    fix: bool,
    /// As --fix, and also apply each finding's most likely fix
    #[arg(long)]
    unsafe_fixes: bool,
    /// Show what the fixes or the ignore comments would change, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    /// GitLab's code quality report
    Gitlab,
}

fn jobs(snapshot: &Snapshot, paths: &[PathBuf]) -> Vec<Job> {
    let graph = snapshot.graph();
    let is_asked_for = |path: &std::path::Path| {
        paths.iter().any(|asked| path.starts_with(asked) || asked.is_file() && graph.module_of(asked) == Some(path))
    };
    let modules: Vec<_> = graph.modules().filter(|dir| is_asked_for(dir)).collect();
    let foreign = paths.iter().filter(|path| FileKind::of(path) == FileKind::OtherHcl);
    let lone = graph.lone_files.iter().filter(|file| is_asked_for(file)).chain(foreign).cloned();
    let settings = paths
        .iter()
        .flat_map(|path| path.ancestors())
        .map(|dir| dir.join(crate::workspace::SETTINGS_FILE))
        .filter(|file| file.is_file());
    let mut jobs: Vec<Job> = modules
        .par_iter()
        .flat_map_iter(|dir| snapshot.jobs_of(dir).into_iter().chain(snapshot.provider_job(dir)))
        .collect();
    jobs.extend(lone.chain(settings).map(Job::File));
    jobs
}

fn diagnose(snapshot: &Snapshot, jobs: &[Job]) -> anyhow::Result<Vec<Diagnostic>> {
    let progress = ProgressBar::new(jobs.len() as u64)
        .with_style(ProgressStyle::with_template("checking {wide_bar} {pos}/{len}")?);
    let done = std::sync::atomic::AtomicU64::new(0);
    let results = jobs.par_iter().with_max_len(1).map(|job| {
        let count = done.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        if progress.elapsed() > QUIET_TIME {
            progress.set_position(count);
        }
        snapshot.diagnose(job)
    });
    let results = results.collect::<Result<Vec<_>, _>>()?;
    progress.finish_and_clear();
    Ok(merge(results.iter().flat_map(|found| found.iter())))
}

/// The findings that the same call would have made at a revision.
fn baseline_at(snapshot: &Snapshot, paths: &[PathBuf], revision: &str) -> anyhow::Result<Baseline> {
    let earlier = snapshot.earlier_workspace(revision)?;
    Ok(Baseline::new(diagnose(&earlier, &jobs(&earlier, paths))?, &earlier))
}

/// The comment that silences a finding, if it is in a file of the user's that can have one.
fn ignore_comment(found: &Diagnostic, snapshot: &Snapshot) -> Option<Fix> {
    let path = path_of(found.span.file);
    let is_the_users = path.is_file() && snapshot.origin_of(&path) == ModuleOrigin::Local;
    if is_the_users { ignore_fix(found, &snapshot.source(&path)) } else { None }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let paths = all_existing(&arguments.paths)?;
    let workspace = arguments.inputs.workspace(folders_of(&paths), Audience::Public)?;
    check_environment(&workspace.snapshot(), &workspace.snapshot().modules_under(&folders_of(&paths)))?;
    workspace.load_providers(workspace.snapshot().graph().modules());
    if jobs(&workspace.snapshot(), &paths).is_empty() {
        eprintln!("note: there are no Terraform files here");
    }
    let baseline =
        arguments.since.as_ref().map(|since| baseline_at(&workspace.snapshot(), &paths, since)).transpose()?;
    let least_grave = arguments.min_severity.unwrap_or(Severity::Hint);
    let findings = |snapshot: &Snapshot| {
        let mut found = diagnose(snapshot, &jobs(snapshot, &paths))?;
        found.retain(|found| found.severity <= least_grave);
        anyhow::Ok(match &baseline {
            Some(baseline) => baseline.leave_only_new(found, snapshot),
            None => found,
        })
    };
    let mut diagnostics = findings(&workspace.snapshot())?;
    if arguments.fix || arguments.unsafe_fixes || arguments.diff || arguments.add_ignores {
        let before_the_fixes = outcome_of(&diagnostics);
        let fix_of = |found: &Diagnostic, snapshot: &Snapshot| arguments.fix_of(found, snapshot);
        let fixed = fix::settle(&workspace, &mut diagnostics, fix_of, findings)?;
        if arguments.diff {
            anstream::stdout().write_all(fixed.diff().as_bytes())?;
            return Ok(before_the_fixes);
        }
        fixed.write()?;
    }
    print(&diagnostics, &workspace.snapshot(), &arguments)?;
    // Freeing every tree one by one would only delay the exit.
    std::mem::forget(workspace);
    Ok(outcome_of(&diagnostics))
}

fn outcome_of(diagnostics: &[Diagnostic]) -> Outcome {
    Outcome::reporting(diagnostics.iter().any(|found| found.severity <= Severity::Warning))
}

impl Arguments {
    /// The fix or the ignore comment that the flags ask for.
    fn fix_of(&self, found: &Diagnostic, snapshot: &Snapshot) -> Option<Fix> {
        if !self.add_ignores {
            return found.automatic_fix(self.unsafe_fixes).cloned();
        }
        if found.severity > self.min_severity.unwrap_or(Severity::Warning) {
            return None;
        }
        ignore_comment(found, snapshot)
    }
}

fn print(diagnostics: &[Diagnostic], snapshot: &Snapshot, arguments: &Arguments) -> std::io::Result<()> {
    let places = Places::new(snapshot)?;
    let mut out = anstream::stdout().lock();
    match arguments.format {
        Format::Text => {
            // Infos and hints are folded only for a terminal, so that a script reads them all.
            let folds = arguments.min_severity.is_none() && std::io::stdout().is_terminal();
            let (folded, shown): (Vec<_>, Vec<_>) =
                diagnostics.iter().cloned().partition(|found| folds && found.severity > Severity::Warning);
            out.write_all((render(&shown, &places) + &text::folded(&folded)).as_bytes())?;
            eprintln!("{}", text::summary(diagnostics));
            Ok(())
        }
        Format::Json => writeln!(out, "{:#}", machine::json(diagnostics, &places)),
        Format::Sarif => writeln!(out, "{:#}", machine::sarif(diagnostics, &places, snapshot)),
        Format::Gitlab => writeln!(out, "{:#}", machine::gitlab(diagnostics, &places, snapshot)),
        Format::Github => out.write_all(machine::github(diagnostics, &places).as_bytes()),
    }
}
