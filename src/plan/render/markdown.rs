//! A report for a pull request's comment: the headline and the table first, and each change folded beneath them.

use std::fmt::Write;

use super::words::{counted, shortened, some_of};

use super::page::Page;
use super::report::{Entry, Item, List, Report, Row, Section, Variant};
use crate::plan::Action;

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for a line or two around the report.
pub const MAX_BYTES: usize = 65_000;
/// Changes are unfolded for as long as the whole takes no more lines than this.
const MAX_OPEN_LINES: usize = 36;
/// How many rows, errors or entries of a section are shown before the rest of them is folded.
const MAX_VISIBLE: usize = 8;
const MAX_VISIBLE_DESTROYED: usize = 20;
const MAX_NAMES_IN_A_LINE: usize = 3;
const MAX_LINE_CHARACTERS: usize = 400;
const MOST_LINES: usize = 512;

/// The report, with ever less of each part until it has at most `max_bytes`.
pub fn report(report: &Report, max_bytes: usize) -> String {
    let mut text = String::new();
    for most in std::iter::successors(Some(MOST_LINES), |most| (*most > 0).then_some(most / 2)) {
        text = MarkdownWriter { report, most, out: String::new(), spare_lines: 0, is_cut: false }.write();
        if text.len() <= max_bytes {
            break;
        }
    }
    text
}

struct MarkdownWriter<'r> {
    report: &'r Report<'r>,
    /// How many lines a code block may have. A list may have a few times as many items.
    most: usize,
    out: String,
    spare_lines: usize,
    is_cut: bool,
}

