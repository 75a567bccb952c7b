//! `tfsight eval`: a console that needs no `init`.

use std::io::Write;

use serde_json::json;

use super::Outcome;
use crate::syntax::{FileId, parse_expression};
use crate::value::Value;

#[derive(clap::Args)]
pub struct Arguments {
    /// The expression; without it, each line of standard input
    #[arg(allow_hyphen_values = true)]
    expr: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let evaluate = |text: &str| {
        let (expr, errors) = parse_expression(FileId::NONE, text);
        if let Some(error) = errors.into_iter().next() {
            return Err(error.message);
        }
        let (value, failures) = crate::eval::constant(&expr);
        failures.first().map_or(Ok(value), |failure| Err(failure.problem.to_string()))
    };
    let lines: Box<dyn Iterator<Item = std::io::Result<String>>> = match arguments.expr {
        Some(expr) => Box::new(std::iter::once(Ok(expr))),
        None => Box::new(std::io::stdin().lines()),
    };
    let (mut out, mut failed) = (std::io::stdout(), false);
    for line in lines {
        let line = line?;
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
    let mut json = json!({ "type": value.ty().to_json(), "value": value.to_json() });
    if !value.is_wholly_known() {
        json["unknown"] = json!(true);
    }
    if value.holds_sensitive() {
        json["sensitive"] = json!(true);
    }
    json
}
