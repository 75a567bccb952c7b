//! Verdicts as JUnit XML, with a suite for each file and a case for each run. An undecided run is a skipped case.

use super::{FileReport, located};
use crate::cli::check::Places;
use crate::testing::{RunReport, Status};

pub(super) fn render(files: &[FileReport], places: &Places) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for file in files {
        let name = escaped(&file.name);
        let count = |status: Status| file.runs.iter().filter(|run| run.status == status).count();
        let (tests, skipped, failures) = (file.runs.len(), count(Status::Undecided), count(Status::Fail));
        xml += &format!(
            "  <testsuite name=\"{name}\" tests=\"{tests}\" skipped=\"{skipped}\" failures=\"{failures}\" errors=\"0\">\n"
        );
        for run in file.runs.iter() {
            let verdict = verdict(run, places).unwrap_or_default();
            xml +=
                &format!("    <testcase name=\"{}\" classname=\"{name}\">{verdict}</testcase>\n", escaped(&run.name));
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// A run that passes has no message, and no such element.
fn verdict(run: &RunReport, places: &Places) -> Option<String> {
    let summary = escaped(&run.messages.first()?.message);
    let details: Vec<String> = run.messages.iter().map(|message| escaped(&located(message, places))).collect();
    let element = if run.status == Status::Fail { "failure" } else { "skipped" };
    Some(format!("<{element} message=\"{summary}\">{}</{element}>", details.join("\n")))
}

fn escaped(text: &str) -> String {
    // XML 1.0 has no way to write these.
    let is_unwritable = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_unwritable, "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