impl MarkdownWriter<'_> {
    fn write(mut self) -> String {
        let report = self.report;
        self.spare_lines = MAX_OPEN_LINES.saturating_sub(lines_when_folded(report));
        if !report.headline.is_empty() {
            let _ = writeln!(self.out, "**{}**\n", report.headline);
        }
        self.some_folded(&report.table, MAX_VISIBLE, "row", MarkdownWriter::table);
        if !report.errors.items.is_empty() {
            let _ = writeln!(self.out, "**{}**\n", report.errors.title);
            self.some_folded(&report.errors.items, MAX_VISIBLE, "error", MarkdownWriter::items);
        }
        for (section, entries) in report.sections() {
            let _ = writeln!(self.out, "**{}**\n", section.title());
            self.some_folded(entries, visible_in(section), "block", MarkdownWriter::entries);
        }
        self.outputs();
        self.folded_list(&report.undecided, &format!(": {}", report.undecided.subjects()));
        report.notes.iter().for_each(|list| self.folded_list(list, ""));
        if self.is_cut {
            self.out.push_str("Some of this is left out, to fit in a comment. `--format text` has the rest.\n");
        }
        self.out
    }

    /// The first of `all` that there is room for.
    fn kept<'a, T>(&mut self, all: &'a [T], most: usize) -> &'a [T] {
        self.is_cut |= all.len() > most;
        &all[..all.len().min(most)]
    }

    fn some_folded<T>(&mut self, all: &[T], visible: usize, noun: &str, write: fn(&mut Self, &[T])) {
        let kept = self.kept(all, self.most * MAX_VISIBLE);
        let (shown, folded) = kept.split_at(if kept.len() > visible + 1 { visible } else { kept.len() });
        if !shown.is_empty() {
            write(self, shown);
        }
        if all.len() > shown.len() {
            let spare_lines = std::mem::take(&mut self.spare_lines);
            let rest = counted(all.len() - shown.len(), &format!("more {noun}"));
            let _ = writeln!(self.out, "<details><summary>{rest}</summary>\n");
            if !folded.is_empty() {
                write(self, folded);
            }
            self.out.push_str("</details>\n\n");
            self.spare_lines = spare_lines;
        }
    }

    fn table(&mut self, rows: &[Row]) {
        let has_environments = self.report.table.iter().any(|row| !row.environments.is_empty());
        let head = if has_environments {
            "| Root | Environment | Plan |\n|---|---|---|"
        } else {
            "| Root | Plan |\n|---|---|"
        };
        let _ = writeln!(self.out, "{head}");
        for row in rows {
            let environments =
                if has_environments { format!(" {} |", codes(&row.environments, MAX_VISIBLE)) } else { String::new() };
            let emphasis = if row.destroys { "**" } else { "" };
            let _ = writeln!(self.out, "| {} |{environments} {emphasis}{}{emphasis} |", code(&row.dir), row.summary);
        }
        self.out.push('\n');
    }

    fn entries(&mut self, entries: &[Entry]) {
        for entry in entries {
            let page = self.cut(self.page_of(entry));
            let advice: indexmap::IndexSet<&String> =
                entry.variants.iter().flat_map(|variant| &variant.advice).collect();
            let advice = Vec::from_iter(advice);
            let advice = self.kept(&advice, self.most);
            // The summary of a deletion has what identifies the object.
            let lines = page.lines.len() + advice.len();
            let is_open = lines <= self.spare_lines && (entry.action != Action::Delete || !advice.is_empty());
            self.spare_lines -= if is_open { lines } else { 0 };
            let open = if is_open { " open" } else { "" };
            let _ = writeln!(self.out, "<details{open}><summary>{}</summary>\n", self.summary_of(entry));
            if !page.lines.is_empty() {
                let _ = writeln!(self.out, "{}", fenced("diff", &page.to_diff()));
            }
            self.out.extend(advice.iter().map(|text| format!("- {}\n", sentence(text))));
            self.out.push_str(if advice.is_empty() { "</details>\n" } else { "\n</details>\n" });
        }
        self.out.push('\n');
    }

    fn summary_of(&self, entry: &Entry) -> String {
        let mut summary = code(&entry.title) + &entry.extent();
        let _ = match entry.section {
            Section::Destroyed => write!(summary, " <b>{}</b>", entry.outlook),
            Section::ProviderErrors => write!(summary, ": {}", sentence(&entry.outlook)),
            _ => write!(summary, " {}", entry.outlook),
        };
        summary += &self.in_roots(&entry.roots());
        let identities = codes(&entry.identities(), MAX_NAMES_IN_A_LINE);
        let causes: Vec<String> = entry.causes().iter().map(|cause| cause.text.clone()).collect();
        let details = [
            (!identities.is_empty()).then_some(identities),
            entry.holds_data.then(|| "<b>holds data</b>".to_owned()),
            (!causes.is_empty()).then(|| format!("caused by {}", codes(&causes, MAX_NAMES_IN_A_LINE))),
        ];
        [summary].into_iter().chain(details.into_iter().flatten()).collect::<Vec<_>>().join(" · ")
    }

    fn in_roots(&self, roots: &[usize]) -> String {
        let names = codes(&self.report.names_of(roots), MAX_NAMES_IN_A_LINE);
        if names.is_empty() { names } else { format!(" in {names}") }
    }

    fn page_of(&self, entry: &Entry) -> Page {
        let mut page = Page::default();
        let is_shared = |note: &&String| entry.variants.iter().all(|variant| variant.notes.contains(note));
        let shared: Vec<&String> = entry.variants[0].notes.iter().filter(is_shared).collect();
        shared.iter().for_each(|note| page.note(0, format!("({note})")));
        for (position, variant) in entry.variants.iter().take(self.most + 1).enumerate() {
            if position > 0 {
                page.push(0, "", "");
            }
            if entry.variants.len() > 1 || variant.members.len() > 1 {
                self.name_members(variant, entry, &mut page);
            }
            variant
                .notes
                .iter()
                .filter(|note| !shared.contains(note))
                .for_each(|note| page.note(0, format!("({note})")));
            page.lines.extend(variant.body.compact().lines);
        }
        page
    }

    fn name_members(&self, variant: &Variant, entry: &Entry, page: &mut Page) {
        let most = if entry.section == Section::Destroyed { self.most } else { self.most.min(MAX_VISIBLE) };
        for (address, roots) in variant.members.iter().take(most) {
            let roots = some_of(&self.report.names_of(roots), MAX_VISIBLE);
            page.note(0, if roots.is_empty() { address.clone() } else { format!("{address} in {roots}") });
        }
        if variant.members.len() > most {
            page.note(0, format!("and {} more", variant.members.len() - most));
        }
    }

    fn cut(&mut self, mut page: Page) -> Page {
        if page.lines.len() > self.most {
            page.lines.truncate(self.most);
            page.note(0, "(the rest is left out)");
            self.is_cut = true;
        }
        for line in &mut page.lines {
            line.text = shortened(&line.text, MAX_LINE_CHARACTERS);
        }
        page
    }

    fn outputs(&mut self) {
        let all = &self.report.outputs;
        if all.is_empty() {
            return;
        }
        let count: usize = all.iter().map(|outputs| outputs.count).sum();
        let _ = writeln!(self.out, "<details><summary>Changes to outputs: {count}</summary>\n");
        let mut page = Page::default();
        for outputs in all {
            let roots = some_of(&self.report.names_of(&outputs.roots), MAX_VISIBLE);
            if !roots.is_empty() {
                page.note(0, format!("in {roots}"));
            }
            page.lines.extend(outputs.page.lines.iter().cloned());
        }
        let lines = self.cut(page).to_diff();
        let _ = writeln!(self.out, "{}\n</details>\n", fenced("diff", &lines));
    }

    fn folded_list(&mut self, list: &List, suffix: &str) {
        if !list.items.is_empty() {
            let _ = writeln!(self.out, "<details><summary>{}{suffix}</summary>\n", list.title);
            let items = self.kept(&list.items, self.most);
            self.items(items);
            self.out.push_str("</details>\n\n");
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            let subjects = codes(&item.subjects, self.most.clamp(1, MAX_VISIBLE));
            let colon = if subjects.is_empty() { "" } else { ": " };
            let roots = self.in_roots(&item.roots);
            let roots = if roots.is_empty() { roots } else { format!(" ({})", roots.trim_start()) };
            let _ = writeln!(self.out, "- {subjects}{colon}{}{roots}", sentence(&item.text));
        }
        self.out.push('\n');
    }
}

