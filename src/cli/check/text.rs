//! Diagnostics for people to read.

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Places;
use crate::diagnostic::{Diagnostic, FixKind, Severity};
use crate::plan::render::counted;
use crate::syntax::Span;

/// Lines longer than this are left out, as they take long to lay out and tell little.
const MAX_EXCERPT_BYTES: usize = 20_000;

/// Lays diagnostics out with colours, which the output stream drops unless it is a terminal.
pub fn render(diagnostics: &[Diagnostic], places: &Places) -> String {
    // Hints are many and minor, so they take a line each and come first.
    let (hints, others): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|found| found.severity == Severity::Hint);
    let hints: String = hints
        .iter()
        .map(|hint| format!("{}: hint[{}]: {}\n", places.label(hint.span), hint.code, hint.message))
        .collect();
    let gap = if hints.is_empty() || others.is_empty() { "" } else { "\n" };
    others.iter().fold(hints + gap, |text, diagnostic| text + &render_one(diagnostic, places) + "\n\n")
}

fn render_one(diagnostic: &Diagnostic, places: &Places) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info | Severity::Hint => Level::INFO,
    };
    let span = diagnostic.span;
    let file = places.file(diagnostic.span.file);
    let [first, last] = [span.start, span.end].map(|offset| file.lines.line_of(offset));
    let start = file.lines.line_range(first).start;
    let start = if start == 0 && file.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { start };
    let lines = Span::new(span.file, start as u32, file.lines.line_range(last).end as u32);
    let is_shown = lines.range().len() <= MAX_EXCERPT_BYTES && !diagnostic.hides_source && !places.holds_secret(lines);
    let excerpt = if is_shown { file.text.get(lines.range()).unwrap_or_default() } else { "" };
    let within = |offset: u32| (offset as usize).saturating_sub(start).min(excerpt.len());
    let snippet = Snippet::source(excerpt).line_start(first as usize + 1).path(&file.name);
    let related = |span: Span, message: &str| format!("{}: {message}", places.label(span));
    let notes = diagnostic
        .related
        .iter()
        .map(|other| related(other.span, &other.message))
        .chain(diagnostic.notes.iter().cloned());
    let title = level.primary_title(&diagnostic.message).id(diagnostic.code.name);
    let group = match excerpt {
        "" => title.element(Level::NOTE.message(format!("at {}", places.label(span)))),
        _ => title.element(snippet.annotation(AnnotationKind::Primary.span(within(span.start)..within(span.end)))),
    };
    let group = group
        .elements(notes.map(|note| Level::NOTE.message(note)))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
    Renderer::styled().render(&[group])
}

/// Counts findings by their rule, in place of showing them.
pub fn folded(diagnostics: &[Diagnostic]) -> String {
    let mut counts: BTreeMap<(Severity, &str), usize> = BTreeMap::new();
    diagnostics.iter().for_each(|found| *counts.entry((found.severity, found.code.name)).or_default() += 1);
    if counts.is_empty() {
        return String::new();
    }
    let line =
        |((severity, code), count): (&(Severity, &str), &usize)| format!("{count:6} {}[{code}]\n", severity.name());
    format!("Folded, until you add `--min-severity hint`:\n{}\n", counts.iter().map(line).collect::<String>())
}

pub fn summary(diagnostics: &[Diagnostic]) -> String {
    let of_severity = |severity: Severity| {
        let count = diagnostics.iter().filter(|found| found.severity == severity).count();
        (count > 0).then(|| counted(count, severity.name()))
    };
    let counts: Vec<String> = [Severity::Error, Severity::Warning, Severity::Info, Severity::Hint]
        .into_iter()
        .filter_map(of_severity)
        .collect();
    let fixable = |kind: FixKind, flag: &str| {
        let count =
            diagnostics.iter().filter_map(|found| found.automatic_fix(true)).filter(|fix| fix.kind == kind).count();
        if count == 0 { String::new() } else { format!("; {count} fixable with {flag}") }
    };
    if counts.is_empty() {
        "No problems found.".into()
    } else {
        format!(
            "{}{}{}.",
            counts.join(", "),
            fixable(FixKind::Safe, "--fix"),
            fixable(FixKind::Unsafe, "--unsafe-fixes")
        )
    }
}
