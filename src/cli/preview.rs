//! `tfsight preview`.

use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::inputs::{Audience, Inputs, check_environment, existing_folder, root_folder};
use super::{Outcome, roots};
use crate::plan::render::{self, Format, Report, RootPlan};
use crate::plan::{Plan, RootStatus};
use crate::workspace::{CompareWith, ListedRoot, Snapshot};

#[derive(clap::Args)]
pub struct Arguments {
    /// The root module, or a Terragrunt unit; with --all, the folder to search
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Preview every root under DIR, as one report; with --since, those that the changes can reach
    #[arg(long, conflicts_with = "state")]
    all: bool,
    /// Compare with a state file, or the output of `terraform state pull` or `terraform show -json`
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Compare with the same root at a git revision; `main...` is the merge base with main
    #[arg(long, value_name = "REV", conflicts_with = "state")]
    since: Option<String>,
    /// Exit with 1 if anything would be destroyed or replaced
    #[arg(long)]
    fail_on_destroy: bool,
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
        render::Options { unfolds_noise: self.noise, colored: true, ..Default::default() }
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let dir = if arguments.all { existing_folder(&arguments.dir)? } else { root_folder(&arguments.dir)? };
    let workspace = arguments.inputs.workspace(vec![dir.clone()], arguments.layout.audience())?;
    let dirs =
        if arguments.all { workspace.snapshot().modules_under(std::slice::from_ref(&dir)) } else { vec![dir.clone()] };
    match arguments.since {
        Some(_) => workspace.load_cached_providers(dirs.iter().map(PathBuf::as_path)),
        None => workspace.load_providers(dirs.iter().map(PathBuf::as_path)),
    };
    let snapshot = workspace.snapshot();
    check_environment(&snapshot, &dirs)?;
    let (text, plans) =
        if arguments.all { every_root(&snapshot, &arguments)? } else { one_folder(&snapshot, &dir, &arguments)? };
    anstream::stdout().write_all(text.as_bytes())?;

    let has_errors = plans.iter().any(|plan| !plan.errors.is_empty());
    if has_errors && arguments.layout.format != Format::Text {
        eprintln!("error: the configuration has errors, so this preview is incomplete; `tfsight check` shows them");
    }
    let must_not_destroy = arguments.fail_on_destroy && plans.iter().any(Plan::destroys);
    if must_not_destroy {
        eprintln!("error: this plan destroys or replaces something, and --fail-on-destroy is given");
    }
    // Freeing every tree one by one would only delay the exit.
    std::mem::forget((workspace, plans));
    Ok(Outcome::reporting(has_errors || must_not_destroy))
}

/// The root in `dir`, in each of its environments unless the arguments call for one plan.
fn one_folder(snapshot: &Snapshot, dir: &Path, arguments: &Arguments) -> anyhow::Result<(String, Vec<Plan>)> {
    let layout = &arguments.layout;
    let against = match (&arguments.state, &arguments.since) {
        (Some(file), _) => CompareWith::State(file.clone()),
        (_, Some(revision)) => CompareWith::Revision(revision.clone()),
        _ => CompareWith::Default,
    };
    // JSON is one plan, and a state is that of one environment.
    let is_one_plan = layout.format == Format::Json
        || arguments.state.is_some()
        || snapshot.options.environment.is_some()
        || !snapshot.options.inputs.is_empty();
    let environments = if is_one_plan { Vec::new() } else { snapshot.shown_environments(dir) };
    // The default environment comes first if it is a real one.
    if environments.first().is_none_or(|first| first.name.is_none()) {
        let plan = snapshot.preview(dir, &against)?;
        return Ok((render::preview(&plan, layout.format, layout.options()), vec![plan]));
    }
    let plans = environments.par_iter().map(|environment| snapshot.in_environment(environment).preview(dir, &against));
    let plans = plans.collect::<anyhow::Result<Vec<Plan>>>()?;
    let dir = roots::relative(dir, &std::env::current_dir()?);
    let named = environments.iter().zip(&plans).map(|(environment, plan)| RootPlan {
        dir: &dir,
        environment: environment.name.as_deref(),
        status: RootStatus::Existing,
        plan,
    });
    let named = Vec::from_iter(named);
    Ok((render::for_people(&Report::of(&named, &[], layout.options()), layout.format, layout.options()), plans))
}

fn every_root(snapshot: &Snapshot, arguments: &Arguments) -> anyhow::Result<(String, Vec<Plan>)> {
    let here = std::env::current_dir()?;
    let comparison = arguments.since.as_ref().map(|revision| snapshot.compared_with(revision)).transpose()?;
    let listed: Vec<ListedRoot> = match &comparison {
        Some(comparison) => comparison.reached_roots(),
        None => snapshot.roots_under(&snapshot.folders).into_iter().map(ListedRoot::from).collect(),
    };
    let plan_of = |root: &ListedRoot| match &comparison {
        Some(comparison) => comparison.plan_of(root),
        None => snapshot.plan_of(&root.summary.root),
    };
    let plans: Vec<Plan> = listed.par_iter().with_max_len(1).map(plan_of).collect();
    let unused = comparison.iter().flat_map(|comparison| comparison.unused_changes());
    let unused: Vec<String> = unused.map(|dir| roots::relative(&dir, &here)).collect();

    let layout = &arguments.layout;
    if layout.format == Format::Json {
        let with_plan = |(root, plan): (&ListedRoot, &Plan)| {
            let mut object = roots::to_json(root, &here);
            object["plan"] = render::json::preview(plan);
            object
        };
        let all: Json = listed.iter().zip(&plans).map(with_plan).collect();
        return Ok((format!("{:#}\n", json!({ "roots": all, "unused_changes": unused })), plans));
    }
    let dirs: Vec<String> = listed.iter().map(|root| roots::relative(&root.summary.root.dir, &here)).collect();
    let named = listed.iter().zip(&dirs).zip(&plans).map(|((root, dir), plan)| RootPlan {
        dir,
        environment: root.summary.root.environment.name.as_deref(),
        status: root.status,
        plan,
    });
    let named = Vec::from_iter(named);
    let report = Report::of(&named, &[], layout.options()).with_unused_changes(unused);
    Ok((render::for_people(&report, layout.format, layout.options()), plans))
}
