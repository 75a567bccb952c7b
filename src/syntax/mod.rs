//! Text to a lossless tree with errors, for HCL's native and JSON syntax, and the formatter.
//!
//! Start with [`parse`], and with the tree in `ast.rs`.

mod ast;
mod change;
mod format;
mod json;
mod lexer;
mod line_index;
mod literal;
mod parser;
mod reparse;
mod span;
#[cfg(test)]
pub mod tests;
mod walk;

use std::sync::Arc;

pub use ast::*;
pub use change::TextChange;
pub use format::{format, keep_formatted};
pub use lexer::{Token, TokenKind, is_identifier};
pub use line_index::{Encoding, LineColumn, LineIndex};
pub use literal::quote;
use parser::{Parser, Placement};
pub use reparse::reparse;
pub use span::{FileId, Span};

/// How deep blocks, brackets and templates may nest.
pub const MAX_NESTING: usize = 256;

const BOM: &str = "\u{feff}";

/// A parsed file. There is always a tree, whatever the errors.
#[derive(Clone, Debug)]
pub struct File {
    pub id: FileId,
    pub text: Arc<str>,
    pub body: Body,
    pub errors: Vec<SyntaxError>,
    /// In JSON, strings that are not valid templates. Each is an error only where its string is
    /// evaluated: see [`File::literal_json`].
    pub template_errors: Vec<SyntaxError>,
    /// They tile the text. A JSON file has none.
    tokens: Box<[Token]>,
}

impl SyntaxError {
    /// The text may be valid, but is nested deeper than [`MAX_NESTING`].
    pub fn is_past_limit(&self) -> bool {
        self.message == parser::too_deep()
    }
}

impl File {
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn tokens(&self) -> impl Iterator<Item = (TokenKind, Span)> + '_ {
        (0..self.tokens.len()).map(|index| self.token(index))
    }

    /// The tokens that start at `offset` or later.
    pub fn tokens_from(&self, offset: u32) -> impl Iterator<Item = (TokenKind, Span)> + '_ {
        (self.tokens.partition_point(|token| token.start < offset)..self.tokens.len()).map(|index| self.token(index))
    }

    /// The tokens that start before `offset`, nearest first.
    pub fn tokens_before(&self, offset: u32) -> impl Iterator<Item = (TokenKind, Span)> + '_ {
        let count = self.tokens.partition_point(|token| token.start < offset);
        (0..count).rev().map(|index| self.token(index))
    }

    /// Each comment with its markers and without its line break.
    pub fn comments(&self) -> impl Iterator<Item = Span> + '_ {
        self.tokens().filter(|(kind, _)| kind.is_comment()).map(|(_, span)| span)
    }

    /// A value of this JSON file with its strings read as plain text, not as templates.
    pub fn literal_json(&self, value: &Expr) -> Expr {
        json::literal_value(&self.text, value.span)
    }

    fn token(&self, index: usize) -> (TokenKind, Span) {
        let Token { kind, start } = self.tokens[index];
        let next = self.tokens.get(index + 1);
        let end = next.map_or(self.text.len() as u32, |next| next.start);
        (kind, Span::new(self.id, start, end))
    }
}

pub fn parse(id: FileId, text: Arc<str>) -> File {
    let mut parser = Parser::new(id, &text, Placement::At(0));
    let body = parser.file();
    let (tokens, errors) = parser.finish();
    File { id, text, body, errors, template_errors: Vec::new(), tokens: tokens.into() }
}

/// The body has an attribute for each top-level property. `templates` says whether strings are
/// templates, as in a configuration, or plain text, as in a variables file.
pub fn parse_json(id: FileId, text: Arc<str>, templates: bool) -> File {
    json::parse(id, text, templates)
}

/// Parses any JSON document, with its strings as plain text.
pub fn parse_json_value(text: &str) -> Result<Expr, SyntaxError> {
    json::parse_value(text)
}

pub fn parse_expression(id: FileId, text: &str) -> (Expr, Vec<SyntaxError>) {
    parse_expression_at(Span::new(id, 0, text.len() as u32), text)
}

/// Parses `text`, the content of the string at `span`, as an expression.
pub fn parse_expression_at(span: Span, text: &str) -> (Expr, Vec<SyntaxError>) {
    let is_quoted = span.range().len() >= text.len() + 2;
    let placement = Placement::At(span.start + u32::from(is_quoted));
    let mut parser = Parser::new(span.file, text, placement);
    let expr = parser.lone_expression();
    (expr, parser.finish().1)
}

/// Parses the whole of a template file.
pub fn parse_template(id: FileId, text: &str) -> (Expr, Vec<SyntaxError>) {
    let mut parser = Parser::new(id, text, Placement::At(0));
    let expr = parser.bare_template();
    (expr, parser.finish().1)
}
