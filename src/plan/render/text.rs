//! A report for a terminal or an editor's buffer.

use super::page::{Line, Page};
use super::report::{Entry, Item, List, Report, Row, Section, Variant};
use super::words::some_of;
use super::{Options, resource};
use crate::plan::Change;
use crate::syntax::Span;

/// Of the instances with one change, this many are named. All that are destroyed are.
const MAX_MEMBERS: usize = 20;
const MAX_SUBJECTS: usize = 8;
const MAX_ROOTS: usize = 6;

/// Lines that belong together, and that an empty line follows.
pub struct Paragraph {
    pub title: Option<String>,
    pub page: Page,
    /// Sentences, which follow the page as they are.
    pub lines: Vec<(String, Span)>,
    /// Where the page leads.
    pub span: Span,
    /// An editor shows only its first line at first.
    pub is_folded: bool,
}

impl Paragraph {
    fn of_lines(title: Option<String>, lines: impl IntoIterator<Item = (String, Span)>) -> Paragraph {
        Paragraph { title, page: Page::default(), lines: Vec::from_iter(lines), span: Span::NONE, is_folded: false }
    }

    fn to_text(&self, page: String) -> String {
        let title = self.title.iter().map(|title| format!("{title}:\n"));
        title.chain([page]).chain(self.lines.iter().map(|(line, _)| format!("{line}\n"))).collect()
    }
}

/// The headline comes last, where a terminal leaves it in sight. With a table, it comes first as well.
pub fn for_a_terminal(report: &Report, options: Options) -> String {
    let headline = (!report.headline.is_empty()).then(|| format!("{}\n", report.headline));
    let paragraphs = paragraphs(report).into_iter().map(|it| it.to_text(it.page.to_text(options.colored)));
    let mut parts: Vec<String> = paragraphs.collect();
    if !report.table.is_empty() && parts.len() > 1 {
        parts.splice(..0, headline.clone());
    }
    parts.extend(headline);
    parts.join("\n")
}

/// The signs are in the first column, so that an editor colours the text as a diff.
pub fn for_a_buffer(report: &Report) -> String {
    let paragraphs = paragraphs(report).into_iter().map(|paragraph| paragraph.to_text(paragraph.page.to_diff()));
    [format!("{}\n", report.headline)].into_iter().chain(paragraphs).collect::<Vec<_>>().join("\n")
}

pub fn paragraphs(report: &Report) -> Vec<Paragraph> {
    let mut all = Vec::new();
    if !report.table.is_empty() {
        all.push(Paragraph::of_lines(None, table(&report.table).into_iter().map(|line| (line, Span::NONE))));
    }
    all.extend(list(report, &report.errors));
    for (section, entries) in report.sections() {
        let mut title = Some(section.title().to_owned());
        for (entry, variant) in entries.iter().flat_map(|entry| entry.variants.iter().map(move |it| (entry, it))) {
            all.push(Paragraph {
                title: title.take(),
                page: change_page(report, entry, variant),
                lines: variant.advice.iter().map(|sentence| (format!("  = help: {sentence}"), Span::NONE)).collect(),
                span: variant.causes.first().map_or(entry.span, |cause| cause.span),
                is_folded: false,
            });
        }
    }
    for outputs in &report.outputs {
        let title = Some(format!("Changes to Outputs{}", in_roots(report, &outputs.roots)));
        all.push(Paragraph { page: outputs.page.clone(), is_folded: true, ..Paragraph::of_lines(title, []) });
    }
    all.extend(report.notes.iter().chain([&report.undecided]).filter_map(|items| list(report, items)));
    all
}

fn table(rows: &[Row]) -> Vec<String> {
    let cells = rows.iter().map(|row| [row.dir.clone(), row.environments.join(", "), row.summary.clone()]);
    super::columns(&Vec::from_iter(cells)).into_iter().map(|line| format!("  {line}")).collect()
}

fn in_roots(report: &Report, roots: &[usize]) -> String {
    let names = some_of(&report.names_of(roots), MAX_ROOTS);
    if names.is_empty() { names } else { format!(" [{names}]") }
}

fn change_page(report: &Report, entry: &Entry, variant: &Variant) -> Page {
    let mut page = Page::default();
    let most = if entry.section == Section::Destroyed { usize::MAX } else { MAX_MEMBERS };
    let joint = if entry.section == Section::ProviderErrors { ":" } else { "" };
    for (address, roots) in variant.members.iter().take(most) {
        page.note(0, format!("{address}{joint} {}{}", entry.outlook, in_roots(report, roots)));
    }
    if variant.members.len() > most {
        page.note(0, format!("(and so will {} more, which --format json lists)", variant.members.len() - most));
    }
    let causes: Vec<String> = variant.causes.iter().map(|cause| cause.text.clone()).collect();
    let causes = (!causes.is_empty()).then(|| format!("caused by {}", some_of(&causes, MAX_ROOTS)));
    let data = entry.holds_data.then(|| "it holds data".to_owned());
    data.iter().chain(&variant.notes).chain(&causes).for_each(|note| page.note(0, format!("({note})")));
    page.lines.extend(variant.header.iter().chain(&variant.body.lines).cloned());
    page.lines.extend(variant.header.as_ref().map(|_| Line::new(0, "", "}")));
    page
}

fn list(report: &Report, list: &List) -> Option<Paragraph> {
    let lines = list.items.iter().map(|it| (format!("  {}{}", item(it), in_roots(report, &it.roots)), it.span));
    (!list.items.is_empty()).then(|| Paragraph::of_lines(Some(list.title.to_owned()), lines))
}

pub(super) fn item(item: &Item) -> String {
    match some_of(&item.subjects, MAX_SUBJECTS) {
        subjects if subjects.is_empty() => item.text.clone(),
        subjects => format!("{subjects}: {}", item.text),
    }
}

pub(super) fn heading(title: &str) -> String {
    format!("=== {title} ===\n\n")
}

/// An instance as it will be, for a hover.
pub fn instance(change: &Change) -> String {
    let page = resource::instance(change);
    page.lines.iter().map(|line| format!("{}{}\n", "  ".repeat(line.depth), line.text)).collect()
}

/// A change without the lines that a hover has no room for.
pub fn change(change: &Change) -> String {
    let mut page = Page::default();
    page.note(0, format!("{} {}", resource::subject(change), resource::outlook(change)));
    page.lines.extend(resource::body(change, Options::default()).compact().lines);
    page.lines.retain(|line| !line.is_context);
    page.to_diff()
}
