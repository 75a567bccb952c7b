//! A plan as text, Markdown or JSON. No form shows what is sensitive.

pub mod json;
pub mod markdown;
pub mod outline;
mod page;
mod resource;
pub mod text;
mod writer;

pub use page::counted;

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
    /// With a terminal's escape codes.
    pub colored: bool,
    /// Give each resource's verdict, as `explain` does.
    pub verdicts: bool,
}

pub fn preview(plan: &super::Plan, format: Format, options: Options) -> String {
    match format {
        Format::Text => text::plan(plan, &[], options),
        Format::Markdown => markdown::plan(plan, &[], options),
        Format::Json => format!("{:#}\n", json::preview(plan)),
    }
}

pub fn explanation(printout: &super::real::Printout, format: Format, options: Options) -> String {
    let options = Options { verdicts: true, ..options };
    match format {
        Format::Text => text::plan(&printout.plan, &printout.faults, options),
        Format::Markdown => markdown::plan(&printout.plan, &printout.faults, options),
        Format::Json => format!("{:#}\n", json::explanation(printout)),
    }
}
