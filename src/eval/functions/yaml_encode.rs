//! `yamlencode`, laid out to the byte as Terraform does, since the text is often hashed or compared.

use super::prelude::*;

/// A quoted string folds at the first blank past this column.
const FOLD_COLUMN: usize = 80;
const MAX_SIMPLE_KEY_BYTES: usize = 128;

pub(super) fn functions() -> Vec<Function> {
    vec![
        function("yamlencode", "Writes a value as block-style YAML with sorted, quoted keys.")
            .takes([any("value").whatever()])
            .gives(Type::String, yamlencode),
    ]
}

fn yamlencode(call: &Call) -> Outcome {
    if !call[0].is_wholly_known() {
        return Ok(call.unknown_result());
    }
    let mut writer = Writer::default();
    writer.value(&call[0], None, false);
    writer.start_line(0);
    if matches!(call[0].data, Data::Null(_) | Data::Bool(_) | Data::Number(_)) {
        writer.text.push_str("...\n");
    }
    Ok(Value::string(writer.text))
}

#[derive(Default)]
struct Writer {
    text: String,
    column: usize,
    /// The line has more than indentation and `-`, `?` or `:` marks.
    has_content: bool,
}

fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.chars().count();
        self.has_content = true;
    }

    fn word(&mut self, text: &str) {
        if self.column > 0 && !self.text.ends_with(' ') {
            self.put(" ");
        }
        self.put(text);
    }

    fn start_line(&mut self, indent: usize) {
        if self.has_content || self.column > indent {
            self.text.push('\n');
            self.column = 0;
        }
        self.put(&" ".repeat(indent - self.column));
        self.has_content = false;
    }

    fn mark(&mut self, indent: usize, mark: &str) {
        self.start_line(indent);
        self.put(mark);
        self.has_content = false;
    }

    /// `outer` is the indentation of the collection that holds the value.
    fn value(&mut self, value: &Value, outer: Option<usize>, in_mapping: bool) {
        let inner = outer.map_or(0, |outer| outer + 2);
        match (&value.data, value.items(), value.entries()) {
            (Data::String(text), ..) => self.string(text, inner.max(2)),
            (Data::Number(number), ..) => self.word(&number.to_string()),
            (Data::Bool(value), ..) => self.word(&value.to_string()),
            (_, Some([]), _) => self.word("[]"),
            (_, _, Some([])) => self.word("{}"),
            (_, Some(items), _) => {
                let indent = if in_mapping && self.has_content { outer.unwrap_or(inner) } else { inner };
                for item in items {
                    self.mark(indent, "-");
                    self.value(item, Some(indent), false);
                }
            }
            (_, _, Some(entries)) => entries.iter().for_each(|entry| self.entry(entry, inner)),
            _ => self.word("null"),
        }
    }

    fn entry(&mut self, entry: &Entry, indent: usize) {
        if entry.key.len() <= MAX_SIMPLE_KEY_BYTES && !entry.key.contains(is_break) {
            self.start_line(indent);
            self.quoted(&entry.key, None);
            self.put(":");
        } else {
            self.mark(indent, "?");
            self.string(&entry.key, indent + 2);
            self.mark(indent, ":");
        }
        self.value(&entry.value, Some(indent), true);
    }

    fn string(&mut self, text: &str, indent: usize) {
        let ends_a_line_in_blanks = text.split(is_break).any(|line| line.ends_with(' '));
        if text.contains('\n') && text.chars().all(is_printable) && !ends_a_line_in_blanks {
            self.literal(text, indent);
        } else {
            self.quoted(text, Some(indent));
        }
    }

    fn literal(&mut self, text: &str, indent: usize) {
        let indentation = if text.starts_with(|c| c == ' ' || is_break(c)) { "2" } else { "" };
        let chomping = match text.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        };
        self.word(&format!("|{indentation}{chomping}"));
        self.start_line(0);
        for line in text.split_inclusive(is_break) {
            if !line.starts_with(is_break) {
                self.start_line(indent);
            }
            self.put(line);
            if line.ends_with(is_break) {
                (self.column, self.has_content) = (0, false);
            }
        }
    }

    fn quoted(&mut self, text: &str, folds_to: Option<usize>) {
        self.word("\"");
        for (at, c) in text.char_indices() {
            let is_inner_blank = c == ' ' && at > 0 && at + 1 < text.len() && !text[..at].ends_with(' ');
            if let Some(indent) = folds_to
                && is_inner_blank
                && self.column > FOLD_COLUMN
            {
                self.start_line(indent);
                self.put(if text[at + 1..].starts_with(' ') { "\\" } else { "" });
            } else if is_printable(c) && !is_break(c) && !matches!(c, '"' | '\\') {
                self.put(c.encode_utf8(&mut [0; 4]));
            } else {
                self.put(&escape(c));
            }
        }
        self.put("\"");
    }
}

fn escape(c: char) -> String {
    let named = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\NLP".chars());
    match (named.into_iter().find(|&(escaped, _)| escaped == c), c as u32) {
        (Some((_, letter)), _) => format!("\\{letter}"),
        (_, code @ ..=0xff) => format!("\\x{code:02X}"),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    }
}
