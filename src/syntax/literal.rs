//! Escapes in strings, in both directions.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

/// An HCL string literal whose value is `text`.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for (at, c) in text.char_indices() {
        match c {
            '"' => quoted.push_str("\\\""),
            '\\' => quoted.push_str("\\\\"),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '$' | '%' if text[at + 1..].starts_with('{') => quoted.extend([c, c]),
            _ if c.is_control() => _ = write!(quoted, "\\u{:04x}", c as u32),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}

/// Every string in HCL is in Unicode's composed form.
pub(super) fn normalized(text: &str) -> SmolStr {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// Decodes a template's text. Backslashes are escapes only where it is `quoted`.
pub(super) fn decode(raw: &str, quoted: bool, mut report: impl FnMut(Range<usize>, String)) -> Cow<'_, str> {
    if !raw.bytes().any(|byte| matches!(byte, b'\\' | b'{')) {
        return raw.into();
    }
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        if rest.starts_with("$${") || rest.starts_with("%%{") {
            text.extend([c, '{']);
            length = 3;
        } else if c == '\\' && quoted {
            match escape(rest) {
                Ok((decoded, escape_length)) => {
                    text.push(decoded);
                    length = escape_length;
                }
                Err(message) => {
                    let at = raw.len() - rest.len();
                    report(at..raw.ceil_char_boundary(at + 2), message);
                }
            }
        } else {
            text.push(c);
        }
        rest = &rest[length..];
    }
    text.into()
}

fn escape(text: &str) -> Result<(char, usize), String> {
    match text[1..].chars().next() {
        Some('n') => Ok(('\n', 2)),
        Some('r') => Ok(('\r', 2)),
        Some('t') => Ok(('\t', 2)),
        Some(c @ ('"' | '\\')) => Ok((c, 2)),
        Some('u') => code_point(text, 4),
        Some('U') => code_point(text, 8),
        Some(c @ ('$' | '%')) => {
            Err(format!("`\\{c}` is not an escape sequence: write `{c}` alone, or `{c}{c}{{` for a literal `{c}{{`"))
        }
        Some(c) => Err(format!("`\\{c}` is not an escape sequence: write `\\\\{c}` for a backslash and `{c}`")),
        None => Err("a backslash must be followed by what it escapes".into()),
    }
}

fn code_point(text: &str, digits: usize) -> Result<(char, usize), String> {
    let code = hexadecimal(&text[2..], digits)
        .ok_or_else(|| format!("`{}` must be followed by {digits} hex digits", &text[..2]))?;
    let c = char::from_u32(code).ok_or_else(|| format!("U+{code:04X} is not a character"))?;
    Ok((c, digits + 2))
}

/// The number in the first `digits` characters, if all are hex digits.
pub(super) fn hexadecimal(text: &str, digits: usize) -> Option<u32> {
    text.get(..digits)?.chars().try_fold(0, |code, c| Some(code << 4 | c.to_digit(16)?))
}
