//! `tfsight fetch`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Context;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use signal_hook::consts::TERM_SIGNALS;

use super::Outcome;
use super::inputs::{Audience, Inputs, all_existing, folders_of};
use crate::fetch::{Cache, PackageKind, Patience};
use crate::plan::render::printable;
use crate::workspace::{FetchEvent, FetchRequest};

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders to search for modules; a file stands for its module
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fetch only these kinds
    #[arg(long, value_enum, value_delimiter = ',', value_name = "KIND")]
    only: Vec<PackageKind>,
    /// Ask again for what can move: branches, tags, archives and ranges of versions
    #[arg(long)]
    refresh: bool,
    /// Also fetch the modules that this git revision calls, for `preview --since`
    #[arg(long, value_name = "GIT_REV")]
    since: Option<String>,
    /// Give up on a download when nothing has arrived for this long
    #[arg(long, value_name = "SECONDS", default_value_t = Patience::default().silence.as_secs(),
          value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// List what the cache holds
    #[arg(long, conflicts_with_all = ["paths", "only", "refresh", "since", "clear"])]
    list: bool,
    /// Empty the cache
    #[arg(long, conflicts_with_all = ["paths", "only", "refresh", "since"])]
    clear: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let cache = Cache::of_this_user().context("this user has no cache folder")?;
    if arguments.list {
        list(&cache)?;
        return Ok(Outcome::Clean);
    }
    if arguments.clear {
        cache.clear()?;
        eprintln!("The cache in {} is empty.", cache.top.display());
        return Ok(Outcome::Clean);
    }
    let paths = all_existing(&arguments.paths)?;
    let request = FetchRequest {
        folders: folders_of(&paths),
        only: arguments.only,
        refreshes: arguments.refresh,
        since: arguments.since,
        patience: Patience { silence: Duration::from_secs(arguments.timeout), ..Patience::default() },
    };
    // An interrupted fetch stops its programs and deletes their scratch folders before it ends.
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, request.patience.is_cancelled.clone())?;
    }
    let workspace = arguments.inputs.workspace(request.folders.clone(), Audience::Public)?;
    let progress = ProgressBar::new(0).with_style(ProgressStyle::with_template("{spinner} {pos}/{len} {wide_msg}")?);
    progress.enable_steady_tick(Duration::from_millis(100));
    let report = workspace.fetch(&request, &|event| {
        if !request.patience.is_cancelled.load(Ordering::Relaxed) {
            show(event, &progress);
        }
    });
    progress.finish_and_clear();
    let report = report?;
    eprintln!("{}", report.summary());
    Ok(Outcome::reporting(!report.failed.is_empty()))
}

fn show(event: FetchEvent, progress: &ProgressBar) {
    match event {
        FetchEvent::Planned(count) => return progress.inc_length(count as u64),
        FetchEvent::Started(name) => return progress.set_message(printable(name)),
        FetchEvent::AlreadyThere => {}
        // The downloads go on if nobody reads the results.
        FetchEvent::Fetched(text) => _ = progress.suspend(|| writeln!(std::io::stdout(), "{text}")),
        FetchEvent::Failed(text) => progress.suspend(|| eprintln!("error: {text}")),
        FetchEvent::Undocumented(text) => progress.suspend(|| eprintln!("warning: {text}")),
    }
    progress.inc(1);
}

fn list(cache: &Cache) -> std::io::Result<()> {
    let index = cache.read_index();
    let mut records: Vec<_> = index.packages.values().collect();
    records.sort_by_key(|record| (record.kind, &record.name));
    let mut total = 0;
    for record in records {
        for release in &record.releases {
            let size = cache.size_of(release);
            total += size;
            let name = printable(&format!("{} {}", record.name, release.label));
            let size = HumanBytes(size).to_string();
            writeln!(std::io::stdout(), "{:8}  {}  {size:>10}  {}", record.kind, release.fetched, name.trim_end())?;
        }
    }
    eprintln!("{} in {}", HumanBytes(total), cache.top.display());
    Ok(())
}
