//! Errors, and finding the way on after one.

use super::Parser;
use crate::syntax::lexer::{self, TokenKind};
use crate::syntax::{Span, SyntaxError};

/// Searches that may read to the end of the file are rationed, to keep parsing linear.
const MAX_LONG_SEARCHES: u32 = 32;

#[derive(Default)]
pub struct State {
    /// The current item has an error, so any further one may only be its consequence.
    pub failed: bool,
    /// A brace was still open at the end of the file.
    pub brace_left_open: bool,
    /// Indentation decides which brace it was.
    pub trusts_indentation: bool,
    /// Where the innermost argument, block or object item starts.
    pub item_start: usize,
    long_searches: u32,
}

impl State {
    pub fn may_search_again(&mut self) -> bool {
        self.long_searches += 1;
        self.long_searches <= MAX_LONG_SEARCHES
    }
}

impl Parser<'_> {
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.recovery.failed, true) {
            self.note_error(span, message);
        }
    }

    /// An error that leaves no doubt about how to go on.
    pub(super) fn note_error(&mut self, span: Span, message: impl Into<String>) {
        let message = message.into();
        self.errors.push(SyntaxError { span, message });
    }

    pub(super) fn error_at_next(&mut self, message: impl Into<String>) {
        let start = self.start();
        let text = self.peek_text();
        let is_past_the_line =
            self.peek().closes() && self.text[self.last_end..start].contains('\n') && self.skips_newlines;
        match self.peek() {
            kind if is_past_the_line || matches!(kind, TokenKind::Newline | TokenKind::End) => {
                let last = self.text.floor_char_boundary(self.last_end.saturating_sub(1));
                self.error(self.span_from(last), message);
            }
            TokenKind::Invalid => self.error(self.span(start, start + text.len()), misplaced(text)),
            _ => self.error(self.span(start, start + text.trim_end().len()), message),
        }
    }

    pub(super) fn expected(&mut self, what: &str) {
        if self.recovery.failed {
            return;
        }
        let found = match self.peek() {
            TokenKind::Newline => "the end of the line".into(),
            TokenKind::End => "the end of the text".into(),
            TokenKind::OpenQuote | TokenKind::OpenHeredoc => "a string".into(),
            _ => format!("`{}`", self.peek_text()),
        };
        self.error_at_next(format!("expected {what}, found {found}"));
    }

    /// Takes the bracket that closes the one at `open`, passing over anything before it.
    pub(super) fn close(&mut self, open: usize, closer: TokenKind, expected: &str) {
        if self.eat(closer) {
            return;
        }
        let next = self.peek();
        if next.closes() || matches!(next, TokenKind::Newline | TokenKind::End) {
            self.never_closed(open);
        } else {
            self.expected(expected);
            self.skip_until(|kind| kind == TokenKind::Newline);
        }
        if !self.eat(closer) {
            self.last_end = self.at;
        }
    }

    pub(super) fn never_closed(&mut self, open: usize) {
        let (opener, closer) = match self.text.as_bytes()[open] {
            b'(' => ("(", ')'),
            b'[' => ("[", ']'),
            b'$' => ("${", '}'),
            b'%' => ("%{", '}'),
            _ => ("{", '}'),
        };
        let message = format!("this `{opener}` is never closed: add `{closer}`");
        self.error(self.span(open, open + opener.len()), message);
    }

    /// True if the braces of the item at `owner` end here without their `}`.
    pub(super) fn braces_end_unclosed(&mut self, owner: usize) -> bool {
        if self.peek() == TokenKind::End {
            self.recovery.brace_left_open = true;
            return true;
        }
        if !self.recovery.trusts_indentation {
            return false;
        }
        let (Some(here), Some(outer)) = (self.indentation(self.at), self.indentation(owner)) else {
            return false;
        };
        match self.peek() {
            TokenKind::CloseBrace => here < outer,
            _ => here <= outer && lexer::starts_item(self.rest()),
        }
    }

    /// The blanks before `offset`, if nothing else is before it on its line.
    pub(super) fn indentation(&self, offset: usize) -> Option<usize> {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\u{feff}']);
        starts_line.then_some(offset - before.len())
    }

    /// Skips tokens up to one that `stops` or that closes an outer bracket.
    pub(super) fn skip_until(&mut self, stops: impl Fn(TokenKind) -> bool) {
        // Only braces hold items, so other brackets left open end at the next item.
        let mut open = Vec::new();
        loop {
            let kind = self.peek();
            let text = self.peek_text();
            match kind {
                TokenKind::End => return,
                TokenKind::Newline if lexer::starts_item(&self.rest()[text.len()..]) => {
                    while open.pop_if(|kind| *kind != TokenKind::OpenBrace).is_some() {}
                    if self.recovery.trusts_indentation && self.next_line_leaves_item(text.len()) {
                        return;
                    }
                }
                TokenKind::CloseBrace => while open.pop_if(|kind| *kind != TokenKind::OpenBrace).is_some() {},
                _ => {}
            }
            if open.is_empty() && (kind.closes() || stops(kind)) {
                return;
            }
            let length = match kind {
                TokenKind::OpenQuote => quoted_length(self.rest()),
                TokenKind::OpenHeredoc => self.heredoc_length(),
                TokenKind::Invalid if text.starts_with("/*") && !self.recovery.may_search_again() => self.rest().len(),
                _ => {
                    if kind.opens() {
                        open.push(kind);
                    } else if kind.closes() {
                        open.pop();
                    }
                    self.bump();
                    continue;
                }
            };
            self.take(TokenKind::Invalid, length);
        }
    }

    fn next_line_leaves_item(&self, line_break: usize) -> bool {
        let next = lexer::blanks(&self.rest()[line_break..]);
        self.indentation(self.recovery.item_start).is_some_and(|item| next <= item)
    }
}

/// The length of the string that `text` starts with, or of its line if it has no end there.
fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    let mut sequences = 0;
    loop {
        match bytes[at..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => return at,
            [b'"', ..] if sequences == 0 => return at + 1,
            [b'\\', b'"' | b'\\', ..] | [b'$', b'$', ..] => at += 1,
            [b'$' | b'%', b'{', ..] => sequences += 1,
            [b'}', ..] if sequences > 0 => sequences -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// What to write instead of text that is no token.
fn misplaced(text: &str) -> String {
    let message = match text {
        "'" | "`" => "strings take double quotes: write \"…\"",
        "“" | "”" | "‘" | "’" => "this is a typographic quote: strings take plain double quotes",
        ";" => "there are no semicolons: put each argument on a line of its own",
        "&" => "there is no `&` operator: write `&&` for \"and\"",
        "|" => "there is no `|` operator: write `||` for \"or\"",
        "$" => "`${…}` works only inside a string: elsewhere, write the expression alone",
        "<<" => "a heredoc starts with `<<`, a marker such as `EOT` and at once a line break",
        _ if text.starts_with(['\u{fffd}', '\0']) => "this is not UTF-8, the one encoding that Terraform reads",
        _ if text.starts_with('\r') => "a carriage return alone ends no line: save the file with LF or CRLF",
        _ if text.starts_with("/*") => "this comment is never closed: add `*/`",
        _ => {
            let c = text.chars().next().unwrap_or_default();
            return if c.is_ascii_graphic() {
                format!("`{c}` has no meaning outside a string")
            } else {
                format!("the character U+{:04X} has no meaning outside a string", c as u32)
            };
        }
    };
    message.into()
}
