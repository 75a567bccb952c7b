//! From a template's flat pieces to its tree.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::{Piece, Pieces};
use crate::syntax::literal::normalized;
use crate::syntax::parser::{Parser, too_deep};
use crate::syntax::{ExprKind, MAX_NESTING, Span, Template, TemplateFor, TemplateIf, TemplatePart};

type Remaining<'a> = Peekable<IntoIter<(Piece<'a>, Span)>>;

/// Takes from each line of a `<<-` heredoc the indentation that all its lines share.
pub(super) fn remove_indentation(pieces: &mut Pieces) {
    let mut shared = usize::MAX;
    let mut indented = Vec::new();
    let mut starts_line = true;
    for (piece, _) in pieces {
        let Piece::Text(text) = piece else {
            if std::mem::take(&mut starts_line) {
                return;
            }
            continue;
        };
        let ends_line = text.ends_with('\n');
        if starts_line && !(ends_line && text.trim_start().is_empty()) {
            shared = shared.min(text.chars().take_while(|c| c.is_whitespace()).count());
            indented.push(text);
        }
        starts_line = ends_line;
    }
    for text in indented {
        let length: usize = text.chars().take(shared).map(char::len_utf8).sum();
        text.to_mut().drain(..length);
    }
}

impl Parser<'_> {
    pub(super) fn assemble(&mut self, pieces: Pieces, heredoc: bool) -> ExprKind {
        let mut remaining = pieces.into_iter().peekable();
        let mut parts = self.parts(&mut remaining, self.depth);
        while let Some((piece, span)) = remaining.next() {
            let message = match piece {
                Piece::Else => "this `else` belongs to no `%{ if }`",
                Piece::EndIf => "this `endif` closes no `%{ if }`",
                _ => "this `endfor` closes no `%{ for }`",
            };
            self.error(span, message);
            parts.extend(self.parts(&mut remaining, self.depth));
        }
        match parts.as_slice() {
            [] => ExprKind::String("".into()),
            [TemplatePart::Text(text, _)] => ExprKind::String(text.clone()),
            _ => ExprKind::Template(Template { parts, heredoc }),
        }
    }

    /// The parts up to the next `else`, `endif` or `endfor` that closes none of them.
    fn parts(&mut self, remaining: &mut Remaining, depth: usize) -> Vec<TemplatePart> {
        let mut parts = Vec::with_capacity(remaining.len().min(3));
        let closes = |piece: &Piece| matches!(piece, Piece::Else | Piece::EndIf | Piece::EndFor);
        while let Some((piece, mut span)) = remaining.next_if(|(piece, _)| !closes(piece)) {
            parts.push(match piece {
                Piece::Text(mut text) => {
                    while let Some((Piece::Text(more), last)) =
                        remaining.next_if(|(next, _)| matches!(next, Piece::Text(_)))
                    {
                        text.to_mut().push_str(&more);
                        span = span.to(last);
                    }
                    TemplatePart::Text(normalized(&text), span)
                }
                Piece::Interpolation(expr) => TemplatePart::Interpolation(expr, span),
                Piece::If(condition) if depth < MAX_NESTING => {
                    let then = self.parts(remaining, depth + 1);
                    let otherwise = match remaining.next_if(|(next, _)| matches!(next, Piece::Else)) {
                        Some(_) => self.parts(remaining, depth + 1),
                        None => Vec::new(),
                    };
                    let end = remaining.next_if(|(next, _)| matches!(next, Piece::EndIf));
                    self.close_directive(span, end, "if");
                    TemplatePart::If(Box::new(TemplateIf { condition, then, otherwise }))
                }
                Piece::For(clause) if depth < MAX_NESTING => {
                    let body = self.parts(remaining, depth + 1);
                    let end = remaining.next_if(|(next, _)| matches!(next, Piece::EndFor));
                    let span = self.close_directive(span, end, "for");
                    TemplatePart::For(Box::new(TemplateFor { clause: *clause, body, span }))
                }
                _ => {
                    self.error(span, too_deep());
                    continue;
                }
            });
        }
        parts
    }

    /// Gives the span from the directive to its end.
    fn close_directive(&mut self, open: Span, end: Option<(Piece, Span)>, keyword: &str) -> Span {
        let Some((_, end)) = end else {
            self.error(open, format!("this `{keyword}` is never closed: add `%{{ end{keyword} }}`"));
            return open.to(self.span_from(0));
        };
        open.to(end)
    }
}
