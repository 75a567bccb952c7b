//! The blanks between tokens: indentation, spacing and alignment. Line breaks stay as they are.

use unicode_segmentation::UnicodeSegmentation;

use super::Word;
use crate::syntax::TokenKind::{self, *};

struct Line<'w, 'a> {
    words: &'w mut [Word<'a>],
    /// The index of the `=` of a value that ends on this line.
    assignment: Option<usize>,
    /// The index of a comment that follows code.
    comment: Option<usize>,
}

pub(super) fn lay_out(words: &mut [Word]) {
    let mut lines: Vec<Line> = words.split_inclusive_mut(Word::ends_line).map(Line::new).collect();
    let mut open_brackets = Vec::new();
    for line in &mut lines {
        line.indent(&mut open_brackets);
        line.space();
    }
    align(&mut lines, |line| line.assignment);
    align(&mut lines, |line| line.comment);
}

fn net_brackets(words: &[Word]) -> isize {
    words.iter().map(Word::bracket_change).sum()
}

impl<'w, 'a> Line<'w, 'a> {
    fn new(words: &'w mut [Word<'a>]) -> Self {
        let comment = Some(words.len() - 1).filter(|&last| last > 0 && words[last].kind.is_comment());
        let assignment = (1..words.len()).find(|&at| words[at].kind == Assign);
        let assignment = assignment.filter(|&at| net_brackets(&words[at..]) == 0);
        Line { words, assignment, comment }
    }

    /// A line that opens brackets adds one level, however many; `levels` holds how many.
    fn indent(&mut self, levels: &mut Vec<isize>) {
        if self.words[0].kind == Newline {
            return;
        }
        let lead = &self.words[..self.assignment.unwrap_or(self.words.len())];
        let heredoc = lead.iter().position(|word| word.kind == OpenHeredoc);
        let mut change = net_brackets(&lead[..heredoc.unwrap_or(lead.len())]);
        while change < 0
            && let Some(level) = levels.pop()
        {
            change += level;
            if change > 0 {
                levels.push(std::mem::take(&mut change));
            }
        }
        self.words[0].blanks = 2 * levels.len();
        if change > 0 {
            levels.push(change);
        }
    }

    fn space(&mut self) {
        for at in 1..self.words.len() {
            let before = at.checked_sub(2).map(|before| self.words[before].kind);
            self.words[at].blanks = usize::from(blank_between(before, &self.words[at - 1], self.words[at].kind));
        }
    }

    fn width_before(&self, at: usize) -> usize {
        let width = |text: &str| {
            if text.is_ascii() && !text.contains('\r') { text.len() } else { text.graphemes(true).count() }
        };
        self.words[..at].iter().map(|word| word.blanks + width(&word.text)).sum()
    }
}

/// Puts one word of each line in one column, for as long as consecutive lines have such a word.
fn align(lines: &mut [Line], word_of: fn(&Line) -> Option<usize>) {
    for run in lines.split_mut(|line| word_of(line).is_none()) {
        let places: Vec<(usize, usize)> =
            run.iter().filter_map(|line| word_of(line).map(|at| (at, line.width_before(at)))).collect();
        let widest = places.iter().map(|&(_, width)| width).max().unwrap_or(0);
        for (line, (at, width)) in run.iter_mut().zip(places) {
            line.words[at].blanks = widest - width + 1;
        }
    }
}

/// `before` is what precedes `left` on its line.
fn blank_between(before: Option<TokenKind>, left: &Word, right: TokenKind) -> bool {
    match (left.kind, right) {
        (_, Newline | Dot | Comma | Ellipsis) | (Dot, _) => false,
        (Ident, OpenParen | DoubleColon) | (DoubleColon, Ident) => false,
        (Comma, _) => true,
        (Text | OpenQuote | OpenHeredoc, _) | (_, Text | CloseQuote | CloseHeredoc) => false,
        (Ident, _) if left.text == "in" && before == Some(Ident) => true,
        (Ident | Number, OpenBracket) | (Bang, _) => false,
        (left, OpenBracket) if left.closes() => false,
        (Minus, _) => !before.is_none_or(precedes_operand),
        (OpenBrace, CloseBrace) | (CloseSequence, OpenSequence) => false,
        (OpenBrace, _) | (_, CloseBrace) | (OpenSequence, OpenBrace) | (CloseBrace, CloseSequence) => true,
        (left, right) => !left.opens() && !right.closes(),
    }
}

/// A minus after one of these is a sign.
fn precedes_operand(kind: TokenKind) -> bool {
    matches!(kind, OpenParen | OpenBrace | OpenBracket | Assign | Colon | Comma | Question)
        || matches!(kind, Plus | Minus | Star | Slash | Percent | And | Or | Bang)
        || matches!(kind, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}
