//! Files, blocks and arguments.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Parser;
use crate::syntax::lexer::TokenKind::*;
use crate::syntax::{self, Attribute, Block, Body, ExprKind};

impl Parser<'_> {
    pub fn file(&mut self) -> Body {
        let mut body = Body { span: self.span(0, self.text.len()), ..Body::default() };
        loop {
            self.eat_newlines();
            if self.peek() == End {
                return self.finish_body(body);
            }
            self.top_level_item(&mut body);
        }
    }

    /// An open brace swallows the rest of the file. When that happens the item is read again,
    /// and indentation says where its braces were meant to end.
    fn top_level_item(&mut self, body: &mut Body) {
        let at = self.at;
        let tokens = self.tokens.len();
        let errors = self.errors.len();
        let attributes = body.attributes.len();
        let blocks = body.blocks.len();
        self.item(body);
        if !std::mem::take(&mut self.recovery.brace_left_open) || !self.recovery.may_search_again() {
            return;
        }
        (self.at, self.next) = (at, None);
        self.tokens.truncate(tokens);
        self.errors.truncate(errors);
        body.attributes.truncate(attributes);
        body.blocks.truncate(blocks);
        self.recovery.trusts_indentation = true;
        self.item(body);
        self.recovery.trusts_indentation = false;
        self.recovery.brace_left_open = false;
    }

    /// An argument or a block, up to the end of its line.
    fn item(&mut self, body: &mut Body) {
        self.recovery.failed = false;
        self.recovery.item_start = self.start();
        if self.peek() != Ident {
            body.damaged = true;
            return self.stray_line();
        }
        let name = self.name("a name");
        match self.peek() {
            Assign => {
                body.attributes.push(self.attribute(name));
                match self.peek() {
                    Newline | End => {}
                    Comma => self.error_at_next("arguments are separated by line breaks: remove this comma"),
                    _ => self.expected("a line break after the argument"),
                }
            }
            OpenQuote | OpenBrace | Ident => {
                body.blocks.push(self.block(name));
                if !matches!(self.peek(), Newline | End) {
                    self.expected("a line break after the block");
                }
            }
            Invalid => self.expected("`=`"),
            _ => {
                let message =
                    format!("`{}` must be followed by `=` and a value, or by `{{` to open a block", name.text);
                self.error(name.span, message);
            }
        }
        if self.recovery.failed {
            body.damaged = true;
            self.skip_line();
        }
    }

    fn stray_line(&mut self) {
        match self.peek() {
            OpenQuote => self.error_at_next("an argument's name takes no quotes"),
            kind if kind.closes() => {
                let message = format!("this `{}` closes nothing", self.peek_text());
                self.error_at_next(message);
                self.bump();
            }
            _ => self.expected("an argument or a block"),
        }
        self.skip_line();
    }

    fn skip_line(&mut self) {
        loop {
            self.skip_until(|kind| kind == Newline);
            if matches!(self.peek(), Newline | End | CloseBrace) {
                return;
            }
            self.bump();
        }
    }

    fn attribute(&mut self, name: syntax::Ident) -> Arc<Attribute> {
        self.bump();
        let value = self.expression();
        let span = name.span.to(value.span);
        Arc::new(Attribute { name, value, span })
    }

    fn block(&mut self, kind: syntax::Ident) -> Arc<Block> {
        let start = self.recovery.item_start;
        let mut labels = Vec::new();
        loop {
            match self.peek() {
                Ident => labels.push(self.name("a label")),
                OpenQuote => labels.push(self.quoted_label()),
                _ => break,
            }
        }
        let body = match self.peek() {
            OpenBrace => self.nested(|parser| parser.block_body(start)),
            Assign => {
                self.error_at_next("a block takes no `=`, and an argument takes no label");
                None
            }
            _ => {
                self.expected("`{` on this line to open the block");
                None
            }
        };
        let span = self.span_from(start);
        let body = body.unwrap_or_else(|| Body { span: span.after(), damaged: true, ..Body::default() });
        Arc::new(Block { kind, labels, body, span })
    }

    fn quoted_label(&mut self) -> syntax::Ident {
        let label = self.quoted_template();
        let text = match label.kind {
            ExprKind::String(text) => text,
            _ => {
                self.error(label.span, "a block's label is plain text: it cannot hold `${…}` or `%{…}`");
                "".into()
            }
        };
        syntax::Ident { text, span: label.span }
    }

    fn block_body(&mut self, owner: usize) -> Body {
        let open = self.start();
        self.bump();
        let mut body = Body::default();
        let is_closed = !matches!(self.peek(), Newline | End | CloseBrace) && self.one_line_body(&mut body);
        if !is_closed {
            self.items(&mut body, open, owner);
        }
        body.span = self.span_from(open);
        self.finish_body(body)
    }

    fn items(&mut self, body: &mut Body, open: usize, owner: usize) {
        loop {
            let line_end = self.start();
            self.eat_newlines();
            if self.braces_end_unclosed(owner) {
                body.damaged = true;
                self.recovery.failed = false;
                self.never_closed(open);
                return self.give_back_line(line_end);
            }
            if self.eat(CloseBrace) {
                self.recovery.failed = false;
                return;
            }
            self.item(body);
        }
    }

    /// Steps back to the last line break after `earliest`, for unclosed braces to end there.
    pub(super) fn give_back_line(&mut self, earliest: usize) {
        let mut recent = self.tokens.iter().rev().take_while(|token| token.start as usize >= earliest);
        if self.at < self.text.len()
            && let Some(count) = recent.position(|token| token.kind == Newline)
        {
            let index = self.tokens.len() - count - 1;
            (self.at, self.next) = (self.tokens[index].start as usize, None);
            self.tokens.truncate(index);
        }
        self.last_end = self.at;
    }

    /// Reads what follows `{` on its line, and says whether the block was closed there.
    fn one_line_body(&mut self, body: &mut Body) -> bool {
        let name = self.name("an argument or a line break");
        match self.peek() {
            Assign if !name.text.is_empty() => body.attributes.push(self.attribute(name)),
            OpenBrace | OpenQuote => self.error(name.span, "a nested block starts on a line of its own"),
            _ => self.expected("`=`"),
        }
        if self.peek() != CloseBrace {
            self.error_at_next(
                "a block on one line holds one argument and then `}`: otherwise put each argument on a line of its own",
            );
        }
        if self.recovery.failed {
            body.damaged = true;
            self.skip_line();
        }
        self.eat(CloseBrace)
    }

    fn finish_body(&mut self, mut body: Body) -> Body {
        let mut seen = FxHashSet::with_capacity_and_hasher(body.attributes.len(), Default::default());
        for attribute in &body.attributes {
            let name = &attribute.name;
            if !seen.insert(name.text.as_str()) {
                self.note_error(name.span, format!("`{}` is already set here: remove one of the two", name.text));
            }
        }
        body.attributes.shrink_to_fit();
        body.blocks.shrink_to_fit();
        body
    }
}
