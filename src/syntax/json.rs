//! HCL's JSON syntax, read into the same tree as the native one.

use std::sync::Arc;

use super::literal::{hexadecimal, normalized};
use super::parser::{Parser, Placement, too_deep};
use super::*;

pub(super) fn parse(id: FileId, text: Arc<str>, templates: bool) -> File {
    let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let mut reader = Reader::new(id, &text, start, templates);
    let root = reader.document();
    let mut body = Body { span: reader.span(0, text.len()), json: true, ..Body::default() };
    let objects = match root.kind {
        ExprKind::Tuple(objects) => objects,
        _ => vec![root],
    };
    for object in objects {
        let ExprKind::Object(items) = object.kind else {
            reader.fail(object.span, "the file must hold a JSON object".into());
            continue;
        };
        for ObjectItem { key, value } in items {
            let (text, _) = Reader::new(id, &text, key.span.start as usize, false).string_content();
            let name = Ident { text: text.into(), span: key.span };
            let span = key.span.to(value.span);
            body.attributes.push(Arc::new(Attribute { name, value, span }));
        }
    }
    body.damaged = reader.error.is_some();
    let errors = Vec::from_iter(reader.error);
    let template_errors = reader.template_errors;
    File { id, text, body, errors, template_errors, tokens: Box::default() }
}

pub(super) fn parse_value(text: &str) -> Result<Expr, SyntaxError> {
    let mut reader = Reader::new(FileId::NONE, text, 0, false);
    let value = reader.document();
    reader.error.map_or(Ok(value), Err)
}

pub(super) fn literal_value(text: &str, span: Span) -> Expr {
    Reader::new(span.file, text, span.start as usize, false).value(0)
}

/// Reports the first error alone, and reads on as far as it can.
struct Reader<'a> {
    file: FileId,
    text: &'a str,
    at: usize,
    templates: bool,
    error: Option<SyntaxError>,
    template_errors: Vec<SyntaxError>,
}

