//! The formatter. It gives the bytes that `terraform fmt` gives, except where that loses code:
//! `a[true]`, `a[null]` and block labels that hold `$` or `%` are kept. And where Terraform needs
//! several runs to unwrap `"${"${a}"}"`, this needs one.
//!
//! Start with [`format()`].

mod layout;
mod modernize;

use std::borrow::Cow;
use std::sync::Arc;

use super::{BOM, File, FileId, SyntaxError, TokenKind, parse};

/// A token to print, and the blanks before it. A line comment includes its line break.
#[derive(Clone)]
struct Word<'a> {
    kind: TokenKind,
    text: Cow<'a, str>,
    /// The offset at which it started in the source.
    start: u32,
    blanks: usize,
}

/// The formatted text of a file in the native syntax, or the error that prevents it.
pub fn format(file: &File) -> Result<String, &SyntaxError> {
    if let Some(error) = file.errors.first() {
        return Err(error);
    }
    let mut words = modernize::modernize(&file.body, words(file));
    layout::lay_out(&mut words);
    let mut text = String::with_capacity(file.text.len());
    for word in &words {
        text.extend(std::iter::repeat_n(' ', word.blanks));
        text.push_str(&word.text);
    }
    if let Some((TokenKind::Space, last)) = file.tokens_before(u32::MAX).next()
        && file.slice(last) != BOM
    {
        text.extend(std::iter::repeat_n(' ', last.range().len()));
    }
    Ok(text)
}

/// `edited`, formatted if `old` was: a file that `fmt` would have left alone stays so.
pub fn keep_formatted(old: &Arc<str>, edited: String) -> String {
    let formatted = |text: Arc<str>| format(&parse(FileId::NONE, text)).ok();
    let was_formatted = formatted(old.clone()).is_some_and(|text| *text == **old);
    was_formatted.then(|| formatted(edited.as_str().into())).flatten().unwrap_or(edited)
}

fn words(file: &File) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut tokens = file.tokens().filter(|(kind, _)| *kind != TokenKind::Space);
    while let Some((kind, mut span)) = tokens.next() {
        if kind == TokenKind::LineComment
            && let Some((_, line_break)) = tokens.next()
        {
            span = span.to(line_break);
        }
        words.push(Word { kind, text: file.slice(span).into(), start: span.start, blanks: 0 });
    }
    words
}

impl Word<'_> {
    fn ends_line(&self) -> bool {
        matches!(self.kind, TokenKind::Newline | TokenKind::LineComment)
    }

    fn bracket_change(&self) -> isize {
        isize::from(self.kind.opens()) - isize::from(self.kind.closes())
    }
}
