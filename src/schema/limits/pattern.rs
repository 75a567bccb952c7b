//! Tells whether a regular expression can match a text that has gaps.
//!
//! The `regex` crate needs the whole text, and takes milliseconds to compile a counted Unicode class. So this walks
//! the parsed expression, and keeps the set of positions in the text that a match may have reached.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};
use serde::{Deserialize, Serialize};

use super::text::{Text, Token};
use crate::eval::functions::translate_pattern;

/// A longer text is taken to match, as nested repetitions take quadratic time.
const MAX_TOKENS: usize = 1024;

/// It has Go's syntax, and may match anywhere in a text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    pub source: String,
    #[serde(skip)]
    parsed: OnceLock<Option<Hir>>,
}

type Positions = BTreeSet<usize>;

impl Pattern {
    pub fn new(source: impl Into<String>) -> Pattern {
        Pattern { source: source.into(), parsed: OnceLock::new() }
    }

    fn parsed(&self) -> Option<&Hir> {
        self.parsed.get_or_init(|| regex_syntax::parse(&translate_pattern(&self.source)?).ok()).as_ref()
    }

    /// False only if no way of filling the gaps gives a match.
    pub fn may_match(&self, text: &Text) -> bool {
        if text.tokens.len() > MAX_TOKENS {
            return true;
        }
        let Some(hir) = self.parsed() else { return true };
        !Walk(&text.tokens).after(hir, (0..=text.tokens.len()).collect()).is_empty()
    }

    /// The first character of the text that no match of the whole text can hold.
    pub(super) fn stray_character(&self, text: &Text) -> Option<char> {
        let hir = self.parsed()?;
        let is_anchored = hir.properties().look_set_prefix().contains(Look::Start)
            && hir.properties().look_set_suffix().contains(Look::End);
        text.characters().find(|&character| is_anchored && !mentions(hir, character))
    }
}

fn mentions(hir: &Hir, character: char) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).contains(character),
        HirKind::Class(class) => ranges(class).any(|range| range.contains(&character)),
        kind => kind.subs().iter().any(|sub| mentions(sub, character)),
    }
}

fn ranges(class: &Class) -> impl Iterator<Item = std::ops::RangeInclusive<char>> {
    let ranges = if let Class::Unicode(class) = class { class.ranges() } else { &[] };
    ranges.iter().map(|range| range.start()..=range.end())
}

struct Walk<'t>(&'t [Token]);

impl Walk<'_> {
    /// Where a match of `hir` may end, if it starts at one of `from`.
    fn after(&self, hir: &Hir, from: Positions) -> Positions {
        if from.is_empty() {
            return from;
        }
        match hir.kind() {
            HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
                .chars()
                .fold(from, |from, character| self.after_one(from, || std::iter::once(character..=character))),
            HirKind::Class(class) => self.after_one(from, || ranges(class)),
            HirKind::Look(Look::Start) => from.into_iter().filter(|&at| are_gaps(&self.0[..at])).collect(),
            HirKind::Look(Look::End) => from.into_iter().filter(|&at| are_gaps(&self.0[at..])).collect(),
            // Taking any other assertion to hold can only hide a finding.
            HirKind::Empty | HirKind::Look(_) => from,
            HirKind::Repetition(repetition) => self.after_repeats(repetition, from),
            HirKind::Capture(capture) => self.after(&capture.sub, from),
            HirKind::Concat(parts) => parts.iter().fold(from, |from, part| self.after(part, from)),
            HirKind::Alternation(choices) => {
                choices.iter().flat_map(|choice| self.after(choice, from.clone())).collect()
            }
        }
    }

    /// A gap that gives a character may give more, so the position stays in it.
    fn after_one<R>(&self, from: Positions, ranges: impl Fn() -> R) -> Positions
    where
        R: Iterator<Item = std::ops::RangeInclusive<char>>,
    {
        let mut reached = Positions::new();
        for start in from {
            for (at, token) in self.0.iter().enumerate().skip(start) {
                match *token {
                    Token::Gap { without } if ranges().flatten().any(|character| !without.contains(character)) => {
                        reached.insert(at);
                    }
                    Token::Gap { .. } => {}
                    Token::Character(character) => {
                        reached.extend(ranges().any(|range| range.contains(&character)).then_some(at + 1));
                        break;
                    }
                }
            }
        }
        reached
    }

    fn after_repeats(&self, repetition: &Repetition, from: Positions) -> Positions {
        let mut reached = (0..repetition.min).fold(from, |from, _| self.after(&repetition.sub, from));
        let mut newest = reached.clone();
        for _ in repetition.min..repetition.max.unwrap_or(u32::MAX) {
            newest = self.after(&repetition.sub, newest);
            newest.retain(|&at| reached.insert(at));
            if newest.is_empty() {
                break;
            }
        }
        reached
    }
}

fn are_gaps(tokens: &[Token]) -> bool {
    tokens.iter().all(|token| token.character().is_none())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

    use super::*;

    #[test]
    fn gaps_may_be_anything_that_they_can_hold() {
        let may_match = |pattern: &str, shape: &str| Pattern::new(pattern).may_match(&Text::of_shape(shape));
        assert!(may_match("^[a-z]{3,5}$", "a{any}"));
        assert!(!may_match("^[a-z]{3,5}$", "abc{any}def"));
        assert!(!may_match("^[a-z]+$", "{any}_{any}"));
        assert!(may_match("^arn:.+", "{any}"));
        assert!(!may_match("^arn:.+", "{name}"));
        assert!(!may_match("^vpc-", "arn:{any}"));
    }

    #[test]
    fn it_agrees_with_the_regex_crate_and_a_gap_never_loses_a_match() {
        let pattern = r"\^?(\(([ab]|\[ab\]|c)[*+?]?\|?[abc]\)(\{1,2\}|\*)?|[abc.][*+?]?){1,4}\$?";
        let mut runner = TestRunner::new_with_rng(Default::default(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let agrees = |(pattern, start, middle, end): (String, String, String, String)| {
            let whole = format!("{start}{middle}{end}");
            let matches = regex::Regex::new(&pattern).unwrap().is_match(&whole);
            let ours = Pattern::new(pattern);
            prop_assert_eq!(ours.may_match(&Text::known(&whole)), matches);
            let with_a_gap = Text::of_shape(&[start, end].join("{any}"));
            prop_assert!(!matches || ours.may_match(&with_a_gap));
            Ok(())
        };
        runner.run(&(pattern, "[abc]{0,2}", "[abc]{0,2}", "[abc]{0,2}"), agrees).unwrap();
    }
}