impl<'a> Reader<'a> {
    /// Starts at the offset `at`. With `templates`, a string that holds `${` or `%{` is parsed as a template.
    fn new(file: FileId, text: &'a str, at: usize, templates: bool) -> Self {
        Reader { file, text, at, templates, error: None, template_errors: Vec::new() }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start as u32, end as u32)
    }

    fn fail(&mut self, span: Span, message: String) {
        self.error.get_or_insert(SyntaxError { span, message });
    }

    fn expected(&mut self, what: &str) {
        let next = self.peek();
        let found = next.map_or("the end of the text".into(), |c| format!("`{c}`"));
        let span = self.span(self.at, self.at + next.map_or(0, char::len_utf8));
        self.fail(span, format!("this is not valid JSON: expected {what}, found {found}"));
    }

    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start_matches([' ', '\t', '\r', '\n']);
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn eat(&mut self, c: char) -> bool {
        let found = self.peek() == Some(c);
        self.at += usize::from(found);
        found
    }

    fn document(&mut self) -> Expr {
        let value = self.value(0);
        if self.peek().is_some() {
            self.expected("the end of the text");
        }
        value
    }

    fn value(&mut self, depth: usize) -> Expr {
        let first = self.peek();
        let start = self.at;
        let kind = stacker::maybe_grow(64 << 10, 1 << 20, || match first {
            Some('{' | '[') if depth >= MAX_NESTING => {
                self.fail(self.span(start, start + 1), too_deep());
                self.at = self.text.len();
                ExprKind::Invalid
            }
            Some('{') => ExprKind::Object(self.sequence('}', |reader| reader.property(depth + 1))),
            Some('[') => ExprKind::Tuple(self.sequence(']', |reader| Some(reader.value(depth + 1)))),
            Some('"') => self.string(),
            _ => self.word(),
        });
        Expr { kind, span: self.span(start, self.at) }
    }

    fn sequence<T>(&mut self, closer: char, mut element: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        self.at += 1;
        let mut elements = Vec::new();
        if self.eat(closer) {
            return elements;
        }
        loop {
            elements.extend(element(self));
            if self.eat(closer) {
                return elements;
            }
            if !self.eat(',') {
                self.expected(&format!("`,` or `{closer}`"));
                if self.peek() != Some('"') {
                    return elements;
                }
            }
        }
    }

    fn property(&mut self, depth: usize) -> Option<ObjectItem> {
        if self.peek() != Some('"') {
            self.expected("a property's name in double quotes");
            return None;
        }
        let key = self.value(depth);
        if !self.eat(':') {
            self.expected("`:`");
            return None;
        }
        Some(ObjectItem { key, value: self.value(depth) })
    }

    fn word(&mut self) -> ExprKind {
        let rest = &self.text[self.at..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
        let word = &rest[..length.unwrap_or(rest.len())];
        let kind = match word {
            "null" => ExprKind::Null,
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            _ if word.parse::<serde_json::Number>().is_ok() => ExprKind::Number(word.into()),
            _ => {
                self.expected("a value");
                ExprKind::Invalid
            }
        };
        self.at += word.len();
        kind
    }

    /// Reads the string if it has no escape and no template, as most have not.
    fn plain_string(&mut self) -> Option<&'a str> {
        let rest = &self.text[self.at + 1..];
        let is_special = |byte: u8| matches!(byte, b'"' | b'\\' | ..b' ') || self.templates && byte == b'{';
        let (content, after) = rest.split_at(rest.bytes().position(is_special)?);
        if !after.starts_with('"') {
            return None;
        }
        self.at += content.len() + 2;
        Some(content)
    }

    fn string(&mut self) -> ExprKind {
        if let Some(content) = self.plain_string() {
            return ExprKind::String(normalized(content));
        }
        let (content, offsets) = self.string_content();
        if !self.templates || !(content.contains("${") || content.contains("%{")) {
            return ExprKind::String(normalized(&content));
        }
        let mut parser = Parser::new(self.file, &content, Placement::Mapped(&offsets));
        let template = parser.bare_template();
        let (_, errors) = parser.finish();
        let kind = if errors.is_empty() { template.kind } else { ExprKind::Invalid };
        self.template_errors.extend(errors);
        kind
    }

    /// The decoded text, with the offset in the file of each of its bytes and of its end.
    fn string_content(&mut self) -> (String, Vec<u32>) {
        let start = self.at;
        self.at += 1;
        let mut content = String::new();
        let mut offsets = Vec::new();
        loop {
            let rest = &self.text[self.at..];
            let (c, length) = match rest.chars().next() {
                None | Some('"' | '\n' | '\r') => break,
                Some(c) if c == '\\' || c < ' ' => escape(rest).unwrap_or_else(|| {
                    let message = "JSON allows neither this escape nor a control character in a string";
                    self.fail(self.span(self.at, self.at + 1), message.into());
                    (c, 1)
                }),
                Some(c) => (c, c.len_utf8()),
            };
            content.push(c);
            offsets.resize(content.len(), self.at as u32);
            self.at += length;
        }
        offsets.push(self.at as u32);
        if self.text[self.at..].starts_with('"') {
            self.at += 1;
        } else {
            self.fail(self.span(start, self.at), "this string is not closed on its line: add `\"`".into());
        }
        (content, offsets)
    }
}

fn escape(text: &str) -> Option<(char, usize)> {
    let unit = |text: &str| Some(hexadecimal(text.strip_prefix("\\u")?, 4)? as u16);
    let c = match text.strip_prefix('\\')?.chars().next()? {
        c @ ('"' | '\\' | '/') => c,
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        _ => {
            let units = [Some(unit(text)?), unit(&text[6..])];
            let c = char::decode_utf16(units.into_iter().flatten()).next()?;
            let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((c, 6 * c.len_utf16()));
        }
    };
    Some((c, 2))
}
