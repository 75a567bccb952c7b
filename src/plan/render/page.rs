//! Lines that each have a sign and a depth, and whole values written as such lines.

use super::words::{counted, padded};
use crate::model::documents::json_document;
use crate::model::values::is_empty;
use crate::schema::{BlockSchema, Nesting};
use crate::value::{Unknown, Value, key};

const PENDING: &str = "= (known after apply)";

#[derive(Clone, Default)]
pub struct Page {
    pub lines: Vec<Line>,
}

#[derive(Clone, PartialEq)]
pub struct Line {
    pub depth: usize,
    /// `+`, `-`, `~`, `-/+`, `<=`, or none.
    pub sign: &'static str,
    pub text: String,
    /// It is a remark of the report's own, and no part of a value.
    pub is_note: bool,
    /// It is about the object, and not about what changes in it.
    pub is_context: bool,
}

impl Line {
    pub fn new(depth: usize, sign: &'static str, text: impl Into<String>) -> Line {
        Line { depth, sign, text: text.into(), is_note: false, is_context: false }
    }

    /// The line with its sign in the first column, where a `diff` code block colours it.
    pub fn to_diff(&self) -> String {
        let sign = match self.sign {
            "~" => "!",
            "" => " ",
            sign => sign,
        };
        format!("{sign} {}{}", "  ".repeat(self.depth), self.text).trim_end().to_owned()
    }
}

/// Text that reads better as a heredoc, and holds nothing that a terminal would obey.
pub fn several_lines(value: &Value) -> Option<String> {
    let text = value.heredoc_text()?;
    (text.trim_end().contains('\n') && text.chars().all(|c| !c.is_control() || c == '\n' || c == '\t')).then_some(text)
}

/// The bodies of a nested block, where they can be listed.
pub fn bodies(value: &Value, nesting: Nesting) -> Option<Vec<&Value>> {
    match nesting {
        _ if !value.marks.is_empty() || !value.is_known() || nesting == Nesting::Map => None,
        _ if value.entries().is_some() => Some(vec![value]),
        _ => Some(value.children().collect()),
    }
}

impl Page {
    pub fn push(&mut self, depth: usize, sign: &'static str, text: impl Into<String>) {
        self.lines.push(Line::new(depth, sign, text));
    }

    pub fn note(&mut self, depth: usize, text: impl std::fmt::Display) {
        self.lines.push(Line { is_note: true, ..Line::new(depth, "", format!("# {text}")) });
    }

    /// Counts what is left out.
    pub fn hidden(&mut self, depth: usize, count: usize, noun: &str) {
        if count > 0 {
            self.note(depth, format!("({} hidden)", counted(count, noun)));
            self.mark_as_context(self.lines.len() - 1);
        }
    }

    pub fn mark_as_context(&mut self, first_line: usize) {
        self.lines[first_line..].iter_mut().for_each(|line| line.is_context = true);
    }

    /// A block's body without its indentation and its counts of what is hidden. All that its provider will fill in
    /// takes one line.
    pub fn compact(&self) -> Page {
        let mut page = Page::default();
        let mut pending = Vec::new();
        for line in &self.lines {
            match line.text.strip_suffix(PENDING) {
                Some(name) if line.depth == 1 && line.sign == "+" => pending.push(name.trim_end()),
                _ if line.is_note && line.is_context => {}
                _ => page.lines.push(Line { depth: line.depth.saturating_sub(1), ..line.clone() }),
            }
        }
        if !pending.is_empty() {
            page.note(0, format!("(known after apply: {})", pending.join(", ")));
        }
        page
    }

    pub fn append(&mut self, text: &str) {
        if let Some(line) = self.lines.last_mut() {
            line.text.push_str(text);
        }
    }

