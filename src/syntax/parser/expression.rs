//! Operators, terms, steps and calls.

use super::Parser;
use crate::syntax::lexer::TokenKind::{self, *};
use crate::syntax::{self, BinaryOp, Call, Conditional, Expr, ExprKind, Reference, Step, StepKind, UnaryOp};

impl Parser<'_> {
    /// An expression that is the whole text.
    pub fn lone_expression(&mut self) -> Expr {
        self.skips_newlines = true;
        let expr = self.expression();
        if self.peek() != End {
            self.expected("the end of the expression");
        }
        expr
    }

    pub(super) fn expression(&mut self) -> Expr {
        let start = self.last_end;
        self.nested(Self::conditional).unwrap_or_else(|| self.expr_from(start, ExprKind::Invalid))
    }

    /// Stands in the gap before the next token, which is where the cursor is.
    pub(super) fn missing(&mut self, expected: &str) -> Expr {
        self.expected(expected);
        let start = self.last_end;
        self.last_end = self.start();
        self.expr_from(start, ExprKind::Invalid)
    }

    fn conditional(&mut self) -> Expr {
        let condition = self.binary(0);
        if !self.eat(Question) {
            return condition;
        }
        let then = self.expression();
        let otherwise =
            if self.eat(Colon) { self.expression() } else { self.missing("`:` and the value for a false condition") };
        Expr {
            span: condition.span.to(otherwise.span),
            kind: ExprKind::Conditional(Box::new(Conditional { condition, then, otherwise })),
        }
    }

    fn binary(&mut self, lowest: u8) -> Expr {
        let mut left = self.operand();
        while let Some((_, level)) = binary_operator(self.peek()).filter(|&(_, level)| level >= lowest) {
            let mut rest = Vec::with_capacity(1);
            let mut span = left.span;
            while let Some((operator, _)) = binary_operator(self.peek()).filter(|&(_, next)| next == level) {
                self.bump();
                let right = self.binary(level + 1);
                span = span.to(right.span);
                rest.push((operator, right));
            }
            left = Expr { kind: ExprKind::Binary(Box::new(left), rest), span };
        }
        left
    }

    fn operand(&mut self) -> Expr {
        let start = self.start();
        let term = match self.peek() {
            Minus => return self.unary(UnaryOp::Negate),
            Bang => return self.unary(UnaryOp::Not),
            Ident => self.named_term(),
            Number => self.number(),
            OpenQuote => self.quoted_template(),
            OpenHeredoc => self.heredoc(),
            OpenBracket => self.tuple(),
            OpenBrace => self.object(),
            OpenParen => {
                let inner = self.enclosed(CloseParen, "`)`");
                self.expr_from(start, ExprKind::Parens(Box::new(inner)))
            }
            _ => return self.missing("a value"),
        };
        let steps = self.steps();
        if steps.is_empty() {
            return term;
        }
        let kind = match term.kind {
            ExprKind::Reference(mut reference) => {
                reference.steps = steps;
                ExprKind::Reference(reference)
            }
            _ => ExprKind::Access(Box::new(term), steps),
        };
        self.expr_from(start, kind)
    }

    /// Parses one expression between the next token and `closer`.
    fn enclosed(&mut self, closer: TokenKind, expected: &str) -> Expr {
        let open = self.start();
        self.bump();
        self.with_newlines_skipped(true, |parser| {
            let inner = parser.expression();
            parser.close(open, closer, expected);
            inner
        })
    }

    fn unary(&mut self, operator: UnaryOp) -> Expr {
        let start = self.start();
        self.bump();
        let kind = self
            .nested(Self::operand)
            .map_or(ExprKind::Invalid, |operand| ExprKind::Unary(operator, Box::new(operand)));
        self.expr_from(start, kind)
    }

    fn number(&mut self) -> Expr {
        let digits = self.peek_text();
        let span = self.bump();
        if digits.parse::<f64>().is_err() {
            self.note_error(span, format!("`{digits}` is not a number: put it in quotes if it is text"));
            return Expr { kind: ExprKind::Invalid, span };
        }
        Expr { kind: ExprKind::Number(digits.into()), span }
    }

    fn named_term(&mut self) -> Expr {
        let start = self.start();
        let root = self.name("a name");
        let kind = match (self.peek(), root.text.as_str()) {
            (OpenParen | DoubleColon, _) => self.call(root),
            (_, "true") => ExprKind::Bool(true),
            (_, "false") => ExprKind::Bool(false),
            (_, "null") => ExprKind::Null,
            _ => ExprKind::Reference(Box::new(Reference { root, steps: Vec::new() })),
        };
        self.expr_from(start, kind)
    }

    fn call(&mut self, mut name: syntax::Ident) -> ExprKind {
        if self.peek() == DoubleColon {
            let mut text = name.text.to_string();
            while self.eat(DoubleColon) {
                let part = self.name("a function's name after `::`");
                text.extend(["::", &part.text]);
                name.span = name.span.to(part.span);
            }
            name.text = text.into();
        }
        let mut call = Call { name, arguments: Vec::new(), expands_last: false };
        let open = self.start();
        if !self.eat(OpenParen) {
            self.expected("`(` after the function's name");
            return ExprKind::Call(Box::new(call));
        }
        self.with_newlines_skipped(true, |parser| {
            call.arguments = parser.comma_separated();
            call.expands_last = parser.eat(Ellipsis);
            let expected =
                if call.expands_last { "`)`, as only the last argument can take `...`" } else { "`,` or `)`" };
            parser.close(open, CloseParen, expected);
        });
        ExprKind::Call(Box::new(call))
    }

    fn steps(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        while matches!(self.peek(), Dot | OpenBracket) {
            let start = self.at;
            let kind = if self.peek() == OpenBracket {
                self.bracket_step()
            } else {
                self.bump();
                if self.eat(Star) { StepKind::Splat(self.dotted_steps()) } else { self.after_dot() }
            };
            // Most references have one step, and few have more than two.
            steps.reserve_exact(if steps.len() < 2 { 1 } else { 0 });
            steps.push(Step { kind, span: self.span_from(start) });
        }
        steps
    }

    fn bracket_step(&mut self) -> StepKind {
        let open = self.start();
        if !self.rest()[1..].trim_start_matches([' ', '\t']).starts_with('*') {
            return StepKind::Index(Box::new(self.enclosed(CloseBracket, "`]`")));
        }
        self.bump();
        self.bump();
        self.close(open, CloseBracket, "`]` after `[*`");
        StepKind::Splat(self.nested(Self::steps).unwrap_or_default())
    }

    /// The legacy splat `.*` reaches only as far as the dots after it.
    fn dotted_steps(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        while self.peek() == Dot {
            let start = self.at;
            self.bump();
            if self.peek() == Star {
                self.error_at_next("`.*` cannot follow another `.*`: write `[*]`");
            }
            let kind = self.after_dot();
            steps.push(Step { kind, span: self.span_from(start) });
        }
        steps
    }

    fn after_dot(&mut self) -> StepKind {
        if self.peek() != Number {
            return StepKind::Attribute(self.name("an attribute's name after `.`"));
        }
        if let Some((first, second)) = self.peek_text().split_once('.') {
            self.error_at_next(format!("two indexes in a row need brackets: write `[{first}][{second}]`"));
        }
        StepKind::Index(Box::new(self.number()))
    }
}

/// The operator and how tightly it binds.
fn binary_operator(kind: TokenKind) -> Option<(BinaryOp, u8)> {
    Some(match kind {
        Or => (BinaryOp::Or, 0),
        And => (BinaryOp::And, 1),
        Equal => (BinaryOp::Equal, 2),
        NotEqual => (BinaryOp::NotEqual, 2),
        Less => (BinaryOp::Less, 3),
        LessOrEqual => (BinaryOp::LessOrEqual, 3),
        Greater => (BinaryOp::Greater, 3),
        GreaterOrEqual => (BinaryOp::GreaterOrEqual, 3),
        Plus => (BinaryOp::Add, 4),
        Minus => (BinaryOp::Subtract, 4),
        Star => (BinaryOp::Multiply, 5),
        Slash => (BinaryOp::Divide, 5),
        Percent => (BinaryOp::Modulo, 5),
        _ => return None,
    })
}
