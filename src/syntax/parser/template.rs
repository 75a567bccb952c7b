//! Quoted strings, heredocs and template files, read into a flat list of pieces.

mod assemble;

use std::borrow::Cow;

use super::Parser;
use crate::syntax::lexer::TokenKind::*;
use crate::syntax::lexer::{self};
use crate::syntax::{Expr, ExprKind, ForClause, Span, literal};

#[derive(Clone, Copy, PartialEq)]
enum TemplateSyntax<'a> {
    Quoted,
    /// A heredoc, with its marker and the offset by which it ends if the marker never comes.
    Heredoc(&'a str, usize),
    Bare,
}

enum Piece<'a> {
    Text(Cow<'a, str>),
    Interpolation(Expr),
    If(Expr),
    Else,
    EndIf,
    For(Box<ForClause>),
    EndFor,
}

type Pieces<'a> = Vec<(Piece<'a>, Span)>;

impl<'a> Parser<'a> {
    pub fn bare_template(&mut self) -> Expr {
        let (pieces, _) = self.pieces(TemplateSyntax::Bare);
        let kind = self.assemble(pieces, false);
        Expr { kind, span: self.span(0, self.text.len()) }
    }

    pub(super) fn quoted_template(&mut self) -> Expr {
        let start = self.start();
        self.bump();
        let rest = self.rest();
        let special = rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | b'{' | b'\n' | b'\r'));
        if let Some(length) = special.filter(|&at| rest.as_bytes()[at] == b'"') {
            self.take(Text, length);
            self.take(CloseQuote, 1);
            return self.expr_from(start, ExprKind::String(literal::normalized(&rest[..length])));
        }
        let (pieces, is_closed) = self.pieces(TemplateSyntax::Quoted);
        if !is_closed {
            let message = "this string is not closed on its line: add `\"`, or use a heredoc for several lines";
            self.error(self.span_from(start), message);
        }
        let kind = self.assemble(pieces, false);
        self.expr_from(start, kind)
    }

    pub(super) fn heredoc(&mut self) -> Expr {
        let start = self.start();
        let opener = self.peek_text();
        let marker = heredoc_marker(opener);
        let limit = match terminated_length(self.rest(), marker) {
            Some(_) => self.text.len(),
            None => start + self.unterminated_length(),
        };
        self.bump();
        let (mut pieces, is_closed) = self.pieces(TemplateSyntax::Heredoc(marker, limit));
        if !is_closed {
            let message = format!("this heredoc is never closed: add a line with only `{marker}`");
            self.error(self.span(start, start + opener.trim_end().len()), message);
        }
        if opener.starts_with("<<-") {
            assemble::remove_indentation(&mut pieces);
        }
        let kind = self.assemble(pieces, true);
        self.expr_from(start, kind)
    }

    /// The length of the heredoc that the next token opens.
    pub(super) fn heredoc_length(&mut self) -> usize {
        let marker = heredoc_marker(self.peek_text());
        terminated_length(self.rest(), marker).unwrap_or_else(|| self.unterminated_length())
    }

    /// A heredoc without its marker is taken to end before the brace that closes its block.
    fn unterminated_length(&mut self) -> usize {
        let rest = self.rest();
        if !self.recovery.may_search_again() {
            return rest.len();
        }
        let indentation = self.indentation(self.recovery.item_start).unwrap_or(1);
        let closing_line = rest.match_indices('\n').map(|(at, _)| at).find(|&at| {
            let line = &rest[at + 1..];
            let blanks = lexer::blanks(line);
            blanks < indentation && line[blanks..].starts_with('}')
        });
        closing_line.unwrap_or(rest.len())
    }

    /// Reads up to and including the template's end, and says whether it had one.
    fn pieces(&mut self, form: TemplateSyntax<'a>) -> (Pieces<'a>, bool) {
        let mut pieces = Pieces::new();
        let mut strips_next = false;
        loop {
            let rest = match form {
                TemplateSyntax::Heredoc(_, limit) => self.text.get(self.at..limit).unwrap_or_default(),
                _ => self.rest(),
            };
            if let TemplateSyntax::Heredoc(marker, _) = form
                && self.text[..self.at].ends_with('\n')
                && let line = &rest[..lexer::line_length(rest)]
                && line.trim() == marker
            {
                self.take(CloseHeredoc, line.len());
                return (pieces, true);
            }
            match rest.as_bytes() {
                [] => return (pieces, form == TemplateSyntax::Bare),
                [b'\n' | b'\r', ..] if form == TemplateSyntax::Quoted => return (pieces, false),
                [b'"', ..] if form == TemplateSyntax::Quoted => {
                    self.take(CloseQuote, 1);
                    return (pieces, true);
                }
                [b'$' | b'%', b'{', after @ ..] => {
                    let strips = after.starts_with(b"~");
                    if strips && let Some((Piece::Text(text), _)) = pieces.last_mut() {
                        *text = text.trim_end().to_owned().into();
                    }
                    let start = self.at;
                    let Some(piece) = self.nested(|parser| parser.sequence(form, strips)) else {
                        return (pieces, false);
                    };
                    strips_next = self.text[..self.at].ends_with("~}");
                    pieces.extend(piece.map(|piece| (piece, self.span_from(start))));
                }
                _ => {
                    let (mut text, span) = self.template_text(rest, form == TemplateSyntax::Quoted);
                    if std::mem::take(&mut strips_next) {
                        text = text.trim_start().to_owned().into();
                    }
                    pieces.push((Piece::Text(text), span));
                }
            }
        }
    }

    fn template_text(&mut self, rest: &'a str, quoted: bool) -> (Cow<'a, str>, Span) {
        let start = self.at;
        let raw = &rest[..text_length(rest.as_bytes(), quoted)];
        let text = literal::decode(raw, quoted, |range, message| {
            self.note_error(self.span(start + range.start, start + range.end), message);
        });
        (text, self.take(Text, raw.len()))
    }

    /// `${…}` or `%{…}`.
    fn sequence(&mut self, form: TemplateSyntax, strips: bool) -> Option<Piece<'a>> {
        let open = self.at;
        let is_directive = self.rest().starts_with('%');
        self.take(OpenSequence, 2 + usize::from(strips));
        self.with_newlines_skipped(true, |parser| {
            let piece = if is_directive { parser.directive() } else { Some(Piece::Interpolation(parser.expression())) };
            match parser.peek() {
                CloseBrace | CloseSequence => {}
                OpenQuote if form == TemplateSyntax::Quoted => parser.never_closed(open),
                Newline | End => parser.never_closed(open),
                _ => {
                    parser.expected(if is_directive { "`}`" } else { "`}` (write `$${` for a literal `${`)" });
                    let line = &parser.rest()[..lexer::line_length(parser.rest())];
                    parser.take(Invalid, line.find(['}', '"']).unwrap_or(line.len()));
                }
            }
            if parser.rest().starts_with('}') || parser.rest().starts_with("~}") {
                let length = parser.peek_text().len();
                parser.take(CloseSequence, length);
            }
            piece
        })
    }

    fn directive(&mut self) -> Option<Piece<'a>> {
        Some(if self.eat_keyword("if") {
            Piece::If(self.expression())
        } else if self.eat_keyword("for") {
            Piece::For(Box::new(self.for_clause()))
        } else if self.eat_keyword("else") {
            Piece::Else
        } else if self.eat_keyword("endif") {
            Piece::EndIf
        } else if self.eat_keyword("endfor") {
            Piece::EndFor
        } else {
            self.expected("`if`, `else`, `endif`, `for` or `endfor` (write `%%{` for a literal `%{`)");
            return None;
        })
    }
}

fn heredoc_marker(opener: &str) -> &str {
    opener.trim_start_matches(['<', '-']).trim_end()
}

/// The length of `text` up to the end of the first line that holds only `marker`.
fn terminated_length(text: &str, marker: &str) -> Option<usize> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if line.trim() == marker {
            return Some(start + lexer::line_length(line));
        }
        start += line.len();
    }
    None
}

/// Literal text runs to the next sequence, or to the end of the string or the line.
fn text_length(bytes: &[u8], quoted: bool) -> usize {
    let mut at = 0;
    loop {
        at += match bytes[at..] {
            [] | [b'$' | b'%', b'{', ..] => return at,
            [b'"' | b'\n' | b'\r', ..] if quoted => return at,
            [b'\n', ..] => return at + 1,
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
            [b'\\', next, ..] if quoted && !matches!(next, b'\n' | b'\r') => 2,
            _ => 1,
        };
    }
}
