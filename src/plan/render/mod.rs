//! A plan as text, Markdown or JSON. No form shows what is sensitive.
//!
//! Start with [`preview`], and then with `report/mod.rs`, which puts plans in the order that all but JSON have.

pub mod json;
pub mod markdown;
pub mod outline;
mod page;
pub mod panel;
mod report;
mod resource;
pub mod text;
mod words;
mod writer;

pub use report::{Report, RootPlan};
pub use words::{counted, first_of, printable, shortened};

use super::Plan;
use super::real::{PrintedPlan, Printout, ProviderError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub unfolds_noise: bool,
    /// True to use a terminal's escape codes.
    pub colored: bool,
    /// Give each resource's verdict, as `explain` does.
    pub verdicts: bool,
    /// Name no flag of the command line.
    pub for_an_editor: bool,
}

pub fn preview(plan: &Plan, format: Format, options: Options) -> String {
    match format {
        Format::Json => format!("{:#}\n", json::preview(plan)),
        _ => for_people(&Report::of(&[RootPlan::alone(plan)], &[], options), format, options),
    }
}

/// A report as Markdown, or else as text.
pub fn for_people(report: &Report, format: Format, options: Options) -> String {
    match format {
        Format::Markdown => markdown::report(report, markdown::MAX_BYTES),
        _ => text::for_a_terminal(report, options),
    }
}

/// Each of several plans gets a heading and a summary of its own.
pub fn explanation(printout: &Printout, format: Format, options: Options) -> String {
    if format == Format::Json {
        return format!("{:#}\n", json::explanation(printout));
    }
    let Printout { plans, provider_errors } = printout;
    let options = Options { verdicts: true, ..options };
    let heading = if format == Format::Markdown { markdown::heading } else { text::heading };
    let body = |heading: String, plan: &Plan, errors: &[ProviderError]| {
        let roots = [RootPlan::alone(plan)];
        let report = Report::of(&roots, errors, options);
        let share = (markdown::MAX_BYTES / (plans.len() + errors.len().min(1)).max(1)).saturating_sub(heading.len());
        let text = if format == Format::Markdown {
            markdown::report(&report, share)
        } else {
            text::for_a_terminal(&report, options)
        };
        heading + &text
    };
    if let [only] = &plans[..] {
        return body(String::new(), &only.plan, provider_errors);
    }
    let titled = plans.iter().zip(titles_of(printout));
    let mut sections: Vec<String> = titled.map(|(it, title)| body(heading(&title), &it.plan, &[])).collect();
    if !provider_errors.is_empty() {
        sections.push(body(String::new(), &Plan::default(), provider_errors));
    }
    sections.join("\n")
}

/// What to call each plan of a log. A lone one needs no name.
pub fn titles_of(Printout { plans, .. }: &Printout) -> Vec<String> {
    let title = |(index, PrintedPlan { label, .. }): (usize, &PrintedPlan)| match plans.len() {
        1 => String::new(),
        count if label.is_empty() => format!("Plan {} of {count}", index + 1),
        count => format!("Plan {} of {count} ({label})", index + 1),
    };
    plans.iter().enumerate().map(title).collect()
}

/// Rows of text, with their cells aligned. A column that is empty throughout takes no room.
pub fn columns<const N: usize>(rows: &[[String; N]]) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells =
            row.iter().zip(widths).filter(|(_, width)| *width > 0).map(|(cell, width)| words::padded(cell, width));
        printable(cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
