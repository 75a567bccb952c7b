//! Tuples, objects and `for` expressions.

use super::Parser;
use crate::syntax::lexer::TokenKind::{self, *};
use crate::syntax::literal::normalized;
use crate::syntax::{Expr, ExprKind, For, ForClause, ObjectItem};

impl Parser<'_> {
    pub(super) fn tuple(&mut self) -> Expr {
        let open = self.start();
        self.bump();
        let kind = self.with_newlines_skipped(true, |parser| {
            if parser.eat_keyword("for") {
                return parser.for_expression(open, CloseBracket);
            }
            let elements = parser.comma_separated();
            parser.close(open, CloseBracket, "`,` or `]`");
            ExprKind::Tuple(elements)
        });
        self.expr_from(open, kind)
    }

    pub(super) fn comma_separated(&mut self) -> Vec<Expr> {
        let mut elements = Vec::new();
        while !self.peek().closes() && !matches!(self.peek(), Newline | End) {
            elements.push(self.expression());
            // A name on a later line is most likely the next element, after a forgotten comma.
            if matches!(self.peek(), Ident | OpenQuote) && self.text[self.last_end..self.at].contains('\n') {
                self.error(elements[elements.len() - 1].span, "a comma is missing after this");
            } else if !self.eat(Comma) {
                break;
            }
        }
        elements.shrink_to_fit();
        elements
    }

    pub(super) fn object(&mut self) -> Expr {
        let open = self.start();
        self.bump();
        let kind = self.with_newlines_skipped(false, |parser| {
            let line_end = parser.start();
            parser.eat_newlines();
            if parser.eat_keyword("for") {
                parser.with_newlines_skipped(true, |parser| parser.for_expression(open, CloseBrace))
            } else {
                ExprKind::Object(parser.object_items(open, line_end))
            }
        });
        self.expr_from(open, kind)
    }

    fn object_items(&mut self, open: usize, mut line_end: usize) -> Vec<ObjectItem> {
        let owner = self.recovery.item_start;
        let mut failed = self.recovery.failed;
        let mut items = Vec::new();
        loop {
            if self.braces_end_unclosed(owner) || (self.peek().closes() && self.peek() != CloseBrace) {
                self.recovery.failed |= failed;
                self.never_closed(open);
                self.give_back_line(line_end);
                break;
            }
            if self.eat(CloseBrace) {
                break;
            }
            self.recovery.item_start = self.start();
            items.push(self.object_item());
            if !matches!(self.peek(), Comma | Newline | End) && !self.peek().closes() {
                self.expected("`,`, a line break or `}`");
                self.skip_until(|kind| matches!(kind, Comma | Newline));
            }
            self.eat(Comma);
            line_end = self.start();
            if self.peek() == Newline && self.depth < crate::syntax::MAX_NESTING {
                failed |= std::mem::take(&mut self.recovery.failed);
            }
            self.eat_newlines();
        }
        self.recovery.item_start = owner;
        self.recovery.failed |= failed;
        items.shrink_to_fit();
        items
    }

    fn object_item(&mut self) -> ObjectItem {
        let word = (self.peek() == Ident).then(|| self.peek_text());
        let word_end = self.at + word.map_or(0, str::len);
        let mut key = self.expression();
        if let Some(word) = word
            && self.last_end == word_end
        {
            key.kind = ExprKind::String(normalized(word));
        }
        let value = if self.eat(Assign) || self.eat(Colon) {
            self.expression()
        } else {
            let next = self.peek();
            self.expected(match next {
                OpenBrace => "`=`, as an object has attributes and no blocks",
                _ => "`=` and a value",
            });
            self.expr_from(self.last_end, ExprKind::Invalid)
        };
        ObjectItem { key, value }
    }

    /// What follows the word `for`, up to the end of the collection.
    pub(super) fn for_clause(&mut self) -> ForClause {
        let first = self.name("a name for each element after `for`");
        let (key, value) = if self.eat(Comma) {
            (Some(first), self.name("a name for each value after the comma"))
        } else {
            (None, first)
        };
        let collection = if self.eat_keyword("in") { self.expression() } else { self.missing("`in` and a collection") };
        ForClause { key, value, collection }
    }

    fn for_expression(&mut self, open: usize, closer: TokenKind) -> ExprKind {
        let clause = self.for_clause();
        let mut value = if self.eat(Colon) { self.expression() } else { self.missing("`:` after the collection") };
        let makes_object = closer == CloseBrace;
        let mut key = None;
        if !makes_object && matches!(self.peek(), Arrow | Ellipsis) {
            self.error_at_next("a `for` in `[…]` makes a list, which has no keys: write `{…}` for a map");
        }
        if self.eat(Arrow) {
            key = Some(std::mem::replace(&mut value, self.expression()));
        } else if makes_object {
            key = Some(std::mem::replace(&mut value, self.missing("`=>` and a value after the key")));
        }
        let groups = self.eat(Ellipsis);
        let filter = self.eat_keyword("if").then(|| self.expression());
        self.close(open, closer, if makes_object { "`if` or `}`" } else { "`if` or `]`" });
        ExprKind::For(Box::new(For { clause, key, value, groups, filter }))
    }
}
