//! The commands that preview a plan or explain a real one.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::{Value, json};

use super::commands::{Arguments, module_folder, write_to_cache};
use super::convert::View;
use crate::plan::Plan;
use crate::plan::real::Printout;
use crate::plan::render::outline::outline;
use crate::plan::render::{self, Format, Report, RootPlan, panel};
use crate::syntax::Span;
use crate::workspace::{CompareWith, Snapshot, read_printout_file};

/// A module that others call is shown as a root that leads to it plans it: the one asked for, or the nearest.
fn root_folder(view: &View, arguments: &Arguments) -> anyhow::Result<PathBuf> {
    let dir = module_folder(view, arguments)?;
    if let Some(root) = arguments.root.as_ref().filter(|root| view.snapshot.graph().with_callers(&dir).contains(*root))
    {
        return Ok(root.clone());
    }
    Ok(view.snapshot.roots_planning(&dir).into_iter().next().unwrap_or(dir))
}

fn plan(view: &View, dir: &Path, arguments: &Arguments) -> anyhow::Result<Plan> {
    let against = match (&arguments.state, &arguments.since) {
        (Some(_), Some(_)) => anyhow::bail!("give `state` or `since`, not both"),
        (Some(file), _) => CompareWith::State(dir.join(file)),
        (_, Some(revision)) => CompareWith::Revision(revision.clone()),
        _ => CompareWith::Default,
    };
    arguments.snapshot(view, Some(dir)).preview(dir, &against)
}

impl Arguments {
    /// Markdown is made to be posted.
    fn snapshot(&self, view: &View, dir: Option<&Path>) -> Snapshot {
        if self.format == Format::Markdown { view.snapshot.for_posting(dir) } else { view.snapshot.clone() }
    }

    fn layout(&self) -> render::Options {
        render::Options { unfolds_noise: self.noise, ..Default::default() }
    }

    fn layout_for_an_editor(&self) -> render::Options {
        render::Options { for_an_editor: true, ..self.layout() }
    }

    fn lay_out(&self, report: &Report, view: &View) -> Value {
        let locate = |span: Span| if span.is_in_a_file() { json!(view.location(span)) } else { Value::Null };
        if self.lines { panel::buffer(report, &locate) } else { panel::parts(report, &locate) }
    }
}

pub fn preview(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let plan = plan(view, &module_folder(view, arguments)?, arguments)?;
    Ok(match arguments.format {
        Format::Json => render::json::preview(&plan),
        format => render::preview(&plan, format, arguments.layout()).into(),
    })
}

pub fn preview_outline(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let dir = root_folder(view, arguments)?;
    let mut parts =
        json!(outline(&plan(view, &dir, arguments)?, arguments.layout_for_an_editor(), |span| view.location(span)));
    parts["root"] = json!(dir.to_string_lossy());
    Ok(parts)
}

/// Gives `lay_out` the report on the root that the arguments ask for, or on all that call the module.
fn with_report<T>(view: &View, arguments: &Arguments, lay_out: impl FnOnce(&Report) -> T) -> anyhow::Result<T> {
    let options = arguments.layout_for_an_editor();
    if !arguments.every_root {
        let plan = plan(view, &root_folder(view, arguments)?, arguments)?;
        return Ok(lay_out(&Report::of(&[RootPlan::alone(&plan)], &[], options)));
    }
    let dirs = view.snapshot.roots_planning(&module_folder(view, arguments)?);
    let plans = dirs.iter().map(|dir| plan(view, dir, arguments)).collect::<anyhow::Result<Vec<Plan>>>()?;
    let names: Vec<String> = dirs.iter().map(|dir| view.snapshot.name_of_root(dir)).collect();
    let roots = names.iter().zip(&plans).map(|(name, plan)| RootPlan { dir: name, ..RootPlan::alone(plan) });
    Ok(lay_out(&Report::of(&Vec::from_iter(roots), &[], options)))
}

/// Besides the report, it gives the root that is shown and the others that call the module.
pub fn preview_report(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let mut report = with_report(view, arguments, |report| arguments.lay_out(report, view))?;
    let callers = view.snapshot.roots_planning(&module_folder(view, arguments)?);
    let shown = root_folder(view, arguments)?;
    let describe = |dir: &PathBuf| json!({"name": view.snapshot.name_of_root(dir), "path": dir.to_string_lossy()});
    report["roots"] = callers.iter().map(describe).collect();
    report["root"] = describe(&shown);
    Ok(report)
}

/// Writes the preview to a file, and gives the file's URI.
pub fn write_preview(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let dir = if arguments.every_root { module_folder(view, arguments)? } else { root_folder(view, arguments)? };
    write_to_cache(view, &dir, "diff", &with_report(view, arguments, render::text::for_a_buffer)?)
}

fn printout(view: &View, arguments: &Arguments) -> anyhow::Result<Printout> {
    let snapshot = &view.snapshot;
    let dir = module_folder(view, arguments).ok();
    let dir = dir.filter(|dir| !snapshot.module(dir).files.is_empty());
    let in_file = |file: &PathBuf| read_printout_file(file).with_context(|| format!("cannot read {}", file.display()));
    let text = arguments.file.as_ref().map(in_file).transpose()?;
    arguments.snapshot(view, dir.as_deref()).explain(
        text.as_ref().unwrap_or(&arguments.text),
        dir.as_deref(),
        dir.as_deref().unwrap_or(Path::new("")),
    )
}

pub fn explain_report(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let printout = printout(view, arguments)?;
    let titles = render::titles_of(&printout);
    let roots =
        printout.plans.iter().zip(&titles).map(|(it, title)| RootPlan { dir: title, ..RootPlan::alone(&it.plan) });
    let roots = Vec::from_iter(roots);
    let options = render::Options { verdicts: true, ..arguments.layout_for_an_editor() };
    Ok(arguments.lay_out(&Report::of(&roots, &printout.provider_errors, options), view))
}

pub fn explain(view: &View, arguments: &Arguments) -> anyhow::Result<Value> {
    let printout = printout(view, arguments)?;
    Ok(match arguments.format {
        Format::Json => render::json::explanation(&printout),
        format => render::explanation(&printout, format, arguments.layout()).into(),
    })
}