    /// Continues the last line, which stands at `depth`, with `value`.
    pub fn value(&mut self, depth: usize, sign: &'static str, value: &Value) {
        let document = if value.marks.is_empty() { json_document(value) } else { None };
        if let Some(document) = document.filter(|document| !is_empty(document)) {
            self.append("jsonencode(");
            self.value(depth, sign, &document);
            self.append(")");
            self.note_if_pending(value);
        } else if let Some(text) = several_lines(value) {
            self.append("<<-EOT");
            text.lines().for_each(|line| self.push(depth + 1, "", line));
            self.push(depth, "", "EOT");
            self.note_if_pending(value);
        } else if !value.marks.is_empty() || value.children().next().is_none() {
            self.append(&value.to_string());
        } else if let Some(entries) = value.entries() {
            self.append("{");
            self.assignments(depth + 1, sign, entries.iter().map(|entry| (entry.key.as_str(), &entry.value)).collect());
            self.push(depth, "", "}");
        } else {
            self.append("[");
            for item in value.children() {
                self.push(depth + 1, sign, "");
                self.value(depth + 1, sign, item);
                self.append(",");
            }
            self.push(depth, "", "]");
        }
    }

    /// Follows a text of which only pieces were shown, because Terraform's plan will show none.
    pub fn note_if_pending(&mut self, value: &Value) {
        if value.as_unknown().is_some_and(Unknown::is_after_apply) {
            self.append(" (known after apply)");
        }
    }

    pub fn assignments(&mut self, depth: usize, sign: &'static str, entries: Vec<(&str, &Value)>) {
        let width = entries.iter().map(|(name, _)| key(name).chars().count()).max().unwrap_or(0);
        for (name, value) in entries {
            self.push(depth, sign, padded(&key(name), width) + " = ");
            self.value(depth, sign, value);
        }
    }

    /// The members of a body, without those that are unset or empty.
    pub fn body(&mut self, depth: usize, sign: &'static str, body: &Value, schema: Option<&BlockSchema>) {
        if !body.marks.is_empty() || !body.is_known() {
            return self.note(depth, body);
        }
        let mut attributes = Vec::new();
        let mut blocks = Vec::new();
        let mut folded = 0;
        for entry in body.entries().unwrap_or_default() {
            let nested = schema.and_then(|schema| schema.block(&entry.key));
            let is_free_form =
                schema.and_then(|schema| schema.attribute(&entry.key)).is_some_and(|a| a.ty.is_dynamic());
            match nested.and_then(|nested| Some((nested, bodies(&entry.value, nested.nesting)?))) {
                Some((nested, bodies)) => blocks.extend(bodies.into_iter().map(|body| (nested, body))),
                None if entry.value.is_null()
                    || is_empty(&entry.value) && !is_free_form && !entry.value.is_secret() =>
                {
                    folded += 1
                }
                None => attributes.push((entry.key.as_str(), &entry.value)),
            }
        }
        let mut is_first = attributes.is_empty() && folded == 0;
        self.assignments(depth, sign, attributes);
        self.hidden(depth, folded, "unset attribute");
        for (nested, body) in blocks {
            if !std::mem::take(&mut is_first) {
                self.push(0, "", "");
            }
            self.block(depth, sign, &nested.name, body, &nested.block);
        }
    }

    pub fn block(&mut self, depth: usize, sign: &'static str, name: &str, body: &Value, schema: &BlockSchema) {
        self.push(depth, sign, format!("{name} {{"));
        self.body(depth + 1, sign, body, Some(schema));
        self.push(depth, "", "}");
    }

    /// Lays the page out as Terraform does.
    pub fn to_text(&self, colored: bool) -> String {
        let line = |line: &Line| {
            let color = match line.sign {
                "+" => "32",
                "-" | "-/+" | "+/-" => "31",
                "~" => "33",
                _ => "36",
            };
            let padding = " ".repeat((4 * line.depth + 3).saturating_sub(line.sign.len()));
            let text = match line.sign {
                "" if line.depth == 0 && line.is_note && colored => {
                    format!("  \x1b[1m{}\x1b[0m", line.text)
                }
                "" if line.depth == 0 && line.is_note => format!("  {}", line.text),
                sign if colored && !sign.is_empty() => format!("{padding}\x1b[{color}m{sign}\x1b[0m {}", line.text),
                sign => format!("{padding}{sign} {}", line.text),
            };
            format!("{}\n", text.trim_end())
        };
        self.lines.iter().map(line).collect()
    }

    pub fn to_diff(&self) -> String {
        self.lines.iter().map(|line| format!("{}\n", line.to_diff())).collect()
    }
}