fn visible_in(section: Section) -> usize {
    if section == Section::Destroyed { MAX_VISIBLE_DESTROYED } else { MAX_VISIBLE }
}

/// How many lines a reader sees if no change is unfolded.
fn lines_when_folded(report: &Report) -> usize {
    let with_title = |count: usize, visible: usize| if count == 0 { 0 } else { 1 + count.min(visible + 1) };
    let sections: usize =
        report.sections().map(|(section, entries)| with_title(entries.len(), visible_in(section))).sum();
    let folds = report.notes.len() + report.outputs.len().min(1) + report.undecided.items.len().min(1);
    1 + with_title(report.table.len(), MAX_VISIBLE)
        + with_title(report.errors.items.len(), MAX_VISIBLE)
        + sections
        + folds
}

pub(super) fn heading(title: &str) -> String {
    format!("### {}\n\n", escape(title))
}

fn codes(names: &[String], most: usize) -> String {
    some_of(&Vec::from_iter(names.iter().map(|name| code(name))), most)
}

/// A code block that nothing in `lines` can close.
pub fn fenced(language: &str, lines: &str) -> String {
    format!("{0}{language}\n{lines}{0}\n", fence_for(lines, 3))
}

/// More backticks than `text` has in a row.
pub fn fence_for(text: &str, shortest: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest_run + 1))
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(&shortened(text, MAX_LINE_CHARACTERS)))
}

/// Keeps what a message has between backticks as code, and all of it as mere text.
fn sentence(text: &str) -> String {
    // GitHub makes links of names and addresses even where they are escaped, unless a word joiner parts them.
    let prose = |part: &str| {
        escape(&part.replace('@', "@\u{2060}").replace("://", ":\u{2060}//").replace("www.", "www\u{2060}."))
    };
    let text = shortened(text, MAX_LINE_CHARACTERS);
    text.split('`').enumerate().map(|(index, part)| if index % 2 == 1 { code(part) } else { prose(part) }).collect()
}

fn escape(text: &str) -> String {
    let is_inert = |text: &str, at: usize, c: char| match c {
        '_' => text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric),
        _ => !c.is_control() && !"&<>[]*`\\~|#@!$".contains(c),
    };
    text.char_indices()
        .map(|(at, c)| if is_inert(text, at, c) { c.to_string() } else { format!("&#{};", u32::from(c)) })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        assert_eq!(sentence("<b>[x](y) `a_b*`"), "&#60;b&#62;&#91;x&#93;(y) <code>a_b&#42;</code>");
        assert_eq!(fenced("diff", "```\n"), "````diff\n```\n````\n");
    }
}
