//! `tfsight eval`: a console that needs no `init`.

use std::io::Write;

use serde_json::json;

use super::check::{Places, render};
use super::inputs::{Audience, Inputs, check_environment, root_folder};
use super::{Format, Outcome};
use crate::analysis::{RunError, console};
use crate::plan::forecast::with_planned_values;
use crate::rules::{WorkspaceEvent, check_event};
use crate::syntax::{Expr, FileId, parse_expression};
use crate::value::{Marks, Value};

#[derive(clap::Args)]
pub struct Arguments {
    /// The expression; without it, each line of standard input
    #[arg(allow_hyphen_values = true)]
    expr: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The module whose variables, locals and resources are in scope
    #[arg(long, default_value = ".")]
    dir: std::path::PathBuf,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let dir = root_folder(&arguments.dir)?;
    let snapshot = arguments.inputs.workspace(Vec::new(), Audience::Private)?.snapshot();
    check_environment(&snapshot, std::slice::from_ref(&dir))?;
    if snapshot.unit(&dir).is_some() {
        snapshot.check_is_runnable(&dir)?;
    }
    let places = Places::new(&snapshot)?;
    let request = snapshot.plan_request(&dir);
    let broken: Vec<_> =
        request.module.files.iter().flat_map(|file| check_event(&WorkspaceEvent::LoneFile(file))).collect();
    anstream::eprint!("{}", render(&broken, &places));
    snapshot.problems_with_inputs(&dir).0.iter().for_each(|error| eprintln!("error: {}", error.text));
    let session = |evaluate: &dyn Fn(&Expr) -> Result<Value, Box<RunError>>| {
        answer(&arguments, |text| {
            let (expr, errors) = parse_expression(FileId::NONE, text);
            if let Some(error) = errors.into_iter().next() {
                return Err(error.message);
            }
            evaluate(&expr).map_err(|error| match error.span.is_in_a_file() {
                true => format!("{}: {}", places.label(error.span), error.kind),
                false => error.kind.to_string(),
            })
        })
    };
    snapshot.with_loader(&snapshot.setup_at_once(&dir), |loader| {
        with_planned_values(request, |request| console(request, loader, session))
    })
}

fn answer(arguments: &Arguments, evaluate: impl Fn(&str) -> Result<Value, String>) -> anyhow::Result<Outcome> {
    let lines: Box<dyn Iterator<Item = std::io::Result<String>>> = match arguments.expr.clone() {
        Some(expr) => Box::new(std::iter::once(Ok(expr))),
        None => Box::new(std::io::stdin().lines()),
    };
    let mut out = std::io::stdout();
    let mut failed = false;
    for line in lines {
        let line = line?.trim_start_matches('\u{feff}').to_owned();
        if line.trim().is_empty() {
            continue;
        }
        let result = evaluate(&line);
        failed |= result.is_err();
        match (result, arguments.format) {
            (Ok(value), Format::Json) => writeln!(out, "{}", to_json(&value))?,
            (Ok(value), Format::Text) => writeln!(out, "{value:#}")?,
            (Err(message), Format::Json) => writeln!(out, "{}", json!({ "error": message }))?,
            (Err(message), Format::Text) => eprintln!("error: {message}"),
        }
    }
    Ok(Outcome::reporting(failed))
}

fn to_json(value: &Value) -> serde_json::Value {
    let mut json = json!({ "type": value.public_type().to_json(), "value": value.to_json() });
    if !value.is_wholly_known() {
        json["unknown"] = json!(true);
    }
    for (field, mark) in [("sensitive", Marks::SENSITIVE), ("ephemeral", Marks::EPHEMERAL)] {
        if value.deep_marks().contains(mark) {
            json[field] = json!(true);
        }
    }
    json
}
