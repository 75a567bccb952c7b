//! A recursive-descent parser for the native syntax. This file is its cursor over the tokens.
//!
//! Start with `body.rs`, and then `expression.rs`.

mod body;
mod collection;
mod expression;
mod recovery;
mod template;

use super::lexer::{self, Token, TokenKind};
use super::{BOM, Expr, ExprKind, FileId, Ident, MAX_NESTING, Span, SyntaxError};

/// Where the parsed text lies in its file.
#[derive(Clone, Copy)]
pub enum Placement<'a> {
    At(u32),
    /// The file offset of each byte and of the end, for a JSON string with escapes.
    Mapped(&'a [u32]),
}

pub struct Parser<'a> {
    file: FileId,
    text: &'a str,
    placement: Placement<'a>,
    /// All before this offset is in `tokens`.
    at: usize,
    /// The kind and length of the token at `at`, once it has been looked at.
    next: Option<(TokenKind, usize)>,
    /// The end of the last token that is not trivia.
    last_end: usize,
    tokens: Vec<Token>,
    errors: Vec<SyntaxError>,
    /// Line breaks end an item in blocks and objects, and are trivia in other brackets.
    skips_newlines: bool,
    depth: usize,
    recovery: recovery::State,
}

impl<'a> Parser<'a> {
    pub fn new(file: FileId, text: &'a str, placement: Placement<'a>) -> Self {
        let mut parser = Parser {
            file,
            text,
            placement,
            at: 0,
            next: None,
            last_end: 0,
            tokens: Vec::with_capacity(text.len() / 4),
            errors: Vec::new(),
            skips_newlines: false,
            depth: 0,
            recovery: recovery::State::default(),
        };
        if text.starts_with(BOM) {
            parser.take(TokenKind::Space, BOM.len());
        }
        parser
    }

    pub fn finish(mut self) -> (Vec<Token>, Vec<SyntaxError>) {
        self.errors.sort_by_key(|error| error.span);
        (self.tokens, self.errors)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self, start: usize, end: usize) -> Span {
        match self.placement {
            Placement::At(base) => Span::new(self.file, base + start as u32, base + end as u32),
            Placement::Mapped(offsets) => Span::new(self.file, offsets[start], offsets[end]),
        }
    }

    fn span_from(&self, start: usize) -> Span {
        self.span(start, self.last_end.max(start))
    }

    fn expr_from(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_from(start) }
    }

    /// Passes over trivia and gives the kind of the next token.
    fn peek(&mut self) -> TokenKind {
        if let Some((kind, _)) = self.next {
            return kind;
        }
        loop {
            let (kind, length) = lexer::first_token(self.rest());
            let is_trivia = match kind {
                TokenKind::Space | TokenKind::LineComment | TokenKind::BlockComment => true,
                // An unclosed bracket stops short of the next argument or block.
                TokenKind::Newline => self.skips_newlines && !lexer::starts_item(&self.rest()[length..]),
                _ => false,
            };
            if !is_trivia {
                self.next = Some((kind, length));
                return kind;
            }
            self.record(kind, length);
        }
    }

    fn peek_text(&mut self) -> &'a str {
        self.peek();
        &self.rest()[..self.next.map_or(0, |(_, length)| length)]
    }

    /// The offset of the next token.
    fn start(&mut self) -> usize {
        self.peek();
        self.at
    }

    fn record(&mut self, kind: TokenKind, length: usize) {
        if length > 0 {
            self.tokens.push(Token { kind, start: self.at as u32 });
        }
        self.at += length;
        self.next = None;
    }

    /// Makes a token of the next `length` bytes.
    fn take(&mut self, kind: TokenKind, length: usize) -> Span {
        self.record(kind, length);
        self.last_end = self.at;
        self.span(self.at - length, self.at)
    }

    fn bump(&mut self) -> Span {
        let kind = self.peek();
        self.take(kind, self.next.map_or(0, |(_, length)| length))
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.peek() == kind;
        if found {
            self.bump();
        }
        found
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek_text() == keyword && self.eat(TokenKind::Ident)
    }

    fn eat_newlines(&mut self) {
        while self.peek() == TokenKind::Newline {
            let length = self.peek_text().len();
            self.record(TokenKind::Newline, length);
        }
    }

    /// The next name; if there is none, an empty one and an error.
    fn name(&mut self, expected: &str) -> Ident {
        if self.peek() == TokenKind::Ident {
            let text = self.peek_text().into();
            return Ident { text, span: self.bump() };
        }
        self.expected(expected);
        Ident { text: "".into(), span: self.span_from(self.last_end) }
    }

    fn with_newlines_skipped<T>(&mut self, skip: bool, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.skips_newlines, skip);
        self.next = None;
        let parsed = parse(self);
        self.skips_newlines = outer;
        self.next = None;
        parsed
    }

    /// Parses one level deeper, or past the limit skips what is there.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_NESTING {
            let start = self.start();
            self.error(self.span(start, start), too_deep());
            self.skip_until(|kind| kind == TokenKind::Newline);
            return None;
        }
        self.depth += 1;
        let parsed = stacker::maybe_grow(64 << 10, 1 << 20, || parse(self));
        self.depth -= 1;
        Some(parsed)
    }
}

pub fn too_deep() -> String {
    format!("this is nested deeper than the limit of {MAX_NESTING} levels")
}
