//! The formatter's few changes to tokens: quoted labels, unwrapped `"${…}"` and type keywords.

use std::borrow::Cow;

use super::Word;
use crate::syntax::TokenKind::{self, *};
use crate::syntax::{Block, Body, ExprKind, Span, TemplatePart, quote};

enum Change<'t> {
    Labels(&'t Block),
    Unwrap,
    Type,
}

pub(super) fn modernize<'a>(body: &Body, words: Vec<Word<'a>>) -> Vec<Word<'a>> {
    let mut changes = Vec::new();
    collect(body, true, false, &mut changes);
    changes.sort_by_key(|(span, _)| span.start);
    let mut result = Vec::with_capacity(words.len());
    let mut words = words.into_iter().peekable();
    for (span, change) in changes {
        result.extend(std::iter::from_fn(|| words.next_if(|word| word.start < span.start)));
        let old: Vec<Word> = std::iter::from_fn(|| words.next_if(|word| word.start < span.end)).collect();
        let new = match change {
            Change::Labels(block) => Some(block.labels.iter().map(|label| word(Ident, quote(&label.text))).collect()),
            Change::Unwrap => std::iter::successors(unwrapped(&old), |once| unwrapped(once)).last(),
            Change::Type => modern_type(&old),
        };
        result.extend(new.unwrap_or(old));
    }
    result.extend(words);
    result
}

fn collect<'t>(body: &'t Body, is_file: bool, is_variable: bool, changes: &mut Vec<(Span, Change<'t>)>) {
    for attribute in &body.attributes {
        if is_variable && attribute.name.text == "type" {
            changes.push((attribute.value.span, Change::Type));
        } else if let ExprKind::Template(template) = &attribute.value.kind
            && let ([TemplatePart::Interpolation(..)], false) = (&template.parts[..], template.heredoc)
        {
            changes.push((attribute.value.span, Change::Unwrap));
        }
    }
    for block in &body.blocks {
        if let Some(last) = block.labels.last() {
            changes.push((block.kind.span.after().to(last.span), Change::Labels(block)));
        }
        collect(&block.body, false, is_file && block.kind.text == "variable", changes);
    }
}

fn word<'a>(kind: TokenKind, text: impl Into<Cow<'a, str>>) -> Word<'a> {
    Word { kind, text: text.into(), start: 0, blanks: 0 }
}

/// What is inside an interpolation, in parentheses if it would not otherwise be one value.
fn unwrapped<'a>(words: &[Word<'a>]) -> Option<Vec<Word<'a>>> {
    let [quote, open, inside @ .., close, unquote] = words else { return None };
    if [quote.kind, open.kind, close.kind, unquote.kind] != [OpenQuote, OpenSequence, CloseSequence, CloseQuote] {
        return None;
    }
    let first = inside.iter().position(|word| word.kind != Newline)?;
    let last = inside.iter().rposition(|word| word.kind != Newline)?;
    let inside = &inside[first..=last];
    let mut quotes = 0;
    let mut brackets = 0;
    let mut breaks_outside_brackets = false;
    for word in inside {
        quotes += isize::from(word.kind == OpenQuote) - isize::from(word.kind == CloseQuote);
        brackets += word.bracket_change();
        breaks_outside_brackets |= brackets == 0 && word.ends_line();
        if word.kind == CloseSequence && quotes == 0 {
            return None;
        }
    }
    let is_multiline = inside.iter().any(|word| word.kind == Newline);
    let has_parentheses = inside[0].kind == OpenParen && inside[last - first].kind == CloseParen;
    Some(if breaks_outside_brackets || (is_multiline && !has_parentheses) {
        [&[word(OpenParen, "(")], inside, &[word(CloseParen, ")")]].concat()
    } else {
        inside.to_vec()
    })
}

fn modern_type<'a>(old: &[Word]) -> Option<Vec<Word<'a>>> {
    let texts: Vec<&str> = old.iter().map(|word| &*word.text).collect();
    let modern = match texts[..] {
        [kind @ ("list" | "map" | "set")] => format!("{kind}(any)"),
        ["\"", kind @ ("list" | "map"), "\""] => format!("{kind}(string)"),
        ["\"", "string", "\""] => "string".into(),
        _ => return None,
    };
    Some(vec![word(Ident, modern)])
}
