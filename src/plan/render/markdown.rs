//! A plan for a pull request's comment: the summary first, and each resource folded beneath it.

use std::fmt::Write;

use super::page::Page;
use super::{Options, resource, text};
use crate::plan::Plan;
use crate::plan::real::ProviderError;

pub fn plan(plan: &Plan, provider_errors: &[ProviderError], options: Options) -> String {
    let mut out = String::new();
    if provider_errors.is_empty() || !plan.changes.is_empty() {
        let _ = writeln!(out, "**{}**\n", text::summary(plan, options));
    }
    let mut changes: Vec<_> = plan.changes.iter().filter(|change| change.is_notable()).collect();
    changes.sort_by_key(|change| !change.action.destroys());
    for change in changes {
        let is_noise = change.is_only_noise();
        let outlook = match (change.action.destroys(), resource::outlook(change)) {
            (true, outlook) => format!("<b>{outlook}</b>"),
            (false, outlook) => outlook.to_owned(),
        };
        let title =
            format!("{} {outlook}{}", code(&change.address.to_string()), if is_noise { " (noise)" } else { "" });
        details(&mut out, &title, change.action.destroys(), &resource::resource(change, options), &change.advice);
    }
    for error in provider_errors {
        let title = format!("{}: {}", code(&error.address.to_string()), escape(&error.title));
        details(&mut out, &title, true, &text::error_page(error, options), &error.advice());
    }
    let outputs = resource::outputs(&plan.outputs, options);
    if !outputs.lines.is_empty() {
        details(&mut out, "Changes to outputs", false, &outputs, &[]);
    }
    for (title, items) in text::lists(plan) {
        let _ = writeln!(out, "**{title}**\n");
        for (subject, text) in items {
            let subject = if subject.is_empty() { subject } else { format!("{}: ", code(&subject)) };
            let _ = writeln!(out, "- {subject}{}", sentence(&text));
        }
        out.push('\n');
    }
    out
}

pub(super) fn heading(title: &str) -> String {
    format!("### {}\n\n", escape(title))
}

fn details(out: &mut String, title: &str, is_open: bool, page: &Page, advice: &[String]) {
    let open = if is_open { " open" } else { "" };
    let _ = writeln!(out, "<details{open}><summary>{title}</summary>\n\n{}", fenced("diff", &page.to_diff()));
    out.extend(advice.iter().map(|text| format!("- {}\n", sentence(text))));
    out.push_str(if advice.is_empty() { "</details>\n\n" } else { "\n</details>\n\n" });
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
    format!("<code>{}</code>", escape(text))
}

/// Keeps what a message has between backticks as code, and all of it as mere text.
fn sentence(text: &str) -> String {
    text.split('`').enumerate().map(|(index, part)| if index % 2 == 1 { code(part) } else { escape(part) }).collect()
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
