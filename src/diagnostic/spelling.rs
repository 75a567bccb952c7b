//! "Did you mean".

use std::collections::BTreeSet;

use super::{Diagnostic, Edit, FixKind};
use crate::syntax::{Span, quote};

/// Advice takes a look at every name there is, which a flood of findings cannot afford.
#[derive(Clone, Copy, PartialEq)]
pub enum SuggestionBudget {
    Advise,
    Report,
}

/// Words of this length are often abbreviations, of which many differ by one letter.
const ABBREVIATION: usize = 3;
const MAX_ADVISED: usize = 200;

impl SuggestionBudget {
    /// `found` is what the rule has found in this run so far.
    pub fn after(found: &[Diagnostic]) -> SuggestionBudget {
        if found.len() < MAX_ADVISED { SuggestionBudget::Advise } else { SuggestionBudget::Report }
    }

    pub fn allows<S>(self, candidates: impl Iterator<Item = S>) -> impl Iterator<Item = S> {
        candidates.take(if self == SuggestionBudget::Advise { usize::MAX } else { 0 })
    }
}

/// The candidate that `wrong` most likely stands for, if any is close.
pub fn closest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| !matches!(letter, '_' | '-'))
    }
    let squash = |name: &str| letters(name).flat_map(char::to_lowercase).collect::<String>();
    let extends = |long: &str, short: &str| {
        long.strip_prefix(short).is_some_and(|rest| rest.starts_with('_'))
            || long.strip_suffix(short).is_some_and(|rest| rest.ends_with('_'))
    };
    let squashed = squash(wrong);
    let length = wrong.chars().count();
    let letter_count = letters(wrong).count();
    let most_typos = (length / 3).clamp(1, 3);
    let distance = |candidate: &str| {
        let is_extension =
            (extends(wrong, candidate) || extends(candidate, wrong)) && squashed.len().abs_diff(candidate.len()) < 12;
        let may_be_close = is_extension || letter_count.abs_diff(letters(candidate).count()) <= most_typos;
        let typos = may_be_close.then(|| strsim::osa_distance(&squashed, &squash(candidate)))?;
        if typos <= most_typos && typos < length { Some(typos) } else { is_extension.then_some(4 + typos) }
    };
    let scored = candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref() != wrong)
        .filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// True if `wrong` is so like `meant` that it is hardly a name of its own, not even in a list that grows.
/// New names often differ from old ones by a number, a plural, or a letter of an abbreviation.
pub fn is_typo(wrong: &str, meant: &str) -> bool {
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let letters = |word: &str| word.chars().collect::<BTreeSet<char>>();
    let words = |name: &str| name.split(['_', '-']).map(str::to_lowercase).collect::<Vec<_>>();
    let (wrong_words, meant_words) = (words(wrong), words(meant));
    if wrong_words.concat() == meant_words.concat() {
        return true;
    }
    let mut differing = wrong_words.iter().zip(&meant_words).filter(|(a, b)| a != b);
    let (Some((written, word)), None) = (differing.next(), differing.next()) else { return false };
    let is_plural = written.strip_suffix('s') == Some(word) || word.strip_suffix('s') == Some(written);
    let is_long_enough = match word.len() {
        ..ABBREVIATION => false,
        ABBREVIATION => written.len() != word.len() || letters(written) == letters(word),
        _ => true,
    };
    wrong_words.len() == meant_words.len()
        && digits(wrong) == digits(meant)
        && !is_plural
        && is_long_enough
        && strsim::osa_distance(written, word) == 1
}

/// The closest candidate, if `wrong` [is a typo](is_typo) of it.
pub fn typo_of<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    closest(wrong, candidates).filter(|meant| is_typo(wrong, meant.as_ref()))
}

/// "`a`, `b` or `c`", cut short if there are many.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > SHOWN + 1 {
        let more = names.split_off(SHOWN).len();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

impl Diagnostic {
    /// Offers the closest candidate in the place of the bare word at `span`.
    pub fn suggest_closest<S: AsRef<str>>(
        self,
        span: Span,
        wrong: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Diagnostic {
        match closest(wrong, candidates) {
            Some(meant) => self.suggest(span, meant.as_ref(), meant.as_ref()),
            None => self,
        }
    }

    /// `written` is `meant` as it must stand in the file.
    pub fn suggest(self, span: Span, meant: &str, written: &str) -> Diagnostic {
        self.help(format!("did you mean `{meant}`?")).fix(
            FixKind::Unsafe,
            format!("Change to `{meant}`"),
            [Edit::replace(span, written)],
        )
    }

    /// Offers `meant` in the place of the quoted string or label at `span`.
    pub fn suggest_quoted(self, span: Span, meant: &str) -> Diagnostic {
        self.suggest(span, meant, &quote(meant))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_is_not_what_a_new_name_looks_like() {
        for (wrong, meant) in [
            ("buckt", "bucket"),
            ("aws_vcp", "aws_vpc"),
            ("public_keyx", "public_key"),
            ("storageClass", "storage_class"),
        ] {
            assert!(is_typo(wrong, meant), "{wrong}");
        }
        for (new, old) in [("subnet_ids", "subnet_id"), ("ipv6_pool", "ipv4_pool"), ("sqs_arn", "sns_arn")] {
            assert!(!is_typo(new, old), "{new}");
        }
    }

    #[test]
    fn finds_typos_other_cases_and_longer_names() {
        let names = ["age", "encrypted", "storage_class"];
        assert_eq!(closest("encrpyted", names), Some("encrypted"));
        assert_eq!(closest("storageClass", names), Some("storage_class"));
        assert_eq!(closest("age_days", names), Some("age"));
        assert_eq!(closest("location", names), None);
    }
}
